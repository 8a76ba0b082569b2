//! A set operation on a stretch that two spans both cover.
//!
//! The result repeats with the least common multiple of the strides, so one period is worked out
//! and then repeated. Within a period, the span with the longer stride is walked block by block
//! and the other is taken in bulk.

use super::algebra::Merger;
use super::builder::{Open, max_spans};
use super::spans::Below;
use super::{Axis, SpaceError, Span};

/// What the result holds under a coordinate; `None` if it lacks the coordinate.
type Cell = Option<Below>;

pub(super) struct Overlap<'a> {
    merger: &'a mut Merger,
    operands: [&'a Below; 2],
    /// A lone block, or else the axis with the longer stride.
    coarse: Axis,
    fine: Axis,
    coarse_only: Cell,
    fine_only: Cell,
    /// Worked out on first use, because blocks that interleave may never meet.
    both: Option<Cell>,
}

impl<'a> Overlap<'a> {
    pub fn new(merger: &'a mut Merger, a: &'a Span, b: &'a Span) -> Self {
        let operands = [&a.below, &b.below];
        let mut sides = [(a, merger.op.keeps_a()), (b, merger.op.keeps_b())];
        let coarseness = |span: &Span| (span.axis.count == 1, span.axis.stride);
        if coarseness(a) < coarseness(b) {
            sides.reverse();
        }
        let [(coarse, coarse_only), (fine, fine_only)] =
            sides.map(|(span, kept)| (span.axis, kept.then(|| span.below.clone())));
        Self { merger, operands, coarse, fine, coarse_only, fine_only, both: None }
    }

    /// Adds the result from `from` up to `to`.
    pub fn add(&mut self, node: Open, from: u64, to: u64) -> Result<(), SpaceError> {
        if self.coarse.count == 1 {
            return self.inside_coarse(node, from, to);
        }
        let period = least_common_multiple(self.coarse.stride, self.fine.stride);
        let Some(period) = period.filter(|&period| (to - from) / period >= 3) else {
            return self.walk(node, from, to);
        };
        let sample = self.sample(from, period)?;
        let Some(first) = sample.first() else { return Ok(()) };
        if first.axis.block == period {
            return self.merger.builder.interval(node, from, to, &first.below);
        }
        // A period that starts where a block ends cuts no block in two.
        let origin = first.axis.start + first.axis.block;
        let periods = (to - origin) / period;
        self.walk(node, from, origin)?;
        let pattern = self.sample(origin, period)?;
        self.merger.builder.repeat(node, &pattern, period, periods)?;
        self.walk(node, origin + periods * period, to)
    }

    fn sample(&mut self, from: u64, length: u64) -> Result<Vec<Span>, SpaceError> {
        let scratch = self.merger.builder.open();
        self.walk(scratch, from, from + length)?;
        Ok(self.merger.builder.take(scratch)?)
    }

    fn walk(&mut self, node: Open, mut from: u64, to: u64) -> Result<(), SpaceError> {
        let (coarse, fine) = (self.coarse, self.fine);
        // If only one side survives on its own, the result up to the next meeting is that side.
        let can_skip = (self.coarse_only.is_none() || self.fine_only.is_none())
            && coarse.block.saturating_add(fine.block) <= fine.stride;
        if !can_skip && (to - from) / coarse.stride > max_spans() {
            return Err(SpaceError::TooIntricate);
        }
        let mut steps = 0;
        while from < to {
            if can_skip && coarse.phase(from) == 0 {
                let meeting = next_meeting(coarse, fine, from).min(to);
                self.alone(node, coarse, self.coarse_only.clone(), from, meeting)?;
                self.alone(node, fine, self.fine_only.clone(), from, meeting)?;
                from = meeting;
            }
            let block_start = from - coarse.phase(from);
            let block_end = block_start.saturating_add(coarse.block).clamp(from, to);
            let next = block_start.saturating_add(coarse.stride).min(to);
            if from < block_end {
                self.inside_coarse(node, from, block_end)?;
            }
            self.alone(node, fine, self.fine_only.clone(), block_end, next)?;
            from = next;
            steps += 1;
            if steps > max_spans() {
                return Err(SpaceError::TooIntricate);
            }
        }
        Ok(())
    }

    fn alone(
        &mut self,
        node: Open,
        axis: Axis,
        cell: Cell,
        from: u64,
        to: u64,
    ) -> Result<(), SpaceError> {
        cell.map_or(Ok(()), |below| self.merger.builder.clipped(node, axis, (from, to), &below))
    }

    /// Adds a stretch that lies within one coarse block.
    fn inside_coarse(&mut self, node: Open, mut from: u64, to: u64) -> Result<(), SpaceError> {
        let fine = self.fine;
        if !fine.meets(from, to) {
            return self.alone(node, self.coarse, self.coarse_only.clone(), from, to);
        }
        let both = match &self.both {
            Some(known) => known,
            None => self.both.insert(self.merger.under_both(self.operands[0], self.operands[1])?),
        };
        let builder = &mut self.merger.builder;
        match (both, &self.coarse_only) {
            (Some(both), Some(gap)) if builder.same(both, gap) => {
                builder.interval(node, from, to, both)
            }
            (Some(both), Some(gap)) => {
                builder.afford(((to - from) / fine.stride).saturating_mul(2))?;
                while from < to {
                    let phase = fine.phase(from);
                    let (edge, below) =
                        if phase < fine.block { (fine.block, both) } else { (fine.stride, gap) };
                    let end = to.min(from - phase + edge);
                    builder.interval(node, from, end, below)?;
                    from = end;
                }
                Ok(())
            }
            (Some(both), None) => builder.clipped(node, fine, (from, to), both),
            (None, Some(gap)) if fine.count > 1 => {
                builder.clipped(node, fine.gaps(), (from, to), gap)
            }
            (None, _) => Ok(()),
        }
    }
}

pub(super) fn least_common_multiple(a: u64, b: u64) -> Option<u64> {
    (a / gcd(a, b)).checked_mul(b)
}

/// The greatest common divisor. That of 0 and a number is the number.
pub fn gcd(mut divisor: u64, mut rest: u64) -> u64 {
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    divisor
}

/// The start of the first coarse block, from the one at `from` on, that would meet a fine block if
/// both axes went on for ever; `u64::MAX` if none does.
fn next_meeting(coarse: Axis, fine: Axis, from: u64) -> u64 {
    // Two blocks meet when the phase of the coarse one's last coordinate is below `reach`.
    let reach = u128::from(coarse.block + fine.block - 1);
    let modulus = u128::from(fine.stride);
    let phase = u128::from(fine.phase(from + coarse.block - 1));
    if phase < reach {
        return from;
    }
    let (stride, low) = (u128::from(coarse.stride), modulus - phase);
    first_multiple_in(stride % modulus, modulus, low, low + reach - 1)
        .and_then(|blocks| u64::try_from(u128::from(from) + blocks * stride).ok())
        .unwrap_or(u64::MAX)
}

/// The least `n` with `n * step % modulus` in `low..=high`, given `0 < low <= high < modulus`.
fn first_multiple_in(step: u128, modulus: u128, low: u128, high: u128) -> Option<u128> {
    if step == 0 {
        return None;
    }
    // If the first lap steps over the range, finding the lap that does not is the same problem
    // with the smaller numbers of Euclid's algorithm.
    let laps = if low.div_ceil(step) * step <= high {
        0
    } else {
        first_multiple_in(modulus % step, step, step - high % step, step - low % step)?
    };
    Some((low + laps * modulus).div_ceil(step))
}
