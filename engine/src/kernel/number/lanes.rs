//! Converts numbers that a list places, in one pass. AVX2 has no masks for that, so a register is
//! filled and emptied piece by piece, which suits any offsets.

use super::avx2::{load, store};
use super::close::Close;
use super::portable::Scalar;
use super::vector::{self, Orders};
use super::{LaneLoop, Swaps, Table, lanes_for, table};
use crate::kernel::loops::hidden;
use crate::kernel::{Block, List};
use std::arch::x86_64::*;

pub(super) static TABLE: Table<LaneLoop> = table!(convert);

/// # Safety
/// As for [`super::LaneKernel::run`], on a CPU with AVX2 and FMA.
unsafe fn convert<S: Scalar, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    list: &List,
    swaps: Swaps,
) {
    let convert = match block.run / size_of::<D>() {
        1 if list.src.is_empty() => each::<S, D, 1, false, true>,
        1 if list.dst.is_empty() => each::<S, D, 1, true, false>,
        1 => each::<S, D, 1, true, true>,
        2 => each::<S, D, 2, true, true>,
        _ => each::<S, D, 4, true, true>,
    };
    // SAFETY: the same contract.
    unsafe { convert(src, dst, block, list, swaps) }
}

/// For pieces of `WIDTH` numbers, with offsets on these sides.
///
/// # Safety
/// As for [`convert`].
#[target_feature(enable = "avx2,fma")]
unsafe fn each<S: Scalar, D: Scalar, const WIDTH: usize, const SRC: bool, const DST: bool>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    list: &List,
    swaps: Swaps,
) {
    let lanes = const { lanes_for(size_of::<S>(), size_of::<D>()) };
    let (pieces, from, to) = (lanes / WIDTH, list.src.as_ptr(), list.dst.as_ptr());
    // SAFETY: each start has at least `pieces` pieces, and a listed side an offset for each.
    unsafe {
        let (orders, is_swapped) = (Orders::new::<S, D>(swaps), swaps.src || swaps.dst);
        let finish = |value: __m256i, dst: *mut u8, index: usize, to: *const u32| {
            let value = match is_swapped {
                true => vector::convert::<_, S, D>(value, orders),
                false => vector::cast::<_, S, D>(value),
            };
            match DST {
                true => empty(value, dst, to.add(index), WIDTH * size_of::<D>(), pieces),
                false => store(value, dst.add(index * size_of::<D>()), lanes * size_of::<D>()),
            }
        };
        let step = |src: *const u8, dst: *mut u8, index: usize, [from, to]: [*const u32; 2]| {
            let value = match SRC {
                true => fill(src, from.add(index), WIDTH * size_of::<S>(), pieces),
                false => load(src.add(index * size_of::<S>()), lanes * size_of::<S>()),
            };
            finish(value, dst, index, to)
        };
        // If each step takes whole turns, its offsets stay in registers.
        if list.least * list.per_turn == pieces {
            let keep = |offsets: *const u32, is_listed: bool| -> [u32; 8] {
                std::array::from_fn(
                    |at| if is_listed && at < pieces { *offsets.add(at) } else { 0 },
                )
            };
            let (kept, inner, turns) = ([keep(from, SRC), keep(to, DST)], block.inner, list.least);
            let steps = (inner.count - 1) / turns;
            // As a closure with two callers, this is not inlined.
            macro_rules! rest {
                ($row:expr, $at:expr, $done:expr) => {{
                    let mut at = $at;
                    for _ in $done..steps {
                        step(at.0, at.1, 0, [kept[0].as_ptr(), kept[1].as_ptr()]);
                        at = hidden(inner.advance(at.0, at.1, turns));
                    }
                    at = inner.advance($row.0, $row.1, inner.count - turns);
                    step(at.0, at.1, 0, [kept[0].as_ptr(), kept[1].as_ptr()]);
                }};
            }
            if const { WIDTH == 1 && SRC && size_of::<S>() < 8 }
                && list.per_turn == 1
                && let Some(close) = Close::<S>::new(inner, lanes)
            {
                return block.each_row(src, dst, |src, dst| {
                    let mut at = (src, dst);
                    for _ in 0..close.steps {
                        finish(close.fill(at.0, lanes), at.1, 0, kept[1].as_ptr());
                        at = hidden(inner.advance(at.0, at.1, lanes));
                    }
                    if close.steps * lanes < inner.count {
                        rest!((src, dst), at, close.steps);
                    }
                });
            }
            return block.each_row(src, dst, |src, dst| rest!((src, dst), (src, dst), 0));
        }
        list.each_start((src, dst), block, |src, dst, count| {
            let (mut index, last) = (0, count - pieces);
            // The last step may repeat some pieces, and does so in their order.
            loop {
                step(src, dst, index, [from, to]);
                index += pieces;
                if index > last {
                    if index == count {
                        break;
                    }
                    index = last;
                    // As a branch this is predicted; as a choice of values it would delay each step.
                    std::arch::asm!("", options(nomem, nostack, preserves_flags));
                }
            }
        })
    }
}

/// Loads `pieces` of `bytes` each into the low end of a register.
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn fill(base: *const u8, offsets: *const u32, bytes: usize, pieces: usize) -> __m256i {
    // SAFETY: the caller has that many offsets, each of which leads to that many bytes.
    unsafe {
        let at = |piece: usize| base.add(offsets.add(piece).read() as usize);
        macro_rules! lanes {
            ($set:ident, $lane:ty, $($piece:literal)* $(; $($zero:literal)*)?) => {
                $set(
                    $(if $piece < pieces { at($piece).cast::<$lane>().read_unaligned() } else { 0 },)*
                    $($($zero),*)?
                )
            };
        }
        match bytes {
            1 => {
                _mm256_zextsi128_si256(lanes!(_mm_setr_epi8, i8, 0 1 2 3 4 5 6 7; 0 0 0 0 0 0 0 0))
            }
            2 => _mm256_zextsi128_si256(lanes!(_mm_setr_epi16, i16, 0 1 2 3 4 5 6 7)),
            4 => lanes!(_mm256_setr_epi32, i32, 0 1 2 3 4 5 6 7),
            8 => lanes!(_mm256_setr_epi64x, i64, 0 1 2 3),
            16 if pieces == 2 => _mm256_loadu2_m128i(at(1).cast(), at(0).cast()),
            _ => load(at(0), bytes),
        }
    }
}

/// The reverse of [`fill`].
#[inline]
#[target_feature(enable = "avx2,fma")]
unsafe fn empty(value: __m256i, base: *mut u8, offsets: *const u32, bytes: usize, pieces: usize) {
    // SAFETY: as for `fill`.
    unsafe {
        let at = |piece: usize| base.add(offsets.add(piece).read() as usize);
        let (low, high) = (_mm256_castsi256_si128(value), _mm256_extracti128_si256::<1>(value));
        macro_rules! lanes {
            ($get:ident, $lane:ty, $($half:ident[$index:literal] => $piece:literal),*) => {{$(
                if $piece < pieces {
                    at($piece).cast::<$lane>().write_unaligned($get::<$index>($half) as $lane);
                }
            )*}};
        }
        match bytes {
            1 => lanes!(_mm_extract_epi8, u8, low[0] => 0, low[1] => 1, low[2] => 2, low[3] => 3,
                low[4] => 4, low[5] => 5, low[6] => 6, low[7] => 7),
            2 => lanes!(_mm_extract_epi16, u16, low[0] => 0, low[1] => 1, low[2] => 2, low[3] => 3,
                low[4] => 4, low[5] => 5, low[6] => 6, low[7] => 7),
            4 => lanes!(_mm_extract_epi32, u32, low[0] => 0, low[1] => 1, low[2] => 2, low[3] => 3,
                high[0] => 4, high[1] => 5, high[2] => 6, high[3] => 7),
            8 => {
                lanes!(_mm_extract_epi64, u64, low[0] => 0, low[1] => 1, high[0] => 2, high[1] => 3)
            }
            16 if pieces == 2 => {
                _mm_storeu_si128(at(0).cast(), low);
                _mm_storeu_si128(at(1).cast(), high);
            }
            _ => store(value, at(0), bytes),
        }
    }
}
