//! Memory that only one thread writes and any may read, so that the hot path has no contended
//! write. A thread that ends leaves its block, contents and all, to a later one. Nothing here takes
//! a lock. In the child of a `fork`, the other threads' blocks stay owned and their pins stay set,
//! which only keeps memory.

#![forbid(unsafe_code)]

use crate::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use crate::process::AtThreadEnd;
use core::ffi::c_void;
use std::cell::Cell;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

/// As many as fill a block.
pub(crate) type Counts = [AtomicU64; 23];

/// Aligned so that no two threads write to one pair of cache lines.
#[repr(align(128))]
pub(crate) struct Block {
    /// The addresses of shared objects that the thread is reading, or 0.
    pins: [AtomicUsize; 8],
    pub(crate) counts: Counts,
    owned: AtomicBool,
}

/// All zeros, so a page of it takes memory only once it is used.
static BLOCKS: [Block; 4096] = [const {
    Block {
        pins: [const { AtomicUsize::new(0) }; _],
        counts: [const { AtomicU64::new(0) }; _],
        owned: AtomicBool::new(false),
    }
}; _];
/// No block from this position on has had an owner.
static BLOCKS_USED: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Has no destructor, so that reading it is one load at any time in a thread's life.
    static OWN: Cell<Option<&'static Block>> = const { Cell::new(None) };
    static HAS_ASKED: Cell<bool> = const { Cell::new(false) };
}

static GIVE_BACK: AtThreadEnd = AtThreadEnd::new(give_back);

/// The calling thread's block. A thread that is ending, or found every block owned, has none.
#[inline(always)]
pub(crate) fn own() -> Option<&'static Block> {
    #[cold]
    #[inline(never)]
    fn first_use() -> Option<&'static Block> {
        if !HAS_ASKED.replace(true) && GIVE_BACK.ask() {
            OWN.set(take());
        }
        OWN.get()
    }
    OWN.get().or_else(first_use)
}

/// Every block that has had an owner.
#[inline]
pub(crate) fn all() -> &'static [Block] {
    &BLOCKS[..BLOCKS_USED.load(SeqCst)]
}

/// Says that this thread is reading the object at some address, until it is dropped.
pub struct Pin(&'static AtomicUsize, PhantomData<*const ()>);

impl Pin {
    /// A sequentially consistent store. `None` if the thread has no pin to spare.
    #[inline(always)]
    pub fn on(address: NonZeroUsize) -> Option<Pin> {
        let pin = own()?.pins.iter().find(|pin| pin.load(Relaxed) == 0)?;
        pin.store(address.get(), SeqCst);
        Some(Pin(pin, PhantomData))
    }

    /// Whether any thread has a pin on `address`, by sequentially consistent loads.
    #[inline]
    pub fn is_on(address: usize) -> bool {
        all().iter().flat_map(|block| &block.pins).any(|pin| pin.load(SeqCst) == address)
    }
}

impl Drop for Pin {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Release);
    }
}

fn take() -> Option<&'static Block> {
    let claim = |block: &Block| !block.owned.load(Relaxed) && !block.owned.swap(true, Acquire);
    let position = BLOCKS.iter().position(claim)?;
    // Ordered before the thread's first pin, for whoever looks for pins.
    BLOCKS_USED.fetch_max(position + 1, SeqCst);
    Some(&BLOCKS[position])
}

extern "C" fn give_back(_: *mut c_void) {
    if let Some(block) = OWN.take() {
        block.owned.store(false, Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_that_is_taken_as_the_thread_ends_is_given_back() {
        static TAKEN: AtomicUsize = AtomicUsize::new(0);
        static FIRST_USE: AtThreadEnd = AtThreadEnd::new(take_a_block);
        extern "C" fn take_a_block(_: *mut c_void) {
            TAKEN.fetch_add(own().is_some().into(), Relaxed);
        }
        for _ in 0..500 {
            assert!(std::thread::spawn(|| FIRST_USE.ask()).join().unwrap());
        }
        assert_eq!(TAKEN.load(Relaxed), 500);
        assert!(all().len() < 250);
    }
}
