//! Splits two regular selections one dimension at a time, so that no run is visited.

use super::{Arrays, ChunkPiece, Dims};
use crate::layout::Layout;
use crate::layout::irregular::Sequence;
use crate::layout::lower::Placed;
use crate::layout::node::Node;
use crate::memory::OutOfMemory;
use smallvec::SmallVec;
use std::ops::Range;

/// Counts and strides, innermost first. They number the places that they reach, in rising order.
type Loops = SmallVec<[(u64, u64); 2]>;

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

pub struct Pieces {
    /// Innermost first.
    dimensions: Vec<Dimension>,
    memory_origin: u64,
    is_finished: bool,
}

impl Pieces {
    /// `None` unless both are regular, and the memory's loops can be cut to the file's dimensions.
    pub fn new(file: &Layout, memory: &Layout, arrays: &Arrays) -> Option<Self> {
        if file.count() == 0 {
            return None;
        }
        let innermost_last = |layout: &Layout| {
            let mut loops: SmallVec<[_; 8]> = layout.root.counts_and_strides()?.collect();
            loops.reverse();
            Some(loops)
        };
        let (mut file_loops, mut memory_loops) = (innermost_last(file)?, innermost_last(memory)?);
        let mut dimensions = Vec::with_capacity(arrays.file.len());
        let mut pitch = 1;
        for (&size, &chunk) in arrays.file.iter().zip(&arrays.chunk).rev() {
            let start = file.origin / pitch % size;
            let in_file = take_dimension(&mut file_loops, start, size, pitch)?;
            let count = places(&in_file);
            let in_memory = take_places(&mut memory_loops, count)?;
            let mut dimension =
                Dimension { start, count, chunk, in_file, in_memory, origin: 0, numbers: 0..0 };
            dimension.enter_chunk_of(0);
            dimensions.push(dimension);
            pitch *= size;
        }
        Some(Self { dimensions, memory_origin: memory.origin, is_finished: false })
    }

    pub fn next(&mut self, arrays: &Arrays) -> Option<Result<ChunkPiece, OutOfMemory>> {
        if self.is_finished {
            return None;
        }
        let piece = self.piece(arrays);
        self.is_finished = !self.dimensions.iter_mut().any(Dimension::advance);
        Some(piece)
    }

    fn piece(&self, arrays: &Arrays) -> Result<ChunkPiece, OutOfMemory> {
        let (mut chunk, mut memory) = ((0u64, Node::run(1)), (self.memory_origin, Node::run(1)));
        let mut pitch = 1;
        for dimension in &self.dimensions {
            let Dimension { start, origin, in_file, in_memory, numbers, .. } = dimension;
            chunk.0 = chunk.0.wrapping_add(start.wrapping_sub(*origin).wrapping_mul(pitch));
            chunk = repeat_at(chunk, in_file, pitch, numbers.clone())?;
            memory = repeat_at(memory, in_memory, 1, numbers.clone())?;
            pitch *= dimension.chunk;
        }
        let origin: Dims = self.dimensions.iter().rev().map(|along| along.origin).collect();
        let is_whole = chunk.1.count == arrays.elements_inside(&origin);
        Ok(arrays.piece(origin, is_whole, chunk, memory))
    }
}

impl Dimension {
    /// Moves to the next chunk that is touched. After the last, it starts again and gives false.
    fn advance(&mut self) -> bool {
        let has_more = self.numbers.end < self.count;
        self.enter_chunk_of(if has_more { self.numbers.end } else { 0 });
        has_more
    }

    fn enter_chunk_of(&mut self, number: u64) {
        let (mut coordinate, mut rest) = (self.start, number);
        for &(count, stride) in &self.in_file {
            coordinate += rest % count * stride;
            rest /= count;
        }
        self.origin = coordinate - coordinate % self.chunk;
        self.numbers = number..self.number_at_or_below(self.origin + self.chunk - 1) + 1;
    }

    fn number_at_or_below(&self, coordinate: u64) -> u64 {
        let mut rest = coordinate - self.start;
        self.in_file.iter().rev().fold(0, |number, &(count, stride)| {
            let turn = (rest / stride).min(count - 1);
            rest -= turn * stride;
            number * count + turn
        })
    }
}

fn places(loops: &[(u64, u64)]) -> u64 {
    loops.iter().map(|(count, _)| count).product()
}

/// Takes the loops that move along one dimension, and undoes their fusion with the next one.
fn take_dimension(
    loops: &mut SmallVec<[(u64, u64); 8]>,
    start: u64,
    size: u64,
    pitch: u64,
) -> Option<Loops> {
    let (mut taken, mut room) = (Loops::new(), size - 1 - start);
    while let Some(&(count, stride)) = loops.last().filter(|(_, stride)| *stride < size * pitch) {
        let step = stride / pitch;
        let here = count.min(room / step.max(1) + 1);
        let carries_over = here * step == size && count.is_multiple_of(here);
        if !stride.is_multiple_of(pitch) || here < count && !carries_over {
            return None;
        }
        loops.pop();
        if here < count {
            loops.push((count / here, size * pitch));
        }
        taken.push((here, step));
        room -= (here - 1) * step;
    }
    Some(taken)
}

/// Takes the innermost loops that reach `wanted` places, cutting the last if need be.
fn take_places(loops: &mut SmallVec<[(u64, u64); 8]>, mut wanted: u64) -> Option<Loops> {
    let mut taken = Loops::new();
    while wanted > 1 {
        let (count, stride) = loops.pop()?;
        let here = count.min(wanted);
        if !count.max(wanted).is_multiple_of(here) {
            return None;
        }
        if here < count {
            loops.push((count / here, stride * here));
        }
        taken.push((here, stride));
        wanted /= here;
    }
    Some(taken)
}

/// Repeats `inner` at the places of `loops` that have these `numbers`. Offsets wrap, as the places
/// before the chunk have none in it.
fn repeat_at(
    inner: Placed,
    loops: &[(u64, u64)],
    pitch: u64,
    numbers: Range<u64>,
) -> Result<Placed, OutOfMemory> {
    let Some((&(_, stride), inside)) = loops.split_last() else { return Ok(inner) };
    let (each, stride) = (places(inside), stride.wrapping_mul(pitch));
    let at_turn =
        |(offset, node): Placed, turn: u64| (offset.wrapping_add(turn.wrapping_mul(stride)), node);
    let part_of_turn = |inner, numbers: Range<u64>| {
        let turn = numbers.start / each;
        let within = numbers.start - turn * each..numbers.end - turn * each;
        repeat_at(at_turn(inner, turn), inside, pitch, within)
    };
    let whole = numbers.start.div_ceil(each)..numbers.end / each;
    let whole_turns = |inner| {
        let (offset, mut node) = at_turn(inner, whole.start);
        for &(count, stride) in inside {
            node.repeat(count, stride * pitch);
        }
        node.repeat(whole.end - whole.start, stride);
        (offset, node)
    };
    let (head, tail) = (numbers.start..whole.start * each, whole.end * each..numbers.end);
    if head.is_empty() && tail.is_empty() {
        return Ok(whole_turns(inner));
    }
    if numbers.start / each == (numbers.end - 1) / each {
        return part_of_turn(inner, numbers);
    }
    let parts = [
        (!head.is_empty()).then(|| part_of_turn(inner.clone(), head)),
        (!whole.is_empty()).then(|| Ok(whole_turns(inner.clone()))),
        (!tail.is_empty()).then(|| part_of_turn(inner, tail)),
    ];
    let mut sequence = Sequence::default();
    for part in parts.into_iter().flatten() {
        let (offset, node) = part?;
        sequence.push(offset, node)?;
    }
    sequence.finish()
}
