//! Set operations give the model's set, in the one canonical form.

use super::model::{Bitmap, Tree};
use super::{axis, selection};
use h5slab_engine::space::{Axis, Dataspace, Selection, SetOp};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

const OPS: [SetOp; 5] = [SetOp::Or, SetOp::And, SetOp::Xor, SetOp::NotB, SetOp::NotA];

/// An axis within `size`; half of them run on to its end.
fn any_axis(size: u64, longest: u64) -> impl Strategy<Value = Axis> + use<> {
    let start = prop_oneof![0..size, 0..size.min(longest)];
    let block = prop_oneof![1..=longest.min(2), 1..=longest];
    (start, block, 0..longest, 1..2 * size).prop_map(move |(start, block, gap, count)| {
        let block = block.min(size - start);
        let fit = (size - start - block) / (block + gap) + 1;
        axis(start, block + gap, if count >= size { fit } else { 1 + count % fit }, block)
    })
}

fn assert_matches(space: &mut Dataspace, model: &Bitmap) {
    let (expected, found) = (model.tree(), selection(space));
    assert_eq!(Tree::of(&found, space.extent().dims()), expected);
    assert_eq!(matches!(found, Selection::Irregular(_)), !expected.is_regular());
    assert_queries(space, model);
}

fn assert_queries(space: &mut Dataspace, model: &Bitmap) {
    assert_eq!(space.count(), Ok(model.count()));
    assert_eq!(space.bounds().ok().map(|hull| hull.to_vec()), model.bounds());
    assert_eq!(space.is_within_extent(), Ok(true));
}

/// Applies random sequences of `ops`, asking for counts and snapshots in between.
fn check(dims: &[u64], cases: u32, first: SetOp, ops: &[SetOp], steps: usize, slab: Slabs) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let sequences = (vec((select(ops.to_vec()), slab, 0..16), 2..=steps), 0..8);
    let outcome = TestRunner::new_with_rng(config, rng).run(&sequences, |(sequence, curiosity)| {
        let (mut space, mut model) = (Dataspace::simple(dims).unwrap(), Bitmap::full(dims));
        for (index, (op, axes, question)) in sequence.into_iter().enumerate() {
            let op = if index == 0 { first } else { op };
            space.select_hyperslab(op, &axes).unwrap();
            model.apply(op, &axes);
            if question == 0 && curiosity % 2 == 1 {
                assert_matches(&mut space, &model);
            } else if question < 2 * curiosity {
                assert_queries(&mut space, &model);
            }
        }
        assert_matches(&mut space, &model);
        Ok(())
    });
    outcome.unwrap();
}

type Slabs = BoxedStrategy<Vec<Axis>>;

fn strided(dims: &[u64], longest: u64) -> Slabs {
    Vec::from_iter(dims.iter().map(|&size| any_axis(size, longest))).boxed()
}

fn boxes(dims: &[u64]) -> Slabs {
    let interval = |&size: &u64| {
        (0..size, 1..3u64).prop_map(move |(at, length)| Axis::interval(at, length.min(size - at)))
    };
    Vec::from_iter(dims.iter().map(interval)).boxed()
}

const SHAPES: [&[u64]; 5] = [&[120], &[40, 6], &[5, 40], &[7, 6, 8], &[4, 5, 4, 5]];

#[test]
fn every_operator_matches_the_model() {
    for dims in SHAPES {
        check(dims, 1500, SetOp::Set, &OPS, 6, strided(dims, 3));
    }
}

#[test]
fn everything_is_an_ordinary_operand() {
    for first in OPS {
        check(&[9, 8], 200, first, &OPS, 3, strided(&[9, 8], 3));
    }
}

#[test]
fn long_periods_match_the_model() {
    check(&[900], 3000, SetOp::Set, &OPS, 3, strided(&[900], 8));
    check(&[1500], 2000, SetOp::Set, &OPS, 2, strided(&[1500], 40));
    check(&[300, 3], 1000, SetOp::Set, &OPS, 3, strided(&[300, 3], 7));
}

#[test]
fn runs_of_ors_match_the_model() {
    for dims in SHAPES {
        check(dims, 100, SetOp::Set, &[SetOp::Or], 80, boxes(dims));
        let mixed = prop_oneof![6 => boxes(dims), 1 => strided(dims, 5)].boxed();
        check(dims, 150, SetOp::Set, &[SetOp::Or], 40, mixed);
    }
}
