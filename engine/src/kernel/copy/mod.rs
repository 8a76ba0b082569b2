//! Kernels that move bytes unchanged.
//!
//! They all have one contract: the selected source bytes are readable, the selected destination
//! bytes are writable, and the two share no byte. No other byte is written, and none is read
//! except under a mask.

mod grid;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) mod load;
#[cfg(target_arch = "aarch64")]
mod lookup;
#[cfg(target_arch = "x86_64")]
mod masked;
mod mover;
mod nest;
mod reverse;
#[cfg(target_arch = "x86_64")]
mod shuffle;
mod stream;
mod table;
#[cfg(target_arch = "x86_64")]
mod window;

pub use grid::{Grid, Step, copy_few, copy_grid};
pub use mover::LINE;
pub use nest::{copy_nest, transpose, transposes};
pub use stream::{Ahead, Stream};
pub use table::{Direction, Gather, Offsets, Run, Scatter, copy_points, copy_runs};
#[cfg(target_arch = "x86_64")]
pub(super) use window::comb;

use super::{Level, Simd};

/// Runs `kernel`, which must be `#[inline(always)]`, compiled for the instruction set of `simd`.
#[inline(always)]
fn compiled_for(simd: Simd, kernel: impl FnOnce(Level)) {
    #[inline(never)]
    fn portable(kernel: impl FnOnce(Level)) {
        kernel(Level::Portable)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn avx2(kernel: impl FnOnce(Level)) {
        kernel(Level::Avx2)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
    fn avx512(kernel: impl FnOnce(Level)) {
        kernel(Level::Avx512)
    }

    match simd.level() {
        // SAFETY: a `Simd` exists only for a level that this CPU runs.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { avx512(kernel) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2(kernel) },
        _ => portable(kernel),
    }
}
