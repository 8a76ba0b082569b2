//! The host's functions and variables. Each has one name and signature in HDF5 1.14 and 2.x; what
//! does not is in hosted/versions.c.

use crate::abi::*;
use core::ffi::{c_char, c_int, c_uint, c_void};

#[repr(C)]
pub struct H5T_cdata_t {
    pub command: c_int,
    pub need_bkg: c_int,
    pub recalc: bool,
    pub private: *mut c_void,
}

pub type H5R_ref_t = [u64; 8];

// A safe function takes no pointer, and the host checks the ids that it is given.
unsafe extern "C" {
    pub fn H5atclose(func: H5_atclose_func_t, context: *mut c_void) -> herr_t;

    pub safe fn H5Iget_type(id: hid_t) -> H5I_type_t;
    pub safe fn H5Idec_ref(id: hid_t) -> c_int;

    pub safe fn H5Eclear2(stack: hid_t) -> herr_t;
    pub fn H5Eauto_is_v2(stack: hid_t, is_v2: *mut c_uint) -> herr_t;
    pub fn H5Eget_auto2(stack: hid_t, func: *mut H5E_auto2_t, data: *mut *mut c_void) -> herr_t;
    pub fn H5Eset_auto2(stack: hid_t, func: H5E_auto2_t, data: *mut c_void) -> herr_t;
    pub fn h5slab_private_swap_old_handler(func: &mut H5E_auto1_t, data: &mut *mut c_void);
    pub safe fn H5Epop(stack: hid_t, count: usize) -> herr_t;
    pub fn H5Epush2(
        stack: hid_t,
        file: *const c_char,
        func: *const c_char,
        line: c_uint,
        class: hid_t,
        major: hid_t,
        minor: hid_t,
        format: *const c_char,
        ...
    ) -> herr_t;

    pub fn H5Diterate(
        buffer: *mut c_void,
        datatype: hid_t,
        space: hid_t,
        op: H5D_operator_t,
        data: *mut c_void,
    ) -> herr_t;

    pub fn H5Rcopy(src: &H5R_ref_t, dst: &mut H5R_ref_t) -> herr_t;
    pub fn H5Rdestroy(reference: &mut H5R_ref_t) -> herr_t;

    pub safe fn H5Screate(class: H5S_class_t) -> hid_t;
    pub fn H5Screate_simple(rank: c_int, dims: *const hsize_t, max: *const hsize_t) -> hid_t;
    pub safe fn H5Scopy(space: hid_t) -> hid_t;
    pub safe fn H5Sget_simple_extent_type(space: hid_t) -> H5S_class_t;
    pub fn H5Sget_simple_extent_dims(space: hid_t, dims: *mut hsize_t, max: *mut hsize_t) -> c_int;
    pub safe fn H5Sget_select_type(space: hid_t) -> H5S_sel_type;
    pub safe fn H5Sget_select_npoints(space: hid_t) -> hssize_t;
    pub safe fn H5Sselect_valid(space: hid_t) -> htri_t;
    pub fn H5Sget_select_bounds(space: hid_t, first: *mut hsize_t, last: *mut hsize_t) -> herr_t;
    pub fn H5Soffset_simple(space: hid_t, offset: *const hssize_t) -> herr_t;
    pub fn H5Sselect_elements(
        space: hid_t,
        op: H5S_seloper_t,
        count: usize,
        coordinates: *const hsize_t,
    ) -> herr_t;
    pub safe fn H5Sis_regular_hyperslab(space: hid_t) -> htri_t;
    pub fn H5Sget_regular_hyperslab(
        space: hid_t,
        start: *mut hsize_t,
        stride: *mut hsize_t,
        count: *mut hsize_t,
        block: *mut hsize_t,
    ) -> htri_t;
    pub safe fn H5Sget_select_hyper_nblocks(space: hid_t) -> hssize_t;
    pub fn H5Sget_select_hyper_blocklist(
        space: hid_t,
        first: hsize_t,
        count: hsize_t,
        corners: *mut hsize_t,
    ) -> herr_t;
    pub safe fn H5Ssel_iter_create(space: hid_t, element_size: usize, flags: c_uint) -> hid_t;
    pub safe fn H5Ssel_iter_close(iterator: hid_t) -> herr_t;
    pub fn H5Ssel_iter_get_seq_list(
        iterator: hid_t,
        max_runs: usize,
        max_elements: usize,
        runs: *mut usize,
        elements: *mut usize,
        offsets: *mut hsize_t,
        lengths: *mut usize,
    ) -> herr_t;

    pub safe fn H5Tcopy(datatype: hid_t) -> hid_t;
    pub safe fn H5Tequal(first: hid_t, second: hid_t) -> htri_t;
    pub safe fn H5Tdetect_class(datatype: hid_t, class: H5T_class_t) -> htri_t;
    pub safe fn H5Tget_size(datatype: hid_t) -> usize;
    pub fn H5Tencode(datatype: hid_t, bytes: *mut c_void, size: *mut usize) -> herr_t;
    pub fn h5slab_private_decode_type(bytes: *const c_void, size: usize) -> hid_t;
    pub fn H5Tfind(src: hid_t, dst: hid_t, data: *mut *mut H5T_cdata_t) -> *const c_void;
    pub fn H5Tconvert(
        src: hid_t,
        dst: hid_t,
        count: usize,
        buffer: *mut c_void,
        background: *mut c_void,
        dxpl: hid_t,
    ) -> herr_t;
    pub fn H5Treclaim(datatype: hid_t, space: hid_t, dxpl: hid_t, buffer: *mut c_void) -> herr_t;

    pub safe fn H5Pcreate(class: hid_t) -> hid_t;
    pub safe fn H5Pisa_class(list: hid_t, class: hid_t) -> htri_t;
    pub fn H5Pget_data_transform(dxpl: hid_t, expression: *mut c_char, size: usize) -> isize;
    pub fn H5Pset_type_conv_cb(
        dxpl: hid_t,
        op: H5T_conv_except_func_t,
        data: *mut c_void,
    ) -> herr_t;
    pub fn H5Pget_type_conv_cb(
        dxpl: hid_t,
        op: *mut H5T_conv_except_func_t,
        data: *mut *mut c_void,
    ) -> herr_t;
    pub fn H5Pset_vlen_mem_manager(
        dxpl: hid_t,
        allocate: H5MM_allocate_t,
        allocate_data: *mut c_void,
        free: H5MM_free_t,
        free_data: *mut c_void,
    ) -> herr_t;
    pub fn H5Pget_vlen_mem_manager(
        dxpl: hid_t,
        allocate: *mut H5MM_allocate_t,
        allocate_data: *mut *mut c_void,
        free: *mut H5MM_free_t,
        free_data: *mut *mut c_void,
    ) -> herr_t;
}

/// The id in one of the host's variables: negative until the host has started.
macro_rules! predefined {
    ($name:ident) => {{
        unsafe extern "C" {
            static mut $name: $crate::abi::hid_t;
        }
        // SAFETY: the host writes it only while it starts or stops.
        unsafe { $name }
    }};
}
pub(super) use predefined;
