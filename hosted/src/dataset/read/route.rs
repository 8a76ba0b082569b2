//! Chooses who is to decode the chunks of a read, if h5slab is to take it at all.

use super::super::described::Chunks;
use super::super::gain::{self, Picoseconds, plus};
use super::super::host_version;
use super::super::stop::{Reason, Result, require};
use super::Read;
use super::filters::Filters;

pub enum Route<'a> {
    /// The host fetches them as they are stored.
    Stored(&'a Filters),
    /// The host reads them whole.
    Boxes,
}

/// The chunks that a read touches, at the most.
pub struct Touched {
    pub count: u64,
    pub bytes: u64,
    pub fit_cache: bool,
}

impl Touched {
    pub fn new(chunks: &Chunks, count: u64) -> Self {
        let bytes = count.saturating_mul(chunks.bytes as u64);
        Self { count, bytes, fit_cache: bytes <= chunks.cache_bytes as u64 }
    }
}

/// `may_be_cached` says that the host may have all of them at hand.
pub fn choose<'a>(
    read: &Read,
    chunks: &'a Chunks,
    touched: &Touched,
    may_be_cached: bool,
) -> Result<Route<'a>> {
    let is_plain = chunks.filters.as_ref().is_some_and(Filters::is_empty);
    let (mut gain, mut cost) = (in_selecting(read, chunks, touched), gain::START);
    // Of a plain chunk that its cache cannot hold, the host reads only the selected runs.
    if is_plain && chunks.bytes > chunks.cache_bytes {
        let unwanted = touched.bytes.saturating_sub(read.selected_bytes());
        gain = plus(gain, read.sides.file.runs(), gain::SYSTEM_CALL);
        cost = plus(cost, unwanted.saturating_add(touched.bytes), gain::BYTE_READ);
    }
    let why_not_stored = match &chunks.filters {
        None => Reason::Filter,
        Some(_) if may_be_cached => Reason::Cached,
        // Before 2.0, `H5Dread_chunk` writes as much as the file says that a chunk has, and for a plain
        // chunk no call tells how much that is.
        Some(_) if is_plain && host_version() < (2, 0) => Reason::NoGain,
        Some(filters) => {
            // What fits the host's cache may serve many reads, so each counts only for what it selects.
            let (decoded, per_chunk) = match touched.fit_cache {
                true => (read.selected_bytes(), gain::CACHED_CHUNK),
                false => (touched.bytes, gain::CHUNK),
            };
            gain = plus(gain, if is_plain { 0 } else { decoded }, gain::BYTE_INFLATED);
            require(plus(gain, touched.count, per_chunk) > cost, Reason::NoGain)?;
            return Ok(Route::Stored(filters));
        }
    };
    let cost = cost.saturating_add(gain::cost_of_boxes(touched.count, touched.bytes));
    require(gain > cost, why_not_stored).map(|()| Route::Boxes)
}

/// The host cuts the runs at the ends of the chunks' rows.
fn in_selecting(read: &Read, chunks: &Chunks, touched: &Touched) -> Picoseconds {
    let file = &read.sides.file;
    let rows = file.count() / chunks.dims.last().expect("chunks have a rank");
    let is_sorted = touched.count > 1 && !read.sides.have_one_shape(read.call);
    let gain = plus(read.gain, rows.saturating_sub(file.runs()), gain::RUN);
    plus(gain, if is_sorted { file.count() } else { 0 }, gain::ELEMENT_SORTED)
}
