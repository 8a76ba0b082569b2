//! Decides once how the elements of a transfer travel. It looks at no buffer.

#![forbid(unsafe_code)]

use super::element::Element;
use super::end::End;
use super::order;
use crate::counter::Counter;
use crate::kernel::{Block, Kernel, Pattern, Stage};
use crate::layout::{Loops, Nest, split_run};

/// Runs of this many elements are converted where they lie.
const LONG_RUN: u64 = 32;
/// Runs of this many bytes are worth a search in the other side's layout.
const VERY_LONG_RUN_BYTES: usize = 1024;
/// A table pays from so many runs on, in a schedule that is used once and in one that is kept.
pub const RUNS_FOR_A_TABLE: u64 = 2048;
const RUNS_FOR_A_KEPT_TABLE: u64 = 16;

/// Whether it may spell out patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tables {
    Never,
    IfLarge,
    Always,
}

/// It is filled where it lies, as moving it would cost a small call more than making it.
#[derive(Debug, Default)]
pub struct Schedule {
    pub count: u64,
    /// In the schedule's order: all loops if the two sides are `paired`, or else those of a pattern.
    pub nest: Nest,
    pub is_paired: bool,
    /// The same in the selections' order, if that is another.
    pub in_order: Option<Box<Nest>>,
    /// Each takes what whole turns a range has, and leaves its two ends to the next.
    pub passes: [Option<Pass>; 2],
    pub rest: Rest,
}

/// The nest's loops from `depth` on, around a run or a pattern.
#[derive(Debug)]
pub struct Pass {
    pub depth: usize,
    /// The two innermost, as the kernel takes them.
    pub block: Block,
    /// The most turns of each that it takes at once.
    pub tile: Option<[usize; 2]>,
    /// `None` for an element that takes several kernels.
    pub kernel: Option<Kernel>,
}

#[derive(Debug, Default)]
pub enum Rest {
    /// Each stretch that is contiguous on both sides is taken by itself.
    #[default]
    RunByRun,
    /// One side is packed, and the kernels take the other's own tables.
    Listed,
    /// In blocks of so many elements. The ways are those of the source, of the destination's old
    /// bytes if the conversion keeps some, and of the destination.
    Staged(u64, [Way; 3]),
}

#[derive(Debug)]
pub enum Way {
    /// The elements lie packed from this offset.
    InPlace(isize),
    Through(Box<Schedule>),
}

impl Schedule {
    /// For `count` elements, at least one, between ends whose base is null.
    #[inline]
    pub fn fill(&mut self, src: &End, dst: &End, count: u64, element: &Element, tables: Tables) {
        self.count = count;
        match self.nest.pair([src, dst].map(|end| (end.layout, end.size)), count) {
            Some(()) => self.fill_paired(element, tables),
            None => self.fill_unlike(src, dst, element, tables),
        }
    }

    /// For the nest that it has.
    pub fn fill_paired(&mut self, element: &Element, mut tables: Tables) {
        (self.count, self.is_paired) = (self.nest.count(), true);
        if !element.may_stop() && !order::is_sorted(&self.nest.steps, element.sizes) {
            self.in_order = Some(Box::new(self.nest.clone()));
            order::sort(&mut self.nest, element.sizes);
        }
        let (nest, sizes, work) = (&self.nest, element.sizes, element.work());
        let (run, loops) = split_run(&nest.steps, sizes);
        let depth = nest.steps.len() - loops.len();
        let mut even = Pass::new(nest, depth, run * sizes.1, None);
        let is_long = loops.is_empty()
            || run as u64 >= LONG_RUN
            || run * element.largest() >= VERY_LONG_RUN_BYTES;
        let mut is_direct = element.conversion.is_none();
        if let Some(work) = &work {
            let kernel = even.kernel.insert(work.kernel(&even.block));
            let mut is_transposed =
                order::crosses(&even.block) && kernel.counter() == Counter::Permute;
            if let Some(found) = work.transposing(&even.block, sizes) {
                (*kernel, even.tile, is_transposed) = (found.0, Some(found.1), true);
            }
            is_direct = is_long || is_transposed || work.suits_runs_of(run);
            if !is_transposed
                && tables.allow(self.count, run)
                && let Some((kernel, folded)) = work.folding(kernel, run, loops, sizes)
            {
                (self.passes[0], tables) =
                    (Some(Pass::new(nest, depth + folded, 0, Some(kernel))), Tables::Never);
            }
        } else if !is_direct && !element.may_stop() {
            // Each tile is staged by itself.
            even.tile = order::tile(&even.block, Stage::elements(element.largest()) as usize);
            is_direct = even.tile.is_some();
        }
        if is_direct {
            self.passes[usize::from(self.passes[0].is_some())] = Some(even);
        }
        if !(is_direct || is_long) || element.takes_two_steps() {
            let counts = nest.steps.iter().map(|step| step.count as u64);
            self.rest = Rest::staged(element, counts, |is_src, part, gathers| {
                let pick = |src, dst| if is_src { src } else { dst };
                let loops = nest.steps.iter().map(|step| (step.count, pick(step.src, step.dst)));
                let side = Nest::to_packed(pick(nest.src, nest.dst), loops, part.sizes.0);
                if part.is_copied() && split_run(&side.steps, part.sizes).1.is_empty() {
                    return Way::InPlace(side.src);
                }
                let mut way = Box::<Self>::default();
                way.nest = if gathers { side } else { side.reversed() };
                way.fill_paired(part, tables);
                Way::Through(way)
            })
        }
    }

    /// For sides that are not both regular, or whose loops do not split alike.
    fn fill_unlike(&mut self, src: &End, dst: &End, element: &Element, mut tables: Tables) {
        let has_runs_of = |end: &End| {
            end.has_runs_of(LONG_RUN as usize, 1)
                || end.has_runs_of(VERY_LONG_RUN_BYTES, element.largest())
        };
        let has_packed_side = src.packed_from().or(dst.packed_from()).is_some();
        let is_long = || {
            has_runs_of(src)
                && has_runs_of(dst)
                && (has_packed_side || src.has_runs_of(VERY_LONG_RUN_BYTES, element.largest()))
        };
        if tables.allow(self.count, 1)
            && !is_long()
            && self.spell_out(src, dst, element, tables).is_some()
        {
            tables = Tables::Never;
        }
        if has_packed_side && element.conversion.is_none() {
            self.rest = Rest::Listed;
        } else if !is_long() || element.takes_two_steps() {
            let each =
                [src, dst].into_iter().filter_map(|end| Some(end.layout?.repetition().1)).min();
            self.rest = Rest::staged(element, each.into_iter(), |is_src, part, gathers| {
                let (array, mut way) = (if is_src { src } else { dst }, Box::<Self>::default());
                if let Some(start) = array.packed_from().filter(|_| part.is_copied()) {
                    return Way::InPlace(start);
                }
                let packed = &End { layout: None, ..*array };
                let (from, to) = if gathers { (array, packed) } else { (packed, array) };
                way.fill(from, to, self.count, part, tables);
                Way::Through(way)
            })
        }
    }

    /// Makes a pattern of what an irregular side repeats, if the other is packed.
    fn spell_out(&mut self, src: &End, dst: &End, element: &Element, tables: Tables) -> Option<()> {
        let gathers = dst.packed_from().is_some();
        let (array, packed) = if gathers { (src, dst) } else { (dst, src) };
        let (layout, start, _) = (array.layout?, packed.packed_from()?, element.work()?);
        let (each, is_list) =
            (layout.repetition().1, layout.has_points() && layout.placement().is_none());
        let most = match tables {
            _ if is_list && element.conversion.is_none() => return None,
            Tables::Always => Pattern::FEW_RUNS.max(Pattern::GROWTH * layout.listed_runs()),
            _ => (self.count / each >= 4).then_some(Pattern::FEW_RUNS)?,
        };
        let runs = |visit: &mut dyn FnMut(_, _) -> _| {
            array.each_run(0..each, |at, len| visit(at.addr() as isize, len))
        };
        let pattern = Pattern::of_runs(runs, most, element.sizes, gathers)?;
        let nest = Nest { dst: start, ..layout.repetition_in_bytes(array.size, packed.size)? };
        self.repeat(&pattern, if gathers { nest } else { nest.reversed() }, element)
    }

    /// Gives it a pass in which `nest` repeats `pattern`, if there is a kernel for that.
    pub fn repeat(&mut self, pattern: &Pattern, nest: Nest, element: &Element) -> Option<()> {
        let kernel = element.work()?.repeating(pattern, &nest.steps)?;
        (self.passes[0], self.nest) = (Some(Pass::new(&nest, 0, 0, Some(kernel))), nest);
        Some(())
    }
}

impl Tables {
    /// Whether one pays for so many elements in runs of this length.
    pub fn allow(self, count: u64, run: usize) -> bool {
        let least = [u64::MAX, RUNS_FOR_A_TABLE, RUNS_FOR_A_KEPT_TABLE][self as usize];
        count >= least.saturating_mul(run as u64)
    }
}

impl Pass {
    #[inline(always)]
    fn new(nest: &Nest, depth: usize, run: usize, kernel: Option<Kernel>) -> Self {
        let [inner, outer] = Loops::of(&nest.steps[depth..]).plane();
        let block =
            Block { run: kernel.as_ref().and_then(Kernel::own_run).unwrap_or(run), inner, outer };
        Self { depth, block, tile: order::tile(&block, usize::MAX), kernel }
    }
}

impl Rest {
    /// `way` is told whether it is for the source, what it does, and whether it gathers. A block is
    /// whole turns of the loops with these `counts`, so that it has no ends for another kernel.
    fn staged(
        element: &Element,
        counts: impl Iterator<Item = u64>,
        way: impl Fn(bool, &Element, bool) -> Way,
    ) -> Self {
        let last = &element.converted();
        let keeps = element.keeps_destination() && last.is_copied();
        let old = if keeps { way(false, last, true) } else { Way::InPlace(0) };
        let ways = [way(true, &element.gathered(), true), old, way(false, last, false)];
        let largest = match ways {
            [Way::InPlace(_), ..] => element.sizes.1,
            [.., Way::InPlace(_)] => element.sizes.0,
            _ => element.largest(),
        };
        let (room, mut each) = (Stage::elements(largest).max(1), 1);
        for count in counts {
            let Some(more) = Some(each * count).filter(|&more| more <= room) else { break };
            each = more;
        }
        Rest::Staged(room / each * each, ways)
    }
}
