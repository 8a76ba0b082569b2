//! Splits the selections of a read or a write by chunk.

use super::abi::*;
use super::memory::Memories;
use super::options::read_options;
use super::plan::Shifted;
use super::resolve::{Elements, with_described_sides};
use crate::abi::{herr_t, hid_t, hsize_t};
use crate::failure::{Failure, Result, check_callback};
use crate::host::{Host, enter};
use crate::{Library, argument};
use core::ffi::{c_int, c_void};
use h5slab_engine::convert::Conversion;
use h5slab_engine::layout::{Chunk, ChunkSide, ChunkSplit, Layout, SplitError, split_by_chunks};
use h5slab_engine::plan::{Plan, Sides};
use h5slab_engine::space::MAX_RANK;
use parking_lot::Mutex;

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
        let mut split = split(file_space, mem_space, chunk_dims)?;
        while split.chunks.advance()? {
            let Chunk { origin, count, is_whole } = split.chunks.chunk();
            let chunk = h5slab_chunk_t {
                origin: origin.as_ptr(),
                count: *count,
                is_whole: (*is_whole).into(),
                piece: (&raw const split).cast(),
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

/// What a chunk's `piece` points to.
struct Split {
    chunks: ChunkSplit,
    /// For each pair of sides.
    models: Mutex<[[Option<Model>; 3]; 3]>,
}

/// The plan of a full chunk, which serves for the others.
struct Model {
    plan: Plan,
    conversion: Conversion,
    starts: [u64; 2],
}

fn split(file_space: hid_t, mem_space: hid_t, chunk_dims: &[u64]) -> Result<Split> {
    with_described_sides((file_space, "file_space"), (mem_space, "mem_space"), |sides| {
        let block = |other: &Layout| Layout::contiguous(other.count());
        let (file, memory) = match sides {
            Sides::Between { src, dst } => (src, dst),
            Sides::Gather { src } => (src, &block(src)),
            Sides::Scatter { dst } => (&block(dst), dst),
        };
        let chunks = split_by_chunks(file, memory, chunk_dims).map_err(|error| match error {
            SplitError::OutOfMemory(error) => error.into(),
            _ => Failure::bad_value(error),
        })?;
        Ok(Split { chunks, models: Default::default() })
    })
}

impl Split {
    /// # Safety
    /// `chunk` is null, or a callback that is still running was given it.
    unsafe fn of<'a>(chunk: *const h5slab_chunk_t) -> Result<&'a Self> {
        argument::buffer(chunk, "chunk")?;
        // SAFETY: the split waits for its callback.
        unsafe { (*chunk).piece.cast::<Self>().as_ref() }
            .ok_or_else(|| argument::null("chunk->piece"))
    }

    fn plan(
        &self,
        sides: [Option<ChunkSide>; 2],
        elements: &Elements,
        memories: Memories,
    ) -> Result<Plan> {
        let layout = |side: Option<_>| side.map(|side| self.chunks.layout(side)).transpose();
        let (src, dst) = (layout(sides[0])?, layout(sides[1])?);
        let sides = Sides::of(src.as_ref(), dst.as_ref()).ok_or_else(|| {
            Failure::bad_value("src_side and dst_side are both H5SLAB_SIDE_PACKED; only one may be")
        })?;
        memories.place(sides, elements.sizes(), |sides| Ok(elements.between(sides)?.into()))
    }

    /// [`Self::plan`], or that of an earlier chunk if only the place differs.
    #[inline(always)]
    fn shared_plan(
        &self,
        sides: [Option<ChunkSide>; 2],
        elements: &Elements,
        memories: Memories,
    ) -> Result<Shifted> {
        let start = |side: Option<_>| side.map_or(Some(0), |side| self.chunks.start_of_full(side));
        if let (Some(src), Some(dst)) = (start(sides[0]), start(sides[1]))
            && let Elements::Converted(conversion, hooks) = elements
            && hooks.handler().is_none()
            && !conversion.allocates()
            && memories.are_plain()
        {
            let [from, to] = sides.map(|side| side.map_or(2, |side| side as usize));
            let model = &mut self.models.lock()[from][to];
            model.take_if(|model| !model.conversion.is_plainly(conversion));
            let Model { plan, starts, .. } = match model {
                Some(model) => model,
                None => {
                    let (plan, conversion) =
                        (self.plan(sides, elements, memories)?, conversion.clone());
                    model.insert(Model { plan, conversion, starts: [src, dst] })
                }
            };
            let by = [src.wrapping_sub(starts[0]), dst.wrapping_sub(starts[1])];
            return Ok(Shifted { unshifted: plan.clone(), by });
        }
        Ok(Shifted { unshifted: self.plan(sides, elements, memories)?, by: [0; 2] })
    }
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
        // SAFETY: the caller's promise.
        let split = unsafe { Split::of(chunk)? };
        let sides = [side_of(src_side, "src_side")?, side_of(dst_side, "dst_side")?];
        // SAFETY: the caller's struct is as large as it says.
        let options = unsafe { read_options(options)? };
        let elements = Elements::with_options(src_type, dst_type, &options)?;
        // SAFETY: the options' pointers lead to their arrays.
        let memories = unsafe { Memories::of(&options) };
        split.shared_plan(sides, &elements, memories)?.keep()
    })
}

/// Makes a dataspace of one `side` of `chunk`, which selects the chunk's elements in the order of its
/// plans. For `H5SLAB_SIDE_CHUNK` it has the chunk's full dimensions, and coordinates count from
/// the chunk's origin. Hyperslabs give hyperslabs, and one that is regular if the part is. Call it
/// while the callback that was given `chunk` runs, and close the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_chunk_space(chunk: *const h5slab_chunk_t, side: c_int) -> hid_t {
    enter(c"h5slab_chunk_space", -1, || {
        // SAFETY: the caller's promise.
        let split = unsafe { Split::of(chunk)? };
        let Some(side) = side_of(side, "side")? else {
            return Library::create_space(&[split.chunks.chunk().count]);
        };
        Library::create_selection(split.chunks.selection(side)?)
    })
}

/// `None` for the packed one.
fn side_of(side: c_int, name: &str) -> Result<Option<ChunkSide>> {
    match side {
        H5SLAB_SIDE_CHUNK => Ok(Some(ChunkSide::Chunk)),
        H5SLAB_SIDE_MEMORY => Ok(Some(ChunkSide::Memory)),
        H5SLAB_SIDE_PACKED => Ok(None),
        _ => Err(Failure::bad_value(format_args!(
            "{name} is {side}; it must be H5SLAB_SIDE_CHUNK, H5SLAB_SIDE_MEMORY or H5SLAB_SIDE_PACKED"
        ))),
    }
}
