//! Extents, points, offsets and refusals.

use super::{axis, regular, selection, slab};
use h5slab_engine::notation::Dimension;
use h5slab_engine::space::{
    Axis, Bounds, Dataspace, Extent, PointOp, Selection, SetOp, SpaceError, UNLIMITED,
};

#[test]
fn bad_extents_are_refused() {
    assert_eq!(Extent::new(&[1; 33], None), Err(SpaceError::RankTooHigh(33)));
    assert_eq!(Extent::new(&[1 << 32, 1 << 32], None), Err(SpaceError::CountOverflow));
    assert_eq!(
        Extent::new(&[UNLIMITED], None),
        Err(SpaceError::UnlimitedSize { dimension: Dimension::new(0, 1) })
    );
    let above = SpaceError::AboveMaximum { dimension: Dimension::new(1, 2), size: 3, maximum: 2 };
    assert_eq!(Extent::new(&[3, 3], Some(&[UNLIMITED, 2])), Err(above));
    assert_eq!(Extent::new(&[1 << 40, 1 << 40, 0], None).unwrap().elements(), 0);
}

#[test]
fn a_refused_hyperslab_changes_nothing() {
    let before = [axis(1, 3, 2, 1)];
    let mut space = slab(&[9], &before);
    for (bad, error) in [
        (axis(0, 0, 1, 1), SpaceError::ZeroStride { dimension: Dimension::new(0, 1) }),
        (
            axis(0, 1, 2, 2),
            SpaceError::BlocksOverlap { dimension: Dimension::new(0, 1), block: 2, stride: 1 },
        ),
        (
            axis(0, 1 << 63, 3, 1),
            SpaceError::CoordinateOverflow { dimension: Dimension::new(0, 1) },
        ),
        (axis(0, 2, UNLIMITED, 1), SpaceError::UnlimitedOperand),
    ] {
        assert_eq!(space.select_hyperslab(SetOp::Or, &[bad]), Err(error));
        assert_eq!(selection(&mut space), regular(&before));
    }
}

#[test]
fn an_empty_hyperslab_is_the_empty_set() {
    let empty = [axis(50, 1, 0, 1)];
    for (op, count) in [(SetOp::Set, 0), (SetOp::And, 0), (SetOp::Or, 2), (SetOp::NotB, 2)] {
        let mut space = slab(&[9], &[Axis::interval(1, 2)]);
        space.select_hyperslab(op, &empty).unwrap();
        assert_eq!((space.count(), space.is_within_extent()), (Ok(count), Ok(true)));
    }
}

#[test]
fn points_keep_their_order_and_leave_snapshots_alone() {
    let mut space = Dataspace::simple(&[3, 4]).unwrap();
    space.select_points(PointOp::Append, &[2, 1, 1, 2]).unwrap();
    let earlier = space.snapshot().unwrap().clone();
    space.select_points(PointOp::Prepend, &[1, 3, 2, 1]).unwrap();
    space.select_points(PointOp::Append, &[0, 2]).unwrap();
    space.select_points(PointOp::Prepend, &[1, 0]).unwrap();
    space.select_points(PointOp::Append, &[]).unwrap();
    assert_eq!(space.count(), Ok(6));
    let expected = vec![1, 0, 1, 3, 2, 1, 2, 1, 1, 2, 0, 2];
    assert_eq!(selection(&mut space), Selection::Points(expected.into()));
    let bounds = |first, last| Bounds { first, last };
    assert_eq!(space.bounds().unwrap()[..], [bounds(0, 2), bounds(0, 3)]);
    assert_eq!(earlier.selection(), &Selection::Points(vec![2, 1, 1, 2].into()));
    assert_eq!(earlier.bounds().unwrap()[..], [bounds(1, 2), bounds(1, 2)]);

    let refused = space.select_hyperslab(SetOp::Or, &[Axis::interval(0, 1); 2]);
    assert_eq!(refused, Err(SpaceError::HyperslabWithPoints));
    space.select_points(PointOp::Set, &[]).unwrap();
    assert_eq!(selection(&mut space), Selection::None);
}

#[test]
fn the_offset_counts_towards_the_extent() {
    let mut space = slab(&[8, 64], &[Axis::interval(1, 2), Axis::interval(0, 61)]);
    let verdict = |space: &mut Dataspace, offset: [i64; 2]| {
        space.set_offset(&offset).unwrap();
        space.snapshot().unwrap().check_within_extent().map_err(|error| error.to_string())
    };
    assert_eq!(verdict(&mut space, [-1, 3]), Ok(()));
    let past = "dimension 1 selects up to 70 but the extent is 64";
    assert_eq!(verdict(&mut space, [0, 10]), Err(past.into()));
    let before = "dimension 0 selects from 1 but the offset is -2";
    assert_eq!(verdict(&mut space, [-2, 0]), Err(before.into()));
    space.select_all();
    assert_eq!(verdict(&mut space, [-2, 10]), Ok(()));
}

#[test]
fn a_new_extent_keeps_a_selection_of_its_rank() {
    let axes = [Axis::interval(1, 2)];
    let mut space = slab(&[9], &axes);
    space.set_offset(&[3]).unwrap();
    space.set_extent(Extent::new(&[20], None).unwrap());
    assert_eq!((selection(&mut space), space.offset()), (regular(&axes), &[0][..]));
    space.set_extent(Extent::new(&[2, 3], None).unwrap());
    assert_eq!((selection(&mut space), space.count()), (Selection::All, Ok(6)));
}

#[test]
fn a_hyperslab_reads_back_as_given() {
    let given = [axis(1, 2, 3, 2), axis(0, 7, 1, 9), axis(2, 5, 2, 3), axis(1, 2, UNLIMITED, 2)];
    assert_eq!(slab(&[20; 4], &given).regular_as_given(), Ok(Some(given.into())));
}

#[test]
fn an_unlimited_hyperslab_is_cut_by_a_limited_one() {
    let (endless, window) = ([axis(1, 4, UNLIMITED, 2)], [Axis::interval(5, 8)]);
    let mut space = slab(&[20], &endless);
    assert_eq!(space.snapshot().unwrap().check_within_extent(), Err(SpaceError::Unlimited));
    assert_eq!(space.select_hyperslab(SetOp::Or, &window), Err(SpaceError::UnlimitedOperand));
    space.select_hyperslab(SetOp::And, &window).unwrap();
    assert_eq!(selection(&mut space), regular(&[axis(5, 4, 2, 2)]));

    let mut space = slab(&[20], &window);
    space.select_hyperslab(SetOp::NotB, &endless).unwrap();
    assert_eq!(selection(&mut space), regular(&[axis(7, 4, 2, 2)]));
}
