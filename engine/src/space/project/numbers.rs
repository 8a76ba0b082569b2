//! Sets of element numbers, in which what repeats is kept once.

use crate::memory::TryGrow;
use crate::space::builder::max_spans;
use crate::space::{Axis, SpaceError};
use smallvec::SmallVec;
use std::ops::Range;
use std::rc::Rc;

/// The blocks of `axis`, each either whole or holding `inner`. Never empty.
#[derive(Clone, Debug)]
pub struct Numbers {
    pub axis: Axis,
    /// In rising order, counted from a block's start, and reaching both its ends.
    pub inner: Option<Rc<Vec<Numbers>>>,
}

impl Numbers {
    pub fn run(start: u64, length: u64) -> Self {
        Self { axis: Axis::interval(start, length), inner: None }
    }

    fn is_run(&self) -> bool {
        self.inner.is_none() && self.axis.count == 1
    }

    /// Whether these are the first `count` numbers.
    pub fn is_first(&self, count: u64) -> bool {
        self.inner.is_none() && self.axis == Axis::interval(0, count)
    }

    pub fn plus(mut self, by: u64) -> Self {
        self.axis.start += by;
        self
    }

    /// `count` copies, `stride` apart, which do not interleave.
    pub fn repeated(self, count: u64, stride: u64) -> Self {
        let Self { axis, inner } = self;
        if count == 1 {
            Self { axis, inner }
        } else if axis.count == 1 {
            let axis = Axis { stride, count, ..axis };
            Self { axis: if inner.is_none() { axis.simplified() } else { axis }, inner }
        } else if axis.stride.checked_mul(axis.count) == Some(stride) {
            Self { axis: Axis { count: axis.count * count, ..axis }, inner }
        } else {
            let once = Self { axis: Axis { start: 0, ..axis }, inner };
            let axis = Axis { start: axis.start, stride, count, block: once.axis.end() };
            Self { axis, inner: Some(Rc::new(vec![once])) }
        }
    }

    /// Consecutive numbers, starting with the first that is not below `from`.
    pub fn next_run(&self, from: u64) -> Option<Range<u64>> {
        if from >= self.axis.end() {
            return None;
        }
        let mut from = from.max(self.axis.start);
        let mut block_start = from - self.axis.phase(from);
        if from - block_start >= self.axis.block {
            block_start += self.axis.stride;
            from = block_start;
        }
        let Some(inner) = &self.inner else { return Some(from..block_start + self.axis.block) };
        let run = reaching(inner, from - block_start).first()?.next_run(from - block_start)?;
        Some(block_start + run.start..block_start + run.end)
    }

    /// Each stride with which the set repeats from `at` on and where that ends, outermost first.
    pub fn periods(&self, at: u64) -> SmallVec<[(u64, u64); 4]> {
        let (mut periods, mut next, mut origin) = (SmallVec::new(), Some(self), 0);
        while let Some(Self { axis, inner }) = next
            && (axis.start..axis.end()).contains(&(at - origin))
        {
            if axis.count > 1 {
                periods.push((axis.stride, origin + axis.end()));
            }
            origin = at - axis.phase(at - origin);
            next = inner.as_ref().and_then(|inner| reaching(inner, at - origin).first());
        }
        periods
    }

    /// The innermost list that alone decides `range`, and where it starts.
    pub fn deciding(&self, range: Range<u64>) -> Option<(*const Vec<Numbers>, u64)> {
        let (mut found, mut part, mut origin) = (None, self, 0);
        while let Self { axis, inner: Some(inner) } = part {
            let from = range.start.saturating_sub(origin).max(axis.start);
            let turn = (from - axis.start + (axis.stride - axis.block)) / axis.stride;
            let block_start = axis.start + turn.min(axis.count - 1) * axis.stride;
            if turn + 1 < axis.count && origin + block_start + axis.stride < range.end {
                break;
            }
            origin += block_start;
            found = Some((Rc::as_ptr(inner), origin));
            part = match reaching(inner, range.start.saturating_sub(origin)) {
                [only] => only,
                [first, second, ..] if origin + second.axis.start >= range.end => first,
                _ => break,
            };
        }
        found
    }
}

/// The parts that end after `position`.
fn reaching(parts: &[Numbers], position: u64) -> &[Numbers] {
    &parts[parts.partition_point(|part| part.axis.end() <= position)..]
}

/// Joins sets that come in rising order.
#[derive(Default)]
pub struct List(Vec<Numbers>);

impl List {
    pub fn push(&mut self, part: Numbers) -> Result<(), SpaceError> {
        match self.0.last_mut() {
            Some(last) if last.is_run() && part.is_run() && last.axis.end() == part.axis.start => {
                last.axis = Axis::interval(last.axis.start, last.axis.block + part.axis.block);
            }
            _ => self.0.try_push(part)?,
        }
        if self.0.len() as u64 > max_spans() / 2 { Err(SpaceError::TooIntricate) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Option<Numbers> {
        let [first, .., last] = &self.0[..] else { return self.0.pop() };
        let axis = Axis::interval(first.axis.start, last.axis.end() - first.axis.start);
        self.0.iter_mut().for_each(|part| part.axis.start -= axis.start);
        Some(Numbers { axis, inner: Some(Rc::new(self.0)) })
    }
}
