//! Loops of any signed strides, taken in the order that suits the cache.

use super::{Ahead, Grid, LINE, Step, copy_grid, reverse};
use crate::kernel::Simd;
use std::mem::MaybeUninit;

/// A tile's rows are an odd number of cache lines, so that its columns spread over the cache's sets
/// even if the arrays' rows are a power of two apart.
const TILE_ROW_BYTES: usize = 9 * LINE;
const TILE_ROWS: usize = 64;

/// The first-level cache of most CPUs.
const CACHE_BYTES: usize = 32768;
const CACHE_WAY_BYTES: usize = 4096;

/// Planes this large are unlikely to be in a near cache.
const FAR_BYTES: usize = 8 << 20;

/// How many of a tile's columns are written between requests for the next tile.
const COLUMNS_AT_ONCE: usize = 4;

#[repr(align(64))]
struct Tile(MaybeUninit<[u8; TILE_ROWS * TILE_ROW_BYTES]>);

/// Whether a walk in the destination's order would lose the source's cache lines before it is back
/// for their other elements, so that elements of up to `size` bytes are best moved in tiles.
pub fn transposes(steps: &[Step], size: usize) -> bool {
    let nearest = |stride: fn(&Step) -> isize| {
        steps.iter().filter(|step| step.count > 1).min_by_key(|step| stride(step).unsigned_abs())
    };
    let (Some(row), Some(column)) = (nearest(|step| step.src), nearest(|step| step.dst)) else {
        return false;
    };
    // Lines that are a power of two apart compete for few of the cache's sets.
    let claim = LINE.max(1 << column.src.trailing_zeros().min(CACHE_WAY_BYTES.ilog2()));
    size < LINE
        && (1..LINE).contains(&row.src.unsigned_abs())
        && column.src.unsigned_abs() >= LINE
        && column.count > CACHE_BYTES / claim
}

/// Copies elements of `size` bytes, in no particular order.
///
/// # Safety
/// The module's contract holds for the elements, the first of which is at `src` and `dst`, and no
/// two destination elements share a byte.
pub unsafe fn copy_nest(simd: Simd, src: *const u8, dst: *mut u8, size: usize, steps: &mut [Step]) {
    if transposes(steps, size) {
        // SAFETY: the same contract.
        return unsafe { transpose(simd, src, dst, (size, size), steps, None) };
    }
    let (src, dst) = rising(src, dst, steps);
    let (mut run, mut steps) = (size, &*steps);
    while let [step, outer @ ..] = steps
        && (step.count == 1 || (step.src, step.dst) == (run as isize, run as isize))
    {
        (run, steps) = (run * step.count, outer);
    }
    let step = |index: usize| steps.get(index).copied().unwrap_or(Step::ONCE);
    let grid = Grid { run, inner: step(0), outer: step(1) };
    // SAFETY: each turn of the other loops holds the grid.
    each_turn(src, dst, steps.get(2..).unwrap_or(&[]), &mut |src, dst| unsafe {
        if reverse::suits(&grid) {
            reverse::copy(simd, src, dst, &grid);
        } else {
            copy_grid(simd, src, dst, &grid);
        }
    });
}

/// Turns packed source elements into as many packed destination elements.
pub type Change<'a> = &'a dyn Fn(*const u8, *mut u8, usize);

/// Reads tiles along the source's near loop, and writes them along the destination's.
///
/// # Safety
/// As for [`copy_nest`], for elements of these two `sizes`, the larger of which is below [`LINE`].
/// There are at least two loops, and the sizes are equal unless there is a `change`.
#[inline(never)]
pub unsafe fn transpose(
    simd: Simd,
    src: *const u8,
    dst: *mut u8,
    (src_size, dst_size): (usize, usize),
    steps: &mut [Step],
    change: Option<Change>,
) {
    let (src, dst) = rising(src, dst, steps);
    steps[1..].sort_unstable_by_key(|step| (step.count == 1, step.src.unsigned_abs()));
    let [column, row, ref others @ ..] = *steps else { unreachable!("there are two loops") };
    let (mut read, mut changed) = (Tile(MaybeUninit::uninit()), Tile(MaybeUninit::uninit()));
    let (read, changed) = (read.0.as_mut_ptr().cast::<u8>(), changed.0.as_mut_ptr().cast::<u8>());
    let full_width = TILE_ROW_BYTES / src_size.max(dst_size);
    let is_large = row.count * column.count * (src_size + dst_size) >= FAR_BYTES;

    let one_tile =
        |(src, dst): (*const u8, *mut u8), height: usize, width: usize, has_next: bool| {
            let along = Step { count: width, src: row.src, dst: src_size as isize };
            let down = Step { count: height, src: column.src, dst: (width * src_size) as isize };
            let rows = if along.src == along.dst {
                Grid { run: width * src_size, inner: down, outer: Step::ONCE }
            } else {
                Grid { run: src_size, inner: along, outer: down }
            };
            let inner = Step { count: height, src: (width * dst_size) as isize, dst: column.dst };
            let across = Step { count: width, src: dst_size as isize, dst: row.dst };
            let (next_src, next_dst) = column.advance(src, dst, height);
            // SAFETY: the tile is part of the nest, and fits in either buffer.
            unsafe {
                copy_grid(simd, src, read, &rows);
                change.inspect(|change| change(read, changed, width * height));
                let tile = if change.is_some() { changed } else { read };
                for done in (0..width).step_by(COLUMNS_AT_ONCE) {
                    let outer = Step { count: COLUMNS_AT_ONCE.min(width - done), ..across };
                    // The CPU's own prefetcher cannot follow this many rows.
                    if has_next {
                        for index in done * height / width..(done + outer.count) * height / width {
                            fetch(
                                next_src.wrapping_offset(index as isize * column.src),
                                width,
                                row.src,
                            );
                        }
                        for index in done..done + outer.count {
                            fetch(
                                next_dst.wrapping_offset(index as isize * row.dst),
                                height,
                                column.dst,
                            );
                        }
                    }
                    let (from, to) = across.advance(tile, dst, done);
                    copy_grid(simd, from, to, &Grid { run: dst_size, inner, outer });
                }
            }
        };
    each_turn(src, dst, others, &mut |src, dst| {
        for left in (0..row.count).step_by(full_width) {
            let (src, dst) = row.advance(src, dst, left);
            for top in (0..column.count).step_by(TILE_ROWS) {
                let height = TILE_ROWS.min(column.count - top);
                one_tile(
                    column.advance(src, dst, top),
                    height,
                    full_width.min(row.count - left),
                    is_large && top + height < column.count,
                );
            }
        }
    });
}

/// Asks the cache for `count` elements that are `stride` bytes apart.
#[inline(always)]
fn fetch(first: *const u8, count: usize, stride: isize) {
    let span = (count as isize - 1) * stride;
    let pace = (span.unsigned_abs() / LINE + 1).min(count);
    Ahead { start: first.wrapping_offset(span.min(0)), pace }.fetch();
}

/// Reverses and sorts the loops so that the destination rises, and gives the new first element.
fn rising(mut src: *const u8, mut dst: *mut u8, steps: &mut [Step]) -> (*const u8, *mut u8) {
    for step in steps.iter_mut().filter(|step| step.dst < 0 && step.count > 1) {
        (src, dst) = step.advance(src, dst, step.count - 1);
        (step.src, step.dst) = (-step.src, -step.dst);
    }
    steps.sort_unstable_by_key(|step| (step.count == 1, step.dst));
    (src, dst)
}

fn each_turn(
    src: *const u8,
    dst: *mut u8,
    steps: &[Step],
    visit: &mut impl FnMut(*const u8, *mut u8),
) {
    let Some((outermost, inside)) = steps.split_last() else { return visit(src, dst) };
    for turn in 0..outermost.count {
        let (src, dst) = outermost.advance(src, dst, turn);
        each_turn(src, dst, inside, visit);
    }
}
