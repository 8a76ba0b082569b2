//! Rows that are contiguous on both sides, but backwards in the source.

use super::{Grid, compiled_for};
use crate::kernel::Simd;
use std::mem::MaybeUninit;

const VECTOR: usize = 32;

type Lanes<T, const LANES: usize> = [MaybeUninit<T>; LANES];

pub fn suits(grid: &Grid) -> bool {
    let Grid { run, inner, .. } = *grid;
    matches!(run, 1 | 2 | 4 | 8)
        && (inner.src, inner.dst) == (-(run as isize), run as isize)
        && inner.count * run >= VECTOR
}

/// # Safety
/// The grid [`suits`], and the contract of [`super::copy_grid`] holds.
pub unsafe fn copy(simd: Simd, src: *const u8, dst: *mut u8, grid: &Grid) {
    // SAFETY: the same contract, with the type of the run's size.
    unsafe {
        match grid.run {
            1 => rows::<u8, { VECTOR }>(simd, src, dst, grid),
            2 => rows::<u16, { VECTOR / 2 }>(simd, src, dst, grid),
            4 => rows::<u32, { VECTOR / 4 }>(simd, src, dst, grid),
            _ => rows::<u64, { VECTOR / 8 }>(simd, src, dst, grid),
        }
    }
}

unsafe fn rows<T: Copy, const LANES: usize>(simd: Simd, src: *const u8, dst: *mut u8, grid: &Grid) {
    let Grid { inner, outer, .. } = *grid;
    compiled_for(
        simd,
        #[inline(always)]
        move |_| {
            for row in 0..outer.count {
                let (src, dst) = outer.advance(src, dst, row);
                // SAFETY: the row has `LANES` elements from `at` on, which may be padding.
                let step = |at: usize| unsafe {
                    let lanes = src.cast::<T>().sub(at + LANES - 1).cast::<Lanes<T, LANES>>();
                    let lanes = lanes.read_unaligned();
                    let reversed = std::array::from_fn(|lane| lanes[LANES - 1 - lane]);
                    dst.cast::<T>().add(at).cast::<Lanes<T, LANES>>().write_unaligned(reversed);
                };
                (0..inner.count / LANES).for_each(|vector| step(vector * LANES));
                // It may overlap the one before, which is harmless as the source does not change.
                step(inner.count - LANES);
            }
        },
    )
}
