//! From one selection to another, in one call.

use super::abi::h5slab_plan_options_t;
use super::memory::Memories;
use super::options::read_options;
use super::resolve::{Elements, with_sides, with_transfer};
use crate::abi::{herr_t, hid_t};
use crate::failure::Result;
use crate::host::Host;
use crate::host::enter;
use crate::{Library, argument};
use core::ffi::c_void;
use h5slab_engine::plan::{Transfer, try_small_assignment};

/// Copies the k-th selected element of `src_buf` to the k-th selected element of `dst_buf`. The
/// selections may differ in rank and shape, but not in count. One space may be `H5S_BLOCK`, a
/// packed buffer, or `H5S_ALL`, the other side's extent and selection. If the two share a selected
/// byte, the result is as if the source had been copied first. Bytes are copied as they are, so
/// variable-length data is shared. The buffers may be null if nothing is selected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dtransfer(
    src_space: hid_t,
    src_buf: *const c_void,
    type_id: hid_t,
    dst_space: hid_t,
    dst_buf: *mut c_void,
) -> herr_t {
    enter(c"H5Dtransfer", -1, || {
        // SAFETY: the caller's buffers hold the extents of their spaces.
        unsafe {
            transfer(
                src_space,
                src_buf,
                dst_space,
                dst_buf,
                &Elements::Copied(Library::element_size(type_id)?),
            )
        }
    })
}

/// `H5Dtransfer` with conversion from `src_type` to `dst_type`. Compound members that the source
/// lacks keep their values, and variable-length data is copied deeply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dtransfer_convert(
    src_space: hid_t,
    src_buf: *const c_void,
    src_type: hid_t,
    dst_space: hid_t,
    dst_buf: *mut c_void,
    dst_type: hid_t,
    dxpl: hid_t,
) -> herr_t {
    enter(c"H5Dtransfer_convert", -1, || {
        let elements = &Elements::converted(src_type, dst_type, dxpl)?;
        // SAFETY: the caller's buffers hold the extents of their spaces.
        unsafe { transfer(src_space, src_buf, dst_space, dst_buf, elements) }
    })
}

/// Does once what the plan of `h5slab_plan_create` would do with these arguments, at less cost than
/// making it. A null `options` gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_transfer(
    src_space: hid_t,
    src_buf: *const c_void,
    src_type: hid_t,
    dst_space: hid_t,
    dst_buf: *mut c_void,
    dst_type: hid_t,
    options: *const h5slab_plan_options_t,
) -> herr_t {
    // SAFETY: the caller's struct is as large as it says, and the buffers are as it describes.
    enter(c"h5slab_transfer", -1, || unsafe {
        let options = read_options(options)?;
        let elements = Elements::with_options(src_type, dst_type, &options)?;
        let (spaces, memories) = ((src_space, dst_space), Memories::of(&options));
        if let Some(size) = elements.copied_size()
            && let Some([src, dst]) = memories.all_of(spaces, size)
            && !src_buf.is_null()
            && !dst_buf.is_null()
            && try_small_assignment([&src, &dst], src_buf.cast(), dst_buf.cast()).is_some()
        {
            return Ok(0);
        }
        with_transfer(spaces, memories, &elements, |transfer| {
            run_whole(&transfer, src_buf, dst_buf)
        })
    })
}

/// # Safety
/// Each buffer is null or holds its space's extent.
unsafe fn transfer(
    src_space: hid_t,
    src_buf: *const c_void,
    dst_space: hid_t,
    dst_buf: *mut c_void,
    elements: &Elements,
) -> Result<herr_t> {
    // SAFETY: the same contract.
    with_sides(src_space, dst_space, |sides| unsafe {
        run_whole(&elements.between(sides)?, src_buf, dst_buf)
    })
}

/// # Safety
/// Each buffer is null or holds its side of `transfer`.
#[inline(always)]
unsafe fn run_whole(
    transfer: &Transfer,
    src_buf: *const c_void,
    dst_buf: *mut c_void,
) -> Result<herr_t> {
    let (src, dst) = argument::buffers(src_buf, dst_buf, transfer.count())?;
    // SAFETY: the same contract.
    unsafe { transfer.run(src, dst)? };
    Ok(0)
}
