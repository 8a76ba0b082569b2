//! Reads chunks. The calling thread has the host fetch each as it is stored, and any thread decodes it.

use super::super::described::Chunks;
use super::super::file::Files;
use super::super::stop::{Reason, Result, Stop, require};
use super::boxes::BoxReader;
use super::filters::{Filters, Scratch, Undecoded};
use super::kept::{Kept, Visit};
use super::route::{self, Route, Touched};
use super::{Read, Target, crew, make_way};
use crate::abi::hid_t;
use crate::failure::{Cause, Failure};
use crate::hosted::ffi;
use h5slab_engine::counter::{self, Counter};
use h5slab_engine::datatype::Kind;
use h5slab_engine::layout::ChunkPiece;
use h5slab_engine::notation::Notation;
use h5slab_engine::space::MAX_RANK;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Inflating takes about as long as copying so many times the bytes.
const INFLATING: u64 = 8;
/// The host makes up unwritten chunks faster than it finds that each is missing. It gets the whole
/// read if so many more are missing than are there.
const MOST_MISSING: i64 = 8;
/// So it does for one with more bytes, of which it would make up only what is selected.
const LARGEST_MISSING: usize = 16 << 20;

pub fn read(read: &Read, chunks: &Chunks, kept: &mut Kept, files: &mut Files) -> Result<()> {
    let file = files.of(read.call.dset)?;
    let split = read.split(&chunks.dims)?;
    let (touched, stamp) = (Touched::new(chunks, split.chunks_at_most()?), file.stamp());
    let visit = kept.begin_read(stamp, read.sides.file.bounds());
    let may_be_cached =
        touched.fit_cache && stamp.is_none() && (file.is_writable || visit != Visit::First);
    let Route::Stored(filters) = route::choose(read, chunks, &touched, may_be_cached)? else {
        let is_safe =
            takes_fill(read, chunks) || !file.is_writable && is_all_written(read, chunks)?;
        require(is_safe, Reason::Unwritten)?;
        return BoxReader::new(read, &chunks.dims)?.take_all(split);
    };
    require(!file.is_writable || flush(read.call.dset), Reason::Doubt)?;

    // Fresh memory is dear, and many a dataset is read only once.
    let keeps_parts =
        stamp.is_some() && (visit != Visit::First || touched.fit_cache && !filters.is_empty());
    let decoder = Decoder {
        chunks,
        filters,
        target: &read.target,
        keeps_parts,
        keeps_all: keeps_parts && touched.fit_cache && visit == Visit::Again,
        notation: Notation::current(),
        shelf: Mutex::new(Shelf { kept, spare: Vec::new() }),
    };
    let mut fetcher = Fetcher { read, decoder: &decoder, boxes: None, missing: 0 };
    // Handing a chunk to another core costs more than any work on it but inflating.
    let work = if filters.compresses() { touched.bytes.saturating_mul(INFLATING) } else { 0 };
    let jobs = split.filter_map(|piece| {
        piece.map_err(Stop::from).and_then(|piece| fetcher.fetch(piece)).transpose()
    });
    crew::share(crew::threads_for(touched.count, work), jobs, |scratch, job| {
        decoder.finish(job, scratch)
    })
}

/// Has the host write the dataset's changed chunks, which it keeps if that fails. Fetching one would
/// write it too, but drop it either way, with an error like that for a missing chunk.
fn flush(dset: hid_t) -> bool {
    let first = [0; MAX_RANK];
    // SAFETY: the origin has the highest rank.
    unsafe { ffi::H5Dget_chunk_info_by_coord(dset, first.as_ptr(), &mut 0, &mut 0, &mut 0) >= 0 }
}

/// `None` if the host does not find the chunk.
fn stored_bytes(dset: hid_t, origin: &[u64]) -> Option<u64> {
    let mut bytes = 0;
    // SAFETY: the origin has the dataset's rank.
    let status = unsafe { ffi::H5Dget_chunk_storage_size(dset, origin.as_ptr(), &mut bytes) };
    (status >= 0 && bytes > 0).then_some(bytes)
}

/// Whether an unwritten chunk reads as converted fill values. In converted records and strings, what
/// the host makes of them depends on its release and on its cache.
fn takes_fill(read: &Read, chunks: &Chunks) -> bool {
    let is_number = matches!(read.stored.innermost().class().kind(), Kind::Integer | Kind::Float);
    chunks.has_fill && (is_number || read.target.conversion.is_copy())
}

fn is_all_written(read: &Read, chunks: &Chunks) -> Result<bool> {
    for piece in read.split(&chunks.dims)? {
        if stored_bytes(read.call.dset, &piece?.origin).is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Job {
    piece: ChunkPiece,
    chunk: Chunk,
}

enum Chunk {
    /// With the filters that were skipped.
    Stored(Vec<u8>, u32),
    FromHost(Vec<u8>),
    Kept(Arc<Vec<u8>>),
}

/// The calling thread's part.
struct Fetcher<'a> {
    read: &'a Read<'a>,
    decoder: &'a Decoder<'a>,
    boxes: Option<BoxReader<'a>>,
    /// How many more chunks were missing than were there.
    missing: i64,
}

impl Fetcher<'_> {
    /// `None` if the chunk went straight into place.
    fn fetch(&mut self, piece: ChunkPiece) -> Result<Option<Job>> {
        let Decoder { chunks, filters, .. } = *self.decoder;
        // A plain chunk has a known size, and fetching it shows whether it is there.
        let size = match filters.is_empty() {
            true => Some(chunks.bytes as u64),
            false => stored_bytes(self.read.call.dset, &piece.origin),
        };
        let kept = size.and_then(|size| self.decoder.shelf().kept.get(&piece.origin, size));
        let chunk = match (kept, size) {
            (Some(kept), _) => Some(Chunk::Kept(kept)),
            (None, Some(size)) => self.stored(&piece, size)?,
            (None, None) => Some(self.missing(&piece)?),
        };
        self.missing -= 1;
        Ok(chunk.map(|chunk| Job { piece, chunk }))
    }

    fn stored(&mut self, piece: &ChunkPiece, size: u64) -> Result<Option<Chunk>> {
        let Decoder { chunks, filters, target, .. } = *self.decoder;
        let sizes = self.read.sides.extent.dims().iter().zip(&chunks.dims);
        let is_edge = sizes.zip(&piece.origin).any(|((&all, &size), &at)| all - at < size);
        if is_edge && chunks.has_unfiltered_edges && !filters.is_empty() {
            return self.by_host(piece).map(Some);
        }
        let (size, in_chunk) = (size as usize, &piece.in_chunk);
        let is_all =
            in_chunk.runs() == 1 && in_chunk.count() as usize * self.read.stored.size() == size;
        let place = target.stretch(piece).filter(|_| is_all && filters.is_empty());
        let mut bytes = if place.is_some() { Vec::new() } else { self.decoder.spare() };
        // Buffers change places while a chunk is decoded, so each has room for either form.
        let to = place.map_or_else(|| make_way(&mut bytes, size.max(chunks.bytes)), Ok)?;
        let (dset, origin) = (self.read.call.dset, piece.origin.as_ptr());
        let (mut skipped, mut found) = (0, size);
        // SAFETY: there is room for `size` bytes. Either that is the true size, or the host heeds it.
        if unsafe {
            ffi::h5slab_private_read_chunk(dset, origin, &mut skipped, to.cast(), &mut found)
        } < 0
        {
            self.decoder.shelf().spare.push(bytes);
            return self.missing(piece).map(Some);
        }
        if found != size {
            return Err(self.decoder.damaged(piece, "it does not have the size of a chunk"));
        }
        Ok(place.is_none().then(|| {
            // SAFETY: they have been read.
            unsafe { bytes.set_len(size) };
            Chunk::Stored(bytes, skipped)
        }))
    }

    /// The host gives fill values, or fails if it was not for want of a chunk that it gave none.
    fn missing(&mut self, piece: &ChunkPiece) -> Result<Chunk> {
        self.missing += 2;
        require(self.decoder.chunks.bytes <= LARGEST_MISSING, Reason::Unwritten)?;
        require(
            takes_fill(self.read, self.decoder.chunks) && self.missing <= MOST_MISSING,
            Reason::Unwritten,
        )?;
        self.by_host(piece)
    }

    fn by_host(&mut self, piece: &ChunkPiece) -> Result<Chunk> {
        let boxes = match &mut self.boxes {
            Some(boxes) => boxes,
            unset => unset.insert(BoxReader::new(self.read, &self.decoder.chunks.dims)?),
        };
        let mut bytes = self.decoder.spare();
        boxes.fetch(&piece.origin, &mut bytes)?;
        Ok(Chunk::FromHost(bytes))
    }
}

/// Any thread's part.
struct Decoder<'a> {
    chunks: &'a Chunks,
    filters: &'a Filters,
    target: &'a Target<'a>,
    /// Whether to keep the chunks of which the read takes only a part, and the others too.
    keeps_parts: bool,
    keeps_all: bool,
    /// That of the calling thread.
    notation: Notation,
    shelf: Mutex<Shelf<'a>>,
}

struct Shelf<'a> {
    kept: &'a mut Kept,
    /// Buffers that have served.
    spare: Vec<Vec<u8>>,
}

impl<'a> Decoder<'a> {
    fn shelf(&self) -> MutexGuard<'_, Shelf<'a>> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spare(&self) -> Vec<u8> {
        self.shelf().spare.pop().unwrap_or_default()
    }

    fn damaged(&self, piece: &ChunkPiece, fault: &str) -> Stop {
        let origin = self.notation.element(&piece.origin);
        let message = format_args!("the chunk that starts at {origin} is damaged: {fault}");
        Stop::Failed(Failure::new(Cause::Damaged, message))
    }

    fn finish(&self, Job { piece, chunk }: Job, scratch: &mut Scratch) -> Result<()> {
        let (mut bytes, stored_bytes) = match chunk {
            Chunk::Kept(bytes) => return self.target.take(&piece, &bytes, 0),
            Chunk::FromHost(bytes) => (bytes, None),
            Chunk::Stored(mut bytes, skipped) => {
                let stored_bytes = bytes.len() as u64;
                let decoded = self.filters.undo(skipped, self.chunks.bytes, &mut bytes, scratch);
                decoded.map_err(|error| match error {
                    Undecoded::Damaged(fault) => self.damaged(&piece, fault),
                    Undecoded::OutOfMemory => Reason::Doubt.into(),
                })?;
                counter::add(Counter::ChunksDecoded, (!self.filters.is_empty()).into());
                (bytes, Some(stored_bytes))
            }
        };
        self.target.take(&piece, &bytes, 0)?;
        let mut shelf = self.shelf();
        let is_wanted = self.keeps_all || self.keeps_parts && !piece.is_whole;
        if let Some(stored_bytes) = stored_bytes.filter(|_| is_wanted) {
            bytes = shelf.kept.put(&piece.origin, stored_bytes, bytes, self.chunks.cache_bytes);
        }
        shelf.spare.push(bytes);
        Ok(())
    }
}
