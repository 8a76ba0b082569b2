//! A union of many hyperslabs, merged in batches so that n of them cost n log n.

use super::algebra::{Outcome, operate};
use super::axis::widen;
use super::builder::Builder;
use super::levels::{Common, Levels, SHORT_AXIS};
use super::{Axes, Axis, Bounds, Hull, SetOp, SpaceError, Spans};
use crate::memory::{TryGrow, vec_for};
use std::sync::Arc;

/// Bounds the memory that a stream of repeated hyperslabs takes.
const MAX_QUEUED_AXES: usize = 1 << 23;
const FETCH_AHEAD: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Union {
    rank: usize,
    /// Simplified hyperslabs that are not in `levels` yet, `rank` axes each.
    queue: Vec<Axis>,
    /// Disjoint, so that their counts add up.
    levels: Levels,
    common: Common,
    count_at_most: u64,
    /// The largest `count` of any operand's axis.
    most_blocks: u64,
}

impl Union {
    pub fn new(tree: Arc<Spans>) -> Self {
        Self {
            rank: tree.hull().len(),
            queue: Vec::new(),
            count_at_most: tree.count(),
            most_blocks: tree.most_blocks,
            levels: Levels(vec![tree]),
            common: Common::default(),
        }
    }

    /// Makes it cheap to clone.
    pub fn share(&mut self) -> Result<(), SpaceError> {
        self.flush()?;
        self.common.share();
        Ok(())
    }

    /// About how many spans it has.
    pub fn weight(&self) -> u64 {
        self.levels.0[0].weight.saturating_add(self.queue.len() as u64)
    }

    /// Queues a checked hyperslab of `count` elements. Declines one that may pass a limit, because
    /// the call that brings it should be the one that fails.
    #[inline]
    pub fn offer(&mut self, axes: &[Axis], count: u64) -> Result<bool, SpaceError> {
        let count_at_most = self.count_at_most.saturating_add(count);
        let simplified = axes.iter().map(|axis| axis.simplified());
        let most_blocks = simplified.clone().fold(self.most_blocks, |n, axis| n.max(axis.count));
        if count_at_most == u64::MAX || most_blocks > SHORT_AXIS && self.may_interleave(axes)? {
            return Ok(false);
        }
        if self.queue.len() >= MAX_QUEUED_AXES {
            self.flush()?;
        }
        self.queue.make_room(axes.len())?;
        self.common.leave();
        self.queue.extend(simplified);
        (self.count_at_most, self.most_blocks) = (count_at_most, most_blocks);
        Ok(true)
    }

    /// Like [`Self::offer`], for a tree.
    pub fn offer_tree(&mut self, tree: &Arc<Spans>) -> Result<bool, SpaceError> {
        let count_at_most = self.count_at_most.saturating_add(tree.count());
        let most_blocks = self.most_blocks.max(tree.most_blocks);
        if count_at_most == u64::MAX || most_blocks > SHORT_AXIS {
            return Ok(false);
        }
        self.common.leave();
        self.absorb(tree.clone())?;
        (self.count_at_most, self.most_blocks) = (count_at_most, most_blocks);
        Ok(true)
    }

    /// Whether anything lies within the range of the first long axis.
    fn may_interleave(&mut self, axes: &[Axis]) -> Result<bool, SpaceError> {
        let Some(long) = axes.iter().position(|axis| axis.count * axis.block > SHORT_AXIS) else {
            return Ok(false);
        };
        self.flush()?;
        let range = |axis: &Axis| Axis::interval(axis.start, axis.end() - axis.start);
        let ranges: Axes = axes[..=long].iter().map(range).collect();
        Ok(self.levels.0.iter().any(|level| level.may_reach(&ranges)))
    }

    pub fn count(&mut self) -> Result<u64, SpaceError> {
        self.flush()?;
        Ok(self.levels.0.iter().map(|level| level.count()).sum())
    }

    pub fn hull(&mut self) -> Result<Hull, SpaceError> {
        self.flush()?;
        let mut hull = Hull::from_slice(self.levels.0[0].hull());
        self.levels.0.iter().for_each(|level| widen(&mut hull, level.hull()));
        Ok(hull)
    }

    /// Whether an element lies within `block`.
    pub fn meets(&mut self, block: &[Bounds]) -> Result<bool, SpaceError> {
        self.flush()?;
        Ok(self.levels.0.iter().any(|level| level.meets(block)))
    }

    /// The whole union as one tree.
    pub fn merged(&self) -> Outcome {
        self.common.merged(|| self.levels.merged(SetOp::Or, self.queued()?))
    }

    fn flush(&mut self) -> Result<(), SpaceError> {
        let Some(batch) = self.queued()? else { return Ok(()) };
        self.absorb(batch)?;
        self.queue.clear();
        Ok(())
    }

    fn absorb(&mut self, batch: Arc<Spans>) -> Result<(), SpaceError> {
        let heaviest = &self.levels.0[0];
        if batch.weight >= heaviest.weight / 2 {
            self.levels = Levels(Vec::from_iter(self.levels.merged(SetOp::Or, Some(batch))?));
        } else {
            let ranges = batch.ranges();
            let mut near = self.levels.0.iter().filter(|level| level.may_reach(&ranges));
            let fresh = near.try_fold(Some(batch), |rest, level| {
                rest.map_or(Ok(None), |rest| operate(SetOp::NotB, &rest, level))
            })?;
            fresh.map_or(Ok(()), |fresh| self.levels.add(SetOp::Or, fresh))?;
        }
        Ok(())
    }

    fn queued(&self) -> Outcome {
        let mut slabs = vec_for(self.queue.len() / self.rank)?;
        slabs.extend((0..self.queue.len()).step_by(self.rank).map(|index| (0, index)));
        self.build(&mut Builder::new(), &mut slabs, 0)
    }

    /// Unites queued hyperslabs from `dimension` on. `slabs` holds room for a sort key, and where
    /// each lies in the queue.
    fn build(
        &self,
        builder: &mut Builder,
        slabs: &mut [(u64, usize)],
        dimension: usize,
    ) -> Outcome {
        let axis_of = |slab: &(u64, usize)| self.queue[slab.1 + dimension];
        slabs.iter_mut().for_each(|slab| slab.0 = axis_of(slab).start);
        slabs.sort_unstable_by_key(|slab| slab.0);
        // Hyperslabs go straight into a node until one reaches back; that one starts another.
        let mut earlier = Levels::default();
        let node = builder.open();
        let (mut done, mut fetched) = (0, 0);
        while let Some(first) = slabs.get(done) {
            // Sorted, they lie all over the queue. Read together, their cache misses overlap.
            if done >= fetched && slabs.len() > FETCH_AHEAD {
                fetched = slabs.len().min(done + FETCH_AHEAD);
                let ends = |slab: &(u64, usize)| {
                    slab.0 ^ axis_of(slab).start ^ self.queue[slab.1 + self.rank - 1].block
                };
                std::hint::black_box(
                    slabs[done..fetched].iter().fold(0, |all, slab| all ^ ends(slab)),
                );
            }
            let axis = axis_of(first);
            let alike = slabs[done..]
                .iter()
                .take_while(|slab| slab.0 == axis.start && axis_of(slab) == axis)
                .count();
            let group = &mut slabs[done..done + alike];
            done += alike;
            let is_last = dimension + 1 == self.rank;
            let below = if is_last { None } else { self.build(builder, group, dimension + 1)? };
            if axis.start < builder.end(node)
                && let Some(tree) = builder.finish(node)?
            {
                earlier.add(SetOp::Or, tree)?;
            }
            builder.blocks(node, axis, &below)?;
        }
        earlier.merged(SetOp::Or, builder.finish(node)?)
    }
}
