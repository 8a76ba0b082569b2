//! Transfer lists: the callbacks of a conversion, and tuning values that are only kept.

use super::{PropertyClass, PropertyList, list};
use crate::abi::{H5MM_allocate_t, H5MM_free_t, H5T_conv_except_func_t, herr_t, hid_t};
use crate::argument::write_optional;
use crate::failure::{Failure, Result};
use crate::host::callbacks::{Callbacks, UserData};
use crate::host::enter;
use core::ffi::{c_int, c_void};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Transfer {
    pub callbacks: Callbacks,
    buffer_size: usize,
    conversion_buffer: UserData,
    background_buffer: UserData,
    vector_size: usize,
    preserve: bool,
}

impl Transfer {
    pub(super) const DEFAULT: Self = Self {
        callbacks: Callbacks::NONE,
        buffer_size: 1 << 20,
        conversion_buffer: UserData::NULL,
        background_buffer: UserData::NULL,
        vector_size: 1024,
        preserve: false,
    };

    pub fn of(dxpl: hid_t) -> Result<Self> {
        match list(dxpl)? {
            PropertyList::Transfer(transfer) => Ok(transfer),
            _ => Err(PropertyClass::Transfer.refusal(dxpl)),
        }
    }
}

fn edit(dxpl: hid_t, change: impl FnOnce(&mut Transfer)) -> Result<herr_t> {
    super::edit(dxpl, |list| match list {
        PropertyList::Transfer(transfer) => {
            change(transfer);
            Ok(())
        }
        _ => Err(PropertyClass::Transfer.refusal(dxpl)),
    })
}

fn positive(size: usize) -> Result<usize> {
    if size == 0 { Err(Failure::bad_value("size is 0 but must be at least 1")) } else { Ok(size) }
}

/// Makes `op` decide on each value that a conversion cannot keep. Null restores the usual results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Pset_type_conv_cb(
    dxpl_id: hid_t,
    op: H5T_conv_except_func_t,
    operate_data: *mut c_void,
) -> herr_t {
    enter(c"H5Pset_type_conv_cb", -1, || {
        edit(dxpl_id, |list| list.callbacks.exception = (op, UserData(operate_data)))
    })
}

/// Gives the exception callback and its data. Either pointer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Pget_type_conv_cb(
    dxpl_id: hid_t,
    op: *mut H5T_conv_except_func_t,
    operate_data: *mut *mut c_void,
) -> herr_t {
    enter(c"H5Pget_type_conv_cb", -1, || {
        let (callback, data) = Transfer::of(dxpl_id)?.callbacks.exception;
        // SAFETY: each pointer is null or has room for one value.
        unsafe {
            write_optional(op, [callback]);
            write_optional(operate_data, [data.0]);
        }
        Ok(0)
    })
}

/// Sets what allocates and frees variable-length data. Null means `malloc` or `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Pset_vlen_mem_manager(
    plist_id: hid_t,
    alloc_func: H5MM_allocate_t,
    alloc_info: *mut c_void,
    free_func: H5MM_free_t,
    free_info: *mut c_void,
) -> herr_t {
    enter(c"H5Pset_vlen_mem_manager", -1, || {
        edit(plist_id, |list| {
            list.callbacks.allocate = (alloc_func, UserData(alloc_info));
            list.callbacks.free = (free_func, UserData(free_info));
        })
    })
}

/// Gives what `H5Pset_vlen_mem_manager` set. Any of the pointers may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Pget_vlen_mem_manager(
    plist_id: hid_t,
    alloc_func: *mut H5MM_allocate_t,
    alloc_info: *mut *mut c_void,
    free_func: *mut H5MM_free_t,
    free_info: *mut *mut c_void,
) -> herr_t {
    enter(c"H5Pget_vlen_mem_manager", -1, || {
        let Callbacks { allocate, free, .. } = Transfer::of(plist_id)?.callbacks;
        // SAFETY: each pointer is null or has room for one value.
        unsafe {
            write_optional(alloc_func, [allocate.0]);
            write_optional(alloc_info, [allocate.1.0]);
            write_optional(free_func, [free.0]);
            write_optional(free_info, [free.1.0]);
        }
        Ok(0)
    })
}

/// Keeps a size above 0 and two pointers for `H5Pget_buffer`. Conversions use none of them.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pset_buffer(
    plist_id: hid_t,
    size: usize,
    tconv: *mut c_void,
    bkg: *mut c_void,
) -> herr_t {
    enter(c"H5Pset_buffer", -1, || {
        let size = positive(size)?;
        edit(plist_id, |list| {
            list.buffer_size = size;
            list.conversion_buffer = UserData(tconv);
            list.background_buffer = UserData(bkg);
        })
    })
}

/// Returns the size that `H5Pset_buffer` kept, or 0 on failure. Either pointer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Pget_buffer(
    plist_id: hid_t,
    tconv: *mut *mut c_void,
    bkg: *mut *mut c_void,
) -> usize {
    enter(c"H5Pget_buffer", 0, || {
        let list = Transfer::of(plist_id)?;
        // SAFETY: each pointer is null or has room for one value.
        unsafe {
            write_optional(tconv, [list.conversion_buffer.0]);
            write_optional(bkg, [list.background_buffer.0]);
        }
        Ok(list.buffer_size)
    })
}

/// Keeps a size above 0 for `H5Pget_hyper_vector_size`. It has no other effect.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pset_hyper_vector_size(plist_id: hid_t, size: usize) -> herr_t {
    enter(c"H5Pset_hyper_vector_size", -1, || {
        let size = positive(size)?;
        edit(plist_id, |list| list.vector_size = size)
    })
}

/// Gives the size that `H5Pset_hyper_vector_size` kept, unless `size` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Pget_hyper_vector_size(plist_id: hid_t, size: *mut usize) -> herr_t {
    enter(c"H5Pget_hyper_vector_size", -1, || {
        let list = Transfer::of(plist_id)?;
        // SAFETY: the pointer is null or has room for one value.
        unsafe { write_optional(size, [list.vector_size]) };
        Ok(0)
    })
}

/// Keeps a flag for `H5Pget_preserve`. Members that a source lacks are preserved either way.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pset_preserve(plist_id: hid_t, status: bool) -> herr_t {
    enter(c"H5Pset_preserve", -1, || edit(plist_id, |list| list.preserve = status))
}

/// Returns the flag that `H5Pset_preserve` kept.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pget_preserve(plist_id: hid_t) -> c_int {
    enter(c"H5Pget_preserve", -1, || Ok(Transfer::of(plist_id)?.preserve.into()))
}
