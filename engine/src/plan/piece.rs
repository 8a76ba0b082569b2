//! Moves consecutive elements of a transfer, on the calling thread.

use super::PlanError;
use super::bytes::Copier;
use super::end::End;
use super::route::Route;
use crate::combine::Combiner;
use crate::convert::{Conversion, Hooks};
use crate::counter::{self, Counter};
use crate::kernel::copy::{Gather, Scatter, Step, copy_nest, transpose};
use crate::kernel::number::NumberKernel;
use crate::kernel::{DefaultFloats, Simd};
use crate::layout::{Lockstep, Nest};
use crate::memory::vec_for;

/// `count` elements, at least one, from the `first` of a transfer. Its ends are simplified.
///
/// Every method that moves data needs those elements to be readable in `src` and writable in
/// `dst`. All but [`Self::run_overlapping`] need the two to share no byte.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub src: End<'a>,
    pub dst: End<'a>,
    pub first: u64,
    pub count: u64,
    pub conversion: &'a Conversion,
    pub combiner: Option<&'a Combiner>,
    pub hooks: &'a Hooks,
    pub simd: Simd,
    /// The output should bypass the cache. Set only where it can, and the conversion cannot stop.
    pub streams: bool,
}

impl Piece<'_> {
    /// `count` of the elements, after the first `skipped`.
    #[inline(always)]
    pub fn part(&self, skipped: u64, count: u64) -> Self {
        Self {
            src: self.src.after(skipped),
            dst: self.dst.after(skipped),
            first: self.first + skipped,
            count,
            ..*self
        }
    }

    /// # Safety
    /// See [`Piece`].
    pub unsafe fn run(&self) -> Result<(), PlanError> {
        if let Some(combiner) = self.combiner {
            // SAFETY: the same contract.
            return unsafe { self.accumulate(combiner) };
        }
        // SAFETY: the same contract, and `Route::of` has checked what each route needs.
        unsafe {
            match &Route::of(self) {
                Route::Pack => self.pack(self.src, self.dst.base),
                Route::Unpack => self.unpack(self.src.base, self.dst),
                Route::Lockstep(both) => return self.in_lockstep(both),
                Route::Nested(both) => self.nested(both),
                Route::RunByRun => return self.run_by_run(),
                Route::Staged => return self.staged(),
                #[cfg(target_arch = "x86_64")]
                Route::Spaced { kernel, streams } => self.spaced(kernel, *streams),
                Route::StreamedRuns => return self.streamed_runs(),
                Route::StreamedBlocks => return self.streamed_blocks(),
            }
        }
        Ok(())
    }

    /// As if the source had been copied first.
    ///
    /// # Safety
    /// See [`Piece`].
    pub unsafe fn run_overlapping(&self) -> Result<(), PlanError> {
        let bytes = self.count as usize * self.src.size;
        let is_copy = self.conversion.is_copy() && self.combiner.is_none();
        if self.src.layout.is_none() && self.dst.layout.is_none() && is_copy {
            self.count_output(Counter::Memcpy);
            // SAFETY: both are one run of `bytes` bytes, and `copy` allows overlap.
            unsafe { std::ptr::copy(self.src.base, self.dst.base, bytes) };
            return Ok(());
        }
        let mut copy = vec_for::<u8>(bytes)?;
        // SAFETY: the copy has room for the piece, and is nobody's buffer.
        unsafe {
            self.pack(self.src, copy.as_mut_ptr());
            Self { src: End::packed(copy.as_mut_ptr(), self.src.size), ..*self }.run()
        }
    }

    #[inline(never)]
    unsafe fn in_lockstep(&self, both: &Lockstep) -> Result<(), PlanError> {
        let Self { src, dst, first, count, .. } = *self;
        if self.conversion.is_copy() {
            // SAFETY: the same elements, walked together.
            unsafe { self.copier(src).in_lockstep(both, src.base, dst.base, first, count) };
            return Ok(());
        }
        self.count_output(Counter::Convert);
        let mut done = 0;
        let kernel = self.kernel();
        both.walk(first, count, |at, batch| {
            batch.each_run(at, |at, len| {
                done += len;
                // SAFETY: `len` elements are contiguous on both sides.
                unsafe {
                    let (src, dst) = (src.element(at.array), dst.element(at.partner));
                    self.convert_with(&kernel, src, dst, done - len, len)
                }
            })
        })
    }

    #[inline(never)]
    unsafe fn nested(&self, both: &Nest) {
        let Self { src, dst, first, count, conversion, simd, .. } = *self;
        self.count_output(if conversion.is_copy() { Counter::Strided } else { Counter::Convert });
        let change = |from, to, len: usize| {
            // SAFETY: these are the kernel's two tiles.
            unsafe { self.convert(from, to, 0, len as u64) }.expect("this conversion cannot stop")
        };
        let Ok(()) = both.each_part::<std::convert::Infallible>(first, count, |mut part| {
            let (from, to) =
                (src.base.wrapping_offset(part.src), dst.base.wrapping_offset(part.dst));
            // SAFETY: the part's elements are the piece's, and the route has checked their sizes.
            unsafe {
                if conversion.is_copy() {
                    copy_nest(simd, from, to, src.size, &mut part.steps);
                } else {
                    part.steps.resize(part.steps.len().max(2), Step::ONCE);
                    transpose(simd, from, to, (src.size, dst.size), &mut part.steps, Some(&change));
                }
            }
            Ok(())
        });
    }

    #[inline(never)]
    unsafe fn run_by_run(&self) -> Result<(), PlanError> {
        self.count_output(if self.conversion.is_copy() {
            Counter::Memcpy
        } else {
            Counter::Convert
        });
        // SAFETY: `len` elements are contiguous on both sides.
        unsafe {
            match self.kernel() {
                Some((kernel, ref floats)) => self.each_pair(move |src, dst, _, len| {
                    kernel.run(floats, src, dst, len as usize);
                    Ok(())
                }),
                None => self.each_pair(|src, dst, before, len| self.convert(src, dst, before, len)),
            }
        }
    }

    /// What converts many short runs at less cost than [`Self::convert`], if anything does.
    #[inline(always)]
    pub(super) fn kernel(&self) -> Option<(NumberKernel, DefaultFloats)> {
        self.conversion.as_kernel(self.hooks).map(|kernel| (kernel, DefaultFloats::enter()))
    }

    /// [`Self::convert`], with what [`Self::kernel`] has given.
    #[inline(always)]
    pub(super) unsafe fn convert_with(
        &self,
        kernel: &Option<(NumberKernel, DefaultFloats)>,
        src: *const u8,
        dst: *mut u8,
        before: u64,
        len: u64,
    ) -> Result<(), PlanError> {
        // SAFETY: the same contract.
        unsafe {
            let Some((kernel, floats)) = kernel else { return self.convert(src, dst, before, len) };
            kernel.run(floats, src, dst, len as usize);
        }
        Ok(())
    }

    /// Calls `visit` for each stretch that is contiguous on both sides, with its two addresses, the
    /// number of elements before it and its length.
    #[inline(always)]
    pub(super) fn each_pair(
        &self,
        mut visit: impl FnMut(*const u8, *mut u8, u64, u64) -> Result<(), PlanError>,
    ) -> Result<(), PlanError> {
        let Self { src, dst, first, count, .. } = *self;
        if dst.layout.is_none() {
            return src.each_run(first, count, move |from, before, len| {
                visit(from, dst.element(before), before, len)
            });
        }
        src.each_run(first, count, |from, before, len| {
            let from = End::packed(from, src.size);
            dst.each_run(first + before, len, |to, within, len| {
                visit(from.element(within), to, before + within, len)
            })
        })
    }

    /// Converts `len` contiguous elements, which follow `before` finished ones.
    #[inline(always)]
    pub(super) unsafe fn convert(
        &self,
        src: *const u8,
        dst: *mut u8,
        before: u64,
        len: u64,
    ) -> Result<(), PlanError> {
        // SAFETY: the same contract.
        let outcome = unsafe { self.conversion.run(src, dst, len as usize, self.hooks) };
        outcome.map_err(|stopped| PlanError::stopped(before, stopped))
    }

    /// Copies the piece's elements of `end` to `packed`, which has room and lies apart.
    pub(super) unsafe fn pack(&self, end: End, packed: *mut u8) {
        // SAFETY: the same contract.
        unsafe { self.copier(end).end::<Gather>(end, packed, self.first, self.count) }
    }

    /// The reverse of [`Self::pack`].
    pub(super) unsafe fn unpack(&self, packed: *mut u8, end: End) {
        // SAFETY: the same contract.
        unsafe { self.copier(end).end::<Scatter>(end, packed, self.first, self.count) }
    }

    #[inline(always)]
    fn copier(&self, end: End) -> Copier {
        Copier { simd: self.simd, size: end.size }
    }

    pub(super) fn count_output(&self, kernel: Counter) {
        counter::add(kernel, self.count * self.dst.size as u64);
    }
}
