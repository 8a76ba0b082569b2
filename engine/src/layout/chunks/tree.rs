//! Splits hyperslabs of any shape by their tree, one dimension at a time. A chunk costs what the
//! tree says about it, and no run is visited.

use super::repeat::{Joined, repeat_some};
use super::{Arrays, Chunk, ChunkSide, Dims, Way};
use crate::layout::irregular::Sequence;
use crate::layout::lower::{self, Placed};
use crate::layout::node::Node;
use crate::layout::{Layout, Loop};
use crate::memory::{OutOfMemory, TryGrow};
use crate::space::{Axis, Snapshot, SpaceError, Span, Spans};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

pub struct Tree {
    root: Arc<Spans>,
    /// One for each dimension.
    levels: Vec<Level>,
    has_started: bool,
    memory: Memory,
}

/// What lies in the current chunk, as far as this dimension and those before it tell.
#[derive(Default)]
struct Level {
    /// In the selection's order.
    cuts: Vec<Cut>,
    /// For each cut of the level before, the start of the next chunk that its subtree touches.
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
}

/// The part of a span that lies in the chunk.
struct Cut {
    parent: usize,
    node: Arc<Spans>,
    index: usize,
    /// Among the span's coordinates, counted from 0.
    rows: Range<u64>,
    /// Those rows, times the rows of every cut above.
    times: u64,
}

impl Cut {
    fn span(&self) -> &Span {
        &self.node.spans()[self.index]
    }
}

/// Where the memory has an element of the file.
enum Memory {
    /// Its selection is the file's, moved: the hull's corner lies at `start`.
    Alike {
        start: u64,
        pitches: Dims,
    },
    /// Evenly spaced, in the selection's order.
    Line {
        start: u64,
        stride: u64,
    },
    Other(Layout),
}

/// What an offset follows from.
#[derive(Clone, Copy)]
enum Measure<'a> {
    Coordinates { corner: &'a [u64], pitches: &'a [u64] },
    Numbers { stride: u64 },
}

impl Tree {
    /// Neither has points, and the file has dimensions and elements.
    pub fn new(file: &Layout, memory: &Layout) -> Result<Self, SpaceError> {
        let mut selection = file.selection(false)?;
        let selection = selection.snapshot()?;
        let levels = file.dims().iter().map(|_| Level::default()).collect();
        let memory = Memory::of(memory, selection, std::ptr::eq(file, memory))?;
        Ok(Self { root: selection.tree()?, levels, has_started: false, memory })
    }

    /// The subtree under a cut of the last of the levels `before`, and how often it counts.
    fn under<'a>(root: &'a Arc<Spans>, before: &'a [Level], cut: usize) -> (&'a Arc<Spans>, u64) {
        let Some(cut) = before.last().map(|level| &level.cuts[cut]) else { return (root, 1) };
        (cut.span().below.as_ref().expect("a dimension follows"), cut.times)
    }

    /// Goes before the first chunk along `dimension`.
    fn restart(&mut self, dimension: usize, size: u64) -> Result<(), OutOfMemory> {
        let (before, [level, ..]) = self.levels.split_at_mut(dimension) else { unreachable!() };
        let parents = before.last().map_or(1, |level| level.cuts.len());
        let bytes = parents * size_of::<(u64, usize)>();
        level.waiting.try_reserve(parents).map_err(|_| OutOfMemory { bytes })?;
        for parent in 0..parents {
            let first = Self::under(&self.root, before, parent).0.hull()[0].first;
            level.waiting.push(Reverse((first - first % size, parent)));
        }
        Ok(())
    }

    /// Goes to the next chunk along `dimension` that is touched, and gives its start.
    fn step(&mut self, dimension: usize, size: u64) -> Result<Option<u64>, OutOfMemory> {
        let (before, [level, ..]) = self.levels.split_at_mut(dimension) else { unreachable!() };
        let Some(&Reverse((start, _))) = level.waiting.peek() else { return Ok(None) };
        let end = start.saturating_add(size);
        level.cuts.clear();
        while let Some(&Reverse((due, parent))) = level.waiting.peek()
            && due == start
        {
            level.waiting.pop();
            let (node, times) = Self::under(&self.root, before, parent);
            let first = node.spans().partition_point(|span| span.axis.end() <= start);
            for (index, Span { axis, .. }) in node.spans().iter().enumerate().skip(first) {
                let row_at = |at: u64| axis.index_of(at.clamp(axis.start, axis.end()));
                let rows = row_at(start)..row_at(end);
                let next = (axis.end() > end).then(|| axis.coordinate(rows.end));
                if !rows.is_empty() {
                    let times = times * (rows.end - rows.start);
                    level.cuts.try_push(Cut { parent, node: node.clone(), index, rows, times })?;
                }
                if let Some(next) = next {
                    let due = if next == end { end } else { next - next % size };
                    level.waiting.push(Reverse((due, parent)));
                    break;
                }
            }
        }
        Ok(Some(start))
    }

    /// The cut of `dimension` above one of the last level.
    fn ancestor(&self, leaf: usize, dimension: usize) -> usize {
        self.levels[dimension + 1..].iter().rev().fold(leaf, |cut, level| level.cuts[cut].parent)
    }

    /// Some cuts of the last level, which have the same cuts above them before `dimension`.
    fn placed(
        &self,
        dimension: usize,
        mut leaves: Range<usize>,
        measure: Measure,
    ) -> Result<Placed, OutOfMemory> {
        let Some(level) = self.levels.get(dimension) else { return Ok((0, Node::run(1))) };
        let mut joined = Joined::default();
        while !leaves.is_empty() {
            let (first, above) = (leaves.start, self.ancestor(leaves.start, dimension));
            let is_under = |&leaf: &usize| self.ancestor(leaf, dimension) == above;
            leaves.start += leaves.clone().take_while(is_under).count();
            let mut inner = self.placed(dimension + 1, first..leaves.start, measure)?;
            let cut = &level.cuts[above];
            let Axis { start, stride, count, block } = cut.span().axis;
            let (start, steps, pitch) = match measure {
                Measure::Coordinates { corner, pitches } => {
                    (start.wrapping_sub(corner[dimension]), [1, stride], pitches[dimension])
                }
                Measure::Numbers { stride } => {
                    let each = cut.span().each().elements;
                    (cut.node.before(cut.index)?.elements, [each, each * block], stride)
                }
            };
            inner.0 = inner.0.wrapping_add(start.wrapping_mul(pitch));
            let loops = [Loop { count: block, stride: steps[0] }, Loop { count, stride: steps[1] }];
            repeat_some(inner, (&loops, count * block), cut.rows.clone(), pitch, &mut joined)?;
        }
        joined.finish()
    }

    fn leaves(&self) -> &[Cut] {
        &self.levels[self.levels.len() - 1].cuts
    }

    fn measured(&self, start: u64, measure: Measure) -> Result<Placed, OutOfMemory> {
        let (offset, node) = self.placed(0, 0..self.leaves().len(), measure)?;
        Ok((start + offset, node))
    }

    /// The chunk's part of an array in which the element at `corner` lies at `start`.
    fn in_array(
        &self,
        (arrays, chunk): (&Arrays, &Chunk),
        (corner, start): (&[u64], u64),
        pitches: &[u64],
    ) -> Result<Placed, OutOfMemory> {
        if !chunk.is_whole {
            return self.measured(start, Measure::Coordinates { corner, pitches });
        }
        // The tree may cut it for the sake of other chunks.
        let mut placed = (start, Node::run(1));
        for (d, &at) in chunk.origin.iter().enumerate().rev() {
            let inside = arrays.chunk[d].min(arrays.file[d] - at);
            lower::along(&mut placed, &Axis::interval(at - corner[d], inside), pitches[d]);
        }
        Ok(placed)
    }
}

impl Way for Tree {
    fn advance(&mut self, arrays: &Arrays, chunk: &mut Chunk) -> Result<bool, OutOfMemory> {
        let last = self.levels.len() - 1;
        let mut dimension = if self.has_started { last } else { 0 };
        if !std::mem::replace(&mut self.has_started, true) {
            self.restart(0, arrays.chunk[0])?;
        }
        loop {
            match self.step(dimension, arrays.chunk[dimension])? {
                None if dimension == 0 => return Ok(false),
                None => dimension -= 1,
                Some(start) => {
                    chunk.origin[dimension] = start;
                    if dimension == last {
                        break;
                    }
                    dimension += 1;
                    self.restart(dimension, arrays.chunk[dimension])?;
                }
            }
        }
        chunk.count = self.leaves().iter().map(|cut| cut.times).sum();
        chunk.is_whole = chunk.count == arrays.inside(&chunk.origin);
        Ok(true)
    }

    fn place(&self, at: (&Arrays, &Chunk), side: ChunkSide) -> Result<Placed, OutOfMemory> {
        match (side, &self.memory) {
            (ChunkSide::Chunk, _) => self.in_array(at, (&at.1.origin, 0), &pitches(&at.0.chunk)),
            (_, Memory::Alike { start, pitches }) => {
                let corner: Dims = self.root.hull().iter().map(|bounds| bounds.first).collect();
                self.in_array(at, (&corner, *start), pitches)
            }
            (_, &Memory::Line { start, stride }) => {
                self.measured(start, Measure::Numbers { stride })
            }
            (_, Memory::Other(layout)) => {
                let (first, numbers) = self.measured(0, Measure::Numbers { stride: 1 })?;
                let mut found = Sequence::default();
                numbers.walk(first, 0..numbers.count, &mut |batch| {
                    batch.each_run(|first, len| {
                        layout.walk(first..first + len, |batch| {
                            batch.each_run(|offset, len| found.push_run(offset, len))
                        })
                    })
                })?;
                found.finish()
            }
        }
    }

    fn start_when_full(&self, chunk: &Chunk) -> Option<u64> {
        let Memory::Alike { start, pitches } = &self.memory else { return None };
        let along = chunk.origin.iter().zip(self.root.hull()).zip(pitches);
        Some(start + along.map(|((at, hull), pitch)| (at - hull.first) * pitch).sum::<u64>())
    }

    fn chunks_at_most(&self, arrays: &Arrays) -> Result<u64, OutOfMemory> {
        let levels = self.levels.iter().map(|_| Level::default()).collect();
        let (root, memory) = (self.root.clone(), Memory::Line { start: 0, stride: 1 });
        let mut again = Self { root, levels, has_started: false, memory };
        let (mut chunk, mut chunks) = (Chunk::before_any(arrays), 0);
        while again.advance(arrays, &mut chunk)? {
            chunks += 1;
        }
        Ok(chunks)
    }
}

impl Memory {
    fn of(memory: &Layout, file: &Snapshot, is_the_file: bool) -> Result<Self, SpaceError> {
        if let Some((run, [turns, Loop { count: 1, .. }])) = memory.as_plane()
            && (run == 1 || turns.count == 1)
        {
            return Ok(Self::Line { start: memory.origin, stride: turns.stride.max(1) });
        }
        let own = match is_the_file {
            true => file.clone(),
            false => memory.selection(false)?.snapshot()?.clone(),
        };
        if !is_the_file && !own.has_shape_of(file)? {
            return Ok(Self::Other(memory.clone()));
        }
        // The last dimensions are paired. In any others, one coordinate is selected.
        let start = lower::flatten(own.bounds()?.iter().map(|bounds| bounds.first), memory.dims());
        let paired = pitches(memory.dims()).into_iter().rev().chain(std::iter::repeat(0));
        let mut pitches: Dims = paired.take(file.extent().rank()).collect();
        pitches.reverse();
        Ok(Self::Alike { start, pitches })
    }
}

/// The elements from one coordinate to the next, in each dimension of a row-major array.
fn pitches(dims: &[u64]) -> Dims {
    let (mut pitches, mut pitch) = (Dims::from_slice(dims), 1);
    for size in pitches.iter_mut().rev() {
        (*size, pitch) = (pitch, pitch * *size);
    }
    pitches
}
