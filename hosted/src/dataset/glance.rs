//! Finds the commonest calls that are the host's, with a few cheap calls of it. A dataset's first
//! full look takes up to 40 µs in a program that has pushed h5slab out of the CPU's caches.

use super::stop::{Reason, Result, Stop, require};
use super::{Call, Direction, described};
use crate::abi::*;
use crate::hosted::id::Owned;
use crate::hosted::{ffi, space};

/// With fewer elements, the host is done before h5slab has looked at the dataset.
const TINY: u64 = 64;
/// With fewer, a block is not worth a look until its dataset has been read again and again.
const SMALL: u64 = 4096;
/// A block with shorter rows is rather a series, which may cross many chunks.
const SHORTEST_ROW: u64 = 8;
const H5S_PLIST: hid_t = 2;

/// How many elements are selected, if a dataspace among the arguments says so.
#[inline(always)]
pub fn count(call: &Call) -> Result<Option<u64>> {
    let space = match (call.file_space, call.mem_space) {
        (H5S_ALL, H5S_ALL | H5S_BLOCK) => return Ok(None),
        (H5S_ALL, space) | (space, _) => space,
    };
    require(!(H5S_BLOCK..=H5S_PLIST).contains(&space), Reason::Selection)?;
    let count = ffi::H5Sget_select_npoints(space);
    // Checking the id first would cost a tiny read a tenth of its time. The host would refuse the
    // call too, and has run the program's error handler.
    if count < 0 && ffi::H5Eget_num(H5E_DEFAULT) > 0 {
        return Err(Stop::Reported);
    }
    require(count as u64 >= TINY, Reason::Tiny)?;
    Ok(Some(count as u64))
}

/// The host's error handler is off.
pub fn check(call: &Call, direction: Direction, count: Option<u64>, is_new: bool) -> Result<()> {
    require(described::is_native(call.dset), Reason::Connector)?;
    let whole = || ffi::H5Sget_select_npoints(Owned(ffi::H5Dget_space(call.dset)).0) as u64;
    let count = count.unwrap_or_else(whole);
    require(count >= TINY, Reason::Tiny)?;
    let unless_converted = match (direction == Direction::Read).then(|| shape(call.file_space)) {
        // The host passes the buffer to the system.
        Some(Shape::Run)
            if described::has_address(call.dset) && shape(call.mem_space) == Shape::Run =>
        {
            Reason::NoGain
        }
        Some(Shape::Run | Shape::Block) if is_new && count < SMALL => Reason::Small,
        Some(_) => return Ok(()),
        None => Reason::NoGain,
    };
    let stored = Owned(ffi::H5Dget_type(call.dset));
    require(ffi::H5Tequal(stored.0, call.mem_type) <= 0, unless_converted)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Run,
    Block,
    Other,
}

fn shape(id: hid_t) -> Shape {
    match id {
        H5S_ALL | H5S_BLOCK => Shape::Run,
        _ => match ffi::H5Sget_select_type(id) {
            H5S_SEL_ALL => Shape::Run,
            H5S_SEL_HYPERSLABS => shape_of_hyperslab(id).unwrap_or(Shape::Other),
            _ => Shape::Other,
        },
    }
}

fn shape_of_hyperslab(id: hid_t) -> Option<Shape> {
    let (extent, (first, last)) = (space::extent(id).ok()?, space::bounds(id).ok()?);
    let (mut spanned, mut in_bounds, mut row) = (0u64, 1u64, 0);
    for (axis, &dim) in extent.dims().iter().enumerate() {
        row = last[axis].checked_sub(first[axis])?.checked_add(1)?;
        spanned = spanned.checked_mul(dim)?.checked_add(row - 1)?;
        in_bounds = in_bounds.checked_mul(row)?;
    }
    match ffi::H5Sget_select_npoints(id) as u64 {
        count if count.checked_sub(1) == Some(spanned) => Some(Shape::Run),
        count => (count == in_bounds && row >= SHORTEST_ROW).then_some(Shape::Block),
    }
}
