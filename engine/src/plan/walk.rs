//! Follows a schedule over any range of its elements, on the calling thread.

use super::Moved;
use super::element::Element;
use super::end::End;
use super::schedule::{Pass, Rest, Schedule, Tables};
use crate::counter::{Counter, Tally};
use crate::kernel::{Block, DefaultFloats, Floats, Kernel, Step};
use crate::layout::{Loops, Nest, Part, Turns, cut};
use std::ops::Range;

/// Offsets in bytes, in the source and in the destination.
type Places = (isize, isize);

/// A method that moves a range, which is not empty, needs those elements to be readable in `src` and
/// writable in `dst`, and the two to share no byte. Its error counts the elements before the range
/// as finished.
///
/// It holds references, as a copy of what has just been written waits for every store before it.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub schedule: &'a Schedule,
    pub element: &'a Element<'a>,
    pub src: &'a End<'a>,
    pub dst: &'a End<'a>,
    /// Held unless it only copies, or may call the program.
    pub floats: Floats<'a>,
    pub tally: Tally,
    /// Ranges count elements in the selections' order, and not in the schedule's.
    pub in_order: bool,
    /// The output is large enough to bypass the cache.
    pub is_large: bool,
}

impl Walk<'_> {
    /// # Safety
    /// See [`Walk`].
    #[inline(always)]
    pub unsafe fn run(self, range: Range<u64>) -> Moved {
        let Schedule { count, ref in_order, ref passes, .. } = *self.schedule;
        let floats = (self.floats.is_none() && self.element.computes()).then(DefaultFloats::enter);
        let walk = &Walk { floats: self.floats.or(floats.as_ref()), ..self };
        let is_whole = range.end - range.start == count;
        // SAFETY: the same contract.
        unsafe {
            match (in_order, &passes[0]) {
                (Some(nest), _) if self.in_order && !is_whole => walk.in_order_of(nest, range),
                _ if self.is_large && walk.can_stream() => walk.streamed(range),
                (_, Some(pass)) if is_whole => {
                    let Nest { src, dst, ref steps } = self.schedule.nest;
                    let loops = Loops::of(&steps[pass.depth..]);
                    walk.blocks(pass, (src, dst), loops, &pass.block, count)
                }
                _ => walk.pass(0, range),
            }
        }
    }

    /// Cuts a range in the order of `nest` into a few whole nests.
    unsafe fn in_order_of(&self, nest: &Nest, range: Range<u64>) -> Moved {
        let mut done = range.start;
        cut((&nest.steps, nest.count()), (nest.src, nest.dst), range, |at, part| {
            let Part::Whole(loops, count) = part else { unreachable!("an element has no parts") };
            done += count;
            // SAFETY: the parts make up the range.
            let outcome = unsafe { self.afresh(Nest::new(at, loops.iter()), Tables::IfLarge) };
            outcome.map_err(|error| error.counting(|_| done - count))
        })
    }

    /// Moves some of the elements in an order of their own.
    #[inline(never)]
    unsafe fn afresh(&self, nest: Nest, tables: Tables) -> Moved {
        let schedule = &mut Schedule { nest, ..Schedule::default() };
        schedule.fill_paired(self.element, tables);
        // SAFETY: the caller vouches for the elements.
        unsafe { Walk { schedule, ..*self }.run(0..schedule.count) }
    }

    #[inline(never)]
    unsafe fn pass(&self, number: usize, range: Range<u64>) -> Moved {
        // SAFETY: each part, and so each smaller range, lies within the range.
        unsafe {
            let pass = match (self.schedule.passes.get(number), &self.schedule.rest) {
                (Some(Some(pass)), _) => pass,
                (_, Rest::RunByRun) => return self.run_by_run(range),
                (_, Rest::Listed) => return self.listed(range),
                (_, Rest::Staged(per_block, ways)) => return self.staged(*per_block, ways, range),
            };
            let (mut next, least) = (range.start, pass.kernel.as_ref().map_or(1, Kernel::least));
            let Schedule { ref nest, count, ref rest, .. } = *self.schedule;
            let is_last = matches!(rest, Rest::RunByRun)
                && pass.kernel.as_ref().and_then(Kernel::own_run).is_none();
            cut((&nest.steps[pass.depth..], count), (nest.src, nest.dst), range, |at, part| {
                let first = next;
                next += match &part {
                    Part::Whole(_, count) => *count,
                    Part::Within(some) => some.end - some.start,
                };
                match part {
                    Part::Whole(loops, count) if loops.at(0).count >= least => {
                        let block =
                            Block { run: pass.block.run, inner: loops.at(0), outer: loops.at(1) };
                        self.blocks(pass, at, loops, &block, count)
                    }
                    Part::Within(some) if is_last => {
                        let (src, dst) = self.addresses(nest.steps[0].after(at, some.start));
                        self.stretch(src, dst, first..next)
                    }
                    _ => self.pass(number + 1, first..next),
                }
            })
        }
    }

    /// Hands `count` elements to the pass's kernel. `block` has the two innermost of their `loops`.
    #[inline(always)]
    unsafe fn blocks(
        &self,
        pass: &Pass,
        at: Places,
        loops: Loops<Step>,
        block: &Block,
        count: u64,
    ) -> Moved {
        pass.kernel.iter().for_each(|kernel| self.count_output(kernel.counter(), count));
        // SAFETY: each block is among those elements, and the pass was made for its strides.
        loops.each_plane(
            at,
            #[inline(always)]
            |at| unsafe {
                match pass.tile {
                    Some(tile) => self.tiles(pass, at, block, tile),
                    None => self.block(pass.kernel.as_ref(), at, block),
                }
            },
        )
    }

    #[inline(never)]
    unsafe fn tiles(&self, pass: &Pass, at: Places, block: &Block, tile: [usize; 2]) -> Moved {
        // SAFETY: each tile is part of the block.
        block.each_tile(tile, |by, tile| unsafe {
            self.block(pass.kernel.as_ref(), (at.0 + by.0, at.1 + by.1), tile)
        })
    }

    /// Without a `kernel`, this counts the block too.
    #[inline(always)]
    unsafe fn block(&self, kernel: Option<&Kernel>, at: Places, block: &Block) -> Moved {
        let (src, dst) = self.addresses(at);
        // SAFETY: the caller vouches for the elements, and for the kernel.
        unsafe {
            let Some(kernel) = kernel else { return self.composite(at, block) };
            kernel.run(self.floats, src, dst, block);
        }
        Ok(())
    }

    #[inline(never)]
    unsafe fn composite(&self, at: Places, block @ &Block { run, inner, outer }: &Block) -> Moved {
        let (src, dst) = (self.src.size as isize, self.dst.size as isize);
        // SAFETY: as for `block`.
        unsafe {
            let (None, Some(combiner), Some(floats)) =
                (self.element.conversion, self.element.combiner, self.floats)
            else {
                let run = Step { count: run / self.dst.size, src, dst };
                return self.afresh(Nest::new(at, [run, inner, outer]), Tables::Never);
            };
            self.tally.add(Counter::Combine, (run * inner.count * outer.count) as u64);
            let (src, dst) = self.addresses(at);
            combiner.run_block(floats, src, dst, block);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn addresses(&self, (src, dst): Places) -> (*mut u8, *mut u8) {
        (self.src.base.wrapping_offset(src), self.dst.base.wrapping_offset(dst))
    }

    #[inline(always)]
    pub fn count_output(&self, kernel: Counter, elements: u64) {
        self.tally.add(kernel, elements * self.dst.size as u64);
    }

    /// Chooses a kernel for one block that needs no conversion, and counts it.
    #[inline(always)]
    pub unsafe fn loose(&self, at: Places, block: &Block) -> Moved {
        let kernel = self.element.work().map(|work| work.kernel(block));
        let bytes = block.run * block.inner.count * block.outer.count;
        kernel.iter().for_each(|kernel| self.tally.add(kernel.counter(), bytes as u64));
        // SAFETY: the caller vouches for the elements.
        unsafe { self.block(kernel.as_ref(), at, block) }
    }
}
