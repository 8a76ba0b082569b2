//! Splits two regular selections one dimension at a time, so that no run is visited.

use super::{Arrays, ChunkPiece, ChunkSplit};
use crate::layout::irregular::Sequence;
use crate::layout::lower::Placed;
use crate::layout::node::Node;
use crate::layout::{Layout, Loop, Part, cut};
use crate::memory::OutOfMemory;
use smallvec::SmallVec;
use std::ops::Range;

/// Innermost first. They number the places that they reach, in rising order.
type Loops = SmallVec<[Loop; 2]>;
/// The loops that no dimension has taken yet, innermost last.
type Untaken = SmallVec<[Loop; 8]>;

/// One dimension of the file, whose selected coordinates are numbered from 0.
pub struct Dimension {
    start: u64,
    count: u64,
    chunk: u64,
    /// Strides count coordinates.
    in_file: Loops,
    /// Strides count elements.
    in_memory: Loops,
    /// Where the current chunk starts, and the numbers that lie in it.
    origin: u64,
    numbers: Range<u64>,
}

/// Innermost first. `None` unless both are regular, and the memory's loops can be cut to the file's
/// dimensions.
pub fn dimensions(file: &Layout, memory: &Layout, arrays: &Arrays) -> Option<Vec<Dimension>> {
    let untaken = |layout: &Layout| Some(layout.root.as_loops()?.rev().collect::<Untaken>());
    let (mut file_loops, mut memory_loops, mut pitch) = (untaken(file)?, untaken(memory)?, 1);
    let dimensions = arrays.file.iter().zip(&arrays.chunk).rev().map(|(&size, &chunk)| {
        let start = file.origin / pitch % size;
        let in_file = take_dimension(&mut file_loops, start, size, pitch)?;
        let count = in_file.iter().map(|turns| turns.count).product();
        let in_memory = take_places(&mut memory_loops, count)?;
        pitch *= size;
        let mut along =
            Dimension { start, count, chunk, in_file, in_memory, origin: 0, numbers: 0..0 };
        along.enter_chunk_of(0);
        Some(along)
    });
    dimensions.collect()
}

pub fn pieces(mut dimensions: Vec<Dimension>, memory_origin: u64, arrays: Arrays) -> ChunkSplit {
    let at_most = dimensions.iter().map(Dimension::chunks_at_most).product::<u64>() as usize;
    let mut has_more = true;
    let pieces = std::iter::from_fn(move || {
        let piece = has_more.then(|| piece(&dimensions, memory_origin, &arrays))?;
        has_more = dimensions.iter_mut().any(Dimension::advance);
        Some(piece)
    });
    Box::new(pieces.take(at_most))
}

fn piece(all: &[Dimension], memory: u64, arrays: &Arrays) -> Result<ChunkPiece, OutOfMemory> {
    let (mut chunk, mut memory, mut pitch) = ((0u64, Node::run(1)), (memory, Node::run(1)), 1);
    for along in all {
        chunk.0 = chunk.0.wrapping_add(along.start.wrapping_sub(along.origin).wrapping_mul(pitch));
        along.repeat(&mut chunk, &along.in_file, pitch)?;
        along.repeat(&mut memory, &along.in_memory, 1)?;
        pitch *= along.chunk;
    }
    arrays.piece(all.iter().rev().map(|along| along.origin).collect(), chunk, memory)
}

impl Dimension {
    /// Moves to the next chunk that is touched. After the last, it starts again and gives false.
    fn advance(&mut self) -> bool {
        let has_more = self.numbers.end < self.count;
        self.enter_chunk_of(if has_more { self.numbers.end } else { 0 });
        has_more
    }

    fn chunks_at_most(&self) -> u64 {
        let last = self.coordinate(self.count - 1);
        self.count.min(last / self.chunk - self.start / self.chunk + 1)
    }

    fn coordinate(&self, number: u64) -> u64 {
        let (mut coordinate, mut rest) = (self.start, number);
        for &Loop { count, stride } in &self.in_file {
            coordinate += rest % count * stride;
            rest /= count;
        }
        coordinate
    }

    fn enter_chunk_of(&mut self, number: u64) {
        let coordinate = self.coordinate(number);
        self.origin = coordinate - coordinate % self.chunk;
        self.numbers = number..self.number_at_or_below(self.origin + self.chunk - 1) + 1;
    }

    fn number_at_or_below(&self, coordinate: u64) -> u64 {
        let mut rest = coordinate - self.start;
        self.in_file.iter().rev().fold(0, |number, &Loop { count, stride }| {
            let turn = (rest / stride).min(count - 1);
            rest -= turn * stride;
            number * count + turn
        })
    }

    /// Repeats `inner` at those places of `loops` that lie in the chunk. Offsets wrap, as the places
    /// before the chunk have none in it.
    fn repeat(&self, inner: &mut Placed, loops: &[Loop], pitch: u64) -> Result<(), OutOfMemory> {
        let mut several = None;
        cut((loops, self.count), 0, self.numbers.clone(), |at, part| {
            let Part::Whole(loops, count) = part else { unreachable!("a place has no parts") };
            let place = |(offset, node): &mut Placed| {
                *offset = offset.wrapping_add(at.wrapping_mul(pitch));
                loops
                    .iter()
                    .for_each(|turns| node.repeat(turns.count, turns.stride.wrapping_mul(pitch)));
            };
            if count == self.numbers.end - self.numbers.start {
                place(inner);
                return Ok(());
            }
            let mut part = inner.clone();
            place(&mut part);
            several.get_or_insert_with(Sequence::default).push(part.0, part.1)
        })?;
        several.map_or(Ok(()), |parts: Sequence| parts.finish().map(|joined| *inner = joined))
    }
}

/// Takes the loops that move along one dimension, and undoes their fusion with the next one.
fn take_dimension(loops: &mut Untaken, start: u64, size: u64, pitch: u64) -> Option<Loops> {
    let (mut taken, mut room) = (Loops::new(), size - 1 - start);
    while let Some(&Loop { count, stride }) = loops.last().filter(|last| last.stride < size * pitch)
    {
        let step = stride / pitch;
        let here = count.min(room / step.max(1) + 1);
        let carries_over = here * step == size && count.is_multiple_of(here);
        if !stride.is_multiple_of(pitch) || here < count && !carries_over {
            return None;
        }
        loops.pop();
        if here < count {
            loops.push(Loop { count: count / here, stride: size * pitch });
        }
        taken.push(Loop { count: here, stride: step });
        room -= (here - 1) * step;
    }
    Some(taken)
}

/// Takes the innermost loops that reach `wanted` places, cutting the last if need be.
fn take_places(loops: &mut Untaken, mut wanted: u64) -> Option<Loops> {
    let mut taken = Loops::new();
    while wanted > 1 {
        let Loop { count, stride } = loops.pop()?;
        let here = count.min(wanted);
        if !count.max(wanted).is_multiple_of(here) {
            return None;
        }
        if here < count {
            loops.push(Loop { count: count / here, stride: stride * here });
        }
        taken.push(Loop { count: here, stride });
        wanted /= here;
    }
    Some(taken)
}
