//! The version of HDF5 that the library answers as, and the types of no one package.

use core::ffi::{c_int, c_uint, c_void};

pub const H5_VERS_MAJOR: c_uint = 2;
pub const H5_VERS_MINOR: c_uint = 2;
pub const H5_VERS_RELEASE: c_uint = 0;

pub type hbool_t = bool;
pub type haddr_t = u64;

/// What a callback returns to fail, go on with or end an iteration.
pub const H5_ITER_ERROR: c_int = -1;
pub const H5_ITER_CONT: c_int = 0;
pub const H5_ITER_STOP: c_int = 1;

/// Runs when the library is closed.
pub type H5_atclose_func_t = Option<unsafe extern "C" fn(ctx: *mut c_void)>;
