//! A planned exchange and its runs, which pass through the two lanes in the order of their starts.

use super::binding::{Binder, Buffer};
use super::lane::{Lane, MOST_BLOCKS, Message};
use super::moves::{IN, OUT};
use super::routes::Routes;
use super::run::Run;
use super::staging::{HEADERS_BYTES, Staging};
use super::{ExchangeError, Link, Result, Rows, Settings, Side, Team};
use crate::memory::vec_for;
use std::collections::VecDeque;
use std::rc::Rc;

/// Large enough to hide a message's cost, and small enough to be unpacked from the cache.
const MESSAGE_BYTES: usize = 256 << 10;
/// How often a wait finds nothing to do before it lets other threads run.
const SPINS: u32 = 256;

/// One rank's share of an exchange.
pub struct Exchange {
    binder: Binder,
    lanes: [Lane; 2],
    /// Those that have not been ended, the oldest first.
    runs: VecDeque<Run>,
    started: u64,
    spare: Option<Run>,
    blocks: Vec<Rows>,
    is_broken: bool,
}

// SAFETY: the pointers are to staging memory, or are those that `start` was promised for any thread.
// Every owner of its `Rc`s is within it.
unsafe impl Send for Exchange {}

impl Exchange {
    /// Collective. Messages are sized by the `least` settings of any rank, so that all cut them alike.
    pub(super) async fn new(
        team: &impl Team,
        mut routes: Routes,
        staging_bytes: usize,
        least: Settings,
    ) -> Result<Self> {
        let legs = &mut Rc::get_mut(&mut routes.moves).expect("no run has shared them").legs;
        let capacities = legs.each_ref().map(|legs| Lane::capacity_for(legs, staging_bytes / 2));
        let mut shared = None;
        if least.shares_memory {
            team.share(HEADERS_BYTES + capacities[OUT]).await?;
            let of = |rank| team.shared_by(rank).map(|at| (!at.is_null()).then_some(Staging(at)));
            shared = of(team.rank())?;
            for leg in legs.iter_mut().flatten() {
                leg.shared = of(leg.peer)?;
            }
        }
        let message_bytes = MESSAGE_BYTES.min(least.staging_bytes / 4);
        let lane = |at: usize, shared| Lane::new(at, capacities[at], message_bytes, shared);
        let (lanes, blocks) = ([lane(OUT, shared)?, lane(IN, None)?], vec_for(MOST_BLOCKS)?);
        let (binder, runs) = (Binder::new(routes, staging_bytes)?, VecDeque::new());
        Ok(Self { binder, lanes, runs, started: 0, spare: None, blocks, is_broken: false })
    }

    /// How many parts this rank has, and how many it wants.
    pub fn counts(&self) -> [usize; 2] {
        let Routes { had, ref parts, .. } = self.binder.routes;
        [had, parts.len() - had]
    }

    pub fn staging_bytes(&self) -> usize {
        self.lanes.iter().map(Lane::capacity).sum()
    }

    pub fn is_under_way(&self) -> bool {
        !self.runs.is_empty() && !self.is_broken
    }

    /// Starts a run. `buffer` is told the side and the number of each part, and the rank that was
    /// planned for its array. If a buffer is refused, the run still takes place, and its end reports
    /// the error. If that is because an earlier run uses it, this call does so instead.
    ///
    /// # Safety
    /// Until the run ends, each buffer that is not null holds its part, no other code writes what is
    /// had or uses what is wanted, and every call is given the same `link`.
    pub unsafe fn start<'a>(
        &mut self,
        link: &mut impl Link,
        buffer: impl Fn(Side, usize, usize) -> Result<Buffer<'a>>,
    ) -> Result<()> {
        if self.is_broken {
            return Err(ExchangeError::Broken);
        }
        let mut run = self.spare.take().unwrap_or_default();
        let bound = self.binder.bind(buffer, &mut run.addresses);
        let clash = bound.as_ref().ok().and_then(|bound| {
            let mut earlier =
                self.runs.iter().filter_map(|it| Some((it.bound.as_deref()?, &it.addresses[..])));
            earlier
                .try_for_each(|earlier| self.binder.check_apart((bound, &run.addresses), earlier))
                .err()
        });
        run.is_reported = clash.is_some();
        // SAFETY: the same contract.
        unsafe { run.begin(self.started, clash.map_or(bound, Err)) };
        let clash = run.failure.take_if(|_| run.is_reported);
        self.runs.push_back(run);
        self.started += 1;
        let mut post = || {
            while self.post(IN, link)? {}
            while self.post(OUT, link)? {}
            Ok(())
        };
        post().inspect_err(|_| self.is_broken = true).and(clash.map_or(Ok(()), Err))
    }

    /// Does what can be done without waiting. If that completes all runs, it ends them and says so.
    pub fn test(&mut self, link: &mut impl Link) -> Result<bool> {
        self.test_first(self.runs.len(), link)
    }

    /// Ends all runs.
    pub fn wait(&mut self, link: &mut impl Link) -> Result<()> {
        self.wait_for_first(self.runs.len(), link)
    }

    /// Ends the run that was started first, if there is one.
    pub fn wait_oldest(&mut self, link: &mut impl Link) -> Result<()> {
        self.wait_for_first(self.runs.len().min(1), link)
    }

    fn wait_for_first(&mut self, count: usize, link: &mut impl Link) -> Result<()> {
        loop {
            for _ in 0..SPINS {
                if self.test_first(count, link)? {
                    return Ok(());
                }
            }
            std::thread::yield_now();
        }
    }

    /// Of several failures, it gives that of the oldest run.
    fn test_first(&mut self, count: usize, link: &mut impl Link) -> Result<bool> {
        if self.is_broken {
            return Err(ExchangeError::Broken);
        }
        while !self.runs.range(..count).all(|run| self.is_complete(run)) {
            if !self.step(link).inspect_err(|_| self.is_broken = true)? {
                return Ok(false);
            }
        }
        let mut failure = None;
        for mut run in self.runs.drain(..count) {
            failure = failure.or(run.failure.take().filter(|_| !run.is_reported));
            self.spare = Some(run);
        }
        failure.map_or(Ok(true), Err)
    }

    fn is_complete(&self, run: &Run) -> bool {
        let has_passed = |lane: usize| {
            run.has_posted_all(lane, &self.binder.routes.moves)
                && !self.lanes[lane].carries(run.number)
        };
        run.has_copied_all() && has_passed(IN) && has_passed(OUT)
    }

    /// Says whether anything was done. Local copies fill the time in which messages travel.
    fn step(&mut self, link: &mut impl Link) -> Result<bool> {
        let sent = self.lanes[OUT].departed(link)? | self.post(OUT, link)?;
        let Some((message, bytes)) = self.lanes[IN].arrived(link)? else {
            let copying = self.runs.iter_mut().find(|run| !sent && !run.has_copied_all());
            // SAFETY: the promise of `start`.
            return Ok(copying.map(|run| unsafe { run.copy_locally() }).is_some() || sent);
        };
        let oldest = self.runs[0].number;
        let run = &mut self.runs[(message.run - oldest) as usize];
        // SAFETY: the promise of `start`.
        unsafe {
            // Messages are taken in a fixed order, and the rank's own values come before them all.
            while self.binder.routes.combines && !run.has_copied_all() {
                run.copy_locally();
            }
            run.take(&message, bytes, self.lanes[IN].staging);
        }
        while self.post(IN, link)? {}
        Ok(true)
    }

    /// Starts the next message of a lane, if there is one and it has room.
    fn post(&mut self, lane: usize, link: &mut impl Link) -> Result<bool> {
        let planned = &*self.binder.routes.moves;
        let Some(run) = self.runs.iter_mut().find(|run| !run.has_posted_all(lane, planned)) else {
            return Ok(false);
        };
        let (staging, blocks) = (self.lanes[lane].staging, &mut self.blocks);
        let Some(message) = run.admit((lane, &mut self.lanes[lane]), planned, link, blocks) else {
            return Ok(false);
        };
        let Message { slot, peer, .. } = message;
        // SAFETY: the promise of `start`. Staged bytes are the message's own. Direct ones are elements
        // that the run does not write, or wanted ones that nothing else uses.
        unsafe {
            match (lane, message.is_direct) {
                (OUT, true) => link.send(slot, peer, blocks),
                (OUT, false) => link.send(slot, peer, &[run.pack(&message, staging)]),
                (_, true) => link.receive(slot, peer, blocks),
                (_, false) => link.receive(slot, peer, &[message.arrives_in(staging)]),
            }
        }
        .map(|()| true)
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        // The transport may still read what a run that was given up has saved.
        self.runs.iter_mut().for_each(Run::abandon);
    }
}
