//! The short way for a copy of one small block, made once, where a schedule would be most of the cost.

use super::end::End;
use super::schedule::RUNS_FOR_A_TABLE;
use crate::control;
use crate::counter::{self, Counter};
use crate::kernel::copy::{Direction, LINE, copy_few, is_tiny};
use crate::kernel::{Block, Step};
use crate::layout::{Layout, Loops, Nest, Strides, split_run};
use std::marker::PhantomData;

/// No array with fewer elements than this overflows, if an element fits in a cache line.
const MODEST_ELEMENTS: u64 = (isize::MAX as usize / LINE) as u64;
/// A copy of at most this size is too small for threads or for streaming.
const SMALL_BYTES: usize = 16384;

/// One that must be `TINY` calls nothing, which shows in the time of the smallest calls.
pub struct SmallCopy<'a, D, const TINY: bool = false> {
    layout: &'a Layout,
    block: Block,
    size: usize,
    direction: PhantomData<D>,
}

impl<'a, D: Direction, const TINY: bool> SmallCopy<'a, D, TINY> {
    /// `None` if the selection needs a schedule.
    #[inline(always)]
    pub fn of(layout: &'a Layout, size: usize) -> Option<Self> {
        let (run, [inner, outer]) = layout.as_plane()?;
        (size <= LINE && layout.array_elements() <= MODEST_ELEMENTS).then_some(())?;
        let step = |count: u64, stride: u64, packed: u64| {
            let [src, dst] = [stride, packed].map(|elements| (elements as usize * size) as isize);
            D::orient_step(Step { count: count as usize, src, dst })
        };
        let outer = step(outer.count, outer.stride, run * inner.count);
        let block =
            Block { run: run as usize * size, inner: step(inner.count, inner.stride, run), outer };
        let is_small = (1..=SMALL_BYTES).contains(&(layout.count() as usize * size))
            && block.inner.count * outer.count < RUNS_FOR_A_TABLE as usize;
        let suits = if TINY { is_tiny(&block) } else { is_small };
        suits.then_some(Self { layout, block, size, direction: PhantomData })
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

/// The same from all of one array to another of its shape. `None` if it has done nothing.
///
/// # Safety
/// `src` is readable and `dst` writable as the arrays, whose elements have one size, describe them.
#[inline]
pub unsafe fn try_small_assignment(
    arrays: [&Strides; 2],
    src: *const u8,
    dst: *mut u8,
) -> Option<()> {
    let (Strides { dims, size, .. }, mut nest) = (*arrays[0], Nest::default());
    let most = control::STREAM_BYTES.get().min(control::THREAD_BYTES.get()).min(i32::MAX as u64);
    let (mut bytes, mut reach) = (size as u64, [0, 1].map(|_| 0..size as isize));
    dims.iter().eq(arrays[1].dims).then_some(())?;
    for (axis, &count) in dims.iter().enumerate().rev() {
        // With 32-bit counts and strides, nothing here overflows.
        let stride = |array: &Strides| {
            array.strides.map_or(Some(bytes as i64), |all| all.get(axis).copied())
        };
        let narrow = |array| Some(i32::try_from(stride(array)?).ok()? as isize);
        let step = Step { count: count as usize, src: narrow(arrays[0])?, dst: narrow(arrays[1])? };
        bytes = bytes.checked_mul(count).filter(|bytes| (1..most).contains(bytes))?;
        (count == 1 || step.dst.unsigned_abs() >= reach[1].len()).then(|| nest.push(step))?;
        for (reach, stride) in reach.iter_mut().zip([step.src, step.dst]) {
            let span = stride * (count as isize - 1);
            *reach = reach.start + span.min(0)..reach.end + span.max(0);
        }
    }
    let (run, loops) = split_run(&nest.steps, (size, size));
    let [inner, outer] = Loops::of(loops).plane();
    let is_small = loops.len() <= 2 && inner.count * outer.count < RUNS_FOR_A_TABLE as usize;
    let gap = dst.addr().wrapping_sub(src.addr()) as isize;
    let lies_apart = gap <= reach[0].start - reach[1].end || gap >= reach[0].end - reach[1].start;
    (is_small && lies_apart).then_some(())?;
    // SAFETY: the same contract, and no element that is written shares a byte with any other.
    let kernel = unsafe { copy_few(src, dst, &Block { run: run * size, inner, outer }) };
    counter::add_to_each([Counter::BytesMoved, kernel], bytes);
    Some(())
}
