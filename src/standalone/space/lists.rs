//! Reads a selection back as a regular hyperslab, as blocks or as points. None applies the offset.

use super::{SPACES, signed_count};
use crate::abi::{herr_t, hid_t, hsize_t, hssize_t, htri_t};
use crate::argument::{buffer, write_optional};
use crate::failure::Result;
use crate::host::enter;
use h5slab_engine::space::{Axes, SelectionKind, SpaceError};

fn regular_axes(space_id: hid_t) -> Result<Option<Axes>> {
    SPACES.inspect(space_id, |space| match space.kind() {
        SelectionKind::Hyperslab => Ok(space.regular_as_given()?),
        _ => Err(SpaceError::NotHyperslab.into()),
    })
}

/// True if one call of `H5Sselect_hyperslab` could have made the selection, however it was made.
/// Fails unless hyperslabs are selected.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sis_regular_hyperslab(space_id: hid_t) -> htri_t {
    enter(c"H5Sis_regular_hyperslab", -1, || Ok(regular_axes(space_id)?.is_some().into()))
}

/// Writes the arguments of `H5Sselect_hyperslab` that make a regular selection: the caller's own,
/// if one call made it. Any of the arrays may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sget_regular_hyperslab(
    space_id: hid_t,
    start: *mut hsize_t,
    stride: *mut hsize_t,
    count: *mut hsize_t,
    block: *mut hsize_t,
) -> htri_t {
    enter(c"H5Sget_regular_hyperslab", -1, || {
        let axes = regular_axes(space_id)?.ok_or(SpaceError::NotRegular)?;
        // SAFETY: the caller passes arrays with room for one value a dimension.
        unsafe {
            write_optional(start, axes.iter().map(|axis| axis.start));
            write_optional(stride, axes.iter().map(|axis| axis.stride));
            write_optional(count, axes.iter().map(|axis| axis.count));
            write_optional(block, axes.iter().map(|axis| axis.block));
        }
        Ok(0)
    })
}

/// The number of blocks in a hyperslab selection that is not unlimited.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sget_select_hyper_nblocks(space_id: hid_t) -> hssize_t {
    enter(c"H5Sget_select_hyper_nblocks", -1, || {
        SPACES.inspect(space_id, |space| signed_count(space.blocks()?.count()))
    })
}

/// Writes `numblocks` blocks from number `startblock` on, or as many as there are. Each is the
/// coordinates of its first corner and then those of its last, without the offset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sget_select_hyper_blocklist(
    space_id: hid_t,
    startblock: hsize_t,
    numblocks: hsize_t,
    buf: *mut hsize_t,
) -> herr_t {
    enter(c"H5Sget_select_hyper_blocklist", -1, || {
        buffer(buf, "buf")?;
        let blocks = SPACES.inspect(space_id, |space| Ok(space.blocks()?))?;
        let mut next = buf;
        // SAFETY: the caller passes room for two corners of each block.
        blocks.each(startblock, numblocks, |corners| unsafe {
            write_optional(next, corners.iter().copied());
            next = next.add(corners.len());
        })?;
        Ok(0)
    })
}

/// The number of points in a selection of points.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sget_select_elem_npoints(space_id: hid_t) -> hssize_t {
    enter(c"H5Sget_select_elem_npoints", -1, || {
        SPACES.inspect(space_id, |space| match space.kind() {
            SelectionKind::Points => signed_count(space.count()?),
            _ => Err(SpaceError::NotPoints.into()),
        })
    })
}

/// Writes the coordinates of `numpoints` points from number `startpoint` on, or of as many as there
/// are, without the offset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sget_select_elem_pointlist(
    space_id: hid_t,
    startpoint: hsize_t,
    numpoints: hsize_t,
    buf: *mut hsize_t,
) -> herr_t {
    enter(c"H5Sget_select_elem_pointlist", -1, || {
        buffer(buf, "buf")?;
        SPACES.inspect(space_id, |space| {
            let page = space.points(startpoint, numpoints)?;
            // SAFETY: the caller passes room for the coordinates of each point.
            unsafe { write_optional(buf, page) };
            Ok(0)
        })
    })
}
