//! Splits two regular selections one dimension at a time, so that no run is visited.

use super::repeat::{Joined, repeat_some};
use super::{Arrays, Chunk, ChunkSide, Way};
use crate::layout::lower::Placed;
use crate::layout::node::Node;
use crate::layout::{Layout, Loop};
use crate::memory::OutOfMemory;
use smallvec::SmallVec;
use std::ops::Range;

/// Innermost first. They number the places that they reach, in rising order.
type Loops = SmallVec<[Loop; 2]>;
/// The loops that no dimension has taken yet, innermost last.
type Untaken = SmallVec<[Loop; 8]>;

/// One dimension of the file, whose selected coordinates are numbered from 0.
struct Dimension {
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

pub struct Regular {
    /// Innermost first.
    dimensions: Vec<Dimension>,
    memory_origin: u64,
    /// `None` before the first chunk, and false after the last.
    is_at_a_chunk: Option<bool>,
}

impl Regular {
    /// `None` unless both are regular, and the memory's loops can be cut to the file's dimensions.
    pub fn new(file: &Layout, memory: &Layout, arrays: &Arrays) -> Option<Self> {
        let dimensions = dimensions(file, memory, arrays)?;
        Some(Self { dimensions, memory_origin: memory.origin, is_at_a_chunk: None })
    }
}

fn dimensions(file: &Layout, memory: &Layout, arrays: &Arrays) -> Option<Vec<Dimension>> {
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

impl Way for Regular {
    fn advance(&mut self, arrays: &Arrays, chunk: &mut Chunk) -> Result<bool, OutOfMemory> {
        let has_more = (self.is_at_a_chunk)
            .is_none_or(|is| is && self.dimensions.iter_mut().any(Dimension::advance));
        (self.is_at_a_chunk, chunk.count) = (Some(has_more), 1);
        for (along, at) in self.dimensions.iter().zip(chunk.origin.iter_mut().rev()) {
            *at = along.origin;
            chunk.count *= along.numbers.end - along.numbers.start;
        }
        chunk.is_whole = chunk.count == arrays.inside(&chunk.origin);
        Ok(has_more)
    }

    fn place(&self, _: (&Arrays, &Chunk), side: ChunkSide) -> Result<Placed, OutOfMemory> {
        let start = if side == ChunkSide::Memory { self.memory_origin } else { 0 };
        let (mut placed, mut chunk_pitch) = ((start, Node::run(1)), 1);
        for along in &self.dimensions {
            let (loops, pitch, skipped) = match side {
                ChunkSide::Chunk => {
                    (&along.in_file, chunk_pitch, along.start.wrapping_sub(along.origin))
                }
                ChunkSide::Memory => (&along.in_memory, 1, 0),
            };
            placed.0 = placed.0.wrapping_add(skipped.wrapping_mul(pitch));
            let (mut joined, some) = (Joined::default(), along.numbers.clone());
            repeat_some(placed, (loops, along.count), some, pitch, &mut joined)?;
            (placed, chunk_pitch) = (joined.finish()?, chunk_pitch * along.chunk);
        }
        Ok(placed)
    }

    fn start_when_full(&self, _: &Chunk) -> Option<u64> {
        self.dimensions.iter().try_fold(self.memory_origin, |start, along| {
            match along.in_memory[..] {
                [] => Some(start),
                [Loop { stride, .. }] => Some(start + along.numbers.start * stride),
                _ => None,
            }
        })
    }

    fn chunks_at_most(&self, _: &Arrays) -> Result<u64, OutOfMemory> {
        Ok(self.dimensions.iter().map(Dimension::chunks_at_most).product())
    }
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
