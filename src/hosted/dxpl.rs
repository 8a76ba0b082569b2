//! Carries callbacks out of and into the host's transfer property lists.

use super::ffi::{self, predefined};
use super::id::{self, Owned, succeeded};
use crate::abi::hid_t;
use crate::callbacks::Callbacks;
use crate::failure::{Cause, Failure, Result};
use crate::registry::Kind;

pub fn import(dxpl: hid_t) -> Result<Callbacks> {
    id::check(dxpl, Kind::PropertyList)?;
    if ffi::H5Pisa_class(dxpl, predefined!(H5P_CLS_DATASET_XFER_ID_g)) <= 0 {
        let message = format_args!("id {dxpl} is not a dataset transfer property list");
        return Err(Failure::new(Cause::BadId, message));
    }
    let mut callbacks = Callbacks::NONE;
    let Callbacks { exception, allocate, free } = &mut callbacks;
    // SAFETY: each pointer has room for one value.
    unsafe {
        let status = ffi::H5Pget_type_conv_cb(dxpl, &mut exception.0, &mut exception.1.0);
        succeeded(status, "H5Pget_type_conv_cb")?;
        let status = ffi::H5Pget_vlen_mem_manager(
            dxpl,
            &mut allocate.0,
            &mut allocate.1.0,
            &mut free.0,
            &mut free.1.0,
        );
        succeeded(status, "H5Pget_vlen_mem_manager")?;
    }
    Ok(callbacks)
}

pub fn export(&Callbacks { exception, allocate, free }: &Callbacks) -> Result<Owned> {
    let list = Owned::new(ffi::H5Pcreate(predefined!(H5P_CLS_DATASET_XFER_ID_g)), "H5Pcreate")?;
    // SAFETY: the program vouched for each function and its data.
    unsafe {
        let status = ffi::H5Pset_type_conv_cb(list.0, exception.0, exception.1.0);
        succeeded(status, "H5Pset_type_conv_cb")?;
        let status =
            ffi::H5Pset_vlen_mem_manager(list.0, allocate.0, allocate.1.0, free.0, free.1.0);
        succeeded(status, "H5Pset_vlen_mem_manager")?;
    }
    Ok(list)
}
