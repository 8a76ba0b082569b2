//! Small strides with AVX-512: load a window that holds several runs, permute them to their
//! places and store them, all under masks. One loop gathers, scatters and does both at once.

use super::{Grid, Step};
use crate::kernel::{Level, Simd};
use std::arch::asm;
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
/// The CPU has the features of `L`, the grid's sizes are whole lanes, `runs` runs fit in a row
/// and in both windows, and the contract of [`super::copy_grid`] holds.
#[inline(always)]
unsafe fn copy_lanes<L: Lanes>(src: *const u8, dst: *mut u8, grid: &Grid, runs: usize) {
    let Grid { inner, outer, .. } = *grid;
    let (count, left_over) = (inner.count / runs, inner.count % runs);
    let windows = Step { count, src: inner.src * runs as isize, dst: inner.dst * runs as isize };
    let whole = Masks::new::<L>(grid, runs);
    let tail = (left_over > 0).then(|| Masks::new::<L>(grid, left_over));
    // SAFETY: each access is masked to the lanes of runs that the row has.
    unsafe {
        let index = L::permutation(whole);
        for row in 0..outer.count {
            let (src, dst) = outer.advance(src, dst, row);
            L::copy_windows(src, dst, windows, whole, index);
            if let Some(tail) = tail {
                let (src, dst) = windows.advance(src, dst, windows.count);
                L::copy_windows(src, dst, Step::ONCE, tail, index);
            }
        }
    }
}

/// The instructions for one lane width. Each needs the CPU to have its features.
trait Lanes {
    const BYTES: usize;
    const COUNT: usize = VECTOR / Self::BYTES;

    /// For each destination lane, the source lane that it takes.
    unsafe fn permutation(masks: Masks) -> __m512i;

    /// There must be at least one window, and the masked lanes of each must be selected.
    unsafe fn copy_windows(src: *const u8, dst: *mut u8, step: Step, masks: Masks, index: __m512i);
}

/// The lanes may be padding, which Rust must not take as integers. With only the loads in assembly,
/// the compiler would set their masks anew for each window.
macro_rules! each_window {
    ($src:ident, $dst:ident, $step:ident, $masks:ident, $index:ident, $move:literal, $permute:expr, $($operands:tt)*) => {
        asm!(
            ".p2align 5",
            "2:",
            concat!($move, " {value} {{{low}}} {{z}}, [{src}]"),
            $permute,
            concat!($move, " [{dst}] {{{stored}}}, {value}"),
            "add {src}, {src_step}",
            "add {dst}, {dst_step}",
            "dec {left}",
            "jnz 2b",
            src = inout(reg) $src => _,
            dst = inout(reg) $dst => _,
            left = inout(reg) $step.count => _,
            src_step = in(reg) $step.src,
            dst_step = in(reg) $step.dst,
            low = in(kreg) $masks.low,
            stored = in(kreg) $masks.dst,
            index = in(zmm_reg) $index,
            value = out(zmm_reg) _,
            $($operands)*
            options(nostack),
        )
    };
}

macro_rules! lanes {
    ($name:ident, $lane:ty, $move:literal, $permute:literal, $permute_two:literal, $compress:ident, $expand:ident) => {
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

            #[inline]
            #[target_feature(enable = "avx512f,avx512bw")]
            unsafe fn copy_windows(
                src: *const u8,
                dst: *mut u8,
                step: Step,
                masks: Masks,
                index: __m512i,
            ) {
                // SAFETY: the trait's contract.
                unsafe {
                    // An empty mask over an unmapped page is allowed but slow, so skip that load.
                    if masks.high == 0 {
                        each_window!(src, dst, step, masks, index, $move,
                            concat!($permute, " {value}, {index}, {value}"),
                        )
                    } else {
                        each_window!(src, dst, step, masks, index, $move,
                            concat!(
                                $move, " {second} {{{high}}} {{z}}, [{src} + 64]\n",
                                $permute_two, " {value}, {index}, {second}",
                            ),
                            high = in(kreg) masks.high,
                            second = out(zmm_reg) _,
                        )
                    }
                }
            }
        }
    };
}

lanes!(
    Words,
    u32,
    "vmovdqu32",
    "vpermd",
    "vpermt2d",
    _mm512_maskz_compress_epi32,
    _mm512_mask_expand_epi32
);
lanes!(
    Bytes,
    u8,
    "vmovdqu8",
    "vpermb",
    "vpermt2b",
    _mm512_maskz_compress_epi8,
    _mm512_mask_expand_epi8
);
