//! A dataset's decoded chunks, kept for later reads as the host's chunk cache would keep them.

use super::super::described::Dims;
use super::super::file::Stamp;
use h5slab_engine::memory::with_room;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::Arc;

/// What keeping a chunk takes beside its bytes.
const BOOKKEEPING_BYTES: usize = 256;

#[derive(Default)]
pub struct Kept {
    /// By their origins.
    chunks: HashMap<Dims, Chunk, BuildHasherDefault<DefaultHasher>>,
    /// The origins by the time of their last use.
    by_use: BTreeMap<u64, Dims>,
    bytes: usize,
    /// The file's, when they were read.
    stamp: Option<Stamp>,
    /// It counts uses. Those after `read_began` are by the current read.
    clock: u64,
    read_began: u64,
    /// The lowest and highest offset of the last read.
    last_bounds: Option<Range<u64>>,
}

/// How a read relates to the dataset's last one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    First,
    Elsewhere,
    Again,
}

struct Chunk {
    decoded: Arc<Vec<u8>>,
    stored_bytes: u64,
    used: u64,
}

fn weight(decoded: &Vec<u8>) -> usize {
    decoded.capacity() + BOOKKEEPING_BYTES
}

impl Kept {
    /// Forgets all chunks unless the file is sure to be as it was.
    pub fn begin_read(&mut self, stamp: Option<Stamp>, bounds: Range<u64>) -> Visit {
        let visit = match &self.last_bounds {
            None => Visit::First,
            Some(last) if last.start < bounds.end && bounds.start < last.end => Visit::Again,
            Some(_) => Visit::Elsewhere,
        };
        if stamp.is_none() || stamp != self.stamp {
            *self = Self { stamp, ..Self::default() };
        }
        (self.read_began, self.last_bounds) = (self.clock, Some(bounds));
        visit
    }

    /// A chunk whose size in the file differs is another: the host has learnt that it has moved.
    pub fn get(&mut self, origin: &[u64], stored_bytes: u64) -> Option<Arc<Vec<u8>>> {
        let chunk = self.chunks.get_mut(origin)?;
        let key = self.by_use.remove(&chunk.used).expect("each chunk has a use");
        if chunk.stored_bytes != stored_bytes {
            self.bytes -= weight(&chunk.decoded);
            self.chunks.remove(origin);
            return None;
        }
        self.clock += 1;
        chunk.used = self.clock;
        self.by_use.insert(self.clock, key);
        Some(chunk.decoded.clone())
    }

    /// Gives back a buffer: this one if there is no room, or else any that has made room. Chunks of
    /// the current read stay, so that a sweep over more than fit still finds some the next time.
    pub fn put(
        &mut self,
        origin: &[u64],
        stored_bytes: u64,
        decoded: Vec<u8>,
        room: usize,
    ) -> Vec<u8> {
        let mut freed = Vec::new();
        if weight(&decoded) > room || with_room(&mut self.chunks).is_err() {
            return decoded;
        }
        while self.bytes + weight(&decoded) > room {
            let oldest =
                self.by_use.first_entry().filter(|oldest| *oldest.key() <= self.read_began);
            let Some(oldest) = oldest else { return decoded };
            let chunk = self.chunks.remove(&oldest.remove()).expect("each use has a chunk");
            self.bytes -= weight(&chunk.decoded);
            freed = Arc::into_inner(chunk.decoded).unwrap_or_default();
        }
        (self.bytes, self.clock) = (self.bytes + weight(&decoded), self.clock + 1);
        self.by_use.insert(self.clock, origin.into());
        let chunk = Chunk { decoded: Arc::new(decoded), stored_bytes, used: self.clock };
        self.chunks.insert(origin.into(), chunk);
        freed
    }
}
