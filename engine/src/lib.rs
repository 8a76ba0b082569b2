//! Moves parts of arrays in memory, and converts their elements on the way.
//!
//! Data flows one way: a selection ([`space`]) is lowered to a [`layout`], two layouts and a
//! conversion ([`convert`]) between two [`datatype`]s make a [`plan`], and a plan's schedule runs on the
//! loops in [`kernel`]. This takes every second column of two rows, as floats:
//!
//! ```
//! use h5slab_engine::convert::{Conversion, Hooks};
//! use h5slab_engine::datatype::{ByteOrder, Datatype};
//! use h5slab_engine::kernel::Simd;
//! use h5slab_engine::layout::Layout;
//! use h5slab_engine::plan::{Sides, Transfer};
//! use h5slab_engine::space::{Axis, Dataspace, SetOp};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let grid: [[i32; 4]; 3] = [[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]];
//!     let mut space = Dataspace::simple(&[3, 4])?;
//!     let rows = Axis::interval(1, 2);
//!     let columns = Axis { start: 0, stride: 2, count: 2, block: 1 };
//!     space.select_hyperslab(SetOp::Set, &[rows, columns])?;
//!     let layout = Layout::of(space.snapshot()?)?;
//!
//!     let simd = Simd::current();
//!     let int = Datatype::integer(4, true, ByteOrder::NATIVE);
//!     let float = Datatype::ieee(4, ByteOrder::NATIVE);
//!     let conversion = Conversion::new(&int, &float, simd)?;
//!     let gather = Transfer::new(Sides::Gather { src: &layout }, &conversion, Hooks::none(), simd)?;
//!
//!     let mut part = vec![0f32; gather.count() as usize];
//!     // SAFETY: `grid` has the dataspace's shape, and `part` has room for the selection.
//!     unsafe { gather.run(grid.as_ptr().cast(), part.as_mut_ptr().cast())? };
//!     assert_eq!(part, [10.0, 12.0, 20.0, 22.0]);
//!     println!("{part:?}");
//!     Ok(())
//! }
//! ```
//!
//! Running a transfer is `unsafe` because it takes pointers: the two buffers may be one array, be
//! uninitialised, or be shared with threads that own other elements.
//!
//! | To | Use |
//! |---|---|
//! | select points, or unions and differences of hyperslabs | [`space::Dataspace`] |
//! | describe records, arrays, strings and enumerations | [`datatype::Datatype`] |
//! | scatter, or move between two selections | [`plan::Sides`] |
//! | go piece by piece through a small buffer | [`plan::Transfer::run_piece`] |
//! | keep a transfer, and run it many times | [`plan::Plan`] |
//! | add to the destination instead of replacing it | [`plan::Transfer::accumulating`] |
//! | turn elements, with their strings and sequences, into bytes and back | [`serial`] |
//! | redistribute an array between processes | [`exchange`] |
//! | set the number of threads, or cap the instruction set | [`control`] |

pub mod combine;
pub mod control;
pub mod convert;
pub mod counter;
pub mod datatype;
pub mod exchange;
pub mod kernel;
pub mod layout;
pub mod local;
pub mod memory;
pub mod notation;
pub mod plan;
pub mod process;
pub mod serial;
pub mod space;
pub mod wire;
pub mod worker;
