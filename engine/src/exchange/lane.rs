//! The messages of one direction: how legs are cut into them, and where they are staged.

use super::routes::Leg;
use super::staging::{HEADERS_BYTES, IN_FLIGHT, Staging};
use super::{Link, Result};
use crate::memory::vec_for;
use std::collections::VecDeque;

/// A note costs little, so short messages let the receiver start early, from the cache.
const SHARED_MESSAGE_BYTES: usize = 32 << 10;
/// A message is staged this many bytes, or a multiple, from the first.
const ALIGNMENT: usize = 64;

/// An element of a list of legs.
#[derive(Clone, Copy, Default)]
struct Cursor {
    leg: usize,
    element: u64,
}

/// Consecutive elements for one peer. Both ends cut the same messages, so none needs a header.
#[derive(Clone, Copy)]
pub struct Message {
    pub peer: usize,
    pub bytes: usize,
    pub slot: usize,
    /// As in its legs.
    pub shared: Option<Staging>,
    start: Cursor,
    end: Cursor,
    /// Of its room in the staging memory.
    pub offset: usize,
    /// The transport has done its part.
    is_carried: bool,
}

/// The elements of one leg in a message, which start `offset` bytes into it.
pub struct Segment<'a> {
    pub leg: &'a Leg,
    pub first: u64,
    pub count: u64,
    pub offset: usize,
}

impl Message {
    pub fn segments<'a>(&self, legs: &'a [Leg]) -> impl Iterator<Item = Segment<'a>> + use<'a> {
        let (Self { start, end, .. }, mut bytes) = (*self, 0);
        (start.leg..end.leg + usize::from(end.element > 0)).map(move |number| {
            let (leg, offset) = (&legs[number], bytes);
            let first = if number == start.leg { start.element } else { 0 };
            let count = if number == end.leg { end.element } else { leg.count() } - first;
            bytes += count as usize * leg.wire_size();
            Segment { leg, first, count, offset }
        })
    }

    /// Where the message lies in one of `buffers`, if it needs no staging.
    pub fn direct(&self, legs: &[Leg], buffers: &[*mut u8]) -> Option<*mut u8> {
        let mut segments = self.segments(legs);
        let Segment { leg, first, .. } = segments.next().filter(|_| segments.next().is_none())?;
        Some(buffers[leg.area.part].wrapping_add(leg.direct_offset(first)?))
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
    next: Cursor,
    in_flight: VecDeque<Message>,
}

impl Lane {
    /// How much to stage of `legs`. Each element, and each message, fits in `most_bytes`.
    pub fn capacity_for(legs: &[Leg], most_bytes: usize) -> usize {
        let bytes = |leg: &Leg| (leg.count() as usize * leg.wire_size()).saturating_add(ALIGNMENT);
        legs.iter().map(bytes).fold(0, usize::saturating_add).min(most_bytes)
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
        let (next, in_flight) = Default::default();
        Ok(Self { staging, owned, capacity, message_bytes, first_slot, next, in_flight })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn rewind(&mut self) {
        self.next = Cursor::default();
    }

    pub fn is_finished(&self, legs: &[Leg]) -> bool {
        self.next.leg == legs.len() && self.in_flight.is_empty()
    }

    /// The next message, if there is one and it has room. It counts as under way from now on.
    pub fn admit(&mut self, legs: &[Leg]) -> Option<Message> {
        let &Leg { peer, shared, .. } =
            legs.get(self.next.leg).filter(|_| self.in_flight.len() < IN_FLIGHT)?;
        let most = if shared.is_some() { SHARED_MESSAGE_BYTES } else { usize::MAX };
        let (mut end, mut bytes) = (self.next, 0);
        while let Some(leg) = legs.get(end.leg).filter(|leg| leg.peer == peer) {
            let fitting = self.message_bytes.min(most).saturating_sub(bytes) / leg.wire_size();
            let count =
                (leg.count() - end.element).min(fitting.max(usize::from(bytes == 0)) as u64);
            bytes += count as usize * leg.wire_size();
            end.element += count;
            if end.element < leg.count() {
                break;
            }
            end = Cursor { leg: end.leg + 1, element: 0 };
        }
        let slot = self.first_slot + self.in_flight.back().map_or(0, |m| (m.slot + 1) % IN_FLIGHT);
        let (start, offset) = (self.next, self.room(bytes)?);
        let message = Message { peer, bytes, slot, shared, start, end, offset, is_carried: false };
        self.next = end;
        self.in_flight.push_back(message);
        Some(message)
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
