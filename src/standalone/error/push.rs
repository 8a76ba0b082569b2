//! A program's own errors.

use super::codes::classes::H5E_ERR_CLS_g;
use super::record::{Place, Record};
use super::stack;
use super::text::Text;
use crate::abi::{H5E_DEFAULT, herr_t, hid_t};
use crate::argument::string;
use crate::failure::Result;
use crate::host::enter_keeping_errors;
use core::ffi::{c_char, c_uint};

/// Adds an error to a stack, unless that is full or paused. `ids` are its class and its two codes.
///
/// # Safety
/// Each pointer is null or a string.
pub(super) unsafe fn push(
    stack_id: hid_t,
    (file, function, line): (*const c_char, *const c_char, c_uint),
    ids: [hid_t; 3],
    description: *const c_char,
) -> Result<herr_t> {
    // SAFETY: the same contract. An error with a part missing is better kept than refused.
    let copy = |text| Text::copy_of(unsafe { string(text, "") }.unwrap_or(c"unknown"));
    let place = Place { file: copy(file)?, line, function: copy(function)? };
    let record = Record::new(place, ids, copy(description)?)?;
    stack::with(stack_id, |stack| {
        if stack.pauses == 0 {
            stack.append([record]);
        }
        0
    })
}

/// The older form of `H5Epush2`, for this thread's stack and HDF5's class. `text` is no format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Epush1(
    file: *const c_char,
    func: *const c_char,
    line: c_uint,
    maj: hid_t,
    min: hid_t,
    text: *const c_char,
) -> herr_t {
    // SAFETY: each pointer is null or a string.
    enter_keeping_errors(c"H5Epush1", -1, || unsafe {
        push(H5E_DEFAULT, (file, func, line), [H5E_ERR_CLS_g, maj, min], text)
    })
}
