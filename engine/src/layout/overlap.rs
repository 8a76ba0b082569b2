//! Decides exactly whether two layouts in memory share a byte. Parts whose ranges lie apart are
//! skipped by division or search, and loops of equal stride are compared once, not turn by turn.

use super::Layout;
use super::node::{Body, Loop, Part, reach};
use crate::memory::OutOfMemory;
use std::ops::RangeInclusive;

/// Part of a layout, placed in memory. Addresses are wide enough that no sum overflows.
#[derive(Clone, Copy)]
struct Shape<'a> {
    loops: &'a [Loop],
    body: &'a Body,
    start: i128,
    end: i128,
    size: i128,
}

/// A layout, its array's address and its elements' size.
pub type InMemory<'a> = (&'a Layout, usize, usize);

pub fn overlap(a: InMemory, b: InMemory) -> Result<bool, OutOfMemory> {
    fn shape((layout, address, size): InMemory) -> Shape {
        let array = Shape::solid(address as i128, 0, size as i128);
        array.child(layout.origin, &layout.root.loops, &layout.root.body)
    }
    let (a, b) = (shape(a), shape(b));
    if let (Body::Points(_), Body::Points(theirs)) = (a.body, b.body) {
        theirs.sorted()?;
    }
    Ok(meet(a, b))
}

fn meet(a: Shape, b: Shape) -> bool {
    if a.end <= b.start || b.end <= a.start {
        return false;
    }
    if let (Some(mine), Some(theirs)) = (a.loops.last(), b.loops.last())
        && a.bytes(mine.stride) == b.bytes(theirs.stride)
    {
        // Only the difference between the two turns matters.
        let turns = 1 - i128::from(theirs.count)..=i128::from(mine.count) - 1;
        return a.one_turn().meets_in_turns(b.one_turn(), a.bytes(mine.stride), turns);
    }
    if let (Body::Points(mine), Body::Points(theirs), [], []) = (a.body, b.body, a.loops, b.loops) {
        let Some(sorted) = theirs.sorted.get() else { return meet(b, a) };
        return mine.slice(..).iter().map(|offset| a.run(offset, mine.run)).any(|run| {
            let next = sorted.partition_point(|&offset| b.run(offset, theirs.run).end <= run.start);
            sorted.get(next).is_some_and(|&offset| b.address(offset) < run.end)
        });
    }
    // Points cannot be searched, so they are split first, and once.
    let urgency = |shape: &Shape| {
        let has_points = matches!(shape.body, Body::Points(_));
        let repeats_points = has_points && !shape.loops.is_empty();
        (has_points, repeats_points, !shape.is_solid(), shape.end - shape.start)
    };
    if urgency(&a) >= urgency(&b) { a.some_child_meets(b) } else { b.some_child_meets(a) }
}

impl<'a> Shape<'a> {
    fn solid(start: i128, bytes: i128, size: i128) -> Self {
        Self { loops: &[], body: &Body::Run(1), start, end: start + bytes, size }
    }

    fn is_solid(&self) -> bool {
        self.loops.is_empty() && matches!(self.body, Body::Run(_))
    }

    fn bytes(&self, elements: u64) -> i128 {
        i128::from(elements) * self.size
    }

    fn address(&self, offset: u64) -> i128 {
        self.start + self.bytes(offset)
    }

    fn run(&self, offset: u64, len: u64) -> Self {
        Self::solid(self.address(offset), self.bytes(len), self.size)
    }

    fn child(&self, offset: u64, loops: &'a [Loop], body: &'a Body) -> Self {
        Self { loops, body, ..self.run(offset, reach(loops, body)) }
    }

    fn one_turn(&self) -> Self {
        self.child(0, &self.loops[..self.loops.len() - 1], self.body)
    }

    /// Whether `self` meets `other` when moved by `stride` times any of `turns`.
    fn meets_in_turns(self, other: Shape, stride: i128, turns: RangeInclusive<i128>) -> bool {
        let first = ((other.start - self.end).div_euclid(stride) + 1).max(*turns.start());
        let last = (other.end - 1 - self.start).div_euclid(stride).min(*turns.end());
        let moved = |bytes| Self { start: self.start + bytes, end: self.end + bytes, ..self };
        (first..=last).any(|turn| meet(moved(turn * stride), other))
    }

    /// The ranges of `self` and `other` are known to intersect.
    fn some_child_meets(self, other: Shape) -> bool {
        if let Some(outermost) = self.loops.last() {
            let turns = 0..=i128::from(outermost.count) - 1;
            return self.one_turn().meets_in_turns(other, self.bytes(outermost.stride), turns);
        }
        let starts_before_other = |offset: u64| self.address(offset) <= other.start;
        let any_in_range = |children: &mut dyn Iterator<Item = Shape>| {
            children.take_while(|child| child.start < other.end).any(|child| meet(child, other))
        };
        match self.body {
            // The less urgent `other` is solid too.
            Body::Run(_) => true,
            Body::Points(table) => {
                table.slice(..).iter().any(|offset| meet(self.run(offset, table.run), other))
            }
            Body::Runs(table) => {
                let next = table.runs.partition_point(|run| starts_before_other(run.offset.into()));
                let spans =
                    (next.saturating_sub(1)..table.runs.len()).map(|index| table.span(index));
                any_in_range(&mut spans.map(|span| self.run(span.start, span.end - span.start)))
            }
            Body::Parts(parts) => {
                let next = parts.partition_point(|part| starts_before_other(part.offset));
                let child = |it: &'a Part| self.child(it.offset, &it.node.loops, &it.node.body);
                any_in_range(&mut parts[next.saturating_sub(1)..].iter().map(child))
            }
        }
    }
}
