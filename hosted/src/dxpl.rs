//! Carries callbacks out of and into the host's transfer property lists.

use super::error::quietly;
use super::ffi::{self, predefined};
use super::id::{self, Owned, succeeded};
use crate::abi::hid_t;
use crate::failure::{Cause, Failure, Result};
use crate::host::callbacks::Callbacks;
use crate::registry::Kind;
use h5slab_engine::datatype::printable;

/// Of the other properties, only a data transform would change a value. The rest are about files, or
/// tune HDF5's own buffers.
pub fn import(dxpl: hid_t) -> Result<Callbacks> {
    id::check(dxpl, Kind::PropertyList)?;
    if ffi::H5Pisa_class(dxpl, predefined!(H5P_CLS_DATASET_XFER_ID_g)) <= 0 {
        let message = format_args!("id {dxpl} is not a dataset transfer property list");
        return Err(Failure::new(Cause::BadId, message));
    }
    refuse_transform(dxpl)?;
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

/// The host tells that there is none by failing, and its next call clears that error.
fn refuse_transform(dxpl: hid_t) -> Result<()> {
    // Connectors are given this list in most calls. The host too takes it to have no transform.
    if dxpl == predefined!(H5P_LST_DATASET_XFER_ID_g) {
        return Ok(());
    }
    let mut text = [0u8; 128];
    // SAFETY: the host writes at most that many bytes.
    let get = || unsafe { ffi::H5Pget_data_transform(dxpl, text.as_mut_ptr().cast(), text.len()) };
    let Ok(length) = usize::try_from(quietly(get)) else { return Ok(()) };
    Err(Failure::bad_value(format_args!(
        "the list has the data transform \"{}\", but h5slab applies no data transforms",
        printable(&text[..length.min(text.len() - 1)])
    )))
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
