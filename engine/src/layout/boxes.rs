//! A layout as boxes whose elements, box after box, are the selection's in order.

use super::node::{Body, Loop, Node, reach};
use super::{Coordinates, Layout, Leaf};
use crate::space::MAX_RANK;
use std::collections::VecDeque;

/// A box of the array. Only the first `rank` values of each member count.
#[derive(Clone, Copy)]
struct Region {
    start: [u64; MAX_RANK],
    count: [u64; MAX_RANK],
}

impl Layout {
    /// Calls `visit` with the lowest corner and the shape of each box, until it fails. Neighbours
    /// are joined, and a regular part that is one box is found without walking its rows.
    pub fn each_box<E>(&self, visit: impl FnMut(&[u64], &[u64]) -> Result<(), E>) -> Result<(), E> {
        if self.count() == 0 {
            return Ok(());
        }
        let (dims, waiting) = (self.dims(), VecDeque::new());
        let mut boxes = Boxes { dims, coordinates: Coordinates::new(dims), waiting, visit };
        self.walk(0..self.count(), |batch| match batch.leaf {
            Leaf::Run(run) => boxes.add_loops(batch.at, batch.loops.all, run),
            _ => batch.each_run(|offset, len| boxes.add_run(offset, len)),
        })?;
        boxes.keep_only(0)
    }
}

struct Boxes<'a, F> {
    dims: &'a [u64],
    coordinates: Coordinates<'a>,
    /// Boxes that may still grow: a plane waits while the rows of the next one are joined.
    waiting: VecDeque<Region>,
    visit: F,
}

impl<E, F: FnMut(&[u64], &[u64]) -> Result<(), E>> Boxes<'_, F> {
    /// Adds what `loops` make of a run.
    fn add_loops(&mut self, offset: u64, loops: &[Loop], run: u64) -> Result<(), E> {
        let Some((last, inside)) = loops.split_last() else { return self.add_run(offset, run) };
        let mut places = (0..last.count).map(|turn| offset + turn * last.stride);
        match self.as_region(offset, loops, run) {
            Some(region) => self.add(region),
            None => places.try_for_each(|at| self.add_loops(at, inside, run)),
        }
    }

    /// The box between the first and the last element, if it lowers to these very loops.
    fn as_region(&mut self, offset: u64, loops: &[Loop], run: u64) -> Option<Region> {
        let mut region = self.element(offset);
        let last = self.element(offset + reach(loops, &Body::Run(run)) - 1).start;
        let (mut node, mut pitch) = (Node::run(1), 1);
        for (d, dim) in self.dims.iter().enumerate().rev() {
            region.count[d] = last[d].checked_sub(region.start[d])? + 1;
            node.repeat(region.count[d], pitch);
            pitch *= dim;
        }
        (matches!(node.body, Body::Run(len) if len == run) && *node.loops == *loops)
            .then_some(region)
    }

    fn element(&mut self, offset: u64) -> Region {
        let mut region = Region { start: [0; MAX_RANK], count: [1; MAX_RANK] };
        self.coordinates.write(offset, &mut region.start);
        region
    }

    /// A run may cross rows and planes, so it is cut into the largest boxes that it starts with.
    fn add_run(&mut self, mut offset: u64, mut len: u64) -> Result<(), E> {
        while len > 0 {
            let (mut region, mut elements) = (self.element(offset), 1);
            for (d, &dim) in self.dims.iter().enumerate().rev() {
                region.count[d] = (len / elements).min(dim - region.start[d]);
                elements *= region.count[d];
                if region.count[d] < dim {
                    break;
                }
            }
            self.add(region)?;
            (offset, len) = (offset + elements, len - elements);
        }
        Ok(())
    }

    fn add(&mut self, mut region: Region) -> Result<(), E> {
        let rank = self.dims.len();
        while let Some(joined) = self.waiting.back().and_then(|last| last.joined(&region, rank)) {
            self.waiting.pop_back();
            region = joined;
        }
        self.waiting.push_back(region);
        self.keep_only(rank)
    }

    fn keep_only(&mut self, most: usize) -> Result<(), E> {
        let (rank, done) = (self.dims.len(), self.waiting.len().saturating_sub(most));
        (self.waiting.drain(..done))
            .try_for_each(|region| (self.visit)(&region.start[..rank], &region.count[..rank]))
    }
}

impl Region {
    /// The box of both, if its row-major order is this box's elements and then those of `next`.
    fn joined(&self, next: &Region, rank: usize) -> Option<Region> {
        let along = (0..rank).find(|&d| self.start[d] != next.start[d])?;
        let is_flat = |region: &Region| region.count[..along].iter().all(|&count| count == 1);
        let inside = along + 1..rank;
        let fits = self.start[along] + self.count[along] == next.start[along]
            && is_flat(self)
            && is_flat(next)
            && self.start[inside.clone()] == next.start[inside.clone()]
            && self.count[inside.clone()] == next.count[inside];
        fits.then(|| {
            let mut both = *self;
            both.count[along] += next.count[along];
            both
        })
    }
}
