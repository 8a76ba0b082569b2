//! HDF5's interface for conversion functions, the same from 1.12 to 2.x.

#![allow(non_camel_case_types)]

use crate::abi::{H5T_conv_except_func_t, herr_t, hid_t};
pub use crate::hosted::ffi::{H5T_cdata_t, H5Tfind};
use core::ffi::{c_char, c_int, c_void};

pub const H5T_PERS_HARD: c_int = 0;
pub const H5T_PERS_SOFT: c_int = 1;

pub const H5T_CONV_INIT: c_int = 0;
pub const H5T_CONV_CONV: c_int = 1;
pub const H5T_CONV_FREE: c_int = 2;

pub const H5T_BKG_NO: c_int = 0;

#[repr(C)]
pub struct H5T_conv_cb_t {
    pub function: H5T_conv_except_func_t,
    pub data: *mut c_void,
}

pub type H5T_conv_t = unsafe extern "C" fn(
    src_type: hid_t,
    dst_type: hid_t,
    data: *mut H5T_cdata_t,
    count: usize,
    stride: usize,
    background_stride: usize,
    buffer: *mut c_void,
    background: *mut c_void,
    dxpl: hid_t,
) -> herr_t;

unsafe extern "C" {
    pub fn H5Tregister(
        kind: c_int,
        name: *const c_char,
        src_type: hid_t,
        dst_type: hid_t,
        function: H5T_conv_t,
    ) -> herr_t;
    pub fn H5Tunregister(
        kind: c_int,
        name: *const c_char,
        src_type: hid_t,
        dst_type: hid_t,
        function: H5T_conv_t,
    ) -> herr_t;
    /// Exported, but declared in no installed header.
    pub fn H5CX_get_dt_conv_cb(callback: *mut H5T_conv_cb_t) -> herr_t;
}
