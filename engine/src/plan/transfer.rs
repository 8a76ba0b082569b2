//! A checked pairing of two layouts, run whole or in pieces.

use super::element::Element;
use super::end::End;
use super::schedule::{Schedule, Tables};
use super::walk::Walk;
use super::{Moved, PlanError, SmallCopy, owned, parallel};
use crate::combine::Combiner;
use crate::control;
use crate::convert::{Conversion, Hooks};
use crate::counter::{self, Counter, Tally};
use crate::kernel::Simd;
use crate::kernel::copy::{Gather, Scatter};
use crate::layout::Layout;
use crate::memory::vec_for;
use std::ops::Range;
use std::ptr::null_mut;

/// The layouts of a transfer. A side without one is a packed buffer.
#[derive(Clone, Copy, Debug)]
pub enum Sides<'a> {
    Gather { src: &'a Layout },
    Scatter { dst: &'a Layout },
    Between { src: &'a Layout, dst: &'a Layout },
}

impl<'a> Sides<'a> {
    /// `None` if both are packed.
    #[inline(always)]
    pub fn of(src: Option<&'a Layout>, dst: Option<&'a Layout>) -> Option<Self> {
        match (src, dst) {
            (Some(src), Some(dst)) => Some(Sides::Between { src, dst }),
            (Some(src), None) => Some(Sides::Gather { src }),
            (None, Some(dst)) => Some(Sides::Scatter { dst }),
            (None, None) => None,
        }
    }
}

/// Moves the k-th selected source element to the k-th selected destination element. It holds no
/// position, so threads can share it.
#[derive(Clone, Copy, Debug)]
pub struct Transfer<'a> {
    pub(super) src: Option<&'a Layout>,
    pub(super) dst: Option<&'a Layout>,
    pub(super) count: u64,
    pub(super) element: Element<'a>,
    /// `None` until one is made.
    pub(super) schedule: Option<&'a Schedule>,
}

impl<'a> Transfer<'a> {
    #[inline(always)]
    pub fn new(
        sides: Sides<'a>,
        conversion: &'a Conversion,
        hooks: &'a Hooks,
        simd: Simd,
    ) -> Result<Self, PlanError> {
        let sizes = (conversion.src_size(), conversion.dst_size());
        let conversion = Some(conversion).filter(|steps| !steps.is_copy());
        Self::checked(sides, Element { sizes, conversion, combiner: None, hooks, simd })
    }

    /// Copies elements of `size` bytes as they are.
    #[inline(always)]
    pub fn copying(sides: Sides<'a>, size: usize, simd: Simd) -> Result<Self, PlanError> {
        Self::checked(sides, Element::copied(size, simd))
    }

    #[inline(always)]
    fn checked(sides: Sides<'a>, element: Element<'a>) -> Result<Self, PlanError> {
        let (count, src, dst) = match sides {
            Sides::Gather { src } => (src.count(), Some(src), None),
            Sides::Scatter { dst } => (dst.count(), None, Some(dst)),
            Sides::Between { src, dst } if src.count() == dst.count() => {
                (src.count(), Some(src), Some(dst))
            }
            Sides::Between { src, dst } => {
                return Err(PlanError::UnequalCounts { src: src.count(), dst: dst.count() });
            }
        };
        // Repeated points can outnumber the array's elements.
        let elements = |side: Option<&Layout>| side.map_or(0, Layout::array_elements).max(count);
        check_size(elements(src), element.sizes.0)?;
        check_size(elements(dst), element.sizes.1)?;
        Ok(Self { src, dst, count, element, schedule: None })
    }

    /// The same conversion between other layouts.
    pub fn between<'b>(&self, sides: Sides<'b>) -> Result<Transfer<'b>, PlanError>
    where
        'a: 'b,
    {
        Transfer::checked(sides, self.element)
    }

    /// Combines each converted element into the destination's, which it would otherwise replace.
    ///
    /// # Panics
    /// Unless the combiner's elements have the size of the destination's.
    pub fn accumulating(self, combiner: &'a Combiner) -> Self {
        assert_eq!(combiner.size(), self.element.sizes.1);
        let element = Element { combiner: Some(combiner), ..self.element };
        Self { element, schedule: None, ..self }
    }

    /// Lends `body` the transfer with a schedule, which its pieces would otherwise each make.
    #[inline(always)]
    pub fn scheduled<R>(&self, body: impl FnOnce(&Transfer) -> R) -> R {
        let mut made = Schedule::default();
        if self.schedule.is_none() {
            self.fill(&mut made, Tables::IfLarge);
        }
        body(&Transfer { schedule: self.schedule.or(Some(&made)), ..*self })
    }

    #[inline(always)]
    pub(super) fn fill(&self, schedule: &mut Schedule, tables: Tables) {
        let (src, dst) = &self.ends(null_mut(), null_mut(), 0);
        if self.count > 0 {
            schedule.fill(src, dst, self.count, &self.element, tables);
        }
    }

    pub fn sides(&self) -> Sides<'a> {
        Sides::of(self.src, self.dst).expect("one side has a layout")
    }

    /// Of the source and of the destination, unless that side is packed.
    pub(crate) fn layouts(&self) -> (Option<&'a Layout>, Option<&'a Layout>) {
        (self.src, self.dst)
    }

    /// The bytes in a source element and in a destination element.
    pub fn sizes(&self) -> (usize, usize) {
        self.element.sizes
    }

    pub(crate) fn converts(&self) -> bool {
        self.element.conversion.is_some()
    }

    /// How many elements the transfer moves.
    #[inline(always)]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The size of an element on the packed side, or in the destination if neither is packed.
    #[inline(always)]
    pub fn measured_size(&self) -> usize {
        if self.src.is_none() { self.element.sizes.0 } else { self.element.sizes.1 }
    }

    /// How many elements from `position` on fit in `max_bytes`, by [`Self::measured_size`].
    #[inline(always)]
    pub fn elements_within(&self, position: u64, max_bytes: usize) -> Result<u64, PlanError> {
        let (count, size) = (self.count, self.measured_size());
        let Some(left) = count.checked_sub(position) else {
            return Err(PlanError::PastTheEnd { position, count });
        };
        if left as usize * size <= max_bytes {
            Ok(left)
        } else if max_bytes < size {
            Err(PlanError::BufferTooSmall { bytes: max_bytes, size })
        } else {
            Ok((max_bytes / size) as u64)
        }
    }

    /// Whether the sides share a byte, if a packed one holds `count` elements.
    #[inline(always)]
    pub fn overlaps(&self, src: *const u8, dst: *mut u8, count: u64) -> Result<bool, PlanError> {
        let (from, to) = &self.ends(src, dst, 0);
        Ok(count > 0 && from.overlaps(to, &(0..count))?)
    }

    /// Moves every element. If the two sides overlap, the result is as if the source had been
    /// copied first.
    ///
    /// # Safety
    /// The selected elements are readable in `src` and writable in `dst`, and no other thread
    /// writes the first or uses the second meanwhile.
    #[inline(always)]
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8) -> Moved {
        // SAFETY: the same contract.
        unsafe { self.run_piece(src, dst, 0, self.count) }
    }

    /// Moves `count` elements from the `first`. A packed side starts at its buffer's beginning.
    /// Part of two selections that overlap is refused. Each piece tests them whole, which
    /// [`super::Plan::run_piece`] does only once.
    ///
    /// # Safety
    /// As for [`Self::run`], for those elements, which must exist.
    #[inline(always)]
    pub unsafe fn run_piece(&self, src: *const u8, dst: *mut u8, first: u64, count: u64) -> Moved {
        // SAFETY: the same contract.
        unsafe {
            match self.schedule {
                _ if count == 0 => Ok(()),
                Some(_) => self.run_scheduled(src, dst, first..first + count),
                None => self.run_once(src.cast_mut(), dst, first..first + count),
            }
        }
    }

    /// [`Self::run_piece`] for the transfer of a plan whose sides are known to share no byte. Unless
    /// it is `in_order`, the elements are numbered as suits the cache, so no side may be packed.
    ///
    /// # Safety
    /// As for [`Self::run_piece`], with a range that is not empty.
    pub(crate) unsafe fn run_apart(
        &self,
        (src, dst): (*const u8, *mut u8),
        range: Range<u64>,
        in_order: bool,
    ) -> Moved {
        let (from, to) = &self.ends(src, dst, range.start);
        // SAFETY: the same contract, and a plan has a schedule.
        unsafe { self.walk((from, to), range, in_order, Counter::BytesMoved.into()) }
    }

    #[inline(never)]
    unsafe fn run_once(&self, src: *mut u8, dst: *mut u8, range: Range<u64>) -> Moved {
        let (is_plain, size) =
            (range == (0..self.count) && self.element.is_copied(), self.sizes().0);
        // SAFETY: as for `run_piece`.
        unsafe {
            let is_done = is_plain
                && match (self.src, self.dst) {
                    (Some(from), None) => SmallCopy::<Gather>::of(from, size)
                        .is_some_and(|small| small.try_run(src, dst)),
                    (None, Some(to)) => SmallCopy::<Scatter>::of(to, size)
                        .is_some_and(|small| small.try_run(dst, src)),
                    _ => false,
                };
            if is_done { Ok(()) } else { self.scheduled(|all| all.run_scheduled(src, dst, range)) }
        }
    }

    #[inline(always)]
    unsafe fn run_scheduled(&self, src: *const u8, dst: *mut u8, range: Range<u64>) -> Moved {
        let ((from, to), count) = (&self.ends(src, dst, range.start), range.end - range.start);
        let has_packed_side = self.src.is_none() || self.dst.is_none();
        // SAFETY: the caller vouches for the elements.
        unsafe {
            if !from.overlaps(to, &range)? {
                self.walk((from, to), range, count < self.count, Counter::BytesMoved.into())
            } else if has_packed_side || count == self.count {
                self.run_overlapping(from, to, range)
            } else {
                Err(PlanError::PiecesOverlap)
            }
        }
    }

    /// Moves `range` on any threads, and adds the bytes to a `total`. An error counts from its start.
    ///
    /// # Safety
    /// See [`Walk`]. The transfer has a schedule.
    #[inline(always)]
    pub(super) unsafe fn walk(
        &self,
        ends: (&End, &End),
        range: Range<u64>,
        in_order: bool,
        total: Option<Counter>,
    ) -> Moved {
        let Range { start, end } = range;
        let walk @ Walk { schedule, tally, .. } = self.walker(ends, end - start, in_order);
        // SAFETY: the same contract.
        let outcome = unsafe {
            match parallel::threads_for(self, end - start) {
                1 if self.may_allocate_twice() => owned::run_repeating(&walk, start..end),
                1 => walk.run(start..end),
                threads => parallel::run(walk, start..end, threads),
            }
        };
        let moved = |count| total.map_or((), |total| tally.add(total, count * ends.1.size as u64));
        let Err(error) = outcome else { return outcome.map(|()| moved(end - start)) };
        // In another order, the finished elements are not the first ones.
        let is_counted = schedule.in_order.is_none() || in_order && end - start < self.count;
        let error = error.counting(|done| if is_counted { done - start } else { 0 });
        moved(error.finished_elements());
        Err(error)
    }

    #[inline(always)]
    pub(super) fn walker<'b>(
        &'b self,
        (src, dst): (&'b End, &'b End),
        count: u64,
        in_order: bool,
    ) -> Walk<'b> {
        let (schedule, element) = (self.schedule.expect("it is scheduled"), &self.element);
        let is_large = count * dst.size as u64 >= control::STREAM_BYTES.get();
        Walk { schedule, element, src, dst, floats: None, tally: Tally::own(), in_order, is_large }
    }

    /// As if the source had been copied first.
    #[inline(never)]
    unsafe fn run_overlapping(&self, src: &End, dst: &End, range: Range<u64>) -> Moved {
        let bytes = (range.end - range.start) as usize * src.size;
        let start = |end: &End| Some(end.element(range.start).wrapping_offset(end.packed_from()?));
        // SAFETY: the caller vouches for the elements. `copy` allows overlap, and the vector has room.
        unsafe {
            if let (Some(from), Some(to), true) = (start(src), start(dst), self.element.is_copied())
            {
                counter::add_to_each([Counter::Memcpy, Counter::BytesMoved], bytes as u64);
                std::ptr::copy(from, to, bytes);
                return Ok(());
            }
            let (mut room, [there, back]) = (vec_for::<u8>(bytes)?, self.by_way_of_a_copy());
            let (copy, in_order) =
                (&End::packed(room.as_mut_ptr(), range.start, src.size), range != (0..self.count));
            there.scheduled(|there| there.walk((src, copy), range.clone(), in_order, None))?;
            back.scheduled(|back| {
                back.walk((copy, dst), range, in_order, Some(Counter::BytesMoved))
            })
        }
    }

    /// From the source to a packed copy of it, and from there to the destination.
    pub(crate) fn by_way_of_a_copy(&self) -> [Self; 2] {
        let (element, whole) = (self.element.gathered(), Self { schedule: None, ..*self });
        [Self { dst: None, element, ..whole }, Self { src: None, ..whole }]
    }

    /// For buffers of which a packed one starts with element `first`.
    #[inline(always)]
    pub(super) fn ends(&self, src: *const u8, dst: *mut u8, first: u64) -> (End<'a>, End<'a>) {
        let end = |layout: Option<&'a Layout>, base, size| match layout {
            Some(_) => End { layout, base, size },
            None => End::packed(base, first, size),
        };
        (end(self.src, src.cast_mut(), self.sizes().0), end(self.dst, dst, self.sizes().1))
    }
}

/// Refuses an array that could not exist, so that no offset in it overflows.
#[inline(always)]
pub fn check_size(elements: u64, size: usize) -> Moved {
    match elements.checked_mul(size as u64) {
        Some(bytes) if isize::try_from(bytes).is_ok() => Ok(()),
        _ => Err(PlanError::TooLarge { elements, size }),
    }
}
