//! Changes that take a second dataspace.

use super::{Dataspace, Pending};
use crate::space::algebra::operate;
use crate::space::union::Union;
use crate::space::{Selection, SelectionKind, SetOp, Snapshot, SpaceError, Spans, UNLIMITED};
use std::sync::Arc;

impl Dataspace {
    /// Takes the selection and the offset of `other`. All and none fit any rank.
    pub fn copy_selection(&mut self, mut other: Dataspace) -> Result<(), SpaceError> {
        let same_rank = other.settled.check_same_rank(&self.settled);
        let offset = other.settled.offset.take().filter(|_| same_rank.is_ok());
        match other.kind() {
            SelectionKind::None => self.select_none(),
            SelectionKind::All => self.select_all(),
            SelectionKind::Points | SelectionKind::Hyperslab => {
                same_rank?;
                self.take_selection(other);
            }
        }
        self.settled.offset = offset;
        Ok(())
    }

    fn take_selection(&mut self, Dataspace { settled, pending, wording }: Dataspace) {
        self.replace(settled.selection, settled.count);
        (self.settled.point_hull, self.pending, self.wording) =
            (settled.point_hull, pending, wording);
    }

    /// [`Self::select_with`] for a dataspace that may have put work off. Where the operands can
    /// change places, the smaller is applied to the larger, which then need not be merged.
    pub fn select_with_copy(&mut self, op: SetOp, mut other: Dataspace) -> Result<(), SpaceError> {
        self.settled.check_same_rank(&other.settled)?;
        let mirrored = match op {
            SetOp::Or | SetOp::Xor => Some(op),
            SetOp::NotA => Some(SetOp::NotB),
            _ => None,
        };
        match (mirrored, self.weight(), other.weight()) {
            (Some(op), Some(own), Some(others)) if own < others => {
                other.select_with(op, self.snapshot()?)?;
                self.take_selection(other);
                Ok(())
            }
            _ => self.select_with(op, other.snapshot()?),
        }
    }

    /// About how many spans a limited hyperslab has.
    fn weight(&self) -> Option<u64> {
        match (&self.pending, &self.settled.selection) {
            (Pending::Union(union), _) => Some(union.weight()),
            (Pending::Toggles(toggles), _) => Some(toggles.weight()),
            (_, Selection::Irregular(tree)) => Some(tree.weight),
            (_, Selection::Regular(axes)) if self.settled.count != UNLIMITED => {
                Some(axes.len() as u64)
            }
            _ => None,
        }
    }

    /// Combines the selection with that of `other`. Neither is a list of points, and offsets play
    /// no part.
    pub fn select_with(&mut self, op: SetOp, other: &Snapshot) -> Result<(), SpaceError> {
        self.settled.check_same_rank(other)?;
        self.check_rank(other.extent.rank())?;
        if self.kind() == SelectionKind::Points || matches!(other.selection, Selection::Points(_)) {
            return Err(SpaceError::HyperslabWithPoints);
        }
        if other.count == 0 {
            if !op.keeps_a() {
                self.select_none();
            }
            return Ok(());
        }
        match other.axes() {
            Some(axes) => self.select_hyperslab(op, &axes),
            None => self.apply_tree(op, other.tree()?),
        }
    }

    fn apply_tree(&mut self, op: SetOp, tree: Arc<Spans>) -> Result<(), SpaceError> {
        if self.settled.count == 0 {
            self.adopt(op.keeps_b().then_some(tree));
            return Ok(());
        }
        if self.settled.count == UNLIMITED && op.keeps_a() {
            return Err(SpaceError::UnlimitedOperand);
        }
        if self.toggle(op, || Ok(tree.clone()))? || op == SetOp::Or && self.offer_tree(&tree)? {
            return Ok(());
        }
        self.snapshot()?;
        self.adopt(operate(op, &self.operand()?, &tree)?);
        Ok(())
    }

    /// Puts off a union with `tree`, if that is safe and may save work.
    fn offer_tree(&mut self, tree: &Arc<Spans>) -> Result<bool, SpaceError> {
        let mut union = match (&mut self.pending, &self.settled.selection) {
            (Pending::Union(union), _) => return union.offer_tree(tree),
            (_, Selection::Irregular(own)) => Box::new(Union::new(own.clone())),
            _ => return Ok(false),
        };
        let accepted = union.offer_tree(tree)?;
        if accepted {
            self.pending = Pending::Union(union);
        }
        Ok(accepted)
    }
}

impl Snapshot {
    pub(in crate::space) fn check_same_rank(&self, other: &Snapshot) -> Result<(), SpaceError> {
        let (one, other) = (self.extent.rank(), other.extent.rank());
        if one == other { Ok(()) } else { Err(SpaceError::RanksDiffer(one, other)) }
    }
}
