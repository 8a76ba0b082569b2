//! A transfer as a list of stretches, for callers that move the bytes themselves.

use super::{PlanError, Transfer};
use crate::kernel::{Block, Step};
use crate::layout::{Layout, Loop, Nest, Part, RunReader, Turns, cut, split_run};
use std::convert::Infallible;
use std::ops::Range;

/// In the source and in the destination.
type Offsets = (isize, isize);

/// Elements that are contiguous on both sides. The offsets are bytes from the buffers' starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairedRun {
    pub src_offset: i64,
    pub dst_offset: i64,
    pub count: u64,
}

/// Runs of one length, evenly spaced on both sides.
#[derive(Clone, Copy, Debug)]
pub struct PairedRow {
    start: Offsets,
    count: u64,
    step: Step,
}

impl PairedRow {
    #[inline(always)]
    pub fn runs(self) -> impl ExactSizeIterator<Item = PairedRun> {
        (0..self.step.count).map(move |turn| {
            let (src, dst) = self.step.after(self.start, turn as u64);
            PairedRun { src_offset: src as i64, dst_offset: dst as i64, count: self.count }
        })
    }
}

/// Holds the last run back, since the next may continue it.
struct Joiner<V> {
    start: Offsets,
    count: u64,
    sizes: (usize, usize),
    visit: V,
}

impl<E, V: FnMut(PairedRow) -> Result<(), E>> Joiner<V> {
    #[inline(always)]
    fn add(&mut self, at: Offsets, count: u64) -> Result<(), E> {
        if at != after(self.start, self.count, self.sizes) {
            self.close()?;
            self.start = at;
        }
        self.count += count;
        Ok(())
    }

    /// The runs of a nest's loop do not touch, so only the first and the last can join another.
    #[inline(always)]
    fn add_row(&mut self, at: Offsets, count: u64, step: Step) -> Result<(), E> {
        self.add(at, count)?;
        if step.count > 1 {
            self.close()?;
            let between = Step { count: step.count - 2, ..step };
            (self.visit)(PairedRow { start: step.after(at, 1), count, step: between })?;
            (self.start, self.count) = (step.after(at, step.count as u64 - 1), count);
        }
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self) -> Result<(), E> {
        match std::mem::take(&mut self.count) {
            0 => Ok(()),
            count => (self.visit)(PairedRow { start: self.start, count, step: Step::ONCE }),
        }
    }
}

impl Transfer<'_> {
    /// Calls `visit` with the longest such stretches among `elements`, in order, until it fails. A
    /// packed side counts from the transfer's first element.
    ///
    /// # Panics
    /// If `elements` reaches past [`Self::count`].
    #[inline(always)]
    pub fn each_paired_run<E>(
        &self,
        elements: Range<u64>,
        mut visit: impl FnMut(PairedRun) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_paired_row(elements, |row| row.runs().try_for_each(&mut visit))
    }

    /// [`Self::each_paired_run`], with evenly spaced runs together.
    #[inline(always)]
    pub fn each_paired_row<E>(
        &self,
        elements: Range<u64>,
        visit: impl FnMut(PairedRow) -> Result<(), E>,
    ) -> Result<(), E> {
        assert!(elements.end <= self.count, "the range lies within the transfer");
        if elements.is_empty() {
            return Ok(());
        }
        let (sizes, mut left) = (self.sizes(), elements.clone());
        let mut joiner = Joiner { start: (0, 0), count: 0, sizes, visit };
        if let Some(nest) = self.nest_in_order() {
            let (run, loops) = split_run(&nest.steps, sizes);
            cut((loops, self.count), (nest.src, nest.dst), elements, |at, part| match part {
                Part::Whole(loops, _) => loops.each_plane(at, |at| {
                    let [inner, outer] = loops.plane();
                    (0..outer.count as u64).try_for_each(|turn| {
                        joiner.add_row(outer.after(at, turn), run as u64, inner)
                    })
                }),
                Part::Within(Range { start, end }) => {
                    joiner.add(after(at, start, sizes), end - start)
                }
            })?;
        } else {
            let side = |side: Option<_>| side.map(|it| (it, RunReader::new(it, elements.clone())));
            let mut sides = [side(self.src), side(self.dst)];
            while !left.is_empty() {
                let (src, src_count) = next_run(&mut sides[0], sizes.0, &left);
                let (dst, dst_count) = next_run(&mut sides[1], sizes.1, &left);
                let count = src_count.min(dst_count);
                sides.iter_mut().flatten().for_each(|(_, runs)| _ = runs.take(count));
                left.start += count;
                joiner.add((src, dst), count)?;
            }
        }
        joiner.close()
    }

    /// How many runs [`Self::each_paired_run`] gives. It visits them only if the sides are unlike
    /// and neither is contiguous, or an irregular one has strides.
    pub fn count_paired_runs(&self, elements: Range<u64>) -> u64 {
        assert!(elements.end <= self.count, "the range lies within the transfer");
        let is_one_run = |side: Option<&Layout>| side.is_none_or(Layout::is_one_run);
        let deciding = match (self.src, self.dst) {
            (Some(side), other) | (other, Some(side)) if is_one_run(other) => Some(side),
            _ => None,
        };
        let mut all = Runs::default();
        let Ok(()) = match (self.nest_in_order(), deciding) {
            _ if elements.is_empty() => Ok::<_, Infallible>(()),
            (Some(nest), _) => {
                let (run, loops) = split_run(&nest.steps, self.sizes());
                cut((loops, self.count), (nest.src, nest.dst), elements, |at, part| {
                    all.append(match part {
                        Part::Whole(loops, _) => loops
                            .iter()
                            .fold(Runs::one(at, run as u64, self.sizes()), Runs::repeated),
                        Part::Within(Range { start, end }) => {
                            Runs::one(after(at, start, self.sizes()), end - start, self.sizes())
                        }
                    })
                })
            }
            (None, Some(side)) if side.placement().is_none() => side.walk(elements, |batch| {
                let mut once = Runs::default();
                batch.leaf.each_run(batch.at, |at, len| {
                    once.append(Runs::one((at as isize, 0), len, (1, 0)))
                })?;
                let step = |Loop { count, stride }| Step {
                    count: count as usize,
                    src: stride as isize,
                    dst: 0,
                };
                all.append(batch.loops.iter().map(step).fold(once, Runs::repeated))
            }),
            _ => self.each_paired_run(elements, |_| {
                all.count += 1;
                Ok(())
            }),
        };
        all.count
    }

    /// Whether it may write a byte that it reads for another element, so that the elements cannot
    /// be moved one after another.
    pub fn spoils_its_source(&self, src: *const u8, dst: *mut u8) -> Result<bool, PlanError> {
        if !self.overlaps(src, dst, self.count)? {
            return Ok(false);
        }
        let distance = dst.addr().wrapping_sub(src.addr()) as isize;
        let stays = |PairedRow { start, step, .. }| {
            let is_alike = step.count < 2 || step.src == step.dst;
            (is_alike && start.0 - start.1 == distance).then_some(()).ok_or(())
        };
        let is_in_place =
            self.sizes().0 == self.sizes().1 && self.each_paired_row(0..self.count, stays).is_ok();
        Ok(!is_in_place || self.dst.map_or(Ok(self.count), Layout::distinct)? < self.count)
    }

    /// All its loops in the selections' order, if it is a plan's and its sides are paired.
    fn nest_in_order(&self) -> Option<&Nest> {
        let schedule = self.schedule.filter(|schedule| schedule.is_paired)?;
        Some(schedule.in_order.as_deref().unwrap_or(&schedule.nest))
    }

    /// Calls `visit` with the two offsets of each block that `elements` make up, in order, until it
    /// gives `None`. So does this, unless the transfer is a plan's and copies between regular sides.
    pub(crate) fn each_block(
        &self,
        elements: Range<u64>,
        mut visit: impl FnMut((isize, isize), Block) -> Option<()>,
    ) -> Option<()> {
        let Nest { src, dst, ref steps } =
            *self.nest_in_order().filter(|_| self.element.is_copied())?;
        let ((run, loops), size) = (split_run(steps, self.sizes()), self.sizes().0);
        let visited = cut((loops, self.count), (src, dst), elements, |at, part| match part {
            Part::Whole(loops, _) => {
                let [inner, outer] = loops.plane();
                loops.each_plane(at, |at| {
                    visit(at, Block { run: run * size, inner, outer }).ok_or(())
                })
            }
            Part::Within(Range { start, end }) => {
                let block = Block::one_run((end - start) as usize * size);
                visit(steps[0].after(at, start), block).ok_or(())
            }
        });
        visited.ok()
    }
}

/// A number of runs, with where the first starts and the last ends.
#[derive(Clone, Copy, Default)]
struct Runs {
    count: u64,
    start: Offsets,
    end: Offsets,
}

impl Runs {
    fn one(start: Offsets, elements: u64, sizes: (usize, usize)) -> Self {
        Self { count: 1, start, end: after(start, elements, sizes) }
    }

    fn repeated(self, step: Step) -> Self {
        let (more, is_joined) = (step.count as u64 - 1, self.end == step.after(self.start, 1));
        let count = self.count + more * (self.count - u64::from(is_joined));
        Self { count, end: step.after(self.end, more), ..self }
    }

    fn append(&mut self, next: Self) -> Result<(), Infallible> {
        *self = match self.count {
            0 => next,
            count => {
                let count = count + next.count - u64::from(self.end == next.start);
                Self { count, end: next.end, ..*self }
            }
        };
        Ok(())
    }
}

#[inline(always)]
fn after((src, dst): Offsets, elements: u64, sizes: (usize, usize)) -> Offsets {
    (src + (elements as usize * sizes.0) as isize, dst + (elements as usize * sizes.1) as isize)
}

/// The offset of the first element that is `left`, and how many are known to follow it.
fn next_run(
    side: &mut Option<(&Layout, RunReader)>,
    size: usize,
    left: &Range<u64>,
) -> (isize, u64) {
    let [at, len] = side.as_mut().map_or([left.start, left.end - left.start], |side| side.1.peek());
    match side.as_ref().and_then(|side| Some(side.0.placement()?.locate(at))) {
        Some((offset, row)) => (offset, len.min(row.contiguous() as u64)),
        None => ((at * size as u64) as isize, len),
    }
}
