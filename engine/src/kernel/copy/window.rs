//! Small strides with AVX-512: load a window that holds several runs, permute them to their
//! places and store them, all under masks. One loop gathers, scatters and does both at once.

use crate::kernel::loops::EvenLoop;
use crate::kernel::{Block, Level, Simd, Step};
use std::arch::asm;
use std::arch::x86_64::*;

const VECTOR: usize = 64;

/// With fewer runs in a window, plain moves are as fast.
const FEWEST_RUNS: usize = 3;

/// `None` if another kernel would be faster.
pub fn choose(simd: Simd, block: &Block) -> Option<EvenLoop> {
    #[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
    unsafe fn by_words(src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the caller's contract; words need only these features.
        unsafe { copy_lanes::<Words>(src, dst, block) }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi2,popcnt")]
    unsafe fn by_bytes(src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the caller's contract; bytes need only these features.
        unsafe { copy_lanes::<Bytes>(src, dst, block) }
    }

    let (src, dst) = (block.inner.src as usize, block.inner.dst as usize);
    let is_narrow = |stride: usize| (block.run..VECTOR).contains(&stride);
    if simd.level() < Level::Avx512
        || !(is_narrow(src) && is_narrow(dst))
        || runs_in_window(block) < FEWEST_RUNS
    {
        None
    } else if (block.run | src | dst).is_multiple_of(Words::BYTES) {
        Some(by_words)
    } else {
        simd.permutes_bytes().then_some(by_bytes)
    }
}

#[inline(always)]
fn runs_in_window(&Block { run, inner, .. }: &Block) -> usize {
    let within =
        |window: usize, stride: isize| usize::from((window - run) as u8 / stride as u8) + 1;
    within(2 * VECTOR, inner.src).min(within(VECTOR, inner.dst)).min(inner.count)
}

/// The lanes that some runs occupy in a source window of two vectors and in a destination vector.
#[derive(Clone, Copy)]
pub struct Masks {
    pub low: u64,
    pub high: u64,
    pub dst: u64,
}

impl Masks {
    #[inline(always)]
    fn new<L: Lanes>(block: &Block, runs: usize) -> Self {
        let lanes = |stride: isize| comb(block.run / L::BYTES, stride as usize / L::BYTES, runs);
        let src = lanes(block.inner.src);
        let high = src >> L::COUNT;
        Self {
            low: (src ^ (high << L::COUNT)) as u64,
            high: high as u64,
            dst: lanes(block.inner.dst) as u64,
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
/// The CPU has the features of `L`, the block's sizes are whole lanes that [`choose`] has accepted,
/// and the contract of [`super::copy_block`] holds.
#[inline(always)]
unsafe fn copy_lanes<L: Lanes>(src: *const u8, dst: *mut u8, block: &Block) {
    let (Block { inner, outer, .. }, runs) = (*block, runs_in_window(block));
    let (count, left_over) = (inner.count / runs, inner.count % runs);
    let windows = Step { count, src: inner.src * runs as isize, dst: inner.dst * runs as isize };
    let whole = Masks::new::<L>(block, runs);
    let tail = (left_over > 0).then(|| Masks::new::<L>(block, left_over));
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
pub trait Lanes {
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
        pub struct $name;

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
