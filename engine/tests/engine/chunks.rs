//! Splitting by chunk, against dealing the elements out one by one.

use crate::transfers::{Case, Dice, coordinates_of};
use h5slab_engine::layout::{ChunkPiece, ChunkSide, Layout, SplitError, split_by_chunks};
use h5slab_engine::notation::Dimension;
use h5slab_engine::space::{Axis, Dataspace, Extent, PointOp, SetOp};
use std::collections::{BTreeMap, BTreeSet};

fn offsets(layout: &Layout) -> Vec<usize> {
    let mut offsets = Vec::new();
    let listed = layout.each_run(0..layout.count(), |offset, len| {
        offsets.extend(offset as usize..(offset + len) as usize);
        Ok::<(), ()>(())
    });
    listed.unwrap();
    let (low, high) = (offsets.iter().min().unwrap(), offsets.iter().max().unwrap());
    assert_eq!(layout.bounds(), *low as u64..*high as u64 + 1);
    offsets
}

fn slab(dims: &[u64], axes: &[Axis]) -> Layout {
    let mut space = Dataspace::simple(dims).unwrap();
    space.select_hyperslab(SetOp::Set, axes).unwrap();
    Layout::of(space.snapshot().unwrap()).unwrap()
}

fn case_of(layout: Layout) -> Case {
    Case { offsets: offsets(&layout), layout }
}

fn split(file: &Layout, memory: &Layout, chunk: &[u64]) -> Vec<ChunkPiece> {
    split_by_chunks(file, memory, chunk).unwrap().map(Result::unwrap).collect()
}

fn any_chunk(dice: &mut Dice, dims: &[u64]) -> Vec<u64> {
    let along = |&size: &u64| {
        let (small, any) = (1 + dice.below(4), 1 + dice.below(size + 2));
        dice.pick(&[small, any, any, size])
    };
    dims.iter().map(along).collect()
}

/// Gives the number of whole chunks.
fn check(file: &Case, memory: &Case, chunk: &[u64]) -> usize {
    let dims = file.layout.dims();
    let mut expected = BTreeMap::<Vec<u64>, (Vec<usize>, Vec<usize>)>::new();
    for (&in_file, &in_memory) in file.offsets.iter().zip(&memory.offsets) {
        let (mut origin, mut within) = (Vec::new(), 0);
        for (at, size) in coordinates_of(in_file, dims).into_iter().zip(chunk) {
            origin.push(at - at % size);
            within = within * size + at % size;
        }
        let sides = expected.entry(origin).or_default();
        sides.0.push(within as usize);
        sides.1.push(in_memory);
    }
    let pieces = split(&file.layout, &memory.layout, chunk);
    let context = format!("{:?} and {:?} by {chunk:?}", file.layout, memory.layout);
    assert_eq!(pieces.len(), expected.len(), "{context}");
    for (piece, (origin, (in_chunk, in_memory))) in pieces.iter().zip(expected) {
        assert_eq!(piece.origin[..], origin, "{context}");
        assert_eq!(offsets(&piece.in_chunk), in_chunk, "{origin:?} of {context}");
        assert_eq!(offsets(&piece.in_memory), in_memory, "{origin:?} of {context}");
        assert_eq!((piece.in_chunk.dims(), piece.in_memory.dims()), (chunk, memory.layout.dims()));
        let inside: u64 = (0..dims.len()).map(|d| chunk[d].min(dims[d] - origin[d])).product();
        let different = BTreeSet::from_iter(in_chunk).len() as u64;
        assert_eq!(piece.is_whole, different == inside, "{origin:?} of {context}");
    }
    check_full_chunks(&file.layout, &memory.layout, chunk);
    pieces.iter().filter(|piece| piece.is_whole).count()
}

/// Those that give a start must differ in nothing else.
fn check_full_chunks(file: &Layout, memory: &Layout, chunk: &[u64]) -> usize {
    let (mut split, mut models, mut found) =
        (split_by_chunks(file, memory, chunk).unwrap(), [None, None], 0);
    while split.advance().unwrap() {
        for side in [ChunkSide::Chunk, ChunkSide::Memory] {
            let Some(start) = split.start_of_full(side) else { continue };
            let moved = offsets(&split.layout(side).unwrap().moved(start.wrapping_neg()));
            assert_eq!(*models[side as usize].get_or_insert_with(|| moved.clone()), moved);
            found += 1;
        }
    }
    found
}

#[test]
fn any_two_selections_are_dealt_out_in_order() {
    let (mut dice, mut whole) = (Dice::new(), 0);
    for _ in 0..1200 {
        let one = dice.case();
        let count = one.layout.count();
        let other = match dice.below(4) {
            0 => Case { layout: one.layout.clone(), offsets: one.offsets.clone() },
            1 if count > 0 => case_of(Layout::contiguous(count)),
            _ => dice.partner(count),
        };
        for (file, memory) in [(&one, &other), (&other, &one)] {
            whole += check(file, memory, &any_chunk(&mut dice, file.layout.dims()));
        }
    }
    assert!(whole > 1000);
}

#[test]
fn regular_selections_of_one_shape_pair_up_whatever_their_blocks() {
    let mut dice = Dice::new();
    for _ in 0..1500 {
        let rank = 1 + dice.below(3) as usize;
        let dims: Vec<u64> = (0..rank).map(|_| 1 + dice.below([400, 50, 16][rank - 1])).collect();
        let axes: Vec<Axis> = dims.iter().map(|&size| dice.axis(size)).collect();
        let respace = |&Axis { count, block, .. }: &Axis| {
            let (count, block) = dice.pick(&[(count, block), (block, count), (count * block, 1)]);
            let axis = Axis { start: dice.below(2), stride: block + dice.below(3), count, block };
            (axis.start + count * axis.stride, axis)
        };
        let (memory_dims, memory_axes): (Vec<_>, Vec<_>) = axes.iter().map(respace).unzip();
        let (file, memory) = (slab(&dims, &axes), slab(&memory_dims, &memory_axes));
        check(&case_of(file), &case_of(memory), &any_chunk(&mut dice, &dims));
    }
}

#[test]
fn regular_selections_are_split_without_visiting_their_runs() {
    // 2^54 runs or more, with loops that fuse across dimensions and blocks that chunks cut.
    let (size, count) = (1 << 20, 1 << 18);
    let file = slab(&[size; 3], &[Axis { start: 1, stride: 4, count, block: 3 }; 3]);
    let spaced = slab(&[5 * count; 3], &[Axis { start: 0, stride: 5, count, block: 3 }; 3]);
    for memory in [&file, &spaced, &Layout::contiguous(file.count())] {
        let pieces = split(&file, memory, &[size / 2 + 2; 3]);
        assert_eq!(pieces.len(), 8);
        assert_eq!(pieces[0].in_memory.count(), (count / 2 * 3 + 1).pow(3));
        assert_eq!(pieces.iter().map(|piece| piece.in_chunk.count()).sum::<u64>(), file.count());
    }
}

/// A few large boxes, some with strides, so that there are many more runs than spans.
fn few_boxes(dice: &mut Dice, dims: &[u64]) -> Dataspace {
    let mut space = Dataspace::simple(dims).unwrap();
    for step in 0..2 + dice.below(3) {
        let along = |&size: &u64| match (dice.below(size / 2), dice.below(6)) {
            (_, 0) => dice.axis(size),
            (start, _) => Axis::interval(start, size / 4 + dice.below(size / 4)),
        };
        let axes: Vec<Axis> = dims.iter().map(along).collect();
        let op = if step == 0 { SetOp::Set } else { dice.pick(&[SetOp::Or, SetOp::Xor]) };
        space.select_hyperslab(op, &axes).unwrap();
    }
    space
}

#[test]
fn a_few_boxes_pair_up_with_memory_of_any_kind() {
    let mut dice = Dice::new();
    for _ in 0..250 {
        let dims = dice.pick(&[&[900, 12][..], &[40, 30, 9], &[12, 11, 10, 9]]);
        let mut space = few_boxes(&mut dice, dims);
        let file = Layout::of(space.snapshot().unwrap()).unwrap();
        if file.count() == 0 {
            continue;
        }
        let larger: Vec<u64> = dims.iter().map(|size| size + 3).collect();
        space.set_extent(Extent::new(&larger, None).unwrap());
        space.set_offset(&vec![2; dims.len()]).unwrap();
        let moved = Layout::of(space.snapshot().unwrap()).unwrap();
        let (count, alike) = (file.count(), file.clone());
        let memories = [alike, moved, Layout::contiguous(count)].map(case_of);
        let (file, unlike) = (case_of(file), dice.partner(count));
        for memory in memories.iter().chain([&unlike]) {
            check(&file, memory, &any_chunk(&mut dice, dims));
        }
    }
}

#[test]
fn a_cube_without_a_corner_is_split_without_visiting_its_runs() {
    let size = 1 << 20;
    let mut cube = Dataspace::simple(&[size; 3]).unwrap();
    cube.select_hyperslab(SetOp::NotB, &[Axis::interval(0, 2); 3]).unwrap();
    let file = Layout::of(cube.snapshot().unwrap()).unwrap();
    for memory in [&file, &Layout::contiguous(file.count())] {
        let pieces = split(&file, memory, &[size / 2; 3]);
        let whole: Vec<bool> = pieces.iter().map(|piece| piece.is_whole).collect();
        assert_eq!(whole, [false, true, true, true, true, true, true, true]);
        assert_eq!(pieces[0].in_memory.count(), (size / 2).pow(3) - 8);
    }
}

#[test]
fn full_chunks_are_known_to_lie_alike() {
    let mut cube = Dataspace::simple(&[66; 3]).unwrap();
    let whole = Layout::of(cube.snapshot().unwrap()).unwrap();
    cube.select_hyperslab(SetOp::NotB, &[Axis::interval(0, 2); 3]).unwrap();
    let cut = Layout::of(cube.snapshot().unwrap()).unwrap();
    assert_eq!(check_full_chunks(&whole, &whole, &[16; 3]), 2 * 64);
    assert_eq!(check_full_chunks(&cut, &cut, &[16; 3]), 2 * 63);
    assert_eq!(check_full_chunks(&cut, &Layout::contiguous(cut.count()), &[16; 3]), 63);
}

#[test]
fn a_part_becomes_a_selection_of_the_same_elements() {
    let mut dice = Dice::new();
    for _ in 0..500 {
        let file = dice.case().layout;
        let memory = dice.partner(file.count()).layout;
        let pieces = split(&file, &memory, &any_chunk(&mut dice, file.dims()));
        for part in pieces.iter().take(8).flat_map(|piece| [&piece.in_chunk, &piece.in_memory]) {
            let mut space = part.selection(false).unwrap();
            let again = Layout::of(space.snapshot().unwrap()).unwrap();
            assert_eq!((offsets(&again), again.dims()), (offsets(part), part.dims()));
        }
    }
}

#[test]
fn chunks_that_are_not_touched_cost_nothing() {
    let (dims, far) = ([1 << 24; 2], (1 << 24) - 16);
    let corners = Axis { start: 0, stride: far, count: 2, block: 1 };
    let mut irregular = Dataspace::simple(&dims).unwrap();
    let mut points = irregular.clone();
    points.select_points(PointOp::Set, &[far, far, 0, far, far, 0, 0, 0]).unwrap();
    irregular.select_hyperslab(SetOp::Set, &[Axis { count: 1, ..corners }, corners]).unwrap();
    let last_row = [Axis { start: far, count: 1, ..corners }, Axis { start: 1, ..corners }];
    irregular.select_hyperslab(SetOp::Or, &last_row).unwrap();
    let lower = |space: &mut Dataspace| Layout::of(space.snapshot().unwrap()).unwrap();
    for file in [slab(&dims, &[corners; 2]), lower(&mut irregular), lower(&mut points)] {
        let pieces = split(&file, &Layout::contiguous(4), &[16, 16]);
        let origins: Vec<_> = pieces.iter().map(|piece| &piece.origin[..]).collect();
        assert_eq!(origins, [[0, 0], [0, far], [far, 0], [far, far]]);
    }
}

#[test]
fn what_cannot_be_split_is_refused() {
    let file = slab(&[4, 4], &[Axis { start: 0, stride: 2, count: 1, block: 2 }; 2]);
    let refusal = |count, chunk| split_by_chunks(&file, &Layout::contiguous(count), chunk).err();
    assert_eq!(refusal(4, &[2]), Some(SplitError::RankMismatch { chunk: 1, file: 2 }));
    assert_eq!(
        refusal(4, &[2, 0]),
        Some(SplitError::EmptyChunk { dimension: Dimension::new(1, 2) })
    );
    assert_eq!(refusal(4, &[1 << 32, 1 << 31]), Some(SplitError::ChunkTooLarge));
    assert_eq!(refusal(5, &[2, 2]), Some(SplitError::UnequalCounts { file: 4, memory: 5 }));
}
