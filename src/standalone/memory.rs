//! Memory that passes between the library and the program. It is the C library's.

use crate::abi::herr_t;
use crate::failure::Result;
use crate::host::enter_keeping_errors;
use core::ffi::c_void;
use h5slab_engine::memory::OutOfMemory;
use std::ptr::null_mut;

pub(super) fn obtained(memory: *mut c_void, size: usize) -> Result<*mut c_void> {
    if memory.is_null() {
        return Err(OutOfMemory { bytes: size }.into());
    }
    Ok(memory)
}

/// Frees what the library has handed out, or does nothing if `mem` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5free_memory(mem: *mut c_void) -> herr_t {
    enter_keeping_errors(c"H5free_memory", -1, || {
        // SAFETY: all that the library hands out comes from `malloc`.
        unsafe { libc::free(mem) };
        Ok(0)
    })
}

/// Allocates `size` bytes, zeroed if `clear`. Returns null for a size of 0, and on failure.
#[unsafe(no_mangle)]
pub extern "C" fn H5allocate_memory(size: usize, clear: bool) -> *mut c_void {
    enter_keeping_errors(c"H5allocate_memory", null_mut(), || match size {
        0 => Ok(null_mut()),
        // SAFETY: any size may be asked for.
        _ => obtained(
            unsafe { if clear { libc::calloc(1, size) } else { libc::malloc(size) } },
            size,
        ),
    })
}

/// Resizes `mem`, which may be null, as `realloc` does. A size of 0 frees it and returns null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5resize_memory(mem: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: `mem` is null or came from `malloc`.
    enter_keeping_errors(c"H5resize_memory", null_mut(), || unsafe {
        if size == 0 {
            libc::free(mem);
            return Ok(null_mut());
        }
        obtained(libc::realloc(mem, size), size)
    })
}
