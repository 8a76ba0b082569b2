//! The operations of [`Vector`] in AVX-512.

// Each body is a list of intrinsics, sound under the one condition that `Vector` states.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::{
    _mm512_castpd_si512 as from_f64, _mm512_castps_si512 as from_f32,
    _mm512_castsi512_pd as as_f64, _mm512_castsi512_ps as as_f32,
    _mm512_castsi512_si128 as quarter, _mm512_castsi512_si256 as half,
    _mm512_zextsi128_si512 as from_quarter, _mm512_zextsi256_si512 as from_half, *,
};

use super::portable::Scalar;
use super::vector::{self, Orders, Vector};
use super::{Swaps, Table, avx2, table};
use crate::datatype::Number::*;
use crate::kernel::Block;

pub(super) static TABLE: Table = table!(convert);

/// # Safety
/// As for [`super::NumberKernel::run_block`], on a CPU with AVX-512.
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
unsafe fn convert<S: Scalar, D: Scalar>(src: *const u8, dst: *mut u8, block: &Block, swaps: Swaps) {
    let count = block.run / size_of::<D>();
    let orders = Orders::new::<S, D>(swaps);
    if count < const { vector::lanes::<__m512i, S, D>() } {
        if count == const { vector::lanes::<__m256i, S, D>() } {
            return avx2::TABLE[S::NUMBER as usize][D::NUMBER as usize](src, dst, block, swaps);
        }
        // The masks cover the `count` numbers and nothing else.
        let (read, written) = ((1 << (count * size_of::<S>())) - 1, (1 << block.run) - 1);
        let lanes = const { vector::lanes::<__m512i, S, D>() };
        return block.each_run(src, dst, |src, dst| {
            // A masked access still fetches every line that its register reaches.
            let value = match lanes * size_of::<S>() {
                64 => _mm512_maskz_loadu_epi8(read, src.cast()),
                32 => from_half(_mm256_maskz_loadu_epi8(read as _, src.cast())),
                _ => from_quarter(_mm_maskz_loadu_epi8(read as _, src.cast())),
            };
            let value = vector::convert::<__m512i, S, D>(value, orders);
            match lanes * size_of::<D>() {
                64 => _mm512_mask_storeu_epi8(dst.cast(), written, value),
                32 => _mm256_mask_storeu_epi8(dst.cast(), written as _, half(value)),
                _ => _mm_mask_storeu_epi8(dst.cast(), written as _, quarter(value)),
            }
        });
    }
    if swaps.src || swaps.dst {
        each::<S, D>(src, dst, block, move |value| vector::convert::<_, S, D>(value, orders));
    } else {
        each::<S, D>(src, dst, block, |value| vector::cast::<_, S, D>(value));
    }
}

/// Passes at least one register of numbers through `change`.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
unsafe fn each<S, D>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    change: impl Fn(__m512i) -> __m512i,
) {
    vector::cover::<__m512i, S, D>(src, dst, block, move |src, dst, index| {
        let lanes = const { vector::lanes::<__m512i, S, D>() };
        let value = load(src.add(index * size_of::<S>()), lanes * size_of::<S>());
        store(change(value), dst.add(index * size_of::<D>()), lanes * size_of::<D>());
    });
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
unsafe fn load(src: *const u8, bytes: usize) -> __m512i {
    if bytes == 64 { _mm512_loadu_si512(src.cast()) } else { from_half(avx2::load(src, bytes)) }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
pub(super) unsafe fn store(value: __m512i, dst: *mut u8, bytes: usize) {
    if bytes == 64 {
        _mm512_storeu_si512(dst.cast(), value)
    } else {
        avx2::store(half(value), dst, bytes)
    }
}

impl Vector for __m512i {
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn pattern(bytes: &[u8; 16]) -> Self {
        _mm512_broadcast_i32x4(_mm_loadu_si128(bytes.as_ptr().cast()))
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn shuffle(self, pattern: Self) -> Self {
        _mm512_shuffle_epi8(self, pattern)
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn at_most<L: Scalar>(self, limit: i64) -> Self {
        match L::NUMBER {
            I8 => _mm512_min_epi8(self, _mm512_set1_epi8(limit as i8)),
            U8 => _mm512_min_epu8(self, _mm512_set1_epi8(limit as i8)),
            I16 => _mm512_min_epi16(self, _mm512_set1_epi16(limit as i16)),
            U16 => _mm512_min_epu16(self, _mm512_set1_epi16(limit as i16)),
            I32 => _mm512_min_epi32(self, _mm512_set1_epi32(limit as i32)),
            U32 => _mm512_min_epu32(self, _mm512_set1_epi32(limit as i32)),
            I64 => _mm512_min_epi64(self, _mm512_set1_epi64(limit)),
            U64 => _mm512_min_epu64(self, _mm512_set1_epi64(limit)),
            F32 => from_f32(_mm512_min_ps(as_f32(self), _mm512_set1_ps(limit as f32))),
            F64 => from_f64(_mm512_min_pd(as_f64(self), _mm512_set1_pd(limit as f64))),
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn at_least<L: Scalar>(self, limit: i64) -> Self {
        match L::NUMBER {
            I8 => _mm512_max_epi8(self, _mm512_set1_epi8(limit as i8)),
            I16 => _mm512_max_epi16(self, _mm512_set1_epi16(limit as i16)),
            I32 => _mm512_max_epi32(self, _mm512_set1_epi32(limit as i32)),
            I64 => _mm512_max_epi64(self, _mm512_set1_epi64(limit)),
            F32 => from_f32(_mm512_max_ps(as_f32(self), _mm512_set1_ps(limit as f32))),
            F64 => from_f64(_mm512_max_pd(as_f64(self), _mm512_set1_pd(limit as f64))),
            U8 | U16 | U32 | U64 => unreachable!(),
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn widen<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, size_of::<D>()) {
            (I8, 2) => _mm512_cvtepi8_epi16(half(self)),
            (U8, 2) => _mm512_cvtepu8_epi16(half(self)),
            (I8, 4) => _mm512_cvtepi8_epi32(quarter(self)),
            (U8, 4) => _mm512_cvtepu8_epi32(quarter(self)),
            (I8, 8) => _mm512_cvtepi8_epi64(quarter(self)),
            (U8, 8) => _mm512_cvtepu8_epi64(quarter(self)),
            (I16, 4) => _mm512_cvtepi16_epi32(half(self)),
            (U16, 4) => _mm512_cvtepu16_epi32(half(self)),
            (I16, 8) => _mm512_cvtepi16_epi64(quarter(self)),
            (U16, 8) => _mm512_cvtepu16_epi64(quarter(self)),
            (I32, 8) => _mm512_cvtepi32_epi64(half(self)),
            (U32, 8) => _mm512_cvtepu32_epi64(half(self)),
            _ => unreachable!(),
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn narrow<S: Scalar, D: Scalar>(self) -> Self {
        match (size_of::<S>(), size_of::<D>()) {
            (2, 1) => from_half(_mm512_cvtepi16_epi8(self)),
            (4, 1) => from_quarter(_mm512_cvtepi32_epi8(self)),
            (4, 2) => from_half(_mm512_cvtepi32_epi16(self)),
            (8, 1) => from_quarter(_mm512_cvtepi64_epi8(self)),
            (8, 2) => from_quarter(_mm512_cvtepi64_epi16(self)),
            (8, 4) => from_half(_mm512_cvtepi64_epi32(self)),
            _ => unreachable!(),
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn to_float<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, D::NUMBER) {
            (I32, F32) => from_f32(_mm512_cvtepi32_ps(self)),
            (U32, F32) => from_f32(_mm512_cvtepu32_ps(self)),
            (I64, F32) => from_half(_mm256_castps_si256(_mm512_cvtepi64_ps(self))),
            (U64, F32) => from_half(_mm256_castps_si256(_mm512_cvtepu64_ps(self))),
            (F64, F32) => from_half(_mm256_castps_si256(_mm512_cvtpd_ps(as_f64(self)))),
            (I32, F64) => from_f64(_mm512_cvtepi32_pd(half(self))),
            (U32, F64) => from_f64(_mm512_cvtepu32_pd(half(self))),
            (I64, F64) => from_f64(_mm512_cvtepi64_pd(self)),
            (U64, F64) => from_f64(_mm512_cvtepu64_pd(self)),
            (F32, F64) => from_f64(_mm512_cvtps_pd(_mm256_castsi256_ps(half(self)))),
            _ => unreachable!(),
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn zero_nan<L: Scalar>(self) -> Self {
        match L::NUMBER {
            F32 => _mm512_maskz_mov_epi32(_mm512_cmpord_ps_mask(as_f32(self), as_f32(self)), self),
            _ => _mm512_maskz_mov_epi64(_mm512_cmpord_pd_mask(as_f64(self), as_f64(self)), self),
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn to_i32<S: Scalar>(self) -> Self {
        match S::NUMBER {
            F32 => _mm512_cvttps_epi32(as_f32(self)),
            _ => from_half(_mm512_cvttpd_epi32(as_f64(self))),
        }
    }

    /// Out of range, the unsigned instructions give the greatest value and the signed the least.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn to_wide_integer<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, D::NUMBER) {
            (F32, U32) => _mm512_cvttps_epu32(as_f32(self)),
            (F64, U32) => from_half(_mm512_cvttpd_epu32(as_f64(self))),
            (F64, U64) => _mm512_cvttpd_epu64(as_f64(self)),
            (F32, I32) => {
                let fits = _mm512_cmplt_ps_mask(as_f32(self), _mm512_set1_ps(-(i32::MIN as f32)));
                _mm512_mask_cvttps_epi32(_mm512_set1_epi32(i32::MAX), fits, as_f32(self))
            }
            (F64, I64) => {
                let fits = _mm512_cmplt_pd_mask(as_f64(self), _mm512_set1_pd(-(i64::MIN as f64)));
                _mm512_mask_cvttpd_epi64(_mm512_set1_epi64(i64::MAX), fits, as_f64(self))
            }
            _ => unreachable!(),
        }
    }
}
