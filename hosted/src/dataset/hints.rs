//! Remembers which calls were left to the host, so that a loop of small ones does not pay for a look
//! at each. A hint that is wrong or torn only leaves a call to the host, so none needs a lock.

use super::stop::{Reason, Result, Stop};
use super::{Call, Direction};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 64;
/// So many calls follow a hint before one is looked at again.
const TRUSTED_CALLS: u8 = 255;
/// So many small ones pass before a dataset's first look.
const FIRST_CALLS: u8 = 15;
/// A call with more elements can afford a look.
const MOST_ELEMENTS: u64 = u16::MAX as u64 - 1;
/// In place of a count, for a call that takes all of a dataset without saying how much that is.
const WHOLE: u16 = u16::MAX;

pub struct Hints([AtomicU64; SLOTS]);

/// The place for calls with one dataset, memory type and direction.
pub struct Hint<'a> {
    slot: &'a AtomicU64,
    tag: u32,
}

impl Hints {
    pub const fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SLOTS])
    }

    #[inline(always)]
    pub(super) fn of(&self, call: &Call, direction: Direction) -> Hint<'_> {
        let key =
            (call.dset as u64) << 1 ^ (call.mem_type as u64).rotate_left(24) ^ direction as u64;
        let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Hint { slot: &self.0[(mixed >> (64 - SLOTS.ilog2())) as usize], tag: (mixed >> 26) as u32 }
    }

    pub fn clear(&self) {
        self.0.iter().for_each(|slot| slot.store(0, Relaxed));
    }
}

impl Hint<'_> {
    /// Leaves a call that is about as large as the one that was noted. Says whether the dataset
    /// and the type are new.
    #[inline(always)]
    pub fn check(&self, count: Option<u64>) -> Result<bool> {
        let word = self.slot.load(Relaxed);
        let (tag, noted) = ((word >> 32) as u32, (word >> 16) as u16);
        let (reason, calls) = ((word >> 8) as u8, word as u8);
        let is_near = |count: u64| count / 2 <= noted.into() && count >= (noted / 2).into();
        let is_alike = count.map_or(noted == WHOLE, |count| noted != WHOLE && is_near(count));
        if tag != self.tag || calls == 0 || !is_alike {
            return Ok(tag != self.tag);
        }
        self.slot.store(word - 1, Relaxed);
        Err(Reason::ALL[usize::from(reason)].into())
    }

    pub fn note(&self, count: Option<u64>, outcome: &Result<u64>) {
        use Reason::*;
        let (noted, reason) = match (count, outcome) {
            // These come from the call's other arguments, or from a state that the next may not meet.
            (_, Err(Stop::Left(Doubt | Nested | Properties | Selection | Unwritten))) => return,
            (Some(count @ ..=MOST_ELEMENTS), &Err(Stop::Left(reason))) => (count as u16, reason),
            (None, &Err(Stop::Left(reason))) => (WHOLE, reason),
            // The dataset is no longer new.
            _ => return self.slot.store(u64::from(self.tag) << 32, Relaxed),
        };
        let word = u64::from(self.tag) << 32 | u64::from(noted) << 16 | (reason as u64) << 8;
        self.slot.store(
            word | u64::from(if reason == Small { FIRST_CALLS } else { TRUSTED_CALLS }),
            Relaxed,
        );
    }
}
