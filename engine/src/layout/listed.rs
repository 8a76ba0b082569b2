//! Layouts of selections that another library lists, as axes or as batches of offsets and lengths.

use super::Layout;
use super::irregular::Sequence;
use super::lower;
use super::node::{Node, PointOffsets};
use crate::kernel::Simd;
use crate::memory::vec_for;
use crate::space::{Axis, Extent, SpaceError};

/// So many evenly spaced runs of one length become a loop.
const LOOP_RUNS: usize = 64;

impl Layout {
    /// Every element of an array.
    #[inline(always)]
    pub fn all(extent: &Extent) -> Self {
        Layout::placed_in(extent, (0, Node::run(extent.elements())))
    }

    /// A regular hyperslab, which must select something and lie within the extent.
    #[inline(always)]
    pub fn regular(extent: &Extent, axes: &[Axis]) -> Result<Self, SpaceError> {
        let fits = |(&Axis { start, stride, count, block }, &dim): (&Axis, &u64)| {
            let end = || {
                count.checked_sub(1)?.checked_mul(stride)?.checked_add(start)?.checked_add(block)
            };
            block > 0 && (count == 1 || block <= stride) && end().is_some_and(|end| end <= dim)
        };
        let dims = extent.dims();
        if dims.is_empty() || axes.len() != dims.len() || !axes.iter().zip(dims).all(fits) {
            return Err(SpaceError::BadList);
        }
        Ok(Layout::placed_in(extent, lower::regular(axes, dims)))
    }
}

/// Collects runs that rise.
pub struct ListedRuns {
    extent: Extent,
    sequence: Sequence,
    /// The last runs, if they make a loop that the next batch may go on with.
    open_loop: Option<Axis>,
    /// One past the last run.
    end: u64,
}

impl ListedRuns {
    pub fn new(extent: &Extent) -> Self {
        Self { extent: extent.clone(), sequence: Sequence::default(), open_loop: None, end: 0 }
    }

    pub fn extend(&mut self, offsets: &[u64], lengths: &[usize]) -> Result<(), SpaceError> {
        let mut outcome = Ok(());
        Simd::current().vectorised(
            self,
            #[inline(always)]
            |runs| outcome = runs.take(offsets, lengths),
        );
        outcome
    }

    #[inline(always)]
    fn take(&mut self, offsets: &[u64], lengths: &[usize]) -> Result<(), SpaceError> {
        let (Some(&first), Some((&last, &len))) =
            (offsets.first(), offsets.last().zip(lengths.last()))
        else {
            return Ok(());
        };
        let apart = surely_apart(offsets, lengths);
        let end = last.saturating_add(len as u64);
        if first < self.end
            || end <= last
            || end > self.extent.elements()
            || !(apart || rise(offsets, lengths))
        {
            return Err(SpaceError::BadList);
        }
        self.end = end;

        let (mut offsets, mut lengths) = (offsets, lengths);
        while !offsets.is_empty() {
            let taken = match &mut self.open_loop {
                Some(axis) => {
                    let continuing = continuing(axis, offsets, lengths);
                    axis.count += continuing as u64;
                    if continuing < offsets.len() {
                        self.close_loop()?;
                    }
                    continuing
                }
                None => {
                    let found = first_loop(offsets, lengths);
                    let before = found.map_or(offsets.len(), |(index, _)| index);
                    self.sequence.push_runs(&offsets[..before], &lengths[..before], apart)?;
                    self.open_loop = found.map(|(_, axis)| axis);
                    before
                }
            };
            (offsets, lengths) = (&offsets[taken..], &lengths[taken..]);
        }
        Ok(())
    }

    fn close_loop(&mut self) -> Result<(), SpaceError> {
        if let Some(axis) = self.open_loop.take() {
            let mut placed = (0, Node::run(1));
            lower::along(&mut placed, &axis, 1);
            self.sequence.push(placed.0, placed.1)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Layout, SpaceError> {
        self.close_loop()?;
        if self.end == 0 {
            return Err(SpaceError::BadList);
        }
        Ok(Layout::placed_in(&self.extent, self.sequence.finish()?))
    }
}

/// Whether each run but the last holds something, and ends by the start of the next.
fn rise(offsets: &[u64], lengths: &[usize]) -> bool {
    let fits =
        |(pair, &len): (&[u64], &usize)| len > 0 && pair[0].saturating_add(len as u64) <= pair[1];
    offsets.windows(2).zip(lengths).all(fits)
}

/// [`rise`], with a gap after each run. It only gathers sign bits, so that it runs on vectors, and
/// says no to numbers past 2^62.
#[inline(always)]
fn surely_apart(offsets: &[u64], lengths: &[usize]) -> bool {
    let runs = offsets.iter().zip(lengths).zip(&offsets[1..]);
    let signs = runs.fold(0, |signs, ((&at, &len), &next)| {
        let gap = next.wrapping_sub(at).wrapping_sub(len as u64);
        signs | at | (len as u64).wrapping_sub(1) | gap.wrapping_sub(1)
    });
    signs >> 62 == 0
}

/// How many of the first runs are further blocks of `axis`.
fn continuing(axis: &Axis, offsets: &[u64], lengths: &[usize]) -> usize {
    let start = |block: u64| axis.start.wrapping_add(block.wrapping_mul(axis.stride));
    let runs = offsets.iter().zip(lengths).zip(axis.count..);
    runs.take_while(|&((&at, &len), block)| at == start(block) && len as u64 == axis.block).count()
}

/// Where a loop starts, and its axis with no block yet. Only some places are tried, so that ragged
/// runs pay little for the search.
fn first_loop(offsets: &[u64], lengths: &[usize]) -> Option<(usize, Axis)> {
    (0..offsets.len().saturating_sub(LOOP_RUNS - 1)).step_by(LOOP_RUNS / 2).find_map(|tried| {
        let (stride, len) = (offsets[tried + 1] - offsets[tried], lengths[tried]);
        let from =
            |index: usize| Axis { start: offsets[index], stride, count: 0, block: len as u64 };
        let (runs, sizes) = (&offsets[tried..][..LOOP_RUNS], &lengths[tried..]);
        (continuing(&from(tried), runs, sizes) == LOOP_RUNS).then(|| {
            let fits = |&index: &usize| {
                lengths[index] == len && offsets[index + 1] - offsets[index] == stride
            };
            let first = (0..tried).rev().take_while(fits).last().unwrap_or(tried);
            (first, from(first))
        })
    })
}

/// Collects points in any order, with neighbours given as a run.
pub struct ListedPoints {
    extent: Extent,
    offsets: PointOffsets,
    /// How many are still to come.
    left: usize,
}

impl ListedPoints {
    pub fn new(extent: &Extent, count: u64) -> Result<Self, SpaceError> {
        let left = count as usize;
        let offsets = match u32::try_from(extent.elements()) {
            Ok(_) => PointOffsets::Narrow(vec_for(left)?),
            Err(_) => PointOffsets::Wide(vec_for(left)?),
        };
        Ok(Self { extent: extent.clone(), offsets, left })
    }

    pub fn extend(&mut self, offsets: &[u64], lengths: &[usize]) -> Result<(), SpaceError> {
        fn append<T>(
            list: &mut Vec<T>,
            offsets: &[u64],
            lengths: &[usize],
            cast: impl Fn(u64) -> T,
        ) {
            let mut done = 0;
            while done < offsets.len() {
                let single = lengths[done..].iter().take_while(|&&len| len == 1).count();
                list.extend(offsets[done..done + single].iter().map(|&offset| cast(offset)));
                done += single;
                if let Some(&first) = offsets.get(done) {
                    list.extend((0..lengths[done] as u64).map(|step| cast(first + step)));
                    done += 1;
                }
            }
        }
        let count = lengths.iter().fold(0, |sum: usize, &len| sum.wrapping_add(len));
        self.left = self.left.checked_sub(count).ok_or(SpaceError::BadList)?;
        match &mut self.offsets {
            PointOffsets::Narrow(list) => append(list, offsets, lengths, |at| at as u32),
            PointOffsets::Wide(list) => append(list, offsets, lengths, |at| at),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Layout, SpaceError> {
        let found = match &mut self.offsets {
            PointOffsets::Narrow(list) => rebase(list),
            PointOffsets::Wide(list) => rebase(list),
        };
        let (low, high) =
            found.filter(|found| found.1 < self.extent.elements()).ok_or(SpaceError::BadList)?;
        Ok(Layout::placed_in(
            &self.extent,
            (low, lower::point_node(self.offsets, 1, high - low + 1)),
        ))
    }
}

/// Makes the lowest 0. Returns what were the lowest and the highest.
pub(super) fn rebase<T>(list: &mut [T]) -> Option<(u64, u64)>
where
    T: Copy + Ord + Into<u64> + std::ops::SubAssign,
{
    let first = *list.first()?;
    let (low, high) =
        list.iter().fold((first, first), |(low, high), &at| (low.min(at), high.max(at)));
    list.iter_mut().for_each(|at| *at -= low);
    Some((low.into(), high.into()))
}
