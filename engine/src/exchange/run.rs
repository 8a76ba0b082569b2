//! Runs a planned exchange.

use super::aliasing::{Buffers, needed_locals};
use super::lane::{Lane, Message, Segment};
use super::routes::{Placer, Routes};
use super::staging::{HEADERS_BYTES, NOTE_BYTES, Staging};
use super::{ExchangeError, Link, Result, Settings, Side, Team};
use crate::memory::{TryGrow, copy_of};
use std::collections::VecDeque;

const OUT: usize = Side::Have as usize;
const IN: usize = Side::Want as usize;

/// Large enough to hide a message's cost, and small enough to be unpacked from the cache.
const MESSAGE_BYTES: usize = 256 << 10;
/// How many sets of buffers stay known to be sound, for programs that take turns among a few.
const REMEMBERED: usize = 4;
/// How often a wait finds nothing to do before it lets other threads run.
const SPINS: u32 = 256;

/// One rank's share of an exchange. It runs once at a time.
pub struct Exchange {
    routes: Routes,
    lanes: [Lane; 2],
    state: State,
    /// The rest is about the latest run.
    placed: Option<Routes>,
    buffers: Buffers,
    /// The local copies that are still to be made, and the elements done of the last of them.
    locals: Vec<usize>,
    copied: u64,
    failure: Option<ExchangeError>,
    checked: VecDeque<(Buffers, Vec<usize>)>,
}

// SAFETY: the pointers are to staging memory, or are those that `start` was promised for any thread.
unsafe impl Send for Exchange {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Idle,
    Moving,
    /// The buffers were refused. So that no rank waits, it sends empty messages and drops what comes.
    Refusing,
    Broken,
}

impl Exchange {
    /// Collective. Messages are sized by the `least` settings of any rank, so that all cut them alike.
    pub(super) async fn new(
        team: &impl Team,
        mut routes: Routes,
        staging_bytes: usize,
        least: Settings,
    ) -> Result<Self> {
        let capacities =
            routes.legs.each_ref().map(|legs| Lane::capacity_for(legs, staging_bytes / 2));
        let mut shared = None;
        if least.shares_memory {
            team.share(HEADERS_BYTES + capacities[OUT]).await?;
            let of = |rank| team.shared_by(rank).map(|at| (!at.is_null()).then_some(Staging(at)));
            shared = of(team.rank())?;
            for leg in routes.legs.iter_mut().flatten() {
                leg.shared = of(leg.peer)?;
            }
        }
        let message_bytes = MESSAGE_BYTES.min(least.staging_bytes / 4);
        let lane = |at: usize, shared| Lane::new(at, capacities[at], message_bytes, shared);
        let lanes = [lane(OUT, shared)?, lane(IN, None)?];
        let (placed, buffers, locals, copied, failure, checked) = Default::default();
        let state = State::Idle;
        Ok(Self { routes, lanes, state, placed, buffers, locals, copied, failure, checked })
    }

    /// How many parts this rank has, and how many it wants.
    pub fn counts(&self) -> [usize; 2] {
        self.routes.parts.each_ref().map(Vec::len)
    }

    pub fn staging_bytes(&self) -> usize {
        self.lanes.iter().map(Lane::capacity).sum()
    }

    pub fn is_under_way(&self) -> bool {
        matches!(self.state, State::Moving | State::Refusing)
    }

    /// Starts a run on the buffers of the parts that are had and of those that are wanted. If they
    /// are refused, the run still takes place, and its end reports the error.
    ///
    /// # Safety
    /// Until the run ends, each buffer that is not null holds its part, no other code writes what is
    /// had or uses what is wanted, and every call is given the same `link`.
    pub unsafe fn start(
        &mut self,
        link: &mut impl Link,
        buffers: [&[*mut u8]; 2],
        placer: Option<Placer>,
    ) -> Result<()> {
        match self.state {
            State::Idle => {}
            State::Broken => return Err(ExchangeError::Broken),
            _ => return Err(ExchangeError::UnderWay),
        }
        (self.placed, self.copied) = (None, 0);
        self.locals.clear();
        self.lanes.iter_mut().for_each(Lane::rewind);
        self.failure = self.bind(buffers, placer).err();
        self.state = if self.failure.is_none() { State::Moving } else { State::Refusing };
        let mut post = || {
            self.post_receives(link)?;
            while self.post_send(link)? {}
            Ok(())
        };
        post().inspect_err(|_| self.state = State::Broken)
    }

    /// Does what can be done without waiting, and says whether the run has ended.
    pub fn test(&mut self, link: &mut impl Link) -> Result<bool> {
        match self.state {
            State::Idle => return Ok(true),
            State::Broken => return Err(ExchangeError::Broken),
            _ => {}
        }
        while self.step(link).inspect_err(|_| self.state = State::Broken)? {}
        if !self.lanes.iter().zip(&self.routes.legs).all(|(lane, legs)| lane.is_finished(legs)) {
            return Ok(false);
        }
        self.state = State::Idle;
        self.failure.take().map_or(Ok(true), Err)
    }

    pub fn wait(&mut self, link: &mut impl Link) -> Result<()> {
        loop {
            for _ in 0..SPINS {
                if self.test(link)? {
                    return Ok(());
                }
            }
            std::thread::yield_now();
        }
    }

    fn bind(&mut self, given: [&[*mut u8]; 2], placer: Option<Placer>) -> Result<()> {
        for side in [Side::Have, Side::Want] {
            let buffers = &mut self.buffers[side as usize];
            buffers.clear();
            for area in &self.routes.parts[side as usize] {
                let buffer = given[side as usize].get(area.part).copied().unwrap_or_default();
                if buffer.is_null() && area.layout.count() > 0 {
                    return Err(ExchangeError::NullBuffer.in_part(side, area.part));
                }
                buffers.try_push(buffer)?;
            }
        }
        if let Some(placer) = placer {
            let placed = self.placed.insert(self.routes.placed(placer)?);
            self.locals = needed_locals(placed, &self.buffers)?;
        } else if let Some((_, needed)) = self.checked.iter().find(|(set, _)| *set == self.buffers)
        {
            self.locals.make_room(needed.len())?;
            self.locals.extend(needed);
        } else {
            let needed = needed_locals(&self.routes, &self.buffers)?;
            let set = [copy_of(&self.buffers[OUT])?, copy_of(&self.buffers[IN])?];
            self.locals = copy_of(&needed)?;
            self.checked.truncate(REMEMBERED - 1);
            self.checked.push_front((set, needed));
        }
        Ok(())
    }

    /// Says whether anything was done. Local copies fill the time in which messages travel.
    fn step(&mut self, link: &mut impl Link) -> Result<bool> {
        let sent = self.lanes[OUT].departed(link)? | self.post_send(link)?;
        let Some((message, bytes)) = self.lanes[IN].arrived(link)? else {
            return Ok(sent || self.copy_locally());
        };
        if let Err(error) = self.take(&message, bytes) {
            self.failure.get_or_insert(error);
        }
        self.post_receives(link)?;
        Ok(true)
    }

    fn post_receives(&mut self, link: &mut impl Link) -> Result<()> {
        let (lane, legs) =
            (&mut self.lanes[IN], &self.placed.as_ref().unwrap_or(&self.routes).legs[IN]);
        while let Some(message) = lane.admit(legs) {
            let direct = || message.direct(legs, &self.buffers[IN]);
            let to = (self.state == State::Moving).then(direct).flatten();
            let (to, bytes) = match message.shared {
                Some(_) => (lane.staging.note(message.slot), NOTE_BYTES),
                None => (to.unwrap_or(lane.staging.room(message.offset)), message.bytes),
            };
            // SAFETY: the room is the message's own, or else wanted elements that nothing else uses.
            unsafe { link.receive(message.slot, message.peer, to, bytes)? };
        }
        Ok(())
    }

    fn post_send(&mut self, link: &mut impl Link) -> Result<bool> {
        let (lane, legs) =
            (&mut self.lanes[OUT], &self.placed.as_ref().unwrap_or(&self.routes).legs[OUT]);
        let Some(message) = lane.admit(legs) else { return Ok(false) };
        let (staged, buffers) = (lane.staging.room(message.offset), &self.buffers[OUT]);
        let pack = |Segment { leg, first, count, offset }| {
            let to = staged.wrapping_add(offset);
            // SAFETY: `start` was promised the buffer, and the segment lies in the message's room.
            unsafe { leg.plan.transfer().run_piece(buffers[leg.area.part], to, first, count) }
        };
        let (mut from, mut bytes) = if self.state == State::Refusing {
            (staged, 0)
        } else if let Some(direct) = message.direct(legs, buffers) {
            (direct, message.bytes)
        } else if let Err(error) = message.segments(legs).try_for_each(pack) {
            self.failure.get_or_insert(error.into());
            (staged, 0)
        } else {
            (staged, message.bytes)
        };
        if message.shared.is_some() {
            // SAFETY: the message is under way.
            unsafe { lane.staging.offer(message.slot, message.offset) };
            if bytes == 0 {
                // SAFETY: it has been offered, and with no note nobody else will take it.
                unsafe { lane.staging.mark_taken(message.slot) };
            } else {
                (from, bytes) = (lane.staging.note(message.slot), NOTE_BYTES);
            }
        }
        // SAFETY: the room is the message's own, or else elements that the run does not write.
        unsafe { link.send(message.slot, message.peer, from, bytes)? };
        Ok(true)
    }

    fn take(&self, message: &Message, bytes: usize) -> Result<()> {
        if bytes != message.shared.map_or(message.bytes, |_| NOTE_BYTES) {
            return Err(ExchangeError::PeerFailed(message.peer));
        }
        let own = self.lanes[IN].staging;
        let Some(senders) = message.shared else {
            return self.unpack(message, own.room(message.offset));
        };
        // SAFETY: the note has arrived.
        let (slot, offset) = unsafe { own.read_note(message.slot) };
        let outcome = self.unpack(message, senders.room(offset));
        // SAFETY: the sender has offered the message, and waits for this.
        unsafe { senders.mark_taken(slot) };
        outcome
    }

    fn unpack(&self, message: &Message, staged: *const u8) -> Result<()> {
        let (legs, buffers) =
            (&self.placed.as_ref().unwrap_or(&self.routes).legs[IN], &self.buffers[IN]);
        if self.state == State::Refusing || message.direct(legs, buffers).is_some() {
            return Ok(());
        }
        for Segment { leg, first, count, offset } in message.segments(legs) {
            let from = staged.wrapping_add(offset);
            // SAFETY: `start` was promised the buffer, and the segment has arrived in its room.
            unsafe { leg.plan.transfer().run_piece(from, buffers[leg.area.part], first, count)? };
        }
        Ok(())
    }

    /// Copies about a message's worth. Says whether there was anything to copy.
    fn copy_locally(&mut self) -> bool {
        let Some(&number) = self.locals.last() else { return false };
        let local = &self.placed.as_ref().unwrap_or(&self.routes).locals[number];
        let [from, to] = [OUT, IN].map(|at| self.buffers[at][local.areas[at].part]);
        let (transfer, first) = (local.plan.transfer(), self.copied);
        let count =
            (transfer.count() - first).min(MESSAGE_BYTES.div_ceil(transfer.sizes().1) as u64);
        // SAFETY: `start` was promised the buffers, and found that the two sides do not overlap.
        if let Err(error) = unsafe { transfer.run_piece(from, to, first, count) } {
            self.failure.get_or_insert(error.into());
        }
        self.copied += count;
        if self.copied == transfer.count() {
            self.copied = 0;
            self.locals.pop();
        }
        true
    }
}
