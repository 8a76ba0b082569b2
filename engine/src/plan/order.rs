//! The order of loops that suits the cache, for where no order can be seen.

#![forbid(unsafe_code)]

use crate::kernel::copy::LINE;
use crate::kernel::{Block, Step};
use crate::layout::{Nest, Turns, split_run};

/// How much of the first-level cache the source lines of a tile may take.
const TILE_BYTES: usize = 8192;
const TILE_COLUMNS: usize = 128;

/// Whether the destination rises, and the loop that is nearest in the source is first or second.
#[inline]
pub fn is_sorted(steps: &[Step], sizes: (usize, usize)) -> bool {
    let rises =
        steps.first().is_none_or(|first| first.dst > 0) && steps.is_sorted_by_key(|step| step.dst);
    rises && (steps.len() < 3 || nearest_in_source(split_run(steps, sizes).1) < 2)
}

pub fn sort(nest: &mut Nest, sizes: (usize, usize)) {
    let (mut at, mut steps) = ((nest.src, nest.dst), std::mem::take(&mut nest.steps));
    for step in steps.iter_mut().filter(|step| step.dst < 0) {
        at = step.after(at, step.count as u64 - 1);
        (step.src, step.dst) = (-step.src, -step.dst);
    }
    steps.sort_unstable_by_key(|step| step.dst);
    *nest = Nest::new(at, steps);
    let first = nest.steps.len() - split_run(&nest.steps, sizes).1.len();
    if let nearest @ 2.. = nearest_in_source(&nest.steps[first..]) {
        nest.steps[first + 1..=first + nearest].rotate_right(1);
    }
}

/// Among the loops that are long enough to make a block.
#[inline]
fn nearest_in_source(loops: &[Step]) -> usize {
    let long = (0..loops.len()).filter(|&at| at == 0 || loops[at].count >= 4);
    long.min_by_key(|&at| loops[at].src.unsigned_abs()).unwrap_or(0)
}

/// Whether the outer loop comes back to the source's cache lines that the inner one has passed.
#[inline]
pub fn crosses(Block { inner, outer, .. }: &Block) -> bool {
    outer.count > 1 && outer.src.unsigned_abs() < inner.src.unsigned_abs().min(LINE)
}

/// The most turns of either loop in a tile of up to `room` runs whose lines stay in the cache until
/// that happens. `None` if the block is no larger.
#[inline]
pub fn tile(block @ Block { inner, outer, .. }: &Block, room: usize) -> Option<[usize; 2]> {
    let columns = crosses(block).then(|| TILE_COLUMNS.min(room.isqrt()).min(outer.count).max(1))?;
    let rows = (TILE_BYTES / inner.src.unsigned_abs().min(LINE)).min(room / columns).max(1);
    (rows < inner.count || columns < outer.count).then_some([rows, columns])
}
