//! Copies or combines between a packed buffer and an irregular selection, by the layout's own
//! tables. Each method has the contract of [`Walk`].

use super::Moved;
use super::end::End;
use super::schedule::{Schedule, Tables};
use super::walk::Walk;
use crate::counter::Counter;
use crate::kernel::copy::{Direction, Gather, Scatter, copy_repeated_runs};
use crate::kernel::{Block, List, Pattern, Rows, Work};
use crate::layout::{Batch, Leaf, Loops, Nest, Offsets};
use std::ops::Range;

impl Walk<'_> {
    #[inline(never)]
    pub unsafe fn listed(&self, range: Range<u64>) -> Moved {
        // SAFETY: the same contract.
        unsafe {
            match (self.src.packed_from(), self.dst.packed_from()) {
                (_, Some(start)) => self.batches::<Gather>(start, range),
                (start, _) => self.batches::<Scatter>(start.expect("one is packed"), range),
            }
        }
    }

    /// The packed side has its element 0 at `start`.
    unsafe fn batches<D: Direction>(&self, start: isize, range: Range<u64>) -> Moved {
        let (array, size) = (D::orient(self.src, self.dst).0, self.src.size);
        let work = self.element.work();
        let (layout, mut next) = (array.layout.expect("it is irregular"), range.start);
        let bytes = |elements: u64| (elements as usize * size) as isize;
        // SAFETY: each batch is part of the range, and follows the one before in the packed buffer.
        unsafe {
            if layout.placement().is_some() {
                return self.rows::<D>(array, start + bytes(next), range);
            }
            layout.walk(range, |Batch { at, leaf, loops }| {
                let (first, each, packed) = (next, leaf.count(), start + bytes(next));
                let count = loops.iter().fold(each, |count, turns| count * turns.count);
                let (places, run) = (D::orient(bytes(at), packed), bytes(each) as usize);
                let nest = || {
                    let steps = loops.iter().map(|by| (by.count as usize, bytes(by.stride)));
                    let nest = Nest { dst: packed, ..Nest::to_packed(bytes(at), steps, run) };
                    if D::GATHERS { nest } else { nest.reversed() }
                };
                next += count;
                if matches!(leaf, Leaf::Runs(_))
                    && Tables::IfLarge.allow(count, 1)
                    && count >= 4 * each
                    && let Some(done) = self.repeated::<D>(leaf, nest())
                {
                    return done;
                }
                match (leaf, &work) {
                    (Leaf::Run(_), _) if count == each => self.loose(places, &Block::one_run(run)),
                    (Leaf::Run(_), _) => {
                        let steps = &nest().steps;
                        let [inner, outer] = Loops::of(steps).plane();
                        let block = &Block { run, inner, outer };
                        Loops::of(steps).each_plane(places, |at| self.loose(at, block))
                    }
                    (Leaf::Points(Offsets::Narrow(offsets), run), Some(work))
                        if work.takes_list(bytes(run) as usize) =>
                    {
                        self.count_listed(Counter::Points, count);
                        let (list, mut packed) =
                            (&List::once(D::orient(offsets, &[]), size), packed);
                        loops.each_turn(at, &mut |at| {
                            let (src, dst) = self.addresses(D::orient(bytes(at), packed));
                            work.run_list(self.floats, src, dst, bytes(run) as usize, list);
                            packed += bytes(each);
                            Ok(())
                        })
                    }
                    (Leaf::Runs(runs), &Some(Work::Copy(simd))) => {
                        self.count_listed(Counter::Ragged, count);
                        let steps = &nest().steps;
                        let plane = Loops::of(steps).plane();
                        Loops::of(steps).each_plane(places, |at| {
                            copy_repeated_runs::<D>(simd, self.addresses(at), runs, size, plane);
                            Ok(())
                        })
                    }
                    _ => self.rows::<D>(array, packed, first..next),
                }
            })
        }
    }

    /// Spells out a short table that `nest` repeats, and moves it. `None` if it has done nothing.
    #[inline(never)]
    unsafe fn repeated<D: Direction>(&self, leaf: Leaf, nest: Nest) -> Option<Moved> {
        let (size, count) = (self.src.size as isize, leaf.count() * nest.count());
        let runs = |visit: &mut dyn FnMut(_, _) -> _| {
            leaf.each_run(0, |at, len| visit(at as isize * size, len))
        };
        let pattern = Pattern::of_runs(runs, Pattern::FEW_RUNS, self.element.sizes, D::GATHERS)?;
        let schedule = &mut Schedule { count, ..Schedule::default() };
        schedule.repeat(&pattern, nest, self.element)?;
        // SAFETY: its pass holds the elements of the batch.
        Some(unsafe { Walk { schedule, is_large: false, ..*self }.run(0..count) })
    }

    /// For what has no kernel of its own. On the packed side, the range starts at `start`.
    #[inline(never)]
    unsafe fn rows<D: Direction>(&self, array: &End, mut start: isize, range: Range<u64>) -> Moved {
        let (work, size, lowest) = (self.element.work(), array.size, array.addresses(&range).start);
        let packed = D::orient(self.src, self.dst).1.base.wrapping_offset(start);
        let mut rows =
            work.as_ref().and_then(|work| Rows::<D>::new(work, self.floats, size, lowest, packed));
        rows.iter().for_each(|_| self.count_listed(Counter::Points, range.end - range.start));
        // SAFETY: each row is part of the range, and follows the one before in the packed buffer.
        array.each_row(range, |at, row| unsafe {
            let Some(rows) = &mut rows else {
                let at = D::orient(array.offset_of(at), start);
                start += (row.count * size) as isize;
                return self.loose(at, &Block::of_row(size, D::orient_step(row)));
            };
            rows.add(at, row);
            Ok(())
        })
    }

    fn count_listed(&self, copy: Counter, elements: u64) {
        self.count_output(if self.element.is_copied() { copy } else { Counter::Combine }, elements);
    }
}
