//! The host's functions and variables. Each here has one name and signature from HDF5 1.12 to 2.x.
//! The hosted library links with them, and the preloaded one looks them up; each way also supplies
//! what differs between releases.

#[cfg_attr(preloaded, path = "bound.rs")]
#[cfg_attr(not(preloaded), path = "linked.rs")]
mod binding;

use super::dataset::Known;
use super::registered::Code;
use crate::abi::*;
pub(super) use binding::predefined;
pub use binding::*;
use core::ffi::{c_char, c_int, c_uint, c_ulong, c_void};
use once_cell::race::OnceBox;

/// What is kept about a host between calls.
pub struct Learnt {
    pub datasets: Known,
    pub code: OnceBox<Code>,
}

impl Learnt {
    const fn new() -> Self {
        Self { datasets: Known::new(), code: OnceBox::new() }
    }
}

#[repr(C)]
pub struct H5T_cdata_t {
    pub command: c_int,
    pub need_bkg: c_int,
    pub recalc: bool,
    pub private: *mut c_void,
}

pub type H5R_ref_t = [u64; 8];
type H5P_prp_close_func_t = unsafe extern "C" fn(*const c_char, usize, *mut c_void) -> herr_t;
/// A callback that is never given.
type Unused = Option<extern "C" fn()>;

binding::functions! {
    // These take no pointer, and the host checks the ids that it is given.
    safe {
        fn H5Dget_type(dset: hid_t) -> hid_t;
        fn H5Dget_space(dset: hid_t) -> hid_t;
        fn H5Dget_create_plist(dset: hid_t) -> hid_t;
        fn H5Dget_access_plist(dset: hid_t) -> hid_t;
        fn H5Dget_offset(dset: hid_t) -> haddr_t;
        fn H5Dget_storage_size(dset: hid_t) -> hsize_t;
        fn H5Eclear2(stack: hid_t) -> herr_t;
        fn H5Eget_num(stack: hid_t) -> isize;
        fn H5Eget_current_stack() -> hid_t;
        fn H5Eset_current_stack(stack: hid_t) -> herr_t;
        fn H5Fget_access_plist(file: hid_t) -> hid_t;
        fn H5Iget_type(id: hid_t) -> H5I_type_t;
        fn H5Idec_ref(id: hid_t) -> c_int;
        fn H5Iget_file_id(id: hid_t) -> hid_t;
        fn H5Pcreate(class: hid_t) -> hid_t;
        fn H5Pisa_class(list: hid_t, class: hid_t) -> htri_t;
        fn H5Pget_layout(dcpl: hid_t) -> c_int;
        fn H5Pget_external_count(dcpl: hid_t) -> c_int;
        fn H5Pget_nfilters(dcpl: hid_t) -> c_int;
        fn H5Pget_driver(fapl: hid_t) -> hid_t;
        fn H5Pset_fapl_sec2(fapl: hid_t) -> herr_t;
        fn H5Pget_edc_check(dxpl: hid_t) -> c_int;
        fn H5Screate(class: H5S_class_t) -> hid_t;
        fn H5Scopy(space: hid_t) -> hid_t;
        fn H5Sget_simple_extent_type(space: hid_t) -> H5S_class_t;
        fn H5Sget_select_type(space: hid_t) -> H5S_sel_type;
        fn H5Sget_select_npoints(space: hid_t) -> hssize_t;
        fn H5Sselect_shape_same(first: hid_t, second: hid_t) -> htri_t;
        fn H5Smodify_select(space: hid_t, op: H5S_seloper_t, other: hid_t) -> herr_t;
        fn H5Sselect_none(space: hid_t) -> herr_t;
        fn H5Sselect_valid(space: hid_t) -> htri_t;
        fn H5Sis_regular_hyperslab(space: hid_t) -> htri_t;
        fn H5Sget_select_hyper_nblocks(space: hid_t) -> hssize_t;
        fn H5Ssel_iter_create(space: hid_t, element_size: usize, flags: c_uint) -> hid_t;
        fn H5Ssel_iter_close(iterator: hid_t) -> herr_t;
        fn H5Tcopy(datatype: hid_t) -> hid_t;
        fn H5Tequal(first: hid_t, second: hid_t) -> htri_t;
        fn H5Tdetect_class(datatype: hid_t, class: H5T_class_t) -> htri_t;
        fn H5Tget_size(datatype: hid_t) -> usize;
    }
    unsafe {
        fn H5get_libversion(major: &mut c_uint, minor: &mut c_uint, release: &mut c_uint) -> herr_t;
        fn H5Diterate(
            buffer: *mut c_void, datatype: hid_t, space: hid_t, op: H5D_operator_t,
            data: *mut c_void
        ) -> herr_t;
        fn H5Dread(
            dset: hid_t, mem_type: hid_t, mem_space: hid_t, file_space: hid_t, dxpl: hid_t,
            buf: *mut c_void
        ) -> herr_t;
        fn H5Dwrite(
            dset: hid_t, mem_type: hid_t, mem_space: hid_t, file_space: hid_t, dxpl: hid_t,
            buf: *const c_void
        ) -> herr_t;
        fn H5Dget_chunk_info_by_coord(
            dset: hid_t, origin: *const hsize_t, skipped: &mut c_uint, address: &mut haddr_t,
            bytes: &mut hsize_t
        ) -> herr_t;
        fn H5Dget_chunk_storage_size(
            dset: hid_t, origin: *const hsize_t, bytes: &mut hsize_t
        ) -> herr_t;
        fn H5Eauto_is_v2(stack: hid_t, is_v2: *mut c_uint) -> herr_t;
        fn H5Eget_auto2(stack: hid_t, func: *mut H5E_auto2_t, data: *mut *mut c_void) -> herr_t;
        fn H5Eset_auto2(stack: hid_t, func: H5E_auto2_t, data: *mut c_void) -> herr_t;
        fn H5Fget_intent(file: hid_t, intent: &mut c_uint) -> herr_t;
        fn H5Fget_fileno(file: hid_t, number: &mut c_ulong) -> herr_t;
        fn H5Fget_vfd_handle(file: hid_t, fapl: hid_t, handle: &mut *mut c_void) -> herr_t;
        fn H5Pget_data_transform(dxpl: hid_t, expression: *mut c_char, size: usize) -> isize;
        fn H5Pset_type_conv_cb(
            dxpl: hid_t, op: H5T_conv_except_func_t, data: *mut c_void
        ) -> herr_t;
        fn H5Pget_type_conv_cb(
            dxpl: hid_t, op: *mut H5T_conv_except_func_t, data: *mut *mut c_void
        ) -> herr_t;
        fn H5Pset_vlen_mem_manager(
            dxpl: hid_t, allocate: H5MM_allocate_t, allocate_data: *mut c_void, free: H5MM_free_t,
            free_data: *mut c_void
        ) -> herr_t;
        fn H5Pget_vlen_mem_manager(
            dxpl: hid_t, allocate: *mut H5MM_allocate_t, allocate_data: *mut *mut c_void,
            free: *mut H5MM_free_t, free_data: *mut *mut c_void
        ) -> herr_t;
        fn H5Pget(list: hid_t, name: *const c_char, value: *mut c_void) -> herr_t;
        fn H5Pget_buffer(dxpl: hid_t, own: *mut *mut c_void, background: *mut *mut c_void) -> usize;
        fn H5Pget_size(list: hid_t, name: *const c_char, size: &mut usize) -> herr_t;
        fn H5Pinsert2(
            list: hid_t, name: *const c_char, size: usize, value: *mut c_void, set: Unused,
            get: Unused, delete: Unused, copy: Unused, compare: Unused, close: H5P_prp_close_func_t
        ) -> herr_t;
        fn H5Pget_chunk(dcpl: hid_t, rank: c_int, dims: *mut hsize_t) -> c_int;
        fn H5Pget_chunk_opts(dcpl: hid_t, options: &mut c_uint) -> herr_t;
        fn H5Pget_chunk_cache(
            dapl: hid_t, slots: &mut usize, bytes: &mut usize, weight: &mut f64
        ) -> herr_t;
        fn H5Pget_fill_time(dcpl: hid_t, time: &mut c_int) -> herr_t;
        fn H5Pfill_value_defined(dcpl: hid_t, status: &mut c_int) -> herr_t;
        fn H5Pget_filter2(
            dcpl: hid_t, index: c_uint, flags: &mut c_uint, count: &mut usize, values: *mut c_uint,
            name_size: usize, name: *mut c_char, abilities: *mut c_uint
        ) -> c_int;
        fn H5Rcopy(src: &H5R_ref_t, dst: &mut H5R_ref_t) -> herr_t;
        fn H5Rdestroy(reference: &mut H5R_ref_t) -> herr_t;
        fn H5Screate_simple(rank: c_int, dims: *const hsize_t, max: *const hsize_t) -> hid_t;
        fn H5Sget_simple_extent_dims(space: hid_t, dims: *mut hsize_t, max: *mut hsize_t) -> c_int;
        fn H5Sget_select_bounds(space: hid_t, first: *mut hsize_t, last: *mut hsize_t) -> herr_t;
        fn H5Soffset_simple(space: hid_t, offset: *const hssize_t) -> herr_t;
        fn H5Sselect_elements(
            space: hid_t, op: H5S_seloper_t, count: usize, coordinates: *const hsize_t
        ) -> herr_t;
        fn H5Sget_regular_hyperslab(
            space: hid_t, start: *mut hsize_t, stride: *mut hsize_t, count: *mut hsize_t,
            block: *mut hsize_t
        ) -> htri_t;
        fn H5Sget_select_hyper_blocklist(
            space: hid_t, first: hsize_t, count: hsize_t, corners: *mut hsize_t
        ) -> herr_t;
        fn H5Sget_select_elem_pointlist(
            space: hid_t, first: hsize_t, count: hsize_t, points: *mut hsize_t
        ) -> herr_t;
        fn H5Ssel_iter_get_seq_list(
            iterator: hid_t, max_runs: usize, max_elements: usize, runs: *mut usize,
            elements: *mut usize, offsets: *mut hsize_t, lengths: *mut usize
        ) -> herr_t;
        fn H5Sselect_hyperslab(
            space: hid_t, op: H5S_seloper_t, start: *const hsize_t, stride: *const hsize_t,
            count: *const hsize_t, block: *const hsize_t
        ) -> herr_t;
        fn H5Tencode(datatype: hid_t, bytes: *mut c_void, size: *mut usize) -> herr_t;
        fn H5Tfind(src: hid_t, dst: hid_t, data: *mut *mut H5T_cdata_t) -> *const c_void;
        fn H5Tconvert(
            src: hid_t, dst: hid_t, count: usize, buffer: *mut c_void, background: *mut c_void,
            dxpl: hid_t
        ) -> herr_t;
        fn H5Treclaim(datatype: hid_t, space: hid_t, dxpl: hid_t, buffer: *mut c_void) -> herr_t;
        fn H5VLget_connector_name(id: hid_t, name: *mut c_char, size: usize) -> isize;
    }
}
