//! The tree that a layout is made of. Offsets and strides count elements.

use crate::kernel::copy::{Offsets, Run};
use crate::memory::{OutOfMemory, vec_for};
use once_cell::race::OnceBox;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// Repeats everything inside it.
///
/// Each element has a place in the array and one in a *partner*: a packed buffer, except in a
/// [`super::Lockstep`], where it is the other array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub count: u64,
    /// Elements in one turn.
    pub each: u64,
    pub stride: u64,
    pub partner_stride: u64,
}

impl Loop {
    pub const ONCE: Loop = Loop { count: 1, each: 0, stride: 0, partner_stride: 0 };
}

/// Nested loops around a body.
#[derive(Clone, Debug)]
pub struct Node {
    /// Innermost first.
    pub loops: SmallVec<[Loop; 3]>,
    pub body: Body,
    /// Elements in all.
    pub count: u64,
    /// Contiguous runs in all; neighbours that happen to touch may count as two.
    pub runs: u64,
}

/// Every body starts at offset 0, so its first byte is where its node is.
#[derive(Clone, Debug)]
pub enum Body {
    /// This many contiguous elements.
    Run(u64),
    Points(Arc<PointTable>),
    Runs(Arc<RunTable>),
    /// In rising order, and not interleaved.
    Parts(Arc<Vec<Part>>),
}

#[derive(Debug)]
pub struct Part {
    pub offset: u64,
    /// Elements in the parts before this one.
    pub before: u64,
    pub node: Node,
}

impl Node {
    #[inline]
    pub fn run(len: u64) -> Self {
        Self::of(Body::Run(len), len, 1)
    }

    #[inline]
    pub fn of(body: Body, count: u64, runs: u64) -> Self {
        Self { loops: SmallVec::new(), body, count, runs }
    }

    /// Puts a loop around the node, fused with what is inside if the two line up.
    #[inline]
    pub fn repeat(&mut self, count: u64, stride: u64) {
        if count == 1 {
            return;
        }
        let each = self.count;
        self.count *= count;
        match (self.loops.last_mut(), &mut self.body) {
            (None, Body::Run(len)) if *len == stride => return *len *= count,
            (Some(inner), _) if inner.stride.checked_mul(inner.count) == Some(stride) => {
                inner.count *= count
            }
            _ => self.loops.push(Loop { count, each, stride, partner_stride: each }),
        }
        self.runs *= count;
    }

    /// One past the highest offset.
    pub fn reach(&self) -> u64 {
        reach(&self.loops, &self.body)
    }
}

/// One past the highest offset of `body` under `loops`.
pub fn reach(loops: &[Loop], body: &Body) -> u64 {
    let of_body = match body {
        Body::Run(len) => *len,
        Body::Points(table) => table.reach,
        Body::Runs(table) => table.span(table.runs.len() - 1).end,
        Body::Parts(parts) => parts.last().map_or(0, |last| last.offset + last.node.reach()),
    };
    loops.iter().map(|turns| (turns.count - 1) * turns.stride).sum::<u64>() + of_body
}

/// Ragged runs, in rising order.
#[derive(Debug, Default)]
pub struct RunTable {
    pub runs: Vec<Run>,
    pub longest: u32,
}

impl RunTable {
    /// Elements in the runs before the one at `index`.
    #[inline]
    pub fn before(&self, index: usize) -> u32 {
        index.checked_sub(1).map_or(0, |previous| self.runs[previous].end)
    }

    /// The offsets of the run at `index`.
    #[inline]
    pub fn span(&self, index: usize) -> Range<u64> {
        let Run { offset, end } = self.runs[index];
        u64::from(offset)..u64::from(offset) + u64::from(end - self.before(index))
    }
}

/// Single elements in any order, perhaps repeated.
#[derive(Debug)]
pub struct PointTable {
    pub offsets: PointOffsets,
    pub reach: u64,
    /// Made when a transfer within one array first needs to search the points. Threads that race
    /// each make it, because one that waited for another could wait for ever after a `fork`.
    pub sorted: OnceBox<Vec<u64>>,
}

#[derive(Debug)]
pub enum PointOffsets {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl PointTable {
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Offsets<'_> {
        match &self.offsets {
            PointOffsets::Narrow(offsets) => Offsets::Narrow(&offsets[range]),
            PointOffsets::Wide(offsets) => Offsets::Wide(&offsets[range]),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        each_offset(match &self.offsets {
            PointOffsets::Narrow(offsets) => Offsets::Narrow(offsets),
            PointOffsets::Wide(offsets) => Offsets::Wide(offsets),
        })
    }

    pub fn may_repeat(&self) -> bool {
        let repeats = |sorted: &[u64]| sorted.windows(2).any(|pair| pair[0] == pair[1]);
        self.sorted().map_or(true, repeats)
    }

    pub fn sorted(&self) -> Result<&[u64], OutOfMemory> {
        if let Some(sorted) = self.sorted.get() {
            return Ok(sorted);
        }
        let mut sorted = vec_for(self.iter().size_hint().0)?;
        sorted.extend(self.iter());
        sorted.sort_unstable();
        Ok(self.sorted.get_or_init(|| Box::new(sorted)))
    }
}

#[inline]
pub fn each_offset(offsets: Offsets<'_>) -> impl Iterator<Item = u64> {
    let (narrow, wide): (&[u32], &[u64]) = match offsets {
        Offsets::Narrow(narrow) => (narrow, &[]),
        Offsets::Wide(wide) => (&[], wide),
    };
    narrow.iter().map(|&offset| u64::from(offset)).chain(wide.iter().copied())
}
