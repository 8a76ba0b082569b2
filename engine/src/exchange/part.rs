//! What a rank has or wants, and the same in the form that planning needs.

use super::{ExchangeError, Result};
use crate::datatype::Datatype;
use crate::layout::{Coordinates, Layout};
use crate::memory::{TryGrow, vec_for};
use crate::plan::check_size;
use crate::space::{
    Axes, Axis, Dataspace, MAX_RANK, PointOp, Selection, SelectionKind, SetOp, Snapshot,
};

/// Arrays are numbered below this.
pub const MAX_ARRAYS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Have,
    Want,
}

impl std::fmt::Display for Side {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if *self == Side::Have { "have" } else { "want" })
    }
}

/// Elements of a global array. The k-th of `global` lies at the k-th of `memory`.
#[derive(Clone, Debug)]
pub struct Part {
    pub array: usize,
    pub global: Snapshot,
    pub memory: Snapshot,
    pub datatype: Datatype,
}

/// Some of a part's elements, at least one, each once and in the global array's order, which is
/// the order in which they travel. `global` is no list of points, and has no offset.
pub(super) struct Share {
    pub part: usize,
    pub global: Snapshot,
    pub memory: Snapshot,
}

impl Part {
    /// The global extent. One without dimensions counts as a line.
    pub(super) fn dims(&self) -> &[u64] {
        match self.global.extent().dims() {
            [] if self.global.extent().elements() == 0 => &[0],
            [] => &[1],
            dims => dims,
        }
    }

    /// Checks the part, whose number is `part`, and adds its shares to the list.
    pub(super) fn add_shares(&self, part: usize, shares: &mut Vec<Share>) -> Result<()> {
        if self.array >= MAX_ARRAYS {
            return Err(ExchangeError::ArrayNumber(self.array));
        }
        if self.datatype.holds_pointers() {
            return Err(ExchangeError::Pointers);
        }
        self.global.check_within_extent()?;
        self.memory.check_within_extent()?;
        let (space, memory) = (self.global.count(), self.memory.count());
        if space != memory {
            return Err(ExchangeError::CountsDiffer { space, memory });
        }
        check_size(self.memory.extent().elements().max(memory), self.datatype.size())?;
        match self.global.selection() {
            _ if space == 0 => Ok(()),
            Selection::Points(_) => self.add_sorted_points(part, shares),
            _ => {
                let (global, memory) = (self.without_offset()?, self.memory.clone());
                Ok(shares.try_push(Share { part, global, memory })?)
            }
        }
    }

    fn without_offset(&self) -> Result<Snapshot> {
        let mut space = Dataspace::from(self.global.clone());
        if space.kind() == SelectionKind::All {
            space = Dataspace::simple(self.dims())?;
        } else if space.offset().iter().any(|&by| by != 0) {
            let back: Vec<_> = space.offset().iter().map(|by| by.wrapping_neg()).collect();
            space.move_down(&back)?;
            space.set_offset(&[0; MAX_RANK][..back.len()])?;
        }
        Ok(space.snapshot()?.clone())
    }

    /// A point that is listed n times is in n shares.
    fn add_sorted_points(&self, part: usize, shares: &mut Vec<Share>) -> Result<()> {
        let mut points = vec_for(self.global.count() as usize)?;
        let pairs = offsets(&self.global)?.into_iter().zip(offsets(&self.memory)?);
        points.extend(pairs.map(|(global, memory)| Point { repeat: 0, global, memory }));
        points.sort_unstable();
        for same in points.chunk_by_mut(|a, b| a.global == b.global) {
            same.iter_mut().zip(0..).for_each(|(point, repeat)| point.repeat = repeat);
        }
        points.sort_unstable();
        for points in points.chunk_by(|a, b| a.repeat == b.repeat) {
            let (global, memory) = (self.global_of(points)?, self.memory_of(points)?);
            shares.try_push(Share { part, global, memory })?;
        }
        Ok(())
    }

    fn global_of(&self, points: &[Point]) -> Result<Snapshot> {
        let (dims, mut corner) = (self.dims(), [0; MAX_RANK]);
        let (row, mut coordinates) = (dims[dims.len() - 1], Coordinates::new(dims));
        let mut union = Dataspace::simple(dims)?;
        union.select_none();
        for run in points.chunk_by(|a, b| a.global + 1 == b.global && b.global % row != 0) {
            coordinates.write(run[0].global, &mut corner);
            let mut axes: Axes =
                corner[..dims.len()].iter().map(|&at| Axis::interval(at, 1)).collect();
            axes[dims.len() - 1] = Axis::interval(corner[dims.len() - 1], run.len() as u64);
            union.select_hyperslab(SetOp::Or, &axes)?;
        }
        Ok(union.snapshot()?.clone())
    }

    fn memory_of(&self, points: &[Point]) -> Result<Snapshot> {
        if self.memory.count() == 1 {
            return Ok(self.memory.clone());
        }
        let (dims, mut corner) = (self.memory.extent().dims(), [0; MAX_RANK]);
        let (mut list, mut coordinates) =
            (vec_for(points.len() * dims.len())?, Coordinates::new(dims));
        for point in points {
            coordinates.write(point.memory, &mut corner);
            list.extend_from_slice(&corner[..dims.len()]);
        }
        let mut space = Dataspace::simple(dims)?;
        space.select_points(PointOp::Set, &list)?;
        Ok(space.snapshot()?.clone())
    }
}

/// An element's two row-major offsets, and how often it has been listed before.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    repeat: u64,
    global: u64,
    memory: u64,
}

fn offsets(space: &Snapshot) -> Result<Vec<u64>> {
    let mut offsets = vec_for(space.count() as usize)?;
    let Ok(()) = Layout::of(space)?.each_run(0..space.count(), |first, len| {
        offsets.extend(first..first + len);
        Ok::<_, std::convert::Infallible>(())
    });
    Ok(offsets)
}
