//! Small strides with AVX-512: load a window that holds several runs, permute them to their
//! places and store them, all under masks. One loop gathers, scatters and does both at once.

use super::{Grid, load};
use crate::kernel::{Level, Simd};
use std::arch::x86_64::*;

const VECTOR: usize = 64;

/// With fewer runs in a window, plain moves are as fast.
const FEWEST_RUNS: usize = 3;

/// How many runs of `grid` a window takes, or `None` if another kernel would be faster.
#[inline(never)]
pub fn runs_in_window(simd: Simd, grid: &Grid) -> Option<usize> {
    let (src_stride, dst_stride) = (grid.inner.src as usize, grid.inner.dst as usize);
    let is_narrow = |stride: usize| (grid.run..VECTOR).contains(&stride);
    if simd.level() != Level::Avx512 || !is_narrow(src_stride) || !is_narrow(dst_stride) {
        return None;
    }
    let within =
        |window: usize, stride: usize| usize::from((window - grid.run) as u8 / stride as u8) + 1;
    let runs = within(2 * VECTOR, src_stride).min(within(VECTOR, dst_stride)).min(grid.inner.count);
    let moves_bytes =
        || is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("avx512vbmi2");
    (runs >= FEWEST_RUNS && (has_whole_words(grid) || moves_bytes())).then_some(runs)
}

fn has_whole_words(grid: &Grid) -> bool {
    (grid.run | grid.inner.src as usize | grid.inner.dst as usize).is_multiple_of(Words::BYTES)
}

/// # Safety
/// `runs` is from [`runs_in_window`], and the contract of [`super::copy_grid`] holds.
#[inline(never)]
pub unsafe fn copy(src: *const u8, dst: *mut u8, grid: &Grid, runs: usize) {
    #[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
    unsafe fn by_words(src: *const u8, dst: *mut u8, grid: &Grid, runs: usize) {
        // SAFETY: the caller's contract; words need only these features.
        unsafe { copy_lanes::<Words>(src, dst, grid, runs) }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi2,popcnt")]
    unsafe fn by_bytes(src: *const u8, dst: *mut u8, grid: &Grid, runs: usize) {
        // SAFETY: the caller's contract; bytes need only these features.
        unsafe { copy_lanes::<Bytes>(src, dst, grid, runs) }
    }

    // SAFETY: `runs_in_window` saw the features that the grid's sizes need.
    unsafe {
        if has_whole_words(grid) {
            by_words(src, dst, grid, runs)
        } else {
            by_bytes(src, dst, grid, runs)
        }
    }
}

/// The lanes that some runs occupy in a source window of two vectors and in a destination vector.
#[derive(Clone, Copy)]
struct Masks {
    low: u64,
    high: u64,
    dst: u64,
}

impl Masks {
    #[inline(always)]
    fn new<L: Lanes>(grid: &Grid, runs: usize) -> Self {
        let lanes = |stride: isize| comb(grid.run / L::BYTES, stride as usize / L::BYTES, runs);
        let src = lanes(grid.inner.src);
        let high = src >> L::COUNT;
        Self {
            low: (src ^ (high << L::COUNT)) as u64,
            high: high as u64,
            dst: lanes(grid.inner.dst) as u64,
        }
    }
}

/// `teeth` groups of `width` set bits, `pitch` apart. They must fit.
#[inline(always)]
pub fn comb(width: usize, pitch: usize, teeth: usize) -> u128 {
    let ones = |bits: usize| u128::MAX >> (128 - bits);
    let (mut bits, mut made) = (ones(width), 1);
    while made < teeth {
        bits |= bits << (made * pitch);
        made *= 2;
    }
    bits & ones((teeth - 1) * pitch + width)
}

/// # Safety
/// The CPU has the features of `L`, the grid's sizes are whole lanes, `runs` runs fit in both
/// windows, and the contract of [`super::copy_grid`] holds.
#[inline(always)]
unsafe fn copy_lanes<L: Lanes>(src: *const u8, dst: *mut u8, grid: &Grid, runs: usize) {
    let Grid { inner, outer, .. } = *grid;
    let (windows, left_over) = (inner.count / runs, inner.count % runs);
    let whole = Masks::new::<L>(grid, runs);
    let tail = (left_over > 0).then(|| Masks::new::<L>(grid, left_over));
    // SAFETY: each access is masked to the lanes of runs that the row has.
    unsafe {
        let index = L::permutation(whole);
        for row in 0..outer.count {
            let (mut src, mut dst) = outer.advance(src, dst, row);
            if whole.high == 0 {
                for _ in 0..windows {
                    L::store(dst, whole.dst, L::permute(index, L::load(src, whole.low)));
                    (src, dst) = inner.advance(src, dst, runs);
                }
            } else {
                for _ in 0..windows {
                    copy_wide_window::<L>(src, dst, whole, index);
                    (src, dst) = inner.advance(src, dst, runs);
                }
            }
            if let Some(tail) = tail {
                copy_wide_window::<L>(src, dst, tail, index);
            }
        }
    }
}

/// # Safety
/// The CPU has the features of `L`, and the masked lanes are selected.
#[inline(always)]
unsafe fn copy_wide_window<L: Lanes>(src: *const u8, dst: *mut u8, masks: Masks, index: __m512i) {
    // SAFETY: the same contract.
    unsafe {
        // An empty mask over an unmapped page is allowed but slow, so stay on the first vector.
        let second = src.wrapping_add(if masks.high == 0 { 0 } else { VECTOR });
        let (low, high) = (L::load(src, masks.low), L::load(second, masks.high));
        L::store(dst, masks.dst, L::permute_two(low, index, high));
    }
}

/// The instructions for one lane width. Each needs the CPU to have its features, and `load` and
/// `store` need the masked lanes to be selected.
trait Lanes {
    const BYTES: usize;
    const COUNT: usize = VECTOR / Self::BYTES;

    /// For each destination lane, the source lane that it takes.
    unsafe fn permutation(masks: Masks) -> __m512i;
    unsafe fn load(src: *const u8, mask: u64) -> __m512i;
    unsafe fn store(dst: *mut u8, mask: u64, value: __m512i);
    unsafe fn permute(index: __m512i, value: __m512i) -> __m512i;
    unsafe fn permute_two(low: __m512i, index: __m512i, high: __m512i) -> __m512i;
}

macro_rules! lanes {
    ($name:ident, $lane:ty, $load:ident, $store:ident, $permute:ident, $permute_two:ident, $compress:ident, $expand:ident) => {
        struct $name;

        impl Lanes for $name {
            const BYTES: usize = size_of::<$lane>();

            #[inline(always)]
            unsafe fn permutation(masks: Masks) -> __m512i {
                const NUMBERS: [$lane; 2 * $name::COUNT] = {
                    let mut numbers = [0; 2 * $name::COUNT];
                    let mut lane = 0;
                    while lane < numbers.len() {
                        numbers[lane] = lane as $lane;
                        lane += 1;
                    }
                    numbers
                };
                let after_low = u64::MAX.checked_shl(masks.low.count_ones()).unwrap_or(0);
                // SAFETY: the array is two vectors, and the caller vouches for the features.
                unsafe {
                    let [low, high]: [__m512i; 2] = std::mem::transmute(NUMBERS);
                    let low = $compress(masks.low as _, low);
                    let in_order = $expand(low, after_low as _, $compress(masks.high as _, high));
                    $expand(in_order, masks.dst as _, in_order)
                }
            }

            #[inline(always)]
            unsafe fn load(src: *const u8, mask: u64) -> __m512i {
                // SAFETY: the trait's contract.
                unsafe { load::$load(src, mask as _) }
            }

            #[inline(always)]
            unsafe fn store(dst: *mut u8, mask: u64, value: __m512i) {
                // SAFETY: the trait's contract.
                unsafe { $store(dst.cast(), mask as _, value) }
            }

            #[inline(always)]
            unsafe fn permute(index: __m512i, value: __m512i) -> __m512i {
                // SAFETY: the trait's contract.
                unsafe { $permute(index, value) }
            }

            #[inline(always)]
            unsafe fn permute_two(low: __m512i, index: __m512i, high: __m512i) -> __m512i {
                // SAFETY: the trait's contract.
                unsafe { $permute_two(low, index, high) }
            }
        }
    };
}

lanes!(
    Words,
    u32,
    words_of_64,
    _mm512_mask_storeu_epi32,
    _mm512_permutexvar_epi32,
    _mm512_permutex2var_epi32,
    _mm512_maskz_compress_epi32,
    _mm512_mask_expand_epi32
);
lanes!(
    Bytes,
    u8,
    bytes_of_64,
    _mm512_mask_storeu_epi8,
    _mm512_permutexvar_epi8,
    _mm512_permutex2var_epi8,
    _mm512_maskz_compress_epi8,
    _mm512_mask_expand_epi8
);
