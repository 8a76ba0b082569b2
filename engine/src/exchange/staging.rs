//! The memory of a lane: a header for each slot, then the messages.
//!
//! Between ranks that share memory, the transport carries only a *note* of where a message lies.
//! The receiver unpacks it from the sender's memory and then marks it as taken, so each byte is
//! copied twice and not three times.

use std::sync::atomic::{AtomicU8, Ordering, fence};

/// How many messages can be under way in one direction.
pub const IN_FLIGHT: usize = 64;
/// How many slots a [`Link`](super::Link) needs.
pub const SLOTS: usize = 2 * IN_FLIGHT;

/// The sender's slot as a byte, then the offset. Ranks that share memory have one byte order.
pub const NOTE_BYTES: usize = 1 + size_of::<u64>();
/// A cache line, which holds a note and then the mark.
const HEADER_BYTES: usize = 64;
pub const HEADERS_BYTES: usize = IN_FLIGHT * HEADER_BYTES;

/// Its methods that are unsafe need the memory to exist, and the slot's message to be under way.
#[derive(Clone, Copy)]
pub struct Staging(pub *mut u8);

impl Staging {
    pub fn room(self, offset: usize) -> *mut u8 {
        self.0.wrapping_add(HEADERS_BYTES + offset)
    }

    pub fn note(self, slot: usize) -> *mut u8 {
        self.0.wrapping_add(slot % IN_FLIGHT * HEADER_BYTES)
    }

    /// Notes a message that has been packed at `offset`, and is not yet taken.
    ///
    /// # Safety
    /// See [`Staging`].
    pub unsafe fn offer(self, slot: usize, offset: usize) {
        // SAFETY: the header is this message's, and no other rank knows of it yet.
        unsafe {
            self.note(slot).write(slot as u8);
            self.note(slot).add(1).cast::<u64>().write_unaligned(offset as u64);
            self.note(slot).add(NOTE_BYTES).write(0);
        }
        fence(Ordering::Release);
    }

    /// The sender's slot and offset, from the note that has arrived.
    ///
    /// # Safety
    /// See [`Staging`].
    pub unsafe fn read_note(self, slot: usize) -> (usize, usize) {
        fence(Ordering::Acquire);
        let note = self.note(slot);
        // SAFETY: the transport has filled the note.
        unsafe { (note.read().into(), note.add(1).cast::<u64>().read_unaligned() as usize) }
    }

    /// # Safety
    /// See [`Staging`]. The message has been offered.
    pub unsafe fn mark_taken(self, slot: usize) {
        // SAFETY: once offered, the mark is only used atomically.
        unsafe { AtomicU8::from_ptr(self.note(slot).add(NOTE_BYTES)) }.store(1, Ordering::Release);
    }

    /// # Safety
    /// As for [`Self::mark_taken`].
    pub unsafe fn is_taken(self, slot: usize) -> bool {
        // SAFETY: as above.
        unsafe { AtomicU8::from_ptr(self.note(slot).add(NOTE_BYTES)) }.load(Ordering::Acquire) == 1
    }
}
