//! The types and constants of the H5E calls.

use super::{herr_t, hid_t};
use core::ffi::{c_char, c_int, c_uint, c_void};

/// The calling thread's error stack.
pub const H5E_DEFAULT: hid_t = 0;

/// Whether a code says where an error arose, or what it was.
pub type H5E_type_t = c_uint;
pub const H5E_MAJOR: H5E_type_t = 0;
pub const H5E_MINOR: H5E_type_t = 1;

/// The order in which `H5Ewalk2` visits errors.
pub type H5E_direction_t = c_uint;
/// From the first error to the last.
pub const H5E_WALK_UPWARD: H5E_direction_t = 0;
/// From the last error to the first.
pub const H5E_WALK_DOWNWARD: H5E_direction_t = 1;

/// One error on a stack. Its strings last until the callback that receives it returns.
#[repr(C)]
pub struct H5E_error2_t {
    pub cls_id: hid_t,
    pub maj_num: hid_t,
    pub min_num: hid_t,
    pub line: c_uint,
    pub func_name: *const c_char,
    pub file_name: *const c_char,
    pub desc: *const c_char,
}

/// Visits one error for `H5Ewalk2`.
pub type H5E_walk2_t = Option<
    unsafe extern "C" fn(
        n: c_uint,
        err_desc: *const H5E_error2_t,
        client_data: *mut c_void,
    ) -> herr_t,
>;
/// Runs when a call fails.
pub type H5E_auto2_t =
    Option<unsafe extern "C" fn(estack: hid_t, client_data: *mut c_void) -> herr_t>;
/// The older form of `H5E_auto2_t`.
pub type H5E_auto1_t = Option<unsafe extern "C" fn(client_data: *mut c_void) -> herr_t>;

pub type H5E_major_t = hid_t;
pub type H5E_minor_t = hid_t;

/// The older form of `H5E_error2_t`.
#[repr(C)]
pub struct H5E_error1_t {
    pub maj_num: H5E_major_t,
    pub min_num: H5E_minor_t,
    pub func_name: *const c_char,
    pub file_name: *const c_char,
    pub line: c_uint,
    pub desc: *const c_char,
}

/// Visits one error for `H5Ewalk1`.
pub type H5E_walk1_t = Option<
    unsafe extern "C" fn(n: c_int, err_desc: *mut H5E_error1_t, client_data: *mut c_void) -> herr_t,
>;
