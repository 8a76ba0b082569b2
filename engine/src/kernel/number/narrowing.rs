//! Narrows to integers in AVX2, several registers at a time, so that no operation works on half a
//! register. The instructions that pack them saturate too.

// Each body is a list of intrinsics, sound on a CPU with AVX2 and FMA for numbers that are valid.
#![allow(unsafe_op_in_unsafe_fn)]

use super::Swaps;
use super::avx2::{load, store};
use super::portable::Scalar;
use super::vector::{self, Orders, Vector};
use crate::datatype::Number::*;
use crate::kernel::Block;
use std::arch::x86_64::*;

/// The numbers in a step.
pub(super) const LANES: usize = 16;

pub(super) const fn suits<S: Scalar, D: Scalar>() -> bool {
    match (S::NUMBER, D::NUMBER) {
        (_, F32 | F64) | (F32 | F64, U32) => false,
        (I64 | U64 | F64, _) => size_of::<D>() < 8,
        (I32 | F32, _) => size_of::<D>() < 4,
        _ => false,
    }
}

/// # Safety
/// As for [`super::NumberKernel::run_block`], on a CPU with AVX2 and FMA. The types are those that
/// [`suits`] accepts, and a run has at least [`LANES`].
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn convert<S: Scalar, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    swaps: Swaps,
) {
    let (orders, last) =
        (Orders::<__m256i>::new::<S, D>(swaps), block.run / size_of::<D>() - LANES);
    let step = |src: *const u8, dst: *mut u8| {
        let mut numbers = [_mm256_setzero_si256(); 4];
        let registers = &mut numbers[..size_of::<S>() / 2];
        registers.iter_mut().zip(0..).for_each(|(value, at)| *value = load(src.add(32 * at), 32));
        if swaps.src {
            registers.iter_mut().for_each(|value| *value = value.shuffle(orders.src));
        }
        let mut results = cast::<S, D>(numbers);
        if size_of::<D>() > 1 && swaps.dst {
            results = [results[0].shuffle(orders.dst), results[1].shuffle(orders.dst)];
        }
        store(results[0], dst, (LANES * size_of::<D>()).min(32));
        if size_of::<D>() == 4 {
            store(results[1], dst.add(32), 32);
        }
    };
    block.each_run(src, dst, |src, dst| {
        // The last step may overlap the one before, which is harmless as the source does not change.
        let mut index = 0;
        while index < last {
            step(src.add(index * size_of::<S>()), dst.add(index * size_of::<D>()));
            index += LANES;
        }
        step(src.add(last * size_of::<S>()), dst.add(last * size_of::<D>()));
    })
}

#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn cast<S: Scalar, D: Scalar>(numbers @ [a, b, c, d]: [__m256i; 4]) -> [__m256i; 2] {
    // Packing works within 16 bytes, which leaves the two middle quarters exchanged.
    let in_order = |value| _mm256_permute4x64_epi64::<0b11_01_10_00>(value);
    let [first, second] = match S::NUMBER {
        F32 | F64 => truncate::<S>(numbers),
        // Both halves saturate to 16 bits, and the word that they make then saturates as the whole.
        I64 if const { matches!(D::NUMBER, I8 | U8 | I16) } => {
            [in_order(_mm256_packs_epi32(a, b)), in_order(_mm256_packs_epi32(c, d))]
        }
        I64 | U64 => [in_order(halve::<S, D>(a, b)), in_order(halve::<S, D>(c, d))],
        _ => [a, b],
    };
    let shorts = match D::NUMBER {
        I32 | U32 => return [first, second],
        U16 => in_order(_mm256_packus_epi32(first, second)),
        _ => in_order(_mm256_packs_epi32(first, second)),
    };
    let (low, high) = (_mm256_castsi256_si128(shorts), _mm256_extracti128_si256::<1>(shorts));
    match D::NUMBER {
        I8 => [_mm256_castsi128_si256(_mm_packs_epi16(low, high)); 2],
        U8 => [_mm256_castsi128_si256(_mm_packus_epi16(low, high)); 2],
        _ => [shorts; 2],
    }
}

/// Floats to `i32`. A NaN or an overflow gives the least value at first, and so takes the long way.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn truncate<S: Scalar>(numbers: [__m256i; 4]) -> [__m256i; 2] {
    let joined = |[a, b, c, d]: [__m256i; 4]| match S::NUMBER {
        F32 => [a, b],
        _ => [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x20>(c, d)],
    };
    let [a, b, c, d] = numbers;
    let plain = joined([a.to_i32::<S>(), b.to_i32::<S>(), c.to_i32::<S>(), d.to_i32::<S>()]);
    let suspects =
        _mm256_cmpeq_epi32(_mm256_min_epi32(plain[0], plain[1]), _mm256_set1_epi32(i32::MIN));
    if _mm256_movemask_epi8(suspects) == 0 {
        return plain;
    }
    let exact = |value| vector::cast::<_, S, i32>(value);
    joined([exact(a), exact(b), exact(c), exact(d)])
}

/// Saturates 64-bit integers to `u32` if `D` is that, and else to `i32`.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn halve<S: Scalar, D: Scalar>(first: __m256i, second: __m256i) -> __m256i {
    let (first, second) = (_mm256_castsi256_ps(first), _mm256_castsi256_ps(second));
    let low = _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(first, second));
    let high = _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(first, second));
    let (zero, negative) = (_mm256_setzero_si256(), _mm256_srai_epi32::<31>(high));
    if const { !S::NUMBER.is_signed() } {
        let value = _mm256_blendv_epi8(_mm256_set1_epi32(-1), low, _mm256_cmpeq_epi32(high, zero));
        if const { matches!(D::NUMBER, U32) } {
            value
        } else {
            value.at_most::<u32>(i32::MAX.into())
        }
    } else if const { matches!(D::NUMBER, U32) } {
        _mm256_andnot_si256(negative, _mm256_or_si256(low, _mm256_cmpgt_epi32(high, zero)))
    } else {
        let fits = _mm256_cmpeq_epi32(high, _mm256_srai_epi32::<31>(low));
        _mm256_blendv_epi8(_mm256_xor_si256(negative, _mm256_set1_epi32(i32::MAX)), low, fits)
    }
}
