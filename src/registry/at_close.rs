//! The functions that the program wants run before its ids are closed.

use super::Lock;
use crate::host::callbacks::UserData;
use core::ffi::c_void;

/// What `H5atclose` has registered, oldest first.
pub static AT_CLOSE: Lock<Vec<(unsafe extern "C" fn(*mut c_void), UserData)>> =
    Lock::new(Vec::new());
