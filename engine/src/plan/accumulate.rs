//! Combines the elements of a piece into its destination.

use super::PlanError;
use super::end::End;
use super::piece::Piece;
use crate::combine::Combiner;
use crate::counter::Counter;
use crate::kernel::copy::{Grid, Step};
use crate::kernel::{DefaultFloats, Stage};
use crate::layout::Nest;
use std::convert::Infallible;

/// An irregular destination's runs of this many bytes are combined where they lie.
const LONG_RUN_BYTES: usize = 128;

impl Piece<'_> {
    /// The loops over both sides, if no element needs to be staged.
    pub(super) fn direct_nest(&self) -> Option<Nest> {
        let Self { src, dst, first, count, conversion, .. } = *self;
        let all = src.layout.or(dst.layout).map_or(first + count, |layout| layout.count());
        conversion.is_copy().then(|| src.nest(first, all)?.paired_with(&dst.nest(first, all)?))?
    }

    /// # Safety
    /// See [`Piece`].
    #[inline(never)]
    pub(super) unsafe fn accumulate(&self, combiner: &Combiner) -> Result<(), PlanError> {
        self.count_output(Counter::Combine);
        // SAFETY: the same contract.
        unsafe {
            if self.conversion.is_copy() && self.src.layout.is_none() {
                self.combine_packed(combiner, self.src.base);
            } else if let Some(both) = self.direct_nest() {
                self.combine_nest(combiner, &DefaultFloats::enter(), &both);
            } else {
                return self.combine_staged(combiner);
            }
        }
        Ok(())
    }

    /// Gathers and converts each block, and then combines it.
    #[inline(never)]
    unsafe fn combine_staged(&self, combiner: &Combiner) -> Result<(), PlanError> {
        let size = self.dst.size;
        let (mut stage, mut heap) = (Stage::new(), Vec::new());
        let staged = stage.or_heap(size, &mut heap)?;
        let per_block = Stage::elements(size).clamp(1, self.count);
        if self.conversion.keeps_destination() {
            // SAFETY: it holds a block, whose old bytes the conversion may read.
            unsafe { staged.write_bytes(0, per_block as usize * size) };
        }
        for done in (0..self.count).step_by(per_block as usize) {
            let block = self.part(done, per_block.min(self.count - done));
            let dst = End::packed(staged, size);
            // SAFETY: the block is part of the piece, and its finished elements are staged.
            unsafe {
                let outcome = Piece { dst, combiner: None, ..block }.run();
                let count =
                    outcome.as_ref().map_or_else(|e| e.finished_elements(), |()| block.count);
                if count > 0 {
                    block.part(0, count).combine_packed(combiner, staged);
                }
                outcome.map_err(|error| error.after(done))?;
            }
        }
        Ok(())
    }

    /// Combines the piece's elements from `src`, where they lie packed in the destination's type.
    unsafe fn combine_packed(&self, combiner: &Combiner, src: *mut u8) {
        let Self { dst, first, count, .. } = *self;
        let (src, floats) = (End::packed(src, dst.size), &DefaultFloats::enter());
        // SAFETY: both sides hold the piece's elements, and a stage holds a block.
        unsafe {
            let Some(layout) = dst.layout else {
                return combiner.run(floats, src.base, dst.base, count as usize);
            };
            let packed = Nest::packed(first, layout.count(), dst.size);
            if let Some(both) = Nest::of(layout, dst.size).and_then(|to| packed.paired_with(&to)) {
                return Piece { src, ..*self }.combine_nest(combiner, floats, &both);
            }
            // A repeated point must see what its earlier turns have left.
            if layout.may_repeat() || layout.has_runs_of_bytes(dst.size, LONG_RUN_BYTES) {
                let Ok(()) = dst.each_run::<Infallible>(first, count, |to, before, len| {
                    combiner.run(floats, src.element(before), to, len as usize);
                    Ok(())
                });
                return;
            }
            let (mut stage, per_block) = (Stage::new(), Stage::elements(dst.size));
            for done in (0..count).step_by(per_block as usize) {
                let block = self.part(done, per_block.min(count - done));
                block.pack(dst, stage.start());
                combiner.run(floats, src.element(done), stage.start(), block.count as usize);
                block.unpack(stage.start(), dst);
            }
        }
    }

    unsafe fn combine_nest(&self, combiner: &Combiner, floats: &DefaultFloats, both: &Nest) {
        let Self { src, dst, first, count, .. } = *self;
        let size = dst.size as isize;
        let Ok(()) = both.each_part::<Infallible>(first, count, |mut part| {
            part.steps.retain(|step| step.count > 1);
            let (run, steps) = match &part.steps[..] {
                [row, rest @ ..] if row.src == size && row.dst == size => (row.count, rest),
                all => (1, all),
            };
            let (from, to) =
                (src.base.wrapping_offset(part.src), dst.base.wrapping_offset(part.dst));
            // SAFETY: the part's elements are the piece's, and a regular selection repeats none.
            unsafe { combine_loops(combiner, floats, from, to, run * dst.size, steps) };
            Ok(())
        });
    }
}

/// # Safety
/// As for [`Combiner::run_grid`], with runs of `run` bytes under `steps`, innermost first.
unsafe fn combine_loops(
    combiner: &Combiner,
    floats: &DefaultFloats,
    src: *const u8,
    dst: *mut u8,
    run: usize,
    steps: &[Step],
) {
    // SAFETY: the same contract.
    unsafe {
        let (inner, outer) = match *steps {
            [] => (Step::ONCE, Step::ONCE),
            [inner] => (inner, Step::ONCE),
            [inner, outer] => (inner, outer),
            [ref inside @ .., outermost] => {
                return (0..outermost.count).for_each(|turn| {
                    let (src, dst) = outermost.advance(src, dst, turn);
                    combine_loops(combiner, floats, src, dst, run, inside)
                });
            }
        };
        combiner.run_grid(floats, src, dst, &Grid { run, inner, outer })
    }
}
