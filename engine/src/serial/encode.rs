//! Selected elements to a stream.

use super::shape::{Found, Walk};
use super::{CHECKSUM_BYTES, Header, Result, SerialError};
use crate::convert::handle::Handle;
use crate::convert::{Conversion, Hooks};
use crate::datatype::{Class, Datatype};
use crate::kernel::Simd;
use crate::layout::Layout;
use crate::memory::filled;
use crate::plan::{Plan, Sides, Transfer};
use crc32fast::Hasher;
use smallvec::SmallVec;
use std::ptr::null;

/// Elements are gathered so many bytes at a time.
const BATCH_BYTES: usize = 32 << 10;
/// Or so many of them, if a conversion copies their variable-length data.
const OWNING_BATCH: usize = 16;

/// Writes a stream piece by piece, with little memory of its own.
pub struct Encoder {
    values: Values,
    header: Vec<u8>,
    size: u64,
    written: u64,
    /// What is being written: first these bytes, last one first, and then those of the span.
    prefix: SmallVec<[u8; 16]>,
    span: Span,
    checksum: Hasher,
}

// SAFETY: its pointers lead to its own memory, or to what the caller lends for as long as it lives.
unsafe impl Send for Encoder {}

/// Bytes of the source, or of a batch.
#[derive(Clone, Copy)]
struct Span {
    start: *const u8,
    len: usize,
}

const NO_BYTES: Span = Span { start: null(), len: 0 };

impl Encoder {
    /// For the elements of type `src` that `layout` selects in `buffer`. The stream has them as
    /// `target`, less the members that `src` lacks. Variable-length data is read here already, to
    /// learn the size.
    ///
    /// # Safety
    /// `conversion` is from `src` to `target`, and only equal types do without one. The selected
    /// elements and their data stay readable and unchanged for as long as the encoder is used.
    pub unsafe fn new(
        (layout, buffer): (&Layout, *const u8),
        (src, target): (&Datatype, &Datatype),
        conversion: Option<Conversion>,
        hooks: &Hooks,
    ) -> Result<Self> {
        let conversion = conversion.unwrap_or(Conversion::copy(src.size()));
        let datatype = given_by(src, target)?;
        let start = |hooks| Values::new(layout, buffer, &datatype, &conversion, hooks);
        let values = start(hooks)?;
        let bytes = if datatype.holds_pointers() {
            // The handler is to hear of each exception once.
            let (mut all, mut bytes) = (start(Hooks::none())?, 0u64);
            // SAFETY: the caller's promise.
            while let Some((length, span)) = unsafe { all.next()? } {
                bytes = bytes.saturating_add((length.map_or(0, digits) + span.len) as u64);
            }
            bytes
        } else {
            layout.count() * values.walk.shape(values.walk.root()).least as u64
        };
        let (header, size) = Header::write(&datatype, layout.count(), bytes)?;
        let span = Span { start: header.as_ptr(), len: header.len() };
        let (prefix, checksum) = (SmallVec::new(), Hasher::new());
        Ok(Self { values, header, size, written: 0, prefix, span, checksum })
    }

    /// The bytes in the whole stream.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Writes the stream's next bytes, and returns their number: `room`, unless it ends first.
    ///
    /// # Safety
    /// `out` has `room` bytes, none of which is the source's. No earlier call has failed.
    pub unsafe fn write(&mut self, out: *mut u8, room: usize) -> Result<usize> {
        let (first, values) =
            (self.written, self.header.len() as u64..self.size - CHECKSUM_BYTES as u64);
        let end = self.size.min(first.saturating_add(room as u64));
        let at = |position: u64| out.wrapping_add((position - first) as usize);
        // SAFETY: the positions from `first` to `end` are within `out`, and are written before the
        // checksum reads them.
        unsafe {
            for limit in [values.start, values.end] {
                let (from, to) = (self.written, limit.min(end));
                if from < to {
                    self.fill(at(from), (to - from) as usize)?;
                    self.written = to;
                    if from >= values.start {
                        self.checksum
                            .update(std::slice::from_raw_parts(at(from), (to - from) as _));
                    }
                }
            }
            if self.written < end {
                if self.span.len + self.prefix.len() > 0 || self.values.next()?.is_some() {
                    return Err(SerialError::Changed);
                }
                let checksum = self.checksum.clone().finalize().to_le_bytes();
                let part = &checksum[(self.written - values.end) as _..(end - values.end) as _];
                at(self.written).copy_from_nonoverlapping(part.as_ptr(), part.len());
                self.written = end;
            }
        }
        Ok((end - first) as usize)
    }

    /// # Safety
    /// As for [`Self::write`].
    unsafe fn fill(&mut self, mut out: *mut u8, mut room: usize) -> Result<()> {
        // SAFETY: no more is written than there is room for, and a span is readable.
        unsafe {
            while room > 0 {
                let len = if let Some(byte) = self.prefix.pop() {
                    out.write(byte);
                    1
                } else if self.span.len > 0 {
                    let Span { start, len: all } = self.span;
                    let len = all.min(room);
                    out.copy_from_nonoverlapping(start, len);
                    self.span = Span { start: start.add(len), len: all - len };
                    len
                } else {
                    let (length, span) = self.values.next()?.ok_or(SerialError::Changed)?;
                    if let Some(length) = length {
                        let last = digits(length) - 1;
                        let digit = |k| (length >> (7 * k)) as u8 & 0x7f | u8::from(k < last) << 7;
                        (0..=last).rev().for_each(|k| self.prefix.push(digit(k)));
                    }
                    self.span = span;
                    0
                };
                (out, room) = (out.add(len), room - len);
            }
        }
        Ok(())
    }
}

/// The bytes that a length takes, at seven bits to each.
fn digits(length: usize) -> usize {
    length.max(1).ilog2() as usize / 7 + 1
}

/// `target` without the members to which a conversion from `src` gives no value.
fn given_by(src: &Datatype, target: &Datatype) -> Result<Datatype> {
    Ok(match (src.class(), target.class()) {
        _ if src == target => target.clone(),
        (Class::Compound(from), Class::Compound(to)) => {
            let mut given = Datatype::compound(target.size())?;
            for member in to.members() {
                if let Some(source) = from.member(&member.name) {
                    let part = given_by(&source.datatype, &member.datatype)?;
                    given.insert_member(&member.name, member.offset, part)?;
                }
            }
            given
        }
        (Class::Array(from), Class::Array(to)) => {
            Datatype::array(given_by(&from.element, &to.element)?, &to.dims)?
        }
        (Class::Sequence(from), Class::Sequence(to)) => Datatype::sequence(given_by(from, to)?)?,
        _ => target.clone(),
    })
}

/// The parts of the selected elements, converted a batch at a time.
struct Values {
    gather: Plan,
    /// The conversion, if its results own data.
    owner: Option<Conversion>,
    hooks: Hooks,
    buffer: *const u8,
    gathered: u64,
    batch: Vec<u8>,
    /// How many elements of the batch have been converted.
    held: usize,
    walk: Walk,
}

impl Values {
    fn new(
        src: &Layout,
        buffer: *const u8,
        datatype: &Datatype,
        conversion: &Conversion,
        hooks: &Hooks,
    ) -> Result<Self> {
        let (walk, size) = (Walk::new(datatype, None)?, datatype.size());
        let gather = Transfer::new(Sides::Gather { src }, conversion, hooks, Simd::current())?;
        let owns = conversion.allocates() && datatype.holds_pointers();
        let most = (BATCH_BYTES / size).clamp(1, if owns { OWNING_BATCH } else { usize::MAX });
        let batch = filled(0, most.min(src.count() as usize) * size)?;
        let (gather, owner, hooks) =
            (gather.into(), owns.then(|| conversion.clone()), hooks.clone());
        Ok(Self { gather, owner, hooks, buffer, gathered: 0, batch, held: 0, walk })
    }

    /// A length, if the part has one, and its bytes. They last until the next call.
    ///
    /// # Safety
    /// As for [`Encoder::new`].
    #[inline]
    unsafe fn next(&mut self) -> Result<Option<(Option<usize>, Span)>> {
        // SAFETY: the walk comes to parts of the batch and of its data, which have these types.
        unsafe {
            let (start, found) = loop {
                match self.walk.next() {
                    Some(part) => break part,
                    None if self.gather_more()? => {}
                    None => return Ok(None),
                }
            };
            Ok(Some(match found {
                Found::Bytes(len) => (None, Span { start, len }),
                Found::Text => {
                    let text = Handle::Terminated.read(start);
                    let length = if text.start.is_null() { 0 } else { text.len + 1 };
                    (Some(length), Span { start: text.start, len: text.len })
                }
                Found::Sequence(item) => {
                    let items = Handle::Counted.read(start);
                    self.walk.enter(item, items.start, items.len);
                    (Some(items.len), NO_BYTES)
                }
            }))
        }
    }

    /// # Safety
    /// As for [`Encoder::new`].
    unsafe fn gather_more(&mut self) -> Result<bool> {
        self.release();
        let gather = self.gather.transfer();
        let count = gather.elements_within(self.gathered, self.batch.len())?;
        let batch = self.batch.as_mut_ptr();
        // SAFETY: the caller's promise, and the batch has room for these elements.
        unsafe { gather.run_piece(self.buffer, batch, self.gathered, count) }
            .inspect_err(|error| self.held = error.finished_elements() as usize)?;
        (self.held, self.gathered) = (count as usize, self.gathered + count);
        self.walk.enter(self.walk.root(), batch, self.held);
        Ok(count > 0)
    }

    fn release(&mut self) {
        if let (Some(owner), held) = (&self.owner, std::mem::take(&mut self.held)) {
            // SAFETY: it made these elements, with these hooks.
            unsafe { owner.discard(self.batch.as_mut_ptr(), held, &self.hooks) }
        }
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        self.release();
    }
}
