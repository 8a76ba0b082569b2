//! A stream to packed elements of its own type. Nothing in it is trusted.

use super::shape::{Found, ShapeId, Walk};
use super::{CHECKSUM_BYTES, Header, Result, SerialError};
use crate::convert::handle::{Handle, Items, NO_ITEMS};
use crate::datatype::Datatype;
use crate::memory::{TryGrow, vec_for};
use crate::wire::number;
use crc32fast::Hasher;
use smallvec::SmallVec;
use std::ptr::null_mut;

/// A decoded type takes many times the bytes of its encoding, which may be this part of the limit.
const LIMIT_PER_HEADER_BYTE: usize = 16;
const HEADER_BYTES_ALWAYS_ALLOWED: usize = 64 << 10;

/// Reads a stream piece by piece, and holds its elements.
pub struct Decoder {
    count: u64,
    target: Datatype,
    limit: usize,
    header: Vec<u8>,
    values: Option<Values>,
    checksum: SmallVec<[u8; CHECKSUM_BYTES]>,
    used: u64,
}

// SAFETY: its pointers lead to memory that it owns.
unsafe impl Send for Decoder {}

impl Decoder {
    /// For `count` elements that will be converted to `target`. They and their converted copies may
    /// take `limit` bytes.
    pub fn new(count: u64, target: Datatype, limit: usize) -> Self {
        let (header, checksum) = (Vec::new(), SmallVec::new());
        Self { count, target, limit, header, values: None, checksum, used: 0 }
    }

    pub fn target(&self) -> &Datatype {
        &self.target
    }

    /// How many bytes it has used, and the size of the stream if that is known yet.
    pub fn progress(&self) -> (u64, Option<u64>) {
        (self.used, self.values.as_ref().map(|values| values.header.size))
    }

    /// Once the stream has ended and is found sound: its type, and where its elements lie packed.
    pub fn elements(&self) -> Option<(&Datatype, *const u8)> {
        let values = self.values.as_ref().filter(|values| values.header.size == self.used)?;
        Some((&values.header.datatype, values.elements.cast_const()))
    }

    /// Takes the stream's next bytes, and returns how many: all, unless it ends first. After a
    /// failure the decoder is of no more use.
    pub fn read(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut rest = bytes;
        self.read_some(&mut rest).inspect_err(|_| self.values = None)?;
        self.used += (bytes.len() - rest.len()) as u64;
        Ok(bytes.len() - rest.len())
    }

    fn read_some(&mut self, rest: &mut &[u8]) -> Result<()> {
        while self.values.is_none() && !rest.is_empty() {
            let length = Header::length(&self.header)?;
            if length > (self.limit / LIMIT_PER_HEADER_BYTE).max(HEADER_BYTES_ALWAYS_ALLOWED) {
                return Err(SerialError::OverLimit(self.limit));
            }
            let more = take(rest, (length - self.header.len()) as u64);
            self.header.make_room(more.len())?;
            self.header.extend_from_slice(more);
            if let Some(header) = Header::read(&self.header)? {
                if header.count != self.count {
                    return Err(SerialError::Count { found: header.count, wanted: self.count });
                }
                self.values = Some(Values::new(header, length, &self.target, self.limit)?);
            }
        }
        let Some(values) = &mut self.values else { return Ok(()) };
        values.read(take(rest, values.left))?;
        self.checksum.extend_from_slice(take(rest, (CHECKSUM_BYTES - self.checksum.len()) as u64));
        let is_whole = self.checksum.len() == CHECKSUM_BYTES;
        if is_whole && number(&self.checksum) != values.checksum.clone().finalize().into() {
            return Err(SerialError::Damaged("its values do not match their checksum"));
        }
        Ok(())
    }
}

/// Splits at most `most` bytes off the start.
fn take<'a>(bytes: &mut &'a [u8], most: u64) -> &'a [u8] {
    let (taken, rest) = bytes.split_at(most.min(bytes.len() as u64) as usize);
    *bytes = rest;
    taken
}

/// What the next bytes are.
#[derive(Clone, Copy)]
enum Awaited {
    Part,
    Bytes {
        to: *mut u8,
        len: usize,
        is_text: bool,
    },
    /// More of the length of a sequence of `item`, or else of a string.
    Length {
        handle: *mut u8,
        item: Option<ShapeId>,
        value: u64,
        shift: u32,
    },
}

struct Values {
    header: Header,
    elements: *mut u8,
    arena: Arena,
    walk: Walk,
    awaited: Awaited,
    /// The bytes of values that are still to come.
    left: u64,
    checksum: Hasher,
}

const PAST_THE_END: SerialError = SerialError::Damaged("its values run past its end");

impl Values {
    fn new(header: Header, length: usize, target: &Datatype, limit: usize) -> Result<Self> {
        let (walk, count) = (Walk::new(&header.datatype, Some(target))?, header.count);
        let (left, checksum) = (header.size - (length + CHECKSUM_BYTES) as u64, Hasher::new());
        let arena = Arena { blocks: Vec::new(), free: null_mut(), room: 0, spent: 0, limit };
        let (elements, awaited) = (null_mut(), Awaited::Part);
        let mut values = Self { header, elements, arena, walk, awaited, left, checksum };
        values.elements = values.enter(values.walk.root(), count)?;
        Ok(values)
    }

    /// Makes room for `count` elements, which are the next to be read.
    fn enter(&mut self, id: ShapeId, count: u64) -> Result<*mut u8> {
        let shape = self.walk.shape(id);
        if count.saturating_mul(shape.least as u64) > self.left {
            return Err(PAST_THE_END);
        }
        self.arena.spend(count, shape.cost)?;
        let bytes = count as usize * shape.size;
        let start = self.arena.allocate(bytes)?;
        if !shape.is_plain() {
            // SAFETY: they are the arena's. The stream has no bytes for the gaps.
            unsafe { start.write_bytes(0, bytes) };
        }
        self.walk.enter(id, start, count as usize);
        Ok(start)
    }

    /// `bytes` are no more than are left.
    fn read(&mut self, mut bytes: &[u8]) -> Result<()> {
        self.checksum.update(bytes);
        loop {
            self.awaited = match self.awaited {
                Awaited::Part => {
                    let length =
                        |handle, item| Awaited::Length { handle, item, value: 0, shift: 0 };
                    match self.walk.next() {
                        Some((to, Found::Bytes(len))) => Awaited::Bytes { to, len, is_text: false },
                        Some((handle, Found::Text)) => length(handle, None),
                        Some((handle, Found::Sequence(item))) => length(handle, Some(item)),
                        None if self.left == 0 => return Ok(()),
                        None => return Err(SerialError::Damaged("its values end before it does")),
                    }
                }
                Awaited::Bytes { len: 0, .. } => Awaited::Part,
                _ if self.left == 0 => return Err(PAST_THE_END),
                _ if bytes.is_empty() => return Ok(()),
                Awaited::Bytes { to, len, is_text } => {
                    let part = take(&mut bytes, len as u64);
                    if is_text && part.contains(&0) {
                        return Err(SerialError::Damaged("a string holds a zero byte"));
                    }
                    self.left -= part.len() as u64;
                    // SAFETY: the arena has `len` bytes there.
                    unsafe { to.copy_from_nonoverlapping(part.as_ptr(), part.len()) };
                    let to = to.wrapping_add(part.len());
                    Awaited::Bytes { to, len: len - part.len(), is_text }
                }
                Awaited::Length { handle, item, value, shift } => {
                    let byte = take(&mut bytes, 1)[0];
                    if shift > 56 || shift > 0 && byte == 0 {
                        return Err(SerialError::Damaged("a length has too many bytes"));
                    }
                    self.left -= 1;
                    let value = value | u64::from(byte & 0x7f) << shift;
                    match byte {
                        0x80.. => Awaited::Length { handle, item, value, shift: shift + 7 },
                        // SAFETY: the walk came to that handle.
                        _ => unsafe { self.begin(handle, item, value)? },
                    }
                }
            };
        }
    }

    /// Gives a string or sequence its memory.
    ///
    /// # Safety
    /// The arena has a handle of that kind at `handle`.
    unsafe fn begin(
        &mut self,
        handle: *mut u8,
        item: Option<ShapeId>,
        length: u64,
    ) -> Result<Awaited> {
        let kind = if item.is_some() { Handle::Counted } else { Handle::Terminated };
        let (items, awaited) = match item {
            _ if length == 0 => (NO_ITEMS, Awaited::Part),
            Some(item) => {
                (Items { start: self.enter(item, length)?, len: length as usize }, Awaited::Part)
            }
            None if length - 1 > self.left => return Err(PAST_THE_END),
            None => {
                self.arena.spend(length, 2)?;
                let (start, len) = (self.arena.allocate(length as usize)?, length as usize - 1);
                // SAFETY: that is the last of the bytes just allocated.
                unsafe { start.add(len).write(0) };
                (Items { start, len }, Awaited::Bytes { to: start, len, is_text: true })
            }
        };
        // SAFETY: the caller's promise.
        unsafe { kind.write(handle, items) };
        Ok(awaited)
    }
}

/// Memory that never moves, and is freed all at once.
struct Arena {
    blocks: Vec<Vec<u8>>,
    free: *mut u8,
    room: usize,
    spent: usize,
    limit: usize,
}

impl Arena {
    const BLOCK: usize = 16 << 10;

    fn spend(&mut self, count: u64, each: usize) -> Result<()> {
        let spent = u128::from(count) * each as u128 + self.spent as u128;
        let within = usize::try_from(spent).ok().filter(|&spent| spent <= self.limit);
        self.spent = within.ok_or(SerialError::OverLimit(self.limit))?;
        Ok(())
    }

    /// Uninitialised, unaligned, and never null.
    fn allocate(&mut self, bytes: usize) -> Result<*mut u8> {
        if bytes == 0 || bytes > Self::BLOCK / 8 {
            return self.add_block(bytes);
        }
        if bytes > self.room {
            (self.free, self.room) = (self.add_block(Self::BLOCK)?, Self::BLOCK);
        }
        let start = self.free;
        (self.free, self.room) = (start.wrapping_add(bytes), self.room - bytes);
        Ok(start)
    }

    fn add_block(&mut self, bytes: usize) -> Result<*mut u8> {
        let mut block = vec_for(bytes)?;
        let start = block.as_mut_ptr();
        self.blocks.try_push(block)?;
        Ok(start)
    }
}
