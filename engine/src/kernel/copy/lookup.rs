//! Gathers small strides with NEON: load up to four registers that hold several runs, and pack
//! them into one with a table lookup. NEON has no masked store, so nothing scatters this way.

use super::{load, run_by_run};
use crate::kernel::loops::EvenLoop;
use crate::kernel::{Block, Level, Simd, Step};
use std::arch::aarch64::*;

const REGISTER: usize = 16;

/// The longest table that one instruction looks up, in registers.
const LONGEST: usize = 4;

/// With fewer runs in a row, building the indices costs more than it saves.
const FEWEST_IN_ROW: usize = 64;

/// How many runs one lookup packs, and how many registers they lie in.
#[inline(always)]
fn window(run: usize, stride: usize) -> (usize, usize) {
    let runs = (REGISTER / run).min((LONGEST * REGISTER - run) / stride + 1);
    (runs, ((runs - 1) * stride + run).div_ceil(REGISTER))
}

pub fn choose(simd: Simd, block: &Block) -> Option<EvenLoop> {
    /// # Safety
    /// As for [`copy_most`].
    unsafe fn copy(src: *const u8, dst: *mut u8, block: &Block) {
        let inner = block.inner;
        // SAFETY: the same contract, and the second kernel takes what the first has left.
        unsafe {
            let done = if inner.count < FEWEST_IN_ROW { 0 } else { copy_most(src, dst, block) };
            let (src, dst) = inner.advance(src, dst, done);
            let inner = Step { count: inner.count - done, ..inner };
            run_by_run(src, dst, &Block { inner, ..*block })
        }
    }
    suits(simd, block).then_some(copy)
}

fn suits(simd: Simd, block: &Block) -> bool {
    let (run, stride) = (block.run, block.inner.src as usize);
    simd.level() == Level::Neon
        && block.inner.count >= FEWEST_IN_ROW
        && block.inner.dst as usize == run
        && run <= REGISTER / 2
        && (run + 1..2 * REGISTER).contains(&stride)
        // It must not take more loads than copying run by run does.
        && matches!(window(run, stride), (runs, registers) if registers <= runs)
}

/// Copies the start of each row, and returns how many runs that is. The rest stay for another
/// kernel, because a load or a store there would pass the row's end.
///
/// # Safety
/// [`suits`] returned true, and the contract of [`super::copy_block`] holds.
#[target_feature(enable = "neon")]
unsafe fn copy_most(src: *const u8, dst: *mut u8, block: &Block) -> usize {
    let (runs, registers) = window(block.run, block.inner.src as usize);
    // SAFETY: the same contract, and each table is as long as the window.
    unsafe {
        match registers {
            1 => pack(src, dst, block, runs, |[a], at| vqtbl1q_u8(a, at)),
            2 => pack(src, dst, block, runs, |[a, b], at| vqtbl2q_u8(uint8x16x2_t(a, b), at)),
            3 => pack(src, dst, block, runs, |[a, b, c], at| vqtbl3q_u8(uint8x16x3_t(a, b, c), at)),
            _ => pack(src, dst, block, runs, |[a, b, c, d], at| {
                vqtbl4q_u8(uint8x16x4_t(a, b, c, d), at)
            }),
        }
    }
}

/// # Safety
/// As for [`copy_most`], and [`window`] gave `runs` and `REGISTERS`.
#[inline]
#[target_feature(enable = "neon")]
unsafe fn pack<const REGISTERS: usize>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    runs: usize,
    look_up: impl Fn([uint8x16_t; REGISTERS], uint8x16_t) -> uint8x16_t,
) -> usize {
    let Block { run, inner, outer } = *block;
    let stride = inner.src as usize;
    // How many runs a step reaches into. What it stores after its own, the next one overwrites.
    let reach = ((REGISTERS * REGISTER - run).div_ceil(stride) + 1).max(REGISTER.div_ceil(run));
    let steps = (inner.count - reach).div_ceil(runs);

    // An index past the table gives 0, so no byte of a gap reaches the destination.
    let mut indices = [u8::MAX; REGISTER];
    for (at, from) in (0..runs).flat_map(|k| k * stride..k * stride + run).enumerate() {
        indices[at] = from as u8;
    }
    // SAFETY: `indices` is one register. `reach` runs of the row are left at each step, so it loads
    // between selected bytes that are less than a page apart, and stores only on selected ones.
    unsafe {
        let indices = vld1q_u8(indices.as_ptr());
        for row in 0..outer.count {
            let (mut src, mut dst) = outer.advance(src, dst, row);
            for _ in 0..steps {
                let table = std::array::from_fn(|k| load::all_16(src.add(k * REGISTER)));
                vst1q_u8(dst, look_up(table, indices));
                (src, dst) = inner.advance(src, dst, runs);
            }
        }
    }
    steps * runs
}
