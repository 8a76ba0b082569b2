//! The loops that touch users' memory. Each exists for every instruction set, chosen by [`Simd`].

pub mod combine;
pub mod copy;
pub mod number;
mod simd;
mod stage;

pub use simd::{Level, Simd};
pub(crate) use stage::Stage;
