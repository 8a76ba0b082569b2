//! Reads and writes of the host's datasets in which h5slab does the selecting and converting.
//!
//! Each goes through three stages, and may be left to the host at any: a glance that must cost next
//! to nothing, a look at the dataset and the arguments, and the transfer.

mod conversion;
mod described;
mod file;
mod gain;
mod hints;
mod known;
mod properties;
mod read;
mod stop;
#[cfg(preloaded)]
mod write;

pub use known::Known;
pub use read::read;
pub use stop::{Reason, Stop};
#[cfg(preloaded)]
pub use write::write;

use super::error::quietly;
use super::id::Owned;
use super::lock::exclusively;
use super::{ffi, space};
use crate::abi::*;
use core::ffi::c_void;
use h5slab_engine::layout::Layout;
use h5slab_engine::space::Extent;
use known::Entry;
use stop::{Result, require};

/// With fewer elements, the host is done before h5slab has looked at the dataset.
const TINY: u64 = 64;
const H5S_PLIST: hid_t = 2;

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
    let (known, count) = (&ffi::learnt().datasets, call.count()?);
    require(count.is_none_or(|count| count >= TINY), Reason::Tiny)?;
    let hint = known.hints.of(call, direction);
    hint.check(count)?;
    let in_turn = || {
        require(!call.buf.is_null(), Reason::Doubt)?;
        known.with(call.dset, |entry, files| {
            let sides = Sides::of(call)?;
            transfer(entry, files, &sides)?;
            Ok(sides.file.count() * super::datatype::size(call.mem_type)? as u64)
        })
    };
    let outcome = quietly(|| {
        require(!call.is_plain_stretch(), Reason::NoGain)?;
        exclusively(|| Ok(in_turn()))?
    });
    hint.note(count, &outcome);
    outcome
}

impl Call {
    /// How many elements are selected, if a dataspace among the arguments says so.
    #[inline(always)]
    fn count(&self) -> Result<Option<u64>> {
        let space = match (self.file_space, self.mem_space) {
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
        Ok(Some(count as u64))
    }

    /// Whether the host will just pass the buffer to the system. The full look would say so too, but
    /// adds a tenth to a read of a megabyte.
    fn is_plain_stretch(&self) -> bool {
        let is_stretch = |id| id == H5S_ALL || id == H5S_BLOCK || space::is_one_run(id);
        is_stretch(self.file_space)
            && described::is_native(self.dset)
            && described::has_offset(self.dset)
            && is_stretch(self.mem_space)
            && ffi::H5Tequal(Owned(ffi::H5Dget_type(self.dset)).0, self.mem_type) > 0
    }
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
            id => space::layout(id)?,
        };
        require(file.count() >= TINY, Reason::Tiny)?;
        let memory = match call.mem_space {
            H5S_ALL => file.clone(),
            H5S_BLOCK => Layout::contiguous(file.count()),
            id => space::layout(id)?,
        };
        // What a dataspace from before the dataset grew means depends on the storage.
        require(file.dims() == extent.dims() && file.count() == memory.count(), Reason::Doubt)?;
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
