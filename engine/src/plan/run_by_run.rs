//! Takes each stretch that is contiguous on both sides by itself. Each method has the contract of
//! [`Walk`].

use super::Moved;
use super::walk::Walk;
use crate::counter::Counter;
use crate::kernel::copy::Stream;
use crate::kernel::{Block, Work};
use crate::layout::split_run;
use std::ops::Range;

impl Walk<'_> {
    #[inline(never)]
    pub unsafe fn run_by_run(&self, range: Range<u64>) -> Moved {
        // SAFETY: each run is contiguous on both sides.
        unsafe {
            let (Some(Work::Convert(numbers)), Some(floats)) = (self.element.work(), self.floats)
            else {
                return self.each_pair(range, |src, dst, run| self.stretch(src, dst, run));
            };
            self.count_output(Counter::Convert, range.end - range.start);
            self.each_pair(range, move |src, dst, run| {
                numbers.run(floats, src, dst, (run.end - run.start) as usize);
                Ok(())
            })
        }
    }

    /// Moves the elements of `run`, which lie packed at both addresses.
    #[inline]
    pub unsafe fn stretch(&self, src: *mut u8, dst: *mut u8, run: Range<u64>) -> Moved {
        let block = Block::one_run((run.end - run.start) as usize * self.dst.size);
        // SAFETY: the same contract.
        unsafe {
            match self.element.conversion {
                Some(_) => self.convert(src, dst, run),
                None => self.loose((self.src.offset_of(src), self.dst.offset_of(dst)), &block),
            }
        }
    }

    /// Whether the runs are long enough for stores that bypass the cache.
    #[inline(never)]
    pub fn can_stream(&self) -> bool {
        let (Walk { schedule, element, src, dst, .. }, size) = (*self, self.dst.size);
        let (run, loops) = split_run(&schedule.nest.steps, element.sizes);
        let is_plain =
            element.combiner.is_none() && !element.may_stop() && !element.keeps_destination();
        let least = Stream::shortest_run(element.simd, size, element.conversion.is_some());
        least.filter(|_| is_plain).is_some_and(|bytes| match schedule.is_paired {
            true => loops.is_empty() || run * size >= bytes,
            false => src.has_runs_of(bytes, size) && dst.has_runs_of(bytes, size),
        })
    }

    /// With stores that bypass the cache.
    #[inline(never)]
    pub unsafe fn streamed(&self, range: Range<u64>) -> Moved {
        self.count_output(Counter::Stream, range.end - range.start);
        let stream = Stream::new(self.element.simd);
        // SAFETY: the run is contiguous on both sides, and the stream has room for what it asks for.
        self.each_pair(range, |src, dst, run| unsafe {
            if self.element.conversion.is_none() {
                stream.copy(src, dst, (run.end - run.start) as usize * self.dst.size);
                return Ok(());
            }
            stream.made_by(src, dst, run, self.element.sizes, |src, dst, some| {
                self.convert(src, dst, some)
            })
        })
    }

    /// Calls `visit` with the two addresses and the elements of each stretch.
    fn each_pair(
        &self,
        range: Range<u64>,
        mut visit: impl FnMut(*mut u8, *mut u8, Range<u64>) -> Moved,
    ) -> Moved {
        let (src, dst, mut next) = (*self.src, *self.dst, range.start);
        let mut take = move |len: u64| {
            next += len;
            next - len..next
        };
        match dst.packed_from() {
            _ if self.schedule.is_paired => {
                self.schedule.nest.each_run(range, self.element.sizes, |(from, to), len| {
                    visit(src.base.wrapping_offset(from), dst.base.wrapping_offset(to), take(len))
                })
            }
            Some(start) => src.each_run(range, move |from, len| {
                let run = take(len);
                visit(from, dst.element(run.start).wrapping_offset(start), run)
            }),
            None => src.each_run(range, |from, len| {
                let first = take(0).start;
                dst.each_run(first..first + len, |to, len| {
                    let run = take(len);
                    visit(from.wrapping_add((run.start - first) as usize * src.size), to, run)
                })
            }),
        }
    }
}
