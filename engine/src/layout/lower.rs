//! Lowers regular selections and point lists to nodes.

use super::node::{Body, Node, PointOffsets, PointTable};
use crate::memory::{OutOfMemory, vec_for};
use crate::space::{Axis, gcd};
use once_cell::race::OnceBox;
use std::sync::Arc;

/// A node and the offset at which it lies. The offset wraps: a selection may lie outside its
/// extent until the dataspace's own offset is added.
pub type Placed = (u64, Node);

/// Repeats `node` along `axis`, whose neighbours are `pitch` elements apart.
#[inline]
pub fn along((offset, node): &mut Placed, axis: &Axis, pitch: u64) {
    node.repeat(axis.block, pitch);
    node.repeat(axis.count, axis.stride.wrapping_mul(pitch));
    *offset = offset.wrapping_add(axis.start.wrapping_mul(pitch));
}

#[inline]
pub fn regular(axes: &[Axis], dims: &[u64]) -> Placed {
    let mut placed = (0, Node::run(1));
    let mut pitch = 1;
    for (axis, dim) in axes.iter().zip(dims).rev() {
        along(&mut placed, axis, pitch);
        pitch *= dim;
    }
    placed
}

/// The row-major offset of `coordinates`.
#[inline]
pub fn flatten(coordinates: impl IntoIterator<Item = u64>, dims: &[u64]) -> u64 {
    coordinates
        .into_iter()
        .zip(dims)
        .fold(0, |offset, (at, &dim)| offset.wrapping_mul(dim).wrapping_add(at))
}

/// `shift` is the dataspace's flattened offset, which brings every point inside the extent.
pub fn points(coordinates: &[u64], dims: &[u64], shift: u64) -> Result<Placed, OutOfMemory> {
    let offsets = coordinates
        .chunks_exact(dims.len())
        .map(|point| flatten(point.iter().copied(), dims).wrapping_add(shift));
    let count = offsets.len();
    let (low, high) =
        offsets.clone().fold((u64::MAX, 0), |(low, high), at| (low.min(at), high.max(at)));
    let offsets = if u32::try_from(high - low).is_ok() {
        let mut narrow = vec_for(count)?;
        narrow.extend(offsets.map(|at| (at - low) as u32));
        PointOffsets::Narrow(narrow)
    } else {
        let mut wide = vec_for(count)?;
        wide.extend(offsets.map(|at| at - low));
        PointOffsets::Wide(wide)
    };
    Ok((low.wrapping_sub(shift), point_node(offsets, 1, high - low + 1)))
}

/// Runs of `each` elements, of which the lowest starts at 0 and the highest ends at `reach`.
/// Neighbours are merged, and points that spell out a hyperslab get its loops.
pub fn point_node(mut offsets: PointOffsets, each: u64, reach: u64) -> Node {
    let (run, regular) = match &mut offsets {
        PointOffsets::Narrow(list) => merge(list, each),
        PointOffsets::Wide(list) => merge(list, each),
    };
    regular.unwrap_or_else(|| {
        let table = PointTable { offsets, run, reach, sorted: OnceBox::new() };
        let runs = table.slice(..).count() as u64;
        Node::of(Body::Points(Arc::new(table)), runs * run, runs)
    })
}

/// Keeps the starts of the longest runs that are all alike. Gives their length, and their loops.
fn merge<T: Copy + Into<u64>>(list: &mut Vec<T>, each: u64) -> (u64, Option<Node>) {
    let mut run = 0;
    for stretch in list.chunk_by(|&a, &b| a.into() + each == b.into()) {
        run = gcd(run, stretch.len() as u64);
        if run == 1 {
            break;
        }
    }
    if run > 1 {
        let starts = list.len() / run as usize;
        (1..starts).for_each(|at| list[at] = list[at * run as usize]);
        list.truncate(starts);
        list.shrink_to_fit();
    }
    (run * each, as_loops(list, run * each))
}

fn as_loops<T: Copy + Into<u64>>(starts: &[T], run: u64) -> Option<Node> {
    let (mut node, mut each) = (Node::run(run), 1);
    while each < starts.len() {
        let stride = Some(starts[each].into()).filter(|&stride| stride >= node.reach())?;
        let follow = |&(&a, &b): &(&T, &T)| a.into().checked_add(stride) == Some(b.into());
        let count = 1 + starts.iter().zip(&starts[each..]).take_while(follow).count() / each;
        each = Some(each * count).filter(|&all| count > 1 && starts.len().is_multiple_of(all))?;
        node.repeat(count as u64, stride);
    }
    Some(node)
}
