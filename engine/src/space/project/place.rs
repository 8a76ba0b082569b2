//! Finds the elements of a destination that have given numbers.
//!
//! A *row* is one coordinate of a span with all that lies under it.

use super::numbers::Numbers;
use crate::memory::with_room;
use crate::space::algebra::Outcome;
use crate::space::builder::{Builder, Open, max_spans};
use crate::space::overlap::least_common_multiple;
use crate::space::{SpaceError, Span, Spans};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub fn place(dst: &Spans, numbers: &Numbers) -> Outcome {
    Placer { numbers, builder: Builder::new(), known: HashMap::new(), steps: 0 }.node(dst, 0)
}

/// A node, the list of numbers that decides it, and how far into that list it starts.
type Question = (*const Spans, *const Vec<Numbers>, u64);

struct Placer<'a> {
    numbers: &'a Numbers,
    builder: Builder,
    known: HashMap<Question, Option<Arc<Spans>>>,
    steps: u64,
}

/// The rows of a span.
#[derive(Clone, Copy)]
struct Rows<'a> {
    span: &'a Span,
    /// The number of the first element.
    base: u64,
    /// The elements in a row.
    each: u64,
}

/// Rows that repeat.
struct Repetition {
    rows: u64,
    /// How far apart the repeats lie.
    distance: u64,
    /// The row before which they stop.
    end: u64,
}

impl Placer<'_> {
    /// `base` is the number of the first element of `dst`.
    fn node(&mut self, dst: &Spans, base: u64) -> Outcome {
        let node = self.builder.open();
        let mut from = base;
        while let Some(run) = self.numbers.next_run(from)
            && run.start - base < dst.count()
        {
            let (index, before) = dst.find(run.start - base, |tally| tally.elements)?;
            let span = &dst.spans()[index];
            let rows = Rows { span, base: base + before.elements, each: span.each().elements };
            let count = span.axis.count * span.axis.block;
            self.rows(node, rows, 0..count)?;
            from = rows.base + count * rows.each;
        }
        self.builder.finish(node)
    }

    /// [`Self::node`], worked out once for all the rows that are cut alike.
    fn remembered(&mut self, dst: &Spans, base: u64) -> Outcome {
        const MOST_REMEMBERED: usize = 1 << 16;
        let deciding = (dst.weight > 1).then(|| self.numbers.deciding(base..base + dst.count()));
        let Some((list, origin)) = deciding.flatten() else { return self.node(dst, base) };
        let question = (std::ptr::from_ref(dst), list, base.wrapping_sub(origin));
        if let Some(known) = self.known.get(&question) {
            return Ok(known.clone());
        }
        let placed = self.node(dst, base)?;
        if self.known.len() == MOST_REMEMBERED {
            self.known.clear();
        }
        with_room(&mut self.known)?.insert(question, placed.clone());
        Ok(placed)
    }

    fn rows(&mut self, node: Open, rows: Rows, mut range: Range<u64>) -> Result<(), SpaceError> {
        let Rows { span: Span { axis, below }, base, each } = rows;
        while let Some(run) = self.numbers.next_run(base + range.start * each)
            && let row = (run.start - base) / each
            && row < range.end
        {
            self.steps += 1;
            if self.steps > max_spans() {
                return Err(SpaceError::TooIntricate);
            }
            let (first, at) = (base + row * each, axis.coordinate(row));
            let whole_end = ((run.end - base) / each).min(range.end);
            range.start = if let Some(repetition) = self.repetition(rows, row..range.end) {
                self.repeat(node, rows, row, repetition)?
            } else if run.start == first && whole_end > row {
                self.builder.clipped(
                    node,
                    *axis,
                    (at, axis.coordinate(whole_end - 1) + 1),
                    below,
                )?;
                whole_end
            } else {
                if let Some(below) = below {
                    let part = self.remembered(below, first)?;
                    self.builder.interval(node, at, at + 1, &part)?;
                }
                row + 1
            };
        }
        Ok(())
    }

    /// The outermost way in which the rows from the start of `range` on repeat often enough.
    fn repetition(&self, Rows { span, base, each }: Rows, range: Range<u64>) -> Option<Repetition> {
        const WORTH_SAMPLING: u64 = 4;
        if range.end - range.start < WORTH_SAMPLING {
            return None;
        }
        let axis = span.axis;
        self.numbers.periods(base + range.start * each).into_iter().find_map(|(stride, end)| {
            let rows = least_common_multiple(stride, each)? / each;
            let end = ((end - base) / each).clamp(range.start, range.end);
            let repeats = |rows: u64, end: u64| (end - range.start) / rows >= WORTH_SAMPLING;
            if let Some(rows) = least_common_multiple(rows, axis.block)
                && repeats(rows, end)
            {
                return Some(Repetition { rows, distance: rows / axis.block * axis.stride, end });
            }
            let end = end.min((range.start / axis.block + 1) * axis.block);
            repeats(rows, end).then_some(Repetition { rows, distance: rows, end })
        })
    }

    /// Adds the rows from `start` on for as long as they repeat, and returns where it stopped.
    fn repeat(
        &mut self,
        node: Open,
        rows: Rows,
        start: u64,
        repetition: Repetition,
    ) -> Result<u64, SpaceError> {
        let (axis, Repetition { rows: period, distance, end }) = (rows.span.axis, repetition);
        let sample = self.sample(rows, start..start + period)?;
        let Some(first) = sample.first() else { return Ok(start + period) };
        if first.axis.block == distance {
            self.builder.interval(
                node,
                first.axis.start,
                axis.coordinate(end - 1) + 1,
                &first.below,
            )?;
            return Ok(end);
        }
        // A period that starts where a block ends cuts no block in two.
        let origin = axis.index_of(first.axis.start + first.axis.block);
        let periods = (end - origin) / period;
        self.rows(node, rows, start..origin)?;
        let pattern = self.sample(rows, origin..origin + period)?;
        self.builder.repeat(node, &pattern, distance, periods)?;
        Ok(origin + periods * period)
    }

    fn sample(&mut self, rows: Rows, range: Range<u64>) -> Result<Vec<Span>, SpaceError> {
        let scratch = self.builder.open();
        self.rows(scratch, rows, range)?;
        Ok(self.builder.take(scratch)?)
    }
}
