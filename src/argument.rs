//! Turns C's pointer arguments into references, refusing null.

use crate::failure::{Failure, Result};

#[cold]
pub fn null(name: &str) -> Failure {
    Failure::bad_value(format_args!("{name} is a null pointer"))
}

/// A buffer that the call cannot do without.
#[inline]
pub fn buffer<T>(pointer: *const T, name: &str) -> Result<*mut u8> {
    if pointer.is_null() { Err(null(name)) } else { Ok(pointer.cast_mut().cast()) }
}

/// # Safety
/// `pointer` is null or points to `len` values that stay unchanged for `'a`.
#[inline]
pub unsafe fn optional_array<'a, T>(pointer: *const T, len: usize) -> Option<&'a [T]> {
    // SAFETY: not null, and the caller vouches for the rest.
    (!pointer.is_null()).then(|| unsafe { std::slice::from_raw_parts(pointer, len) })
}

/// # Safety
/// As for [`optional_array`].
#[inline]
pub unsafe fn array<'a, T>(pointer: *const T, len: usize, name: &str) -> Result<&'a [T]> {
    // SAFETY: the same contract.
    unsafe { optional_array(pointer, len) }.ok_or_else(|| null(name))
}

/// Writes `values` to an output array, unless the caller passed null to do without it.
///
/// # Safety
/// `pointer` is null or has room for all of `values`.
pub unsafe fn write_optional<T>(pointer: *mut T, values: impl IntoIterator<Item = T>) {
    if !pointer.is_null() {
        for (index, value) in values.into_iter().enumerate() {
            // SAFETY: the caller vouches for the room; `write` does not read the old value.
            unsafe { pointer.add(index).write(value) };
        }
    }
}

/// # Safety
/// `pointer` is null or points to a string that stays unchanged for `'a`.
pub unsafe fn string<'a>(
    pointer: *const core::ffi::c_char,
    name: &str,
) -> Result<&'a core::ffi::CStr> {
    // SAFETY: not null, and the caller vouches for the rest.
    buffer(pointer, name).map(|_| unsafe { core::ffi::CStr::from_ptr(pointer) })
}

/// Writes an output that the call cannot do without.
///
/// # Safety
/// `pointer` is null or has room for one value.
pub unsafe fn write<T>(pointer: *mut T, value: T, name: &str) -> Result<()> {
    // SAFETY: not null, and the caller vouches for the room.
    buffer(pointer, name).map(|_| unsafe { pointer.write(value) })
}

/// Reads a struct of an older or newer release, or gives the defaults for null. A member that this
/// release lacks must be unset.
///
/// # Safety
/// `T` starts with its size, and any bits are valid for its members. `given` is null, or has as many
/// bytes as it says.
#[inline]
pub unsafe fn growing<T: Default>(given: *const T, name: &str, type_name: &str) -> Result<T> {
    const SIZES: std::ops::RangeInclusive<usize> = size_of::<usize>()..=1024;
    let mut known = T::default();
    if given.is_null() {
        return Ok(known);
    }
    // SAFETY: every release's struct starts with its size.
    let size = unsafe { given.cast::<usize>().read() };
    if !SIZES.contains(&size) || !size.is_multiple_of(align_of::<T>()) {
        return Err(Failure::bad_value(format_args!(
            "{name}->size is {size}; set it to sizeof({type_name})"
        )));
    }
    let shared = size.min(size_of::<T>());
    // SAFETY: the caller vouches for `size` bytes.
    let newer =
        unsafe { std::slice::from_raw_parts(given.cast::<u8>().add(shared), size - shared) };
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Failure::bad_value(format_args!(
            "{name} sets a member past the {shared} bytes that this release knows"
        )));
    }
    // SAFETY: both have `shared` bytes, and any are valid.
    unsafe { (&raw mut known).cast::<u8>().copy_from_nonoverlapping(given.cast(), shared) };
    Ok(known)
}
