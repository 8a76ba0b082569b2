//! The one-pass conversion of spaced numbers in AVX2. It has no masked byte loads, so each number
//! is loaded into its lane alone, which suits any stride.

use super::avx2::store;
use super::portable::Scalar;
use super::spaced::Loop;
use super::vector::{self, Orders};
use super::{Swaps, Table, table};
use crate::kernel::copy::Grid;
use std::arch::x86_64::*;

/// Smaller numbers would take up to 32 loads a register, so they are left to the copy kernels.
const SMALLEST: usize = 4;

const FEWEST_IN_ROW: u64 = 8;

pub(super) static TABLE: Table<Loop> = table!(convert);

pub(super) fn suits(size: u64, count: u64) -> bool {
    size >= SMALLEST as u64 && count >= FEWEST_IN_ROW
}

/// # Safety
/// As for [`super::NumberKernel::run_spaced`], on a CPU with AVX2 and FMA.
#[target_feature(enable = "avx2,fma")]
unsafe fn convert<S: Scalar, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    grid: &Grid,
    swaps: Swaps,
    _streams: bool,
) {
    if const { size_of::<S>() < SMALLEST } {
        unreachable!("`suits` refuses them");
    }
    // SAFETY: the same contract.
    unsafe {
        if swaps.src || swaps.dst {
            let orders = Orders::new::<S, D>(swaps);
            each::<S, D>(src, dst, grid, move |value| vector::convert::<_, S, D>(value, orders));
        } else {
            each::<S, D>(src, dst, grid, |value| vector::cast::<_, S, D>(value));
        }
    }
}

/// Passes the numbers of `grid` through `change`, a register at a time.
///
/// # Safety
/// As for [`convert`].
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn each<S, D>(
    src: *const u8,
    dst: *mut u8,
    grid: &Grid,
    change: impl Fn(__m256i) -> __m256i,
) {
    let Grid { inner, outer, .. } = *grid;
    let lanes = const { vector::lanes::<__m256i, S, D>() };
    for row in 0..outer.count {
        let (src, dst) = outer.advance(src, dst, row);
        // SAFETY: a step covers `lanes` numbers that the row has, or one number in every lane.
        unsafe {
            if inner.count < lanes {
                for index in 0..inner.count {
                    let (src, dst) = inner.advance(src, dst, index);
                    let value = change(pick::<S>(src, 0, lanes));
                    dst.copy_from_nonoverlapping((&raw const value).cast(), size_of::<D>());
                }
                continue;
            }
            let step = |index| {
                let (src, dst) = inner.advance(src, dst, index);
                store(change(pick::<S>(src, inner.src, lanes)), dst, lanes * size_of::<D>());
            };
            // As in `vector::cover`, the last step may overlap its neighbour. That loop is not
            // used, because it takes about a third longer on short rows.
            let last = inner.count - lanes;
            for turn in 0..last.div_ceil(lanes) {
                step(turn * lanes);
            }
            step(last);
        }
    }
}

/// # Safety
/// `lanes` numbers of 4 or 8 bytes are readable, `stride` bytes apart. They fill a register or its
/// low half.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn pick<S>(src: *const u8, stride: isize, lanes: usize) -> __m256i {
    // SAFETY: the same contract.
    unsafe {
        if const { size_of::<S>() == 8 } {
            let at = |lane: isize| src.offset(lane * stride).cast::<i64>().read_unaligned();
            return _mm256_setr_epi64x(at(0), at(1), at(2), at(3));
        }
        let at = |lane: isize| src.offset(lane * stride).cast::<i32>().read_unaligned();
        let four = |first| _mm_setr_epi32(at(first), at(first + 1), at(first + 2), at(first + 3));
        _mm256_setr_m128i(four(0), if lanes == 4 { _mm_setzero_si128() } else { four(4) })
    }
}
