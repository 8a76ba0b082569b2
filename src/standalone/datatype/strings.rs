//! Names and tags as C strings.

use crate::argument::null;
use crate::failure::Result;
use core::ffi::{CStr, c_char};
use h5slab_engine::memory::OutOfMemory;

/// # Safety
/// `text` is null or a C string that stays unchanged for `'a`.
pub(super) unsafe fn borrowed<'a>(text: *const c_char, argument: &str) -> Result<&'a [u8]> {
    if text.is_null() {
        return Err(null(argument));
    }
    // SAFETY: not null, and the caller vouches for the rest.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// A C string for the caller to free.
pub(super) fn allocated(text: &[u8]) -> Result<*mut c_char> {
    let bytes = text.len() + 1;
    // SAFETY: the block has room for `text` and a terminator, and is written only if not null.
    unsafe {
        let copy = libc::malloc(bytes).cast::<u8>();
        if copy.is_null() {
            return Err(OutOfMemory { bytes }.into());
        }
        copy.copy_from_nonoverlapping(text.as_ptr(), text.len());
        copy.add(text.len()).write(0);
        Ok(copy.cast())
    }
}
