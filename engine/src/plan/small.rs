//! A short way for copying all of a small, regular selection once, where a schedule would be most of
//! the cost.

use super::end::End;
use super::schedule::RUNS_FOR_A_TABLE;
use crate::counter::{self, Counter};
use crate::kernel::copy::{Direction, LINE, copy_few};
use crate::kernel::{Block, Step};
use crate::layout::Layout;
use std::marker::PhantomData;

/// No array with fewer elements than this overflows, if an element fits in a cache line.
const MODEST_ELEMENTS: u64 = (isize::MAX as usize / LINE) as u64;
/// A copy of at most this size is too small for threads or for streaming.
const SMALL_BYTES: usize = 16384;

pub struct SmallCopy<'a, D> {
    layout: &'a Layout,
    block: Block,
    size: usize,
    direction: PhantomData<D>,
}

impl<'a, D: Direction> SmallCopy<'a, D> {
    /// `None` if the selection needs a schedule.
    #[inline(always)]
    pub fn of(layout: &'a Layout, size: usize) -> Option<Self> {
        let (run, [inner, outer]) = layout.as_plane()?;
        let is_modest = size <= LINE && layout.array_elements() <= MODEST_ELEMENTS;
        let is_small = || (1..=SMALL_BYTES).contains(&(layout.count() as usize * size));
        (is_modest && is_small() && inner.count * outer.count < RUNS_FOR_A_TABLE).then_some(())?;
        let step = |count: u64, stride: u64, packed: u64| {
            let [src, dst] = [stride, packed].map(|elements| (elements as usize * size) as isize);
            D::orient_step(Step { count: count as usize, src, dst })
        };
        let outer = step(outer.count, outer.stride, run * inner.count);
        let block =
            Block { run: run as usize * size, inner: step(inner.count, inner.stride, run), outer };
        Some(Self { layout, block, size, direction: PhantomData })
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
        if !selected.lies_apart_from(&End::packed(packed, 0, size), &(0..layout.count())) {
            return false;
        }
        let (src, dst) = D::orient(selected.element(layout.bounds().start), packed);
        // SAFETY: the same contract, and the buffers share no byte.
        let kernel = unsafe { copy_few(src, dst, &self.block) };
        counter::add_to_each([Counter::BytesMoved, kernel], self.bytes() as u64);
        true
    }
}
