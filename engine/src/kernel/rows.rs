//! Copies or combines rows that come one by one. The elements of short ones are collected in a list.

use super::choice::{Floats, Work};
use super::copy::Direction;
use super::{Block, List, Step};
use std::marker::PhantomData;

/// A row of this many elements is worth a kernel's call.
const LONG_ROW: usize = 16;
const REACH: usize = u32::MAX as usize;

/// Between an array and a packed buffer. Dropping it finishes the rows.
pub struct Rows<'a, D: Direction> {
    work: &'a Work,
    floats: Floats<'a>,
    size: usize,
    /// The array's first byte, and what the offsets count from.
    lowest: *mut u8,
    base: *mut u8,
    offsets: [u32; 256],
    listed: usize,
    /// Where the listed elements start.
    packed: *mut u8,
    direction: PhantomData<D>,
}

impl<'a, D: Direction> Rows<'a, D> {
    /// The work converts nothing.
    pub fn new(
        work: &'a Work,
        floats: Floats<'a>,
        size: usize,
        lowest: *mut u8,
        packed: *mut u8,
    ) -> Option<Self> {
        let (base, offsets, direction) = (lowest, [0; _], PhantomData);
        work.takes_list(size).then(|| Self {
            work,
            floats,
            size,
            lowest,
            base,
            offsets,
            listed: 0,
            packed,
            direction,
        })
    }

    /// Takes the elements at `at`, with the loop of their gather.
    ///
    /// # Safety
    /// They and the next as many in the packed buffer are valid and lie apart, until it is dropped.
    #[inline(always)]
    pub unsafe fn add(&mut self, at: *mut u8, row: Step) {
        let offset = at.addr().wrapping_sub(self.base.addr());
        let last = offset.wrapping_add_signed((row.count as isize - 1) * row.src);
        if row.count >= LONG_ROW
            || offset.max(last) > REACH
            || self.listed + row.count > self.offsets.len()
        {
            // SAFETY: the same contract.
            return unsafe { self.start_anew(at, row) };
        }
        let mut offset = offset as u32;
        for _ in 0..row.count {
            self.offsets[self.listed % 256] = offset;
            (self.listed, offset) = (self.listed + 1, offset.wrapping_add(row.src as u32));
            // Keeps the compiler from vectorising what has only a few turns.
            std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        }
    }

    /// Takes a row by itself, after which the list reaches as far as it can on both sides of it.
    #[inline(never)]
    unsafe fn start_anew(&mut self, at: *mut u8, row: Step) {
        self.finish();
        let ((src, dst), block) =
            (D::orient(at, self.packed), &Block::of_row(self.size, D::orient_step(row)));
        // SAFETY: the contract of `add`.
        unsafe { self.work.kernel(block).run(self.floats, src, dst, block) };
        self.packed = self.packed.wrapping_add(row.count * self.size);
        self.base = at.wrapping_sub((REACH / 2).min(at.addr() - self.lowest.addr()));
    }

    fn finish(&mut self) {
        let offsets = &self.offsets[..std::mem::take(&mut self.listed)];
        if !offsets.is_empty() {
            let ((src, dst), list) =
                (D::orient(self.base, self.packed), &List::once(D::orient(offsets, &[]), 1));
            // SAFETY: `add` was promised these elements.
            unsafe { self.work.run_list(self.floats, src, dst, self.size, list) };
            self.packed = self.packed.wrapping_add(offsets.len() * self.size);
        }
    }
}

impl<D: Direction> Drop for Rows<'_, D> {
    fn drop(&mut self) {
        self.finish()
    }
}
