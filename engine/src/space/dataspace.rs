//! An extent and a selection that can be changed.

mod pairs;

use super::algebra::operate;
use super::axis::{check_hyperslab, widen};
use super::toggles::Toggles;
use super::union::Union;
use super::{
    Axes, Axis, Blocks, Bounds, Extent, Hull, PointOp, Selection, SelectionKind, SetOp, Snapshot,
    SpaceError, Spans, UNLIMITED, points,
};
use smallvec::SmallVec;
use std::sync::Arc;

/// Work that is put off because it is cheaper in a batch.
#[derive(Clone, Debug)]
enum Pending {
    Nothing,
    /// The whole selection. The settled one is a hyperslab, and out of date.
    Union(Box<Union>),
    /// Likewise, after an XOR or NOTB. The settled count is up to date, and not 0.
    Toggles(Box<Toggles>),
    /// Coordinates that go before the settled points, last to first. Count and bounds include them.
    Prepended(Vec<u64>),
}

/// A call that is refused leaves the dataspace as it was.
#[derive(Clone, Debug)]
pub struct Dataspace {
    settled: Snapshot,
    pending: Pending,
    /// Each axis's stride and count as the caller gave them, while that hyperslab is the selection.
    wording: SmallVec<[(u64, u64); 4]>,
}

impl From<Snapshot> for Dataspace {
    fn from(settled: Snapshot) -> Self {
        Self { settled, pending: Pending::Nothing, wording: SmallVec::new() }
    }
}

impl Dataspace {
    /// A dataspace with everything selected.
    #[inline]
    pub fn new(extent: Extent) -> Self {
        let (selection, count) = (Selection::All, extent.elements());
        let settled = Snapshot { extent, selection, count, offset: None, point_hull: None };
        Self { settled, pending: Pending::Nothing, wording: SmallVec::new() }
    }

    /// An array that cannot grow, with everything selected.
    pub fn simple(dims: &[u64]) -> Result<Self, SpaceError> {
        Extent::new(dims, None).map(Self::new)
    }

    /// Finishes the work that was put off.
    #[inline]
    pub fn snapshot(&mut self) -> Result<&Snapshot, SpaceError> {
        if !matches!(self.pending, Pending::Nothing) {
            self.settle()?;
        }
        Ok(&self.settled)
    }

    /// A clone that shares all that is large, the work that was put off included. So a chain of n
    /// changes, each to a copy of the last, costs no more than n changes to one dataspace.
    pub fn copy(&mut self) -> Result<Self, SpaceError> {
        match &mut self.pending {
            Pending::Nothing => {}
            Pending::Union(union) => union.share()?,
            Pending::Toggles(toggles) => toggles.common.share(),
            Pending::Prepended(_) => self.settle()?,
        }
        Ok(self.clone())
    }

    #[inline]
    pub fn extent(&self) -> &Extent {
        &self.settled.extent
    }

    pub fn offset(&self) -> &[i64] {
        self.settled.offset()
    }

    pub fn kind(&self) -> SelectionKind {
        match self.settled.selection {
            Selection::None => SelectionKind::None,
            Selection::All => SelectionKind::All,
            Selection::Points(_) => SelectionKind::Points,
            Selection::Regular(_) | Selection::Irregular(_) => SelectionKind::Hyperslab,
        }
    }

    /// [`Snapshot::count`], but cheap to ask for between edits.
    pub fn count(&mut self) -> Result<u64, SpaceError> {
        match &mut self.pending {
            Pending::Union(union) => union.count(),
            _ => Ok(self.settled.count),
        }
    }

    /// [`Snapshot::bounds`], but cheap to ask for between ORs and between points.
    pub fn bounds(&mut self) -> Result<Hull, SpaceError> {
        match &mut self.pending {
            Pending::Union(union) => self.settled.moved(union.hull()?),
            Pending::Toggles(_) => self.snapshot()?.bounds(),
            _ => self.settled.bounds(),
        }
    }

    /// Whether [`Snapshot::check_within_extent`] would pass, but as cheap as [`Self::bounds`].
    pub fn is_within_extent(&mut self) -> Result<bool, SpaceError> {
        Ok(match &mut self.pending {
            Pending::Union(union) => self.settled.check_hull(union.hull()?.into_iter()).is_ok(),
            Pending::Toggles(_) => self.snapshot()?.check_within_extent().is_ok(),
            _ => self.settled.check_within_extent().is_ok(),
        })
    }

    /// [`Snapshot::intersects`], but cheap to ask between ORs.
    pub fn intersects(&mut self, block: &[Bounds]) -> Result<bool, SpaceError> {
        match &mut self.pending {
            Pending::Union(union) => {
                self.settled.unmoved(block)?.map_or(Ok(false), |block| union.meets(&block))
            }
            _ => self.snapshot()?.intersects(block),
        }
    }

    /// The coordinates of at most `count` selected points, from the `first` on.
    pub fn points(&self, first: u64, count: u64) -> Result<impl Iterator<Item = u64>, SpaceError> {
        let Selection::Points(list) = &self.settled.selection else {
            return Err(SpaceError::NotPoints);
        };
        let front = if let Pending::Prepended(front) = &self.pending { &front[..] } else { &[] };
        let index = |point: u64| point.min(self.settled.count) as usize * self.extent().rank();
        Ok(front.iter().rev().chain(list.iter()).skip(index(first)).take(index(count)).copied())
    }

    /// The selection if it is a regular hyperslab: in the caller's numbers if it was set as one.
    pub fn regular_as_given(&mut self) -> Result<Option<Axes>, SpaceError> {
        let Selection::Regular(axes) = self.snapshot()?.selection() else { return Ok(None) };
        let mut axes = axes.clone();
        for (axis, &(stride, count)) in axes.iter_mut().zip(&self.wording) {
            let block = if count == 1 || axis.count > 1 { axis.block } else { stride };
            *axis = Axis { start: axis.start, stride, count, block };
        }
        Ok(Some(axes))
    }

    /// Clears the offset. Points and hyperslabs stay unless the rank changes, which selects all.
    pub fn set_extent(&mut self, extent: Extent) {
        let same_rank = extent.rank() == self.extent().rank();
        self.settled.extent = extent;
        self.settled.offset = None;
        match self.kind() {
            SelectionKind::None => {}
            SelectionKind::Points | SelectionKind::Hyperslab if same_rank => {}
            _ => self.select_all(),
        }
    }

    /// Like [`Self::set_extent`], but the offset stays if the rank does.
    pub fn copy_extent(&mut self, extent: Extent) {
        let same_rank = extent.rank() == self.extent().rank();
        let offset = self.settled.offset.take().filter(|_| same_rank);
        self.set_extent(extent);
        self.settled.offset = offset;
    }

    /// Takes `by` from every selected coordinate.
    pub fn move_down(&mut self, by: &[i64]) -> Result<(), SpaceError> {
        self.snapshot()?;
        self.settled.move_down(by)
    }

    /// The blocks of a limited hyperslab: those that the caller gave, if it was set as one.
    pub fn blocks(&mut self) -> Result<Blocks, SpaceError> {
        match (self.regular_as_given()?, &self.settled.selection) {
            _ if self.settled.count == UNLIMITED => Err(SpaceError::Unlimited),
            (Some(axes), _) => Blocks::regular(&axes),
            (None, Selection::Irregular(tree)) => Ok(Blocks(tree.clone())),
            (None, _) => Err(SpaceError::NotHyperslab),
        }
    }

    pub fn set_offset(&mut self, offset: &[i64]) -> Result<(), SpaceError> {
        self.check_rank(offset.len())?;
        self.settled.offset = offset.iter().any(|&by| by != 0).then(|| offset.into());
        Ok(())
    }

    pub fn select_all(&mut self) {
        self.replace(Selection::All, self.extent().elements());
    }

    pub fn select_none(&mut self) {
        self.replace(Selection::None, 0);
    }

    /// Selects points, given as one list of coordinates. They keep their order and their repeats.
    pub fn select_points(&mut self, op: PointOp, coordinates: &[u64]) -> Result<(), SpaceError> {
        let rank = self.extent().rank();
        self.check_rank(rank)?;
        if !coordinates.len().is_multiple_of(rank) {
            return Err(SpaceError::PartialPoint { coordinates: coordinates.len(), rank });
        }
        let count = (coordinates.len() / rank) as u64;
        let hull = match (&mut self.settled.selection, op, &mut self.pending) {
            (Selection::Points(list), PointOp::Append, _) => {
                points::append(points::unshared(list)?, coordinates, rank)?
            }
            (Selection::Points(_), PointOp::Prepend, Pending::Prepended(list)) => {
                points::prepend(list, coordinates, rank)?
            }
            (Selection::Points(_), PointOp::Prepend, pending) => {
                let mut list = Vec::new();
                let hull = points::prepend(&mut list, coordinates, rank)?;
                *pending = Pending::Prepended(list);
                hull
            }
            _ if count == 0 => {
                self.select_none();
                return Ok(());
            }
            _ => {
                let mut list = Vec::new();
                let hull = points::append(&mut list, coordinates, rank)?;
                self.replace(Selection::Points(Arc::new(list)), 0);
                hull
            }
        };
        self.settled.count += count;
        match &mut self.settled.point_hull {
            Some(known) => widen(Arc::make_mut(known).as_mut_slice(), &hull),
            unknown => *unknown = Some(Arc::new(hull)),
        }
        Ok(())
    }

    /// Combines the selection with a hyperslab. One count or block of it may be [`UNLIMITED`].
    #[inline]
    pub fn select_hyperslab(&mut self, op: SetOp, axes: &[Axis]) -> Result<(), SpaceError> {
        self.check_rank(axes.len())?;
        let count = check_hyperslab(axes)?;
        if count == 0 {
            if !op.keeps_a() {
                self.select_none();
            }
            return Ok(());
        }
        match (op, &mut self.pending) {
            (SetOp::Set, _) => self.set_hyperslab(axes, count),
            (SetOp::Or, Pending::Union(union)) => {
                if !union.offer(axes, count)? {
                    self.apply_now(op, axes)?;
                }
            }
            (_, Pending::Toggles(_)) => self.apply_now(op, axes)?,
            _ => self.apply_hyperslab(op, axes, count)?,
        }
        Ok(())
    }

    #[inline]
    fn set_hyperslab(&mut self, axes: &[Axis], count: u64) {
        self.replace(Selection::Regular(Axes::new()), count);
        // Filled in place, because the axes are too large to move cheaply.
        if let Selection::Regular(simplified) = &mut self.settled.selection {
            for axis in axes {
                simplified.push(axis.simplified());
                self.wording.push((axis.stride, axis.count));
            }
        }
    }

    fn apply_hyperslab(&mut self, op: SetOp, axes: &[Axis], count: u64) -> Result<(), SpaceError> {
        let is_inside = || {
            let mut pairs = axes.iter().zip(self.extent().dims());
            pairs.all(|(axis, &size)| axis.is_unlimited() || axis.end() <= size)
        };
        match (self.kind(), op) {
            (SelectionKind::Points, _) => return Err(SpaceError::HyperslabWithPoints),
            (SelectionKind::All, SetOp::Or) if is_inside() => {}
            (SelectionKind::All, SetOp::NotA) if is_inside() => self.select_none(),
            (SelectionKind::All, SetOp::And) if is_inside() => self.set_hyperslab(axes, count),
            _ if self.settled.count == 0 && op.keeps_b() => self.set_hyperslab(axes, count),
            _ if self.settled.count == 0 => self.select_none(),
            (SelectionKind::Hyperslab, SetOp::Or) if self.settled.count != UNLIMITED => {
                let mut union = Box::new(Union::new(self.operand()?));
                if !union.offer(axes, count)? {
                    return self.apply_now(op, axes);
                }
                self.pending = Pending::Union(union);
            }
            _ => self.apply_now(op, axes)?,
        }
        Ok(())
    }

    /// The selection is everything or a hyperslab, and neither operand is empty.
    fn apply_now(&mut self, op: SetOp, axes: &[Axis]) -> Result<(), SpaceError> {
        let b_unlimited = axes.iter().any(Axis::is_unlimited);
        if !b_unlimited && self.toggle(op, || Spans::operand(axes))? {
            return Ok(());
        }
        let a_unlimited = self.snapshot()?.count == UNLIMITED;
        if a_unlimited && (b_unlimited || op.keeps_a()) || b_unlimited && op.keeps_b() {
            return Err(SpaceError::UnlimitedOperand);
        }
        self.adopt(operate(op, &self.operand()?, &Spans::operand(axes)?)?);
        Ok(())
    }

    /// Puts off an XOR or NOTB, or an OR that follows one, if that is safe and may save work. If
    /// not, no such work is pending any longer.
    fn toggle(
        &mut self,
        op: SetOp,
        operand: impl FnOnce() -> Result<Arc<Spans>, SpaceError>,
    ) -> Result<bool, SpaceError> {
        if matches!(op, SetOp::Xor | SetOp::NotB)
            && !matches!(self.pending, Pending::Toggles(_))
            && let Selection::Irregular(tree) = &self.snapshot()?.selection
        {
            self.pending = Pending::Toggles(Box::new(Toggles::new(tree.clone())));
        }
        let Pending::Toggles(toggles) = &mut self.pending else { return Ok(false) };
        let was_merged = toggles.is_merged();
        let accepted = op.keeps_a() && toggles.offer(op, &operand()?)?;
        self.settled.count = toggles.count();
        if toggles.count() == 0 {
            self.select_none();
        } else if !accepted || toggles.is_merged() && !was_merged {
            // A run of ORs that follows is faster as a union.
            self.settle()?;
        }
        Ok(accepted)
    }

    /// The settled selection as a [`Spans::operand`].
    fn operand(&self) -> Result<Arc<Spans>, SpaceError> {
        match &self.settled.selection {
            Selection::Regular(axes) => Spans::operand(axes),
            _ => self.settled.tree(),
        }
    }

    fn settle(&mut self) -> Result<(), SpaceError> {
        match (&self.pending, &mut self.settled.selection) {
            (Pending::Union(union), _) => self.adopt(union.merged()?),
            (Pending::Toggles(toggles), _) => self.adopt(toggles.merged()?),
            (Pending::Prepended(front), Selection::Points(list)) => {
                *list = Arc::new(points::joined(front, list)?);
                self.pending = Pending::Nothing;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn adopt(&mut self, tree: Option<Arc<Spans>>) {
        let Some(tree) = tree else { return self.select_none() };
        let count = tree.count();
        let selection = tree.as_regular().map_or(Selection::Irregular(tree), Selection::Regular);
        self.replace(selection, count);
    }

    #[inline]
    fn replace(&mut self, selection: Selection, count: u64) {
        self.settled.selection = selection;
        self.settled.count = count;
        self.settled.point_hull = None;
        self.pending = Pending::Nothing;
        self.wording.clear();
    }

    #[inline]
    fn check_rank(&self, given: usize) -> Result<(), SpaceError> {
        match self.extent().rank() {
            0 => Err(SpaceError::NoDimensions),
            rank if rank != given => Err(SpaceError::RankMismatch { given, rank }),
            _ => Ok(()),
        }
    }
}
