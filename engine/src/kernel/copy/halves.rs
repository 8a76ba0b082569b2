//! Two registers of 16 bytes that are shuffled alike: AVX2's one, or a pair of NEON's.

// Each body is a list of intrinsics, sound on a CPU that `exist`s, for addresses that are mapped.
#![allow(unsafe_op_in_unsafe_fn)]

use super::load;
use crate::kernel::Simd;

pub const HALF: usize = 16;

/// An index that picks the byte 0.
pub const NOTHING: u8 = 0x80;

pub fn exist(simd: Simd) -> bool {
    simd != Simd::PORTABLE
}

/// Compiles functions for these registers.
macro_rules! with_halves {
    ($($function:item)*) => {$(
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
        #[cfg_attr(target_arch = "aarch64", target_feature(enable = "neon"))]
        $function
    )*};
}
pub(super) use with_halves;

#[cfg(target_arch = "x86_64")]
mod machine {
    use super::*;
    use std::arch::x86_64::*;

    pub type Half = __m128i;
    pub type Halves = __m256i;

    with_halves! {
        #[inline]
        pub unsafe fn load_whole(src: *const u8) -> Halves {
            load::all_32(src)
        }

        #[inline]
        pub unsafe fn load_each(low: *const u8, high: *const u8) -> Halves {
            load::two_of_16(low, high)
        }

        #[inline]
        pub unsafe fn store_whole(value: Halves, dst: *mut u8) {
            _mm256_storeu_si256(dst.cast(), value)
        }

        #[inline]
        pub unsafe fn store_each(value: Halves, low: *mut u8, high: *mut u8) {
            _mm256_storeu2_m128i(high.cast(), low.cast(), value)
        }

        /// Interleaves lanes of `size` bytes: the first of each half, and then the last.
        #[inline]
        pub unsafe fn zip(a: Halves, b: Halves, size: usize) -> [Halves; 2] {
            match size {
                1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
                2 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
                4 => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
                _ => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
            }
        }

        #[inline]
        pub unsafe fn pick(value: Halves, picks: &[u8; HALF]) -> Halves {
            let picks = _mm_loadu_si128(picks.as_ptr().cast());
            _mm256_shuffle_epi8(value, _mm256_broadcastsi128_si256(picks))
        }

        #[inline]
        pub unsafe fn or(a: Halves, b: Halves) -> Halves {
            _mm256_or_si256(a, b)
        }

        /// Stores the bytes that `picks` takes from the half at `src`.
        #[inline]
        pub unsafe fn copy_picked(src: *const u8, dst: *mut u8, picks: Half) {
            _mm_storeu_si128(dst.cast(), _mm_shuffle_epi8(load::all_16(src), picks))
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod machine {
    use super::*;
    use std::arch::aarch64::*;
    use std::mem::transmute;

    pub type Half = uint8x16_t;
    pub type Halves = [Half; 2];

    with_halves! {
        #[inline]
        pub unsafe fn load_whole(src: *const u8) -> Halves {
            load_each(src, src.add(HALF))
        }

        #[inline]
        pub unsafe fn load_each(low: *const u8, high: *const u8) -> Halves {
            [load::all_16(low), load::all_16(high)]
        }

        #[inline]
        pub unsafe fn store_whole(value: Halves, dst: *mut u8) {
            store_each(value, dst, dst.add(HALF))
        }

        #[inline]
        pub unsafe fn store_each(value: Halves, low: *mut u8, high: *mut u8) {
            vst1q_u8(low, value[0]);
            vst1q_u8(high, value[1]);
        }

        #[inline]
        pub unsafe fn zip(a: Halves, b: Halves, size: usize) -> [Halves; 2] {
            macro_rules! zipped {
                ($lanes:ty, $first:ident, $last:ident) => {{
                    let [[a, b], [c, d]] = transmute::<[Halves; 2], [[$lanes; 2]; 2]>([a, b]);
                    let both = [[$first(a, c), $first(b, d)], [$last(a, c), $last(b, d)]];
                    transmute::<[[$lanes; 2]; 2], [Halves; 2]>(both)
                }};
            }
            match size {
                1 => zipped!(int8x16_t, vzip1q_s8, vzip2q_s8),
                2 => zipped!(uint16x8_t, vzip1q_u16, vzip2q_u16),
                4 => zipped!(uint32x4_t, vzip1q_u32, vzip2q_u32),
                _ => zipped!(uint64x2_t, vzip1q_u64, vzip2q_u64),
            }
        }

        #[inline]
        pub unsafe fn pick([low, high]: Halves, picks: &[u8; HALF]) -> Halves {
            let picks = vld1q_u8(picks.as_ptr());
            [vqtbl1q_u8(low, picks), vqtbl1q_u8(high, picks)]
        }

        #[inline]
        pub unsafe fn or(a: Halves, b: Halves) -> Halves {
            [vorrq_u8(a[0], b[0]), vorrq_u8(a[1], b[1])]
        }

        #[inline]
        pub unsafe fn copy_picked(src: *const u8, dst: *mut u8, picks: Half) {
            vst1q_u8(dst, vqtbl1q_u8(load::all_16(src), picks))
        }
    }
}

pub use machine::*;
