//! A plan's options, in the struct of an older or newer release.

use super::abi::h5slab_plan_options_t;
use crate::argument;
use crate::failure::{Failure, Result};

/// An option that this release lacks must be unset.
///
/// # Safety
/// `options` is null, or has as many bytes as its first member says.
pub(super) unsafe fn read_options(
    options: *const h5slab_plan_options_t,
) -> Result<h5slab_plan_options_t> {
    let mut known = h5slab_plan_options_t::default();
    if options.is_null() {
        return Ok(known);
    }
    // SAFETY: the caller vouches for as many bytes as the struct says.
    let bytes = unsafe { std::slice::from_raw_parts(options.cast(), size_in(options, "options")?) };
    let shared = within(bytes, size_of_val(&known), "this release knows")?;
    // SAFETY: `shared` is no larger than `known`, for whose members any bits are valid.
    unsafe {
        (&raw mut known).cast::<u8>().copy_from_nonoverlapping(shared.as_ptr(), shared.len())
    };
    Ok(known)
}

/// `known` keeps its size. An option that it lacks must be unset.
///
/// # Safety
/// `known` is null, or has as many bytes as its first member says.
pub(super) unsafe fn write_options(
    options: h5slab_plan_options_t,
    known: *mut h5slab_plan_options_t,
) -> Result<()> {
    argument::buffer(known, "known")?;
    // SAFETY: it is not null, so it is the caller's struct.
    let size = unsafe { size_in(known, "known")? };
    let options = h5slab_plan_options_t { size, ..options };
    // SAFETY: the struct has no padding.
    let bytes =
        unsafe { std::slice::from_raw_parts((&raw const options).cast(), size_of_val(&options)) };
    let shared = within(bytes, size, "known holds")?;
    // SAFETY: the caller vouches for `size` bytes, and `shared` is no longer.
    unsafe {
        known.cast::<u8>().write_bytes(0, size);
        known.cast::<u8>().copy_from_nonoverlapping(shared.as_ptr(), shared.len());
    }
    Ok(())
}

/// # Safety
/// `options` points to the struct of some release.
unsafe fn size_in(options: *const h5slab_plan_options_t, name: &str) -> Result<usize> {
    const SIZES: std::ops::RangeInclusive<usize> = size_of::<usize>()..=1024;
    // SAFETY: every release's struct starts with its size.
    let size = unsafe { options.cast::<usize>().read() };
    if !SIZES.contains(&size) || !size.is_multiple_of(align_of::<h5slab_plan_options_t>()) {
        return Err(Failure::bad_value(format_args!(
            "{name}->size is {size}; set it to sizeof(h5slab_plan_options_t)"
        )));
    }
    Ok(size)
}

/// At most `size` of `bytes`, if the rest are unset.
fn within<'a>(bytes: &'a [u8], size: usize, whose: &str) -> Result<&'a [u8]> {
    let (shared, newer) = bytes.split_at(size.min(bytes.len()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Failure::bad_value(format_args!(
            "options sets a member past the {size} bytes that {whose}"
        )));
    }
    Ok(shared)
}
