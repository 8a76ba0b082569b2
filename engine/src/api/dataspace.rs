//! The shape of an array, and a selection in it.

#![forbid(unsafe_code)]

use super::Error;
use crate::layout::Layout;
use crate::space::{self, Axis, PointOp, SetOp};

/// The shape of an array in row-major order, and a selection of its elements. A call that fails
/// leaves it as it was.
///
/// This selects the border of a square:
///
/// ```
/// use h5slab_engine::{Axis, Dataspace, Plan, SetOp};
///
/// let mut border = Dataspace::new(&[3, 3])?;
/// border.select(SetOp::NotB, &[Axis::interval(1, 1); 2])?;
/// let mut square = [0; 9];
/// Plan::scatter(&border)?.run(&[1, 2, 3, 4, 5, 6, 7, 8], &mut square)?;
/// assert_eq!(square, [1, 2, 3, 4, 0, 5, 6, 7, 8]);
/// # Ok::<(), h5slab_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dataspace(space::Dataspace);

impl Dataspace {
    /// An array with everything selected. Without `dims`, it is one element.
    pub fn new(dims: &[u64]) -> Result<Self, Error> {
        space::Dataspace::simple(dims).map(Self).map_err(Error::other)
    }

    /// Combines the selection with a hyperslab, which has an axis for each dimension. The result is
    /// in row-major order. It need not lie within the array until a plan is made from it.
    pub fn select(&mut self, op: SetOp, hyperslab: &[Axis]) -> Result<(), Error> {
        self.0.select_hyperslab(op, hyperslab).map_err(Error::other)
    }

    /// Replaces the selection by points, whose coordinates follow one another. They keep their order
    /// and their repeats.
    pub fn select_points(&mut self, coordinates: &[u64]) -> Result<(), Error> {
        self.0.select_points(PointOp::Set, coordinates).map_err(Error::other)
    }

    pub(super) fn layout(&self) -> Result<Layout, Error> {
        // A copy finishes the work that was put off, so that a plan can be made from a shared dataspace.
        self.0.clone().snapshot().and_then(Layout::of).map_err(Error::other)
    }
}
