//! Lets a binding fail as the library's own calls do.

use crate::abi::herr_t;
use crate::argument;
use crate::failure::{Failure, excerpt};
use crate::host::enter;
use core::ffi::{CStr, c_char, c_int};
use h5slab_engine::notation::Notation;

/// For a binding that refuses an argument itself: clears the error stack, puts `message` on it, runs
/// the handler of `H5Eset_auto2` and returns -1. `message` is no format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_report_error(message: *const c_char) -> herr_t {
    enter(c"h5slab_report_error", -1, || {
        argument::buffer(message, "message")?;
        // SAFETY: it is not null, so it is the caller's string.
        Err(Failure::bad_value(excerpt(unsafe { CStr::from_ptr(message) })))
    })
}

/// For a binding: while `fortran` is not 0, the calling thread's messages number dimensions, elements
/// and the items of lists as Fortran does: the fastest dimension first, and from 1. Returns the value
/// to set again after the call. A callback starts with 0, so that its own calls keep C's numbers. It
/// cannot fail, and leaves the error stack as it is.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_use_fortran_notation(fortran: c_int) -> c_int {
    let notation = if fortran == 0 { Notation::C } else { Notation::Fortran };
    (notation.request() == Notation::Fortran).into()
}
