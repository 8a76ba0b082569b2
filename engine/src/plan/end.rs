//! One end of a transfer: a buffer, and where in it the elements lie.

use crate::kernel::Step;
use crate::layout::{Layout, placed_overlap};
use crate::memory::OutOfMemory;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct End<'a> {
    /// `None` for a packed buffer.
    pub layout: Option<&'a Layout>,
    /// In a packed buffer, where element 0 is or would be.
    pub base: *mut u8,
    pub size: usize,
}

impl<'a> End<'a> {
    /// A buffer that starts with element `first`.
    #[inline(always)]
    pub fn packed(start: *mut u8, first: u64, size: usize) -> Self {
        Self { layout: None, base: start.wrapping_sub(first as usize * size), size }
    }

    #[inline(always)]
    pub fn element(&self, offset: u64) -> *mut u8 {
        self.base.wrapping_add(offset as usize * self.size)
    }

    pub fn offset_of(&self, address: *mut u8) -> isize {
        address.addr().wrapping_sub(self.base.addr()) as isize
    }

    /// The offset of the first element in bytes, if the others follow it.
    #[inline(always)]
    pub fn packed_from(&self) -> Option<isize> {
        let Some(layout) = self.layout else { return Some(0) };
        layout.is_one_run().then(|| (layout.bounds().start as usize * self.size) as isize)
    }

    /// Whether its runs hold at least `bytes` on average, if an element has `size`.
    pub fn has_runs_of(&self, bytes: usize, size: usize) -> bool {
        self.layout.is_none_or(|layout| layout.has_runs_of(bytes, size))
    }

    /// Whether this end of the elements in `range` shares a byte with `other`. Every selected
    /// element of an array counts, also outside the range.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self, range: &Range<u64>) -> Result<bool, OutOfMemory> {
        Ok(!self.lies_apart_from(other, range) && self.shares_a_byte(*other, range)?)
    }

    /// Whether even the two ranges of addresses do not meet.
    #[inline(always)]
    pub fn lies_apart_from(&self, other: &Self, range: &Range<u64>) -> bool {
        let (mine, theirs) = (self.addresses(range), other.addresses(range));
        mine.end <= theirs.start || theirs.end <= mine.start
    }

    #[inline(always)]
    pub fn addresses(&self, range: &Range<u64>) -> Range<*mut u8> {
        let Some(layout) = self.layout else {
            return self.element(range.start)..self.element(range.end);
        };
        let bytes = layout.bytes(self.size);
        self.base.wrapping_offset(bytes.start)..self.base.wrapping_offset(bytes.end)
    }

    #[inline(never)]
    fn shares_a_byte(self, other: Self, range: &Range<u64>) -> Result<bool, OutOfMemory> {
        let packed = &Layout::contiguous(range.end - range.start);
        let [mine, theirs] = [self, other].map(|end| match end.layout {
            Some(layout) => (layout, end.base.addr(), end.size),
            None => (packed, end.element(range.start).addr(), end.size),
        });
        placed_overlap(mine, theirs)
    }

    /// Calls `visit` for each stretch of evenly spaced elements in `range`, which is not empty, with
    /// its address and its loop as the source of a gather.
    #[inline(always)]
    pub fn each_row<E>(
        &self,
        range: Range<u64>,
        mut visit: impl FnMut(*mut u8, Step) -> Result<(), E>,
    ) -> Result<(), E> {
        let size = self.size as isize;
        let run = |len: u64| Step { count: len as usize, src: size, dst: size };
        let Some(layout) = self.layout else {
            return visit(self.element(range.start), run(range.end - range.start));
        };
        let Some(placement) = layout.placement() else {
            return layout
                .walk(range, |batch| batch.each_run(|at, len| visit(self.element(at), run(len))));
        };
        layout.walk(range, |batch| {
            batch.each_run(|mut position, mut left| {
                while left > 0 {
                    let (offset, row) = placement.locate(position);
                    let row = Step { count: row.count.min(left as usize), ..row };
                    visit(self.base.wrapping_offset(offset), row)?;
                    (position, left) = (position + row.count as u64, left - row.count as u64);
                }
                Ok(())
            })
        })
    }

    /// As [`Self::each_row`], with the address and the length of each run.
    #[inline(always)]
    pub fn each_run<E>(
        &self,
        range: Range<u64>,
        mut visit: impl FnMut(*mut u8, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_row(range, move |at, row| {
            let (runs, len) = if row.src == row.dst { (1, row.count) } else { (row.count, 1) };
            (0..runs as isize)
                .try_for_each(|run| visit(at.wrapping_offset(run * row.src), len as u64))
        })
    }
}
