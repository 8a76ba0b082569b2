//! Flattens a type map into runs, from any element on.

use super::build::array_bytes;
use super::{Basic, Entry, Summary, Turn, TypeMap, TypeMapError};
use crate::layout::Layout;

/// `count` neighbours of one basic type, from byte `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BasicRun {
    pub offset: i64,
    pub count: u64,
    pub basic: Basic,
}

/// Joins runs that touch, and passes on those that are complete.
struct Joiner<F> {
    open: Option<BasicRun>,
    visit: F,
}

impl<E, F: FnMut(BasicRun) -> Result<(), E>> Joiner<F> {
    #[inline]
    fn push(&mut self, run: BasicRun) -> Result<(), E> {
        match &mut self.open {
            Some(open) if open.basic == run.basic && open.after(open.count) == run.offset => {
                open.count += run.count;
                Ok(())
            }
            open => open.replace(run).map_or(Ok(()), &mut self.visit),
        }
    }
}

impl BasicRun {
    fn after(&self, elements: u64) -> i64 {
        self.offset.wrapping_add_unsigned(elements.wrapping_mul(self.basic.size as u64))
    }
}

impl TypeMap {
    /// Visits the longest runs from basic element `position` on. The inner error is `visit`'s.
    pub fn each_run<E>(
        &self,
        position: u64,
        visit: impl FnMut(BasicRun) -> Result<(), E>,
    ) -> Result<Result<(), E>, TypeMapError> {
        self.each_run_in((&Layout::contiguous(1), 0), position, visit)
    }

    /// How many basic elements `layout` selects, if this is the map of one of its elements.
    pub fn count_in(&self, layout: &Layout) -> Result<u64, TypeMapError> {
        self.count().checked_mul(layout.count()).ok_or(TypeMapError::TooMany)
    }

    /// [`Self::each_run`] over what `layout` selects, if this is the map of one of its elements,
    /// which have `size` bytes.
    pub fn each_run_in<E>(
        &self,
        (layout, size): (&Layout, usize),
        position: u64,
        visit: impl FnMut(BasicRun) -> Result<(), E>,
    ) -> Result<Result<(), E>, TypeMapError> {
        let count = self.count_in(layout)?;
        array_bytes(layout, size)?;
        if position > count {
            return Err(TypeMapError::PastTheEnd { position, count });
        } else if position == count {
            return Ok(Ok(()));
        }
        let (first, mut skip) = (position / self.count(), position % self.count());
        let (stride, turn) = (size as i64, Turn::Parts { first: self.entries.len() - 1, len: 1 });
        let mut runs = Joiner { open: None, visit };
        let walk = layout.walk(first..layout.count(), |batch| {
            batch.each_run(|at, count| {
                let elements = Entry { offset: at as i64 * stride, count, stride, turn };
                self.walk(&elements, &self.whole, 0, std::mem::take(&mut skip), &mut runs)
            })
        });
        Ok(walk.and_then(|()| runs.open.map_or(Ok(()), runs.visit)))
    }

    /// Visits all but the first `skip` elements of `entry`, whose offset counts from `base`.
    /// Offsets wrap on the way, and those of the elements are known to fit.
    fn walk<E>(
        &self,
        entry: &Entry,
        turn: &Summary,
        base: i64,
        skip: u64,
        runs: &mut Joiner<impl FnMut(BasicRun) -> Result<(), E>>,
    ) -> Result<(), E> {
        let (start, count) = (base.wrapping_add(entry.offset), entry.count * turn.count);
        if skip == count {
            return Ok(());
        }
        let dense = turn.basic.filter(|_| turn.is_one_run);
        let run = |basic, at: i64, count, skip| {
            let whole = BasicRun { offset: at.wrapping_add(turn.low), count, basic };
            BasicRun { offset: whole.after(skip), count: count - skip, basic }
        };
        if let Some(basic) = dense.filter(|_| turn.fills(entry)) {
            return runs.push(run(basic, start, count, skip));
        }
        let mut within = skip % turn.count;
        for number in skip / turn.count..entry.count {
            let at = start.wrapping_add((number as i64).wrapping_mul(entry.stride));
            let skip = std::mem::take(&mut within);
            match (dense, entry.turn) {
                (Some(basic), _) | (None, Turn::Basic(basic)) => {
                    runs.push(run(basic, at, turn.count, skip))?
                }
                (None, Turn::Parts { first, len }) => {
                    let wanted = self.before[first] + u128::from(skip);
                    let reached = self.before[first..first + len].partition_point(|&n| n <= wanted);
                    for part in first + reached - 1..first + len {
                        let skip = wanted.saturating_sub(self.before[part]) as u64;
                        self.walk(&self.entries[part], &self.turns[part], at, skip, runs)?;
                    }
                }
            }
        }
        Ok(())
    }
}
