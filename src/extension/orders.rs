//! Reads what a rank asks of an exchange: lists of parts or of boxes, and the options.

use super::abi::*;
use super::options::read_options;
use super::reduce::operation;
use crate::abi::{H5S_ALL, H5S_BLOCK, hid_t};
use crate::failure::{Failure, Result};
use crate::host::Host;
use crate::{Library, argument};
use h5slab_engine::exchange::{
    Elements, ExchangeError, MAX_ARRAYS, Order, Part, Patch, Reach, Rules,
};
use h5slab_engine::memory::TryGrow;
use h5slab_engine::notation::Notation;
use h5slab_engine::space::{Dataspace, MAX_RANK, Snapshot, SpaceError};
use std::sync::Arc;

/// Null, or as many items as it says, whose pointers lead to their arrays. The functions here are
/// unsafe for that, and because `options` must be null or as large as it says.
type List<T> = (*const T, usize);
type Options = *const h5slab_exchange_options_t;

const NAMES: [&str; 2] = ["have", "want"];

pub unsafe fn of_parts(lists: [List<h5slab_part_t>; 2], options: Options) -> Result<Order> {
    // SAFETY: the same contract.
    let mut order = unsafe { without_parts(options) }?;
    for (side, (list, count)) in lists.into_iter().enumerate().filter(|(_, list)| list.1 > 0) {
        // SAFETY: the same contract.
        let list = unsafe { argument::array(list, count, NAMES[side]) }?;
        for (index, given) in list.iter().enumerate() {
            order.parts[side].try_push(part(given).map_err(in_item(NAMES[side], index))?)?;
        }
    }
    Ok(order)
}

pub unsafe fn of_boxes(lists: [List<h5slab_box_t>; 2], options: Options) -> Result<Order> {
    // SAFETY: the same contract.
    unsafe {
        let mut order = without_parts(options)?;
        for (side, list) in lists.into_iter().enumerate() {
            order.parts[side] = fields(list, NAMES[side], |patch| patch.interior())?;
        }
        Ok(order)
    }
}

pub unsafe fn of_halo(list: List<h5slab_box_t>, options: Options) -> Result<Order> {
    // SAFETY: the same contract.
    unsafe {
        let mut order = without_parts(options)?;
        order.parts = [
            fields(list, "boxes", |patch| patch.interior())?,
            fields(list, "boxes", |patch| patch.ghosts())?,
        ];
        if order.rules.operation.is_some() {
            order.parts.reverse();
            order.rules.is_reversed = true;
        }
        Ok(order)
    }
}

unsafe fn without_parts(options: Options) -> Result<Order> {
    // SAFETY: the same contract.
    let h5slab_exchange_options_t { op, flags, .. } = unsafe { read_options(options) }?;
    if flags & !(H5SLAB_ALLOW_SHARED | H5SLAB_ALLOW_HOLES) != 0 {
        return Err(Failure::bad_value(format_args!(
            "flags is {flags}; it must be made of the H5SLAB_ALLOW_ values"
        )));
    }
    let rules = Rules {
        operation: (op != H5SLAB_OP_REPLACE).then(|| operation(op.into())).transpose()?,
        allows_shared: flags & H5SLAB_ALLOW_SHARED != 0,
        allows_holes: flags & H5SLAB_ALLOW_HOLES != 0,
        is_reversed: false,
    };
    Ok(Order { rules, ..Order::default() })
}

fn in_item(list: &str, index: usize) -> impl FnOnce(Failure) -> Failure {
    move |failure| failure.about(&Notation::current().item(list, index))
}

/// A part's selection in its array, and that in its memory.
pub(super) fn selections(space: hid_t, mem_space: hid_t) -> Result<(Snapshot, Snapshot)> {
    let global = Library::selection(space).map_err(|failure| failure.about("space"))?;
    let memory = match mem_space {
        H5S_ALL => global.clone(),
        H5S_BLOCK => Dataspace::simple(&[global.count()])?.snapshot()?.clone(),
        space => Library::selection(space).map_err(|failure| failure.about("mem_space"))?,
    };
    Ok((global, memory))
}

fn part(given: &h5slab_part_t) -> Result<Part> {
    let (global, memory) = selections(given.space, given.mem_space)?;
    let datatype = Library::datatype(given.type_).map_err(|failure| failure.about("type"))?.clone();
    Ok(Part {
        array: given.array as usize,
        elements: Elements::selected(&global, &memory)?,
        datatype,
    })
}

type Region = fn(&Patch) -> std::result::Result<Arc<Elements>, ExchangeError>;

/// A part for each field of each box.
unsafe fn fields(
    (mut next, count): List<h5slab_box_t>,
    name: &str,
    region: Region,
) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for index in 0..count {
        argument::buffer(next, name)?;
        let mut add = || {
            // SAFETY: the same contract.
            let given = unsafe { read_options(next) }?;
            let arrays = given.array as usize..given.array as usize + given.fields.max(1) as usize;
            if arrays.end > MAX_ARRAYS {
                return Err(ExchangeError::ArrayNumber(arrays.end - 1).into());
            }
            let datatype =
                Library::datatype(given.type_).map_err(|failure| failure.about("type"))?.clone();
            // SAFETY: the same contract.
            let elements = unsafe { elements_of(&given, region) }?;
            for array in arrays {
                parts.try_push(Part {
                    array,
                    elements: elements.clone(),
                    datatype: datatype.clone(),
                })?;
            }
            Ok(given.size)
        };
        next = next.wrapping_byte_add(add().map_err(in_item(name, index))?);
    }
    Ok(parts)
}

unsafe fn elements_of(given: &h5slab_box_t, region: Region) -> Result<Arc<Elements>> {
    let rank = given.rank;
    if rank > MAX_RANK {
        return Err(SpaceError::RankTooHigh(rank).into());
    }
    // SAFETY: the same contract.
    let (dims, [start, count, below, above], periodic, order) = unsafe {
        let lists = [given.start, given.count, given.width, given.width_above];
        (
            argument::array(given.dims, rank, "dims")?,
            lists.map(|list| argument::optional_array(list, rank)),
            argument::optional_array(given.periodic, rank),
            argument::optional_array(given.order, rank).unwrap_or_default(),
        )
    };
    let mut reaches = Vec::from_iter(dims.iter().enumerate().map(|(at, &size)| {
        let [start, below, above] =
            [start, below, above.or(below)].map(|it| it.map_or(0, |it| it[at]));
        let count = count.map_or(size.saturating_sub(start), |count| count[at]);
        let is_periodic = periodic.is_some_and(|periodic| periodic[at] != 0);
        Reach { size, start, count, below, above, is_periodic, list: None }
    }));
    if !given.columns.is_null() {
        let Some(reach) = reaches.get_mut(given.column_dimension as usize) else {
            return Err(Failure::bad_value(format_args!(
                "column_dimension must be one of the {rank} dimensions"
            )));
        };
        let places = reach.count.saturating_add(reach.below).saturating_add(reach.above);
        h5slab_engine::plan::check_size(places, size_of::<u64>())?;
        // SAFETY: the same contract.
        reach.list = unsafe { argument::optional_array(given.columns, places as usize) };
    }
    let order = &Vec::from_iter(order.iter().map(|&dimension| dimension as usize));
    Ok(region(&Patch { reaches: &reaches, order, has_corners: given.faces_only == 0 })?)
}
