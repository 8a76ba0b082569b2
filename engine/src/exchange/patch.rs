//! A box of a global array with ghost cells around it, as the elements of parts.

use super::part::{Elements, Point, Share, sorted};
use super::{ExchangeError, Result};
use crate::layout::Layout;
use crate::memory::{TryGrow, vec_for};
use crate::notation::{Dimension, Notation};
use crate::space::{Axes, Axis, Dataspace, Extent, SetOp, Snapshot, SpaceError};
use std::ops::Range;
use std::sync::Arc;

/// Ghost cells are cut where they pass the box or the array. That makes at most so many blocks.
pub const MAX_GHOST_BLOCKS: usize = 1 << 16;

/// One dimension of a [`Patch`]. Memory has `below + count + above` places along it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach<'a> {
    /// Of the global array.
    pub size: u64,
    pub start: u64,
    pub count: u64,
    /// The ghost cells before the box and after it.
    pub below: u64,
    pub above: u64,
    /// If not, ghost cells outside the array take no part.
    pub is_periodic: bool,
    /// The global coordinate of each place in memory, instead of `start` and `is_periodic`. At most
    /// one dimension has a list.
    pub list: Option<&'a [u64]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Patch<'a> {
    pub reaches: &'a [Reach<'a>],
    /// The dimension that each of the buffer's runs along. Empty if they are the same.
    pub order: &'a [usize],
    /// Whether ghost cells count that are past the box in more than one dimension.
    pub has_corners: bool,
}

/// Places along one dimension, of which no two have the same global coordinate.
struct Stretch {
    /// In rising order.
    global: Vec<Axis>,
    memory: Axis,
    /// What the coordinates of `memory` stand for, unless that is themselves.
    places: Option<Arc<Vec<u64>>>,
    is_ghost: bool,
}

impl Patch<'_> {
    /// The box itself.
    pub fn interior(&self) -> Result<Arc<Elements>> {
        self.elements(false)
    }

    /// What lies around it, as far as that is in the array.
    pub fn ghosts(&self) -> Result<Arc<Elements>> {
        self.elements(true)
    }

    /// A box without elements has no neighbours, and needs no memory.
    fn is_empty(&self) -> bool {
        self.reaches.iter().any(|reach| reach.count == 0 && reach.list.is_none())
    }

    fn elements(&self, are_ghosts: bool) -> Result<Arc<Elements>> {
        self.check()?;
        let each = |of: fn(&Reach) -> u64| self.reaches.iter().map(of).collect::<Vec<_>>();
        let (dims, padded) = (each(|it| it.size), each(|it| it.below + it.count + it.above));
        let extents = [Extent::new(&dims, None)?, Extent::new(&padded, None)?];
        let is_in_order = self.order.iter().copied().eq(0..self.order.len());
        let order = if is_in_order { Vec::new() } else { self.order.to_vec() };
        let (memory, shares) = (Layout::contiguous(0), Vec::new());
        let mut elements =
            Elements { dims: dims.into(), memory, order: Vec::new(), shape: Vec::new(), shares };
        if self.is_empty() {
            return Ok(Arc::new(elements));
        }

        let inside: Axes = self
            .reaches
            .iter()
            .map(|it| Axis { start: it.below, stride: 1, count: 1, block: it.count })
            .collect();
        let mut memory = Dataspace::new(extents[1].clone());
        memory.select_hyperslab(if are_ghosts { SetOp::NotB } else { SetOp::Set }, &inside)?;
        (elements.memory, elements.order) = (Layout::of(memory.snapshot()?)?, order);
        elements.shape = match self.order {
            [] => padded,
            order => order.iter().map(|&dimension| padded[dimension]).collect(),
        };
        let stretches = self.reaches.iter().map(|reach| reach.stretches(are_ghosts));
        let stretches = stretches.collect::<Result<Vec<_>>>()?;
        let most_ghosts = if self.has_corners { stretches.len() } else { 1 };
        each_block(&stretches, most_ghosts, &mut Vec::new(), &mut |block| {
            if are_ghosts && elements.shares.len() == MAX_GHOST_BLOCKS {
                return Err(ExchangeError::TooManyGhosts);
            }
            if block.iter().any(|stretch| stretch.is_ghost) == are_ghosts {
                elements.shares.try_push(share_of(block, &extents)?)?;
            }
            Ok(())
        })?;
        Ok(Arc::new(elements))
    }

    fn check(&self) -> Result<()> {
        let (rank, notation) = (self.reaches.len(), Notation::current());
        let refuse = |words: String| Err(ExchangeError::Argument(words));
        if rank == 0 {
            return refuse("a box needs at least one dimension".into());
        }
        if !self.order.is_empty()
            && (self.order.len() != rank || (0..rank).any(|at| !self.order.contains(&at)))
        {
            return refuse(format!("order must name each of the {rank} dimensions once"));
        }
        if self.reaches.iter().filter(|reach| reach.list.is_some()).count() > 1 {
            return refuse("only one dimension of a box can be a list".into());
        }
        let is_empty = self.is_empty();
        for (at, reach @ &Reach { size, start, count, .. }) in self.reaches.iter().enumerate() {
            let dimension = Dimension::new(at, rank);
            let places =
                count.checked_add(reach.below).and_then(|sum| sum.checked_add(reach.above));
            let places =
                places.filter(|&places| places < u64::MAX).ok_or(SpaceError::CountOverflow)?;
            let Some(list) = reach.list else {
                if !is_empty && start.checked_add(count).is_none_or(|end| end > size) {
                    let first = notation.element(&[start]);
                    return refuse(format!(
                        "in dimension {dimension} the box has {count} elements from {first}, but \
                         the array has {size}"
                    ));
                }
                continue;
            };
            if list.len() as u64 != places {
                return refuse(format!("the list has {} columns for {places} places", list.len()));
            }
            if let Some(index) = list.iter().position(|&column| column >= size) {
                let (item, column) =
                    (notation.item("columns", index), notation.element(&list[index..=index]));
                return refuse(format!(
                    "{item} names {column}, but dimension {dimension} of the array has {size}"
                ));
            }
        }
        Ok(())
    }
}

impl Reach<'_> {
    fn stretches(&self, with_ghosts: bool) -> Result<Vec<Stretch>> {
        let (mut stretches, end) = (Vec::new(), self.below + self.count);
        let zones =
            [(self.below..end, false), (0..self.below, true), (end..end + self.above, true)];
        for (places, is_ghost) in zones.into_iter().take(if with_ghosts { 3 } else { 1 }) {
            match self.list {
                Some(list) => add_listed(list, places, is_ghost, &mut stretches)?,
                None => self.add_wrapped(places, is_ghost, &mut stretches)?,
            }
        }
        Ok(stretches)
    }

    fn add_wrapped(
        &self,
        places: Range<u64>,
        is_ghost: bool,
        all: &mut Vec<Stretch>,
    ) -> Result<()> {
        let (size, origin) =
            (i128::from(self.size), i128::from(self.start) - i128::from(self.below));
        let [mut at, mut end] = [places.start, places.end].map(|place| origin + i128::from(place));
        if !self.is_periodic {
            (at, end) = (at.max(0), end.min(size));
        }
        while at < end {
            if all.len() > MAX_GHOST_BLOCKS {
                return Err(ExchangeError::TooManyGhosts);
            }
            let (first, len) = (at.rem_euclid(size), (end - at).min(size - at.rem_euclid(size)));
            let [global, memory] =
                [first, at - origin].map(|it| Axis::interval(it as u64, len as u64));
            all.try_push(Stretch { global: vec![global], memory, places: None, is_ghost })?;
            at += len;
        }
        Ok(())
    }
}

fn add_listed(
    list: &[u64],
    zone: Range<u64>,
    is_ghost: bool,
    all: &mut Vec<Stretch>,
) -> Result<()> {
    let pairs = (zone.start as usize..zone.end as usize).map(|place| (list[place], place as u64));
    for points in sorted(pairs)?.chunk_by(Point::are_of_one_share) {
        let (mut global, mut places) = (Vec::new(), vec_for(points.len())?);
        for run in points.chunk_by(|a, b| a.global + 1 == b.global) {
            global.try_push(Axis::interval(run[0].global, run.len() as u64))?;
        }
        places.extend(points.iter().map(|point| point.memory));
        let is_in_order = places.is_sorted_by(|a, b| a + 1 == *b);
        let memory = Axis::interval(if is_in_order { places[0] } else { 0 }, places.len() as u64);
        let places = (!is_in_order).then(|| Arc::new(places));
        all.try_push(Stretch { global, memory, places, is_ghost })?;
    }
    Ok(())
}

/// Completes `chosen` with a stretch of each later dimension, in every way that has few enough ghosts.
fn each_block<'a>(
    stretches: &'a [Vec<Stretch>],
    most_ghosts: usize,
    chosen: &mut Vec<&'a Stretch>,
    visit: &mut impl FnMut(&[&Stretch]) -> Result<()>,
) -> Result<()> {
    let Some((first, later)) = stretches.split_first() else { return visit(chosen) };
    if later.iter().any(Vec::is_empty) {
        return Ok(());
    }
    for stretch in first {
        if let Some(left) = most_ghosts.checked_sub(stretch.is_ghost.into()) {
            chosen.push(stretch);
            each_block(later, left, chosen, visit)?;
            chosen.pop();
        }
    }
    Ok(())
}

fn share_of(block: &[&Stretch], [global, memory]: &[Extent; 2]) -> Result<Share> {
    let selected = |extent: &Extent, slabs: &mut dyn Iterator<Item = Axes>| -> Result<Snapshot> {
        let mut space = Dataspace::new(extent.clone());
        space.select_none();
        for axes in slabs {
            space.select_hyperslab(SetOp::Or, &axes)?;
        }
        Ok(space.snapshot()?.clone())
    };
    let runs = block.iter().map(|stretch| stretch.global.len()).max().unwrap_or(0);
    let slab = |run: usize| block.iter().map(move |it| it.global[run.min(it.global.len() - 1)]);
    let in_memory = block.iter().map(|stretch| stretch.memory).collect();
    Ok(Share {
        global: selected(global, &mut (0..runs).map(|run| slab(run).collect()))?,
        memory: selected(memory, &mut std::iter::once(in_memory))?,
        places: block.iter().enumerate().find_map(|(at, it)| Some((at, it.places.clone()?))),
    })
}
