//! The offsets of a pattern over several turns of its loop.

#![forbid(unsafe_code)]

use super::{List, Pattern, Step};
use crate::memory::vec_for;

/// A list of about this many runs hides the cost of starting it, and takes little of the cache.
const RUNS: usize = 128;

#[derive(Debug)]
pub struct Table {
    src: Offsets,
    dst: Offsets,
    /// The destination's bytes at each offset.
    pub run: usize,
    per_turn: usize,
    turns: usize,
    least: usize,
}

#[derive(Debug)]
struct Offsets {
    origin: isize,
    /// Empty if the pieces follow each other.
    list: Vec<u32>,
}

impl Table {
    /// Covers each run with pieces of `width` elements, the last of which may overlap the one
    /// before. A kernel takes `together` pieces at once. `None` if they lie too far apart, or there
    /// is no memory.
    pub fn new(
        pattern: &Pattern,
        inner: Step,
        width: usize,
        together: usize,
        lists_both: bool,
    ) -> Option<Self> {
        let Pattern { ref starts, run, sizes, .. } = *pattern;
        let pieces = run.div_ceil(width);
        let per_turn = starts.len() * pieces;
        let least = together.div_ceil(per_turn);
        // A kernel that takes whole turns at once needs no more.
        let runs = if together > 1 && least * per_turn == together { 0 } else { RUNS };
        let turns = (runs / per_turn)
            .next_multiple_of(least)
            .max(if runs == 0 { least } else { 2 * least - 1 })
            .min(inner.count);
        let side = |start: fn(&(isize, isize)) -> isize, stride: isize, size: usize, must: bool| {
            let (first, bytes) = (start(&starts[0]), (run * size) as isize);
            let is_packed = run.is_multiple_of(width)
                && (turns == 1 || stride == starts.len() as isize * bytes)
                && starts.iter().zip(0..).all(|(at, index)| start(at) == first + index * bytes);
            if is_packed && !must {
                return Some(Offsets { origin: first, list: Vec::new() });
            }
            let span = (turns as isize - 1) * stride;
            let origin = starts.iter().map(start).min()? + span.min(0);
            u32::try_from(starts.iter().map(start).max()? + span.max(0) + bytes - origin).ok()?;
            let mut list = vec_for(turns * per_turn).ok()?;
            let within = (0..pieces).map(|piece| (piece * width).min(run - width) * size);
            for at in starts {
                list.extend(within.clone().map(|by| (start(at) - origin) as u32 + by as u32));
            }
            list.resize(turns * per_turn, 0);
            (per_turn..list.len())
                .for_each(|at| list[at] = list[at - per_turn].wrapping_add(stride as u32));
            Some(Offsets { origin, list })
        };
        let dst = side(|at| at.1, inner.dst, sizes.1, lists_both)?;
        let src = side(|at| at.0, inner.src, sizes.0, lists_both || dst.list.is_empty())?;
        (turns >= least).then_some(Self { src, dst, run: width * sizes.1, per_turn, turns, least })
    }

    /// What the offsets count from, for a pattern at these addresses.
    #[inline(always)]
    pub fn origin(&self, src: *const u8, dst: *mut u8) -> (*const u8, *mut u8) {
        (src.wrapping_offset(self.src.origin), dst.wrapping_offset(self.dst.origin))
    }

    #[inline(always)]
    pub fn list(&self) -> List<'_> {
        let Self { per_turn, turns, least, .. } = *self;
        List { src: &self.src.list, dst: &self.dst.list, scale: 1, per_turn, turns, least }
    }
}
