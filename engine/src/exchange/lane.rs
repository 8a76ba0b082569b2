//! The messages of one direction: how legs are cut into them, and where they are staged.

use super::moves::{Leg, Move};
use super::staging::{HEADERS_BYTES, IN_FLIGHT, NOTE_BYTES, Staging};
use super::{Link, Result, Rows};
use crate::memory::vec_for;
use std::collections::VecDeque;
use std::ops::Range;

/// A note costs little, so short messages let the receiver start early, from the cache.
const SHARED_MESSAGE_BYTES: usize = 32 << 10;
/// A message is staged this many bytes, or a multiple, from the first.
const ALIGNMENT: usize = 64;
/// The most blocks of rows in a message that is not packed.
pub const MOST_BLOCKS: usize = 64;

/// An element of a list of legs.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub leg: usize,
    element: u64,
}

/// Consecutive elements for one peer. Both ends cut the same messages, so none needs a header.
#[derive(Clone, Copy)]
pub struct Message {
    /// The number of its run.
    pub run: u64,
    pub peer: usize,
    pub bytes: usize,
    pub slot: usize,
    /// As in its legs.
    pub shared: Option<Staging>,
    start: Cursor,
    end: Cursor,
    /// Of its room in the staging memory.
    pub offset: usize,
    /// The transport uses the caller's buffers, and not that room.
    pub is_direct: bool,
    /// The transport has done its part.
    is_carried: bool,
}

/// The elements of one leg in a message, which start `offset` bytes into it.
pub struct Segment<'a> {
    pub packing: &'a Move,
    pub elements: Range<u64>,
    pub offset: usize,
}

impl Message {
    pub fn segments<'a>(&self, legs: &'a [Leg]) -> impl Iterator<Item = Segment<'a>> + use<'a> {
        let (Self { start, end, .. }, mut bytes) = (*self, 0);
        (start.leg..end.leg + usize::from(end.element > 0)).map(move |number| {
            let (packing, offset) = (&legs[number].packing, bytes);
            let first = if number == start.leg { start.element } else { 0 };
            let past = if number == end.leg { end.element } else { packing.count };
            bytes += (past - first) as usize * packing.size;
            Segment { packing, elements: first..past, offset }
        })
    }

    /// Where it is received, or else the note of it, unless it is direct.
    pub fn arrives_in(&self, staging: Staging) -> Rows {
        match self.shared {
            Some(_) => Rows::one(staging.note(self.slot), NOTE_BYTES),
            None => Rows::one(staging.room(self.offset), self.bytes),
        }
    }

    /// Makes `list` where the message lies in the buffers, if it needs no staging: if it is one run,
    /// or a few blocks that `link` prefers, with single runs among them.
    pub fn find_in(
        &self,
        (legs, addresses): (&[Leg], &[*mut u8]),
        is_sent: bool,
        link: &impl Link,
        list: &mut Vec<Rows>,
    ) -> bool {
        list.clear();
        let mut is_preferred = false;
        let mut add = |Segment { packing, elements, .. }| {
            packing.plan.transfer().each_block(elements, |at, block| {
                let near = |src, dst| if is_sent { src } else { dst };
                let loops = [block.inner, block.outer];
                let rows = Rows {
                    start: addresses[packing.buffers[0]].wrapping_offset(near(at.0, at.1)),
                    bytes: block.run,
                    counts: loops.map(|step| step.count),
                    strides: loops.map(|step| near(step.src, step.dst)),
                };
                let suits = rows.bytes == self.bytes
                    || rows.strides.iter().all(|&by| by >= 0)
                        && link.prefers_rows(&rows, self.bytes);
                is_preferred |= suits;
                ((suits || rows.is_one()) && list.len() < MOST_BLOCKS).then(|| list.push(rows))
            })
        };
        self.shared.is_none()
            && self.segments(legs).all(|segment| add(segment).is_some())
            && is_preferred
    }
}

/// A ring of staging memory. Messages leave it in the order in which they came.
pub struct Lane {
    pub staging: Staging,
    /// Empty if the staging memory is shared.
    owned: Vec<u8>,
    capacity: usize,
    message_bytes: usize,
    first_slot: usize,
    in_flight: VecDeque<Message>,
}

impl Lane {
    /// How much to stage of `legs`: two runs, if there is room. Each element, and each message, fits
    /// in `most_bytes`.
    pub fn capacity_for(legs: &[Leg], most_bytes: usize) -> usize {
        let bytes = |Leg { packing, .. }: &Leg| {
            (packing.count as usize * packing.size).saturating_add(ALIGNMENT)
        };
        legs.iter().map(bytes).fold(0, usize::saturating_add).saturating_mul(2).min(most_bytes)
    }

    /// Lane `number`, 0 or 1. `shared` has room for the headers and the capacity.
    pub fn new(
        number: usize,
        capacity: usize,
        message_bytes: usize,
        shared: Option<Staging>,
    ) -> Result<Self> {
        let mut owned = vec_for(if shared.is_none() { HEADERS_BYTES + capacity } else { 0 })?;
        let (staging, first_slot) =
            (shared.unwrap_or(Staging(owned.as_mut_ptr())), number * IN_FLIGHT);
        Ok(Self { staging, owned, capacity, message_bytes, first_slot, in_flight: VecDeque::new() })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Whether a message of this run, or of an earlier one, is under way.
    pub fn carries(&self, run: u64) -> bool {
        self.in_flight.front().is_some_and(|oldest| oldest.run <= run)
    }

    /// The message of `run` that starts at `next`, if it has room. It counts as under way from now on.
    pub fn admit(&mut self, run: u64, legs: &[Leg], next: &mut Cursor) -> Option<&mut Message> {
        let &Leg { peer, shared, .. } =
            legs.get(next.leg).filter(|_| self.in_flight.len() < IN_FLIGHT)?;
        let most = if shared.is_some() { SHARED_MESSAGE_BYTES } else { usize::MAX };
        let (mut end, mut bytes) = (*next, 0);
        while let Some(Leg { packing, .. }) = legs.get(end.leg).filter(|leg| leg.peer == peer) {
            let fitting = self.message_bytes.min(most).saturating_sub(bytes) / packing.size;
            let count =
                (packing.count - end.element).min(fitting.max(usize::from(bytes == 0)) as u64);
            bytes += count as usize * packing.size;
            end.element += count;
            if end.element < packing.count {
                break;
            }
            end = Cursor { leg: end.leg + 1, element: 0 };
        }
        let slot = self.first_slot + self.in_flight.back().map_or(0, |m| (m.slot + 1) % IN_FLIGHT);
        let (offset, [is_direct, is_carried]) = (self.room(bytes)?, [false; 2]);
        let start = std::mem::replace(next, end);
        self.in_flight.push_back(Message {
            run,
            peer,
            bytes,
            slot,
            shared,
            start,
            end,
            offset,
            is_direct,
            is_carried,
        });
        self.in_flight.back_mut()
    }

    fn room(&self, bytes: usize) -> Option<usize> {
        let Some((oldest, newest)) = self.in_flight.front().zip(self.in_flight.back()) else {
            return Some(0);
        };
        let after = (newest.offset + newest.bytes).next_multiple_of(ALIGNMENT);
        let has_wrapped = newest.offset < oldest.offset;
        if after + bytes <= if has_wrapped { oldest.offset } else { self.capacity } {
            Some(after)
        } else {
            (!has_wrapped && bytes <= oldest.offset).then_some(0)
        }
    }

    /// Removes the oldest message if it has arrived, and gives the length that came. Its room and
    /// its note last until the next call of [`Self::admit`].
    pub fn arrived(&mut self, link: &mut impl Link) -> Result<Option<(Message, usize)>> {
        let Some(oldest) = self.in_flight.front() else { return Ok(None) };
        Ok(link.test(oldest.slot)?.and_then(|bytes| Some((self.in_flight.pop_front()?, bytes))))
    }

    /// Removes the oldest message if it has left, and says so.
    pub fn departed(&mut self, link: &mut impl Link) -> Result<bool> {
        let Some(oldest) = self.in_flight.front_mut() else { return Ok(false) };
        if !oldest.is_carried && link.test(oldest.slot)?.is_none() {
            return Ok(false);
        }
        oldest.is_carried = true;
        // SAFETY: the message is under way, and one that is shared has been offered.
        if oldest.shared.is_some() && !unsafe { self.staging.is_taken(oldest.slot) } {
            return link.progress().map(|()| false);
        }
        self.in_flight.pop_front();
        Ok(true)
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        // The transport may still use the memory of a run that was given up.
        if !self.in_flight.is_empty() {
            std::mem::forget(std::mem::take(&mut self.owned));
        }
    }
}
