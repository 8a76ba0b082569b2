//! Splits the selections of a read or a write by chunk.

use super::abi::*;
use super::memory::Memories;
use super::options::read_options;
use super::plan::keep;
use super::resolve::{Elements, with_named_sides};
use crate::abi::{herr_t, hid_t, hsize_t};
use crate::argument;
use crate::failure::{Failure, Result, check_callback};
use crate::host::enter;
use core::ffi::{c_int, c_void};
use h5slab_engine::layout::{ChunkPiece, ChunkSplit, Layout, SplitError, split_by_chunks};
use h5slab_engine::plan::Sides;
use h5slab_engine::space::MAX_RANK;

/// Splits a pair of selections by the chunks of `file_space`, whose `rank` dimensions are
/// `chunk_dims`, and calls `op` once for each chunk with a selected element, in the row-major order
/// of the chunks. The k-th element of `file_space` pairs with the k-th of `mem_space`, and keeps its
/// order within its chunk. One of the spaces may be `H5S_ALL`, the other's extent and selection, or
/// `H5S_BLOCK`, a one-dimensional array of the selected elements. The spaces are read before the
/// first call of `op`. If `op` returns a positive value, the walk stops and returns it; a negative
/// one is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_split_by_chunk(
    file_space: hid_t,
    mem_space: hid_t,
    rank: c_int,
    chunk_dims: *const hsize_t,
    op: h5slab_chunk_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"h5slab_split_by_chunk", -1, || {
        let op = op.ok_or_else(|| argument::null("op"))?;
        let chunk_dims = match usize::try_from(rank) {
            Ok(0) => &[],
            // SAFETY: the caller's array has `rank` values.
            Ok(rank @ ..=MAX_RANK) => unsafe { argument::array(chunk_dims, rank, "chunk_dims")? },
            _ => {
                return Err(Failure::bad_value(format_args!(
                    "rank is {rank}; it must be from 0 to {MAX_RANK}"
                )));
            }
        };
        for piece in split(file_space, mem_space, chunk_dims)? {
            let piece = piece?;
            let chunk = h5slab_chunk_t {
                origin: piece.origin.as_ptr(),
                count: piece.in_chunk.count(),
                is_whole: piece.is_whole.into(),
                piece: (&raw const piece).cast(),
            };
            // SAFETY: the caller vouches for the callback.
            let returned = check_callback(unsafe { op(&chunk, op_data) })?;
            if returned > 0 {
                return Ok(returned);
            }
        }
        Ok(0)
    })
}

fn split(file_space: hid_t, mem_space: hid_t, chunk_dims: &[u64]) -> Result<ChunkSplit> {
    with_named_sides((file_space, "file_space"), (mem_space, "mem_space"), |sides| {
        let block = |other: &Layout| Layout::contiguous(other.count());
        let (file, memory) = match sides {
            Sides::Between { src, dst } => (src, dst),
            Sides::Gather { src } => (src, &block(src)),
            Sides::Scatter { dst } => (&block(dst), dst),
        };
        split_by_chunks(file, memory, chunk_dims).map_err(|error| match error {
            SplitError::OutOfMemory(error) => error.into(),
            _ => Failure::bad_value(error),
        })
    })
}

/// Makes a plan that moves the selected elements of `chunk` from `src_side` to `dst_side`, each of
/// which is `H5SLAB_SIDE_CHUNK`, `H5SLAB_SIDE_MEMORY` or, on one side only, `H5SLAB_SIDE_PACKED`.
/// All plans of a chunk take its elements in the same order. Call it while the callback that was
/// given `chunk` runs; the plan lasts until `H5Dplan_close`. A null `options` gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_chunk_plan(
    chunk: *const h5slab_chunk_t,
    src_side: c_int,
    src_type: hid_t,
    dst_side: c_int,
    dst_type: hid_t,
    options: *const h5slab_plan_options_t,
) -> hid_t {
    enter(c"h5slab_chunk_plan", -1, || {
        argument::buffer(chunk, "chunk")?;
        // SAFETY: a callback that is still running was given `chunk`, so its piece is alive.
        let piece = unsafe { (*chunk).piece.cast::<ChunkPiece>().as_ref() };
        let piece = piece.ok_or_else(|| argument::null("chunk->piece"))?;
        let (src, dst) = (side(piece, src_side, "src_side")?, side(piece, dst_side, "dst_side")?);
        let sides = Sides::of(src, dst).ok_or_else(|| {
            Failure::bad_value("src_side and dst_side are both H5SLAB_SIDE_PACKED; only one may be")
        })?;
        // SAFETY: the caller's struct is as large as it says.
        let options = unsafe { read_options(options)? };
        let elements = Elements::with_options(src_type, dst_type, &options)?;
        // SAFETY: the options' pointers lead to their arrays.
        let memories = unsafe { Memories::of(&options) };
        memories.place(sides, elements.sizes(), |sides| keep(elements.between(sides)?))
    })
}

fn side<'a>(piece: &'a ChunkPiece, side: c_int, name: &str) -> Result<Option<&'a Layout>> {
    match side {
        H5SLAB_SIDE_CHUNK => Ok(Some(&piece.in_chunk)),
        H5SLAB_SIDE_MEMORY => Ok(Some(&piece.in_memory)),
        H5SLAB_SIDE_PACKED => Ok(None),
        _ => Err(Failure::bad_value(format_args!(
            "{name} is {side}; it must be H5SLAB_SIDE_CHUNK, H5SLAB_SIDE_MEMORY or H5SLAB_SIDE_PACKED"
        ))),
    }
}
