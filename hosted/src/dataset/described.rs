//! What never changes about a dataset: its type, and how it is stored.

use super::read::Filters;
use super::stop::Reason;
use crate::abi::hid_t;
use crate::failure::{Cause, Failure, Result};
use crate::hosted::id::{Owned, succeeded};
use crate::hosted::{datatype, ffi};
use core::ffi::c_int;
use h5slab_engine::datatype::{Datatype, Kind};
use h5slab_engine::space::MAX_RANK;
use smallvec::SmallVec;

const CONTIGUOUS: c_int = 1;
const CHUNKED: c_int = 2;
const DONT_FILTER_PARTIAL_CHUNKS: u32 = 2;
const FILL_TIME_NEVER: c_int = 1;
const FILL_VALUE_UNDEFINED: c_int = 0;

pub type Dims = SmallVec<[u64; 4]>;

pub struct Described {
    pub datatype: Datatype,
    /// `None` for contiguous storage.
    pub chunks: Option<Chunks>,
}

pub struct Chunks {
    pub dims: Dims,
    /// Of one chunk, once it is decoded.
    pub bytes: usize,
    /// `None` if h5slab lacks one of them.
    pub filters: Option<Filters>,
    pub has_unfiltered_edges: bool,
    /// Whether an unwritten chunk reads as fill values. Otherwise the host leaves the buffer alone.
    pub has_fill: bool,
    /// The size of the dataset's chunk cache.
    pub cache_bytes: usize,
}

impl Described {
    /// Of a dataset of the native connector. The inner error is why it will always be the host's.
    pub fn of(dset: hid_t) -> Result<std::result::Result<Self, Reason>> {
        let datatype = match datatype::import(Owned::new(ffi::H5Dget_type(dset), "H5Dget_type")?.0)
        {
            Ok(datatype) => datatype,
            Err(failure) if failure.cause() == Cause::OutOfMemory => return Err(failure),
            Err(_) => return Ok(Err(Reason::Types)),
        };
        if datatype.holds_pointers() || datatype.holds(Kind::Reference) {
            return Ok(Err(Reason::Pointers));
        }
        if has_address(dset) {
            return Ok(Ok(Self { datatype, chunks: None }));
        }
        let list = Owned::new(ffi::H5Dget_create_plist(dset), "H5Dget_create_plist")?;
        Ok(match ffi::H5Pget_layout(list.0) {
            CONTIGUOUS if ffi::H5Pget_external_count(list.0) == 0 => {
                Ok(Self { datatype, chunks: None })
            }
            CHUNKED => Ok(Self { chunks: Some(Chunks::of(dset, list.0, &datatype)?), datatype }),
            _ => Err(Reason::Storage),
        })
    }
}

/// Only contiguous storage has one, and asking costs far less than a creation property list.
pub fn has_address(dset: hid_t) -> bool {
    ffi::H5Dget_offset(dset) != u64::MAX
}

pub fn is_native(dset: hid_t) -> bool {
    let mut name = [0u8; 8];
    // SAFETY: the host writes at most that many bytes.
    let length = unsafe { ffi::H5VLget_connector_name(dset, name.as_mut_ptr().cast(), name.len()) };
    length == 6 && name.starts_with(b"native")
}

impl Chunks {
    fn of(dset: hid_t, creation: hid_t, datatype: &Datatype) -> Result<Self> {
        let access = Owned::new(ffi::H5Dget_access_plist(dset), "H5Dget_access_plist")?;
        let (mut dims, mut options, mut cache_bytes) = ([0; MAX_RANK], 0, 0);
        let (mut fill_time, mut fill_value) = (0, 0);
        // SAFETY: there is room for the highest rank.
        let rank = unsafe {
            let statuses = [
                ffi::H5Pget_chunk_opts(creation, &mut options),
                ffi::H5Pget_fill_time(creation, &mut fill_time),
                ffi::H5Pfill_value_defined(creation, &mut fill_value),
                ffi::H5Pget_chunk_cache(access.0, &mut 0, &mut cache_bytes, &mut 0.0),
            ];
            statuses.into_iter().try_for_each(|status| succeeded(status, "H5Pget").map(drop))?;
            let rank = ffi::H5Pget_chunk(creation, MAX_RANK as c_int, dims.as_mut_ptr());
            succeeded(rank, "H5Pget_chunk")? as usize
        };
        let dims = Dims::from_slice(&dims[..rank.min(MAX_RANK)]);
        let bytes = dims.iter().try_fold(datatype.size(), |bytes, &size| {
            bytes.checked_mul(size as usize).filter(|&bytes| bytes <= isize::MAX as usize / 4)
        });
        Ok(Self {
            dims,
            bytes: bytes.ok_or_else(|| Failure::bad_value("the chunks are too large"))?,
            filters: Filters::of(creation),
            has_unfiltered_edges: options & DONT_FILTER_PARTIAL_CHUNKS != 0,
            has_fill: fill_time != FILL_TIME_NEVER && fill_value != FILL_VALUE_UNDEFINED,
            cache_bytes,
        })
    }
}
