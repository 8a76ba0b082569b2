//! Hands the batches of a walk to the copy kernels.

use super::end::End;
use crate::counter::{self, Counter};
use crate::kernel::Simd;
use crate::kernel::copy::{
    Direction, Gather, Grid, Step, copy_grid, copy_nest, copy_points, copy_runs,
};
use crate::layout::{Batch, Lockstep, Loop, Place};
use std::convert::Infallible;

/// Copies elements of one size between an array and its partner.
#[derive(Clone, Copy)]
pub struct Copier {
    pub simd: Simd,
    pub size: usize,
}

impl Copier {
    /// Copies `count` elements of `end`, at least one, from the `first`, to or from the start of
    /// `packed`.
    ///
    /// # Safety
    /// Those elements are valid, `packed` has room for them, and the two share no byte.
    #[inline(always)]
    pub unsafe fn end<D: Direction>(self, end: End, packed: *mut u8, first: u64, count: u64) {
        let array = end.base;
        let Some(layout) = end.layout else {
            let (src, dst) = D::orient(array, packed);
            counter::add(Counter::Memcpy, count * self.size as u64);
            // SAFETY: both hold `count` contiguous elements.
            return unsafe { std::ptr::copy_nonoverlapping(src, dst, count as usize * self.size) };
        };
        if layout.placement().is_some() {
            // SAFETY: the same contract.
            return unsafe { self.placed::<D>(end, packed, first, count) };
        }
        let Ok(()) = layout.walk(
            first,
            count,
            #[inline(always)]
            // SAFETY: the walk yields only those elements.
            move |at, batch| unsafe { self.batch::<D>(array, packed, at, batch) },
        );
    }

    /// # Safety
    /// As for [`Self::end`], which has a placement.
    #[inline(never)]
    unsafe fn placed<D: Direction>(self, end: End, packed: *mut u8, first: u64, count: u64) {
        let (layout, placement) = end.placed().expect("it has a placement");
        counter::add(Counter::Strided, count * self.size as u64);
        let Ok(()) = layout.each_nest(placement, first..first + count, self.size, |mut nest| {
            let (array, packed) =
                (end.base.wrapping_offset(nest.src), packed.wrapping_offset(nest.dst));
            let (src, dst) = D::orient(array, packed);
            for step in &mut nest.steps {
                (step.src, step.dst) = D::orient(step.src, step.dst);
            }
            // SAFETY: the nest holds only those elements, and a destination's are distinct.
            unsafe { copy_nest(self.simd, src, dst, self.size, &mut nest.steps) };
            Ok::<_, Infallible>(())
        });
    }

    /// # Safety
    /// As for [`Self::end`], with a second array in place of the packed buffer.
    pub unsafe fn in_lockstep(
        self,
        both: &Lockstep,
        src: *mut u8,
        dst: *mut u8,
        first: u64,
        count: u64,
    ) {
        // SAFETY: the walk yields only those elements.
        let Ok(()) = both
            .walk(first, count, |at, batch| unsafe { self.batch::<Gather>(src, dst, at, batch) });
    }

    /// # Safety
    /// The batch's elements are valid in both buffers, and share no byte.
    #[inline(always)]
    pub unsafe fn batch<D: Direction>(
        self,
        array: *mut u8,
        partner: *mut u8,
        at: Place,
        batch: Batch,
    ) -> Result<(), Infallible> {
        let Self { simd, size } = self;
        // SAFETY: the same contract.
        let (kernel, elements) = unsafe {
            let array = array.add(at.array as usize * size);
            let partner = partner.add(at.partner as usize * size);
            match batch {
                Batch::Grid { run, inner, outer } => {
                    let (src, dst) = D::orient(array, partner);
                    let permuted =
                        copy_grid(simd, src, dst, &grid_of::<D>(size, run, inner, outer));
                    (
                        if permuted { Counter::Permute } else { Counter::Strided },
                        run * inner.count * outer.count,
                    )
                }
                Batch::Points(offsets) => {
                    copy_points::<D>(simd, array, partner, offsets, size);
                    (Counter::Points, offsets.count() as u64)
                }
                Batch::Runs { runs, before, longest } => {
                    copy_runs::<D>(simd, array, partner, runs, before, longest, size);
                    (Counter::Ragged, runs.last().map_or(0, |last| last.end - before).into())
                }
            }
        };
        counter::add(kernel, elements * size as u64);
        Ok(())
    }

    /// The name of the kernel that takes `batch`.
    pub fn kernel<D: Direction>(self, batch: Batch) -> &'static str {
        match batch {
            Batch::Grid { run, inner, outer }
                if grid_of::<D>(self.size, run, inner, outer).is_permuted(self.simd) =>
            {
                "permute"
            }
            Batch::Grid { .. } => "strided",
            Batch::Points(_) => "points",
            Batch::Runs { .. } => "ragged",
        }
    }
}

/// A batch's runs and loops, in bytes.
#[inline(always)]
pub fn grid_of<D: Direction>(size: usize, run: u64, inner: Loop, outer: Loop) -> Grid {
    let step = |turns: Loop| {
        let bytes = |stride: u64| (stride as isize).wrapping_mul(size as isize);
        let (src, dst) = D::orient(bytes(turns.stride), bytes(turns.partner_stride));
        Step { count: turns.count as usize, src, dst }
    };
    Grid { run: run as usize * size, inner: step(inner), outer: step(outer) }
}
