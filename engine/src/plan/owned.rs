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

/// The repeated points of a run in pieces. A piece frees only what it has given them itself, since it
/// cannot know that the pieces before it have been moved.
#[derive(Default)]
pub struct Repeats(Vec<Repeat>);

impl Repeats {
    /// Those that would lose memory in a run of `transfer` to `dst`.
    #[inline]
    pub fn of(transfer: &Transfer, dst: *mut u8) -> Result<Self, PlanError> {
        if !transfer.may_allocate_twice() {
            return Ok(Self(Vec::new()));
        }
        Ok(Self(repeats(&transfer.ends(dst, dst, 0).1, 0..transfer.count)?))
    }

    /// Calls `run`, which moves `piece`, and frees what the points that it sets had from earlier pieces.
    ///
    /// # Safety
    /// All elements before `piece` have been moved, and the destination still owns their data.
    #[inline(always)]
    pub unsafe fn around(
        &self,
        transfer: &Transfer,
        piece: Range<u64>,
        run: impl FnOnce() -> Moved,
    ) -> Moved {
        // SAFETY: the same contract.
        if self.0.is_empty() { run() } else { unsafe { self.saving(transfer, piece, run) } }
    }

    #[inline(never)]
    unsafe fn saving(
        &self,
        transfer: &Transfer,
        piece: Range<u64>,
        run: impl FnOnce() -> Moved,
    ) -> Moved {
        let conversion = transfer.element.conversion.expect("it allocates");
        let [first, end] =
            [piece.start, piece.end].map(|at| self.0.partition_point(|repeat| repeat.later < at));
        let losers = self.0[first..end].iter().filter(|repeat| repeat.earlier < piece.start);
        let size = conversion.dst_size();
        let mut old = vec_for::<u8>(losers.clone().count() * size)?;
        let old = old.as_mut_ptr();
        // SAFETY: `old` has room for these elements, and takes over what those that are set owned.
        unsafe {
            for (index, repeat) in losers.clone().enumerate() {
                old.add(index * size).copy_from_nonoverlapping(repeat.address, size);
            }
            let outcome = run();
            let moved = outcome.as_ref().map_or_else(PlanError::finished_elements, |()| u64::MAX);
            let set = losers.take_while(|repeat| repeat.later - piece.start < moved).count();
            conversion.discard(old, set, transfer.element.hooks);
            outcome
        }
    }
}

impl Transfer<'_> {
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
        let Repeats(repeats) = Repeats::of(self, dst)?;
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
