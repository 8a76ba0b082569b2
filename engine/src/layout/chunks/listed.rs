//! Splits any two selections: walks their runs together, and deals them out to the chunks.

use super::{Arrays, Chunk, ChunkSide, Way};
use crate::layout::irregular::Sequence;
use crate::layout::listed::rebase;
use crate::layout::lower::{self, Placed};
use crate::layout::node::PointOffsets;
use crate::layout::{Layout, RunReader};
use crate::memory::{OutOfMemory, TryGrow, with_room};
use smallvec::SmallVec;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A list of points starts with room for so many.
const FIRST_ROOM: usize = 16;
const RECENT: usize = 64;

/// Collects one side of a piece.
pub trait Side: Default + Send + 'static {
    fn add(&mut self, offset: u64, len: u64) -> Result<(), OutOfMemory>;
    fn lower(self) -> Result<Placed, OutOfMemory>;
}

/// Runs in rising order.
impl Side for Sequence {
    #[inline(always)]
    fn add(&mut self, offset: u64, len: u64) -> Result<(), OutOfMemory> {
        self.push_run(offset, len)
    }

    fn lower(self) -> Result<Placed, OutOfMemory> {
        self.finish()
    }
}

/// Offsets in any order, perhaps repeated. Narrow ones halve the traffic, and are the table itself.
macro_rules! point_sides {
    ($($offset:ty: $kind:ident),*) => {$(
        impl Side for Vec<$offset> {
            #[inline(always)]
            fn add(&mut self, offset: u64, len: u64) -> Result<(), OutOfMemory> {
                if self.capacity() - self.len() < len as usize {
                    self.make_room((len as usize).max(FIRST_ROOM))?;
                }
                self.push(offset as _);
                (offset + 1..offset + len).for_each(|offset| self.push(offset as _));
                Ok(())
            }

            fn lower(mut self) -> Result<Placed, OutOfMemory> {
                let (low, high) = rebase(&mut self).expect("a share has an element");
                Ok((low, lower::point_node(PointOffsets::$kind(self), 1, high - low + 1)))
            }
        }
    )*};
}
point_sides!(u32: Narrow, u64: Wide);

#[derive(Default)]
struct Share<S> {
    /// The chunk's place in the row-major order of all chunks.
    number: u64,
    in_chunk: S,
    in_memory: S,
}

#[derive(Default)]
pub struct Listed<S> {
    /// Those of the chunks to come.
    shares: std::vec::IntoIter<Share<S>>,
    /// The current chunk's, by [`ChunkSide`].
    sides: Option<[Placed; 2]>,
}

impl<S: Side> Way for Listed<S> {
    fn advance(&mut self, arrays: &Arrays, chunk: &mut Chunk) -> Result<bool, OutOfMemory> {
        let Some(Share { mut number, in_chunk, in_memory }) = self.shares.next() else {
            return Ok(false);
        };
        let sizes = arrays.file.iter().zip(&arrays.chunk);
        for (at, (size, &step)) in chunk.origin.iter_mut().zip(sizes).rev() {
            let chunks = size.div_ceil(step);
            (*at, number) = (step * (number % chunks), number / chunks);
        }
        let [(_, node), _] = self.sides.insert([in_chunk.lower()?, in_memory.lower()?]);
        let inside = arrays.inside(&chunk.origin);
        chunk.count = node.count;
        chunk.is_whole = node.count >= inside && node.distinct()? == inside;
        Ok(true)
    }

    fn place(&self, _: (&Arrays, &Chunk), side: ChunkSide) -> Result<Placed, OutOfMemory> {
        Ok(self.sides.as_ref().expect("it is at a chunk")[side as usize].clone())
    }

    fn chunks_at_most(&self, _: &Arrays) -> Result<u64, OutOfMemory> {
        Ok(self.shares.len() as u64)
    }
}

impl<S: Side> Listed<S> {
    pub fn new(file: &Layout, memory: &Layout, arrays: &Arrays) -> Result<Self, OutOfMemory> {
        let (mut finder, all) = (ChunkFinder::new(arrays), 0..file.count());
        let mut partner = RunReader::new(memory, all.clone());
        let mut shares = Shares::<S> {
            list: Vec::new(),
            places: HashMap::default(),
            recent: [(u64::MAX, 0); _],
        };
        file.walk(all, |batch| {
            batch.each_run(|mut offset, len| {
                let end = offset + len;
                while offset < end {
                    let (number, within, room) = finder.locate(offset);
                    let (in_memory, len) = partner.take(room.min(end - offset));
                    let share = shares.of(number)?;
                    share.in_chunk.add(within, len)?;
                    share.in_memory.add(in_memory, len)?;
                    offset += len;
                }
                Ok(())
            })
        })?;
        shares.list.sort_unstable_by_key(|share| share.number);
        Ok(Self { shares: shares.list.into_iter(), sides: None })
    }
}

/// The shares of the chunks met so far.
struct Shares<S> {
    list: Vec<Share<S>>,
    places: HashMap<u64, usize, BuildHasherDefault<NumberHasher>>,
    /// Some numbers with their places, which spares most lookups.
    recent: [(u64, usize); RECENT],
}

impl<S: Side> Shares<S> {
    #[inline(always)]
    fn of(&mut self, number: u64) -> Result<&mut Share<S>, OutOfMemory> {
        let slot = number as usize % RECENT;
        if self.recent[slot].0 != number {
            let place = self.places.get(&number).copied();
            self.recent[slot] = (number, place.map_or_else(|| self.open(number), Ok)?);
        }
        Ok(&mut self.list[self.recent[slot].1])
    }

    #[cold]
    fn open(&mut self, number: u64) -> Result<usize, OutOfMemory> {
        let (place, places) = (self.list.len(), with_room(&mut self.places)?);
        self.list.try_push(Share { number, ..Share::default() })?;
        places.insert(number, place);
        Ok(place)
    }
}

/// One multiplication, because the standard hash would cost more than all else that a run needs.
#[derive(Default)]
struct NumberHasher(u64);

impl Hasher for NumberHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn write_u64(&mut self, number: u64) {
        let product = u128::from(self.0 ^ number) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// Finds the chunk of an offset in the file. It remembers the row, so that a step within one
/// needs a single division.
struct ChunkFinder {
    /// The sizes of the file and of a chunk along a row.
    width: u64,
    chunk_width: u64,
    /// Innermost first.
    outer: SmallVec<[Outer; 4]>,
    /// For the row's first element: its offset, its chunk's number, and its offset in that chunk.
    row_start: u64,
    row_number: u64,
    row_within: u64,
}

struct Outer {
    size: u64,
    chunk: u64,
    number_pitch: u64,
    within_pitch: u64,
}

impl ChunkFinder {
    fn new(arrays: &Arrays) -> Self {
        let mut sizes = arrays.file.iter().zip(&arrays.chunk).rev();
        // Rows that are as long in the chunk as in the file join, so that no run is cut at them.
        let (mut width, mut chunk_width) = (1, 1);
        while width == chunk_width
            && let Some((size, chunk)) = sizes.next()
        {
            (width, chunk_width) = (width * size, chunk_width * chunk);
        }
        let mut pitches = (width.div_ceil(chunk_width), chunk_width);
        let outer = sizes.map(|(&size, &chunk)| {
            let (number_pitch, within_pitch) = pitches;
            pitches = (number_pitch * size.div_ceil(chunk), within_pitch * chunk);
            Outer { size, chunk, number_pitch, within_pitch }
        });
        let outer = outer.collect();
        Self { width, chunk_width, outer, row_start: 0, row_number: 0, row_within: 0 }
    }

    /// The chunk's number, the offset in it, and how many elements are contiguous in both arrays.
    #[inline(always)]
    fn locate(&mut self, offset: u64) -> (u64, u64, u64) {
        if offset.wrapping_sub(self.row_start) >= self.width {
            self.enter_row(offset / self.width);
        }
        let column = offset - self.row_start;
        let (across, within) = (column / self.chunk_width, column % self.chunk_width);
        let room = (self.chunk_width - within).min(self.width - column);
        (self.row_number + across, self.row_within + within, room)
    }

    fn enter_row(&mut self, mut row: u64) {
        (self.row_start, self.row_number, self.row_within) = (row * self.width, 0, 0);
        for &Outer { size, chunk, number_pitch, within_pitch } in &self.outer {
            let at;
            (row, at) = if row < size { (0, row) } else { (row / size, row % size) };
            self.row_number += at / chunk * number_pitch;
            self.row_within += at % chunk * within_pitch;
        }
    }
}
