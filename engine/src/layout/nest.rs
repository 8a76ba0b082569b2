//! Loops of signed byte strides around one element, on a source and a destination.

use super::node::Node;
use super::{Layout, Loops, Part, cut, overlap};
use crate::kernel::Step;
use smallvec::SmallVec;
use std::ops::Range;

pub type Steps = SmallVec<[Step; 4]>;

/// Where one array's elements are described, they are the source, and the destination is packed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nest {
    /// The first element's offset in bytes.
    pub src: isize,
    pub dst: isize,
    /// Innermost first.
    pub steps: Steps,
}

impl Nest {
    /// Loops of one turn are dropped, and those that line up on both sides are fused.
    #[inline]
    pub fn new((src, dst): (isize, isize), loops: impl IntoIterator<Item = Step>) -> Self {
        let mut steps = Steps::new();
        for next in loops.into_iter().filter(|step| step.count != 1) {
            let follows = |inner: &Step| {
                let after = |stride: isize| stride.checked_mul(inner.count as isize);
                (after(inner.src), after(inner.dst)) == (Some(next.src), Some(next.dst))
            };
            match steps.last_mut() {
                Some(inner) if follows(inner) => inner.count *= next.count,
                _ => steps.push(next),
            }
        }
        Self { src, dst, steps }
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

    /// The selected elements, if they are regular.
    #[inline]
    pub fn of(layout: &Layout, size: usize) -> Option<Self> {
        if let Some(placement) = &layout.placement {
            return placement.is_selection.then(|| placement.nest.clone());
        }
        let bytes = |elements: u64| elements as isize * size as isize;
        let loops = layout.root.counts_and_strides()?;
        let loops = loops.map(|(count, stride)| (count as usize, bytes(stride)));
        Some(Self::to_packed(bytes(layout.origin), loops, size))
    }

    pub fn count(&self) -> u64 {
        self.steps.iter().map(|step| step.count as u64).product()
    }

    /// The same loops from the destination to the source.
    pub fn reversed(mut self) -> Self {
        self.steps.iter_mut().for_each(|step| (step.src, step.dst) = (step.dst, step.src));
        Self { src: self.dst, dst: self.src, ..self }
    }

    /// From this source to that of `other`, with as many elements, if their loops split alike.
    #[inline]
    pub fn paired_with(&self, other: &Nest) -> Option<Self> {
        let (mut from, mut to) = (self.steps.iter().copied(), other.steps.iter().copied());
        let (mut steps, mut rests) = (Steps::new(), (from.next(), to.next()));
        while let (Some(src), Some(dst)) = rests {
            let count = src.count.min(dst.count);
            src.count.max(dst.count).is_multiple_of(count).then_some(())?;
            steps.push(Step { count, src: src.src, dst: dst.src });
            let rest = |step: Step| {
                let longer =
                    || Step { count: step.count / count, src: step.src * count as isize, ..step };
                (step.count > count).then(longer)
            };
            rests = (rest(src).or_else(|| from.next()), rest(dst).or_else(|| to.next()));
        }
        Some(Self { src: self.src, dst: other.src, steps })
    }

    /// Cuts `range`, which is not empty, into a few whole nests, in order.
    pub fn each_part<E>(
        &self,
        range: Range<u64>,
        mut visit: impl FnMut(Nest) -> Result<(), E>,
    ) -> Result<(), E> {
        cut((&self.steps, self.count()), (self.src, self.dst), range, |at, part| match part {
            Part::Whole(loops, _) => visit(Nest::new(at, loops.iter())),
            Part::Within(_) => unreachable!("an element has no parts"),
        })
    }

    /// Calls `visit` with the two offsets and the length of each run in `range`.
    #[inline(always)]
    pub fn each_run<E>(
        &self,
        range: Range<u64>,
        sizes: (usize, usize),
        mut visit: impl FnMut((isize, isize), u64) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_part(range, |Nest { src, dst, steps }| {
            let (run, loops) = split_run(&steps, sizes);
            Loops::of(loops).each_turn((src, dst), &mut |at| visit(at, run as u64))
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
