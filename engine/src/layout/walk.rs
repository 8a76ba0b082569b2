//! Visits any range of a node's elements in batches: loops around a run, or around part of a table.

use super::cut::{Loops, Part, cut};
use super::node::{Body, Loop, Node, Offsets, RunTable};
use crate::kernel::copy::Runs;
use std::ops::Range;

/// Consecutive elements of a walk.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// What the offsets of the leaf count from.
    pub at: u64,
    pub leaf: Leaf<'a>,
    pub loops: Loops<'a, Loop>,
}

#[derive(Clone, Copy, Debug)]
pub enum Leaf<'a> {
    Run(u64),
    /// With the length of the run at each.
    Points(Offsets<'a>, u64),
    Runs(Runs<'a>),
}

impl Leaf<'_> {
    pub fn count(self) -> u64 {
        match self {
            Leaf::Run(len) => len,
            Leaf::Points(offsets, run) => offsets.count() as u64 * run,
            Leaf::Runs(runs) => runs.elements().into(),
        }
    }

    /// Calls `visit` with the offset and length of each run.
    #[inline(always)]
    pub fn each_run<E>(
        self,
        at: u64,
        mut visit: impl FnMut(u64, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Leaf::Run(len) => visit(at, len),
            Leaf::Points(offsets, run) => {
                offsets.iter().try_for_each(|offset| visit(at + offset, run))
            }
            Leaf::Runs(Runs { runs, mut before, .. }) => runs.iter().try_for_each(|run| {
                let start = std::mem::replace(&mut before, run.end);
                visit(at.wrapping_add(run.offset.into()), (run.end - start).into())
            }),
        }
    }
}

impl<'a> Batch<'a> {
    fn once(at: u64, leaf: Leaf<'a>) -> Self {
        Self { at, leaf, loops: Loops::of(&[]) }
    }

    /// As [`Leaf::each_run`].
    #[inline(always)]
    pub fn each_run<E>(self, mut visit: impl FnMut(u64, u64) -> Result<(), E>) -> Result<(), E> {
        self.loops.each_turn(self.at, &mut |at| self.leaf.each_run(at, &mut visit))
    }
}

impl Node {
    /// Visits `range`, which is not empty, of a node that lies at `at`.
    pub fn walk<'a, E>(
        &'a self,
        at: u64,
        range: Range<u64>,
        visit: &mut impl FnMut(Batch<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        cut((&self.loops, self.count), at, range, |at, part| {
            let loops = match part {
                Part::Within(range) => return walk_body(&self.body, at, range, visit),
                Part::Whole(loops, _) => loops,
            };
            let leaf = match &self.body {
                &Body::Run(len) => Leaf::Run(len),
                Body::Points(table) => Leaf::Points(table.slice(..), table.run),
                Body::Runs(table) => {
                    Leaf::Runs(Runs { runs: &table.runs, before: 0, longest: table.longest })
                }
                Body::Parts(_) => {
                    let all = 0..self.body.count();
                    return loops
                        .each_turn(at, &mut |at| walk_body(&self.body, at, all.clone(), visit));
                }
            };
            visit(Batch { at, leaf, loops })
        })
    }
}

fn walk_body<'a, E>(
    body: &'a Body,
    at: u64,
    Range { mut start, end }: Range<u64>,
    visit: &mut impl FnMut(Batch<'a>) -> Result<(), E>,
) -> Result<(), E> {
    match body {
        Body::Run(_) => visit(Batch::once(at + start, Leaf::Run(end - start))),
        Body::Points(table) => {
            let numbers = [Loop { count: body.count() / table.run, stride: 1 }];
            cut((&numbers, body.count()), 0, start..end, |first, part| {
                let offsets = |count: u64| table.slice(first as usize..(first + count) as usize);
                let (skip, count, run) = match part {
                    Part::Whole(loops, _) => (0, loops.turns, table.run),
                    Part::Within(some) => (some.start, 1, some.end - some.start),
                };
                visit(Batch::once(at + skip, Leaf::Points(offsets(count), run)))
            })
        }
        Body::Runs(table) => walk_runs(table, at, start as u32, end as u32, visit),
        Body::Parts(parts) => {
            let first = parts.partition_point(|part| part.before <= start) - 1;
            for part in parts[first..].iter().take_while(|part| part.before < end) {
                let part_end = end.min(part.before + part.node.count);
                let within = start - part.before..part_end - part.before;
                part.node.walk(at.wrapping_add(part.offset), within, visit)?;
                start = part_end;
            }
            Ok(())
        }
    }
}

fn walk_runs<'a, E>(
    table: &'a RunTable,
    at: u64,
    mut first: u32,
    end: u32,
    visit: &mut impl FnMut(Batch<'a>) -> Result<(), E>,
) -> Result<(), E> {
    let part_of_run = |index: usize, from: u32, to: u32| {
        let offset = u64::from(table.runs[index].offset) + u64::from(from - table.before(index));
        Batch::once(at + offset, Leaf::Run((to - from).into()))
    };

    // Neither search waits for the other.
    let [mut index, past] = [first, end].map(|at| table.runs.partition_point(|run| run.end <= at));
    if first > table.before(index) {
        let head_end = end.min(table.runs[index].end);
        visit(part_of_run(index, first, head_end))?;
        (first, index) = (head_end, index + 1);
    }

    let runs = &table.runs[index..past.max(index)];
    if let Some(last) = runs.last() {
        visit(Batch::once(at, Leaf::Runs(Runs { runs, before: first, longest: table.longest })))?;
        first = last.end;
    }

    if first < end {
        visit(part_of_run(index + runs.len(), first, end))?;
    }
    Ok(())
}
