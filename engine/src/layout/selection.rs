//! The way back from a layout to a selection. What is a loop in one is a period in the other, so
//! no run is visited that the layout does not list.

use super::node::{Body, Node};
use super::{Coordinates, Layout};
use crate::memory::vec_for;
use crate::space::{Dataspace, List, MAX_RANK, Numbers, PointOp, SpaceError};
use std::convert::Infallible;

impl Layout {
    /// Whether each element lies after the one before it, as those of hyperslabs do.
    pub fn rises(&self) -> bool {
        let Body::Points(table) = &self.root.body else { return true };
        table.slice(..).iter().is_sorted_by(|a, b| a + table.run <= *b)
    }

    /// A dataspace without an offset that selects the same elements in the same order. Unless
    /// `as_points`, it has hyperslabs if they [rise](Self::rises), and is regular if it can be.
    pub fn selection(&self, as_points: bool) -> Result<Dataspace, SpaceError> {
        if self.count() > 0 && !self.dims().is_empty() && !as_points && self.rises() {
            return Dataspace::numbered(self.dims(), &numbers(&self.root)?.plus(self.origin));
        }
        let mut space = Dataspace::simple(self.dims())?;
        if self.count() == 0 {
            space.select_none();
        } else if !self.dims().is_empty() {
            space.select_points(PointOp::Set, &self.point_list()?)?;
        }
        Ok(space)
    }

    fn point_list(&self) -> Result<Vec<u64>, SpaceError> {
        let (rank, mut point) = (self.dims().len(), [0; MAX_RANK]);
        let mut coordinates = Coordinates::new(self.dims());
        let mut list = vec_for((self.count() as usize).saturating_mul(rank))?;
        let Ok(()) = self.each_run::<Infallible>(0..self.count(), |first, len| {
            for offset in first..first + len {
                coordinates.write(offset, &mut point);
                list.extend_from_slice(&point[..rank]);
            }
            Ok(())
        });
        Ok(list)
    }
}

/// The offsets of a node that rises.
fn numbers(node: &Node) -> Result<Numbers, SpaceError> {
    let mut list = List::default();
    match &node.body {
        Body::Run(len) => list.push(Numbers::run(0, *len))?,
        Body::Points(table) => {
            table.slice(..).iter().try_for_each(|at| list.push(Numbers::run(at, table.run)))?
        }
        Body::Runs(table) => (0..table.runs.len())
            .map(|index| table.span(index))
            .try_for_each(|run| list.push(Numbers::run(run.start, run.end - run.start)))?,
        Body::Parts(parts) => {
            parts.iter().try_for_each(|part| list.push(numbers(&part.node)?.plus(part.offset)))?
        }
    }
    let body = list.finish().expect("a body is not empty");
    Ok(node.loops.iter().fold(body, |inner, turns| inner.repeated(turns.count, turns.stride)))
}
