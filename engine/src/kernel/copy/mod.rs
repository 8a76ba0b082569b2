//! Kernels that move bytes unchanged.
//!
//! They all have one contract: the selected source bytes are readable, the selected destination
//! bytes are writable, and the two share no byte. No other byte is written, and none is read
//! unless it lies between selected bytes that are at most a page apart.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod halves;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) mod load;
#[cfg(target_arch = "aarch64")]
mod lookup;
#[cfg(target_arch = "x86_64")]
mod masked;
#[cfg(target_arch = "x86_64")]
mod merge;
mod mover;
mod ragged;
mod reverse;
mod shuffle;
mod stream;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod transpose;
#[cfg(target_arch = "x86_64")]
mod window;

pub(super) use mover::loops;
pub use mover::{LINE, copy_few, is_tiny};
pub use ragged::{Direction, Gather, Run, Runs, Scatter, copy_repeated_runs};
pub use shuffle::{Move, Shuffle};
pub use stream::Stream;
#[cfg(target_arch = "x86_64")]
pub(super) use window::comb;

use super::loops::EvenLoop;
use super::{Block, Level, Simd};
use crate::counter::Counter;

/// With fewer runs, setting up a vector kernel costs more than it saves.
const FEW_RUNS: usize = 24;

/// A kernel that copies blocks, and what it counts as.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub(super) copy: EvenLoop,
    pub counter: Counter,
}

#[inline(always)]
pub(super) fn choose(simd: Simd, block: &Block) -> Choice {
    let runs = block.inner.count * block.outer.count;
    match (block.run < 32 && runs >= FEW_RUNS).then(|| permuting(simd, block)).flatten() {
        Some(copy) => Choice { copy, counter: Counter::Permute },
        None => {
            let counter = if runs == 1 { Counter::Memcpy } else { Counter::Strided };
            Choice { copy: loops(simd, block.run).even, counter }
        }
    }
}

/// A kernel that moves several runs with one instruction.
fn permuting(simd: Simd, block: &Block) -> Option<EvenLoop> {
    #[cfg(target_arch = "x86_64")]
    let found = transpose::choose(simd, block)
        .or_else(|| window::choose(simd, block))
        .or_else(|| merge::choose(simd, block));
    #[cfg(target_arch = "aarch64")]
    let found = transpose::choose(simd, block).or_else(|| lookup::choose(simd, block));
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let found = None;
    found.or_else(|| reverse::choose(simd, block))
}

/// # Safety
/// The module's contract holds for the runs of `block`, the first of which is at `src` and `dst`.
#[inline]
pub unsafe fn copy_block(simd: Simd, src: *const u8, dst: *mut u8, block: &Block) {
    // SAFETY: the same contract.
    unsafe { (choose(simd, block).copy)(src, dst, block) }
}

/// For a block that is too small for the kernel that it was given to.
///
/// # Safety
/// As for [`copy_block`].
#[inline(never)]
unsafe fn run_by_run(src: *const u8, dst: *mut u8, block: &Block) {
    // SAFETY: the same contract.
    unsafe { (loops(Simd::PORTABLE, block.run).even)(src, dst, block) }
}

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
        Level::Avx512 | Level::Avx512Vbmi => unsafe { avx512(kernel) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { avx2(kernel) },
        _ => portable(kernel),
    }
}
