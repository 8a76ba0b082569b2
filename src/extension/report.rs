//! Lets a binding fail as the library's own calls do.

use crate::abi::herr_t;
use crate::argument;
use crate::failure::{Failure, excerpt};
use crate::host::enter;
use core::ffi::{CStr, c_char};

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
