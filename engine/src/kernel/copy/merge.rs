//! Gathers small strides with AVX2: each stored register is picked from a few that are loaded.
//!
//! The loads lie between the first and the last run of that register. Every loop here has the
//! contract of [`super::copy_block`], for a block that [`choose`] has accepted.

use super::halves::HALF;
use super::{load, run_by_run};
use crate::kernel::loops::{EvenLoop, hidden};
use crate::kernel::{Block, Simd};
use std::arch::x86_64::*;

const VECTOR: usize = 32;

pub fn choose(simd: Simd, block: &Block) -> Option<EvenLoop> {
    let Block { run, inner, .. } = *block;
    let stride = inner.src as usize;
    if simd == Simd::PORTABLE
        || !matches!(run, 1 | 2 | 4 | 8)
        || inner.dst != run as isize
        || !(run + 1..VECTOR).contains(&stride)
        || inner.count * run < VECTOR
    {
        return None;
    }
    let by_words = (run | stride).is_multiple_of(4);
    let width = if by_words { VECTOR } else { HALF };
    let loads = span(run, stride, width).div_ceil(width);
    macro_rules! each {
        ($by_words:literal: $($loads:literal)*) => {
            match loads {
                $($loads => Some(rows::<$loads, $by_words> as EvenLoop),)*
                _ => None,
            }
        };
    }
    // It must take fewer instructions than copying run by run does.
    match by_words {
        true if loads < VECTOR / run => each!(true: 2 3 4 5 6),
        false if loads < HALF / run => each!(false: 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
        _ => None,
    }
}

/// How far the runs reach that fill `width` bytes.
fn span(run: usize, stride: usize, width: usize) -> usize {
    ((width >> run.trailing_zeros()) - 1) * stride + run
}

/// Words go anywhere in a register, but bytes stay in their half, so each half has loads of its own.
#[target_feature(enable = "avx2")]
unsafe fn rows<const LOADS: usize, const BY_WORDS: bool>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
) {
    let Block { run, inner, .. } = *block;
    let (stride, width) = (inner.src as usize, if BY_WORDS { VECTOR } else { HALF });
    let lanes = VECTOR >> run.trailing_zeros();
    // SAFETY: each step takes `lanes` runs that the row has.
    unsafe {
        if inner.count < lanes {
            return run_by_run(src, dst, block);
        }
        let last = span(run, stride, width) - width;
        let offset = |load: usize| if load + 1 == LOADS { last } else { load * width };
        let places = places(run, stride, BY_WORDS);
        let picks: [__m256i; LOADS] = std::array::from_fn(|load| match BY_WORDS {
            // Negative for the words before this load.
            true => _mm256_sub_epi32(places, _mm256_set1_epi32(offset(load) as i32 / 4)),
            // With the top bit set for the bytes outside it.
            false => _mm256_adds_epu8(
                _mm256_sub_epi8(places, _mm256_set1_epi8(offset(load) as i8)),
                _mm256_set1_epi8(0x70),
            ),
        });
        let step = |src: *const u8, dst: *mut u8| {
            let mut value = _mm256_setzero_si256();
            for (load, &picks) in picks.iter().enumerate() {
                let from = src.add(offset(load));
                value = if BY_WORDS {
                    let picked = _mm256_permutevar8x32_epi32(load::all_32(from), picks);
                    let [new, old, is_old] =
                        [picked, value, picks].map(|words| _mm256_castsi256_ps(words));
                    if load == 0 {
                        picked
                    } else {
                        _mm256_castps_si256(_mm256_blendv_ps(new, old, is_old))
                    }
                } else {
                    let halves = load::two_of_16(from, from.add(lanes / 2 * stride));
                    _mm256_or_si256(value, _mm256_shuffle_epi8(halves, picks))
                };
            }
            _mm256_storeu_si256(dst.cast(), value)
        };
        block.each_row(src, dst, |src, dst| {
            let mut at = (src, dst);
            for _ in 0..(inner.count - 1) / lanes {
                step(at.0, at.1);
                at = hidden(inner.advance(at.0, at.1, lanes));
            }
            // It may overlap the one before, which is harmless as the source does not change.
            let (src, dst) = inner.advance(src, dst, inner.count - lanes);
            step(src, dst)
        })
    }
}

/// For each word or byte of a stored register, its place among those of the source.
#[inline]
#[target_feature(enable = "avx2")]
fn places(run: usize, stride: usize, by_words: bool) -> __m256i {
    let gaps = |lanes, unit: usize| {
        let runs = _mm256_srl_epi16(lanes, _mm_cvtsi32_si128((run / unit).trailing_zeros() as i32));
        _mm256_add_epi16(
            lanes,
            _mm256_mullo_epi16(runs, _mm256_set1_epi16(((stride - run) / unit) as i16)),
        )
    };
    if by_words {
        return gaps(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), 4);
    }
    let low = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7);
    _mm256_packus_epi16(gaps(low, 1), gaps(_mm256_add_epi16(low, _mm256_set1_epi16(8)), 1))
}
