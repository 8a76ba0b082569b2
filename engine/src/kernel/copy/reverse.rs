//! Rows that are contiguous on both sides, but backwards in the source.

use super::run_by_run;
use crate::kernel::loops::EvenLoop;
use crate::kernel::{Block, Simd};
use std::mem::MaybeUninit;

const VECTOR: usize = 32;

type Lanes<T, const LANES: usize> = [MaybeUninit<T>; LANES];

pub fn choose(simd: Simd, block: &Block) -> Option<EvenLoop> {
    let Block { run, inner, .. } = *block;
    if (inner.src, inner.dst) != (-(run as isize), run as isize) || inner.count * run < VECTOR {
        return None;
    }
    match run {
        1 => Some(rows::<u8, { VECTOR }>(simd)),
        2 => Some(rows::<u16, { VECTOR / 2 }>(simd)),
        4 => Some(rows::<u32, { VECTOR / 4 }>(simd)),
        8 => Some(rows::<u64, { VECTOR / 8 }>(simd)),
        _ => None,
    }
}

fn rows<T: Copy, const LANES: usize>(simd: Simd) -> EvenLoop {
    #[cfg(target_arch = "x86_64")]
    if simd != Simd::PORTABLE {
        #[target_feature(enable = "avx2")]
        unsafe fn wide<T: Copy, const LANES: usize>(src: *const u8, dst: *mut u8, block: &Block) {
            // SAFETY: the same contract.
            unsafe { copy::<T, LANES>(src, dst, block) }
        }
        return wide::<T, LANES>;
    }
    let _ = simd;
    copy::<T, LANES>
}

/// # Safety
/// As for [`super::copy_block`], with runs of one `T` that [`choose`] has accepted.
#[inline(always)]
unsafe fn copy<T: Copy, const LANES: usize>(src: *const u8, dst: *mut u8, block: &Block) {
    let count = block.inner.count;
    if count < LANES {
        // SAFETY: the same contract.
        return unsafe { run_by_run(src, dst, block) };
    }
    block.each_row(
        src,
        dst,
        #[inline(always)]
        |src, dst| {
            // SAFETY: the row has `LANES` elements from `at` on, which may be padding.
            let step = |at: usize| unsafe {
                let lanes = src.cast::<T>().sub(at + LANES - 1).cast::<Lanes<T, LANES>>();
                let lanes = lanes.read_unaligned();
                let reversed = std::array::from_fn(|lane| lanes[LANES - 1 - lane]);
                dst.cast::<T>().add(at).cast::<Lanes<T, LANES>>().write_unaligned(reversed);
            };
            (0..(count - 1) / LANES).for_each(|vector| step(vector * LANES));
            // It may overlap the one before, which is harmless as the source does not change.
            step(count - LANES);
        },
    )
}
