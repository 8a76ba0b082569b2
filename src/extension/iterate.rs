//! Tells where the elements of a selection lie.

use super::abi::{H5S_select_iterate_t, h5slab_box_func_t, h5slab_hyperslab_func_t};
use crate::abi::{herr_t, hid_t, hsize_t, htri_t};
use crate::failure::check_callback;
use crate::host::{Host, enter};
use crate::{Library, argument};
use core::ffi::c_void;
use h5slab_engine::space::MAX_RANK;

/// Calls `op` for each longest run of selected elements that is contiguous in the row-major array,
/// even across rows, in the selection's order and with its offset applied. If `op` returns a
/// positive value, the walk stops and returns it; a negative one is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sselect_iterate(
    space: hid_t,
    op: H5S_select_iterate_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"H5Sselect_iterate", -1, || {
        let layout = Library::layout(space)?;
        let op = op.ok_or_else(|| argument::null("op"))?;
        let walk = layout.each_run_by_coordinates(move |coordinates, len| {
            // SAFETY: the caller vouches for the callback.
            stop_unless_zero(unsafe { op(coordinates.as_mut_ptr(), len, op_data) })
        });
        check_callback(walk.err().unwrap_or(0))
    })
}

/// Calls `op` for boxes whose elements, in row-major order and box after box, are the selection's
/// in its order, with its offset applied. Neighbours are joined, so a selection that is one box
/// gives one call. If `op` returns a positive value, the walk stops and returns it; a negative one
/// is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_select_boxes(
    space: hid_t,
    op: h5slab_box_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"h5slab_select_boxes", -1, || {
        let layout = Library::layout(space)?;
        let op = op.ok_or_else(|| argument::null("op"))?;
        let walk = layout.each_box(|start, count| {
            // SAFETY: the caller vouches for the callback.
            stop_unless_zero(unsafe { op(start.as_ptr(), count.as_ptr(), op_data) })
        });
        check_callback(walk.err().unwrap_or(0))
    })
}

/// `h5slab_select_boxes` with strides: each call of `op` gets what `H5Sselect_hyperslab` takes. A
/// regular selection gives one call, however it was made. Where a dimension has one block, its
/// `count` is 1. Points that do not rise give plain boxes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_select_hyperslabs(
    space: hid_t,
    op: h5slab_hyperslab_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"h5slab_select_hyperslabs", -1, || {
        let layout = Library::described_layout(space)?;
        let op = op.ok_or_else(|| argument::null("op"))?;
        let call = |lists: [&[u64]; 4]| {
            let [start, stride, count, block] = lists.map(<[u64]>::as_ptr);
            // SAFETY: the caller vouches for the callback.
            stop_unless_zero(unsafe { op(start, stride, count, block, op_data) })
        };
        let mut lists = [[1; MAX_RANK]; 4];
        let walk = if layout.rises() {
            layout.selection(false)?.snapshot()?.each_hyperslab(true, |axes| {
                for (d, axis) in axes.iter().enumerate() {
                    [lists[0][d], lists[1][d], lists[2][d], lists[3][d]] =
                        [axis.start, axis.stride, axis.count, axis.block];
                }
                call(lists.each_ref().map(|list| &list[..]))
            })
        } else {
            layout.each_box(|start, shape| call([start, shape, &[1; MAX_RANK], shape]))
        };
        check_callback(walk.err().unwrap_or(0))
    })
}

/// Returns 1 if the selected elements, in their order, are one run of the row-major array, and 0 if
/// not. With 1, `*first` becomes the number of elements before the run, unless `first` is null. An
/// empty selection is a run from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_select_contiguous(space: hid_t, first: *mut hsize_t) -> htri_t {
    enter(c"h5slab_select_contiguous", -1, || {
        let start = Library::layout(space)?.contiguous_from();
        // SAFETY: it is null or has room for one value.
        unsafe { argument::write_optional(first, start) };
        Ok(start.is_some().into())
    })
}

#[inline(always)]
pub(crate) fn stop_unless_zero(returned: herr_t) -> Result<(), herr_t> {
    if returned == 0 { Ok(()) } else { Err(returned) }
}
