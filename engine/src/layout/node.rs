//! The tree that a layout is made of. Offsets and strides count elements.

use crate::kernel::copy::Run;
use crate::memory::{OutOfMemory, vec_for};
use once_cell::race::OnceBox;
use smallvec::SmallVec;
use std::ops::{Range, RangeBounds};
use std::sync::Arc;

/// Repeats everything inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub count: u64,
    pub stride: u64,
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
        self.count *= count;
        match (self.loops.last_mut(), &mut self.body) {
            (None, Body::Run(len)) if *len == stride => return *len *= count,
            (Some(inner), _) if inner.stride.checked_mul(inner.count) == Some(stride) => {
                inner.count *= count
            }
            _ => self.loops.push(Loop { count, stride }),
        }
        self.runs *= count;
    }

    /// One past the highest offset.
    pub fn reach(&self) -> u64 {
        reach(&self.loops, &self.body)
    }

    /// How many different elements it has.
    pub fn distinct(&self) -> Result<u64, OutOfMemory> {
        let Body::Points(table) = &self.body else { return Ok(self.count) };
        let gaps = table.sorted()?.windows(2).map(|pair| table.run.min(pair[1] - pair[0]));
        Ok((table.run + gaps.sum::<u64>()) * (self.count / self.body.count()))
    }

    /// A regular node's loops from the innermost out, with its run as a loop of stride 1.
    #[inline]
    pub fn as_loops(&self) -> Option<impl DoubleEndedIterator<Item = Loop>> {
        let Body::Run(count) = self.body else { return None };
        let run = (count > 1).then_some(Loop { count, stride: 1 });
        Some(run.into_iter().chain(self.loops.iter().copied()))
    }
}

impl Body {
    pub fn count(&self) -> u64 {
        match self {
            Body::Run(len) => *len,
            Body::Points(table) => table.slice(..).count() as u64 * table.run,
            Body::Runs(table) => table.before(table.runs.len()).into(),
            Body::Parts(parts) => parts.last().map_or(0, |last| last.before + last.node.count),
        }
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

/// Runs of one length, in any order and perhaps repeated.
#[derive(Debug)]
pub struct PointTable {
    pub offsets: PointOffsets,
    pub run: u64,
    pub reach: u64,
    /// The offsets, made when a transfer within one array first needs to search them. Threads that
    /// race each make it, because one that waited for another could wait for ever after a `fork`.
    pub sorted: OnceBox<Vec<u64>>,
}

/// Narrow ones halve the table's share of the memory traffic.
#[derive(Clone, Copy, Debug)]
pub enum OffsetsIn<Narrow, Wide> {
    Narrow(Narrow),
    Wide(Wide),
}

pub type PointOffsets = OffsetsIn<Vec<u32>, Vec<u64>>;
pub type Offsets<'a> = OffsetsIn<&'a [u32], &'a [u64]>;

impl<'a> Offsets<'a> {
    pub fn count(self) -> usize {
        self.iter().size_hint().0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u64> + use<'a> {
        let (narrow, wide): (&[u32], &[u64]) = match self {
            Offsets::Narrow(narrow) => (narrow, &[]),
            Offsets::Wide(wide) => (&[], wide),
        };
        narrow.iter().map(|&offset| u64::from(offset)).chain(wide.iter().copied())
    }
}

impl PointTable {
    #[inline]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Offsets<'_> {
        let range = (range.start_bound().cloned(), range.end_bound().cloned());
        match &self.offsets {
            PointOffsets::Narrow(offsets) => Offsets::Narrow(&offsets[range]),
            PointOffsets::Wide(offsets) => Offsets::Wide(&offsets[range]),
        }
    }

    /// The offset of each element.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.slice(..).iter().flat_map(|start| start..start + self.run)
    }

    pub fn sorted(&self) -> Result<&[u64], OutOfMemory> {
        if let Some(sorted) = self.sorted.get() {
            return Ok(sorted);
        }
        let mut sorted = vec_for(self.slice(..).count())?;
        sorted.extend(self.slice(..).iter());
        sorted.sort_unstable();
        Ok(self.sorted.get_or_init(|| Box::new(sorted)))
    }
}
