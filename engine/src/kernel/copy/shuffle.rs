//! Gathers small strides with AVX2: load a 16-byte window that holds several runs, and pack them
//! with a byte shuffle.

use super::{Grid, Step, load};
use crate::kernel::{Level, Simd};
use std::arch::x86_64::*;

const WINDOW: usize = 16;

/// How many windows make one step of the loop.
const WINDOWS: usize = 4;

/// With fewer runs in a row, building the shuffles costs more than it saves.
const FEWEST_IN_ROW: usize = 64;

#[inline(always)]
pub fn suits(simd: Simd, grid: &Grid) -> bool {
    let Step { count, src, dst } = grid.inner;
    count >= FEWEST_IN_ROW
        && dst as usize == grid.run
        && (grid.run + 1..=WINDOW.saturating_sub(grid.run)).contains(&(src as usize))
        && simd.level() >= Level::Avx2
}

/// Copies the start of each row, and returns how many runs that is. The rest stay for another
/// kernel, because a window or a store there would pass the row's end.
///
/// # Safety
/// [`suits`] returned true, and the contract of [`super::copy_grid`] holds.
#[target_feature(enable = "avx2")]
pub unsafe fn copy_most(src: *const u8, dst: *mut u8, grid: &Grid) -> usize {
    let Grid { run, inner, outer } = *grid;
    let stride = inner.src as usize;
    let runs = (WINDOW - run) / stride + 1;
    let packed = runs * run;
    // A store writes a whole window; what it puts after its runs, the next one overwrites.
    let steps = (inner.count - WINDOW.div_ceil(run)) / (WINDOWS * runs);

    // Where two windows' runs fit in one, the second shuffle puts its runs after the first's.
    let pairs = 2 * packed <= WINDOW;
    let mut indices = [[0x80u8; WINDOW]; 2];
    for (at, from) in (0..runs).flat_map(|k| k * stride..k * stride + run).enumerate() {
        indices[0][at] = from as u8;
        indices[1][if pairs { packed + at } else { at }] = from as u8;
    }
    // SAFETY: each array is one register. A step's windows lie between the row's first and last
    // selected byte, less than a page apart, and its stores within the row's packed bytes.
    unsafe {
        let [first, second] = indices.map(|index| _mm_loadu_si128(index.as_ptr().cast()));
        for row in 0..outer.count {
            let (mut src, mut dst) = outer.advance(src, dst, row);
            for _ in 0..steps {
                for pair in 0..WINDOWS / 2 {
                    let (src, dst) = inner.advance(src, dst, 2 * pair * runs);
                    let low = _mm_shuffle_epi8(load::all_16(src), first);
                    let high = _mm_shuffle_epi8(load::all_16(src.add(runs * stride)), second);
                    if pairs {
                        _mm_storeu_si128(dst.cast(), _mm_or_si128(low, high));
                    } else {
                        _mm_storeu_si128(dst.cast(), low);
                        _mm_storeu_si128(dst.add(packed).cast(), high);
                    }
                }
                (src, dst) = inner.advance(src, dst, WINDOWS * runs);
            }
        }
    }
    steps * WINDOWS * runs
}
