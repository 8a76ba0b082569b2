//! A checked pairing of two layouts, run whole or in pieces.

use super::bytes::Copier;
use super::end::End;
use super::piece::Piece;
use super::{PlanError, parallel};
use crate::combine::Combiner;
use crate::control;
use crate::convert::{Conversion, Hooks};
use crate::counter::{self, Counter};
use crate::kernel::Simd;
use crate::kernel::copy::{Gather, Scatter, Stream};
use crate::layout::Layout;
use std::borrow::Cow;

/// A piece of at most this size is too small for threads or for streaming.
const SMALL_BYTES: u64 = 16384;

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
    pub(super) src_size: usize,
    pub(super) dst_size: usize,
    /// `None` for a plain copy, which then needs nothing in memory.
    pub(super) conversion: Option<&'a Conversion>,
    /// `None` if the elements replace the destination's.
    pub(super) combiner: Option<&'a Combiner>,
    pub(super) hooks: &'a Hooks,
    pub(super) simd: Simd,
}

impl<'a> Transfer<'a> {
    #[inline(always)]
    pub fn new(
        sides: Sides<'a>,
        conversion: &'a Conversion,
        hooks: &'a Hooks,
        simd: Simd,
    ) -> Result<Self, PlanError> {
        let checked = Self::of_sizes(sides, conversion.src_size(), conversion.dst_size(), simd)?;
        Ok(Self { conversion: Some(conversion).filter(|steps| !steps.is_copy()), hooks, ..checked })
    }

    /// Copies elements of `size` bytes as they are.
    #[inline(always)]
    pub fn copying(sides: Sides<'a>, size: usize, simd: Simd) -> Result<Self, PlanError> {
        Self::of_sizes(sides, size, size, simd)
    }

    #[inline(always)]
    fn of_sizes(
        sides: Sides<'a>,
        src_size: usize,
        dst_size: usize,
        simd: Simd,
    ) -> Result<Self, PlanError> {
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
        check_size(elements(src), src_size)?;
        check_size(elements(dst), dst_size)?;
        Ok(Self {
            src,
            dst,
            count,
            src_size,
            dst_size,
            conversion: None,
            combiner: None,
            hooks: Hooks::none(),
            simd,
        })
    }

    /// The same conversion between other layouts.
    pub fn between<'b>(&self, sides: Sides<'b>) -> Result<Transfer<'b>, PlanError>
    where
        'a: 'b,
    {
        let checked = Transfer::of_sizes(sides, self.src_size, self.dst_size, self.simd)?;
        let Self { conversion, combiner, hooks, .. } = *self;
        Ok(Transfer { conversion, combiner, hooks, ..checked })
    }

    /// Combines each converted element into the destination's, which it would otherwise replace.
    ///
    /// # Panics
    /// Unless the combiner's elements have the size of the destination's.
    pub fn accumulating(self, combiner: &'a Combiner) -> Self {
        assert_eq!(combiner.size(), self.dst_size);
        Self { combiner: Some(combiner), ..self }
    }

    pub fn sides(&self) -> Sides<'a> {
        Sides::of(self.src, self.dst).expect("one side has a layout")
    }

    /// The bytes in a source element and in a destination element.
    pub fn sizes(&self) -> (usize, usize) {
        (self.src_size, self.dst_size)
    }

    /// How many elements the transfer moves.
    #[inline(always)]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The size of an element on the packed side, or in the destination if neither is packed.
    #[inline(always)]
    pub fn measured_size(&self) -> usize {
        if self.src.is_none() { self.src_size } else { self.dst_size }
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

    /// Moves every element. If the two sides overlap, the result is as if the source had been
    /// copied first.
    ///
    /// # Safety
    /// The selected elements are readable in `src` and writable in `dst`, and no other thread
    /// writes the first or uses the second meanwhile.
    #[inline(always)]
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8) -> Result<(), PlanError> {
        // SAFETY: the same contract.
        unsafe { self.run_piece(src, dst, 0, self.count) }
    }

    /// Moves `count` elements from the `first`. A packed side starts at its buffer's beginning.
    /// Two selections that overlap are refused at the first piece.
    ///
    /// # Safety
    /// As for [`Self::run`], for those elements, which must exist. Unless `first` is 0, two
    /// selections do not overlap.
    #[inline(always)]
    pub unsafe fn run_piece(
        &self,
        src: *const u8,
        dst: *mut u8,
        first: u64,
        count: u64,
    ) -> Result<(), PlanError> {
        if count == 0 {
            return Ok(());
        }
        // A copy to or from a packed buffer that needs no thread or stream goes straight there.
        let (from, to) = self.ends(src, dst);
        let bytes = count * to.size as u64;
        let is_plain = bytes <= SMALL_BYTES
            || (control::THREADS.get() == 1
                && bytes < control::STREAM_BYTES.get()
                && from.placed().or(to.placed()).is_none());
        let is_copy = self.conversion.is_none() && self.combiner.is_none();
        if is_copy && is_plain && from.lies_apart_from(&to, count) {
            let copier = Copier { simd: self.simd, size: to.size };
            // SAFETY: the caller vouches for the elements, and they share no byte.
            unsafe {
                let (from, to) = (from.simplified(first), to.simplified(first));
                match (from.layout, to.layout) {
                    (_, None) => copier.end::<Gather>(from, to.base, first, count),
                    (None, _) => copier.end::<Scatter>(to, from.base, first, count),
                    _ => return self.route_piece(src, dst, first, count),
                }
            }
            counter::add(Counter::BytesMoved, bytes);
            return Ok(());
        }
        // SAFETY: the same contract.
        unsafe { self.route_piece(src, dst, first, count) }
    }

    /// # Safety
    /// As for [`Self::run_piece`], with at least one element.
    #[inline(never)]
    unsafe fn route_piece(
        self,
        src: *const u8,
        dst: *mut u8,
        first: u64,
        count: u64,
    ) -> Result<(), PlanError> {
        let conversion = self.conversion();
        let piece = self.piece(&conversion, self.ends(src, dst), first, count);
        let has_packed_side = self.src.is_none() || self.dst.is_none();
        let is_tested = has_packed_side || first == 0;
        let (from, to) = if has_packed_side { (piece.src, piece.dst) } else { self.ends(src, dst) };
        // SAFETY: the caller vouches for the elements, and for overlap where it is not tested.
        let outcome = unsafe {
            if !(is_tested && from.overlaps(&to, count)?) {
                match parallel::threads_for(&piece) {
                    1 => piece.run(),
                    threads => parallel::run(&piece, threads),
                }
            } else if has_packed_side || count == self.count {
                piece.run_overlapping()
            } else {
                Err(PlanError::PiecesOverlap)
            }
        };
        let done = outcome.as_ref().map_or_else(PlanError::finished_elements, |()| count);
        counter::add(Counter::BytesMoved, done * to.size as u64);
        outcome
    }

    #[inline(always)]
    pub(super) fn conversion(&self) -> Cow<'a, Conversion> {
        self.conversion.map_or_else(|| Cow::Owned(Conversion::copy(self.src_size)), Cow::Borrowed)
    }

    #[inline(always)]
    pub(super) fn ends(&self, src: *const u8, dst: *mut u8) -> (End<'a>, End<'a>) {
        (
            End { layout: self.src, base: src.cast_mut(), size: self.src_size },
            End { layout: self.dst, base: dst, size: self.dst_size },
        )
    }

    #[inline(always)]
    pub(super) fn piece(
        &self,
        conversion: &'a Conversion,
        (src, dst): (End<'a>, End<'a>),
        first: u64,
        count: u64,
    ) -> Piece<'a> {
        let Self { combiner, hooks, simd, .. } = *self;
        let is_large = count * dst.size as u64 >= control::STREAM_BYTES.get();
        let streams =
            is_large && combiner.is_none() && Stream::exists(simd) && !conversion.may_stop(hooks);
        let (src, dst) = (src.simplified(first), dst.simplified(first));
        Piece { src, dst, first, count, conversion, combiner, hooks, simd, streams }
    }
}

/// Refuses an array that could not exist, so that no offset in it overflows.
#[inline(always)]
pub fn check_size(elements: u64, size: usize) -> Result<(), PlanError> {
    match elements.checked_mul(size as u64) {
        Some(bytes) if isize::try_from(bytes).is_ok() => Ok(()),
        _ => Err(PlanError::TooLarge { elements, size }),
    }
}
