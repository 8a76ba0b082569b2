//! Making selections and asking about them.

use super::{SPACES, signed_count};
use crate::abi::{
    H5S_SEL_ALL, H5S_SEL_ERROR, H5S_SEL_HYPERSLABS, H5S_SEL_NONE, H5S_SEL_POINTS, H5S_SELECT_AND,
    H5S_SELECT_APPEND, H5S_SELECT_NOTA, H5S_SELECT_NOTB, H5S_SELECT_OR, H5S_SELECT_PREPEND,
    H5S_SELECT_SET, H5S_SELECT_XOR, H5S_sel_type, H5S_seloper_t, herr_t, hid_t, hsize_t, hssize_t,
    htri_t,
};
use crate::argument::{array, buffer, optional_array, write_optional};
use crate::failure::{Failure, Result};
use crate::host::enter;
use h5slab_engine::space::{
    Axes, Axis, Bounds, Hull, MAX_RANK, PointOp, SelectionKind, SetOp, UNLIMITED,
};

/// Fills `axes` in place, because they are too large to move cheaply.
///
/// # Safety
/// Each array is null or holds `rank` values.
#[inline(always)]
pub(super) unsafe fn read_axes(
    axes: &mut Axes,
    rank: usize,
    [start, stride, count, block]: [*const hsize_t; 4],
) -> Result<()> {
    static ONES: [hsize_t; MAX_RANK] = [1; MAX_RANK];
    // SAFETY: the caller passes arrays with one value a dimension.
    let (start, stride, count, block) = unsafe {
        (
            array(start, rank, "start")?,
            optional_array(stride, rank).unwrap_or(&ONES[..rank]),
            array(count, rank, "count")?,
            optional_array(block, rank).unwrap_or(&ONES[..rank]),
        )
    };
    for d in 0..rank {
        let (start, stride, count, block) = (start[d], stride[d], count[d], block[d]);
        axes.push(Axis { start, stride, count, block });
    }
    Ok(())
}

#[inline]
pub(super) fn set_op(op: H5S_seloper_t) -> Result<SetOp> {
    match op {
        H5S_SELECT_SET => Ok(SetOp::Set),
        H5S_SELECT_OR => Ok(SetOp::Or),
        H5S_SELECT_AND => Ok(SetOp::And),
        H5S_SELECT_XOR => Ok(SetOp::Xor),
        H5S_SELECT_NOTB => Ok(SetOp::NotB),
        H5S_SELECT_NOTA => Ok(SetOp::NotA),
        _ => Err(wrong_op(op, "SET, OR, AND, XOR, NOTB or NOTA")),
    }
}

fn point_op(op: H5S_seloper_t) -> Result<PointOp> {
    match op {
        H5S_SELECT_SET => Ok(PointOp::Set),
        H5S_SELECT_APPEND => Ok(PointOp::Append),
        H5S_SELECT_PREPEND => Ok(PointOp::Prepend),
        _ => Err(wrong_op(op, "SET, APPEND or PREPEND")),
    }
}

#[cold]
pub(super) fn wrong_op(op: H5S_seloper_t, accepted: &str) -> Failure {
    Failure::bad_value(format_args!("op is {op} but must be H5S_SELECT_{accepted}"))
}

/// Selects every element of the extent.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sselect_all(space_id: hid_t) -> herr_t {
    enter(c"H5Sselect_all", -1, || {
        SPACES.edit(space_id, |space| {
            space.select_all();
            Ok(0)
        })
    })
}

/// Selects nothing.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sselect_none(space_id: hid_t) -> herr_t {
    enter(c"H5Sselect_none", -1, || {
        SPACES.edit(space_id, |space| {
            space.select_none();
            Ok(0)
        })
    })
}

/// Selects `num_elem` points, which keep their order and may repeat. `coord` holds one point after
/// another, a coordinate for each dimension; it may be null if there are no points. `op` is
/// `H5S_SELECT_SET`, or `H5S_SELECT_APPEND` or `H5S_SELECT_PREPEND` to add to selected points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sselect_elements(
    space_id: hid_t,
    op: H5S_seloper_t,
    num_elem: usize,
    coord: *const hsize_t,
) -> herr_t {
    enter(c"H5Sselect_elements", -1, || {
        SPACES.edit(space_id, |space| {
            let rank = space.extent().rank();
            let limit = isize::MAX as usize / size_of::<hsize_t>() / rank.max(1);
            if num_elem > limit {
                return Err(Failure::bad_value(format_args!(
                    "num_elem is {num_elem} but the limit is {limit}"
                )));
            }
            let coordinates = match num_elem {
                0 => &[],
                // SAFETY: the caller passes `rank` coordinates for each point.
                _ => unsafe { array(coord, num_elem * rank, "coord") }?,
            };
            space.select_points(point_op(op)?, coordinates)?;
            Ok(0)
        })
    })
}

/// Combines the selection, by `op`, with a hyperslab: in each dimension, `count` blocks of `block`
/// elements, `stride` apart, from `start` on. Each array holds a value for each dimension; a null
/// `stride` or `block` means ones. One count or block may be `H5S_UNLIMITED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sselect_hyperslab(
    space_id: hid_t,
    op: H5S_seloper_t,
    start: *const hsize_t,
    stride: *const hsize_t,
    count: *const hsize_t,
    block: *const hsize_t,
) -> herr_t {
    enter(c"H5Sselect_hyperslab", -1, || {
        SPACES.edit(space_id, |space| {
            let rank = space.extent().rank();
            let mut axes = Axes::new();
            // SAFETY: the caller passes arrays with one value a dimension.
            unsafe { read_axes(&mut axes, rank, [start, stride, count, block]) }?;
            space.select_hyperslab(set_op(op)?, &axes)?;
            Ok(0)
        })
    })
}

/// True if the selection, moved by its offset, lies within the extent.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sselect_valid(space_id: hid_t) -> htri_t {
    enter(c"H5Sselect_valid", -1, || {
        SPACES.inspect(space_id, |space| Ok(space.is_within_extent()?.into()))
    })
}

/// Sets the offset by which selected points and hyperslabs are moved, a value for each dimension.
/// Null clears it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Soffset_simple(space_id: hid_t, offset: *const hssize_t) -> herr_t {
    enter(c"H5Soffset_simple", -1, || {
        SPACES.edit(space_id, |space| {
            let rank = space.extent().rank();
            // SAFETY: the caller passes one value a dimension.
            let offset = unsafe { optional_array(offset, rank) };
            space.set_offset(offset.unwrap_or(&[0; MAX_RANK][..rank]))?;
            Ok(0)
        })
    })
}

/// Writes the offset that `H5Soffset_simple` set, a value for each dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_get_offset(space: hid_t, offset: *mut hssize_t) -> herr_t {
    enter(c"h5slab_get_offset", -1, || {
        buffer(offset, "offset")?;
        SPACES.inspect(space, |space| {
            // SAFETY: the caller passes room for one value a dimension.
            unsafe { write_optional(offset, space.offset().iter().copied()) };
            Ok(0)
        })
    })
}

/// Subtracts `offset`, a value for each dimension, from the selected coordinates themselves. Fails
/// if nothing is selected or a coordinate would become negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sselect_adjust(space_id: hid_t, offset: *const hssize_t) -> herr_t {
    enter(c"H5Sselect_adjust", -1, || {
        SPACES.edit(space_id, |space| {
            // SAFETY: the caller passes one value a dimension.
            space.move_down(unsafe { array(offset, space.extent().rank(), "offset") }?)?;
            Ok(0)
        })
    })
}

/// True if the selection, moved by its offset, has an element in the box from `start` to `end`,
/// both included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sselect_intersect_block(
    space_id: hid_t,
    start: *const hsize_t,
    end: *const hsize_t,
) -> htri_t {
    enter(c"H5Sselect_intersect_block", -1, || {
        SPACES.inspect(space_id, |space| {
            let rank = space.extent().rank();
            // SAFETY: the caller passes one value a dimension.
            let (start, end) = unsafe { (array(start, rank, "start")?, array(end, rank, "end")?) };
            let block: Hull =
                start.iter().zip(end).map(|(&first, &last)| Bounds { first, last }).collect();
            Ok(space.intersects(&block)?.into())
        })
    })
}

/// The number of selected elements. An unlimited selection gives `H5S_UNLIMITED`, which reads as -1.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sget_select_npoints(space_id: hid_t) -> hssize_t {
    enter(c"H5Sget_select_npoints", -1, || {
        match SPACES.inspect(space_id, |space| Ok(space.count()?))? {
            UNLIMITED => Ok(UNLIMITED.cast_signed()),
            count => signed_count(count),
        }
    })
}

/// Writes each dimension's lowest selected coordinate to `start` and its highest to `end`, with the
/// offset applied. Fails if nothing is selected or the offset makes a coordinate negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sget_select_bounds(
    space_id: hid_t,
    start: *mut hsize_t,
    end: *mut hsize_t,
) -> herr_t {
    enter(c"H5Sget_select_bounds", -1, || {
        buffer(start, "start")?;
        buffer(end, "end")?;
        let hull = SPACES.inspect(space_id, |space| Ok(space.bounds()?))?;
        // SAFETY: the caller passes arrays with room for one value a dimension.
        unsafe {
            write_optional(start, hull.iter().map(|bounds| bounds.first));
            write_optional(end, hull.iter().map(|bounds| bounds.last));
        }
        Ok(0)
    })
}

/// The kind of the selection, or `H5S_SEL_ERROR` on failure.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sget_select_type(space_id: hid_t) -> H5S_sel_type {
    enter(c"H5Sget_select_type", H5S_SEL_ERROR, || {
        Ok(match SPACES.inspect(space_id, |space| Ok(space.kind()))? {
            SelectionKind::None => H5S_SEL_NONE,
            SelectionKind::Points => H5S_SEL_POINTS,
            SelectionKind::Hyperslab => H5S_SEL_HYPERSLABS,
            SelectionKind::All => H5S_SEL_ALL,
        })
    })
}
