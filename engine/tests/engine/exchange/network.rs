//! Messages among ranks on one thread. None is buffered, so a wrong order of messages is a deadlock.

use h5slab_engine::exchange::{ExchangeError, Link, MOST_BLOCKS, Rows, SLOTS};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

type Result<T> = std::result::Result<T, ExchangeError>;

/// A slot, and the address of each byte.
type Posted = (usize, Vec<*mut u8>);

#[derive(Default)]
pub struct Network {
    /// The rank whose calls come next.
    pub rank: usize,
    /// The shortest runs that it prefers unpacked, and how many messages that has kept from being packed.
    pub shortest_run: usize,
    pub unpacked: usize,
    /// The senders and receivers between which a message has gone.
    pub pairs: BTreeSet<(usize, usize)>,
    /// The sends and the receives that wait, by sender and receiver.
    waiting: BTreeMap<(usize, usize), [VecDeque<Posted>; 2]>,
    /// By rank and slot: the length, once the message is complete.
    slots: BTreeMap<(usize, usize), Option<usize>>,
}

impl Network {
    fn post(&mut self, pair: (usize, usize), end: usize, slot: usize, list: &[Rows]) -> Result<()> {
        assert!(slot < SLOTS && list.len() <= MOST_BLOCKS);
        let mut posted = (slot, Vec::new());
        for &Rows { start, bytes, counts, strides } in list {
            assert!(
                counts == [1, 1] || bytes >= self.shortest_run && strides.iter().all(|&by| by >= 0)
            );
            for turn in 0..(counts[0] * counts[1]) as isize {
                let at =
                    turn % counts[0] as isize * strides[0] + turn / counts[0] as isize * strides[1];
                posted
                    .1
                    .extend((0..bytes).map(|byte| start.wrapping_offset(at).wrapping_add(byte)));
            }
        }
        self.unpacked += usize::from(list.len() > 1 || !list[0].is_one());
        assert_eq!(self.slots.insert((self.rank, posted.0), None), None, "the slot is in use");
        self.waiting.entry(pair).or_default()[end].push_back(posted);
        Ok(())
    }

    /// Completes the messages that both ends have started, between the pairs that `chosen` picks.
    pub fn carry(&mut self, mut chosen: impl FnMut() -> bool) {
        for (&(sender, receiver), [sends, receives]) in &mut self.waiting {
            while !sends.is_empty() && !receives.is_empty() && chosen() {
                let (sent, from) = sends.pop_front().unwrap();
                let ((received, to), bytes) = (receives.pop_front().unwrap(), from.len());
                assert!(bytes <= to.len());
                // SAFETY: both ends vouch for their bytes until the message is complete.
                to.iter().zip(from).for_each(|(to, from)| unsafe { to.copy_from(from, 1) });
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
    fn prefers_rows(&self, rows: &Rows, _: usize) -> bool {
        rows.bytes >= self.shortest_run
    }

    unsafe fn send(&mut self, slot: usize, peer: usize, from: &[Rows]) -> Result<()> {
        self.post((self.rank, peer), 0, slot, from)
    }

    unsafe fn receive(&mut self, slot: usize, peer: usize, to: &[Rows]) -> Result<()> {
        self.post((peer, self.rank), 1, slot, to)
    }

    fn test(&mut self, slot: usize) -> Result<Option<usize>> {
        Ok(self.slots[&(self.rank, slot)].inspect(|_| _ = self.slots.remove(&(self.rank, slot))))
    }

    fn progress(&mut self) -> Result<()> {
        Ok(())
    }
}
