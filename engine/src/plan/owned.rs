//! Frees what a conversion gave to destination elements that do not keep it.

use super::end::End;
use super::walk::Walk;
use super::{Moved, PlanError, Sides, Transfer};
use crate::convert::Stopped;
use crate::layout::Layout;
use crate::memory::{OutOfMemory, TryGrow, vec_for};
use std::ops::Range;

/// Two elements of a selection that lie at one address, with no third between them.
struct Repeat {
    address: *mut u8,
    earlier: u64,
    later: u64,
}

/// Those within `range`, in the order of the later ones.
fn repeats(end: &End, range: Range<u64>) -> Result<Vec<Repeat>, OutOfMemory> {
    let (mut places, mut repeats, mut numbers) = (Vec::new(), Vec::new(), range.clone());
    if !range.is_empty() {
        end.each_run(range, |at, len| {
            let addresses = (0..len as usize).map(|k| at.wrapping_add(k * end.size));
            addresses.zip(&mut numbers).try_for_each(|place| places.try_push(place))
        })?;
    }
    places.sort_unstable();
    for pair in places.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        repeats.try_push(Repeat { address: pair[0].0, earlier: pair[0].1, later: pair[1].1 })?;
    }
    repeats.sort_unstable_by_key(|repeat| repeat.later);
    Ok(repeats)
}

/// The repeated points of a destination that is written piece after piece, so that a piece can free
/// what an earlier one gave to the same element.
#[derive(Default)]
pub struct Repeats(Vec<Repeat>);

impl Repeats {
    /// Calls `run` to move `piece` of `transfer`.
    ///
    /// # Safety
    /// They are those of `transfer`'s destination, which has got every element before `piece`.
    #[inline(always)]
    pub unsafe fn freeing(
        &self,
        transfer: &Transfer,
        piece: Range<u64>,
        run: impl FnOnce() -> Moved,
    ) -> Moved {
        let Some(conversion) = transfer.element.conversion.filter(|_| !self.0.is_empty()) else {
            return run();
        };
        let before = |end| self.0.partition_point(|repeat| repeat.later < end);
        // The piece frees its own elements itself.
        let lost = |end| {
            let within = self.0[before(piece.start)..before(end)].iter();
            within.filter(|repeat| repeat.earlier < piece.start)
        };
        let size = transfer.sizes().1;
        let mut old = vec_for::<u8>(lost(piece.end).count() * size)?;
        let old = old.as_mut_ptr();
        // SAFETY: `old` has room for these elements, and takes over what those owned that are replaced.
        unsafe {
            for (k, repeat) in lost(piece.end).enumerate() {
                old.add(k * size).copy_from_nonoverlapping(repeat.address, size);
            }
            let outcome = run();
            let stopped = |error: &PlanError| piece.start + error.finished_elements();
            let end = outcome.as_ref().map_or_else(stopped, |()| piece.end);
            conversion.discard(old, lost(end).count(), transfer.element.hooks);
            outcome
        }
    }
}

impl Transfer<'_> {
    /// None unless it may allocate for one of them twice.
    pub fn repeats(&self, dst: *mut u8) -> Result<Repeats, OutOfMemory> {
        let count = if self.may_allocate_twice() { self.count } else { 0 };
        repeats(&self.ends(dst, dst, 0).1, 0..count).map(Repeats)
    }

    /// Whether it may allocate for one destination element twice.
    #[inline(always)]
    pub(super) fn may_allocate_twice(&self) -> bool {
        self.element.conversion.is_some_and(|conversion| conversion.allocates())
            && self.dst.is_some_and(Layout::has_points)
    }

    /// [`Self::run`] for a scatter. A conversion that stops leaves the destination as it was.
    ///
    /// # Safety
    /// As for that.
    ///
    /// # Panics
    /// Unless the source is packed.
    pub unsafe fn scatter_all_or_nothing(&self, src: *const u8, dst: *mut u8) -> Moved {
        let Sides::Scatter { dst: layout } = self.sides() else { panic!("it is no scatter") };
        let (Some(conversion), true) = (self.element.conversion, self.element.may_stop()) else {
            // SAFETY: the same contract.
            return unsafe { self.run(src, dst) };
        };
        let (hooks, size, count) = (self.element.hooks, self.sizes().1, self.count as usize);
        let scatter = Transfer::copying(self.sides(), size, self.element.simd)?;
        let mut staged = vec_for::<u8>(count * size)?;
        let staged = staged.as_mut_ptr();
        let Repeats(repeats) = self.repeats(dst)?;
        // SAFETY: `staged` has room for all elements, and owns those that have been converted.
        unsafe {
            if conversion.keeps_destination() {
                scatter.between(Sides::Gather { src: layout })?.run(dst, staged)?;
            }
            conversion.run(src, staged, count, hooks).map_err(|Stopped { done, error }| {
                conversion.discard(staged, done, hooks);
                PlanError::Stopped { done: 0, error }
            })?;
            scatter.run(staged, dst).inspect_err(|_| conversion.discard(staged, count, hooks))?;
            for repeat in repeats {
                conversion.discard(staged.add(repeat.earlier as usize * size), 1, hooks);
            }
        }
        Ok(())
    }
}

/// [`Walk::run`] that frees what a repeated point held from earlier in `range`.
///
/// # Safety
/// As for that, with a conversion.
#[inline(never)]
pub unsafe fn run_repeating(walk: &Walk, range: Range<u64>) -> Moved {
    let (conversion, size) = (walk.element.conversion.expect("it allocates"), walk.dst.size);
    let (mut old, mut next) = (vec_for::<u8>(size)?, range.start);
    // SAFETY: each part is within the range, and `old` takes over what its element owned.
    unsafe {
        let run = |part: Range<u64>| if part.is_empty() { Ok(()) } else { walk.run(part) };
        for Repeat { address, later, .. } in repeats(walk.dst, range.clone())? {
            run(next..later)?;
            old.as_mut_ptr().copy_from_nonoverlapping(address, size);
            next = later + 1;
            run(later..next)?;
            conversion.discard(old.as_mut_ptr(), 1, walk.element.hooks);
        }
        run(next..range.end)
    }
}
