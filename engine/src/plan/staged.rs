//! What no kernel does in one pass goes through two stages in the first-level cache.

use super::end::End;
use super::schedule::Way;
use super::walk::Walk;
use super::{Moved, PlanError};
use crate::counter::Counter;
use crate::kernel::Stage;
use std::ops::Range;

impl Walk<'_> {
    /// Block by block, the range is gathered, converted, and scattered or combined.
    ///
    /// # Safety
    /// See [`Walk`].
    #[inline(never)]
    pub unsafe fn staged(
        &self,
        per_block: u64,
        [gather, old, scatter]: &[Way; 3],
        range: Range<u64>,
    ) -> Moved {
        let Walk { element, src, dst, floats, tally, .. } = *self;
        let (mut rooms, mut heaps) = ([Stage::new(), Stage::new()], [Vec::new(), Vec::new()]);
        let mut start = |side: usize, end: &End, way: &Way| match *way {
            Way::InPlace(start) => Ok((end.base.wrapping_offset(start), 0)),
            Way::Through(_) => rooms[side].or_heap(end.size, &mut heaps[side]).map(|at| (at, 1)),
        };
        let starts = (start(0, src, gather)?, start(1, dst, scatter)?);
        let (gathered, converted) = (&element.gathered(), &element.converted());
        let mut first = range.start;
        while first < range.end {
            let end = range.end.min(first + per_block);
            let packed = |(start, moves_on), size| End::packed(start, moves_on * first, size);
            let (from, to) = (&packed(starts.0, src.size), &packed(starts.1, dst.size));
            // SAFETY: the block is part of the range, and fits in either stage.
            unsafe {
                let follow = |way: &Way, element, src, dst, end| match way {
                    Way::Through(schedule) if first < end => {
                        let (in_order, is_large) = (true, false);
                        Walk { schedule, element, src, dst, floats, tally, in_order, is_large }
                            .run(first..end)
                    }
                    _ => Ok(()),
                };
                follow(gather, gathered, src, from, end)?;
                follow(old, converted, dst, to, end)?;
                let outcome = element.conversion.map_or(Ok(()), |_| {
                    self.convert(from.element(first), to.element(first), first..end)
                });
                let made = if element.conversion.is_some() { to } else { from };
                let finished = outcome.as_ref().map_or_else(PlanError::finished_elements, |()| end);
                follow(scatter, converted, made, dst, finished).and(outcome)?;
            }
            first = end;
        }
        Ok(())
    }

    /// Converts the elements of `range`, which lie packed at both addresses.
    ///
    /// # Safety
    /// They are valid there, and lie apart. If they are to be combined, `dst` is a stage.
    #[inline(always)]
    pub unsafe fn convert(&self, src: *const u8, dst: *mut u8, range: Range<u64>) -> Moved {
        let (conversion, hooks) =
            (self.element.conversion.expect("it converts"), self.element.hooks);
        let count = (range.end - range.start) as usize;
        self.count_output(Counter::Convert, count as u64);
        // SAFETY: the same contract.
        unsafe {
            if let (Some(kernel), Some(floats)) = (conversion.as_kernel(hooks), self.floats) {
                kernel.run(floats, src, dst, count);
                return Ok(());
            }
            if self.element.combiner.is_some() && conversion.keeps_destination() {
                dst.write_bytes(0, count * self.dst.size);
            }
            conversion.run(src, dst, count, hooks).map_err(|at| PlanError::stopped(range.start, at))
        }
    }
}
