//! Turns C's pointer arguments into references, refusing null.

use crate::failure::{Failure, Result};
use core::ffi::c_void;

#[cold]
pub fn null(name: &str) -> Failure {
    Failure::bad_value(format_args!("{name} is a null pointer"))
}

/// A buffer that the call cannot do without.
#[inline]
pub fn buffer<T>(pointer: *const T, name: &str) -> Result<*mut u8> {
    if pointer.is_null() { Err(null(name)) } else { Ok(pointer.cast_mut().cast()) }
}

/// The `src_buf` and `dst_buf` of a call that moves `count` elements. A rank with nothing to move
/// often has no buffer.
#[inline(always)]
pub fn buffers(
    src_buf: *const c_void,
    dst_buf: *mut c_void,
    count: u64,
) -> Result<(*const u8, *mut u8)> {
    if count > 0 {
        buffer(src_buf, "src_buf")?;
        buffer(dst_buf, "dst_buf")?;
    }
    Ok((src_buf.cast(), dst_buf.cast()))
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
