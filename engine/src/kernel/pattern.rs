//! A short pattern of runs that the outer loops repeat, so that a short row does not pay for a loop.
//! It becomes a table of offsets, or a shuffle.

use super::choice::{Floats, Kernel, Work, held};
use super::copy::{Move, Shuffle};
use super::loops::{FAR_BYTES, ListLoop, SHORT_PATTERN};
use super::number::{LaneKernel, NumberKernel, WindowKernel};
use super::table::Table;
use super::{Block, Step};
use crate::counter::Counter;
use crate::memory::{TryGrow, vec_for};
use crate::space::gcd;
use std::sync::Arc;

/// A list saves a longer run nothing.
const LONGEST_FOLDED_BYTES: usize = 128;

const RUNS_THAT_HIDE_A_SET_UP: usize = 16384;

/// Runs of one length.
#[derive(Debug)]
pub struct Pattern {
    /// The offset of each in bytes, in the source and in the destination. There is at least one.
    pub starts: Vec<(isize, isize)>,
    /// In elements.
    pub run: usize,
    /// The bytes in an element on either side.
    pub sizes: (usize, usize),
}

impl Pattern {
    /// Any irregular pattern of this many runs is worth spelling out.
    pub const FEW_RUNS: u64 = 256;
    /// Runs of different lengths are cut into equal ones, if that makes at most so many times more,
    /// or a short pattern.
    pub const GROWTH: u64 = 4;

    /// The runs that `each` lists by offset and length, on their way to a packed buffer or else from
    /// one. `None` if that takes more than `most` equal runs, or there is no memory.
    pub fn of_runs(
        each: impl FnOnce(&mut dyn FnMut(isize, u64) -> Result<(), ()>) -> Result<(), ()>,
        most: u64,
        sizes: (usize, usize),
        gathers: bool,
    ) -> Option<Self> {
        let (mut runs, mut run, mut count) = (Vec::new(), 0, 0);
        let listed = each(&mut |at, len| {
            (run, count) = (if run == 1 { 1 } else { gcd(run, len) }, count + len);
            if runs.len() as u64 == most { Err(()) } else { runs.try_push((at, len)).map_err(drop) }
        });
        let pieces = listed.ok().map(|()| count / run)?;
        let worthwhile = (Self::GROWTH * runs.len() as u64).max(SHORT_PATTERN as u64);
        (pieces <= most.min(worthwhile)).then_some(())?;
        let mut starts = vec_for(pieces as usize).ok()?;
        let [src, dst] = [sizes.0, sizes.1].map(|size| (run as usize * size) as isize);
        for (first, len) in runs {
            for piece in 0..(len / run) as isize {
                let before = starts.len() as isize;
                starts.push(match gathers {
                    true => (first + piece * src, before * dst),
                    false => (before * src, first + piece * dst),
                });
            }
        }
        Some(Self { starts, run: run as usize, sizes })
    }

    /// Takes in as many of the first `loops` as keep it short, and says how many.
    fn fold(&mut self, loops: &[Step]) -> usize {
        let folds = |step: &&Step| {
            let each = self.starts.len();
            let is_short = step.count <= SHORT_PATTERN / each;
            for at in (each..each * step.count).take_while(|_| is_short) {
                let (src, dst) = self.starts[at - each];
                self.starts.push((src + step.src, dst + step.dst));
            }
            is_short
        };
        loops.iter().take_while(folds).count()
    }

    /// Its moves from the source, in which each `unit` is reversed, to where `dst` puts each run.
    pub(super) fn moves(
        &self,
        unit: usize,
        dst: impl Fn(usize) -> isize + Clone,
    ) -> impl ExactSizeIterator<Item = Move> + Clone {
        let bytes = self.run * self.sizes.0;
        self.starts.iter().enumerate().map(move |(index, at)| Move {
            src: at.0,
            dst: dst(index),
            bytes,
            unit,
        })
    }
}

#[derive(Debug)]
pub struct PatternKernel {
    form: Form,
    /// The run of the blocks that it takes.
    pub run: usize,
    /// The fewest turns of the inner loop that it takes.
    pub least: usize,
    pub counter: Counter,
}

#[derive(Debug)]
enum Form {
    /// The shuffle takes what it can, and leaves the rest to the table.
    Listed(Table, Listed, Option<Shuffle>),
    Masked(Shuffle),
    Windows(WindowKernel),
}

#[derive(Debug)]
enum Listed {
    Runs(ListLoop),
    Lanes(LaneKernel),
}

impl Work {
    /// A kernel for a `run` and some of the `loops` around it, if that beats the `even` one. Says how
    /// many loops it has taken in.
    pub fn folding(
        &self,
        even: &Kernel,
        run: usize,
        loops: &[Step],
        sizes: (usize, usize),
    ) -> Option<(Kernel, usize)> {
        let by_runs = self.suits_runs_of(run);
        let [inner, ..] = loops else { return None };
        let folds = inner.count <= SHORT_PATTERN && !(by_runs && matches!(self, Work::Convert(_)));
        let wants_table = folds || !by_runs;
        // Windows under a mask are the same kernel as the even one, less its set-up for each block.
        let saves_set_up = || {
            let runs = inner.count * loops.get(1).map_or(1, |outer| outer.count);
            self.simd().permutes_bytes() && runs < RUNS_THAT_HIDE_A_SET_UP
        };
        let is_slower = match even.counter() {
            _ if by_runs && run * sizes.1 > LONGEST_FOLDED_BYTES => true,
            _ if wants_table => false,
            Counter::Permute => !saves_set_up(),
            Counter::Strided => run * sizes.1 > Shuffle::LONGEST_THAT_GAINS,
            _ => false,
        };
        (!is_slower).then_some(())?;
        let mut pattern = Pattern { starts: vec![(0, 0)], run, sizes };
        let folded = if folds { pattern.fold(loops) } else { 0 };
        let kernel =
            PatternKernel::new(self, &pattern, &loops[folded..], wants_table, Counter::Strided)?;
        Some((Kernel::Pattern(Arc::new(kernel)), folded))
    }

    /// A kernel for an irregular pattern that `loops` repeat, if that beats a stage.
    pub fn repeating(&self, pattern: &Pattern, loops: &[Step]) -> Option<Kernel> {
        PatternKernel::new(self, pattern, loops, true, Counter::Ragged)
            .map(Arc::new)
            .map(Kernel::Pattern)
    }
}

impl PatternKernel {
    /// For blocks whose inner loop is the first of `loops`, or part of it. A table alone
    /// will do only if it `wants_table`. A copy by a table counts as `listed`.
    fn new(
        work: &Work,
        pattern: &Pattern,
        loops: &[Step],
        wants_table: bool,
        listed: Counter,
    ) -> Option<Self> {
        let (run, size, simd) = (pattern.run, pattern.sizes.1, work.simd());
        let inner = loops.first().copied().unwrap_or(Step::ONCE);
        let is_far = loops
            .iter()
            .any(|step| step.count * step.src.abs().max(step.dst.abs()) as usize >= FAR_BYTES);
        let shuffle = |unit: usize| {
            (run * size <= Shuffle::LONGEST_THAT_GAINS).then_some(())?;
            let shuffle =
                Shuffle::new(pattern.moves(unit, |index| pattern.starts[index].1), inner, simd);
            shuffle.filter(Shuffle::beats_plain_moves).map(|found| found.fetching(is_far))
        };
        let (shuffle, counter) = match work {
            Work::Copy(_) => {
                shuffle(1).map_or((None, listed), |found| (Some(found), Counter::Permute))
            }
            Work::Convert(numbers) => {
                if let Some(windows) = numbers.in_windows(pattern, inner, is_far) {
                    let (form, counter) = (Form::Windows(windows), Counter::Convert);
                    return Some(Self { form, run: run * size, least: 1, counter });
                }
                match numbers.reversed_unit().and_then(shuffle) {
                    None if is_better_staged(pattern, inner, numbers) => return None,
                    found => (found, Counter::Convert),
                }
            }
            Work::Combine(_) => (None, Counter::Combine),
        };
        match shuffle {
            Some(shuffle) if simd.permutes_bytes() => {
                Some(Self { form: Form::Masked(shuffle), run: run * size, least: 1, counter })
            }
            None if !wants_table => None,
            _ => Self::listed(work, pattern, inner, shuffle, counter),
        }
    }

    /// For the numbers of a record.
    pub fn in_lanes(numbers: NumberKernel, pattern: &Pattern, inner: Step) -> Option<Self> {
        Self::listed(&Work::Convert(numbers), pattern, inner, None, Counter::Convert)
    }

    fn listed(
        work: &Work,
        pattern: &Pattern,
        inner: Step,
        shuffle: Option<Shuffle>,
        counter: Counter,
    ) -> Option<Self> {
        let (run, size) = (pattern.run, pattern.sizes.1);
        let (listed, table) = if let Work::Convert(numbers) = work {
            let lanes = numbers.in_lanes()?;
            let width = lanes.width_for(run);
            (
                Listed::Lanes(lanes),
                Table::new(pattern, inner, width, lanes.count() / width, width > 1)?,
            )
        } else {
            let whole = work.loops(run * size).map(|loops| (loops, run));
            let (loops, width) =
                whole.or_else(|| Some((work.loops(size).filter(|_| run <= SHORT_PATTERN)?, 1)))?;
            let is_short = loops.is_short(pattern.starts.len() * run / width);
            let inner = Step { count: if is_short { 1 } else { inner.count }, ..inner };
            let table = Table::new(pattern, inner, width, 1, false)?;
            (Listed::Runs(loops.for_list(&table.list())), table)
        };
        let (run, least) = (table.run, table.list().least);
        Some(Self { form: Form::Listed(table, listed, shuffle), run, least, counter })
    }

    /// # Safety
    /// As for [`Kernel::run`], with the pattern in place of a run, and [`Self::least`] inner turns.
    /// Without a loop, the pattern may repeat a destination.
    #[inline(always)]
    pub unsafe fn run(&self, floats: Floats, src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract.
        unsafe {
            let (table, listed, shuffle) = match &self.form {
                Form::Listed(table, listed, shuffle) => (table, listed, shuffle),
                Form::Masked(shuffle) => {
                    let Block { inner, outer, .. } = block;
                    return shuffle.run_followed(src, dst, inner.count, outer, outer.count);
                }
                Form::Windows(windows) => return windows.run(held(floats), src, dst, block),
            };
            let listed = |src: *const u8, dst: *mut u8, block: &Block| {
                let ((src, dst), list) = (table.origin(src, dst), &table.list());
                match listed {
                    Listed::Runs(each) => each(src, dst, block, list),
                    Listed::Lanes(lanes) => lanes.run(held(floats), src, dst, block, list),
                }
            };
            match shuffle {
                Some(shuffle) => shuffle.run(src, dst, block, self.least, listed),
                None => listed(src, dst, block),
            }
        }
    }
}

/// Whether a shuffle packs so many numbers at once that a second pass costs less than loading each.
fn is_better_staged(pattern: &Pattern, inner: Step, numbers: &NumberKernel) -> bool {
    if pattern.sizes.0 == 8 || pattern.run == 1 && pattern.starts.len() == 1 {
        return false;
    }
    let (bytes, each) = (pattern.run * pattern.sizes.0, pattern.starts.len());
    let packed = Step { dst: (each * bytes) as isize, ..inner };
    let gather = Shuffle::new(
        pattern.moves(1, |index| (index * bytes) as isize),
        packed,
        numbers.made_for().2,
    );
    let is_packed = inner.dst as usize == each * pattern.run * pattern.sizes.1;
    let is_odd = !pattern.run.is_power_of_two() && is_packed;
    gather.is_some_and(|gather| {
        inner.src != packed.dst
            && (is_odd
                || pattern.run == 1 && gather.moves_per_window() >= if is_packed { 3 } else { 8 })
    })
}
