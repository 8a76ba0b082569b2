//! Transposes in registers: the inner loop is contiguous in the destination, and the outer one in
//! the source. Every loop here has the contract of [`super::copy_block`].

use super::halves::{self, HALF, Halves, NOTHING, with_halves};
use super::run_by_run;
use crate::kernel::loops::{EvenLoop, hidden};
use crate::kernel::{Block, Simd, Step};

pub fn choose(simd: Simd, block: &Block) -> Option<EvenLoop> {
    let Block { run, inner, outer } = *block;
    if !halves::exist(simd) || (inner.dst, outer.src) != (run as isize, run as isize) {
        return None;
    }
    macro_rules! of_size {
        ($size:literal: $($channels:literal)*) => {{
            const LANES: usize = HALF / $size;
            match (inner.count, outer.count) {
                (rows, LANES..) if rows >= 2 * LANES => Some(tiles::<LANES, true> as EvenLoop),
                (LANES.., columns) if columns >= 2 * LANES => Some(tiles::<LANES, false> as _),
                $((pixels, $channels) if pixels >= 2 * LANES && inner.src == $channels * $size => {
                    Some(channels::<$size, $channels, true> as _)
                })*
                $(($channels, pixels) if pixels >= 2 * LANES && outer.dst == $channels * $size => {
                    Some(channels::<$size, $channels, false> as _)
                })*
                _ => None,
            }
        }};
    }
    match run {
        1 => of_size!(1: 2 3 4 5 6 7 8),
        2 => of_size!(2: 2 3 4 5 6 7),
        4 => of_size!(4: 2 3),
        8 => of_size!(8:),
        _ => None,
    }
}

/// Visits every `width`th turn. The last visit may overlap the one before, which is harmless as
/// the source does not change.
#[inline(always)]
fn cover(
    step: Step,
    width: usize,
    src: *const u8,
    dst: *mut u8,
    visit: impl Fn(*const u8, *mut u8),
) {
    let mut at = (src, dst);
    let last = step.advance(src, dst, step.count - width);
    for left in (0..step.count.div_ceil(width)).rev() {
        if left == 0 {
            // As a branch this is predicted; as a choice of values it would delay each visit.
            at = hidden(last);
        }
        visit(at.0, at.1);
        at = hidden(step.advance(at.0, at.1, width));
    }
}

/// The indices that take output `to` from input `from`, when `CHANNELS` registers are split into
/// their channels or else interleaved.
const fn picks<const CHANNELS: usize>(
    size: usize,
    splits: bool,
) -> [[[u8; HALF]; CHANNELS]; CHANNELS] {
    let (mut picks, mut mixed) = ([[[NOTHING; HALF]; CHANNELS]; CHANNELS], 0);
    while mixed < CHANNELS * HALF {
        let (channel, pixel) = (mixed / size % CHANNELS, mixed / size / CHANNELS);
        let apart = channel * HALF + pixel * size + mixed % size;
        let (to, from) = if splits { (apart, mixed) } else { (mixed, apart) };
        picks[to / HALF][from / HALF][to % HALF] = (from % HALF) as u8;
        mixed += 1;
    }
    picks
}

with_halves! {
    /// Each round interleaves the first half of the registers with the second, by lanes of `size`.
    #[inline]
    unsafe fn zip_all<const COUNT: usize>(registers: &mut [Halves; COUNT], size: usize, rounds: u32) {
        for _ in 0..rounds {
            let old = *registers;
            for at in 0..COUNT / 2 {
                // SAFETY: the caller runs these instructions too.
                let both = unsafe { halves::zip(old[at], old[at + COUNT / 2], size) };
                [registers[2 * at], registers[2 * at + 1]] = both;
            }
        }
    }

    /// Two squares at once, which lie side by side in the destination or else in the source.
    unsafe fn tiles<const LANES: usize, const IN_DST: bool>(
        src: *const u8,
        dst: *mut u8,
        block: &Block,
    ) {
        let Block { inner, outer, .. } = *block;
        let (rows, columns) = if IN_DST { (2 * LANES, LANES) } else { (LANES, 2 * LANES) };
        // SAFETY: each pair of squares lies within the block.
        unsafe {
            if inner.count < rows || outer.count < columns {
                return run_by_run(src, dst, block);
            }
            let squares = |src: *const u8, dst: *mut u8| {
                let from = |row: usize| src.offset(row as isize * inner.src);
                let to = |column: usize| dst.offset(column as isize * outer.dst);
                let mut square = [std::mem::zeroed::<Halves>(); LANES];
                for (row, value) in square.iter_mut().enumerate() {
                    *value = match IN_DST {
                        true => halves::load_each(from(row), from(row + LANES)),
                        false => halves::load_whole(from(row)),
                    };
                }
                zip_all(&mut square, HALF / LANES, LANES.ilog2());
                for (column, &value) in square.iter().enumerate() {
                    match IN_DST {
                        true => halves::store_whole(value, to(column)),
                        false => halves::store_each(value, to(column), to(column + LANES)),
                    }
                }
            };
            if IN_DST {
                cover(outer, columns, src, dst, |src, dst| cover(inner, rows, src, dst, squares))
            } else {
                cover(inner, rows, src, dst, |src, dst| cover(outer, columns, src, dst, squares))
            }
        }
    }

    /// Splits packed pixels of too few channels for a square, or else interleaves them.
    unsafe fn channels<const SIZE: usize, const CHANNELS: usize, const SPLITS: bool>(
        src: *const u8,
        dst: *mut u8,
        block: &Block,
    ) {
        let (pixels, planes) =
            if SPLITS { (block.inner, block.outer) } else { (block.outer, block.inner) };
        let picks = const { &picks::<CHANNELS>(SIZE, SPLITS) };
        // SAFETY: each step takes all channels of pixels that the block has.
        unsafe {
            if pixels.count < 2 * HALF / SIZE || planes.count != CHANNELS {
                return run_by_run(src, dst, block);
            }
            cover(pixels, 2 * HALF / SIZE, src, dst, |src, dst| {
                let mut inputs = [std::mem::zeroed::<Halves>(); CHANNELS];
                for (at, value) in inputs.iter_mut().enumerate() {
                    *value = match SPLITS {
                        true => halves::load_each(src.add(at * HALF), src.add((at + CHANNELS) * HALF)),
                        false => halves::load_whole(src.offset(at as isize * planes.src)),
                    };
                }
                let zips = CHANNELS.is_power_of_two() && !(SPLITS && CHANNELS == 2);
                if zips {
                    zip_all(&mut inputs, SIZE, if SPLITS { HALF / SIZE } else { CHANNELS }.ilog2());
                }
                for (at, picks) in picks.iter().enumerate() {
                    let mut value = if zips { inputs[at] } else { halves::pick(inputs[0], &picks[0]) };
                    for from in 1..if zips { 0 } else { CHANNELS } {
                        value = halves::or(value, halves::pick(inputs[from], &picks[from]));
                    }
                    match SPLITS {
                        true => halves::store_whole(value, dst.offset(at as isize * planes.dst)),
                        false => {
                            halves::store_each(value, dst.add(at * HALF), dst.add((at + CHANNELS) * HALF))
                        }
                    }
                }
            })
        }
    }
}
