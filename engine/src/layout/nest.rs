//! Loops of signed byte strides around one element, on a source and a destination.

use super::node::{Body, Node};
use super::{Layout, Part, Turns, cut, overlap};
use crate::kernel::Step;
use smallvec::SmallVec;
use std::ops::Range;

pub type Steps = SmallVec<[Step; 4]>;

/// Where one array's elements are described, they are the source, and the destination is packed.
#[derive(Clone, Debug, Default)]
pub struct Nest {
    /// The first element's offset in bytes.
    pub src: isize,
    pub dst: isize,
    /// Innermost first.
    pub steps: Steps,
}

impl Nest {
    #[inline]
    pub fn new((src, dst): (isize, isize), loops: impl IntoIterator<Item = Step>) -> Self {
        let mut nest = Self { src, dst, steps: Steps::new() };
        loops.into_iter().for_each(|step| nest.push(step));
        nest
    }

    /// Puts a loop around it. One of a single turn is dropped, and one that lines up is fused.
    #[inline(always)]
    pub fn push(&mut self, next: Step) {
        let after =
            |last: &Step| [last.src, last.dst].map(|by| by.checked_mul(last.count as isize));
        match self.steps.last_mut() {
            _ if next.count == 1 => {}
            Some(last) if after(last) == [Some(next.src), Some(next.dst)] => {
                last.count *= next.count
            }
            _ => self.steps.push(next),
        }
    }

    /// From counts and strides to a packed destination, in which the innermost turn has `size` bytes.
    #[inline]
    pub fn to_packed(
        src: isize,
        loops: impl IntoIterator<Item = (usize, isize)>,
        size: usize,
    ) -> Self {
        let mut packed = size as isize;
        let loops = loops.into_iter().map(|(count, src)| {
            let dst = packed;
            packed *= count as isize;
            Step { count, src, dst }
        });
        Self::new((src, 0), loops)
    }

    pub fn count(&self) -> u64 {
        self.steps.iter().map(|step| step.count as u64).product()
    }

    /// The same loops from the destination to the source.
    pub fn reversed(mut self) -> Self {
        self.steps.iter_mut().for_each(|step| (step.src, step.dst) = (step.dst, step.src));
        Self { src: self.dst, dst: self.src, ..self }
    }

    /// Becomes the loops from one side to the other, each a layout or packed and with its element's
    /// size, if both are regular and their loops split alike. It has none before.
    #[inline]
    pub fn pair(&mut self, sides: [(Option<&Layout>, usize); 2], count: u64) -> Option<()> {
        let (mut from, mut to) =
            (in_bytes(sides[0], count, &mut self.src)?, in_bytes(sides[1], count, &mut self.dst)?);
        let mut rests = (from.next(), to.next());
        while let (Some(src), Some(dst)) = rests {
            let count = src.0.min(dst.0);
            self.steps.push(Step { count, src: src.1, dst: dst.1 });
            let more = if src.0 == dst.0 { 1 } else { src.0.max(dst.0) / count };
            (more * count == src.0.max(dst.0)).then_some(())?;
            let rest = |(all, stride): (usize, isize)| {
                (all > count).then(|| (more, stride * count as isize))
            };
            rests = (rest(src).or_else(|| from.next()), rest(dst).or_else(|| to.next()));
        }
        Some(())
    }

    /// Calls `visit` with the two offsets and the length of each run in `range`.
    #[inline(always)]
    pub fn each_run<E>(
        &self,
        range: Range<u64>,
        sizes: (usize, usize),
        mut visit: impl FnMut((isize, isize), u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let (run, loops) = split_run(&self.steps, sizes);
        cut((loops, self.count()), (self.src, self.dst), range, |at, part| match part {
            Part::Whole(loops, _) => loops.each_turn(at, &mut |at| visit(at, run as u64)),
            Part::Within(some) => visit(self.steps[0].after(at, some.start), some.end - some.start),
        })
    }

    /// From the lowest byte of the source to one past its highest.
    pub fn bounds(&self, size: usize) -> Range<isize> {
        let spans = self.steps.iter().map(|step| (step.count as isize - 1) * step.src);
        spans.fold(self.src..self.src + size as isize, |bytes, span| {
            bytes.start + span.min(0)..bytes.end + span.max(0)
        })
    }

    /// The source's bytes from the lowest on, in any order, as a layout of single bytes.
    pub fn footprint(&self, size: usize) -> Layout {
        let mut root = Node::run(size as u64);
        self.by_distance().filter(|&(_, by)| by > 0).for_each(|(count, by)| root.repeat(count, by));
        Layout::within(0, root)
    }

    /// Whether two of the source's elements share a byte.
    pub(super) fn overlaps_itself(&self, size: usize) -> bool {
        let bounds = self.bounds(size);
        let bytes = self.steps.iter().fold(size, |bytes, step| bytes * step.count);
        if bytes > bounds.len() {
            return true;
        }
        let mut inside = Node::run(size as u64);
        self.by_distance().any(|(count, by)| {
            // Nearly always, each turn starts past the end of the one before.
            let meets = by < inside.reach() && {
                let (first, mut others) = (Layout::within(0, inside.clone()), inside.clone());
                others.repeat(count - 1, by.max(1));
                let others = Layout::within(by, others);
                overlap((&first, 0, 1), (&others, 0, 1)).unwrap_or(true)
            };
            inside.repeat(count, by);
            meets
        })
    }

    /// The count and the source's absolute stride of each loop, from the shortest stride.
    fn by_distance(&self) -> impl Iterator<Item = (u64, u64)> {
        let mut steps = self.steps.clone();
        steps.sort_unstable_by_key(|step| step.src.unsigned_abs());
        steps.into_iter().map(|step| (step.count as u64, step.src.unsigned_abs() as u64))
    }
}

/// The counts and strides of a regular side's `count` elements, and in `start` the first one's offset.
#[inline(always)]
fn in_bytes(
    (layout, size): (Option<&Layout>, usize),
    count: u64,
    start: &mut isize,
) -> Option<impl Iterator<Item = (usize, isize)>> {
    let bytes = move |elements: u64| elements as isize * size as isize;
    let (run, loops, placed): (_, &[_], &[_]) =
        match layout.map(|layout| (layout, &layout.root.body, layout.placement())) {
            None => (count, &[], &[]),
            Some((layout, &Body::Run(run), None)) => (run, &layout.root.loops, &[]),
            Some((.., placement)) => (1, &[], &placement.filter(|at| at.is_selection)?.nest.steps),
        };
    *start = layout
        .map_or(0, |layout| layout.placement().map_or(bytes(layout.origin), |at| at.nest.src));
    let loops = loops.iter().map(move |turns| (turns.count as usize, bytes(turns.stride)));
    let run = (run > 1).then_some((run as usize, size as isize));
    Some(run.into_iter().chain(loops).chain(placed.iter().map(|step| (step.count, step.src))))
}

/// How many elements are contiguous on both sides, and the loops around them.
#[inline]
pub fn split_run(steps: &[Step], (src, dst): (usize, usize)) -> (usize, &[Step]) {
    match steps {
        [run, loops @ ..] if (run.src as usize, run.dst as usize) == (src, dst) => {
            (run.count, loops)
        }
        _ => (1, steps),
    }
}
