//! The routes whose stores can bypass the cache. Each has the contract of [`Piece`].

use super::PlanError;
use super::piece::Piece;
use super::route::STREAMED_BLOCK_BYTES;
use crate::counter::Counter;
use crate::kernel::Stage;
use crate::kernel::copy::{Ahead, LINE, Stream};

impl Piece<'_> {
    #[cfg(target_arch = "x86_64")]
    #[inline(never)]
    pub(super) unsafe fn spaced(
        &self,
        kernel: &crate::kernel::number::NumberKernel,
        streams: bool,
    ) {
        use crate::{kernel::DefaultFloats, kernel::copy::Gather, layout::Batch};
        let Self { src, dst, first, count, .. } = *self;
        self.count_output(if streams { Counter::Stream } else { Counter::Convert });
        let _fence = streams.then(|| Stream::new(self.simd));
        let floats = &DefaultFloats::enter();
        let layout = src.layout.expect("the route is for a selection");
        let Ok(()) = layout.walk::<std::convert::Infallible>(first, count, |at, batch| {
            let Batch::Grid { inner, outer, .. } = batch else { unreachable!("it is regular") };
            let mut grid = super::bytes::grid_of::<Gather>(src.size, 1, inner, outer);
            // Also for a lone element, whose batch has no stride.
            (grid.inner.src, grid.inner.dst) = (grid.inner.src.max(src.size as _), dst.size as _);
            grid.outer.dst = outer.partner_stride as isize * dst.size as isize;
            // SAFETY: the batch is part of the piece, and the route has checked its stride.
            unsafe {
                kernel.run_spaced(
                    floats,
                    src.element(at.array),
                    dst.element(at.partner),
                    &grid,
                    streams,
                )
            };
            Ok(())
        });
    }

    #[inline(never)]
    pub(super) unsafe fn streamed_runs(&self) -> Result<(), PlanError> {
        self.count_output(Counter::Stream);
        let stream = Stream::new(self.simd);
        self.each_pair(|src, dst, _, len| {
            // SAFETY: `len` elements are contiguous on both sides.
            unsafe { stream.copy(src, dst, len as usize * self.src.size, Ahead::NOTHING) };
            Ok(())
        })
    }

    #[inline(never)]
    pub(super) unsafe fn streamed_blocks(&self) -> Result<(), PlanError> {
        self.count_output(Counter::Stream);
        self.count_output(Counter::Convert);
        let (stream, mut stage, kernel) = (Stream::new(self.simd), Stage::new(), self.kernel());
        let per_block = (STREAMED_BLOCK_BYTES / self.dst.size) as u64;
        let pace = self.src.size.div_ceil(self.dst.size);
        // A block's last, partial line waits at the start of the stage for the next block.
        let (mut out, mut waiting) = (self.dst.base, 0);
        for done in (0..self.count).step_by(per_block as usize) {
            let count = per_block.min(self.count - done);
            // SAFETY: the stage holds a block after less than a line, and `out` follows what has
            // been streamed of the piece's packed bytes.
            unsafe {
                let (src, staged) = (self.src.element(done), stage.start().add(waiting));
                self.convert_with(&kernel, src, staged, done, count)?;
                let made = waiting + count as usize * self.dst.size;
                waiting = if done + count == self.count { 0 } else { (out.addr() + made) % LINE };
                let ahead = Ahead { start: self.src.element(done + count), pace };
                stream.copy(stage.start(), out, made - waiting, ahead);
                out = out.add(made - waiting);
                stage.start().copy_from(stage.start().add(made - waiting), LINE);
            }
        }
        Ok(())
    }
}
