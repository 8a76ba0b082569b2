//! Visits any range of a node's elements in batches that suit the kernels. The start of the range
//! is reached by division in loops and by search in tables.

use super::node::{Body, Loop, Node, Part, RunTable, each_offset};
use crate::kernel::copy::{Offsets, Run};

/// An element's offset in the array and in the partner.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub array: u64,
    pub partner: u64,
}

impl Place {
    /// Wraps, because a walk that starts at element `n` puts the partner's origin at `-n`.
    #[inline(always)]
    fn plus(self, array: u64, partner: u64) -> Place {
        Place { array: self.array.wrapping_add(array), partner: self.partner.wrapping_add(partner) }
    }

    #[inline(always)]
    fn at_turn(self, turns: &Loop, turn: u64) -> Place {
        self.plus(turn * turns.stride, turn * turns.partner_stride)
    }
}

/// Consecutive elements of a walk. Their array offsets count from the place that comes with the
/// batch, and the first of them has that place in the partner.
#[derive(Clone, Copy, Debug)]
pub enum Batch<'a> {
    Grid { run: u64, inner: Loop, outer: Loop },
    Points(Offsets<'a>),
    Runs { runs: &'a [Run], before: u32, longest: u32 },
}

impl Batch<'_> {
    #[inline(always)]
    fn run(run: u64) -> Self {
        Batch::Grid { run, inner: Loop::ONCE, outer: Loop::ONCE }
    }

    /// Calls `visit` with the place and length of each run.
    #[inline(always)]
    pub fn each_run<E>(
        self,
        at: Place,
        mut visit: impl FnMut(Place, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Batch::Grid { run, inner, outer } => (0..outer.count).try_for_each(|row| {
                let row = at.at_turn(&outer, row);
                (0..inner.count).try_for_each(|turn| visit(row.at_turn(&inner, turn), run))
            }),
            Batch::Points(offsets) => each_offset(offsets)
                .enumerate()
                .try_for_each(|(index, offset)| visit(at.plus(offset, index as u64), 1)),
            Batch::Runs { runs, before, .. } => {
                let mut done = before;
                runs.iter().try_for_each(|run| {
                    let start = std::mem::replace(&mut done, run.end);
                    visit(
                        at.plus(run.offset.into(), (start - before).into()),
                        (run.end - start).into(),
                    )
                })
            }
        }
    }
}

impl Node {
    /// Visits `count` elements, at least one, from the `first`, of a node that lies at `at`.
    #[inline(always)]
    pub fn walk<E>(
        &self,
        at: Place,
        first: u64,
        count: u64,
        mut visit: impl FnMut(Place, Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        match self.as_one_grid() {
            Some(grid) if count == self.count => visit(at, grid),
            _ => walk(&self.loops, &self.body, at, first, count, &mut visit),
        }
    }

    #[inline(always)]
    pub fn as_one_grid(&self) -> Option<Batch<'static>> {
        match (&self.body, &self.loops[..]) {
            (&Body::Run(run), &[inner]) => Some(Batch::Grid { run, inner, outer: Loop::ONCE }),
            (&Body::Run(run), &[inner, outer]) => Some(Batch::Grid { run, inner, outer }),
            _ => None,
        }
    }
}

fn walk<E>(
    loops: &[Loop],
    body: &Body,
    at: Place,
    first: u64,
    mut count: u64,
    visit: &mut impl FnMut(Place, Batch) -> Result<(), E>,
) -> Result<(), E> {
    let Some((outermost, inside)) = loops.split_last() else {
        return match body {
            Body::Run(_) => visit(at.plus(first, first), Batch::run(count)),
            Body::Points(table) => {
                let offsets = table.slice(first as usize..(first + count) as usize);
                visit(at.plus(0, first), Batch::Points(offsets))
            }
            Body::Runs(table) => walk_runs(table, at, first as u32, (first + count) as u32, visit),
            Body::Parts(parts) => walk_parts(parts, at, first, count, visit),
        };
    };

    let each = outermost.each;
    let (mut turn, into_turn) =
        if first < each { (0, first) } else { (first / each, first % each) };
    if into_turn > 0 {
        let head = count.min(each - into_turn);
        walk(inside, body, at.at_turn(outermost, turn), into_turn, head, visit)?;
        turn += 1;
        count -= head;
    }

    let (whole, tail) = (Loop { count: count / each, ..*outermost }, count % each);
    if whole.count > 0 {
        let start = at.at_turn(outermost, turn);
        match (body, inside) {
            (&Body::Run(run), []) => {
                visit(start, Batch::Grid { run, inner: whole, outer: Loop::ONCE })?
            }
            (&Body::Run(run), &[inner]) => visit(start, Batch::Grid { run, inner, outer: whole })?,
            (&Body::Run(run), &[inner, outer]) => (0..whole.count).try_for_each(|turn| {
                visit(start.at_turn(&whole, turn), Batch::Grid { run, inner, outer })
            })?,
            _ => (0..whole.count).try_for_each(|turn| {
                walk(inside, body, start.at_turn(&whole, turn), 0, each, visit)
            })?,
        }
    }

    if tail > 0 {
        walk(inside, body, at.at_turn(outermost, turn + whole.count), 0, tail, visit)?;
    }
    Ok(())
}

fn walk_runs<E>(
    table: &RunTable,
    at: Place,
    mut first: u32,
    end: u32,
    visit: &mut impl FnMut(Place, Batch) -> Result<(), E>,
) -> Result<(), E> {
    let part_of_run = |index: usize, from: u32| {
        let offset = u64::from(table.runs[index].offset) + u64::from(from - table.before(index));
        at.plus(offset, from.into())
    };

    let mut index = if first == 0 { 0 } else { table.runs.partition_point(|run| run.end <= first) };
    if first > table.before(index) {
        let head_end = end.min(table.runs[index].end);
        visit(part_of_run(index, first), Batch::run((head_end - first).into()))?;
        first = head_end;
        index += 1;
    }

    // No run is empty, which bounds the search by the size of the range.
    let candidates = &table.runs[index..table.runs.len().min(index + (end - first) as usize)];
    let runs = &candidates[..candidates.partition_point(|run| run.end <= end)];
    if let Some(last) = runs.last() {
        visit(
            at.plus(0, first.into()),
            Batch::Runs { runs, before: first, longest: table.longest },
        )?;
        first = last.end;
    }

    if first < end {
        visit(part_of_run(index + runs.len(), first), Batch::run((end - first).into()))?;
    }
    Ok(())
}

fn walk_parts<E>(
    parts: &[Part],
    at: Place,
    mut first: u64,
    count: u64,
    visit: &mut impl FnMut(Place, Batch) -> Result<(), E>,
) -> Result<(), E> {
    let end = first + count;
    let start = parts.partition_point(|part| part.before <= first) - 1;
    for Part { offset, before, node } in parts[start..].iter().take_while(|part| part.before < end)
    {
        let part_end = end.min(before + node.count);
        walk(
            &node.loops,
            &node.body,
            at.plus(*offset, *before),
            first - before,
            part_end - first,
            visit,
        )?;
        first = part_end;
    }
    Ok(())
}
