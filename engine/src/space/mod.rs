//! Extents, selections and the set operations on them.
//!
//! A [`Dataspace`] is edited and may put work off; a [`Snapshot`] is its settled form. A regular
//! hyperslab is one [`Axis`] a dimension, and any other hyperslab is a tree of [`Spans`].
#![forbid(unsafe_code)]

mod algebra;
mod axis;
mod blocks;
mod builder;
mod dataspace;
pub mod encoding;
mod error;
mod extent;
mod levels;
mod overlap;
mod points;
mod project;
mod reach;
mod selection;
mod shape;
mod shift;
mod slabs;
mod spans;
mod toggles;
mod union;

pub use algebra::SetOp;
pub use axis::{Axis, Bounds, Hull};
pub use blocks::Blocks;
pub use dataspace::Dataspace;
pub use error::SpaceError;
pub use extent::{Extent, ExtentClass};
pub(crate) use overlap::gcd;
pub use points::PointOp;
pub(crate) use project::{List, Numbers};
pub use selection::{Axes, Selection, SelectionKind, Snapshot};
pub use spans::{Span, Spans};

/// The most dimensions that an extent can have.
pub const MAX_RANK: usize = 32;

/// As a maximum size, a count or a block: without end.
pub const UNLIMITED: u64 = u64::MAX;
