//! Moves parts of arrays in memory, and converts their elements on the way.
//!
//! A [`Dataspace`] selects elements of an array, and a [`Plan`] moves them between slices, whose
//! lengths it checks and whose types it takes. This takes every second column of two rows, as floats:
//!
//! ```
//! #![forbid(unsafe_code)]
//! use h5slab_engine::{Axis, Dataspace, Error, Plan, SetOp};
//!
//! fn main() -> Result<(), Error> {
//!     let grid = [[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]];
//!     let (mut space, mut part) = (Dataspace::new(&[3, 4])?, [0f32; 4]);
//!     space.select(SetOp::Set, &[Axis::interval(1, 2), Axis::strided(0, 2, 2)])?;
//!     Plan::gather(&space)?.run(grid.as_flattened(), &mut part)?;
//!     println!("{part:?}"); // [10.0, 12.0, 20.0, 22.0]
//!     Ok(())
//! }
//! ```
//!
//! | To | Use |
//! |---|---|
//! | select points, or unions and differences of hyperslabs | [`Dataspace`] |
//! | scatter, or move between two selections | [`Plan::scatter`], [`Plan::between`] |
//! | go piece by piece through a small buffer | [`Plan::run_piece`] |
//! | add to the destination instead of replacing it | [`Plan::accumulating`] |
//! | move records of your own | [`Element`] |
//! | read another byte order, or a type that is known only at run time | [`Plan::with_types`] |
//! | move within one array, or into uninitialised memory | [`Plan::run_raw`], the one `unsafe` call |
//!
//! A large run uses as many threads as the environment's `H5SLAB_THREADS` allows: by default, one.

#[warn(missing_docs)]
mod api;
mod cpu;

pub use api::{Dataspace, Datatype, Element, Error, Plan};
pub use combine::Operation;
pub use datatype::ByteOrder;
pub use space::{Axis, SetOp};

// These are public for h5slab's C interface, and may change in any release.
#[doc(hidden)]
pub mod combine;
#[doc(hidden)]
pub mod control;
#[doc(hidden)]
pub mod convert;
#[doc(hidden)]
pub mod counter;
#[doc(hidden)]
pub mod datatype;
#[doc(hidden)]
pub mod exchange;
#[doc(hidden)]
pub mod kernel;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod local;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod notation;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod process;
#[doc(hidden)]
pub mod serial;
#[doc(hidden)]
pub mod space;
#[doc(hidden)]
pub mod wire;
#[doc(hidden)]
pub mod worker;

/// `local` takes its atomics from here, so that tests/loom can give it others.
use std::sync::atomic;
