//! Reads a selection from the host. Nothing tells whether one has changed, so none is kept.

use super::ffi;
use super::id::{self, Owned, succeeded};
use crate::abi::*;
use crate::failure::{Cause, Failure, Result};
use crate::registry::Kind;
use h5slab_engine::layout::{Layout, ListedPoints, ListedRuns};
use h5slab_engine::memory::filled;
use h5slab_engine::space::{
    Axes, Axis, Dataspace, Extent, ExtentClass, MAX_RANK, PointOp, SetOp, Snapshot, SpaceError,
};
use std::mem::MaybeUninit;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ptr::null_mut;

/// How many runs the host lists in one call.
const BATCH: usize = 1024;
/// Counting a hyperslab's blocks walks it, so that waits until it has proved to have many runs.
const MANY_RUNS: u64 = 1 << 18;
/// Uniting a block costs about as much as listing this many runs.
const RUNS_IN_A_BLOCK: u64 = 32;

type Coordinates = [u64; MAX_RANK];
/// Room for coordinates. Clearing it would touch many more cache lines than the host fills.
const UNSET: [MaybeUninit<u64>; MAX_RANK] = [MaybeUninit::uninit(); MAX_RANK];

/// How many runs of an irregular hyperslab are listed.
#[derive(Clone, Copy)]
struct Listing {
    /// Before its blocks are counted.
    at_first: u64,
    /// Before it fails for want of memory.
    at_most: u64,
}

#[inline(always)]
pub fn layout(id: hid_t) -> Result<Layout> {
    layout_listing(id, u64::MAX)
}

/// Fails for want of memory rather than list more than about `most_runs` of a hyperslab.
#[inline(always)]
pub fn layout_listing(id: hid_t, most_runs: u64) -> Result<Layout> {
    lowered(id, Listing { at_first: MANY_RUNS, at_most: most_runs })
}

/// Costs what the host's blocks do, if that is less than the runs.
pub fn described_layout(id: hid_t) -> Result<Layout> {
    lowered(id, Listing { at_first: BATCH as u64, at_most: u64::MAX })
}

#[inline(always)]
fn lowered(id: hid_t, listing: Listing) -> Result<Layout> {
    id::check(id, Kind::Dataspace)?;
    let extent = extent(id)?;
    match succeeded(ffi::H5Sget_select_type(id), "H5Sget_select_type")? {
        H5S_SEL_ALL => Ok(Layout::all(&extent)),
        kind => part_of(id, &extent, kind, listing),
    }
}

/// The selection itself. Lowering it first refuses one that is unlimited, invalid or inconsistent.
pub fn snapshot(id: hid_t) -> Result<Snapshot> {
    let (lowered, mut space) = (described_layout(id)?, Dataspace::new(extent(id)?));
    match ffi::H5Sget_select_type(id) {
        H5S_SEL_ALL => {}
        _ if lowered.count() == 0 => space.select_none(),
        H5S_SEL_POINTS => space = lowered.selection(true)?,
        _ if ffi::H5Sis_regular_hyperslab(id) > 0 => {
            let axes = Selection { id, extent: space.extent(), count: lowered.count() }.axes()?;
            space.select_hyperslab(SetOp::Set, &axes)?;
        }
        _ => space = lowered.selection(false)?,
    }
    Ok(space.snapshot()?.clone())
}

/// Those of a regular hyperslab that selects something within `extent`, with its offset.
#[cfg(preloaded)]
pub fn axes(id: hid_t, extent: &Extent) -> Result<Axes> {
    Selection { id, extent, count: 1 }.axes()
}

/// Whether an offset moves the selection. The host has no call that gives it.
pub fn has_offset(id: hid_t) -> Result<bool> {
    if !matches!(ffi::H5Sget_select_type(id), H5S_SEL_POINTS | H5S_SEL_HYPERSLABS) {
        return Ok(false);
    }
    Ok(bounds(id)? != bounds(without_offset(id)?.0)?)
}

fn without_offset(id: hid_t) -> Result<Owned> {
    let copy = Owned::new(ffi::H5Scopy(id), "H5Scopy")?;
    // SAFETY: the list is as long as the highest rank.
    unsafe { ffi::H5Soffset_simple(copy.0, [0; MAX_RANK].as_ptr()) };
    Ok(copy)
}

/// Replaces the selection with a regular hyperslab.
pub fn select(id: hid_t, axes: &[Axis]) -> Result<()> {
    let mut lists = [[0; MAX_RANK]; 4];
    for (at, &Axis { start, stride, count, block }) in axes.iter().enumerate() {
        [lists[0][at], lists[1][at], lists[2][at], lists[3][at]] = [start, stride, count, block];
    }
    let [start, stride, count, block] = lists.each_ref().map(|list| list.as_ptr());
    // SAFETY: each list is as long as the highest rank.
    let status =
        unsafe { ffi::H5Sselect_hyperslab(id, H5S_SELECT_SET, start, stride, count, block) };
    succeeded(status, "H5Sselect_hyperslab").map(drop)
}

#[inline(never)]
fn part_of(id: hid_t, extent: &Extent, kind: H5S_sel_type, listing: Listing) -> Result<Layout> {
    let count = match kind {
        H5S_SEL_NONE => 0,
        _ => ffi::H5Sget_select_npoints(id) as u64,
    };
    let selection = Selection { id, extent, count };
    if count == 0 {
        return selection.nothing();
    }
    if count == H5S_UNLIMITED {
        return Err(SpaceError::Unlimited.into());
    }
    if ffi::H5Sselect_valid(id) <= 0 {
        return Err(selection.why_invalid());
    }
    let layout = match kind {
        H5S_SEL_POINTS => selection.points(),
        _ if ffi::H5Sis_regular_hyperslab(id) > 0 => selection.regular(),
        _ => selection.irregular(listing),
    }?;
    if layout.count() == count { Ok(layout) } else { Err(inconsistent(count, layout.count())) }
}

#[inline(always)]
pub fn extent(id: hid_t) -> Result<Extent> {
    let mut dims = UNSET;
    // SAFETY: there is room for the highest rank.
    let rank = unsafe { ffi::H5Sget_simple_extent_dims(id, dims.as_mut_ptr().cast(), null_mut()) };
    Ok(match succeeded(rank, "H5Sget_simple_extent_dims")? {
        0 => Extent::without_dims(match ffi::H5Sget_simple_extent_type(id) {
            H5S_SCALAR => ExtentClass::Scalar,
            H5S_SIMPLE => ExtentClass::Simple,
            _ => ExtentClass::Null,
        }),
        // SAFETY: the host has filled that many places.
        rank => Extent::new(unsafe { dims[..rank as usize].assume_init_ref() }, None)?,
    })
}

#[inline]
fn lower(mut space: Dataspace) -> Result<Layout> {
    Ok(Layout::of(space.snapshot()?)?)
}

/// The first and last corner of the box around a selection, with its offset.
pub fn bounds(id: hid_t) -> Result<(Coordinates, Coordinates)> {
    let (mut first, mut last) = ([0; MAX_RANK], [0; MAX_RANK]);
    // SAFETY: there is room for the highest rank.
    let status = unsafe { ffi::H5Sget_select_bounds(id, first.as_mut_ptr(), last.as_mut_ptr()) };
    succeeded(status, "H5Sget_select_bounds").map(|_| (first, last))
}

fn block(first: &[u64], last: &[u64]) -> Axes {
    let length = |first: u64, last: u64| last.wrapping_sub(first).wrapping_add(1);
    first
        .iter()
        .zip(last)
        .map(|(&first, &last)| Axis::interval(first, length(first, last)))
        .collect()
}

/// HDF5 leaves some unions of hyperslabs so, and then reads or writes past its own buffers.
#[cold]
fn inconsistent(count: u64, found: u64) -> Failure {
    Failure::new(
        Cause::Dataspace,
        format_args!(
            "HDF5's selection is inconsistent: it counts {count} elements but holds {found}"
        ),
    )
}

/// No callback sees its id, so it is closed without the check that [`Owned`] makes.
struct RunIterator(hid_t);

impl Drop for RunIterator {
    fn drop(&mut self) {
        ffi::H5Ssel_iter_close(self.0);
    }
}

/// Anything but all of an extent. Its methods that read elements need some, and no unlimited axis.
struct Selection<'a> {
    id: hid_t,
    extent: &'a Extent,
    count: u64,
}

impl Selection<'_> {
    #[cold]
    fn nothing(self) -> Result<Layout> {
        let mut space = Dataspace::new(self.extent.clone());
        space.select_none();
        lower(space)
    }

    #[inline(always)]
    fn regular(self) -> Result<Layout> {
        Ok(Layout::regular(self.extent, &self.axes()?)?)
    }

    /// Of a regular hyperslab, with its offset.
    #[inline(always)]
    fn axes(&self) -> Result<Axes> {
        let mut numbers = [UNSET; 5];
        let [start, stride, count, block, last] =
            numbers.each_mut().map(|list| list.as_mut_ptr().cast());
        // SAFETY: each list has room for the highest rank, and the host fills the selection's.
        let axes: Axes = unsafe {
            let status = ffi::H5Sget_regular_hyperslab(self.id, start, stride, count, block);
            succeeded(status, "H5Sget_regular_hyperslab")?;
            // Only the bounds have the offset in them.
            succeeded(ffi::H5Sget_select_bounds(self.id, start, last), "H5Sget_select_bounds")?;
            let axis = |at| {
                let [start, stride, count, block] =
                    [start, stride, count, block].map(|list| list.add(at).read());
                Axis { start, stride, count, block }
            };
            (0..self.extent.rank()).map(axis).collect()
        };
        Ok(axes)
    }

    #[inline(never)]
    fn points(self) -> Result<Layout> {
        let mut points = ListedPoints::new(self.extent, self.count)?;
        self.each_batch(u64::MAX, |offsets, lengths, _| {
            Ok(Continue(points.extend(offsets, lengths)?))
        })?;
        Ok(points.finish()?)
    }

    #[inline(never)]
    fn irregular(self, Listing { at_first, at_most }: Listing) -> Result<Layout> {
        let (mut runs, mut listed, mut blocks) = (ListedRuns::new(self.extent), 0, None);
        // The host joins whole rows into one run, but visits each.
        let (row, mut visited) = (self.extent.dims()[self.extent.rank() - 1], 0);
        let batch = row.saturating_mul(BATCH as u64);
        let few_blocks = self.each_batch(batch, |offsets, lengths, elements| {
            runs.extend(offsets, lengths)?;
            listed += offsets.len() as u64;
            visited += (offsets.len() as u64).max(elements / row);
            if visited < at_first {
                return Ok(Continue(()));
            }
            let blocks =
                *blocks.get_or_insert_with(|| ffi::H5Sget_select_hyper_nblocks(self.id) as u64);
            if blocks.max(listed) > at_most {
                let message = format_args!("the selection has over {at_most} irregular runs");
                return Err(Failure::new(Cause::OutOfMemory, message));
            }
            Ok(if blocks < visited / RUNS_IN_A_BLOCK { Break(blocks) } else { Continue(()) })
        })?;
        few_blocks.map_or_else(|| Ok(runs.finish()?), |blocks| lower(self.united(blocks)?))
    }

    /// Keeps the layout as small as the description: a cube's shell is 6 blocks.
    #[cold]
    fn united(self, blocks: u64) -> Result<Dataspace> {
        let rank = self.extent.rank();
        let mut corners = filled(0, 2 * rank * blocks as usize)?;
        // SAFETY: there is room for two corners a block.
        let status =
            unsafe { ffi::H5Sget_select_hyper_blocklist(self.id, 0, blocks, corners.as_mut_ptr()) };
        succeeded(status, "H5Sget_select_hyper_blocklist")?;
        let mut space = Dataspace::new(self.extent.clone());
        space.select_none();
        for corners in corners.chunks_exact(2 * rank) {
            space.select_hyperslab(SetOp::Or, &block(&corners[..rank], &corners[rank..]))?;
        }
        let moved = bounds(self.id)?.0.into_iter().zip(space.bounds()?);
        let offset: Vec<_> = moved.map(|(to, from)| to.wrapping_sub(from.first) as i64).collect();
        space.set_offset(&offset)?;
        Ok(space)
    }

    /// Gives `visit` the offsets and lengths of the runs, in elements, and the sum of the lengths,
    /// which is at most `most_elements`, until it breaks.
    fn each_batch(
        &self,
        most_elements: u64,
        mut visit: impl FnMut(&[u64], &[usize], u64) -> Result<ControlFlow<u64>>,
    ) -> Result<Option<u64>> {
        // Without this flag the iterator copies the selection, which costs as much as a gather.
        let iterator = ffi::H5Ssel_iter_create(self.id, 1, H5S_SEL_ITER_SHARE_WITH_DATASPACE);
        let iterator = RunIterator(succeeded(iterator, "H5Ssel_iter_create")?);
        let mut offsets = [MaybeUninit::<u64>::uninit(); BATCH];
        let mut lengths = [MaybeUninit::<usize>::uninit(); BATCH];
        let mut left = self.count as usize;
        while left > 0 {
            let (mut runs, mut elements) = (0, 0);
            // SAFETY: both lists have room for a batch, and the host fills `runs` places of each.
            let (offsets, lengths) = unsafe {
                let status = ffi::H5Ssel_iter_get_seq_list(
                    iterator.0,
                    BATCH,
                    left.min(most_elements as usize),
                    &mut runs,
                    &mut elements,
                    offsets.as_mut_ptr().cast(),
                    lengths.as_mut_ptr().cast(),
                );
                succeeded(status, "H5Ssel_iter_get_seq_list")?;
                (offsets[..runs].assume_init_ref(), lengths[..runs].assume_init_ref())
            };
            if !(1..=left).contains(&elements) {
                return Err(inconsistent(self.count, self.count - left as u64 + elements as u64));
            }
            if let Break(value) = visit(offsets, lengths, elements as u64)? {
                return Ok(Some(value));
            }
            left -= elements;
        }
        Ok(None)
    }

    /// Says where the selection leaves the extent.
    #[cold]
    fn why_invalid(self) -> Failure {
        self.outline().and_then(lower).err().unwrap_or_else(|| {
            Failure::new(Cause::Dataspace, "HDF5 finds that the selection leaves the extent")
        })
    }

    /// The selection's points, or else its bounds as a block, with its offset. The host has no call
    /// for the offset and gives no bounds below zero, where Fortran's subscript 0 lies. So the offset
    /// is read from how it moves a far point.
    fn outline(self) -> Result<Dataspace> {
        const FAR: u64 = 1 << 62;
        let rank = self.extent.rank();
        let probe = Owned::new(ffi::H5Scopy(self.id), "H5Scopy")?;
        let unmoved = without_offset(self.id)?;
        // SAFETY: the list is as long as the highest rank.
        unsafe { ffi::H5Sselect_elements(probe.0, H5S_SELECT_SET, 1, [FAR; MAX_RANK].as_ptr()) };
        let (hull, probed) = super::error::quietly(|| (bounds(unmoved.0), bounds(probe.0)));
        let offset = probed?.0.map(|at| at.wrapping_sub(FAR) as i64);
        let mut space = Dataspace::new(self.extent.clone());
        if ffi::H5Sget_select_type(self.id) == H5S_SEL_POINTS {
            let mut points = filled(0, rank * self.count as usize)?;
            // SAFETY: there is room for every point.
            let status = unsafe {
                ffi::H5Sget_select_elem_pointlist(self.id, 0, self.count, points.as_mut_ptr())
            };
            succeeded(status, "H5Sget_select_elem_pointlist")?;
            space.select_points(PointOp::Set, &points)?;
        } else {
            let (first, last) = hull?;
            space.select_hyperslab(SetOp::Set, &block(&first[..rank], &last[..rank]))?;
        }
        space.set_offset(&offset[..rank])?;
        Ok(space)
    }
}
