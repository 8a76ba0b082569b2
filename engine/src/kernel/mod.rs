//! The loops that touch users' memory. Each exists for every instruction set, chosen by [`Simd`].

mod block;
mod choice;
pub mod combine;
pub mod copy;
mod floats;
mod loops;
pub mod number;
mod pattern;
mod rows;
mod simd;
mod stage;
mod table;
mod transposing;

pub use crate::cpu::Level;
pub use block::{Block, List, Step};
pub use choice::{Floats, Kernel, Work};
pub use floats::DefaultFloats;
pub use pattern::{Pattern, PatternKernel};
pub use rows::Rows;
pub use simd::Simd;
pub(crate) use stage::{Stage, StageOf};
