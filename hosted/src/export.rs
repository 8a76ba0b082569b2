//! Makes dataspaces of the host's.

use super::id::{Owned, succeeded};
use super::{ffi, space};
use crate::abi::{H5S_SELECT_OR, H5S_SELECT_SET};
use crate::failure::Result;
use h5slab_engine::space::{Extent, Selection, Snapshot};

/// One with everything selected, or a scalar if there are no `dims`.
pub fn extent(dims: &[u64]) -> Result<Owned> {
    // The host would accept an extent whose count overflows.
    let rank = Extent::new(dims, None)?.rank();
    // SAFETY: `dims` has `rank` values.
    let id = unsafe { ffi::H5Screate_simple(rank as _, dims.as_ptr(), std::ptr::null()) };
    Owned::new(id, "H5Screate_simple")
}

/// `wanted` has no offset.
pub fn selection(wanted: &Snapshot) -> Result<Owned> {
    let dims = wanted.extent().dims();
    if matches!(wanted.selection(), Selection::Regular(_) | Selection::Irregular(_)) {
        return hyperslabs(wanted);
    }
    let made = extent(dims)?;
    let status = match wanted.selection() {
        Selection::None => ffi::H5Sselect_none(made.0),
        // SAFETY: the list has that many points of the extent's rank.
        Selection::Points(list) => unsafe {
            ffi::H5Sselect_elements(made.0, H5S_SELECT_SET, list.len() / dims.len(), list.as_ptr())
        },
        _ => 0,
    };
    succeeded(status, "selection").map(|_| made)
}

/// The host copies a union each time that it grows, so unions of equal size are joined.
fn hyperslabs(wanted: &Snapshot) -> Result<Owned> {
    let (mut unions, mut slabs) = (Vec::<Owned>::new(), 0u64);
    let join = |earlier: Owned, later: Owned| {
        let status = ffi::H5Smodify_select(earlier.0, H5S_SELECT_OR, later.0);
        succeeded(status, "H5Smodify_select").map(|_| earlier)
    };
    wanted.each_hyperslab(false, |axes| {
        let mut union = extent(wanted.extent().dims())?;
        space::select(union.0, axes)?;
        for _ in 0..slabs.trailing_ones() {
            union = join(unions.pop().expect("each bit has a union"), union)?;
        }
        unions.push(union);
        slabs += 1;
        Result::Ok(())
    })?;
    let last = unions.pop().expect("a hyperslab is not empty");
    unions.into_iter().try_rfold(last, |later, earlier| join(earlier, later))
}
