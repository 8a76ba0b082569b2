//! Gather and scatter with options, for arrays that have a shape and strides of their own.

use super::abi::{H5D_refill_func_t, h5slab_plan_options_t};
use super::memory::Memories;
use super::options::read_options;
use super::packing::{check_room, gather, handed_by, refilled_by, scatter_pieces};
use super::resolve::{Elements, with_transfer};
use crate::abi::{H5D_gather_func_t, H5D_scatter_func_t, H5S_BLOCK, herr_t, hid_t};
use crate::argument;
use crate::failure::{Failure, Result};
use crate::host::enter;
use core::ffi::c_void;
use h5slab_engine::layout::Layout;
use h5slab_engine::plan::Sides;

/// `H5Dgather_convert` with options. `options->dst` has no `dims` or `strides`. If nothing is
/// selected, the buffers do not matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_gather(
    src_space: hid_t,
    src_buf: *const c_void,
    src_type: hid_t,
    dst_type: hid_t,
    dst_buf_size: usize,
    dst_buf: *mut c_void,
    op: H5D_gather_func_t,
    op_data: *mut c_void,
    options: *const h5slab_plan_options_t,
) -> herr_t {
    // SAFETY: the caller vouches for the options, the buffers and the callback.
    enter(c"h5slab_gather", -1, || unsafe {
        with_selection((src_space, H5S_BLOCK), (src_type, dst_type), options, |layout, elements| {
            gather(layout, src_buf, elements, dst_buf_size, dst_buf, op, op_data)
        })
    })
}

/// `H5Dscatter_convert` with options. `options->src` has no `dims` or `strides`. If nothing is
/// selected, `dst_buf` does not matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_scatter(
    op: H5D_scatter_func_t,
    op_data: *mut c_void,
    src_type: hid_t,
    dst_type: hid_t,
    dst_space: hid_t,
    dst_buf: *mut c_void,
    options: *const h5slab_plan_options_t,
) -> herr_t {
    // SAFETY: the caller vouches for the options, the buffer and the callback.
    enter(c"h5slab_scatter", -1, || unsafe {
        let next = (handed_by(op, op_data)?, 0);
        with_selection((H5S_BLOCK, dst_space), (src_type, dst_type), options, |layout, elements| {
            scatter_pieces(None, next, elements, layout, argument::buffer(dst_buf, "dst_buf")?)
        })
    })
}

/// `H5Dscatter_buffered` with the conversion and the options of `h5slab_scatter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_scatter_buffered(
    src_buf_size: usize,
    src_buf: *mut c_void,
    src_type: hid_t,
    dst_type: hid_t,
    dst_space: hid_t,
    dst_buf: *mut c_void,
    op: H5D_refill_func_t,
    op_data: *mut c_void,
    options: *const h5slab_plan_options_t,
) -> herr_t {
    // SAFETY: the caller vouches for the options, the buffers and the callback.
    enter(c"h5slab_scatter_buffered", -1, || unsafe {
        with_selection((H5S_BLOCK, dst_space), (src_type, dst_type), options, |layout, elements| {
            let next = (refilled_by(op, op_data, src_buf, src_buf_size)?, src_buf_size);
            check_room("src_buf_size", src_buf_size, elements.sizes().0)?;
            scatter_pieces(None, next, elements, layout, argument::buffer(dst_buf, "dst_buf")?)
        })
    })
}

/// Calls `body` with the side that is not packed, within its array, unless it is empty.
///
/// # Safety
/// `options` is null, or is as large as it says and has pointers that lead to their arrays.
unsafe fn with_selection(
    spaces: (hid_t, hid_t),
    (src_type, dst_type): (hid_t, hid_t),
    options: *const h5slab_plan_options_t,
    body: impl FnOnce(&Layout, &Elements) -> Result<herr_t>,
) -> Result<herr_t> {
    // SAFETY: the same contract.
    let options = unsafe { read_options(options)? };
    // SAFETY: the same contract.
    let memories = unsafe { Memories::of(&options) };
    let elements = Elements::with_options(src_type, dst_type, &options)?;
    with_transfer(spaces, memories, &elements, |transfer| match transfer.sides() {
        Sides::Between { .. } => {
            Err(Failure::bad_value("options gives the packed buffer dims or strides"))
        }
        _ if transfer.count() == 0 => Ok(0),
        Sides::Gather { src: layout } | Sides::Scatter { dst: layout } => body(layout, &elements),
    })
}
