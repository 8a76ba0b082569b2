//! A selection lowered to offsets: a tree of loops and tables whose size follows the selection's
//! description. Offsets count elements, so one layout serves every datatype.
#![forbid(unsafe_code)]

mod boxes;
mod chunks;
mod coordinates;
mod cut;
mod describe;
mod irregular;
mod listed;
mod lower;
mod nest;
mod node;
mod overlap;
mod placement;
mod reordered;
mod selection;
mod sequences;
pub mod typemap;
mod walk;

pub use chunks::{Chunk, ChunkPiece, ChunkSide, ChunkSplit, SplitError, split_by_chunks};
pub use coordinates::Coordinates;
pub(crate) use cut::{Loops, Part, Turns, cut};
pub use listed::{ListedPoints, ListedRuns};
pub(crate) use nest::{Nest, split_run};
pub(crate) use node::{Loop, Offsets};
pub(crate) use placement::{Placement, placed_overlap};
pub use placement::{StrideError, Strides};
pub(crate) use sequences::RunReader;
pub use sequences::{Listed, Sequences};
pub(crate) use walk::{Batch, Leaf};

use crate::memory::OutOfMemory;
use crate::space::{Extent, Selection, Snapshot, SpaceError};
use node::{Body, Node};
use overlap::overlap;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// Where the selected elements of an array lie, in the selection's order. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Layout {
    root: Node,
    /// The lowest offset, and one past the highest.
    origin: u64,
    end: u64,
    array_elements: u64,
    dims: SmallVec<[u64; 4]>,
    lacks_extent: bool,
    placement: Option<Arc<Placement>>,
}

impl Layout {
    /// Fails if the selection, moved by its offset, leaves the extent.
    #[inline(always)]
    pub fn of(space: &Snapshot) -> Result<Self, SpaceError> {
        space.check_within_extent()?;
        let dims = space.extent().dims();
        let shift = lower::flatten(space.offset().iter().map(|&by| by as u64), dims);
        let (offset, root) = match space.selection() {
            Selection::None | Selection::All => (shift.wrapping_neg(), Node::run(space.count())),
            Selection::Points(coordinates) => lower::points(coordinates, dims, shift)?,
            Selection::Regular(axes) => lower::regular(axes, dims),
            Selection::Irregular(spans) => irregular::lower(spans, dims)?,
        };
        Ok(Self::placed_in(space.extent(), (offset.wrapping_add(shift), root)))
    }

    #[inline(always)]
    fn placed_in(extent: &Extent, (origin, root): lower::Placed) -> Self {
        let dims = SmallVec::from_slice(extent.dims());
        Self { lacks_extent: extent.is_unset(), ..Self::new(origin, root, dims, extent.elements()) }
    }

    /// Refuses the layout of a simple dataspace that has not been given dimensions.
    #[inline]
    pub fn check_has_extent(&self) -> Result<(), SpaceError> {
        if self.lacks_extent { Err(SpaceError::NoExtent) } else { Ok(()) }
    }

    #[inline(always)]
    fn new(origin: u64, root: Node, dims: SmallVec<[u64; 4]>, array_elements: u64) -> Self {
        let end = origin + root.reach();
        Self { root, origin, end, array_elements, dims, lacks_extent: false, placement: None }
    }

    /// In a one-dimensional array that just holds it.
    #[inline]
    fn within(origin: u64, root: Node) -> Self {
        let elements = origin + root.reach();
        Self::new(origin, root, SmallVec::from_slice(&[elements]), elements)
    }

    /// All of a one-dimensional array.
    #[inline]
    pub fn contiguous(count: u64) -> Self {
        Self::within(0, Node::run(count))
    }

    /// The same elements, so much further on in the array, which must hold them.
    pub fn moved(&self, by: u64) -> Self {
        let (origin, end) = (self.origin.wrapping_add(by), self.end.wrapping_add(by));
        Self { origin, end, ..self.clone() }
    }

    /// The same offsets, in an array of as many elements.
    pub(crate) fn reshaped(self, dims: &[u64]) -> Self {
        Self { dims: SmallVec::from_slice(dims), ..self }
    }

    /// None of the same array.
    pub(crate) fn emptied(&self) -> Self {
        Self::new(0, Node::run(0), self.dims.clone(), self.array_elements)
    }

    #[inline]
    pub(crate) fn placement(&self) -> Option<&Placement> {
        self.placement.as_deref()
    }

    /// How many elements are selected.
    #[inline]
    pub fn count(&self) -> u64 {
        self.root.count
    }

    /// How many contiguous runs they make. Neighbours that happen to touch may count as two.
    #[inline]
    pub fn runs(&self) -> u64 {
        self.root.runs
    }

    /// The extent of the array.
    pub fn dims(&self) -> &[u64] {
        &self.dims
    }

    #[inline]
    pub fn array_elements(&self) -> u64 {
        self.array_elements
    }

    /// From the lowest selected offset to one past the highest.
    #[inline]
    pub fn bounds(&self) -> Range<u64> {
        self.origin..self.end
    }

    /// From the lowest byte to one past the highest, if an element has `size`.
    #[inline(always)]
    pub(crate) fn bytes(&self, size: usize) -> Range<isize> {
        let at = |offset: u64| (offset as usize * size) as isize;
        self.placement().map_or(at(self.origin)..at(self.end), |placement| placement.bytes.clone())
    }

    #[inline]
    pub(crate) fn is_one_run(&self) -> bool {
        self.root.loops.is_empty()
            && matches!(self.root.body, Body::Run(_))
            && self.placement.is_none()
    }

    /// Whether the runs, of elements of `size` bytes, hold at least `bytes` on average.
    #[inline]
    pub(crate) fn has_runs_of(&self, bytes: usize, size: usize) -> bool {
        let row = self.placement().map(|placement| placement.locate(0).1);
        row.is_none_or(|row| row.contiguous() * size >= bytes)
            && self.root.runs.saturating_mul(bytes as u64)
                <= self.root.count.saturating_mul(size as u64)
    }

    /// The length of the run and the two loops around it, if the layout has no more.
    #[inline(always)]
    pub(crate) fn as_plane(&self) -> Option<(u64, [Loop; 2])> {
        let Node { body: Body::Run(run), ref loops, .. } = self.root else { return None };
        let plane = [0, 1].map(|depth| loops.get(depth).copied().unwrap_or(Loop::ONCE));
        (loops.len() <= 2 && self.placement.is_none()).then_some((run, plane))
    }

    /// The outer loops, and the elements in each of their turns.
    pub(crate) fn repetition(&self) -> (&[Loop], u64) {
        (&self.root.loops, self.root.body.count())
    }

    /// About how many runs the layout spells out, and so can afford to spell out again.
    pub(crate) fn listed_runs(&self) -> u64 {
        let listed = |body: &Body| match body {
            Body::Points(table) => table.slice(..).count() as u64,
            Body::Runs(table) => table.runs.len() as u64,
            Body::Run(_) | Body::Parts(_) => 1,
        };
        match &self.root.body {
            Body::Parts(parts) => parts.iter().map(|part| listed(&part.node.body)).sum(),
            body => listed(body),
        }
    }

    /// Whether it lists points, which may come in any order and more than once.
    pub fn has_points(&self) -> bool {
        matches!(self.root.body, Body::Points(_))
    }

    /// How many different elements are selected.
    pub fn distinct(&self) -> Result<u64, OutOfMemory> {
        self.root.distinct()
    }

    /// Visits the elements of `range`, which is not empty.
    #[inline(always)]
    pub(crate) fn walk<E>(
        &self,
        range: Range<u64>,
        mut visit: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        self.root.walk(self.origin, range, &mut visit)
    }
}
