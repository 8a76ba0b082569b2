//! Structs that start with their size, which may be that of an older or a newer release.

use super::abi::*;
use crate::argument;
use crate::failure::{Failure, Result};

/// # Safety
/// It starts with its size, and any bits are valid for its members.
pub(super) unsafe trait Growing: Default {
    /// What the caller calls one, and its type.
    const NAMES: [&str; 2];
}

macro_rules! growing {
    ($($name:literal: $type:ty),*) => {$(
        // SAFETY: its first member is its size, and the others are numbers and pointers.
        unsafe impl Growing for $type {
            const NAMES: [&str; 2] = [$name, stringify!($type)];
        }
    )*};
}
growing!(
    "options": h5slab_plan_options_t,
    "options": h5slab_exchange_options_t,
    "box": h5slab_box_t,
    "transport": h5slab_transport_t
);

/// A member that this release lacks must be unset. Null gives the defaults.
///
/// # Safety
/// `given` is null, or has as many bytes as its first member says.
pub(super) unsafe fn read_options<T: Growing>(given: *const T) -> Result<T> {
    let (mut known, name) = (T::default(), T::NAMES[0]);
    if given.is_null() {
        return Ok(known);
    }
    // SAFETY: the caller vouches for as many bytes as the struct says.
    let bytes = unsafe { std::slice::from_raw_parts(given.cast(), size_in(given, name)?) };
    let shared = within(bytes, size_of::<T>(), name, "this release knows")?;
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
    let shared = within(bytes, size, "options", "known holds")?;
    // SAFETY: the caller vouches for `size` bytes, and `shared` is no longer.
    unsafe {
        known.cast::<u8>().write_bytes(0, size);
        known.cast::<u8>().copy_from_nonoverlapping(shared.as_ptr(), shared.len());
    }
    Ok(())
}

/// # Safety
/// `options` points to the struct of some release.
unsafe fn size_in<T: Growing>(options: *const T, name: &str) -> Result<usize> {
    const SIZES: std::ops::RangeInclusive<usize> = size_of::<usize>()..=1024;
    // SAFETY: every release's struct starts with its size.
    let size = unsafe { options.cast::<usize>().read() };
    if !SIZES.contains(&size) || !size.is_multiple_of(align_of::<T>()) {
        return Err(Failure::bad_value(format_args!(
            "{name}->size is {size}; set it to sizeof({})",
            T::NAMES[1]
        )));
    }
    Ok(size)
}

/// At most `size` of `bytes`, if the rest are unset.
fn within<'a>(bytes: &'a [u8], size: usize, name: &str, whose: &str) -> Result<&'a [u8]> {
    let (shared, newer) = bytes.split_at(size.min(bytes.len()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Failure::bad_value(format_args!(
            "{name} sets a member past the {size} bytes that {whose}"
        )));
    }
    Ok(shared)
}
