//! What can be asked of a dataspace.

use super::c::*;
use super::space::{Cell, MOST_RANK, Slab, Space, product};
use super::{World, edits, succeeds};

const UNSET: u64 = 0xdead_beef;

fn check_summary(id: hid_t, space: &Space) {
    let rank = space.rank();
    assert_eq!(call!(H5Sget_select_type(id)), space.kind);
    assert_eq!(call!(H5Sget_select_npoints(id)), space.count());
    assert_eq!(call!(H5Sselect_valid(id)), space.positions().is_some().into());
    assert_eq!(call!(H5Sget_simple_extent_type(id)), space.class);
    assert_eq!(call!(H5Sget_simple_extent_npoints(id)), space.elements() as i64);

    let (mut one, mut other, mut offset) = (Cell::default(), Cell::default(), [0; MOST_RANK]);
    assert_eq!(call!(H5Sget_simple_extent_dims(id, &mut one[0], &mut other[0])), rank as i32);
    assert_eq!((&one[..rank], &other[..rank]), (&space.dims[..], &space.max_dims[..]));
    succeeds(call!(h5slab_get_offset(id, offset.as_mut_ptr())), true);
    assert_eq!(offset, space.offset);

    if space.kind == H5S_SEL_ALL && space.cells.is_empty() {
        return; // HDF5 gives bounds that mean nothing.
    }
    let (bounded, endless) = (space.bounded(), space.unlimited.map(|unlimited| unlimited.axis));
    let bounds = |d: usize| {
        let along = bounded.places().map(|place| place[d]);
        let last = if endless == Some(d) { H5S_UNLIMITED.into() } else { along.clone().max()? };
        Some((u64::try_from(along.min()?).ok()?, u64::try_from(last).ok()?))
    };
    let right = (0..MOST_RANK).map(bounds).collect::<Option<Vec<_>>>();
    if succeeds(
        call!(H5Sget_select_bounds(id, one.as_mut_ptr(), other.as_mut_ptr())),
        right.is_some(),
    ) {
        assert_eq!(Some(Vec::from_iter(one.into_iter().zip(other))), right);
    }
}

pub fn summary(World { dice, spaces, .. }: &mut World) {
    match spaces.pick(dice) {
        (id, Some(space)) => check_summary(id, &space),
        (id, None) => _ = succeeds(call!(H5Sget_select_npoints(id)), false),
    }
}

/// `count` points or blocks from `first` on, or as many as there are.
fn page(id: hid_t, space: &Space, first: u64, count: u64) -> Vec<u64> {
    let mut list = vec![UNSET; (2 * count as usize + 1) * space.rank()];
    let status = match space.kind {
        H5S_SEL_POINTS => call!(H5Sget_select_elem_pointlist(id, first, count, list.as_mut_ptr())),
        _ => call!(H5Sget_select_hyper_blocklist(id, first, count, list.as_mut_ptr())),
    };
    succeeds(status, true);
    list.truncate(list.iter().rposition(|&value| value != UNSET).map_or(0, |last| last + 1));
    list
}

/// Returns the list of points or blocks, and how many it holds.
pub fn check_contents(id: hid_t, space: &Space) -> (Vec<u64>, u64) {
    check_summary(id, space);
    if let Some(unlimited) = space.unlimited {
        unlimited.check_contents(id);
        return (vec![], 0);
    }
    let (points, blocks) = (H5Sget_select_elem_npoints, H5Sget_select_hyper_nblocks);
    let (points, blocks, rank) = (call!(points(id)), call!(blocks(id)), space.rank());
    let (has_points, has_blocks) = (space.kind == H5S_SEL_POINTS, space.kind == H5S_SEL_HYPERSLABS);
    assert_eq!((points >= 0, blocks >= 0), (has_points, has_blocks));
    let Ok(count) = u64::try_from(points.max(blocks)) else { return (vec![], 0) };
    let list = page(id, space, 0, count);
    if has_points {
        assert!(list.iter().eq(space.cells.iter().flat_map(|cell| &cell[..rank])), "{list:?}");
        return (list, count);
    }
    let block =
        |corners: &[u64]| product((0..rank).map(|d| (corners[d]..=corners[rank + d]).collect()));
    let mut cells = Vec::from_iter(list.chunks(2 * rank).flat_map(block));
    cells.sort();
    assert_eq!((list.len(), &cells), (2 * rank * count as usize, &space.cells));

    let is_regular = space.is_regular();
    assert_eq!(call!(H5Sis_regular_hyperslab(id)), is_regular.into());
    let (status, slab) = Slab::of(id);
    if succeeds(status, is_regular) {
        assert_eq!(slab.cells(rank).as_ref(), Some(&space.cells), "{slab:?}");
    }
    (list, count)
}

pub fn lists(World { dice, spaces, .. }: &mut World) {
    let (id, Some(space)) = spaces.pick(dice) else { return };
    let (list, count) = check_contents(id, &space);
    if count > 0 {
        let (first, length) = (dice.within(0, count + 1), dice.within(0, 5));
        let items = list.chunks(list.len() / count as usize).skip(first as usize);
        assert!(page(id, &space, first, length).iter().eq(items.take(length as usize).flatten()));
    }
}

/// The cells as seen from the first, with the last dimension first.
fn shape(space: &Space) -> impl Iterator<Item = [i128; MOST_RANK]> {
    space.cells.iter().map(|cell| {
        let mut steps =
            (0..space.rank()).rev().map(|d| cell[d] as i128 - space.cells[0][d] as i128);
        std::array::from_fn(|_| steps.next().unwrap_or(0))
    })
}

pub fn comparisons(world: &mut World) {
    let picked = world.spaces.pick(&mut world.dice);
    let ((other_id, other), (id, space)) = (edits::partner(world, &picked), picked);
    let same = call!(H5Sselect_shape_same(id, other_id));
    succeeds(same, space.is_some() && other.is_some());
    let Some((space, other)) = space.zip(other) else { return };
    let right = match (space.unlimited, other.unlimited) {
        (None, None) => shape(&space).eq(shape(&other)),
        (one, other) => one.zip(other).is_some_and(|(one, other)| one.has_shape_of(&other)),
    };
    assert_eq!(same, right.into());
    let extent = |space: &Space| (space.class, space.dims.clone(), space.max_dims.clone());
    assert_eq!(call!(H5Sextent_equal(id, other_id)), (extent(&space) == extent(&other)).into());
}

/// The queries that are answered without finishing queued work.
pub fn between_edits(world: &mut World) {
    let (id, Some(space)) = world.spaces.pick(&mut world.dice) else { return };
    assert_eq!(call!(H5Sget_select_npoints(id)), space.count());
    if space.kind == H5S_SEL_POINTS {
        let (first, count) = (world.dice.below(space.cells.len() + 2), world.dice.below(9));
        let right =
            space.cells.iter().skip(first).take(count).flat_map(|cell| &cell[..space.rank()]);
        assert!(page(id, &space, first as u64, count as u64).iter().eq(right));
    }
    let (mut low, mut high) = (Cell::default(), Cell::default());
    for (d, &size) in space.dims.iter().enumerate() {
        low[d] = world.dice.within(0, size);
        high[d] = low[d].saturating_add(world.dice.pick(&[0, 1, 3, size, u64::MAX]));
    }
    trace!("{id:#x} from {low:?} to {high:?}");
    let is_inside = |place: [i128; _]| {
        (0..MOST_RANK).all(|d| (low[d].into()..=high[d].into()).contains(&place[d]))
    };
    let meets = call!(H5Sselect_intersect_block(id, low.as_ptr(), high.as_ptr()));
    let right = match space.unlimited {
        Some(unlimited) => unlimited.meets(space.offset, low, high),
        None => space.places().any(is_inside),
    };
    assert_eq!(meets, right.into());
}
