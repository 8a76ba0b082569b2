//! Narrows 64-bit integers in AVX2, which can neither clamp nor pack them. Two registers are dealt
//! into their low and high halves, so that each later operation serves eight numbers.

use super::Swaps;
use super::avx2::{load, store};
use super::portable::Scalar;
use super::vector::{self, Orders, Vector};
use crate::datatype::Number;
use std::arch::x86_64::*;

type Pair = [__m256i; 2];

pub(super) const LANES: usize = size_of::<Pair>() / size_of::<u64>();

pub(super) const fn suits<S: Scalar, D: Scalar>() -> bool {
    size_of::<S>() == 8 && size_of::<D>() < 8 && !S::NUMBER.is_float() && !D::NUMBER.is_float()
}

/// # Safety
/// As for [`super::NumberKernel::run`], on a CPU with AVX2 and FMA. The types are those that
/// [`suits`] accepts, and `count` is at least [`LANES`].
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn convert<S: Scalar, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    count: usize,
    swaps: Swaps,
) {
    // SAFETY: the CPU has the instructions, and each step covers `LANES` of the numbers.
    unsafe {
        let read = move |index| [index, index + LANES / 2].map(|at| load(src.add(at * 8), 32));
        let write = move |index: usize, value| {
            store(value, dst.add(index * size_of::<D>()), LANES * size_of::<D>());
        };
        if swaps.src || swaps.dst {
            let orders = Orders::<__m256i>::new::<S, D>(swaps);
            vector::cover::<Pair, S, D>(src, dst, count, move |index| {
                let [first, second] = read(index);
                let value = cast::<S, D>([first.shuffle(orders.src), second.shuffle(orders.src)]);
                write(index, value.shuffle(orders.dst));
            });
        } else {
            vector::cover::<Pair, S, D>(src, dst, count, move |index| {
                write(index, cast::<S, D>(read(index)));
            });
        }
    }
}

/// Saturates to a 32-bit type that holds every result, and from there to `D`.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn cast<S: Scalar, D: Scalar>([first, second]: Pair) -> __m256i {
    let (first, second) = (_mm256_castsi256_ps(first), _mm256_castsi256_ps(second));
    let low = _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(first, second));
    let high = _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(first, second));
    // Those shuffles work within 16 bytes, which leaves the two middle quarters exchanged.
    let in_order = |value| _mm256_permute4x64_epi64::<0b11_01_10_00>(value);
    let (zero, negative) = (_mm256_setzero_si256(), _mm256_srai_epi32::<31>(high));
    // SAFETY: this function needs the same instructions as the casts.
    unsafe {
        if const { !S::NUMBER.is_signed() } {
            let fits = _mm256_cmpeq_epi32(high, zero);
            let value = _mm256_blendv_epi8(_mm256_set1_epi32(-1), low, fits);
            vector::cast::<_, u32, D>(in_order(value))
        } else if const { matches!(D::NUMBER, Number::U32) } {
            let capped = _mm256_or_si256(low, _mm256_cmpgt_epi32(high, zero));
            in_order(_mm256_andnot_si256(negative, capped))
        } else {
            let fits = _mm256_cmpeq_epi32(high, _mm256_srai_epi32::<31>(low));
            let limit = _mm256_xor_si256(negative, _mm256_set1_epi32(i32::MAX));
            vector::cast::<_, i32, D>(in_order(_mm256_blendv_epi8(limit, low, fits)))
        }
    }
}
