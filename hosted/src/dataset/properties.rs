//! The transfer properties that leave a call to the host.

use super::stop::{Reason, Result, require};
use crate::abi::{H5P_DEFAULT, hid_t};
use crate::hosted::{dxpl, ffi};
use core::ffi::{CStr, c_int};
use h5slab_engine::convert::Conversion;
use std::ptr::null_mut;

const CHECKSUMS_ON: c_int = 1;

pub fn check(list: hid_t, conversion: &Conversion) -> Result<()> {
    if list == H5P_DEFAULT {
        return Ok(());
    }
    // The host's exceptions are not ours, and come in another order.
    let is_plain = dxpl::import(list).is_ok_and(|callbacks| callbacks.exception.0.is_none());
    require(is_plain && ffi::H5Pget_edc_check(list) == CHECKSUMS_ON, Reason::Properties)?;
    // SAFETY: it writes through no null pointer.
    let room = unsafe { ffi::H5Pget_buffer(list, null_mut(), null_mut()) };
    require(room >= conversion.src_size().max(conversion.dst_size()), Reason::Properties)?;
    require(starts_with_zero(list, c"filter_cb"), Reason::Properties)?;
    require(starts_with_zero(list, c"io_xfer_mode"), Reason::Mpi)
}

/// Whether a callback is null, or the mode independent. HDF5 has no call that gets the first, and
/// only a parallel one has a call for the second.
fn starts_with_zero(list: hid_t, name: &CStr) -> bool {
    let (mut size, mut value) = (0, [0usize; 2]);
    // SAFETY: the name is a C string, and the value is fetched only if there is room for it.
    unsafe {
        ffi::H5Pget_size(list, name.as_ptr(), &mut size) >= 0
            && size <= size_of_val(&value)
            && ffi::H5Pget(list, name.as_ptr(), value.as_mut_ptr().cast()) >= 0
            && value[0] == 0
    }
}
