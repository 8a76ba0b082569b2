//! Finds the numbers of a source's elements that lie in a window.

use super::numbers::{List, Numbers};
use crate::space::algebra::{ending_after, operate};
use crate::space::builder::{PairMemo, max_spans};
use crate::space::overlap::least_common_multiple;
use crate::space::{Axis, SetOp, SpaceError, Span, Spans};
use std::sync::Arc;

type Picked = Result<Option<Numbers>, SpaceError>;

pub fn pick(src: &Arc<Spans>, window: &Arc<Spans>) -> Picked {
    Picker { known: PairMemo::new(), spent: 0 }.node(src, window)
}

struct Picker {
    known: PairMemo<Option<Numbers>>,
    /// The memory taken so far, in spans.
    spent: u64,
}

impl Picker {
    fn node(&mut self, src: &Arc<Spans>, window: &Arc<Spans>) -> Picked {
        let (mut ours, mut theirs, mut list) = (src.spans(), window.spans(), List::default());
        while let (Some(a), Some(b)) = (ours.first(), theirs.first()) {
            let from = a.axis.start.max(b.axis.start);
            let to = a.axis.end().min(b.axis.end());
            if from < to
                && a.axis.meets(from, to)
                && b.axis.meets(from, to)
                && let Some(row) = self.under(a, b)?
                && let Some(numbers) = self.rows(a, b.axis, (from, to), &row)?
            {
                let before = src.before(src.spans().len() - ours.len())?;
                self.add(&mut list, numbers.plus(before.elements))?;
            }
            (ours, theirs) = (ending_after(ours, from.max(to)), ending_after(theirs, from.max(to)));
        }
        Ok(list.finish())
    }

    fn add(&mut self, list: &mut List, numbers: Numbers) -> Result<(), SpaceError> {
        // A part may bring a list of its own, and a remembered answer.
        const PART_COST: u64 = 4;
        self.spent += PART_COST;
        if self.spent > max_spans() { Err(SpaceError::TooIntricate) } else { list.push(numbers) }
    }

    fn under(&mut self, src: &Span, window: &Span) -> Picked {
        let (Some(src), Some(window)) = (&src.below, &window.below) else {
            return Ok(Some(Numbers::run(0, 1)));
        };
        if src.weight == 1 && window.weight == 1 {
            return self.node(src, window);
        }
        if let Some(known) = self.known.get(src, window) {
            return Ok(known.clone());
        }
        let picked = self.node(src, window)?;
        if picked.is_some() {
            self.known.insert(src, window, picked.clone())?;
        } else if src.weight.max(window.weight) > 2 && self.spent < max_spans() / 2 {
            self.spent += 2;
            self.known.insert(src, window, None)?;
        }
        Ok(picked)
    }

    /// `row` at each coordinate from `from` up to `to` that `src` and `window` both hold.
    fn rows(
        &mut self,
        src: &Span,
        window: Axis,
        (mut from, to): (u64, u64),
        row: &Numbers,
    ) -> Picked {
        let (axis, each) = (src.axis, src.each().elements);
        if window.count == 1 {
            let (first, end) = (axis.index_of(from), axis.index_of(to));
            return Ok(
                (first < end).then(|| row.clone().repeated(end - first, each).plus(first * each))
            );
        }
        let mut list = List::default();
        if axis.count > 1
            && let Some(period) = least_common_multiple(axis.stride, window.stride)
            && let periods @ 2.. = (to - from) / period
        {
            let Some(once) = self.rows(src, window, (from, from + period), row)? else {
                return Ok(None);
            };
            list.push(once.repeated(periods, period / axis.stride * axis.block * each))?;
            from += periods * period;
        }
        for Span { axis: shared, .. } in
            common(axis, window, from, to)?.iter().flat_map(|line| line.spans())
        {
            let block = row.clone().repeated(shared.block, each);
            let mut done = 0;
            while done < shared.count {
                // Blocks keep their spacing while they stay in one block of the source, or step
                // over whole periods of it.
                let (start, left) = (shared.start + done * shared.stride, shared.count - done);
                let (count, stride) = if left == 1 {
                    (1, 0)
                } else if shared.stride.is_multiple_of(axis.stride) {
                    (left, shared.stride / axis.stride * axis.block)
                } else {
                    let room = axis.block - axis.phase(start) - shared.block;
                    match left.min(room / shared.stride + 1) {
                        1 => (1, 0),
                        count => (count, shared.stride),
                    }
                };
                let numbers = block.clone().repeated(count, stride * each);
                self.add(&mut list, numbers.plus(axis.index_of(start) * each))?;
                done += count;
            }
        }
        Ok(list.finish())
    }
}

/// The coordinates from `from` up to `to` that both axes hold.
fn common(a: Axis, b: Axis, from: u64, to: u64) -> Result<Option<Arc<Spans>>, SpaceError> {
    if from == to {
        return Ok(None);
    }
    let stretch = Spans::operand(&[Axis::interval(from, to - from)])?;
    let Some(near) = operate(SetOp::And, &stretch, &Spans::regular(&[a])?)? else {
        return Ok(None);
    };
    operate(SetOp::And, &near, &Spans::regular(&[b])?)
}
