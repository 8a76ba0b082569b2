//! The loops that touch users' memory. Each exists for every instruction set, chosen by [`Simd`].

pub mod combine;
pub mod copy;
mod floats;
pub mod number;
mod simd;
mod stage;

pub use floats::DefaultFloats;
pub use simd::{Level, Simd};
pub(crate) use stage::Stage;
