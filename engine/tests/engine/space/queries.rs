//! Calls that read or pair selections, judged by lists of coordinates.

use super::{axis, regular, selection, slab};
use h5slab_engine::layout::{Coordinates, Layout, Sequences};
use h5slab_engine::space::{Axis, Bounds, Dataspace, MAX_RANK, PointOp, SetOp, Snapshot};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const OPS: [SetOp; 5] = [SetOp::Or, SetOp::Xor, SetOp::NotB, SetOp::And, SetOp::NotA];
const SHAPES: [&[u64]; 5] = [&[900], &[40, 30], &[150, 6], &[12, 9, 10], &[5, 6, 5, 6]];
const N: u64 = 5_000_000_000;

struct Dice(TestRng);

impl Dice {
    fn rounds(rounds: u32, mut round: impl FnMut(&mut Dice)) {
        let mut dice = Dice(TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        (0..rounds).for_each(|_| round(&mut dice));
    }

    fn below(&mut self, end: u64) -> u64 {
        self.0.next_u64() % end
    }

    fn shape(&mut self) -> &'static [u64] {
        SHAPES[self.below(5) as usize]
    }

    /// Leaves the last coordinate free, for an offset.
    fn axis(&mut self, size: u64) -> Axis {
        let (start, scale) = (self.below(size / 3), [2, 5, size][self.below(3) as usize]);
        let block = 1 + self.below(scale.min(size - 1 - start));
        let stride = block + self.below(4);
        let most = (size - 1 - start - block) / stride + 1;
        axis(start, stride, most - self.below(most.div_ceil(3)), block)
    }

    fn hyperslabs(&mut self, dims: &[u64]) -> Dataspace {
        let mut space = Dataspace::simple(dims).unwrap();
        for step in 0..=self.below(3) {
            let op = if step == 0 { SetOp::Set } else { OPS[self.below(3) as usize] };
            let axes = Vec::from_iter(dims.iter().map(|&size| self.axis(size)));
            space.select_hyperslab(op, &axes).unwrap();
        }
        space
    }

    fn space(&mut self, dims: &[u64]) -> Snapshot {
        let mut space = self.hyperslabs(dims);
        match self.below(10) {
            0 => space.select_all(),
            1 => {
                let list = Vec::from_iter(dims.repeat(60).iter().map(|size| self.below(size - 1)));
                space.select_points(PointOp::Set, &list).unwrap();
            }
            _ => {}
        }
        if self.below(4) == 0 {
            space.set_offset(&Vec::from_iter(dims.iter().map(|_| self.below(2) as i64))).unwrap();
        }
        settled(space)
    }
}

fn settled(mut space: Dataspace) -> Snapshot {
    space.snapshot().unwrap().clone()
}

fn offsets(space: &Snapshot) -> Vec<u64> {
    let mut all = Vec::new();
    let note = |start, len| {
        all.extend(start..start + len);
        Ok::<(), ()>(())
    };
    Layout::of(space).unwrap().each_run(0..space.count(), note).unwrap();
    all
}

fn points(space: &Snapshot) -> Vec<Vec<u64>> {
    let dims = space.extent().dims();
    let along = |at: u64, d: usize| at / dims[d + 1..].iter().product::<u64>() % dims[d];
    offsets(space).iter().map(|&at| (0..dims.len()).map(|d| along(at, d)).collect()).collect()
}

fn listing(dims: &[u64], points: &[Vec<u64>]) -> Snapshot {
    let mut space = Dataspace::simple(dims).unwrap();
    space.select_points(PointOp::Set, &points.concat()).unwrap();
    settled(space)
}

/// The first `count` elements of some hyperslabs, if they have that many.
fn first_of(dice: &mut Dice, count: u64) -> Option<Snapshot> {
    let dims = dice.shape();
    let mut space = dice.hyperslabs(dims);
    let last = points(space.snapshot().unwrap()).get(count.checked_sub(1)? as usize)?.clone();
    for cut in 0..dims.len() {
        let after = |d: usize| match d.cmp(&cut) {
            std::cmp::Ordering::Less => Axis::interval(last[d], 1),
            std::cmp::Ordering::Equal => Axis::interval(last[d] + 1, dims[d]),
            std::cmp::Ordering::Greater => Axis::interval(0, dims[d]),
        };
        space.select_hyperslab(SetOp::NotB, &Vec::from_iter((0..dims.len()).map(after))).unwrap();
    }
    Some(settled(space))
}

#[test]
fn projection_pairs_elements_by_number() {
    Dice::rounds(4000, |dice| {
        let dims = dice.shape();
        let (src, window) = (dice.space(dims), dice.space(dims));
        let mut inside = offsets(&window);
        inside.sort_unstable();
        let packed = settled(Dataspace::simple(&[src.count()]).unwrap());
        for dst in [src.clone(), packed].into_iter().chain(first_of(dice, src.count())) {
            let pairs = offsets(&src).into_iter().zip(offsets(&dst));
            let kept = pairs.filter(|(from, _)| inside.binary_search(from).is_ok());
            let found = settled(src.project(&dst, &window).unwrap());
            assert_eq!(
                offsets(&found),
                Vec::from_iter(kept.map(|(_, to)| to)),
                "{src:?} {dst:?} {window:?}"
            );
        }
    });
}

#[test]
fn huge_projections_stay_regular() {
    let line = |axis| slab(&[1 << 62], &[axis]);
    let plane = |rows, columns| slab(&[1 << 40, 1 << 20], &[rows, columns]);
    let (span, evens) = (Axis::interval, axis(0, 2, 1 << 40, 1));
    for (src, dst, window, expected) in [
        (line(axis(0, 3, N, 1)), line(axis(1, 5, N, 1)), line(evens), vec![axis(1, 10, N / 2, 1)]),
        (
            line(axis(0, 10, N, 5)),
            plane(span(0, N), span(0, 5)),
            line(evens),
            vec![span(0, N), axis(0, 2, 3, 1)],
        ),
        (
            plane(span(0, N), span(0, 1000)),
            line(span(7, 1000 * N)),
            plane(span(9, N), span(1, 2)),
            vec![axis(9008, 1000, N - 9, 2)],
        ),
        (
            line(span(0, 1000 * N)),
            plane(axis(0, 4, N / 2, 2), span(3, 1000)),
            line(axis(0, 2, 500 * N, 1)),
            vec![axis(0, 4, N / 2, 2), axis(3, 2, 500, 1)],
        ),
    ] {
        let mut found = settled(src).project(&settled(dst), &settled(window)).unwrap();
        assert_eq!(selection(&mut found), regular(&expected));
    }
    let (cube, corners) = (settled(Dataspace::simple(&[3; 32]).unwrap()), [axis(0, 2, 2, 1); 32]);
    let mut found = cube.project(&cube, &settled(slab(&[3; 32], &corners))).unwrap();
    assert_eq!(selection(&mut found), regular(&corners));
}

#[test]
fn dataspaces_combine_as_sets() {
    Dice::rounds(500, |dice| {
        let (dims, which) = (dice.shape(), dice.below(5) as usize);
        let (mut space, other) = (dice.hyperslabs(dims), settled(dice.hyperslabs(dims)));
        let (a, b) = (offsets(space.snapshot().unwrap()), offsets(&other));
        let expected = Vec::from_iter((0..dims.iter().product()).filter(|at| {
            let (a, b) = (a.binary_search(at).is_ok(), b.binary_search(at).is_ok());
            [a || b, a != b, a && !b, a && b, b && !a][which]
        }));
        space.select_with(OPS[which], &other).unwrap();
        assert_eq!(space.count(), Ok(expected.len() as u64));
        assert_eq!(offsets(&settled(space)), expected);
    });
}

#[test]
fn blocks_cover_the_selection_and_pages_agree() {
    Dice::rounds(500, |dice| {
        let dims = dice.shape();
        let mut space = dice.hyperslabs(dims);
        let Ok(blocks) = space.blocks() else { return assert_eq!(space.count(), Ok(0)) };
        let page = |first, count| {
            let mut page = Vec::new();
            blocks.each(first, count, |corners| page.push(corners.to_vec())).unwrap();
            page
        };
        let (all, first) = (page(0, u64::MAX), dice.below(blocks.count()));
        assert_eq!(all.len() as u64, blocks.count());
        assert_eq!(page(first, 5), all[first as usize..all.len().min(first as usize + 5)]);
        let (mut rebuilt, mut elements) = (slab(dims, &vec![axis(0, 1, 0, 1); dims.len()]), 0);
        for corners in all {
            let side =
                |d: usize| Axis::interval(corners[d], corners[dims.len() + d] + 1 - corners[d]);
            let axes = Vec::from_iter((0..dims.len()).map(side));
            elements += axes.iter().map(|axis| axis.block).product::<u64>();
            rebuilt.select_hyperslab(SetOp::Or, &axes).unwrap();
        }
        assert_eq!((selection(&mut rebuilt), Ok(elements)), (selection(&mut space), space.count()));
    });
}

#[test]
fn boxes_and_shapes_match_the_coordinates() {
    let shape = |space: &Snapshot| {
        let all = points(space);
        Vec::from_iter(
            all.iter().flat_map(|p| p.iter().zip(&all[0]).map(|(a, b)| a.wrapping_sub(*b))),
        )
    };
    Dice::rounds(500, |dice| {
        let dims = dice.shape();
        let space = dice.space(dims);
        let mut all = points(&space);
        let block = Vec::from_iter(dims.iter().map(|&size| {
            let first = dice.below(size);
            Bounds { first, last: first + dice.below(3) }
        }));
        let inside =
            |p: &Vec<u64>| p.iter().zip(&block).all(|(at, b)| (b.first..=b.last).contains(at));
        assert_eq!(space.intersects(&block), Ok(all.iter().any(inside)));
        if all.len() < 2 {
            return;
        }
        let mut moved = Dataspace::from(space.clone());
        moved.move_down(&vec![-3; dims.len()]).unwrap();
        assert_eq!(space.has_shape_of(&settled(moved)), Ok(true));
        assert_eq!(space.has_shape_of(&listing(dims, &all)), Ok(true));
        all.swap(0, 1);
        for other in [listing(dims, &all), dice.space(dims)] {
            assert_eq!(other.has_shape_of(&space), Ok(shape(&other) == shape(&space)));
        }
    });
}

#[test]
fn sequences_list_every_element_in_order() {
    Dice::rounds(1000, |dice| {
        let (dims, rising) = (dice.shape(), dice.below(2) == 0);
        let (space, mut found) = (dice.space(dims), Vec::new());
        let mut sequences = Sequences::new(Layout::of(&space).unwrap(), 4, rising).unwrap();
        while (found.len() as u64) < space.count() {
            let (max_runs, max_elements) = {
                let scale = 1 + 9 * dice.below(2);
                (1 + dice.below(20 * scale) as usize, 1 + dice.below(90 * scale))
            };
            let (before, mut runs) = (found.len(), Vec::new());
            let listed = sequences.list(max_runs, max_elements, |index, offset, len| {
                assert_eq!(index, runs.len());
                runs.push(offset / 4..(offset + len as u64) / 4);
            });
            assert!((1..=max_runs).contains(&runs.len()) && listed.elements <= max_elements);
            assert!(runs.is_sorted_by(|a, b| a.end < b.start || !rising && a.end != b.start));
            found.extend(runs.iter().cloned().flatten());
            assert_eq!((listed.runs, listed.elements), (runs.len(), (found.len() - before) as u64));
        }
        assert_eq!(found, offsets(&space));
    });
}

#[test]
fn long_rows_are_listed_whole_in_batches_of_any_size() {
    let mut space = slab(&[40, 300], &[axis(1, 3, 9, 1), axis(2, 4, 70, 3)]);
    let layout = Layout::of(space.snapshot().unwrap()).unwrap();
    let right =
        Vec::from_iter((0..630).map(|run| ((1 + run / 70 * 3) * 300 + 2 + run % 70 * 4, 3)));
    for max_runs in [1, 33, 69, 70, 71, 140, 141, 256, 1024] {
        let (mut sequences, mut found) = (Sequences::new(layout.clone(), 8, true).unwrap(), vec![]);
        for batch in right.chunks(max_runs) {
            let put = |_, offset, len| found.push((offset / 8, len as u64 / 8));
            assert_eq!(sequences.list(max_runs, u64::MAX, put).runs, batch.len());
        }
        assert_eq!(found, right);
    }
    let mut found = Vec::new();
    let Ok(()) = layout.each_run::<std::convert::Infallible>(0..layout.count(), |offset, len| {
        found.push((offset, len));
        Ok(())
    });
    assert_eq!(found, right);
}

#[test]
fn coordinates_follow_any_step_at_any_rank() {
    Dice::rounds(200, |dice| {
        let dims = Vec::from_iter((0..1 + dice.below(7)).map(|_| 1 + dice.below(5)));
        let (mut coordinates, mut offset) = (Coordinates::new(&dims), 0);
        for _ in 0..100 {
            let reach = [3, 10, 100_000][dice.below(3) as usize];
            offset = (offset + dice.below(reach)) % dims.iter().product::<u64>();
            let mut at = [u64::MAX; MAX_RANK];
            coordinates.write(offset, &mut at);
            assert!(at.iter().zip(&dims).all(|(at, dim)| at < dim));
            assert_eq!(at.iter().zip(&dims).fold(0, |flat, (at, dim)| flat * dim + at), offset);
        }
    });
}
