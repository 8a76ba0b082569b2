//! One end of a piece of a transfer: a buffer, and where in it the piece's elements lie.

use crate::layout::{Layout, Nest, Placement, placed_overlap};
use crate::memory::OutOfMemory;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct End<'a> {
    /// `None` for a packed buffer, where `base` is the piece's first element.
    pub layout: Option<&'a Layout>,
    pub base: *mut u8,
    pub size: usize,
}

impl<'a> End<'a> {
    pub fn packed(base: *mut u8, size: usize) -> Self {
        Self { layout: None, base, size }
    }

    /// The same elements, for a piece that starts at `first`: a selection that is one run is a
    /// packed buffer.
    #[inline(always)]
    pub fn simplified(self, first: u64) -> Self {
        match self.layout {
            Some(layout) if layout.is_one_run() => {
                Self::packed(self.element(layout.bounds().start + first), self.size)
            }
            _ => self,
        }
    }

    /// The end of what is left of the piece after `done` elements.
    #[inline(always)]
    pub fn after(self, done: u64) -> Self {
        if self.layout.is_some() { self } else { Self::packed(self.element(done), self.size) }
    }

    #[inline(always)]
    pub fn element(&self, offset: u64) -> *mut u8 {
        self.base.wrapping_add(offset as usize * self.size)
    }

    /// The layout, if its elements are not at its own offsets.
    #[inline(always)]
    pub fn placed(&self) -> Option<(&'a Layout, &'a Placement)> {
        self.layout.and_then(|layout| Some((layout, layout.placement()?)))
    }

    /// All `count` elements of a transfer, if they are regular, for its piece from the `first`.
    pub fn nest(&self, first: u64, count: u64) -> Option<Nest> {
        match self.layout {
            Some(layout) => Nest::of(layout, self.size),
            None => Some(Nest::packed(first, count, self.size)),
        }
    }

    /// Whether this end of a piece of `count` elements shares a byte with `other`. Every selected
    /// element of an array counts, also outside the piece.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self, count: u64) -> Result<bool, OutOfMemory> {
        if self.lies_apart_from(other, count) {
            Ok(false)
        } else {
            self.shares_a_byte(*other, count)
        }
    }

    /// Whether even the two ranges of addresses do not meet.
    #[inline(always)]
    pub fn lies_apart_from(&self, other: &Self, count: u64) -> bool {
        let (mine, theirs) = (self.addresses(count), other.addresses(count));
        mine.end <= theirs.start || theirs.end <= mine.start
    }

    #[inline(always)]
    fn addresses(&self, count: u64) -> Range<*mut u8> {
        if let Some((_, Placement { bytes, .. })) = self.placed() {
            return self.base.wrapping_offset(bytes.start)..self.base.wrapping_offset(bytes.end);
        }
        let bounds = self.layout.map_or(0..count, Layout::bounds);
        self.element(bounds.start)..self.element(bounds.end)
    }

    #[inline(never)]
    fn shares_a_byte(self, other: Self, count: u64) -> Result<bool, OutOfMemory> {
        let layout = |end: Self| {
            end.layout.map_or_else(|| Cow::Owned(Layout::contiguous(count)), Cow::Borrowed)
        };
        placed_overlap(
            (&layout(self), self.base.addr(), self.size),
            (&layout(other), other.base.addr(), other.size),
        )
    }

    /// Calls `visit` with each run's address, the number of elements before it, and its length.
    #[inline(always)]
    pub fn each_run<E>(
        &self,
        first: u64,
        count: u64,
        mut visit: impl FnMut(*mut u8, u64, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(layout) = self.layout else { return visit(self.base, 0, count) };
        if let Some(placement) = layout.placement() {
            let mut before = 0;
            return layout.each_nest(placement, first..first + count, self.size, |nest| {
                nest.each_run(self.size, &mut |offset, len| {
                    before += len;
                    visit(self.base.wrapping_offset(offset), before - len, len)
                })
            });
        }
        layout.walk(first, count, |at, batch| {
            batch.each_run(at, |at, len| visit(self.element(at.array), at.partner, len))
        })
    }
}
