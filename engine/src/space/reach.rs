//! Whether a selection has an element at a point or within a box.

use super::{Axes, Axis, Bounds, Hull, Selection, Snapshot, SpaceError, Spans};
use crate::notation::Dimension;
use std::collections::HashSet;

impl Snapshot {
    /// Whether the selection, moved by its offset, has an element within `block`.
    pub fn intersects(&self, block: &[Bounds]) -> Result<bool, SpaceError> {
        let Some(block) = self.unmoved(block)? else { return Ok(false) };
        if self.count == 0 || !overlap(&self.hull()?, &block) {
            return Ok(false);
        }
        Ok(match &self.selection {
            Selection::Points(list) => list.chunks_exact(block.len()).any(|point| {
                point
                    .iter()
                    .zip(&block)
                    .all(|(at, bounds)| (bounds.first..=bounds.last).contains(at))
            }),
            Selection::Regular(axes) => axes.iter().zip(&block).all(|(axis, &b)| meets(axis, b)),
            Selection::Irregular(tree) => tree.meets(&block),
            Selection::All | Selection::None => true,
        })
    }

    /// Checks a caller's block, and takes the offset from it. `None` if no coordinate is left.
    pub(super) fn unmoved(&self, block: &[Bounds]) -> Result<Option<Hull>, SpaceError> {
        let rank = self.extent.rank();
        if block.len() != rank {
            return Err(SpaceError::RankMismatch { given: block.len(), rank });
        }
        if let Some(index) = block.iter().position(|bounds| bounds.first > bounds.last) {
            let Bounds { first, last } = block[index];
            let dimension = Dimension::new(index, rank);
            return Err(SpaceError::BlockReversed { dimension, first, last });
        }
        Ok(block.iter().zip(self.acting_offset()).map(|(bounds, by)| bounds.clamped(-by)).collect())
    }
}

impl Bounds {
    /// Moved by `by` and cut to what 64 bits hold, unless nothing is left.
    pub(super) fn clamped(self, by: i128) -> Option<Self> {
        let first = (i128::from(self.first) + by).max(0).try_into().ok()?;
        let last = (i128::from(self.last) + by).min(u64::MAX.into()).try_into().ok()?;
        Some(Self { first, last })
    }
}

fn overlap(a: &[Bounds], b: &[Bounds]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.first <= b.last && b.first <= a.last)
}

/// `bounds` overlap the range of `axis`.
fn meets(axis: &Axis, bounds: Bounds) -> bool {
    axis.meets(bounds.first, bounds.last.saturating_add(1))
}

impl Spans {
    /// The hull, as one block a dimension.
    pub(super) fn ranges(&self) -> Axes {
        let range = |bounds: &Bounds| Axis::interval(bounds.first, bounds.last - bounds.first + 1);
        self.hull().iter().map(range).collect()
    }

    pub(super) fn contains(&self, point: impl IntoIterator<Item = u64>) -> bool {
        let found = point.into_iter().try_fold(Some(self), |node, at| {
            let spans = node?.spans();
            let span = spans.get(spans.partition_point(|span| span.axis.end() <= at))?;
            (span.axis.start <= at && span.axis.phase(at) < span.axis.block)
                .then_some(span.below.as_deref())
        });
        found.is_some()
    }

    pub(super) fn meets(&self, block: &[Bounds]) -> bool {
        self.reaches(block, &mut HashSet::new())
    }

    /// `missed` spares a shared subtree from being searched at each use.
    fn reaches(&self, block: &[Bounds], missed: &mut HashSet<*const Spans>) -> bool {
        const WORTH_REMEMBERING: u64 = 64;
        let is_heavy = self.weight >= WORTH_REMEMBERING;
        if !overlap(self.hull(), block) || is_heavy && missed.contains(&std::ptr::from_ref(self)) {
            return false;
        }
        let (bounds, later) = (block[0], &block[1..]);
        let first = self.spans().partition_point(|span| span.axis.end() <= bounds.first);
        let mut near =
            self.spans()[first..].iter().take_while(|span| span.axis.start <= bounds.last);
        let found = near.any(|span| {
            meets(&span.axis, bounds)
                && span.below.as_ref().is_none_or(|below| below.reaches(later, missed))
        });
        // Without memory for the answer, it is worked out again.
        if !found && is_heavy && missed.try_reserve(1).is_ok() {
            missed.insert(self);
        }
        found
    }
}
