//! Messages among ranks on one thread. None is buffered, so a wrong order of messages is a deadlock.

use h5slab_engine::exchange::{ExchangeError, Link, SLOTS};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

type Result<T> = std::result::Result<T, ExchangeError>;

/// A slot, an address and a length.
type Posted = (usize, *mut u8, usize);

#[derive(Default)]
pub struct Network {
    /// The rank whose calls come next.
    pub rank: usize,
    /// The senders and receivers between which a message has gone.
    pub pairs: BTreeSet<(usize, usize)>,
    /// The sends and the receives that wait, by sender and receiver.
    waiting: BTreeMap<(usize, usize), [VecDeque<Posted>; 2]>,
    /// By rank and slot: the length, once the message is complete.
    slots: BTreeMap<(usize, usize), Option<usize>>,
}

impl Network {
    fn post(&mut self, pair: (usize, usize), end: usize, posted: Posted) -> Result<()> {
        assert!(posted.0 < SLOTS);
        assert_eq!(self.slots.insert((self.rank, posted.0), None), None, "the slot is in use");
        self.waiting.entry(pair).or_default()[end].push_back(posted);
        Ok(())
    }

    /// Completes the messages that both ends have started, between the pairs that `chosen` picks.
    pub fn carry(&mut self, mut chosen: impl FnMut() -> bool) {
        for (&(sender, receiver), [sends, receives]) in &mut self.waiting {
            while !sends.is_empty() && !receives.is_empty() && chosen() {
                let (sent, from, bytes) = sends.pop_front().unwrap();
                let (received, to, room) = receives.pop_front().unwrap();
                assert!(bytes <= room);
                // SAFETY: both ends vouch for their bytes until the message is complete.
                unsafe { to.copy_from_nonoverlapping(from, bytes) };
                self.slots.insert((sender, sent), Some(0));
                self.slots.insert((receiver, received), Some(bytes));
                self.pairs.insert((sender, receiver));
            }
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.slots.is_empty()
    }
}

// SAFETY: it copies each message once, into the room of the matching receive.
unsafe impl Link for Network {
    unsafe fn send(
        &mut self,
        slot: usize,
        peer: usize,
        from: *const u8,
        bytes: usize,
    ) -> Result<()> {
        self.post((self.rank, peer), 0, (slot, from.cast_mut(), bytes))
    }

    unsafe fn receive(
        &mut self,
        slot: usize,
        peer: usize,
        to: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        self.post((peer, self.rank), 1, (slot, to, bytes))
    }

    fn test(&mut self, slot: usize) -> Result<Option<usize>> {
        Ok(self.slots[&(self.rank, slot)].inspect(|_| _ = self.slots.remove(&(self.rank, slot))))
    }

    fn progress(&mut self) -> Result<()> {
        Ok(())
    }
}
