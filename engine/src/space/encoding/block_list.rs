//! An encoded list of blocks, and a bound on the work of uniting them.
//!
//! Writers list blocks that nest: two that agree in their first dimensions either agree in the
//! next one too, or lie apart there. Such a list is united in n log n. Blocks that cross cut each
//! other into pieces, exponentially many in the rank, so their pieces are counted beforehand.

use super::EncodingError;
use crate::memory::{OutOfMemory, vec_for};
use crate::notation::Dimension;
use crate::space::{Axes, Axis, Dataspace, SetOp, SpaceError, UNLIMITED};
use crate::wire::number;

/// How many more pieces than blocks a list of crossing blocks may be cut into.
pub const MAX_EXTRA_PIECES: u64 = 1 << 22;

/// Each block is its first corner and then its last, in numbers of `width` bytes.
pub(super) struct BlockList<'a> {
    pub bytes: &'a [u8],
    pub width: usize,
    pub rank: usize,
}

impl BlockList<'_> {
    /// Replaces the selection with the union of the blocks, which the dataspace may put off.
    pub fn select(&self, space: &mut Dataspace) -> Result<(), EncodingError> {
        if !self.nests()? && self.pieces()? > MAX_EXTRA_PIECES + self.blocks().len() as u64 {
            return Err(EncodingError::Tangled);
        }
        let mut axes = Axes::new();
        space.select_none();
        for block in self.blocks() {
            axes.clear();
            for (index, (first, last)) in self.ranges(block).enumerate() {
                if last < first {
                    return Err(EncodingError::BackwardBlock { first, last });
                }
                // A longer block would read as unlimited.
                if last >= UNLIMITED - u64::from(first == 0) {
                    let dimension = Dimension::new(index, self.rank);
                    return Err(SpaceError::CoordinateOverflow { dimension }.into());
                }
                axes.push(Axis { start: first, stride: 1, count: 1, block: last - first + 1 });
            }
            space.select_hyperslab(SetOp::Or, &axes)?;
        }
        Ok(())
    }

    fn blocks(&self) -> std::ops::Range<usize> {
        0..self.bytes.len() / (2 * self.rank * self.width)
    }

    /// A block's first and last coordinate in one dimension.
    fn range(&self, block: usize, dimension: usize) -> (u64, u64) {
        let at = |index: usize| number(&self.bytes[index * self.width..][..self.width]);
        let first = 2 * self.rank * block + dimension;
        (at(first), at(first + self.rank))
    }

    fn ranges(&self, block: usize) -> impl Iterator<Item = (u64, u64)> {
        (0..self.rank).map(move |dimension| self.range(block, dimension))
    }

    /// The ranges that can cut other blocks: in the last dimension, those that overlap only join.
    fn outer(&self, block: usize) -> impl Iterator<Item = (u64, u64)> {
        self.ranges(block).take(self.rank - 1)
    }

    fn nests(&self) -> Result<bool, OutOfMemory> {
        let in_turn = |a: usize, b: usize| {
            let difference = self.outer(a).zip(self.outer(b)).find(|(a, b)| a != b);
            difference.is_none_or(|((_, last), (first, _))| last < first)
        };
        if self.blocks().is_sorted_by(|&a, &b| in_turn(a, b)) {
            return Ok(true);
        }
        let mut sorted = vec_for(self.blocks().len())?;
        sorted.extend(self.blocks());
        sorted.sort_unstable_by(|&a, &b| self.outer(a).cmp(self.outer(b)));
        Ok(sorted.is_sorted_by(|&a, &b| in_turn(a, b)))
    }

    /// The pieces that result if every block is cut at the edges of all the others.
    fn pieces(&self) -> Result<u64, OutOfMemory> {
        let count = self.blocks().len();
        let (mut pieces, mut edges) = (vec_for(count)?, vec_for(2 * count)?);
        pieces.resize(count, 1u64);
        for dimension in 0..self.rank - 1 {
            let ranges = self.blocks().map(|block| self.range(block, dimension));
            edges.clear();
            edges.extend(ranges.clone().flat_map(|(first, last)| [first, last.saturating_add(1)]));
            edges.sort_unstable();
            edges.dedup();
            for (pieces, (first, last)) in pieces.iter_mut().zip(ranges) {
                let [from, to] = [first, last].map(|at| edges.partition_point(|&edge| edge <= at));
                *pieces = pieces.saturating_mul(1 + to.saturating_sub(from) as u64);
            }
        }
        Ok(pieces.into_iter().fold(0, u64::saturating_add))
    }
}
