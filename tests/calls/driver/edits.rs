//! The calls that make and change dataspaces. They ask nothing that would finish queued work.

use super::c::*;
use super::ids::Picked;
use super::space::{Cell, MOST_RANK, Slab, Space};
use super::unlimited::Unlimited;
use super::{Dice, World, succeeds};
use std::collections::BTreeSet;

const OPS: [H5S_seloper_t; 12] = {
    let (set, or, xor, notb) = (H5S_SELECT_SET, H5S_SELECT_OR, H5S_SELECT_XOR, H5S_SELECT_NOTB);
    [set, set, or, or, or, or, xor, xor, notb, H5S_SELECT_AND, H5S_SELECT_NOTA, H5S_SELECT_APPEND]
};

/// The dimensions of a space, or none for a bad id.
pub fn dims_of(space: &Picked<Space>) -> &[u64] {
    space.1.as_ref().map_or(&[], |space| &space.dims)
}

/// Sizes and maxima, and their model unless they are refused.
fn random_extent(dice: &mut Dice) -> (Vec<u64>, Vec<u64>, Option<Space>) {
    let rank = dice.pick(&[1, 2, 3, 1, 2, 3, 1, 2, 2, 3, 4, MOST_RANK, 0]);
    let mut room = if dice.one_in(16) { 6000 } else { dice.pick(&[40, 150, 500]) };
    let mut dims = Vec::from_iter((1..=rank).rev().map(|left| {
        let even = (room as f64).powf(1.0 / left as f64) as u64;
        let size = dice.within(1, room.min(2 * even));
        room /= size;
        size
    }));
    if rank > 0 && dice.one_in(30) {
        dims[dice.below(rank)] = 0;
    }
    let mut max_dims = dims.clone();
    if rank > 0 && dice.one_in(6) {
        max_dims[dice.below(rank)] = dice.pick(&[H5S_UNLIMITED, 9]);
    }
    trace!("extent {dims:?} up to {max_dims:?}");
    let fits = dims.iter().zip(&max_dims).all(|(size, most)| size <= most);
    let model = fits.then(|| Space::new(&dims, &max_dims));
    (dims, max_dims, model)
}

pub fn create(World { dice, spaces, .. }: &mut World) {
    if dice.one_in(20) {
        let class = dice.pick(&[H5S_SCALAR, H5S_NULL, H5S_SIMPLE, 3]);
        spaces.add(call!(H5Screate(class)), (class != 3).then(|| Space::without_dims(class)));
    } else {
        let (dims, max, model) = random_extent(dice);
        spaces.add(call!(H5Screate_simple(dims.len() as i32, dims.as_ptr(), max.as_ptr())), model);
    }
}

pub fn change_extent(World { dice, spaces, .. }: &mut World) {
    let (id, space) = spaces.pick(dice);
    let (status, extent, keeps_offset) = match dice.below(8) {
        0..4 => {
            let (dims, max, model) = random_extent(dice);
            let rank = dims.len() as i32;
            (call!(H5Sset_extent_simple(id, rank, dims.as_ptr(), max.as_ptr())), model, false)
        }
        4..7 => {
            let (other_id, other) = spaces.pick(dice);
            (call!(H5Sextent_copy(id, other_id)), other.as_deref().cloned(), true)
        }
        _ => (call!(H5Sset_extent_none(id)), Some(Space::without_dims(H5S_NULL)), false),
    };
    let changed = space.zip(extent).map(|(space, extent)| {
        let changed = space.with_extent_of(&extent);
        if keeps_offset { changed } else { Space { offset: [0; _], ..changed } }
    });
    spaces.update(id, status, changed);
}

fn select_slab(id: hid_t, op: H5S_seloper_t, slab: &Slab) -> herr_t {
    trace!("{id:#x} op {op} {slab:?}");
    let unless_ones = |values: &Cell| if *values == [1; _] { null() } else { values.as_ptr() };
    let (stride, block) = (unless_ones(&slab.stride), unless_ones(&slab.block));
    call!(H5Sselect_hyperslab(id, op, slab.start.as_ptr(), stride, slab.count.as_ptr(), block))
}

pub fn select_hyperslab(World { dice, spaces, .. }: &mut World) {
    let picked = spaces.pick(dice);
    let (slab, op) = (Slab::random(dice, dims_of(&picked)), dice.pick(&OPS));
    let (id, space) = picked;
    let changed = space.as_ref().and_then(|space| match Unlimited::new(&slab, space.rank()) {
        Some(unlimited) => unlimited.applied_to(space, op),
        None => space.combined(op, &slab.cells(space.rank())?),
    });
    let [start, stride, count, block] =
        [&slab.start, &slab.stride, &slab.count, &slab.block].map(|values| values.as_ptr());
    match dice.below(24) {
        0..20 => spaces.update(id, select_slab(id, op, &slab), changed),
        20..23 => {
            trace!("{id:#x} op {op} {slab:?}");
            spaces.add(call!(H5Scombine_hyperslab(id, op, start, stride, count, block)), changed);
        }
        _ => _ = succeeds(call!(H5Sselect_hyperslab(id, op, start, stride, null(), block)), false),
    }
}

/// Small boxes, enough of them for the library to merge them in batches.
pub fn select_many(World { dice, spaces, .. }: &mut World) {
    let (id, Some(space)) = spaces.pick(dice) else { return };
    let (mut space, mut noise) = ((*space).clone(), dice.noise());
    let ops = [(); 2].map(|()| dice.pick(&[H5S_SELECT_OR, H5S_SELECT_XOR, H5S_SELECT_NOTB]));
    if space.rank() == 0 || space.kind == H5S_SEL_POINTS || !(0..=600).contains(&space.count()) {
        return;
    }
    for _ in 0..dice.below(60) {
        let mut slab = Slab { start: [0; _], stride: [1; _], count: [1; _], block: [1; _] };
        for (d, &size) in space.dims.iter().enumerate() {
            slab.start[d] = noise.below(size);
            slab.block[d] = 1 + noise.below((size - slab.start[d]).min(3));
        }
        let op = ops[noise.below(2) as usize];
        succeeds(select_slab(id, op, &slab), true);
        space = space.combined(op, &slab.cells(space.rank()).unwrap()).unwrap();
    }
    spaces.update(id, 0, Some(space));
}

fn select_cells(id: hid_t, op: H5S_seloper_t, cells: &[Cell], rank: usize) -> herr_t {
    let flat = Vec::from_iter(cells.iter().flat_map(|cell| &cell[..rank]).copied());
    trace!("{id:#x} op {op} {flat:?}");
    call!(H5Sselect_elements(id, op, cells.len(), flat.as_ptr()))
}

fn random_cells(dice: &mut Dice, dims: &[u64], count: usize) -> Vec<Cell> {
    let mut noise = dice.noise();
    let cell = |_| std::array::from_fn(|d| dims.get(d).map_or(0, |&size| noise.below(size)));
    let mut cells = Vec::from_iter((0..count).map(cell));
    if dice.one_in(3) {
        cells.sort_unstable();
    }
    cells
}

pub fn select_points(World { dice, spaces, .. }: &mut World) {
    let picked = spaces.pick(dice);
    let (set, append, prepend) = (H5S_SELECT_SET, H5S_SELECT_APPEND, H5S_SELECT_PREPEND);
    let op = dice.pick(&[set, append, prepend, append, prepend, H5S_SELECT_OR]);
    let (dims, most) = (dims_of(&picked), dice.pick(&[4, 4, 30, 300]));
    let count = dice.below(most);
    let cells = random_cells(dice, dims, count);
    let status = select_cells(picked.0, op, &cells, dims.len());
    let changed = picked.1.filter(|space| space.rank() > 0 && op != H5S_SELECT_OR).map(|space| {
        let kept = if space.kind == H5S_SEL_POINTS && op != set { &space.cells[..] } else { &[] };
        let parts = if op == prepend { [&cells, kept] } else { [kept, &cells] };
        space.with(H5S_SEL_POINTS, parts.concat())
    });
    spaces.update(picked.0, status, changed);
}

pub fn select_all_or_none(World { dice, spaces, .. }: &mut World) {
    let (id, space) = spaces.pick(dice);
    if dice.one_in(2) {
        spaces.update(id, call!(H5Sselect_all(id)), space.map(|space| space.with_all()));
    } else {
        spaces.update(id, call!(H5Sselect_none(id)), space.map(|s| s.with(H5S_SEL_NONE, vec![])));
    }
}

/// A result that holds a whole extent may be "all" or a hyperslab.
fn with_kind_of(id: hid_t, model: Space) -> Space {
    let is_open = model.kind == H5S_SEL_ALL && call!(H5Sget_select_type(id)) == H5S_SEL_HYPERSLABS;
    if is_open { Space { kind: H5S_SEL_HYPERSLABS, ..model } } else { model }
}

pub fn combine(World { dice, spaces, .. }: &mut World) {
    let ((id, space), (other_id, other)) = (spaces.pick(dice), spaces.pick(dice));
    let op = dice.pick(&OPS[1..]);
    trace!("{id:#x} op {op} {other_id:#x}");
    let changed = space.zip(other).and_then(|(a, b)| {
        let are_sets = a.kind != H5S_SEL_POINTS && b.kind != H5S_SEL_POINTS;
        let fit = are_sets && a.rank() == b.rank() && a.rank() > 0 && op != H5S_SELECT_SET;
        fit.then(|| match b.unlimited {
            Some(unlimited) => unlimited.applied_to(&a, op),
            None => a.combined(op, &b.cells),
        })?
    });
    if dice.one_in(2) {
        let made = call!(H5Scombine_select(id, op, other_id));
        spaces.add(made, changed.map(|model| with_kind_of(made, model)));
    } else {
        let status = call!(H5Smodify_select(id, op, other_id));
        spaces.update(id, status, changed.map(|model| with_kind_of(id, model)));
    }
}

/// Sets the offset, moves the cells, or moves them far and brings them back with the offset.
pub fn shift(World { dice, spaces, .. }: &mut World) {
    let (id, space) = spaces.pick(dice);
    let (rank, way) = (space.as_ref().map_or(0, |space| space.rank()), dice.below(4));
    let mut by = [0; MOST_RANK];
    let far = [0, -1, -(1 << 32), -(1 << 62), i64::MIN];
    by[..rank].fill_with(|| dice.pick(if way == 3 { &far } else { &[0, 0, 1, -1, 2] }));
    trace!("{id:#x} by {by:?}");
    let mut space = space.as_deref().cloned();
    if way >= 2 {
        let moved = space.as_ref().and_then(|space| adjusted(space, by));
        spaces.update(id, call!(H5Sselect_adjust(id, by.as_ptr())), moved.clone());
        space = moved.or(space);
    }
    if way != 2 {
        let moved = space.filter(|_| rank > 0).map(|space| Space { offset: by, ..space });
        let offset = if by == [0; _] { null() } else { by.as_ptr() };
        spaces.update(id, call!(H5Soffset_simple(id, offset)), moved);
    }
}

fn adjusted(space: &Space, by: [i64; MOST_RANK]) -> Option<Space> {
    match space.kind {
        H5S_SEL_NONE => return None,
        H5S_SEL_ALL => return by.iter().all(|&by| by <= 0).then(|| space.clone()),
        _ => {}
    }
    let mut moved = space.bounded();
    for cell in &mut moved.cells {
        for (at, by) in cell.iter_mut().zip(by) {
            *at =
                u64::try_from(i128::from(*at) - i128::from(by)).ok().filter(|&at| at < u64::MAX)?;
        }
    }
    let Some(mut unlimited) = space.unlimited else { return Some(moved) };
    unlimited.slab.start = moved.cells[0];
    Some(space.with_unlimited(unlimited))
}

pub fn copy(World { dice, spaces, .. }: &mut World) {
    let (id, space) = spaces.pick(dice);
    trace!("from {id:#x}");
    match dice.below(4) {
        0 | 1 => _ = spaces.add(call!(H5Scopy(id)), space.as_deref().cloned()),
        2 => {
            let (to_id, to) = spaces.pick(dice);
            let copied = space.zip(to).and_then(|(from, to)| {
                let same_rank = from.rank() == to.rank();
                let offset = if same_rank { from.offset } else { [0; _] };
                let copied = match from.kind {
                    H5S_SEL_ALL => to.with_all(),
                    kind if same_rank || kind == H5S_SEL_NONE => to.with_selection_of(&from),
                    _ => return None,
                };
                Some(Space { offset, ..copied })
            });
            spaces.update(to_id, call!(H5Sselect_copy(to_id, id)), copied);
        }
        _ => {
            let mut size = 0;
            if !succeeds(call!(H5Sencode2(id, null_mut(), &mut size, H5P_DEFAULT)), space.is_some())
            {
                return;
            }
            let mut bytes = vec![0u8; size];
            let buffer = bytes.as_mut_ptr().cast();
            succeeds(call!(H5Sencode2(id, buffer, &mut size, H5P_DEFAULT)), true);
            succeeds(call!(h5slab_decode_space(buffer, dice.below(size))), false);
            let decoded = space.map(|space| Space { offset: [0; _], ..(*space).clone() });
            spaces.add(call!(h5slab_decode_space(buffer, size)), decoded);
        }
    }
}

pub fn project(world: &mut World) {
    let (src_id, src) = world.spaces.pick(&mut world.dice);
    let (window_id, window) = world.spaces.pick(&mut world.dice);
    let (dst_id, dst) = partner(world, &(src_id, src.clone()));
    trace!("{src_id:#x} onto {dst_id:#x} through {window_id:#x}");
    let made = call!(H5Sselect_project_intersection(src_id, dst_id, window_id));
    let model = src.zip(dst).zip(window).and_then(|((src, dst), window)| {
        (src.rank() == window.rank() && src.cells.len() == dst.cells.len()).then_some(())?;
        [&src, &dst, &window].iter().all(|space| space.unlimited.is_none()).then_some(())?;
        let window = BTreeSet::from_iter(window.places());
        let kept = src.places().zip(&dst.cells).filter(|(place, _)| window.contains(place));
        let cells = Vec::from_iter(kept.map(|(_, &cell)| cell));
        if dst.kind != H5S_SEL_ALL {
            return Some(dst.with(dst.kind, cells));
        }
        let is_all = !cells.is_empty() && cells == dst.cells;
        let kind = if is_all { H5S_SEL_ALL } else { H5S_SEL_HYPERSLABS };
        Some(with_kind_of(made, Space { offset: [0; _], ..dst.with(kind, cells) }))
    });
    world.spaces.add(made, model);
}

/// Most often a dataspace that selects as many elements as `other`.
pub fn partner(World { dice, spaces, .. }: &mut World, other: &Picked<Space>) -> Picked<Space> {
    let count = other.1.as_ref().map_or(0, |space| space.cells.len() as u64);
    let unlimited = other.1.as_ref().and_then(|space| space.unlimited);
    let (model, slabs) = match dice.below(8) {
        0 => return other.clone(),
        1 => return spaces.pick(dice),
        _ if unlimited.is_some() => look_alike(dice, other.1.as_ref().unwrap()),
        _ if count == 0 => return other.clone(),
        2..5 => lattice(dice, count),
        5 | 6 => runs(dice, count),
        _ => {
            let dims = [dice.within(1, 9), dice.within(1, count)];
            let cells = random_cells(dice, &dims, count as usize);
            (Space::new(&dims, &dims).with(H5S_SEL_POINTS, cells), vec![])
        }
    };
    trace!("extent {:?}", model.dims);
    let id = call!(H5Screate_simple(model.rank() as i32, model.dims.as_ptr(), null()));
    if model.kind == H5S_SEL_POINTS {
        succeeds(select_cells(id, H5S_SELECT_SET, &model.cells, model.rank()), true);
    }
    for (index, slab) in slabs.iter().enumerate() {
        succeeds(
            select_slab(id, if index == 0 { H5S_SELECT_SET } else { H5S_SELECT_OR }, slab),
            true,
        );
    }
    spaces.add(id, Some(model))
}

/// The unlimited selection of `space` from another start, and now and then with wider gaps.
fn look_alike(dice: &mut Dice, space: &Space) -> (Space, Vec<Slab>) {
    let mut slab = space.unlimited.unwrap().slab;
    slab.start[..space.rank()].fill_with(|| dice.within(0, 3));
    slab.stride[dice.below(space.rank())] += dice.within(0, 1);
    let unlimited = Unlimited::new(&slab, space.rank()).unwrap();
    (selecting(&space.dims, vec![]).with_unlimited(unlimited), vec![slab])
}

/// A regular selection of `count` elements.
fn lattice(dice: &mut Dice, mut count: u64) -> (Space, Vec<Slab>) {
    let (mut slab, mut dims) = (Slab::default(), vec![0; dice.within(1, 3) as usize]);
    for d in (0..dims.len()).rev() {
        let mut factor = |most: u64| {
            let divisors =
                Vec::from_iter((1..=count.min(most)).filter(|&n| count.is_multiple_of(n)));
            let factor = dice.pick(&divisors);
            count /= factor;
            factor
        };
        slab.block[d] = factor(600);
        slab.count[d] = if d == 0 { count } else { factor(600) };
        (slab.start[d], slab.stride[d]) = (dice.within(0, 1), slab.block[d] + dice.within(0, 2));
        let end = slab.start[d] + (slab.count[d] - 1) * slab.stride[d] + slab.block[d];
        dims[d] = end + dice.within(0, 1);
    }
    (selecting(&dims, slab.cells(dims.len()).unwrap()), vec![slab])
}

/// Uneven runs of `count` elements in all, to be ORed in any order.
fn runs(dice: &mut Dice, mut count: u64) -> (Space, Vec<Slab>) {
    let (mut noise, longest) = (dice.noise(), dice.pick(&[3, 20, 400]).max(count / 100));
    let (mut slabs, mut cells, mut end) = (vec![], vec![], 0);
    while count > 0 {
        let mut slab = Slab { start: [0; _], stride: [1; _], count: [1; _], block: [1; _] };
        (slab.start[0], slab.count[0]) =
            (end + noise.below(4), count.min(1 + noise.below(longest)));
        (end, count) = (slab.start[0] + slab.count[0], count - slab.count[0]);
        cells.extend(slab.cells(1).unwrap());
        slabs.push(slab);
    }
    match dice.below(3) {
        0 => {}
        1 => slabs.reverse(),
        _ => slabs.sort_by_cached_key(|_| noise.below(1000)),
    }
    (selecting(&[end], cells), slabs)
}

fn selecting(dims: &[u64], cells: Vec<Cell>) -> Space {
    let (dims, max_dims) = (dims.to_vec(), dims.to_vec());
    let (class, kind) = (H5S_SIMPLE, H5S_SEL_HYPERSLABS);
    Space { class, dims, max_dims, kind, cells, unlimited: None, offset: [0; _] }
}
