//! Types as bytes.

use super::{register, resolve};
use crate::abi::{H5I_INVALID_HID, herr_t, hid_t};
use crate::failure::{Failure, Result};
use crate::host::enter;
use crate::standalone::encoded::{Encoded, deliver};
use core::ffi::c_void;
use h5slab_engine::datatype::encoding;

/// # Safety
/// As for [`Encoded::new`].
unsafe fn decode(buf: *const c_void, size: usize) -> Result<hid_t> {
    // SAFETY: the same contract.
    register(encoding::decode(&unsafe { Encoded::new(buf, size) }?)?)
}

/// Writes a type to `buf` in HDF5's format. If `buf` is null or `*nalloc` bytes are too few, it
/// only sets `*nalloc` to the size needed. A type that the format cannot hold is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tencode(obj_id: hid_t, buf: *mut c_void, nalloc: *mut usize) -> herr_t {
    enter(c"H5Tencode", -1, || {
        let bytes = encoding::encode(&*resolve(obj_id)?)?;
        // SAFETY: the caller passes a buffer of `*nalloc` bytes.
        unsafe { deliver(buf, nalloc, bytes.len(), || Ok::<_, Failure>(bytes)) }.map(|()| 0)
    })
}

/// Makes a type from the encoding that `buf` starts with, reading at most `buf_size` bytes. Bytes
/// that are cut short or make no type are an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tdecode2(buf: *const c_void, buf_size: usize) -> hid_t {
    // SAFETY: the caller passes `buf_size` bytes.
    enter(c"H5Tdecode2", H5I_INVALID_HID, || unsafe { decode(buf, buf_size) })
}

/// Makes a type from a whole encoding. It cannot know where `buf` ends, so for bytes that may be
/// cut short or damaged use `H5Tdecode2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tdecode1(buf: *const c_void) -> hid_t {
    // SAFETY: the caller passes a whole encoding.
    enter(c"H5Tdecode1", H5I_INVALID_HID, || unsafe { decode(buf, Encoded::UNKNOWN_SIZE) })
}

/// `H5Tdecode1`, for programs that were compiled with HDF5 1.14. In our header the name is a macro.
/// cbindgen:ignore
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tdecode(buf: *const c_void) -> hid_t {
    // SAFETY: the caller passes a whole encoding.
    enter(c"H5Tdecode", H5I_INVALID_HID, || unsafe { decode(buf, Encoded::UNKNOWN_SIZE) })
}
