//! Splits a pair of selections by the chunks of one of them, in one pass. Only the chunks that are
//! touched are ever looked at.

mod listed;
mod regular;
mod repeat;
mod tree;

use super::Layout;
use super::lower::Placed;
use crate::memory::OutOfMemory;
use crate::notation::Dimension;
use crate::space::{Dataspace, SpaceError};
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

/// A chunk that holds a selected element.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// The coordinates of its first element.
    pub origin: Dims,
    /// How many selected elements lie in it.
    pub count: u64,
    /// Whether every element of it that lies within the extent is selected.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkSide {
    /// An array of the chunk's full dimensions, even at the edge of the extent.
    Chunk,
    Memory,
}

/// A [`Chunk`] with both of its layouts.
#[derive(Clone, Debug)]
pub struct ChunkPiece {
    pub origin: Dims,
    pub is_whole: bool,
    pub in_chunk: Layout,
    pub in_memory: Layout,
}

/// Goes through the chunks of a pair of selections in row-major order. It makes a layout only when
/// asked for one.
pub struct ChunkSplit {
    arrays: Arrays,
    chunk: Chunk,
    way: Box<dyn Way>,
    /// Whether the selection of each [`ChunkSide`] is a list of points.
    has_points: [bool; 2],
}

trait Way: Send {
    /// Makes `chunk`, which is the one before, the next. Gives false if there is none.
    fn advance(&mut self, arrays: &Arrays, chunk: &mut Chunk) -> Result<bool, OutOfMemory>;

    /// The current chunk's elements, in the order of the selections.
    fn place(&self, at: (&Arrays, &Chunk), side: ChunkSide) -> Result<Placed, OutOfMemory>;

    /// Where the current chunk, which is full, starts in memory, if all full chunks lie there alike.
    fn start_when_full(&self, _: &Chunk) -> Option<u64> {
        None
    }

    /// It has not advanced yet.
    fn chunks_at_most(&self, arrays: &Arrays) -> Result<u64, OutOfMemory>;
}

/// Pairs the k-th element of `file` with the k-th of `memory`.
pub fn split_by_chunks(
    file: &Layout,
    memory: &Layout,
    chunk_dims: &[u64],
) -> Result<ChunkSplit, SplitError> {
    let arrays = Arrays::new(file, memory, chunk_dims)?;
    let way: Box<dyn Way> = if file.count() == 0 {
        Box::new(listed::Listed::<Vec<u32>>::default())
    } else if let Some(regular) = regular::Regular::new(file, memory, &arrays) {
        Box::new(regular)
    } else if file.has_points() || memory.has_points() {
        match u32::try_from(arrays.chunk_elements.max(memory.end)) {
            Ok(_) => Box::new(listed::Listed::<Vec<u32>>::new(file, memory, &arrays)?),
            Err(_) => Box::new(listed::Listed::<Vec<u64>>::new(file, memory, &arrays)?),
        }
    } else if let Some(tree) = by_tree(file, memory, &arrays)? {
        Box::new(tree)
    } else {
        Box::new(listed::Listed::<super::irregular::Sequence>::new(file, memory, &arrays)?)
    };
    Ok(ChunkSplit {
        chunk: Chunk::before_any(&arrays),
        arrays,
        way,
        has_points: [file, memory].map(Layout::has_points),
    })
}

/// `None` if there are so few runs, beyond those that the layouts list, that it is quicker to deal
/// them out.
fn by_tree(
    file: &Layout,
    memory: &Layout,
    arrays: &Arrays,
) -> Result<Option<tree::Tree>, OutOfMemory> {
    const RUNS_IN_A_SPAN: u64 = 8;
    let runs = file.runs().max(memory.runs()).max(file.count() / arrays.longest_run());
    if runs / RUNS_IN_A_SPAN <= file.listed_runs().max(memory.listed_runs()) + RUNS_IN_A_SPAN {
        return Ok(None);
    }
    match tree::Tree::new(file, memory) {
        Err(SpaceError::OutOfMemory(error)) => Err(error),
        // The limit on a selection's memory is not one on splitting.
        tree => Ok(tree.ok()),
    }
}

impl Chunk {
    fn before_any(arrays: &Arrays) -> Self {
        Self { origin: Dims::from_elem(0, arrays.chunk.len()), count: 0, is_whole: false }
    }
}

impl ChunkSplit {
    /// Goes to the next chunk, or to the first. Gives false after the last.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, OutOfMemory> {
        self.way.advance(&self.arrays, &mut self.chunk)
    }

    /// The one that [`Self::advance`] went to.
    #[inline]
    pub fn chunk(&self) -> &Chunk {
        &self.chunk
    }

    /// Where the selected elements of that chunk lie, in the order of the selections.
    pub fn layout(&self, side: ChunkSide) -> Result<Layout, OutOfMemory> {
        let (dims, elements) = match side {
            ChunkSide::Chunk => (&self.arrays.chunk, self.arrays.chunk_elements),
            ChunkSide::Memory => (&self.arrays.memory, self.arrays.memory_elements),
        };
        let (origin, root) = self.way.place((&self.arrays, &self.chunk), side)?;
        Ok(Layout::new(origin, root, Dims::from_slice(dims), elements))
    }

    /// Where that layout starts, if every element of the chunk is selected once. Any two that have an
    /// answer differ in nothing else.
    #[inline]
    pub fn start_of_full(&self, side: ChunkSide) -> Option<u64> {
        let is_in_order = !self.has_points[ChunkSide::Chunk as usize];
        if !is_in_order || self.chunk.count != self.arrays.chunk_elements {
            return None;
        }
        match side {
            ChunkSide::Chunk => Some(0),
            ChunkSide::Memory => self.way.start_when_full(&self.chunk),
        }
    }

    /// That layout as a dataspace, with points if the side has them.
    pub fn selection(&self, side: ChunkSide) -> Result<Dataspace, SpaceError> {
        self.layout(side)?.selection(self.has_points[side as usize])
    }

    /// For a split that has not advanced yet.
    pub fn chunks_at_most(&self) -> Result<u64, OutOfMemory> {
        self.way.chunks_at_most(&self.arrays)
    }

    fn next_piece(&mut self) -> Result<Option<ChunkPiece>, OutOfMemory> {
        if !self.advance()? {
            return Ok(None);
        }
        let Chunk { origin, is_whole, .. } = self.chunk.clone();
        let (in_chunk, in_memory) =
            (self.layout(ChunkSide::Chunk)?, self.layout(ChunkSide::Memory)?);
        Ok(Some(ChunkPiece { origin, is_whole, in_chunk, in_memory }))
    }
}

impl Iterator for ChunkSplit {
    type Item = Result<ChunkPiece, OutOfMemory>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_piece().transpose()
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

    /// How many elements of the chunk at `origin` lie within the file.
    #[inline]
    fn inside(&self, origin: &[u64]) -> u64 {
        let sizes = self.file.iter().zip(&self.chunk).zip(origin);
        sizes.map(|((&file, &chunk), &at)| chunk.min(file - at)).product()
    }
}
