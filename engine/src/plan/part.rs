//! A transfer as one of many parts of a job, such as a chunk of a dataset.

use super::walk::Walk;
use super::{Moved, Transfer};
use crate::control;
use crate::counter::{self, Counter};
use crate::kernel::copy::Stream;
use crate::kernel::{Block, DefaultFloats, StageOf, Step, Work};
use crate::layout::{Loops, split_run};

/// Holds converted rows until they are streamed.
type Stage = StageOf<8192>;

impl Transfer<'_> {
    /// Moves every element on the calling thread, from a buffer that it has just filled. The job
    /// writes `job_bytes` in all, and has threads of its own if it wants any.
    ///
    /// # Safety
    /// As for [`Self::run`], and the two sides share no byte.
    pub unsafe fn run_as_part(&self, src: *const u8, dst: *mut u8, job_bytes: u64) -> Moved {
        if self.count == 0 {
            return Ok(());
        }
        let (from, to) = &self.ends(src, dst, 0);
        let is_large = job_bytes >= control::STREAM_BYTES.get();
        self.scheduled(|all| {
            let walk = Walk { is_large, ..all.walker((from, to), all.count, false) };
            // SAFETY: the same contract, and the range is not empty.
            unsafe { walk.streamed_rows().unwrap_or_else(|| walk.run(0..all.count)) }
        })?;
        counter::add(Counter::BytesMoved, self.count * to.size as u64);
        Ok(())
    }
}

impl Walk<'_> {
    /// Streams all elements, if they lie in rows that suit that. From a source in the cache, much
    /// shorter ones do.
    ///
    /// # Safety
    /// See [`Walk`].
    unsafe fn streamed_rows(&self) -> Option<Moved> {
        let (Walk { schedule, element, .. }, nest) = (*self, &self.schedule.nest);
        let (count, loops) = split_run(&nest.steps, element.sizes);
        let (run, loops) = (count * self.dst.size, Loops::of(loops));
        let converts = match element.work()? {
            Work::Copy(_) => None,
            Work::Convert(kernel) if run <= Stage::BYTES => Some(kernel),
            _ => return None,
        };
        if !(self.is_large && schedule.is_paired && Stream::suits_rows(element.simd, run)) {
            return None;
        }
        self.count_output(Counter::Stream, schedule.count);
        converts.inspect(|_| self.count_output(Counter::Convert, schedule.count));
        let (stream, [inner, outer]) = (Stream::new(element.simd), loops.plane());
        let (block, floats, mut stage) =
            (&Block { run, inner, outer }, DefaultFloats::enter(), Stage::new());
        // SAFETY: each block is among the elements, its rows suit the stream, and the stage holds a
        // tile of them.
        Some(loops.each_plane((nest.src, nest.dst), |at| unsafe {
            let (src, dst) = self.addresses(at);
            let Some(kernel) = converts else {
                stream.copy_rows(src, dst, block);
                return Ok(());
            };
            block.each_tile([Stage::BYTES / run, 1], |by, tile| {
                for row in 0..tile.inner.count {
                    let from = src.offset(by.0 + row as isize * inner.src);
                    kernel.run(&floats, from, stage.start().add(row * run), count);
                }
                let inner = Step { src: run as isize, ..tile.inner };
                stream.copy_rows(stage.start(), dst.offset(by.1), &Block { inner, ..*tile });
                Ok(())
            })
        }))
    }
}
