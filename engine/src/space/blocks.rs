//! A hyperslab as a list of boxes, any page of which is reached by division and search.

use super::{Axis, MAX_RANK, SpaceError, Spans};
use std::sync::Arc;

/// The blocks of a hyperslab, ordered by their first corners.
pub struct Blocks(pub(super) Arc<Spans>);

impl Blocks {
    /// Blocks that touch stay apart, so this tree is not canonical and takes part in nothing else.
    pub(super) fn regular(axes: &[Axis]) -> Result<Self, SpaceError> {
        Spans::regular(axes).map(Self)
    }

    pub fn count(&self) -> u64 {
        self.0.blocks()
    }

    /// Visits at most `count` blocks from the `first`. Each is the coordinates of its first corner
    /// and then those of its last.
    pub fn each(
        &self,
        first: u64,
        count: u64,
        visit: impl FnMut(&[u64]),
    ) -> Result<(), SpaceError> {
        if first >= self.count() || count == 0 {
            return Ok(());
        }
        let rank = self.0.hull().len();
        Page { corners: [0; 2 * MAX_RANK], rank, left: count, visit }.list(&self.0, 0, first)
    }
}

struct Page<F> {
    corners: [u64; 2 * MAX_RANK],
    rank: usize,
    left: u64,
    visit: F,
}

impl<F: FnMut(&[u64])> Page<F> {
    /// Only the way down to the first block can fail, so a failure has visited nothing.
    fn list(&mut self, node: &Spans, dimension: usize, mut skip: u64) -> Result<(), SpaceError> {
        let (mut index, mut first_turn) = (0, 0);
        if skip > 0 {
            let (found, before) = node.find(skip, |tally| tally.blocks)?;
            let (into, each) = (skip - before.blocks, node.spans()[found].each().blocks);
            (index, first_turn, skip) = (found, into / each, into % each);
        }
        for span in &node.spans()[index..] {
            for turn in std::mem::take(&mut first_turn)..span.axis.count {
                let start = span.axis.start + turn * span.axis.stride;
                self.corners[dimension] = start;
                self.corners[self.rank + dimension] = start + (span.axis.block - 1);
                if let Some(below) = &span.below {
                    self.list(below, dimension + 1, std::mem::take(&mut skip))?;
                } else {
                    (self.visit)(&self.corners[..2 * self.rank]);
                    self.left -= 1;
                }
                if self.left == 0 {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
