//! Calls that combine, copy or compare the selections of several dataspaces.

use super::select::{read_axes, set_op, wrong_op};
use super::{SPACES, copy_of};
use crate::abi::{H5I_INVALID_HID, H5S_seloper_t, herr_t, hid_t, hsize_t, htri_t};
use crate::failure::Result;
use crate::host::enter;
use h5slab_engine::space::{Axes, Dataspace, SetOp};

fn operand(space_id: hid_t, argument: &str) -> Result<Dataspace> {
    copy_of(space_id).map_err(|failure| failure.about(argument))
}

fn set_operation(op: H5S_seloper_t) -> Result<SetOp> {
    match set_op(op) {
        Ok(SetOp::Set) | Err(_) => Err(wrong_op(op, "OR, AND, XOR, NOTB or NOTA")),
        accepted => accepted,
    }
}

/// Like `H5Sselect_hyperslab`, but the result is a new dataspace and `space_id` stays as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Scombine_hyperslab(
    space_id: hid_t,
    op: H5S_seloper_t,
    start: *const hsize_t,
    stride: *const hsize_t,
    count: *const hsize_t,
    block: *const hsize_t,
) -> hid_t {
    enter(c"H5Scombine_hyperslab", H5I_INVALID_HID, || {
        let (mut space, mut axes) = (copy_of(space_id)?, Axes::new());
        // SAFETY: the caller passes arrays with one value a dimension.
        unsafe { read_axes(&mut axes, space.extent().rank(), [start, stride, count, block]) }?;
        space.select_hyperslab(set_op(op)?, &axes)?;
        SPACES.insert(space)
    })
}

/// Like `H5Smodify_select`, but the result is a new dataspace and `space1_id` stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn H5Scombine_select(
    space1_id: hid_t,
    op: H5S_seloper_t,
    space2_id: hid_t,
) -> hid_t {
    enter(c"H5Scombine_select", H5I_INVALID_HID, || {
        let mut space = operand(space1_id, "space1_id")?;
        space.select_with_copy(set_operation(op)?, operand(space2_id, "space2_id")?)?;
        SPACES.insert(space)
    })
}

/// Combines the selection of `space1_id`, by `op`, with that of `space2_id`, which has the same
/// rank. Each selects hyperslabs, all or none. Offsets play no part, and `op` is not
/// `H5S_SELECT_SET`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Smodify_select(
    space1_id: hid_t,
    op: H5S_seloper_t,
    space2_id: hid_t,
) -> herr_t {
    enter(c"H5Smodify_select", -1, || {
        let other = operand(space2_id, "space2_id")?;
        SPACES.edit(space1_id, |space| {
            space.select_with_copy(set_operation(op)?, other)?;
            Ok(0)
        })
    })
}

/// Gives `dst_id` the selection and the offset of `src_id`. Points and hyperslabs need equal ranks.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sselect_copy(dst_id: hid_t, src_id: hid_t) -> herr_t {
    enter(c"H5Sselect_copy", -1, || {
        let other = operand(src_id, "src_id")?;
        SPACES.edit(dst_id, |space| {
            space.copy_selection(other)?;
            Ok(0)
        })
    })
}

/// True if one selection is the other one moved, element by element in their order. If the ranks
/// differ, the last dimensions are paired and the others must each select one coordinate.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sselect_shape_same(space1_id: hid_t, space2_id: hid_t) -> htri_t {
    enter(c"H5Sselect_shape_same", -1, || {
        let mut other = operand(space2_id, "space2_id")?;
        SPACES.inspect(space1_id, |space| {
            Ok(space.snapshot()?.has_shape_of(other.snapshot()?)?.into())
        })
    })
}

/// Pairs the k-th selected element of `src_space_id` with the k-th of `dst_space_id`, and makes a
/// copy of `dst_space_id` that keeps those whose partners `src_intersect_space_id` selects too.
/// Offsets apply.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sselect_project_intersection(
    src_space_id: hid_t,
    dst_space_id: hid_t,
    src_intersect_space_id: hid_t,
) -> hid_t {
    enter(c"H5Sselect_project_intersection", H5I_INVALID_HID, || {
        let mut src = operand(src_space_id, "src_space_id")?;
        let mut dst = operand(dst_space_id, "dst_space_id")?;
        let mut window = operand(src_intersect_space_id, "src_intersect_space_id")?;
        SPACES.insert(src.snapshot()?.project(dst.snapshot()?, window.snapshot()?)?)
    })
}
