//! What a rank has or wants, in the form that planning needs.

use super::{ExchangeError, Result};
use crate::datatype::Datatype;
use crate::layout::{Coordinates, Layout};
use crate::memory::{TryGrow, vec_for};
use crate::plan::check_size;
use crate::space::{
    Axes, Axis, Dataspace, MAX_RANK, PointOp, Selection, SelectionKind, SetOp, Snapshot,
};
use smallvec::SmallVec;
use std::sync::Arc;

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

/// Elements of a global array, in one buffer.
#[derive(Clone, Debug)]
pub struct Part {
    pub array: usize,
    pub elements: Arc<Elements>,
    pub datatype: Datatype,
}

/// Which elements a part has, and where they lie. Parts of several arrays may share it.
#[derive(Debug)]
pub struct Elements {
    /// The global extent. One without dimensions counts as a line.
    pub(super) dims: SmallVec<[u64; 4]>,
    /// It holds those of all shares.
    pub(super) memory: Layout,
    /// Unless it is empty, the buffer has the dimensions of `memory` in this order.
    pub(super) order: Vec<usize>,
    /// The dimensions that a buffer of that rank must have, if it holds a box.
    pub(super) shape: Vec<u64>,
    pub(super) shares: Vec<Share>,
}

/// Some of a part's elements, at least one, each once and in the global array's order, which is
/// the order in which they travel. `global` is no list of points, and has no offset.
#[derive(Debug)]
pub(super) struct Share {
    pub global: Snapshot,
    pub memory: Snapshot,
    /// A dimension of `memory`, and what each of its coordinates stands for.
    pub places: Option<(usize, Arc<Vec<u64>>)>,
}

impl Share {
    /// Where some of its elements lie.
    pub fn layout_of(&self, some: &Snapshot) -> Result<Layout> {
        let project = |memory: &Snapshot| self.global.project(memory, some);
        let is_packed = matches!(self.memory.selection(), Selection::All);
        Ok(match (&self.places, self.global.axes().filter(|_| is_packed)) {
            (Some((dimension, places)), _) => {
                Layout::reordered(project(&self.memory)?.snapshot()?, *dimension, places)?
            }
            // As a box, packed elements are projected a dimension at a time, and not row by row.
            (None, Some(axes)) => {
                let sizes: SmallVec<[u64; 4]> = axes.iter().map(|it| it.count * it.block).collect();
                let mut part = project(Dataspace::simple(&sizes)?.snapshot()?)?;
                Layout::of(part.snapshot()?)?.reshaped(self.memory.extent().dims())
            }
            (None, None) => Layout::of(project(&self.memory)?.snapshot()?)?,
        })
    }
}

impl Part {
    pub(super) fn check(&self) -> Result<()> {
        if self.array >= MAX_ARRAYS {
            return Err(ExchangeError::ArrayNumber(self.array));
        }
        if self.datatype.holds_pointers() {
            return Err(ExchangeError::Pointers);
        }
        let memory = &self.elements.memory;
        Ok(check_size(memory.array_elements().max(memory.count()), self.datatype.size())?)
    }
}

impl Elements {
    /// The k-th element of `global` lies at the k-th of `memory`.
    pub fn selected(global: &Snapshot, memory: &Snapshot) -> Result<Arc<Self>> {
        Self::new(global, memory, false).map(Arc::new)
    }

    /// The same for elements that were written in this order, so that a point has its last place.
    pub fn written(global: &Snapshot, memory: &Snapshot) -> Result<Arc<Self>> {
        Self::new(global, memory, true).map(Arc::new)
    }

    fn new(global: &Snapshot, memory: &Snapshot, keeps_last: bool) -> Result<Self> {
        global.check_within_extent()?;
        let dims = match global.extent().dims() {
            [] => &[global.extent().elements()],
            dims => dims,
        };
        let (order, shape, shares) = Default::default();
        let mut elements =
            Self { dims: dims.into(), memory: Layout::of(memory)?, order, shape, shares };
        match global.selection() {
            _ if global.count() != memory.count() => {
                let (space, memory) = (global.count(), memory.count());
                return Err(ExchangeError::CountsDiffer { space, memory });
            }
            _ if global.count() == 0 => {}
            Selection::Points(_) => elements.add_sorted_points(global, memory, keeps_last)?,
            _ => {
                let (global, memory) = (without_offset(global, dims)?, memory.clone());
                elements.shares.try_push(Share { global, memory, places: None })?
            }
        }
        Ok(elements)
    }

    /// The dimensions of a buffer that gives none of its own.
    pub(super) fn buffer_dims(&self) -> &[u64] {
        if self.shape.is_empty() { self.memory.dims() } else { &self.shape }
    }

    fn add_sorted_points(
        &mut self,
        global: &Snapshot,
        memory: &Snapshot,
        keeps_last: bool,
    ) -> Result<()> {
        let (places, in_memory) = (offsets(&Layout::of(global)?)?, offsets(&self.memory)?);
        let points = if keeps_last {
            // Numbered from the end, each point's last entry is in the first share.
            let from_the_end = places.into_iter().rev().enumerate();
            let mut points = sorted(from_the_end.map(|(number, at)| (at, number as u64)))?;
            points.retain(|point| point.repeat == 0);
            let last = in_memory.len() - 1;
            points.iter_mut().for_each(|it| it.memory = in_memory[last - it.memory as usize]);
            points
        } else {
            sorted(places.into_iter().zip(in_memory))?
        };
        for points in points.chunk_by(Point::are_of_one_share) {
            let (global, memory) = (union_of(points, &self.dims)?, list_of(points, memory)?);
            self.shares.try_push(Share { global, memory, places: None })?;
        }
        Ok(())
    }
}

/// What two selections without points share, or what another `op` makes of them.
pub(super) fn operated(a: &Snapshot, op: SetOp, b: &Snapshot) -> Result<Snapshot> {
    let mut result = Dataspace::from(a.clone());
    result.select_with(op, b)?;
    Ok(result.snapshot()?.clone())
}

fn without_offset(global: &Snapshot, dims: &[u64]) -> Result<Snapshot> {
    let mut space = Dataspace::from(global.clone());
    if space.kind() == SelectionKind::All {
        space = Dataspace::simple(dims)?;
    } else if space.offset().iter().any(|&by| by != 0) {
        let back: Vec<_> = space.offset().iter().map(|by| by.wrapping_neg()).collect();
        space.move_down(&back)?;
        space.set_offset(&[0; MAX_RANK][..back.len()])?;
    }
    Ok(space.snapshot()?.clone())
}

fn union_of(points: &[Point], dims: &[u64]) -> Result<Snapshot> {
    let (row, mut coordinates) = (dims[dims.len() - 1], Coordinates::new(dims));
    let (mut union, mut corner) = (Dataspace::simple(dims)?, [0; MAX_RANK]);
    union.select_none();
    for run in points.chunk_by(|a, b| a.global + 1 == b.global && b.global % row != 0) {
        coordinates.write(run[0].global, &mut corner);
        let mut axes: Axes = corner[..dims.len()].iter().map(|&at| Axis::interval(at, 1)).collect();
        axes[dims.len() - 1] = Axis::interval(corner[dims.len() - 1], run.len() as u64);
        union.select_hyperslab(SetOp::Or, &axes)?;
    }
    Ok(union.snapshot()?.clone())
}

fn list_of(points: &[Point], memory: &Snapshot) -> Result<Snapshot> {
    if memory.count() == 1 {
        return Ok(memory.clone());
    }
    let (dims, mut corner) = (memory.extent().dims(), [0; MAX_RANK]);
    let (mut list, mut coordinates) = (vec_for(points.len() * dims.len())?, Coordinates::new(dims));
    for point in points {
        coordinates.write(point.memory, &mut corner);
        list.extend_from_slice(&corner[..dims.len()]);
    }
    let mut space = Dataspace::simple(dims)?;
    space.select_points(PointOp::Set, &list)?;
    Ok(space.snapshot()?.clone())
}

/// An entry of a list: its place in the global array and in memory, and how often the former has
/// been listed before.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    repeat: u64,
    pub global: u64,
    pub memory: u64,
}

impl Point {
    /// What is listed n times is in n shares.
    pub fn are_of_one_share(&self, other: &Self) -> bool {
        self.repeat == other.repeat
    }
}

/// Pairs of a global place and one in memory, by share and then in the global order.
pub(super) fn sorted(pairs: impl ExactSizeIterator<Item = (u64, u64)>) -> Result<Vec<Point>> {
    let mut points = vec_for(pairs.len())?;
    points.extend(pairs.map(|(global, memory)| Point { repeat: 0, global, memory }));
    points.sort_unstable();
    for same in points.chunk_by_mut(|a, b| a.global == b.global) {
        same.iter_mut().zip(0..).for_each(|(point, repeat)| point.repeat = repeat);
    }
    points.sort_unstable();
    Ok(points)
}

fn offsets(layout: &Layout) -> Result<Vec<u64>> {
    let mut offsets = vec_for(layout.count() as usize)?;
    let Ok(()) = layout.each_run(0..layout.count(), |first, len| {
        offsets.extend(first..first + len);
        Ok::<_, std::convert::Infallible>(())
    });
    Ok(offsets)
}
