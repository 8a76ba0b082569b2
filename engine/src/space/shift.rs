//! Moves the selected coordinates themselves.

use super::builder::PairMemo;
use super::spans::fingerprint;
use super::{Axis, Selection, Snapshot, SpaceError, Span, Spans, UNLIMITED, points};
use crate::memory::vec_for;
use crate::notation::Dimension;
use smallvec::SmallVec;
use std::sync::Arc;

/// What is added to the coordinates of each dimension, modulo 2^64.
pub(super) type Shift = SmallVec<[u64; 4]>;

impl Snapshot {
    /// Takes `by` from every selected coordinate. Selecting all stays as it is.
    pub(super) fn move_down(&mut self, by: &[i64]) -> Result<(), SpaceError> {
        let mut hull = self.hull()?;
        if by.len() != hull.len() {
            return Err(SpaceError::RankMismatch { given: by.len(), rank: hull.len() });
        }
        let rank = by.len();
        for (index, (bounds, &by)) in hull.iter_mut().zip(by).enumerate() {
            let dimension = Dimension::new(index, rank);
            let first = bounds.first;
            if i128::from(first) < by.into() {
                return Err(SpaceError::MovedBelowZero { dimension, first, by });
            }
            let last = if bounds.last == UNLIMITED && self.count == UNLIMITED {
                first
            } else {
                bounds.last
            };
            if by < 0 && self.count > 0 && last.saturating_add(by.unsigned_abs()) == u64::MAX {
                return Err(SpaceError::CoordinateOverflow { dimension });
            }
            bounds.first = first.wrapping_sub(by.cast_unsigned());
            bounds.last = last.wrapping_sub(by.cast_unsigned());
        }
        let shift: Shift = by.iter().map(|by| by.cast_unsigned().wrapping_neg()).collect();
        match &mut self.selection {
            Selection::None | Selection::All => {}
            Selection::Points(list) => {
                for (at, &by) in points::unshared(list)?.iter_mut().zip(shift.iter().cycle()) {
                    *at = at.wrapping_add(by);
                }
                self.point_hull = Some(Arc::new(hull));
            }
            Selection::Regular(axes) => {
                axes.iter_mut().zip(&hull).for_each(|(axis, bounds)| axis.start = bounds.first);
            }
            Selection::Irregular(tree) => *tree = shifted(tree, &shift)?,
        }
        Ok(())
    }
}

/// No coordinate of `tree` may wrap.
pub(super) fn shifted(tree: &Arc<Spans>, shift: &[u64]) -> Result<Arc<Spans>, SpaceError> {
    shift_node(tree, shift, &mut PairMemo::new())
}

fn shift_node(
    node: &Arc<Spans>,
    shift: &[u64],
    done: &mut PairMemo<Arc<Spans>>,
) -> Result<Arc<Spans>, SpaceError> {
    if shift.iter().all(|&by| by == 0) {
        return Ok(node.clone());
    }
    if let Some(known) = done.get(node, node) {
        return Ok(known.clone());
    }
    let mut spans = vec_for(node.spans().len())?;
    for Span { axis, below } in node.spans() {
        let below = below.as_ref().map(|below| shift_node(below, &shift[1..], done)).transpose()?;
        spans
            .push(Span { axis: Axis { start: axis.start.wrapping_add(shift[0]), ..*axis }, below });
    }
    let fingerprint = fingerprint(&spans);
    let moved = Arc::new(Spans::new(spans, fingerprint)?);
    if Arc::strong_count(node) > 1 {
        done.insert(node, node, moved.clone())?;
    }
    Ok(moved)
}
