//! Minimum and maximum of pairs of a value and its location.

use super::Lane;
use super::rules::{Best, Real, Rule, for_lane};
use crate::kernel::Block;

/// The size of a pair, and the offset and kind of its two numbers.
#[derive(Clone, Copy, Debug)]
pub struct PairLayout {
    pub size: usize,
    pub value: (usize, Lane),
    pub location: (usize, Lane),
}

/// Keeps the pair with the better value, or of equal values the one with the lower location.
#[derive(Clone, Copy, Debug)]
pub struct Located {
    combine: unsafe fn(*const u8, *mut u8, &Block, &PairLayout),
    layout: PairLayout,
    is_max: bool,
}

impl Located {
    pub fn new(layout: PairLayout, is_max: bool) -> Self {
        let combine = for_lane!(layout.value.1, T => match is_max {
            true => combine::<T, true> as unsafe fn(_, _, &_, &_),
            false => combine::<T, false>,
        });
        Self { combine, layout, is_max }
    }

    /// # Safety
    /// See the module above. A run is a whole number of pairs.
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract.
        unsafe { (self.combine)(src, dst, block, &self.layout) }
    }

    /// Fills `bytes` with the pair that every other one beats.
    ///
    /// # Safety
    /// They are writable, and a whole number of pairs.
    pub unsafe fn write_identity(&self, dst: *mut u8, bytes: usize) {
        let PairLayout { size, value, location } = self.layout;
        for at in (0..bytes).step_by(size) {
            for ((offset, number), is_lowest) in [(value, self.is_max), (location, false)] {
                // SAFETY: the number lies within the pair.
                unsafe {
                    let dst = dst.add(at + offset);
                    for_lane!(number, T => dst.cast::<T>().write_unaligned(match is_lowest {
                        true => Best::<T, true>::IDENTITY,
                        false => Best::<T, false>::IDENTITY,
                    }))
                }
            }
        }
    }
}

/// # Safety
/// As for [`Located::run`].
unsafe fn combine<T: Real, const MAX: bool>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    layout: &PairLayout,
) {
    let PairLayout { size, value: (value, _), location: (location, number) } = *layout;
    block.each_run(src, dst, |src, dst| {
        for at in (0..block.run).step_by(size) {
            // SAFETY: all four numbers lie within a pair of the run.
            unsafe {
                let (from, to) = (src.add(at + location), dst.add(at + location));
                let new = src.add(at + value).cast::<T>().read_unaligned();
                let kept = dst.add(at + value).cast::<T>();
                let old = kept.read_unaligned();
                let (better, worse) =
                    if MAX { (new > old, new < old) } else { (new < old, new > old) };
                let wins = better
                    || !worse
                        && match (old.is_nan(), new.is_nan()) {
                            (false, true) => true,
                            (true, false) => false,
                            _ => is_lower(number, from, to),
                        };
                if wins {
                    kept.write_unaligned(new);
                    match number.size() {
                        4 => to.copy_from_nonoverlapping(from, 4),
                        8 => to.copy_from_nonoverlapping(from, 8),
                        other => to.copy_from_nonoverlapping(from, other),
                    }
                }
            }
        }
    })
}

/// # Safety
/// Both point to such a number.
#[inline(never)]
unsafe fn is_lower(number: Lane, this: *const u8, that: *const u8) -> bool {
    // SAFETY: the same contract.
    unsafe {
        for_lane!(number, T => this.cast::<T>().read_unaligned() < that.cast::<T>().read_unaligned())
    }
}
