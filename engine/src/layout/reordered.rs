//! A selection in an array whose slices along one dimension lie in the order of a list. Only what
//! that dimension holds is spelled out, and the ones before it stay loops.

use super::listed::rebase;
use super::node::PointOffsets;
use super::{Layout, lower};
use crate::memory::{OutOfMemory, TryGrow, vec_for};
use crate::space::{Axes, Axis, Selection, Snapshot, SpaceError, gcd};

impl Layout {
    /// As [`Self::of`], but coordinate `k` of `dimension` stands for `places[k]`. `space` is a
    /// hyperslab without an offset, and the places differ.
    pub(crate) fn reordered(
        space: &Snapshot,
        dimension: usize,
        places: &[u64],
    ) -> Result<Self, SpaceError> {
        let (dims, outer) = (space.extent().dims(), leading_axes(space, dimension));
        let pitch = |dimension: usize| dims[dimension + 1..].iter().product::<u64>();
        let turns: u64 = outer.iter().map(|axis| axis.count * axis.block).product();
        let (slice, mut runs, mut each) = (pitch(dimension), Vec::new(), 0);
        Layout::of(space)?.each_run(0..space.count() / turns, |mut at, len| {
            let end = at + len;
            while at < end {
                let (index, len) =
                    (at / slice % dims[dimension], (end - at).min(slice - at % slice));
                runs.try_push((at - index * slice + places[index as usize] * slice, len))?;
                (at, each) = (at + len, gcd(each, len));
            }
            Ok::<_, OutOfMemory>(())
        })?;

        let mut starts = vec_for((space.count() / turns / each) as usize)?;
        starts.extend(runs.into_iter().flat_map(|(at, len)| (at..at + len).step_by(each as usize)));
        let (low, high) = rebase(&mut starts).ok_or(SpaceError::NothingSelected)?;
        let offsets = if u32::try_from(high - low + each).is_ok() {
            let mut narrow = vec_for(starts.len())?;
            narrow.extend(starts.iter().map(|&start| start as u32));
            PointOffsets::Narrow(narrow)
        } else {
            PointOffsets::Wide(starts)
        };
        let mut placed = (low, lower::point_node(offsets, each, high - low + each));
        for (dimension, &axis) in outer.iter().enumerate().rev() {
            lower::along(&mut placed, &Axis { start: 0, ..axis }, pitch(dimension));
        }
        Ok(Self::placed_in(space.extent(), placed))
    }
}

/// Those of the first `most` dimensions that only repeat what the later ones select.
fn leading_axes(space: &Snapshot, most: usize) -> Axes {
    let mut axes = Axes::new();
    match space.selection() {
        Selection::Regular(all) => axes.extend_from_slice(&all[..most]),
        Selection::Irregular(tree) => {
            let mut spans = tree.spans();
            while let ([only], true) = (spans, axes.len() < most) {
                axes.push(only.axis);
                spans = only.below.as_deref().map_or(&[], |below| below.spans());
            }
        }
        _ => {}
    }
    axes
}
