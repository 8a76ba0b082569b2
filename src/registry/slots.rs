//! An array that grows without moving its items, so that readers need no lock.

use super::fork::Moment;
use super::lock::Lock;
use crate::failure::{Cause, Failure, Result};
use h5slab_engine::memory::{TryGrow, vec_for};
use once_cell::sync::OnceCell;

/// Segment `n` holds `FIRST_SEGMENT << n` slots.
const FIRST_SEGMENT: u64 = 64;
const SEGMENTS: usize = 26;

pub struct Slots<S> {
    segments: [OnceCell<Vec<S>>; SEGMENTS],
    free: Lock<Free>,
}

/// Aligned so that opening and closing ids does not disturb the readers of `segments`.
#[repr(align(128))]
struct Free {
    returned: Vec<u32>,
    never_used: u32,
}

impl<S: Default> Slots<S> {
    pub const fn new() -> Self {
        Self {
            segments: [const { OnceCell::new() }; SEGMENTS],
            free: Lock::new(Free { returned: Vec::new(), never_used: 0 }),
        }
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&S> {
        let (segment, within) = locate(index);
        self.segments.get(segment)?.get()?.get(within)
    }

    /// Every slot, taken or not, and its index.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &S)> {
        (0..).zip(self.segments.iter().map_while(OnceCell::get).flatten())
    }

    /// Stops or resumes the array's growth, and visits each slot. Those that were never taken count
    /// too, since an id that was never issued may name one.
    pub fn at_fork(&'static self, moment: &Moment, visit: impl Fn(&'static S)) {
        self.free.at_fork(moment, |_| self.iter().for_each(|(_, slot)| visit(slot)));
    }

    /// A slot that nobody else holds, and its index.
    pub fn take(&self) -> Result<(u32, &S)> {
        let mut free = self.free.lock();
        let index = match free.returned.pop() {
            Some(index) => index,
            None => self.extend(&mut free)?,
        };
        Ok((index, self.get(index).expect("the slot's segment exists")))
    }

    /// Cannot fail, because `extend` has made room for every index.
    pub fn give_back(&self, index: u32) {
        self.free.lock().returned.push(index);
    }

    /// Not inlined, so that a report of the memory in use at exit names it.
    #[inline(never)]
    fn extend(&self, free: &mut Free) -> Result<u32> {
        let index = free.never_used;
        let (segment, _) = locate(index);
        let too_many = || {
            Failure::new(
                Cause::OutOfMemory,
                format_args!("{index} ids are open, which is the limit"),
            )
        };
        self.segments.get(segment).ok_or_else(too_many)?.get_or_try_init(
            || -> Result<Vec<S>> {
                let len = (FIRST_SEGMENT << segment) as usize;
                free.returned.make_room(index as usize + len)?;
                let mut slots = vec_for(len)?;
                slots.resize_with(len, S::default);
                Ok(slots)
            },
        )?;
        free.never_used += 1;
        Ok(index)
    }
}

#[inline]
fn locate(index: u32) -> (usize, usize) {
    let position = u64::from(index) + FIRST_SEGMENT;
    let top = position.ilog2();
    ((top - FIRST_SEGMENT.ilog2()) as usize, (position ^ (1 << top)) as usize)
}
