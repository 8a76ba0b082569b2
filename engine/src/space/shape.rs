//! Whether one selection is another one, moved.

use super::builder::PairMemo;
use super::shift::Shift;
use super::{Axis, Bounds, Selection, Snapshot, SpaceError, Spans, UNLIMITED};
use std::sync::Arc;

impl Snapshot {
    /// Whether one move takes the k-th selected element to the k-th of `other`, for every k. The
    /// last dimensions are paired; those that only one has must select a single coordinate.
    pub fn has_shape_of(&self, other: &Snapshot) -> Result<bool, SpaceError> {
        if self.count != other.count || self.count <= 1 {
            return Ok(self.count == other.count);
        }
        let (high, low) =
            if self.extent.rank() >= other.extent.rank() { (self, other) } else { (other, self) };
        let (high_hull, low_hull) = (high.hull()?, low.hull()?);
        let (rank, extra) = (low_hull.len(), high_hull.len() - low_hull.len());
        if high_hull[..extra].iter().any(|bounds| bounds.first != bounds.last) {
            return Ok(false);
        }
        if let (Some(a), Some(b)) = (high.axes(), low.axes()) {
            return Ok(a[extra..].iter().zip(&b).all(|(a, b)| *b == Axis { start: b.start, ..*a }));
        }
        let paired = high_hull[extra..].iter().zip(&low_hull);
        let width = |bounds: &Bounds| bounds.last - bounds.first;
        if self.count == UNLIMITED || paired.clone().any(|(a, b)| width(a) != width(b)) {
            return Ok(false);
        }
        let down: Shift = paired.map(|(a, b)| b.first.wrapping_sub(a.first)).collect();
        let up: Shift = down.iter().map(|by| by.wrapping_neg()).collect();
        Ok(match (&high.selection, &low.selection) {
            (Selection::Points(a), Selection::Points(b)) => {
                let mut pairs = a.chunks_exact(extra + rank).zip(b.chunks_exact(rank));
                pairs.all(|(a, b)| moved(&a[extra..], &down).eq(b.iter().copied()))
            }
            (Selection::Points(a), _) => spell(a, extra, &down, &*low.tree()?),
            (_, Selection::Points(b)) => spell(b, 0, &up, descend(&high.tree()?, extra)),
            _ => {
                congruent(descend(&high.tree()?, extra), &low.tree()?, &down, &mut PairMemo::new())
            }
        })
    }
}

fn moved(point: &[u64], shift: &[u64]) -> impl Iterator<Item = u64> {
    point.iter().zip(shift).map(|(at, &by)| at.wrapping_add(by))
}

/// What lies under the first `levels` dimensions, which each select one coordinate.
fn descend(tree: &Arc<Spans>, levels: usize) -> &Arc<Spans> {
    (0..levels).fold(tree, |node, _| node.spans()[0].below.as_ref().unwrap_or(node))
}

/// Whether `list`, which has as many points as `tree` has elements, lists them in order.
fn spell(list: &[u64], extra: usize, shift: &[u64], tree: &Spans) -> bool {
    let mut points = list.chunks_exact(extra + shift.len());
    points.clone().is_sorted_by(|a, b| a < b)
        && points.all(|point| tree.contains(moved(&point[extra..], shift)))
}

/// Moving a set does not change its canonical form, so the trees are compared span by span.
fn congruent(a: &Arc<Spans>, b: &Arc<Spans>, shift: &[u64], known: &mut PairMemo<()>) -> bool {
    const WORTH_REMEMBERING: u64 = 16;
    let is_heavy = a.weight >= WORTH_REMEMBERING;
    if is_heavy && known.get(a, b).is_some() {
        return true;
    }
    let same = a.spans().len() == b.spans().len()
        && a.spans().iter().zip(b.spans()).all(|(a, b)| {
            b.axis == Axis { start: a.axis.start.wrapping_add(shift[0]), ..a.axis }
                && (a.below.iter().zip(&b.below)).all(|(a, b)| congruent(a, b, &shift[1..], known))
        });
    if same && is_heavy {
        // Without memory for the answer, it is worked out again.
        known.insert(a, b, ()).ok();
    }
    same
}
