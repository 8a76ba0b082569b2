//! Reads and writes of the host's datasets in which h5slab does the selecting and converting.
//!
//! Each goes through three stages, and may be left to the host at any: a glance that must cost next
//! to nothing, a look at the dataset and the arguments, and the transfer.

mod conversion;
mod described;
mod file;
mod gain;
mod glance;
mod hints;
mod known;
mod properties;
mod read;
mod stop;
#[cfg(preloaded)]
mod write;

pub use known::Known;
pub use read::read;
pub use stop::Reason;
#[cfg(preloaded)]
pub use stop::Stop;
#[cfg(preloaded)]
pub use write::write;

use super::error::quietly;
use super::id::Owned;
use super::lock::exclusively;
use super::{ffi, space};
use crate::abi::*;
use crate::failure::Cause;
use core::ffi::c_void;
use h5slab_engine::layout::Layout;
use h5slab_engine::space::Extent;
use known::Entry;
use stop::{Result, require};

/// Up to so many irregular runs are listed, in 8 to 24 bytes each.
const MOST_RUNS: u64 = 1 << 20;

/// The arguments of `H5Dread` or `H5Dwrite`.
#[repr(C)]
pub struct Call {
    pub dset: hid_t,
    pub mem_type: hid_t,
    pub mem_space: hid_t,
    pub file_space: hid_t,
    pub dxpl: hid_t,
    pub buf: *mut c_void,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Read,
    #[cfg(preloaded)]
    Write,
}

/// Runs `transfer`, unless a glance or the last such call says that this one is the host's. As in
/// the host's own calls, no other thread changes the dataset meanwhile.
#[inline(always)]
fn attempt(
    call: &Call,
    direction: Direction,
    transfer: impl FnOnce(&mut Entry, &mut file::Files, &Sides) -> Result<()>,
) -> Result<u64> {
    let (known, count) = (&ffi::learnt().datasets, glance::count(call)?);
    let hint = known.hints.of(call, direction);
    let is_new = hint.check(count)?;
    let in_turn = || {
        require(!call.buf.is_null(), Reason::Doubt)?;
        known.with(call.dset, |entry, files| {
            let sides = Sides::of(call)?;
            transfer(entry, files, &sides)?;
            Ok(sides.file.count() * super::datatype::size(call.mem_type)? as u64)
        })
    };
    let outcome = quietly(|| {
        glance::check(call, direction, count, is_new)?;
        exclusively(|| Ok(in_turn()))?
    });
    hint.note(count, &outcome);
    outcome
}

/// The two selections of a call.
struct Sides {
    /// The dataset's dataspace and extent, as they are now.
    whole: Owned,
    extent: Extent,
    file: Layout,
    memory: Layout,
}

impl Sides {
    fn of(call: &Call) -> Result<Self> {
        let whole = Owned::new(ffi::H5Dget_space(call.dset), "H5Dget_space")?;
        let extent = space::extent(whole.0)?;
        let file = match call.file_space {
            H5S_ALL => Layout::all(&extent),
            id => layout(id)?,
        };
        let memory = match call.mem_space {
            H5S_ALL => file.clone(),
            H5S_BLOCK if host_version() > (1, 12) => Layout::contiguous(file.count()),
            // The host drops or doubles an offset in memory, depending on the shapes.
            id if space::has_offset(id)? => return Err(Reason::Selection.into()),
            id => layout(id)?,
        };
        // What a dataspace from before the dataset grew means depends on the storage.
        require(file.dims() == extent.dims() && file.count() == memory.count(), Reason::Doubt)?;
        require(file.count() > 1, Reason::Tiny)?;
        Ok(Self { whole, extent, file, memory })
    }

    /// Whether the host finds that one is the other, moved.
    fn have_one_shape(&self, call: &Call) -> bool {
        let file = if call.file_space == H5S_ALL { self.whole.0 } else { call.file_space };
        match call.mem_space {
            _ if ffi::H5Sget_select_type(file) == H5S_SEL_POINTS => false,
            H5S_ALL => true,
            H5S_BLOCK => self.file.runs() == 1 && self.extent.rank() == 1,
            memory => ffi::H5Sselect_shape_same(file, memory) > 0,
        }
    }
}

fn layout(id: hid_t) -> Result<Layout> {
    space::layout_listing(id, MOST_RUNS).map_err(|failure| match failure.cause() {
        Cause::OutOfMemory => Reason::Selection.into(),
        _ => failure.into(),
    })
}

/// The major and the minor number.
fn host_version() -> (u32, u32) {
    let (mut major, mut minor) = (0, 0);
    // SAFETY: it writes three numbers.
    unsafe { ffi::H5get_libversion(&mut major, &mut minor, &mut 0) };
    (major, minor)
}
