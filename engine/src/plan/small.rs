//! A short way for copying all of a tiny, regular selection, where the call is most of the cost.

use super::bytes::grid_of;
use super::end::End;
use crate::counter::{self, Counter};
use crate::kernel::copy::{Direction, Grid, LINE, copy_few};
use crate::layout::{Batch, Layout};
use std::marker::PhantomData;

/// No array with fewer elements than this overflows, if an element fits in a cache line.
const MODEST_ELEMENTS: u64 = (isize::MAX as usize / LINE) as u64;

pub struct SmallCopy<'a, D> {
    layout: &'a Layout,
    grid: Grid,
    size: usize,
    direction: PhantomData<D>,
}

impl<'a, D: Direction> SmallCopy<'a, D> {
    /// `None` if the selection needs a [`super::Transfer`].
    #[inline(always)]
    pub fn of(layout: &'a Layout, size: usize) -> Option<Self> {
        let Batch::Grid { run, inner, outer } = layout.as_one_grid()? else { return None };
        if size > LINE || layout.array_elements() > MODEST_ELEMENTS {
            return None;
        }
        let grid = grid_of::<D>(size, run, inner, outer);
        grid.has_few_short_runs().then_some(Self { layout, grid, size, direction: PhantomData })
    }

    /// The size of the packed elements, which is not 0.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.layout.count() as usize * self.size
    }

    /// Copies and returns true, unless the buffers might overlap.
    ///
    /// # Safety
    /// The selected elements of `array`, and [`Self::bytes`] at `packed`, are valid for `D`.
    #[inline(always)]
    pub unsafe fn try_run(&self, array: *mut u8, packed: *mut u8) -> bool {
        let Self { layout, size, .. } = *self;
        let selected = End { layout: Some(layout), base: array, size };
        if !selected.lies_apart_from(&End::packed(packed, size), layout.count()) {
            return false;
        }
        counter::add_to_each([Counter::BytesMoved, Counter::Strided], self.bytes() as u64);
        let (src, dst) = D::orient(selected.element(layout.bounds().start), packed);
        // SAFETY: the same contract, and the buffers share no byte.
        unsafe { copy_few(src, dst, &self.grid) };
        true
    }
}
