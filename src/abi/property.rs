//! The types and constants of the H5P calls.

use super::hid_t;
use core::ffi::{c_int, c_uint, c_void};

/// A release of HDF5, as a bound on the versions of a format.
pub type H5F_libver_t = c_int;
pub const H5F_LIBVER_ERROR: H5F_libver_t = -1;
pub const H5F_LIBVER_EARLIEST: H5F_libver_t = 0;
pub const H5F_LIBVER_V18: H5F_libver_t = 1;
pub const H5F_LIBVER_V110: H5F_libver_t = 2;
pub const H5F_LIBVER_V112: H5F_libver_t = 3;
pub const H5F_LIBVER_V114: H5F_libver_t = 4;
pub const H5F_LIBVER_V200: H5F_libver_t = 5;
pub const H5F_LIBVER_LATEST: H5F_libver_t = 5;
pub const H5F_LIBVER_NBOUNDS: H5F_libver_t = 6;

/// Why a value does not come through a conversion unchanged.
pub type H5T_conv_except_t = c_uint;
pub const H5T_CONV_EXCEPT_RANGE_HI: H5T_conv_except_t = 0;
pub const H5T_CONV_EXCEPT_RANGE_LOW: H5T_conv_except_t = 1;
pub const H5T_CONV_EXCEPT_PRECISION: H5T_conv_except_t = 2;
pub const H5T_CONV_EXCEPT_TRUNCATE: H5T_conv_except_t = 3;
pub const H5T_CONV_EXCEPT_PINF: H5T_conv_except_t = 4;
pub const H5T_CONV_EXCEPT_NINF: H5T_conv_except_t = 5;
pub const H5T_CONV_EXCEPT_NAN: H5T_conv_except_t = 6;

/// What an exception callback has decided.
pub type H5T_conv_ret_t = c_int;
/// The conversion stops and the call fails.
pub const H5T_CONV_ABORT: H5T_conv_ret_t = -1;
/// The conversion writes its usual result.
pub const H5T_CONV_UNHANDLED: H5T_conv_ret_t = 0;
/// The callback has written the result to `dst_buf`.
pub const H5T_CONV_HANDLED: H5T_conv_ret_t = 1;

/// Decides on one element. The ids and the buffers last until it returns.
pub type H5T_conv_except_func_t = Option<
    unsafe extern "C" fn(
        except_type: H5T_conv_except_t,
        src_id: hid_t,
        dst_id: hid_t,
        src_buf: *mut c_void,
        dst_buf: *mut c_void,
        user_data: *mut c_void,
    ) -> H5T_conv_ret_t,
>;

/// Provides memory for variable-length data, or returns null.
pub type H5MM_allocate_t =
    Option<unsafe extern "C" fn(size: usize, alloc_info: *mut c_void) -> *mut c_void>;
/// Frees the memory of variable-length data.
pub type H5MM_free_t = Option<unsafe extern "C" fn(mem: *mut c_void, free_info: *mut c_void)>;
