//! Lists of points.

use super::{Bounds, Hull, SpaceError};
use crate::memory::{self, OutOfMemory, TryGrow, copy_of, vec_for};
use std::sync::Arc;

/// Where new points go. Beside any selection but points, all three replace it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointOp {
    Set,
    Append,
    Prepend,
}

/// Copies whole points to the end of `list` and returns their bounds, reading memory once.
pub(super) fn append(list: &mut Vec<u64>, points: &[u64], rank: usize) -> Result<Hull, SpaceError> {
    const POINTS_IN_CACHE: usize = 256;
    list.make_room(points.len())?;
    let mut hull = empty_hull(rank);
    for piece in points.chunks(POINTS_IN_CACHE * rank) {
        list.extend_from_slice(piece);
        measure(&mut hull, piece);
    }
    Ok(hull)
}

/// Like [`append`], for a `list` that holds its coordinates last to first.
pub(super) fn prepend(
    list: &mut Vec<u64>,
    points: &[u64],
    rank: usize,
) -> Result<Hull, SpaceError> {
    list.make_room(points.len())?;
    list.extend(points.iter().rev());
    let mut hull = empty_hull(rank);
    measure(&mut hull, points);
    Ok(hull)
}

/// The list that [`prepend`] built, then `rest`.
pub(super) fn joined(prepended: &[u64], rest: &[u64]) -> Result<Vec<u64>, OutOfMemory> {
    let mut list = vec_for(prepended.len() + rest.len())?;
    list.extend(prepended.iter().rev());
    list.extend_from_slice(rest);
    Ok(list)
}

/// The list for writing, copied first if a snapshot shares it.
pub(super) fn unshared(list: &mut Arc<Vec<u64>>) -> Result<&mut Vec<u64>, OutOfMemory> {
    memory::unshared(list, |list| copy_of(list))
}

fn empty_hull(rank: usize) -> Hull {
    Hull::from_elem(Bounds { first: u64::MAX, last: 0 }, rank)
}

fn measure(hull: &mut [Bounds], points: &[u64]) {
    match hull.len() {
        1 => measure_rank::<1>(hull, points),
        2 => measure_rank::<2>(hull, points),
        3 => measure_rank::<3>(hull, points),
        rank => points.chunks_exact(rank).for_each(|point| include(hull, point)),
    }
}

/// With the rank known, the bounds stay in registers.
fn measure_rank<const RANK: usize>(hull: &mut [Bounds], points: &[u64]) {
    let mut local: [Bounds; RANK] = std::array::from_fn(|dimension| hull[dimension]);
    points.as_chunks::<RANK>().0.iter().for_each(|point| include(&mut local, point));
    hull.copy_from_slice(&local);
}

#[inline(always)]
fn include(hull: &mut [Bounds], point: &[u64]) {
    for (bounds, &at) in hull.iter_mut().zip(point) {
        bounds.include(Bounds { first: at, last: at });
    }
}
