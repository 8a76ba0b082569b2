//! Splits a pair of selections by the chunks of one of them, in one pass. Only the chunks that are
//! touched are ever looked at.

mod listed;
mod regular;

use super::Layout;
use super::lower::Placed;
use crate::memory::OutOfMemory;
use crate::notation::Dimension;
use smallvec::SmallVec;

type Dims = SmallVec<[u64; 4]>;

/// Why a pair of selections cannot be split.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SplitError {
    #[error("the chunk has rank {chunk} but the file's dataspace has rank {file}")]
    RankMismatch { chunk: usize, file: usize },
    #[error("dimension {dimension} of the chunk is 0; it must be at least 1")]
    EmptyChunk { dimension: Dimension },
    #[error("the number of elements in a chunk overflows: the limit is {}", i64::MAX)]
    ChunkTooLarge,
    #[error(
        "the file selects {file} elements but the memory selects {memory}; the counts must be equal"
    )]
    UnequalCounts { file: u64, memory: u64 },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// The selected elements that lie in one chunk, in the order of the selections.
#[derive(Clone, Debug)]
pub struct ChunkPiece {
    /// The coordinates of the chunk's first element.
    pub origin: Dims,
    /// Whether every element of the chunk that lies within the extent is selected.
    pub is_whole: bool,
    /// In an array of the chunk's full dimensions, even at the edge of the extent.
    pub in_chunk: Layout,
    pub in_memory: Layout,
}

/// The pieces of a pair of selections, in the row-major order of their chunks. Its `size_hint` has an
/// upper bound.
pub type ChunkSplit = Box<dyn Iterator<Item = Result<ChunkPiece, OutOfMemory>> + Send>;

/// Pairs the k-th element of `file` with the k-th of `memory`.
pub fn split_by_chunks(
    file: &Layout,
    memory: &Layout,
    chunk_dims: &[u64],
) -> Result<ChunkSplit, SplitError> {
    let arrays = Arrays::new(file, memory, chunk_dims)?;
    Ok(if file.count() == 0 {
        Box::new(std::iter::empty())
    } else if let Some(dimensions) = regular::dimensions(file, memory, &arrays) {
        regular::pieces(dimensions, memory.origin, arrays)
    } else if file.has_points() || memory.has_points() {
        match u32::try_from(arrays.chunk_elements.max(memory.end)) {
            Ok(_) => listed::pieces::<Vec<u32>>(file, memory, arrays)?,
            Err(_) => listed::pieces::<Vec<u64>>(file, memory, arrays)?,
        }
    } else {
        listed::pieces::<super::irregular::Sequence>(file, memory, arrays)?
    })
}

/// About how many runs [`split_by_chunks`] would list, beyond those that the layouts list already.
pub fn splitting_spells_out(file: &Layout, memory: &Layout, chunk_dims: &[u64]) -> u64 {
    match Arrays::new(file, memory, chunk_dims) {
        Ok(arrays) if file.count() > 0 && regular::dimensions(file, memory, &arrays).is_none() => {
            let runs = match file.has_points() || memory.has_points() {
                true => file.count(),
                false => file.runs().max(memory.runs()).max(file.count() / arrays.longest_run()),
            };
            let listed = |side: &Layout| if side.has_points() { runs } else { side.listed_runs() };
            runs.saturating_sub(listed(file).max(listed(memory)))
        }
        _ => 0,
    }
}

/// The shapes of the three arrays.
struct Arrays {
    file: Dims,
    chunk: Dims,
    chunk_elements: u64,
    memory: Dims,
    memory_elements: u64,
}

impl Arrays {
    fn new(file: &Layout, memory: &Layout, chunk: &[u64]) -> Result<Self, SplitError> {
        if chunk.len() != file.dims.len() {
            return Err(SplitError::RankMismatch { chunk: chunk.len(), file: file.dims.len() });
        }
        if let Some(index) = chunk.iter().position(|&size| size == 0) {
            return Err(SplitError::EmptyChunk { dimension: Dimension::new(index, chunk.len()) });
        }
        let product = chunk.iter().try_fold(1u64, |product, &size| product.checked_mul(size));
        let chunk_elements = product
            .filter(|&elements| i64::try_from(elements).is_ok())
            .ok_or(SplitError::ChunkTooLarge)?;
        if file.count() != memory.count() {
            return Err(SplitError::UnequalCounts { file: file.count(), memory: memory.count() });
        }
        Ok(Self {
            file: file.dims.clone(),
            chunk: Dims::from_slice(chunk),
            chunk_elements,
            memory: memory.dims.clone(),
            memory_elements: memory.array_elements,
        })
    }

    /// The most elements that are contiguous both in the file and in a chunk.
    fn longest_run(&self) -> u64 {
        let narrower = self.chunk.iter().zip(&self.file).rposition(|(chunk, file)| chunk != file);
        self.chunk[narrower.unwrap_or(0)..].iter().product()
    }

    fn piece(
        &self,
        origin: Dims,
        chunk: Placed,
        memory: Placed,
    ) -> Result<ChunkPiece, OutOfMemory> {
        let layout = |(origin, root): Placed, dims: &Dims, array_elements| {
            Layout::new(origin, root, Dims::from_slice(dims), array_elements)
        };
        let sizes = self.file.iter().zip(&self.chunk).zip(&origin);
        let inside = sizes.map(|((&file, &chunk), &at)| chunk.min(file - at)).product();
        let in_chunk = layout(chunk, &self.chunk, self.chunk_elements);
        let is_whole = in_chunk.count() >= inside && in_chunk.distinct()? == inside;
        let in_memory = layout(memory, &self.memory, self.memory_elements);
        Ok(ChunkPiece { origin, is_whole, in_chunk, in_memory })
    }
}
