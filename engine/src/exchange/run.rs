//! One run of an exchange: its buffers, and what it does to them.

use super::binding::Bound;
use super::lane::{Cursor, Lane, Message, Segment};
use super::moves::{IN, Moves, OUT};
use super::staging::{NOTE_BYTES, Staging};
use super::{ExchangeError, Link, Result, Rows};
use crate::counter::Tally;
use crate::kernel::DefaultFloats;
use crate::memory::TryGrow;
use std::rc::Rc;

/// Messages move on after so many bytes of local copies.
const LOCAL_BYTES: usize = 256 << 10;

/// Its memory serves a later run again.
#[derive(Default)]
pub struct Run {
    pub number: u64,
    /// `None` if its buffers were refused. So that no rank waits, it then sends empty messages and
    /// drops what comes.
    pub bound: Option<Rc<Bound>>,
    /// Of the buffers of the parts, and then of those in `saved`.
    pub addresses: Vec<*mut u8>,
    saved: Vec<u8>,
    /// Where the next message of each direction starts, and the next local copy.
    next: [Cursor; 2],
    local: (usize, u64),
    pub failure: Option<ExchangeError>,
    /// The call that started it has told of its failure.
    pub is_reported: bool,
}

/// Its methods need what [`Exchange::start`](super::Exchange::start) was promised. `planned` stands
/// in for the moves of a run that was refused.
impl Run {
    /// `bound` is for its addresses.
    pub unsafe fn begin(&mut self, number: u64, bound: Result<Rc<Bound>>) {
        (self.number, self.next, self.local) = (number, Default::default(), (0, 0));
        // SAFETY: the same contract.
        (self.bound, self.failure) =
            match bound.and_then(|it| unsafe { self.save(&it.moves) }.map(|()| it)) {
                Ok(bound) => (Some(bound), None),
                Err(refusal) => (None, Some(refusal)),
            };
    }

    unsafe fn save(&mut self, moves: &Moves) -> Result<()> {
        self.saved.make_room(moves.saved_bytes().sum())?;
        let mut to = self.saved.as_mut_ptr();
        for (save, bytes) in moves.saves.iter().zip(moves.saved_bytes()) {
            // SAFETY: the buffer holds the part, and `saved` has room for all saves.
            unsafe {
                save.run(
                    (self.addresses[save.buffers[0]], to),
                    0..save.count,
                    (None, Tally::own()),
                )?
            };
            self.addresses.try_push(to)?;
            to = to.wrapping_add(bytes);
        }
        Ok(())
    }

    pub fn abandon(&mut self) {
        std::mem::forget(std::mem::take(&mut self.saved));
    }

    pub fn has_posted_all(&self, lane: usize, planned: &Moves) -> bool {
        self.next[lane].leg == planned.legs[lane].len()
    }

    pub fn has_copied_all(&self) -> bool {
        self.bound.as_ref().is_none_or(|bound| self.local.0 == bound.moves.locals.len())
    }

    /// The next message of lane `at`, if there is one and it has room. If it is direct, `list`, which
    /// has room for the blocks of any, becomes where it lies.
    pub fn admit(
        &mut self,
        (at, lane): (usize, &mut Lane),
        planned: &Moves,
        link: &impl Link,
        list: &mut Vec<Rows>,
    ) -> Option<Message> {
        let legs = &self.bound.as_ref().map_or(planned, |it| &it.moves).legs[at];
        let message = lane.admit(self.number, legs, &mut self.next[at])?;
        message.is_direct =
            self.bound.is_some() && message.find_in((legs, &self.addresses), at == OUT, link, list);
        Some(*message)
    }

    /// Packs a message that is not direct into `staging`, and gives the bytes to send.
    pub unsafe fn pack(&mut self, message: &Message, staging: Staging) -> Rows {
        let (room, addresses, tally) =
            (staging.room(message.offset), &self.addresses, Tally::own());
        let pack = |Segment { packing, elements, offset }| {
            let ends = (addresses[packing.buffers[0]].cast_const(), room.wrapping_add(offset));
            // SAFETY: the buffer holds the part, and the segment lies in the message's room.
            unsafe { packing.run(ends, elements, (None, tally)) }
        };
        let packed =
            self.bound.as_ref().map(|it| message.segments(&it.moves.legs[OUT]).try_for_each(pack));
        let mut sent =
            Rows::one(room, if matches!(packed, Some(Ok(()))) { message.bytes } else { 0 });
        if let Some(Err(error)) = packed {
            self.failure.get_or_insert(error);
        }
        if message.shared.is_some() {
            // SAFETY: the message is under way.
            unsafe { staging.offer(message.slot, message.offset) };
            if sent.bytes == 0 {
                // SAFETY: it has been offered, and with no note nobody else will take it.
                unsafe { staging.mark_taken(message.slot) };
            } else {
                sent = Rows::one(staging.note(message.slot), NOTE_BYTES);
            }
        }
        sent
    }

    /// Takes a message of which so many `bytes` have arrived in `own`.
    pub unsafe fn take(&mut self, message: &Message, bytes: usize, own: Staging) {
        // SAFETY: the same contract. A note has arrived, and its sender waits for the mark.
        let outcome = unsafe {
            match message.shared {
                _ if bytes != message.arrives_in(own).bytes => {
                    Err(ExchangeError::PeerFailed(message.peer))
                }
                None => self.unpack(message, own.room(message.offset)),
                Some(senders) => {
                    let (slot, offset) = own.read_note(message.slot);
                    let outcome = self.unpack(message, senders.room(offset));
                    senders.mark_taken(slot);
                    outcome
                }
            }
        };
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
        }
    }

    unsafe fn unpack(&self, message: &Message, room: *const u8) -> Result<()> {
        let Some(bound) = self.bound.as_ref().filter(|_| !message.is_direct) else { return Ok(()) };
        let (floats, tally) = (bound.moves.computes.then(DefaultFloats::enter), Tally::own());
        message.segments(&bound.moves.legs[IN]).try_for_each(
            |Segment { packing, elements, offset }| {
                let ends = (room.wrapping_add(offset), self.addresses[packing.buffers[1]]);
                // SAFETY: the buffer holds the part, and the segment has arrived in its room.
                unsafe { packing.run(ends, elements, (floats.as_ref(), tally)) }
            },
        )
    }

    /// Makes some of the local copies that are left.
    pub unsafe fn copy_locally(&mut self) {
        let Some(bound) = &self.bound else { return };
        let (floats, tally) = (bound.moves.computes.then(DefaultFloats::enter), Tally::own());
        let ((mut number, mut first), mut bytes) = (self.local, 0);
        while let Some(local) = bound.moves.locals.get(number).filter(|_| bytes < LOCAL_BYTES) {
            let mut count = local.count - first;
            if count as usize * local.size > LOCAL_BYTES {
                count = LOCAL_BYTES.div_ceil(local.size) as u64;
            }
            let [from, to] = local.buffers.map(|buffer| self.addresses[buffer]);
            let range = first..first + count;
            // SAFETY: the buffers hold the parts, and were bound so that the two sides lie apart.
            if let Err(error) = unsafe { local.run((from, to), range, (floats.as_ref(), tally)) } {
                self.failure.get_or_insert(error);
            }
            bytes += count as usize * local.size;
            (number, first) = if first + count == local.count {
                (number + 1, 0)
            } else {
                (number, first + count)
            };
        }
        self.local = (number, first);
    }
}
