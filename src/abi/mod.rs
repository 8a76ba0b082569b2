//! HDF5's C types and constants. ctest2 reads these files, so they keep to plain aliases, constants
//! and `repr(C)` structs. An enum is an integer alias, because C may pass any value for one.

mod datatype;
mod error;
mod identifier;
mod library;
mod property;
mod space;

pub use self::datatype::*;
pub use self::error::*;
pub use self::identifier::*;
pub use self::library::*;
pub use self::property::*;
pub use self::space::*;

use core::ffi::{c_int, c_uint, c_void};

/// Names a dataspace, datatype or other object.
pub type hid_t = i64;
/// Negative on failure.
pub type herr_t = c_int;
/// Positive for true, zero for false, negative on failure.
pub type htri_t = c_int;
pub type hsize_t = u64;
pub type hssize_t = i64;

pub const H5I_INVALID_HID: hid_t = -1;
pub const H5P_DEFAULT: hid_t = 0;

/// In a transfer, the other side's extent and selection.
pub const H5S_ALL: hid_t = 0;
/// In a transfer, a packed buffer.
pub const H5S_BLOCK: hid_t = 1;

/// Receives each bufferful of `H5Dgather`.
pub type H5D_gather_func_t = Option<
    unsafe extern "C" fn(
        dst_buf: *const c_void,
        dst_buf_bytes_used: usize,
        op_data: *mut c_void,
    ) -> herr_t,
>;
/// Hands the next elements to `H5Dscatter`.
pub type H5D_scatter_func_t = Option<
    unsafe extern "C" fn(
        src_buf: *mut *const c_void,
        src_buf_bytes_used: *mut usize,
        op_data: *mut c_void,
    ) -> herr_t,
>;
/// Visits one element for `H5Diterate`.
pub type H5D_operator_t = Option<
    unsafe extern "C" fn(
        elem: *mut c_void,
        type_id: hid_t,
        ndim: c_uint,
        point: *const hsize_t,
        operator_data: *mut c_void,
    ) -> herr_t,
>;
