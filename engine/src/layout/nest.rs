//! Loops of signed byte strides around one element, on a source and a destination.

use super::lockstep::{counts_and_strides, split_alike};
use super::node::Node;
use super::{Layout, overlap};
use crate::kernel::copy::Step;
use smallvec::SmallVec;
use std::ops::Range;

pub type Steps = SmallVec<[Step; 4]>;

/// Where one array's elements are described, they are the source, and the destination is packed.
#[derive(Clone, Debug)]
pub struct Nest {
    /// The first element's offset in bytes.
    pub src: isize,
    pub dst: isize,
    /// Innermost first.
    pub steps: Steps,
}

impl Nest {
    /// From counts and strides, innermost first. Loops that line up are fused.
    pub(super) fn new(
        src: isize,
        loops: impl IntoIterator<Item = (usize, isize)>,
        size: usize,
    ) -> Self {
        let (mut steps, mut packed) = (Steps::new(), size as isize);
        for (count, stride) in loops.into_iter().filter(|&(count, _)| count != 1) {
            match steps.last_mut() {
                Some(inner) if inner.src.checked_mul(inner.count as isize) == Some(stride) => {
                    inner.count *= count
                }
                _ => steps.push(Step { count, src: stride, dst: packed }),
            }
            packed *= count as isize;
        }
        Self { src, dst: 0, steps }
    }

    /// `count` packed elements, of which the `first` is at offset 0.
    pub fn packed(first: u64, count: u64, size: usize) -> Self {
        Self::new(-(first as isize) * size as isize, [(count as usize, size as isize)], size)
    }

    /// The selected elements, if they are regular.
    pub fn of(layout: &Layout, size: usize) -> Option<Self> {
        if let Some(placement) = &layout.placement {
            return placement.is_selection.then(|| placement.nest.clone());
        }
        let bytes = |elements: u64| elements as isize * size as isize;
        let loops = counts_and_strides(&layout.root)?;
        let loops = loops.map(|(count, stride)| (count as usize, bytes(stride)));
        Some(Self::new(bytes(layout.origin), loops, size))
    }

    /// One nest from this array to another with as many elements, if their loops split alike.
    pub fn paired_with(&self, other: &Nest) -> Option<Self> {
        fn loops(nest: &Nest) -> impl Iterator<Item = (u64, u64)> {
            nest.steps.iter().map(|step| (step.count as u64, step.src as u64))
        }
        let mut steps = Steps::new();
        split_alike(loops(self), loops(other), |count, src, dst| {
            steps.push(Step { count: count as usize, src: src as isize, dst: dst as isize })
        })?;
        Some(Self { src: self.src, dst: other.src, steps })
    }

    /// Cuts `count` elements, at least one, from the `first` into a few whole nests, in order.
    pub fn each_part<E>(
        &self,
        first: u64,
        count: u64,
        mut visit: impl FnMut(Nest) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut next, end) = (first as usize, (first + count) as usize);
        while next < end {
            let mut part = Nest { steps: Steps::new(), ..*self };
            // The part takes whole loops from the inside, and then as many turns as it can.
            let (mut rest, mut elements, mut grows) = (next, 1, true);
            for step in &self.steps {
                let turn;
                (rest, turn) = if rest < step.count {
                    (0, rest)
                } else {
                    (rest / step.count, rest % step.count)
                };
                part.src += turn as isize * step.src;
                part.dst += turn as isize * step.dst;
                if grows {
                    let count = ((end - next) / elements).min(step.count - turn);
                    part.steps.push(Step { count, ..*step });
                    elements *= count;
                    grows = count == step.count;
                }
            }
            visit(part)?;
            next += elements;
        }
        Ok(())
    }

    /// Calls `visit` with the source offset and the length of each run of `size`-byte elements.
    pub fn each_run<E>(
        &self,
        size: usize,
        visit: &mut impl FnMut(isize, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        fn runs<E>(
            at: isize,
            steps: &[Step],
            size: usize,
            visit: &mut impl FnMut(isize, u64) -> Result<(), E>,
        ) -> Result<(), E> {
            match steps {
                [] => visit(at, 1),
                [only] if only.src == size as isize => visit(at, only.count as u64),
                [inside @ .., outermost] => (0..outermost.count as isize)
                    .try_for_each(|turn| runs(at + turn * outermost.src, inside, size, visit)),
            }
        }
        runs(self.src, &self.steps, size, visit)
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
