//! Decides once how the elements of a transfer travel. It looks at no buffer.

#![forbid(unsafe_code)]

use super::element::Element;
use super::end::End;
use super::order;
use super::staged::Stage;
use crate::counter::Counter;
use crate::kernel::{Block, Kernel, Pattern, Step};
use crate::layout::{Loops, Nest, Steps, split_run};
use smallvec::SmallVec;

/// Runs of this many elements are converted where they lie.
const LONG_RUN: u64 = 32;
/// Runs of this many bytes are worth a search in the other side's layout.
const VERY_LONG_RUN_BYTES: usize = 1024;
/// For a schedule that is used once, a table pays from this many runs on.
pub const RUNS_FOR_A_TABLE: u64 = 1024;

/// Whether it may spell out patterns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tables {
    Never,
    IfLarge,
    Always,
}

#[derive(Debug)]
pub struct Schedule {
    pub count: u64,
    /// The loops over both sides in the schedule's order, if they split alike.
    pub paired: Option<Nest>,
    /// The same in the selections' order, if that is another.
    pub in_order: Option<Nest>,
    /// Each takes what whole turns a range has, and leaves its two ends to the next.
    pub passes: SmallVec<[Pass; 2]>,
    pub rest: Rest,
    /// Whether the runs are long enough for stores that bypass the cache.
    pub can_stream: bool,
    /// Whether a walk holds the default floating-point environment throughout.
    pub computes: bool,
}

/// Loops around a run or a pattern.
#[derive(Debug)]
pub struct Pass {
    pub at: (isize, isize),
    pub loops: Steps,
    /// The two innermost, as the kernel takes them.
    pub block: Block,
    /// The most turns of each that it takes at once.
    pub tile: Option<[usize; 2]>,
    /// `None` for an element that takes several kernels.
    pub kernel: Option<Kernel>,
}

#[derive(Debug)]
pub enum Rest {
    /// Each stretch that is contiguous on both sides is taken by itself.
    RunByRun,
    /// One side is packed, and the kernels take the other's own tables.
    Listed,
    /// In blocks of so many elements. The ways are those of the source, of the destination's old
    /// bytes if the conversion keeps some, and of the destination.
    Staged(u64, Box<[Way; 3]>),
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "it is boxed already")]
pub enum Way {
    /// The elements lie packed from this offset.
    InPlace(isize),
    Through(Schedule),
}

impl Schedule {
    /// For `count` elements, at least one, between ends whose base is null.
    #[inline]
    pub fn new(src: End, dst: End, count: u64, element: &Element, tables: Tables) -> Self {
        match (|| src.nest(count)?.paired_with(&dst.nest(count)?))() {
            Some(both) => Self::of_nest(both, element, tables),
            None => Self::of_unlike(src, dst, count, element, tables),
        }
    }

    pub fn of_nest(mut nest: Nest, element: &Element, mut tables: Tables) -> Self {
        let (sizes, count, work) = (element.sizes, nest.count(), element.work());
        let sorted = (!element.may_stop()).then(|| order::sorted(&nest, sizes)).flatten();
        let in_order = sorted.map(|sorted| std::mem::replace(&mut nest, sorted));
        let ((run, loops), at) = (split_run(&nest.steps, sizes), (nest.src, nest.dst));
        let mut even = Pass::new(at, loops, run * sizes.1, None);
        let mut passes = SmallVec::new();
        let is_long = loops.is_empty() || run as u64 >= LONG_RUN.min(very_long(element));
        let mut is_direct = element.conversion.is_none();
        if let Some(work) = work {
            let kernel = work.kernel(&even.block);
            let is_transposed = order::crosses(&even.block) && kernel.counter() == Counter::Permute;
            let transposing = work.transposing(&even.block, sizes);
            is_direct = is_long || work.suits_runs_of(run) || transposing.is_some();
            if tables.allow(count / run as u64) && !is_transposed && transposing.is_none() {
                let folded = work.folding(&kernel, run, loops, sizes);
                passes.extend(
                    folded.map(|(kernel, depth)| Pass::new(at, &loops[depth..], 0, Some(kernel))),
                );
            }
            (even.kernel, even.tile) = match transposing {
                Some((kernel, tile)) => (Some(kernel), Some(tile)),
                None => (Some(kernel), even.tile),
            };
        }
        tables = if passes.is_empty() { tables } else { Tables::Never };
        if !is_direct && work.is_none() && !element.may_stop() {
            // Each tile is staged by itself.
            even.tile = order::tile(&even.block, Stage::elements(element.largest()) as usize);
            is_direct = even.tile.is_some();
        }
        passes.extend(is_direct.then_some(even));

        let rest = if (is_direct || is_long) && !element.takes_two_steps() {
            Rest::RunByRun
        } else {
            Rest::staged(
                element,
                nest.steps.iter().map(|step| step.count as u64),
                |is_src, part, gathers| {
                    let side = if is_src { nest.clone() } else { nest.clone().reversed() };
                    let loops = side.steps.iter().map(|step| (step.count, step.src));
                    let side = Nest::to_packed(side.src, loops, part.sizes.0);
                    if part.is_copied() && split_run(&side.steps, part.sizes).1.is_empty() {
                        return Way::InPlace(side.src);
                    }
                    Way::Through(Self::of_nest(
                        if gathers { side } else { side.reversed() },
                        part,
                        tables,
                    ))
                },
            )
        };
        let can_stream =
            element.streamed_run().is_some_and(|least| loops.is_empty() || run as u64 >= least);
        Self {
            count,
            paired: Some(nest),
            in_order,
            passes,
            rest,
            can_stream,
            computes: element.computes(),
        }
    }

    /// For sides that are not both regular, or whose loops do not split alike.
    #[inline(never)]
    fn of_unlike(src: End, dst: End, count: u64, element: &Element, mut tables: Tables) -> Self {
        let has_runs_of = |elements: u64| src.has_runs_of(elements) && dst.has_runs_of(elements);
        let has_packed_side = src.packed_from().or(dst.packed_from()).is_some();
        let is_long = has_runs_of(LONG_RUN.min(very_long(element)))
            && (has_packed_side || src.has_runs_of(very_long(element)));
        let passes = SmallVec::from_iter(
            (!is_long).then(|| Pass::of_body(src, dst, element, tables)).flatten(),
        );
        tables = if passes.is_empty() { tables } else { Tables::Never };
        let rest = if has_packed_side && element.conversion.is_none() {
            Rest::Listed
        } else if is_long && !element.takes_two_steps() {
            Rest::RunByRun
        } else {
            let each =
                [src, dst].into_iter().filter_map(|end| Some(end.layout?.repetition().1)).min();
            Rest::staged(element, each.into_iter(), |is_src, part, gathers| {
                let array = if is_src { src } else { dst };
                let packed = End { layout: None, ..array };
                match array.packed_from().filter(|_| part.is_copied()) {
                    Some(start) => Way::InPlace(start),
                    None if gathers => Way::Through(Self::new(array, packed, count, part, tables)),
                    None => Way::Through(Self::new(packed, array, count, part, tables)),
                }
            })
        };
        let (can_stream, computes) =
            (element.streamed_run().is_some_and(has_runs_of), element.computes());
        Self { count, paired: None, in_order: None, passes, rest, can_stream, computes }
    }
}

fn very_long(element: &Element) -> u64 {
    VERY_LONG_RUN_BYTES.div_ceil(element.largest()) as u64
}

impl Tables {
    pub fn allow(self, runs: u64) -> bool {
        self == Tables::Always || self == Tables::IfLarge && runs >= RUNS_FOR_A_TABLE
    }
}

impl Pass {
    #[inline(always)]
    fn new(at: (isize, isize), loops: &[Step], run: usize, kernel: Option<Kernel>) -> Self {
        let [inner, outer] = Loops::of(loops).plane();
        let block =
            Block { run: kernel.as_ref().and_then(Kernel::own_run).unwrap_or(run), inner, outer };
        Self {
            at,
            loops: Steps::from_slice(loops),
            block,
            tile: order::tile(&block, usize::MAX),
            kernel,
        }
    }

    /// For a pattern under the loops of its gather.
    pub fn of_pattern(
        pattern: &Pattern,
        nest: Nest,
        gathers: bool,
        element: &Element,
    ) -> Option<Self> {
        let Nest { src, dst, steps } = if gathers { nest } else { nest.reversed() };
        let kernel = element.work()?.repeating(pattern, Loops::of(&steps).at(0))?;
        Some(Self::new((src, dst), &steps, 0, Some(kernel)))
    }

    /// With what an irregular side repeats spelt out, if the other is packed.
    fn of_body(src: End, dst: End, element: &Element, tables: Tables) -> Option<Self> {
        let gathers = dst.packed_from().is_some();
        let (array, packed) = if gathers { (src, dst) } else { (dst, src) };
        let (layout, start, _) = (array.layout?, packed.packed_from()?, element.work()?);
        let each = layout.repetition().1;
        let most = match tables {
            _ if layout.is_list() && element.conversion.is_none() => return None,
            Tables::Always => Pattern::FEW_RUNS.max(Pattern::GROWTH * layout.listed_runs()),
            _ => (tables.allow(layout.count()) && layout.count() / each >= 4)
                .then_some(Pattern::FEW_RUNS)?,
        };
        let runs = |visit: &mut dyn FnMut(_, _) -> _| {
            array.each_run(0..each, |at, len| visit(at.addr() as isize, len))
        };
        let pattern = Pattern::of_runs(runs, most, element.sizes, gathers)?;
        let nest = Nest { dst: start, ..layout.repetition_in_bytes(array.size, packed.size)? };
        Self::of_pattern(&pattern, nest, gathers, element)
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
        let (room, last) = (Stage::elements(element.largest()).max(1), &element.converted());
        let fitting = counts.scan(1, |each, count| {
            Some(*each * count).filter(|&all| all <= room).inspect(|&all| *each = all)
        });
        let each = fitting.last().unwrap_or(1);
        let keeps = element.keeps_destination() && last.is_copied();
        let old = if keeps { way(false, last, true) } else { Way::InPlace(0) };
        let ways = [way(true, &element.gathered(), true), old, way(false, last, false)];
        Rest::Staged(room / each * each, Box::new(ways))
    }
}
