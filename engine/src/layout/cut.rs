//! Cuts any range of nested loops into a few parts that are loops themselves. The start is reached
//! by division, and pieces, resumption and threads all rest on that.

use super::Loop;
use crate::kernel::Step;
use std::ops::Range;

/// A loop, over the offsets of a layout or the bytes of two arrays.
pub trait Turns: Copy {
    type Place: Copy;
    const ONCE: Self;
    fn count(&self) -> u64;
    fn with_count(self, count: u64) -> Self;
    fn after(&self, at: Self::Place, turns: u64) -> Self::Place;
}

impl Turns for Loop {
    type Place = u64;
    const ONCE: Self = Loop { count: 1, stride: 0 };

    fn count(&self) -> u64 {
        self.count
    }

    fn with_count(self, count: u64) -> Self {
        Loop { count, ..self }
    }

    /// Wraps, because a selection may lie outside its extent until its offset is added.
    fn after(&self, at: u64, turns: u64) -> u64 {
        at.wrapping_add(turns * self.stride)
    }
}

impl Turns for Step {
    type Place = (isize, isize);
    const ONCE: Self = Step::ONCE;

    fn count(&self) -> u64 {
        self.count as u64
    }

    fn with_count(self, count: u64) -> Self {
        Step { count: count as usize, ..self }
    }

    fn after(&self, (src, dst): (isize, isize), turns: u64) -> (isize, isize) {
        (src + turns as isize * self.src, dst + turns as isize * self.dst)
    }
}

/// Loops, innermost first, of whose last only some turns may count.
#[derive(Clone, Copy, Debug)]
pub struct Loops<'a, L> {
    pub(super) all: &'a [L],
    pub turns: u64,
}

pub enum Part<'a, L> {
    /// With the number of elements.
    Whole(Loops<'a, L>, u64),
    /// Some elements of the body that the loops repeat.
    Within(Range<u64>),
}

impl<'a, L: Turns> Loops<'a, L> {
    #[inline(always)]
    pub fn of(all: &'a [L]) -> Self {
        Self { all, turns: all.last().map_or(1, L::count) }
    }

    /// The loop at `depth`, or one of a single turn if there are not so many.
    #[inline(always)]
    pub fn at(&self, depth: usize) -> L {
        match self.all.get(depth..) {
            Some([last]) => last.with_count(self.turns),
            Some([inner, ..]) => *inner,
            _ => L::ONCE,
        }
    }

    pub fn iter(self) -> impl Iterator<Item = L> {
        (0..self.all.len()).map(move |depth| self.at(depth))
    }

    /// The two innermost loops.
    #[inline(always)]
    pub fn plane(&self) -> [L; 2] {
        [self.at(0), self.at(1)]
    }

    /// Calls `visit` with each place of the [`Self::plane`].
    #[inline(always)]
    pub fn each_plane<E>(
        &self,
        at: L::Place,
        mut visit: impl FnMut(L::Place) -> Result<(), E>,
    ) -> Result<(), E> {
        match self.all {
            [_, _, all @ ..] if !all.is_empty() => Loops { all, ..*self }.each_turn(at, &mut visit),
            _ => visit(at),
        }
    }

    pub fn each_turn<E>(
        self,
        at: L::Place,
        visit: &mut impl FnMut(L::Place) -> Result<(), E>,
    ) -> Result<(), E> {
        let (&outermost, inside) = self.all.split_last().unwrap_or((&L::ONCE, &[]));
        let mut places = (0..self.turns).map(|turn| outermost.after(at, turn));
        match inside {
            [] => places.try_for_each(visit),
            inside => places.try_for_each(|at| Loops::of(inside).each_turn(at, visit)),
        }
    }
}

/// Visits the parts of `range`, which is not empty, among the `total` elements of `loops` at `at`.
#[inline(always)]
pub fn cut<'a, L: Turns, E>(
    (loops, total): (&'a [L], u64),
    at: L::Place,
    range: Range<u64>,
    mut visit: impl FnMut(L::Place, Part<'a, L>) -> Result<(), E>,
) -> Result<(), E> {
    match range.end - range.start == total {
        true => visit(at, Part::Whole(Loops::of(loops), total)),
        false => cut_some((loops, total), at, range, &mut visit),
    }
}

/// As [`cut`], for fewer than all elements.
fn cut_some<'a, L: Turns, E>(
    (loops, total): (&'a [L], u64),
    at: L::Place,
    range: Range<u64>,
    visit: &mut impl FnMut(L::Place, Part<'a, L>) -> Result<(), E>,
) -> Result<(), E> {
    let Some((outermost, inside)) = loops.split_last() else {
        return visit(at, Part::Within(range));
    };
    let each = total / outermost.count();
    let (mut turn, skipped) = (range.start / each, range.start % each);
    let mut left = range.end - range.start;
    if skipped > 0 {
        let head = left.min(each - skipped);
        cut_some((inside, each), outermost.after(at, turn), skipped..skipped + head, visit)?;
        (turn, left) = (turn + 1, left - head);
    }
    let (whole, tail) = (left / each, left % each);
    if whole > 0 {
        let loops = Loops { all: loops, turns: whole };
        visit(outermost.after(at, turn), Part::Whole(loops, left - tail))?;
    }
    match tail {
        0 => Ok(()),
        _ => cut_some((inside, each), outermost.after(at, turn + whole), 0..tail, visit),
    }
}
