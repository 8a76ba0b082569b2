//! A transfer as one of many parts of a job, such as a chunk of a dataset.

use super::walk::Walk;
use super::{Moved, Transfer};
use crate::control;
use crate::counter::{self, Counter};
use crate::kernel::Block;
use crate::kernel::copy::Stream;
use crate::layout::{Loops, split_run};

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
    /// Streams all elements, if they are a copy of rows that suit that. From a source in the cache,
    /// much shorter ones do.
    ///
    /// # Safety
    /// See [`Walk`].
    unsafe fn streamed_rows(&self) -> Option<Moved> {
        let (nest, simd) = (&self.schedule.nest, self.element.simd);
        let (run, loops) = split_run(&nest.steps, self.element.sizes);
        let (run, loops) = (run * self.dst.size, Loops::of(loops));
        let is_copy = self.schedule.is_paired && self.element.is_copied();
        if !(self.is_large && is_copy && Stream::suits_rows(simd, run)) {
            return None;
        }
        self.count_output(Counter::Stream, self.schedule.count);
        let (stream, [inner, outer]) = (Stream::new(simd), loops.plane());
        Some(loops.each_plane((nest.src, nest.dst), |at| {
            let (src, dst) = self.addresses(at);
            // SAFETY: the block is among the elements, and its rows suit the stream.
            unsafe { stream.copy_rows(src, dst, &Block { run, inner, outer }) };
            Ok(())
        }))
    }
}
