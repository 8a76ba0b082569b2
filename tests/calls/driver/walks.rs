//! The calls that list a selection's elements in their order.

use super::c::*;
use super::space::{position, product};
use super::{World, closure, op_data, succeeds};
use std::slice;

/// A selection iterator.
#[derive(Clone)]
pub struct Walker {
    /// Those still to come.
    positions: Vec<u64>,
    size: u64,
    flags: u32,
}

/// Takes a cell, and a run's length or a box's shape.
type Visit<'a> = dyn FnMut(*const u64, *const u64) + 'a;

unsafe extern "C" fn visit_box(start: *const u64, count: *const u64, data: *mut c_void) -> herr_t {
    // SAFETY: `by_callback` passes a `Visit`.
    unsafe { closure::<Visit>(data)(start, count) };
    0
}

unsafe extern "C" fn visit_run(start: *mut u64, length: u64, data: *mut c_void) -> herr_t {
    // SAFETY: the same data.
    unsafe { visit_box(start, &length, data) }
}

unsafe extern "C" fn visit_element(
    element: *mut c_void,
    _: hid_t,
    _: u32,
    cell: *const u64,
    data: *mut c_void,
) -> herr_t {
    // SAFETY: the same data.
    unsafe { visit_box(cell, &(element.addr() as u64), data) }
}

fn runs(positions: &[u64]) -> impl Iterator<Item = &[u64]> {
    positions.chunk_by(|a, b| a + 1 == *b)
}

pub fn by_callback(World { dice, spaces, .. }: &mut World) {
    let (id, space) = spaces.pick(dice);
    let right = space.as_ref().and_then(|space| space.positions());
    let has_extent = space.as_ref().is_some_and(|space| space.has_extent());
    let dims = space.as_ref().map_or(&[][..], |space| &space.dims);
    let (way, mut seen, mut calls) = (dice.below(3), vec![], 0);
    let mut array = vec![0u8; dims.iter().product::<u64>() as usize];
    let array = array.as_mut_ptr();
    let mut visit: &mut Visit = &mut |start, more| {
        // SAFETY: the library gives a value for each dimension, or one number as `more`.
        let read = |values, count| unsafe { slice::from_raw_parts(values, count) };
        let start = read(start, dims.len());
        let first = position(start, dims);
        match way {
            0 => seen.extend(first..first + read(more, 1)[0]),
            1 => {
                let axes = start.iter().zip(read(more, dims.len()));
                let cells = product(axes.map(|(&at, &count)| (at..at + count).collect()));
                seen.extend(cells.iter().map(|cell| position(cell, dims)));
            }
            _ => {
                assert_eq!(read(more, 1)[0], array.addr() as u64 + first);
                seen.push(first);
            }
        }
        calls += 1;
    };
    let data = op_data(&mut visit);
    let status = match way {
        0 => call!(H5Sselect_iterate(id, Some(visit_run), data)),
        1 => call!(h5slab_select_boxes(id, Some(visit_box), data)),
        _ => call!(H5Diterate(array.cast(), H5T_STD_U8LE_g, id, Some(visit_element), data)),
    };
    succeeds(status, right.is_some() && (way < 2 || has_extent));
    assert_eq!(seen, right.clone().unwrap_or_default());
    assert!(way != 0 || calls == runs(&seen).count());

    let mut first = u64::MAX;
    let is_one_run = call!(h5slab_select_contiguous(id, &mut first));
    if succeeds(is_one_run, right.is_some()) {
        assert_eq!(is_one_run, (runs(&seen).count() <= 1).into());
        assert_eq!(first, if is_one_run == 1 { *seen.first().unwrap_or(&0) } else { u64::MAX });
    }
}

pub fn by_iterator(World { dice, spaces, iterators, .. }: &mut World) {
    let ((space_id, space), (id, walker)) = (spaces.pick(dice), iterators.pick(dice));
    let positions = |size: u64| {
        let fits = |at: &u64| (at + 1).checked_mul(size).is_some();
        space?.positions_in_any_row().filter(|all| all.iter().all(fits))
    };
    match dice.below(6) {
        0 | 1 => {
            let (size, flags) = (dice.within(0, 12), dice.within(0, 4) as u32);
            let positions = positions(size).filter(|_| size > 0 && flags < 4);
            let made = call!(H5Ssel_iter_create(space_id, size as usize, flags));
            iterators.add(made, positions.map(|positions| Walker { positions, size, flags }));
        }
        2 => {
            let reset =
                walker.and_then(|old| Some(Walker { positions: positions(old.size)?, ..*old }));
            iterators.update(id, call!(H5Ssel_iter_reset(id, space_id)), reset);
        }
        _ => {
            let (most_runs, most) =
                (dice.pick(&[1, 3, 40, 0]), dice.pick(&[1, 5, 70, usize::MAX, 0]));
            let (mut offsets, mut lengths) = (vec![0; most_runs + 1], vec![0; most_runs + 1]);
            let (mut listed, mut elements) = (0, 0);
            let (off, len) = (offsets.as_mut_ptr(), lengths.as_mut_ptr());
            let status = call!(H5Ssel_iter_get_seq_list(
                id,
                most_runs,
                most,
                &mut listed,
                &mut elements,
                off,
                len
            ));
            let after = walker.map(|walker| {
                let Walker { ref positions, size, flags } = *walker;
                let mut next = &positions[..most.min(positions.len())];
                if flags & H5S_SEL_ITER_GET_SEQ_LIST_SORTED != 0 {
                    next = next.chunk_by(|a, b| a < b).next().unwrap_or_default();
                }
                let right = Vec::from_iter(runs(next).take(most_runs));
                let mut bytes = Vec::from_iter(
                    right.iter().map(|run| (run[0] * size, run.len() * size as usize)),
                );
                bytes.resize(most_runs + 1, (0, 0));
                assert_eq!(Vec::from_iter(offsets.into_iter().zip(lengths)), bytes);
                assert_eq!((listed, elements), (right.len(), right.concat().len()));
                Walker { positions: positions[elements..].to_vec(), size, flags }
            });
            iterators.update(id, status, after);
        }
    }
}
