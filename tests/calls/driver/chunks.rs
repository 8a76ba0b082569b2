//! Splitting by chunk, and the plans of chunks.

use super::c::*;
use super::elements::Elements;
use super::job::{Job, Side, options};
use super::space::{Cell, Space, position};
use super::{World, closure, edits, op_data, plans, succeeds, types};
use std::collections::{BTreeMap, BTreeSet};
use std::slice;

type Visit<'a> = dyn FnMut(&h5slab_chunk_t) + 'a;

unsafe extern "C" fn visit(chunk: *const h5slab_chunk_t, data: *mut c_void) -> herr_t {
    // SAFETY: `split` passes a `Visit`, and the library a chunk.
    unsafe { closure::<Visit>(data)(&*chunk) };
    0
}

/// By the origin of each chunk, its elements' positions in the chunk and in memory.
fn by_chunk(file: &Space, memory: &[u64], dims: &[u64]) -> BTreeMap<Cell, (Vec<u64>, Vec<u64>)> {
    let mut chunks = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for (place, &at) in file.places().zip(memory) {
        let within: Cell = std::array::from_fn(|d| place[d] as u64 % dims.get(d).unwrap_or(&1));
        let chunk = chunks.entry(std::array::from_fn(|d| place[d] as u64 - within[d])).or_default();
        chunk.0.push(position(&within, dims));
        chunk.1.push(at);
    }
    chunks
}

pub fn split(world: &mut World) {
    let picked = world.spaces.pick(&mut world.dice);
    let ((mut memory_id, memory), (from, to)) =
        (edits::partner(world, &picked), types::pair(world));
    let World { dice, plans, .. } = world;
    let extent = edits::dims_of(&picked);
    if extent.is_empty() {
        return;
    }
    let dims = Vec::from_iter(extent.iter().map(|&size| dice.within(1 + size / 30, size + 1)));
    let (file_id, file) = (picked.0, picked.1.as_deref().unwrap());
    let mut positions =
        memory.filter(|memory| memory.has_extent()).and_then(|memory| memory.positions());
    match dice.below(5) {
        0 => (memory_id, positions) = (H5S_ALL, file.positions()),
        1 => (memory_id, positions) = (H5S_BLOCK, Some((0..file.cells.len() as u64).collect())),
        _ => {}
    }
    let positions =
        positions.filter(|all| all.len() == file.cells.len() && file.positions().is_some());
    let chunks = by_chunk(file, positions.as_deref().unwrap_or_default(), &dims);
    trace!("{file_id:#x} and {memory_id:#x} by {dims:?}");

    let (elements, kept) = (Elements::of(&from, &to), dice.below(chunks.len()));
    let sides =
        [(); 2].map(|()| dice.pick(&[H5SLAB_SIDE_CHUNK, H5SLAB_SIDE_MEMORY, H5SLAB_SIDE_PACKED]));
    let mut left = chunks.iter().enumerate();
    let mut each: &mut Visit = &mut |chunk| {
        let (index, (origin, (in_chunk, in_memory))) = left.next().expect("a chunk too many");
        // SAFETY: the origin has a value for each dimension.
        let found = unsafe { slice::from_raw_parts(chunk.origin, dims.len()) };
        assert_eq!(found, &origin[..dims.len()]);
        let room: u64 = (0..dims.len()).map(|d| dims[d].min(extent[d] - origin[d])).product();
        let is_whole = BTreeSet::from_iter(in_chunk).len() as u64 == room;
        assert_eq!((chunk.count, chunk.is_whole), (in_chunk.len() as u64, is_whole.into()));
        if index.abs_diff(kept) > 1 {
            return;
        }
        let side = |side, size| match side {
            H5SLAB_SIDE_CHUNK => Side::at(in_chunk, size),
            H5SLAB_SIDE_MEMORY => Side::at(in_memory, size),
            _ => Side::packed(in_chunk.len(), size),
        };
        let job = elements.clone().filter(|_| sides != [H5SLAB_SIDE_PACKED; 2]).map(|elements| {
            let (src, dst) = (side(sides[0], elements.src_size), side(sides[1], elements.dst_size));
            Job { src, dst, elements }
        });
        let options = options(0, elements.as_ref());
        let made = call!(h5slab_chunk_plan(chunk, sides[0], from.0, sides[1], to.0, &options));
        let (id, job) = plans.add(made, job);
        plans::run_one(id, job.as_deref(), dice);
    };
    let (rank, data) = (dims.len() as i32, op_data(&mut each));
    let status =
        call!(h5slab_split_by_chunk(file_id, memory_id, rank, dims.as_ptr(), Some(visit), data));
    succeeds(status, positions.is_some());
    assert!(left.next().is_none(), "a chunk too few");
}
