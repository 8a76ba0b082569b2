//! Cuts each array into cells, in the same way on every rank.

use super::Result;
use crate::space::{Axes, Axis, Dataspace, SetOp, Snapshot};
use smallvec::SmallVec;
use std::ops::Range;

/// What the parts of all ranks together show of one dimension of an array.
#[derive(Clone, Copy)]
pub struct Spread {
    /// The lowest and the highest coordinate that any rank has.
    pub first: u64,
    pub last: u64,
    /// The most that one part which is had reaches over, less one.
    pub widest: u64,
}

/// Cells of `edge` coordinates from `origin`. The first and the last reach to the array's ends.
#[derive(Clone, Copy)]
struct Cuts {
    origin: u64,
    edge: u64,
    cells: u64,
}

impl Cuts {
    fn cell_of(&self, coordinate: u64) -> u64 {
        (coordinate.saturating_sub(self.origin) / self.edge).min(self.cells - 1)
    }
}

pub struct Cells(SmallVec<[Cuts; 4]>);

impl Cells {
    /// At least as many cells as `ranks`, if there is room. They cover what is had and are shaped
    /// like its parts, so that a part meets few cells and a cell few parts.
    pub fn new(spreads: &[Spread], ranks: usize) -> Self {
        let length = |spread: &Spread| spread.last.saturating_sub(spread.first) + 1;
        let whole = |spread: &Spread| Cuts { origin: spread.first, edge: length(spread), cells: 1 };
        let mut cuts: SmallVec<[Cuts; 4]> = spreads.iter().map(whole).collect();
        while cuts.iter().map(|cuts| cuts.cells).product::<u64>() < ranks as u64 {
            let pairs = cuts.iter_mut().zip(spreads).filter(|(cuts, _)| cuts.edge > 1);
            let longest = pairs.min_by_key(|(cuts, spread)| {
                std::cmp::Reverse((u128::from(cuts.edge) << 32) / (u128::from(spread.widest) + 1))
            });
            let Some((cuts, spread)) = longest else { break };
            // Stopping at the parts' own width lets an even split be its own grid.
            let width = spread.widest + 1;
            let half = cuts.edge.div_ceil(2);
            cuts.edge = if cuts.edge > width { half.max(width) } else { half };
            cuts.cells = length(spread).div_ceil(cuts.edge);
        }
        Self(cuts)
    }

    /// Calls `visit` with the number of each cell that `selection` meets, and what lies in it.
    pub fn split(
        &self,
        selection: &Snapshot,
        visit: &mut impl FnMut(u64, &Snapshot) -> Result<()>,
    ) -> Result<()> {
        if selection.count() == 0 {
            return Ok(());
        }
        let hull = selection.bounds()?;
        let met: SmallVec<[Range<u64>; 4]> = (self.0.iter().zip(&hull))
            .map(|(cuts, bounds)| cuts.cell_of(bounds.first)..cuts.cell_of(bounds.last) + 1)
            .collect();
        let Some(dimension) = met.iter().position(|cells| cells.end - cells.start > 1) else {
            let places = self.0.iter().zip(&met);
            let cell = places.fold(0, |cell, (cuts, met)| cell * cuts.cells + met.start);
            return visit(cell, selection);
        };
        // Halving passes over the empty cells of a sparse selection.
        let (cuts, bounds) = (self.0[dimension], hull[dimension]);
        let cut = cuts.origin + met[dimension].start.midpoint(met[dimension].end) * cuts.edge;
        let mut window: Axes =
            hull.iter().map(|b| Axis::interval(b.first, b.last - b.first + 1)).collect();
        for (start, end) in [(bounds.first, cut), (cut, bounds.last + 1)] {
            window[dimension] = Axis::interval(start, end - start);
            let mut half = Dataspace::from(selection.clone());
            half.select_hyperslab(SetOp::And, &window)?;
            self.split(half.snapshot()?, visit)?;
        }
        Ok(())
    }
}
