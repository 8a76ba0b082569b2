//! The part of a destination that is paired with a part of a source.
//!
//! Number the selected elements of each side from 0. [`pick`] finds the numbers of the source's
//! elements that lie in the window, as [`Numbers`], and [`place`] finds the destination's elements
//! with those numbers. Both work out one period of whatever repeats.

mod numbers;
mod pick;
mod place;

use super::algebra::{Outcome, operate};
use super::shift::{Shift, shifted};
use super::{
    Axes, Axis, Bounds, Dataspace, PointOp, Selection, SetOp, Snapshot, SpaceError, Spans,
    UNLIMITED,
};
use crate::memory::{TryGrow, vec_for};
pub(crate) use numbers::{List, Numbers};

impl Dataspace {
    /// The elements of an array, which has dimensions, that have these numbers in row-major order.
    pub(crate) fn numbered(dims: &[u64], numbers: &Numbers) -> Result<Self, SpaceError> {
        let mut space = Self::simple(dims)?;
        let tree = space.snapshot()?.tree()?;
        space.adopt(place::place(&tree, numbers)?);
        Ok(space)
    }
}

impl Snapshot {
    /// The elements of `dst` that are paired with those of this selection that `window` holds too.
    /// Offsets apply, and the result has the extent and the offset of `dst`.
    pub fn project(&self, dst: &Snapshot, window: &Snapshot) -> Result<Dataspace, SpaceError> {
        self.check_same_rank(window)?;
        if self.count != dst.count {
            return Err(SpaceError::CountsDiffer { src: self.count, dst: dst.count });
        }
        if self.count == UNLIMITED || window.count == UNLIMITED {
            return Err(SpaceError::Unlimited);
        }
        // An offset does not move a selection of all, so it must not move a part of one.
        let offset = dst.offset.clone().filter(|_| dst.selection != Selection::All);
        let mut result = Dataspace::from(Snapshot { offset, ..dst.clone() });
        if self.count == 0 || window.count == 0 {
            result.select_none();
            return Ok(result);
        }
        match (self.numbers_in(window)?, &dst.selection) {
            (None, _) => result.select_none(),
            (Some(_), _) if dst.extent.rank() == 0 => {}
            (Some(numbers), _)
                if numbers.is_first(dst.count) && window.selection == Selection::All => {}
            (Some(numbers), Selection::Points(list)) => {
                let (rank, mut kept) = (dst.extent.rank(), Vec::new());
                let mut from = 0;
                while let Some(run) = numbers.next_run(from) {
                    let points = &list[run.start as usize * rank..run.end as usize * rank];
                    kept.make_room(points.len())?;
                    kept.extend_from_slice(points);
                    from = run.end;
                }
                result.select_points(PointOp::Set, &kept)?;
            }
            (Some(numbers), _) => result.adopt(place::place(&*dst.tree()?, &numbers)?),
        }
        Ok(result)
    }

    /// Neither selection is empty.
    fn numbers_in(&self, window: &Snapshot) -> Result<Option<Numbers>, SpaceError> {
        if self.extent.rank() == 0 {
            return Ok(Some(Numbers::run(0, 1)));
        }
        let Some(window) = window.seen_from(self)? else { return Ok(None) };
        let Selection::Points(list) = &self.selection else {
            return pick::pick(&self.tree()?, &window);
        };
        let mut numbers = List::default();
        for (number, point) in (0..).zip(list.chunks_exact(self.extent.rank())) {
            if window.contains(point.iter().copied()) {
                numbers.push(Numbers::run(number, 1))?;
            }
        }
        Ok(numbers.finish())
    }

    /// The selection as a tree in the coordinates of `viewer`, which has another offset.
    fn seen_from(&self, viewer: &Snapshot) -> Outcome {
        let tree = match &self.selection {
            Selection::Points(list) => {
                let mut union = Dataspace::new(self.extent.clone());
                union.select_none();
                let mut axes = vec_for(self.extent.rank())?;
                for point in list.chunks_exact(self.extent.rank()) {
                    axes.clear();
                    axes.extend(point.iter().map(|&at| Axis::interval(at, 1)));
                    union.select_hyperslab(SetOp::Or, &axes)?;
                }
                union.snapshot()?.tree()?
            }
            _ => self.tree()?,
        };
        if self.acting_offset().eq(viewer.acting_offset()) {
            return Ok(Some(tree));
        }
        // What would wrap when moved is cut off first.
        let (mut movable, mut shift) = (Axes::new(), Shift::new());
        for (bounds, (own, other)) in
            tree.hull().iter().zip(self.acting_offset().zip(viewer.acting_offset()))
        {
            let room = Bounds { first: 0, last: u64::MAX - 1 }.clamped(other - own);
            let Some(Bounds { first, last }) = room else { return Ok(None) };
            let (first, last) = (first.max(bounds.first), last.min(bounds.last));
            if first > last {
                return Ok(None);
            }
            movable.push(Axis::interval(first, last - first + 1));
            shift.push((own - other) as u64);
        }
        let kept = if movable == tree.ranges() {
            Some(tree)
        } else {
            operate(SetOp::And, &tree, &Spans::operand(&movable)?)?
        };
        kept.map(|kept| shifted(&kept, &shift)).transpose()
    }
}
