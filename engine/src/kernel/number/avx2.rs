//! The operations of [`Vector`] in AVX2, which has no conversions for unsigned or 64-bit integers.

// Each body is a list of intrinsics, sound under the one condition that `Vector` states.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::{
    _mm256_and_si256 as and, _mm256_castpd_si256 as from_f64, _mm256_castps_si256 as from_f32,
    _mm256_castsi256_pd as as_f64, _mm256_castsi256_ps as as_f32, _mm256_castsi256_si128 as half,
    _mm256_or_si256 as or, _mm256_set1_epi64x as splat64, _mm256_xor_si256 as xor,
    _mm256_zextsi128_si256 as from_half, *,
};

use super::portable::{self, Cast, Scalar};
use super::vector::{self, Orders, Vector};
use super::{Swaps, Table, narrowing, table};
use crate::datatype::Number::{self, *};
use crate::kernel::Block;

pub(super) static TABLE: Table = table!(convert);

/// # Safety
/// As for [`super::NumberKernel::run_block`], on a CPU with AVX2 and FMA.
#[target_feature(enable = "avx2,fma")]
unsafe fn convert<S: Cast<D>, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    swaps: Swaps,
) {
    let count = block.run / size_of::<D>();
    if count < const { vector::lanes::<__m256i, S, D>() } {
        return portable::convert::<S, D>(src, dst, block, swaps);
    }
    if const { narrowing::suits::<S, D>() } && count >= narrowing::LANES {
        return narrowing::convert::<S, D>(src, dst, block, swaps);
    }
    let orders = Orders::new::<S, D>(swaps);
    if swaps.src || swaps.dst {
        each::<S, D>(src, dst, block, move |value| vector::convert::<_, S, D>(value, orders));
    } else {
        each::<S, D>(src, dst, block, |value| vector::cast::<_, S, D>(value));
    }
}

/// Passes at least one register of numbers through `change`.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn each<S, D>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    change: impl Fn(__m256i) -> __m256i,
) {
    vector::cover::<__m256i, S, D>(src, dst, block, move |src, dst, index| {
        let lanes = const { vector::lanes::<__m256i, S, D>() };
        let value = load(src.add(index * size_of::<S>()), lanes * size_of::<S>());
        store(change(value), dst.add(index * size_of::<D>()), lanes * size_of::<D>());
    });
}

/// Reads `bytes` into the low end of a register.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn load(src: *const u8, bytes: usize) -> __m256i {
    match bytes {
        32 => _mm256_loadu_si256(src.cast()),
        16 => from_half(_mm_loadu_si128(src.cast())),
        8 => from_half(_mm_loadu_si64(src)),
        _ => from_half(_mm_loadu_si32(src)),
    }
}

/// Writes the low `bytes` of a register.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn store(value: __m256i, dst: *mut u8, bytes: usize) {
    match bytes {
        32 => _mm256_storeu_si256(dst.cast(), value),
        16 => _mm_storeu_si128(dst.cast(), half(value)),
        8 => _mm_storeu_si64(dst, half(value)),
        _ => _mm_storeu_si32(dst, half(value)),
    }
}

const fn two_to(power: u32) -> f64 {
    (1u128 << power) as f64
}

impl Vector for __m256i {
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn pattern(bytes: &[u8; 16]) -> Self {
        _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast()))
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn shuffle(self, pattern: Self) -> Self {
        _mm256_shuffle_epi8(self, pattern)
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn at_most<L: Scalar>(self, limit: i64) -> Self {
        match L::NUMBER {
            I8 => _mm256_min_epi8(self, _mm256_set1_epi8(limit as i8)),
            U8 => _mm256_min_epu8(self, _mm256_set1_epi8(limit as i8)),
            I16 => _mm256_min_epi16(self, _mm256_set1_epi16(limit as i16)),
            U16 => _mm256_min_epu16(self, _mm256_set1_epi16(limit as i16)),
            I32 => _mm256_min_epi32(self, _mm256_set1_epi32(limit as i32)),
            U32 => _mm256_min_epu32(self, _mm256_set1_epi32(limit as i32)),
            I64 => choose(_mm256_cmpgt_epi64(self, splat64(limit)), splat64(limit), self),
            U64 => {
                let signed = xor(self, splat64(i64::MIN));
                choose(_mm256_cmpgt_epi64(signed, splat64(limit ^ i64::MIN)), splat64(limit), self)
            }
            F32 => from_f32(_mm256_min_ps(as_f32(self), _mm256_set1_ps(limit as f32))),
            F64 => from_f64(_mm256_min_pd(as_f64(self), _mm256_set1_pd(limit as f64))),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn at_least<L: Scalar>(self, limit: i64) -> Self {
        match L::NUMBER {
            I8 => _mm256_max_epi8(self, _mm256_set1_epi8(limit as i8)),
            I16 => _mm256_max_epi16(self, _mm256_set1_epi16(limit as i16)),
            I32 => _mm256_max_epi32(self, _mm256_set1_epi32(limit as i32)),
            I64 => choose(_mm256_cmpgt_epi64(self, splat64(limit)), self, splat64(limit)),
            F32 => from_f32(_mm256_max_ps(as_f32(self), _mm256_set1_ps(limit as f32))),
            F64 => from_f64(_mm256_max_pd(as_f64(self), _mm256_set1_pd(limit as f64))),
            U8 | U16 | U32 | U64 => unreachable!(),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn widen<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, size_of::<D>()) {
            (I8, 2) => _mm256_cvtepi8_epi16(half(self)),
            (U8, 2) => _mm256_cvtepu8_epi16(half(self)),
            (I8, 4) => _mm256_cvtepi8_epi32(half(self)),
            (U8, 4) => _mm256_cvtepu8_epi32(half(self)),
            (I8, 8) => _mm256_cvtepi8_epi64(half(self)),
            (U8, 8) => _mm256_cvtepu8_epi64(half(self)),
            (I16, 4) => _mm256_cvtepi16_epi32(half(self)),
            (U16, 4) => _mm256_cvtepu16_epi32(half(self)),
            (I16, 8) => _mm256_cvtepi16_epi64(half(self)),
            (U16, 8) => _mm256_cvtepu16_epi64(half(self)),
            (I32, 8) => _mm256_cvtepi32_epi64(half(self)),
            (U32, 8) => _mm256_cvtepu32_epi64(half(self)),
            _ => unreachable!(),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn narrow<S: Scalar, D: Scalar>(self) -> Self {
        // Each half gathers its bytes at its low end; then the two ends are joined.
        let picks = match (size_of::<S>(), size_of::<D>()) {
            (2, 1) => [0, 2, 4, 6, 8, 10, 12, 14],
            (4, 2) => [0, 1, 4, 5, 8, 9, 12, 13],
            (8, 4) => [0, 1, 2, 3, 8, 9, 10, 11],
            (4, 1) => [0, 4, 8, 12, 0, 0, 0, 0],
            (8, 2) => [0, 1, 8, 9, 0, 0, 0, 0],
            (8, 1) => [0, 8, 0, 0, 0, 0, 0, 0],
            _ => unreachable!(),
        };
        let ends = self.shuffle(splat64(i64::from_le_bytes(picks)));
        let (low, high) = (half(ends), _mm256_extracti128_si256::<1>(ends));
        from_half(match size_of::<S>() / size_of::<D>() {
            2 => _mm_unpacklo_epi64(low, high),
            4 => _mm_unpacklo_epi32(low, high),
            _ => _mm_unpacklo_epi16(low, high),
        })
    }

    const PACKS: bool = true;

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn pack<S: Scalar, D: Scalar>(self) -> Self {
        let (mut low, mut high) = (half(self), _mm256_extracti128_si256::<1>(self));
        if const { size_of::<S>() == 8 } {
            // Both halves saturate to 16 bits, and the word that they make then saturates as the whole.
            [low, high] = [_mm_packs_epi32(low, high); 2];
        }
        if const { matches!(D::NUMBER, U16) } {
            return from_half(_mm_packus_epi32(low, high));
        } else if const { size_of::<S>() > 2 } {
            [low, high] = [_mm_packs_epi32(low, high); 2];
        }
        from_half(match D::NUMBER {
            I8 => _mm_packs_epi16(low, high),
            U8 => _mm_packus_epi16(low, high),
            _ => low,
        })
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn to_float<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, D::NUMBER) {
            (I32, F32) => from_f32(_mm256_cvtepi32_ps(self)),
            (U32, F32) => {
                let high = _mm256_cvtepi32_ps(_mm256_srli_epi32::<16>(self));
                let low = _mm256_cvtepi32_ps(and(self, _mm256_set1_epi32(0xffff)));
                from_f32(_mm256_fmadd_ps(high, _mm256_set1_ps(65536.0), low))
            }
            (I64 | U64, F32) if is_short(self, S::NUMBER) => to_f32(short_to_f64(self)),
            (I64 | U64, F32) => to_f32(long_to_f64(round_to_odd(self, S::NUMBER), S::NUMBER)),
            (F64, F32) => to_f32(as_f64(self)),
            (I32, F64) => from_f64(_mm256_cvtepi32_pd(half(self))),
            (U32, F64) => {
                let base = _mm256_set1_pd(two_to(52));
                from_f64(_mm256_sub_pd(as_f64(or(self.widen::<u32, u64>(), from_f64(base))), base))
            }
            (I64 | U64, F64) => from_f64(long_to_f64(self, S::NUMBER)),
            (F32, F64) => from_f64(_mm256_cvtps_pd(_mm_castsi128_ps(half(self)))),
            _ => unreachable!(),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn zero_nan<L: Scalar>(self) -> Self {
        match L::NUMBER {
            F32 => and(self, from_f32(_mm256_cmp_ps::<_CMP_ORD_Q>(as_f32(self), as_f32(self)))),
            _ => and(self, from_f64(_mm256_cmp_pd::<_CMP_ORD_Q>(as_f64(self), as_f64(self)))),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn to_i32<S: Scalar>(self) -> Self {
        match S::NUMBER {
            F32 => _mm256_cvttps_epi32(as_f32(self)),
            _ => from_half(_mm256_cvttpd_epi32(as_f64(self))),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    unsafe fn to_wide_integer<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, D::NUMBER) {
            // The complement of the least value, which overflow gives, is the greatest.
            (F32, I32) => xor(self.to_i32::<f32>(), reaches(self, F32, 31)),
            (F32, U32) => {
                // From 2^31 on, `low` is just the top bit, and `rest` has the others.
                let low = self.to_i32::<f32>();
                let rest = _mm256_sub_ps(as_f32(self), _mm256_set1_ps(two_to(31) as f32));
                let rest = and(_mm256_cvttps_epi32(rest), _mm256_srai_epi32::<31>(low));
                or(or(low, rest), reaches(self, F32, 32))
            }
            (F64, U32) => {
                // Added to 2^52, a whole number is the low bits of the mantissa.
                let whole = _mm256_floor_pd(as_f64(self.at_most::<f64>(u32::MAX.into())));
                from_f64(_mm256_add_pd(whole, _mm256_set1_pd(two_to(52)))).narrow::<u64, u32>()
            }
            (F64, U64) => or(whole_part(self), reaches(self, F64, 64)),
            (F64, I64) => {
                let negative = _mm256_cmpgt_epi64(_mm256_setzero_si256(), self);
                let magnitude = and(self, splat64(i64::MAX));
                let value = _mm256_sub_epi64(xor(whole_part(magnitude), negative), negative);
                choose(reaches(magnitude, F64, 63), xor(splat64(i64::MAX), negative), value)
            }
            _ => unreachable!(),
        }
    }
}

/// In 64-bit lanes.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn choose(mask: __m256i, if_set: __m256i, if_clear: __m256i) -> __m256i {
    from_f64(_mm256_blendv_pd(as_f64(if_clear), as_f64(if_set), as_f64(mask)))
}

/// All ones where a float is at least 2^`power`.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn reaches(value: __m256i, lanes: Number, power: u32) -> __m256i {
    let limit = two_to(power);
    match lanes {
        F32 => from_f32(_mm256_cmp_ps::<_CMP_GE_OQ>(as_f32(value), _mm256_set1_ps(limit as f32))),
        _ => from_f64(_mm256_cmp_pd::<_CMP_GE_OQ>(as_f64(value), _mm256_set1_pd(limit))),
    }
}

#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn to_f32(value: __m256d) -> __m256i {
    from_half(_mm_castps_si128(_mm256_cvtpd_ps(value)))
}

/// Truncates doubles below 2^64 whose sign bit is clear. A shift by more than 63 gives 0.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn whole_part(value: __m256i) -> __m256i {
    let mantissa = or(_mm256_slli_epi64::<11>(value), splat64(i64::MIN));
    let shift = _mm256_sub_epi64(splat64(1023 + 63), _mm256_srli_epi64::<52>(value));
    _mm256_srlv_epi64(mantissa, shift)
}

/// Whether every integer is within 2^51 of 0, as nearly all are.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn is_short(value: __m256i, src: Number) -> bool {
    match src.is_signed() {
        true => {
            _mm256_testz_si256(_mm256_add_epi64(value, splat64(1 << 51)), splat64(-1 << 52)) != 0
        }
        false => _mm256_testz_si256(value, splat64(-1 << 51)) != 0,
    }
}

/// Added to the bits of this double, such an integer is added to its value.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn short_to_f64(value: __m256i) -> __m256d {
    let base = _mm256_set1_pd(1.5 * two_to(52));
    _mm256_sub_pd(as_f64(_mm256_add_epi64(value, from_f64(base))), base)
}

/// Puts each 32-bit half in the mantissa of a double. Taking the bases off is exact, so only the
/// final sum rounds.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn long_to_f64(value: __m256i, src: Number) -> __m256d {
    let (flip, bias) = if src.is_signed() { (1 << 31, two_to(63)) } else { (0, 0.0) };
    let low = _mm256_blend_epi32::<0b0101_0101>(from_f64(_mm256_set1_pd(two_to(52))), value);
    let high = xor(_mm256_srli_epi64::<32>(value), splat64(two_to(84).to_bits() as i64 | flip));
    let high = _mm256_sub_pd(as_f64(high), _mm256_set1_pd(two_to(84) + bias + two_to(52)));
    _mm256_add_pd(high, as_f64(low))
}

/// Where an integer is too long for a double, folds its low 11 bits into the next. A double then
/// holds it exactly, and it still rounds to the same `f32`.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn round_to_odd(value: __m256i, src: Number) -> __m256i {
    let excess = if src.is_signed() {
        _mm256_srli_epi64::<54>(_mm256_add_epi64(value, splat64(1 << 53)))
    } else {
        _mm256_srli_epi64::<53>(value)
    };
    let low_bits = and(_mm256_cmpgt_epi64(excess, _mm256_setzero_si256()), splat64(0x7ff));
    let carried = _mm256_add_epi64(and(value, low_bits), low_bits);
    _mm256_andnot_si256(low_bits, or(value, carried))
}
