//! Converts numbers that lie close together on both sides, in one pass. AVX-512 picks a register of
//! them with one permutation, and spreads the results with another.

use super::portable::Scalar;
use super::vector;
use super::{Table, table};
use crate::kernel::copy::{Shuffle, load};
use crate::kernel::{Block, Step};
use std::arch::x86_64::*;

/// Under the terms of [`super::WindowKernel::run`].
pub(super) type Loop = unsafe fn(*const u8, *mut u8, &Block, &[Shuffle; 2]);

pub(super) static TABLE: Table<Loop> = table!(convert);

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,bmi2")]
unsafe fn convert<S: Scalar, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    [gather, scatter]: &[Shuffle; 2],
) {
    let (inner, together) = (block.inner, gather.together());
    let step =
        Step { src: inner.src * together as isize, dst: inner.dst * together as isize, ..inner };
    let (windows, left_over) = (inner.count / together, inner.count % together);
    // SAFETY: each access is masked to the turns that the row has.
    unsafe {
        let ((from, picks), (to, places)) = (gather.only_window(), scatter.only_window());
        let masks = |turns: usize| (gather.masks(turns), scatter.masks(turns).dst);
        let (whole, tail) = (masks(together), masks(left_over.max(1)));
        block.each_row(
            src.wrapping_offset(from.0),
            dst.wrapping_offset(to.1),
            |mut src, mut dst| {
                for (count, (read, written)) in [(windows, whole), (left_over.min(1), tail)] {
                    // An empty mask over an unmapped page is allowed but slow, so stay on the first vector.
                    let second = if read.high == 0 { 0 } else { 64 };
                    for _ in 0..count {
                        gather.fetch_ahead([src, src.add(second)], dst, step);
                        let (low, high) = (
                            load::bytes_of_64(src, read.low),
                            load::bytes_of_64(src.add(second), read.high),
                        );
                        let value =
                            vector::cast::<_, S, D>(_mm512_permutex2var_epi8(low, picks, high));
                        _mm512_mask_storeu_epi8(
                            dst.cast(),
                            written,
                            _mm512_permutexvar_epi8(places, value),
                        );
                        (src, dst) = step.advance(src, dst, 1);
                    }
                }
            },
        )
    }
}
