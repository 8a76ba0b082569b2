//! Selections too large to spell out. A test here that went block by block would not finish.

use super::{axis, regular, selection, slab};
use h5slab_engine::space::{Axis, Dataspace, Selection, SetOp, SpaceError};
use std::sync::Arc;

const N: u64 = 5_000_000_000;
const LINE: [u64; 1] = [1 << 62];

fn operated(a: Axis, op: SetOp, b: Axis) -> Selection {
    let mut space = slab(&LINE, &[a]);
    space.select_hyperslab(op, &[b]).unwrap();
    selection(&mut space)
}

#[test]
fn regular_results_stay_regular() {
    let (evens, whole) = (axis(0, 2, N, 1), Axis::interval(0, 2 * N));
    for (a, op, b, expected) in [
        (evens, SetOp::Or, axis(1, 2, N, 1), whole),
        (evens, SetOp::Xor, whole, axis(1, 2, N, 1)),
        (evens, SetOp::NotB, axis(0, 4, N, 1), axis(2, 4, N / 2, 1)),
        (axis(0, 4, N / 2, 1), SetOp::NotA, evens, axis(2, 4, N / 2, 1)),
        (axis(0, 6, N / 3, 1), SetOp::Or, evens, evens),
        (axis(0, 6, N, 1), SetOp::And, axis(4, 10, N, 1), axis(24, 30, N / 5, 1)),
        (axis(0, 10, N, 3), SetOp::Or, axis(5, 10, N, 3), axis(0, 5, 2 * N, 3)),
        (axis(0, 10, N, 3), SetOp::Or, axis(10 * N, 10, N, 3), axis(0, 10, 2 * N, 3)),
    ] {
        assert_eq!(operated(a, op, b), regular(&[expected]), "{a:?} {op:?} {b:?}");
    }
}

#[test]
fn coprime_strides_find_their_meetings() {
    let (p, q) = (1_000_000_007, 1_000_000_009);
    let (a, b) = (axis(p, p, 3 * q, 1), axis(q, q, 3 * p, 1));
    assert_eq!(operated(a, SetOp::And, b), regular(&[axis(p * q, p * q, 3, 1)]));
    let short = axis(p, p, q - 1, 1);
    assert_eq!(operated(short, SetOp::NotB, b), regular(&[short]));
}

#[test]
fn a_block_in_a_progression_is_three_spans() {
    let found = operated(axis(3, 10, N, 1), SetOp::Or, Axis::interval(N, 100));
    let Selection::Irregular(tree) = found else { panic!("{found:?}") };
    let axes = Vec::from_iter(tree.spans().iter().map(|span| span.axis));
    let after = axis(N + 103, 10, N - N / 10 - 10, 1);
    assert_eq!(axes, [axis(3, 10, N / 10, 1), Axis::interval(N, 100), after]);
    assert_eq!(tree.count(), N + 90);
}

#[test]
fn the_call_that_would_pass_the_limit_is_refused_and_changes_nothing() {
    let rows = [axis(0, 10, N, 1), Axis::interval(0, 2)];
    let interleaved = [axis(3, 10, N, 2), Axis::interval(0, 2)];
    let column = [Axis::interval(0, N), Axis::interval(5, 1)];
    let dot = [Axis::interval(1, 1), Axis::interval(7, 1)];
    for (op, other) in [(SetOp::Or, interleaved), (SetOp::Xor, interleaved), (SetOp::Or, column)] {
        let mut space = slab(&[10 * N, 9], &rows);
        assert_eq!(space.select_hyperslab(op, &other), Err(SpaceError::TooIntricate));
        assert_eq!(selection(&mut space), regular(&rows));
        space.select_hyperslab(SetOp::Or, &dot).unwrap();
        assert_eq!(space.select_hyperslab(op, &other), Err(SpaceError::TooIntricate));
        assert_eq!(space.snapshot().unwrap().count(), 2 * N + 1);
    }
}

#[test]
fn a_union_whose_count_overflows_is_refused() {
    let half = |start| [Axis::interval(start, 1 << 31), Axis::interval(0, 1 << 32)];
    let mut space = slab(&[4, 4], &half(0));
    assert_eq!(space.select_hyperslab(SetOp::Or, &half(1 << 31)), Err(SpaceError::CountOverflow));
    space.select_hyperslab(SetOp::Or, &half(0)).unwrap();
    assert_eq!(space.count(), Ok(1 << 63));
}

#[test]
fn the_shell_of_rank_32_shares_its_subtrees() {
    let mut space = Dataspace::simple(&[3; 32]).unwrap();
    space.select_hyperslab(SetOp::NotB, &[Axis::interval(1, 1); 32]).unwrap();
    space.select_hyperslab(SetOp::Xor, &[axis(0, 2, 2, 1); 32]).unwrap();
    assert_eq!(space.count(), Ok(3u64.pow(32) - 1 - (1 << 32)));
}

#[test]
fn equal_rows_share_a_subtree() {
    let row = |y: u64| [Axis::interval(y * y, 1), Axis::interval(y % 2, 3)];
    let mut space = slab(&[10_000, 9], &row(0));
    (1..100).for_each(|y| space.select_hyperslab(SetOp::Or, &row(y)).unwrap());
    let Selection::Irregular(tree) = selection(&mut space) else { panic!("regular") };
    let below = |y: usize| tree.spans()[y].below.as_ref().unwrap();
    assert!((3..100).all(|y| Arc::ptr_eq(below(y), below(y - 2))));
}

#[test]
fn rows_in_mixed_order_with_counts_between_become_regular() {
    const ROWS: u64 = 50_000;
    for columns in [Axis::interval(1, 4), axis(1, 3, N, 1)] {
        let row = |k: u64| [Axis::interval(k * 7919 % ROWS * 2, 1), columns];
        let mut space = slab(&[2 * ROWS, 4 * N], &row(0));
        for k in 1..ROWS {
            space.select_hyperslab(SetOp::Or, &row(k)).unwrap();
            assert_eq!(space.count(), Ok((k + 1) * columns.count * columns.block));
        }
        assert_eq!(selection(&mut space), regular(&[axis(0, 2, ROWS, 1), columns]));
    }
}

#[test]
fn coordinates_reach_the_top_of_64_bits() {
    let top = u64::MAX;
    let mut space = slab(&[9], &[axis(top - 91, 10, 10, 1)]);
    space.select_hyperslab(SetOp::And, &[axis(top - 97, 3, 33, 1)]).unwrap();
    assert_eq!(selection(&mut space), regular(&[axis(top - 91, 30, 4, 1)]));
}
