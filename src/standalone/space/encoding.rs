//! Dataspaces as bytes.

use super::SPACES;
use crate::abi::{H5F_LIBVER_V110, H5F_LIBVER_V112, H5I_INVALID_HID, H5P_DEFAULT, herr_t, hid_t};
use crate::failure::Result;
use crate::host::enter;
use crate::standalone::encoded::{Encoded, deliver};
use crate::standalone::property::version_bounds;
use core::ffi::c_void;
use h5slab_engine::space::encoding::{self, Encoder, Readers};

/// # Safety
/// As for [`deliver`].
unsafe fn encode(id: hid_t, buf: *mut c_void, nalloc: *mut usize, fapl: hid_t) -> Result<herr_t> {
    let [readers, newest] = version_bounds(fapl)?.map(|bound| match bound {
        H5F_LIBVER_V112.. => Readers::From1_12,
        H5F_LIBVER_V110 => Readers::From1_10,
        _ => Readers::Any,
    });
    let encoder = SPACES.inspect(id, |space| Ok(Encoder::new(space, readers, newest)?))?;
    // SAFETY: the same contract.
    unsafe { deliver(buf, nalloc, encoder.size(), || encoder.to_bytes()) }.map(|()| 0)
}

/// # Safety
/// As for [`Encoded::new`].
unsafe fn decode(buf: *const c_void, size: usize) -> Result<hid_t> {
    // SAFETY: the same contract.
    SPACES.insert(encoding::decode(&unsafe { Encoded::new(buf, size) }?)?)
}

/// Writes a dataspace's extent and selection, but not its offset, to `buf` in HDF5's format. If
/// `buf` is null or `*nalloc` bytes are too few, it only sets `*nalloc` to the size needed. `fapl`
/// is `H5P_DEFAULT`, or a file access list whose low version bound allows shorter forms. A
/// selection that needs a form above its high bound is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sencode2(
    obj_id: hid_t,
    buf: *mut c_void,
    nalloc: *mut usize,
    fapl: hid_t,
) -> herr_t {
    // SAFETY: the caller passes a buffer of `*nalloc` bytes.
    enter(c"H5Sencode2", -1, || unsafe { encode(obj_id, buf, nalloc, fapl) })
}

/// `H5Sencode2` with `H5P_DEFAULT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sencode1(obj_id: hid_t, buf: *mut c_void, nalloc: *mut usize) -> herr_t {
    // SAFETY: the caller passes a buffer of `*nalloc` bytes.
    enter(c"H5Sencode1", -1, || unsafe { encode(obj_id, buf, nalloc, H5P_DEFAULT) })
}

/// Makes a dataspace from a whole encoding. It cannot know where `buf` ends, so for bytes that may
/// be cut short or damaged use `h5slab_decode_space`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sdecode(buf: *const c_void) -> hid_t {
    // SAFETY: the caller passes a whole encoding.
    enter(c"H5Sdecode", H5I_INVALID_HID, || unsafe { decode(buf, Encoded::UNKNOWN_SIZE) })
}

/// Makes a dataspace from the encoding that `buf` starts with, reading at most `buf_size` bytes.
/// Bytes that are cut short or make no dataspace are an error. HDF5 has no such call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_decode_space(buf: *const c_void, buf_size: usize) -> hid_t {
    // SAFETY: the caller passes `buf_size` bytes.
    enter(c"h5slab_decode_space", H5I_INVALID_HID, || unsafe { decode(buf, buf_size) })
}
