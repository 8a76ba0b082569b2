//! Reads a dataset box by box: a chunk, or a stretch of contiguous storage. Each is brought into a
//! buffer, and a transfer takes its selected elements from there.

mod boxes;
mod chunked;
mod contiguous;
mod crew;
mod filters;
mod kept;
mod route;

pub use filters::Filters;
pub use kept::Kept;

use super::conversion::Faithful;
use super::gain::{self, Picoseconds};
use super::stop::{Reason, Result, require};
use super::{Call, Direction, Sides, attempt, properties};
use crate::hosted::datatype::{self, with_id};
use h5slab_engine::convert::{Conversion, Hooks};
use h5slab_engine::datatype::Datatype;
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::{ChunkPiece, ChunkSplit, split_by_chunks};
use h5slab_engine::memory::{OutOfMemory, TryGrow};
use h5slab_engine::plan::{self, Transfer};

/// Gives the bytes that it put in memory.
///
/// # Safety
/// As for `H5Dread`.
#[inline(always)]
pub unsafe fn read(call: &Call) -> Result<u64> {
    attempt(call, Direction::Read, |entry, files, sides| {
        let (stored, wanted) = (&entry.described.datatype, &datatype::import(call.mem_type)?);
        let faithful = match stored == wanted {
            true => Faithful::copy(stored.size()),
            false => with_id(stored, |id| {
                Ok(Faithful::between(((stored, wanted), (id, call.mem_type))))
            })??,
        };
        let Sides { memory, extent, .. } = sides;
        plan::check_size(extent.elements(), stored.size())?;
        let read = Read {
            call,
            sides,
            stored,
            gain: gain::in_moving(sides, faithful.gain),
            target: Target {
                buffer: call.buf.cast(),
                bytes: memory.count().saturating_mul(wanted.size() as u64),
                conversion: &faithful.conversion,
            },
        };
        // Which value a repeated point gets depends on the host's order.
        require(!memory.has_points() || memory.distinct()? == memory.count(), Reason::Selection)?;
        match &entry.described.chunks {
            Some(chunks) => chunked::read(&read, chunks, &mut entry.kept, files),
            None => contiguous::read(&read, files),
        }
    })
}

/// One exists only while the buffer of its call may be written.
struct Read<'a> {
    call: &'a Call,
    sides: &'a Sides,
    stored: &'a Datatype,
    /// By selecting and converting.
    gain: Picoseconds,
    target: Target<'a>,
}

impl Read<'_> {
    fn selected_bytes(&self) -> u64 {
        self.sides.file.count().saturating_mul(self.stored.size() as u64)
    }

    fn split(&self, box_dims: &[u64]) -> Result<ChunkSplit> {
        let Sides { file, memory, .. } = self.sides;
        properties::check(self.call.dxpl, self.target.conversion)?;
        Ok(split_by_chunks(file, memory, box_dims)?)
    }
}

/// Empties a buffer, and gives it room for `bytes` without doubling it.
fn make_way(buffer: &mut Vec<u8>, bytes: usize) -> std::result::Result<*mut u8, OutOfMemory> {
    if buffer.capacity() < bytes {
        *buffer = Vec::new();
    }
    buffer.clear();
    buffer.make_room(bytes)?;
    Ok(buffer.as_mut_ptr())
}

/// The caller's buffer.
struct Target<'a> {
    buffer: *mut u8,
    /// How many the read writes.
    bytes: u64,
    conversion: &'a Conversion,
}

// SAFETY: no two pieces share an element of the buffer, and the read waits for its threads.
unsafe impl Sync for Target<'_> {}

impl Target<'_> {
    /// Takes a piece of this read from `bytes`, which start with element `first` of its box.
    fn take(&self, piece: &ChunkPiece, bytes: &[u8], first: u64) -> Result<()> {
        let (size, bounds) = (self.conversion.src_size(), piece.in_chunk.bounds());
        assert!(first <= bounds.start && (bounds.end - first) as usize * size <= bytes.len());
        let sides = plan::Sides::Between { src: &piece.in_chunk, dst: &piece.in_memory };
        // SAFETY: the bytes hold the selected elements.
        unsafe { self.run(sides, bytes.as_ptr().wrapping_sub(first as usize * size)) }
    }

    /// Takes a piece of this read from its elements, one after the other.
    fn take_packed(&self, piece: &ChunkPiece, bytes: &[u8]) -> Result<()> {
        assert_eq!(bytes.len(), piece.in_memory.count() as usize * self.conversion.src_size());
        // SAFETY: the bytes hold them all.
        unsafe { self.run(plan::Sides::Scatter { dst: &piece.in_memory }, bytes.as_ptr()) }
    }

    /// Where the stored bytes of a piece's elements belong as they are, if that is one stretch.
    fn stretch(&self, piece: &ChunkPiece) -> Option<*mut u8> {
        let start = piece.in_memory.bounds().start as usize * self.conversion.dst_size();
        let is_one = self.conversion.is_copy() && piece.in_memory.runs() == 1;
        is_one.then(|| self.buffer.wrapping_add(start))
    }

    /// # Safety
    /// `src` is a buffer of ours that holds the source, and the destination is a piece of this read.
    unsafe fn run(&self, sides: plan::Sides, src: *const u8) -> Result<()> {
        let transfer = Transfer::new(sides, self.conversion, Hooks::none(), Simd::current())?;
        // SAFETY: the caller of the read vouches for the memory's selection.
        Ok(unsafe { transfer.run_as_part(src, self.buffer, self.bytes) }?)
    }
}
