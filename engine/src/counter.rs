//! Counts what the library does, for tools.
//!
//! A thread adds to the counts in its own `local::Block`, and a reader sums the blocks.

#![forbid(unsafe_code)]

use crate::local::{self, Counts};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Declares [`Counter`], with each variant's [`Info`].
macro_rules! counters {
    ($($variant:ident: $name:literal, $class:ident, $description:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Counter {
            $(#[doc = $description] $variant,)*
        }

        impl Counter {
            /// Every counter. Tools know one by its position here.
            pub const ALL: &[Counter] = &[$(Self::$variant),*];

            pub fn info(self) -> Info {
                match self {
                    $(Self::$variant => {
                        Info { name: $name, class: Class::$class, description: $description }
                    })*
                }
            }
        }
    };
}

// A new counter goes at the end, and into the table in docs/tuning.md.
counters! {
    Calls: "calls", Total, "Calls to h5slab, except those that keep the error stack";
    BytesMoved: "bytes_moved", Total, "Bytes written to destinations";
    PlansBuilt: "plans_built", Total, "Plans made";
    OpenIds: "open_ids", Level, "Ids of h5slab's that are open, not counting predefined ones";
    Memcpy: "bytes_memcpy", Total, "Bytes copied as contiguous runs";
    Strided: "bytes_strided", Total, "Bytes copied block by block at a fixed stride";
    Permute: "bytes_permute", Total, "Bytes copied several blocks to a vector";
    Points: "bytes_points", Total, "Bytes copied by a list of points";
    Ragged: "bytes_ragged", Total, "Bytes copied by a list of runs";
    Stream: "bytes_stream", Total, "Bytes copied with stores that bypass the cache";
    Convert: "bytes_convert", Total, "Bytes produced by conversions";
    Combine: "bytes_combine", Total, "Bytes combined into destinations by an operation";
    Reads: "reads", Total, "Calls of h5slab_read in which h5slab did the reading";
    ReadsLeft: "reads_left", Total, "Calls of h5slab_read that were left to H5Dread";
    ChunksDecoded: "chunks_decoded", Total, "Chunks whose filters h5slab undid";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Only grows, until it is reset.
    Total,
    /// Rises and falls with what is in use, and cannot be reset.
    Level,
}

pub struct Info {
    pub name: &'static str,
    pub class: Class,
    pub description: &'static str,
}

const _: () = assert!(Counter::ALL.len() <= SHARED.len(), "a block has a count for each counter");

/// For threads without a block.
static SHARED: Counts = [const { AtomicU64::new(0) }; _];
/// The sums at the last reset. Resetting cannot clear the blocks, as only owners write them.
static AT_RESET: Counts = [const { AtomicU64::new(0) }; _];

/// Where the calling thread counts. Finding it costs more than adding to it.
#[derive(Clone, Copy)]
pub(crate) struct Tally(Option<&'static local::Block>);

impl Tally {
    #[inline(always)]
    pub fn own() -> Self {
        Self(local::own())
    }

    #[inline(always)]
    pub fn add(self, counter: Counter, n: u64) {
        match self.0 {
            Some(block) => {
                let count = &block.counts[counter as usize];
                count.store(count.load(Relaxed).wrapping_add(n), Relaxed);
            }
            None => _ = SHARED[counter as usize].fetch_add(n, Relaxed),
        }
    }
}

#[inline(always)]
pub fn add(counter: Counter, n: u64) {
    Tally::own().add(counter, n);
}

#[inline(always)]
pub fn add_to_each<const N: usize>(counters: [Counter; N], n: u64) {
    let tally = Tally::own();
    for &counter in &counters {
        tally.add(counter, n);
    }
}

/// Lowers a [`Class::Level`]. One thread's share may wrap below zero; the sum does not.
#[inline(always)]
pub fn subtract(counter: Counter, n: u64) {
    add(counter, n.wrapping_neg());
}

fn sum(counter: Counter) -> u64 {
    let blocks = local::all().iter().map(|block| &block.counts).chain([&SHARED]);
    blocks.map(|block| block[counter as usize].load(Relaxed)).fold(0, u64::wrapping_add)
}

/// The count over all threads, past and present. Calls in progress may be counted in part.
pub fn read(counter: Counter) -> i64 {
    // Loaded first, so that the sum is at least as recent.
    let at_reset = AT_RESET[counter as usize].load(Acquire);
    // A level can seem negative to a reader that meets one thread's fall and misses another's rise.
    sum(counter).wrapping_sub(at_reset).cast_signed().max(0)
}

#[derive(Debug, thiserror::Error)]
#[error("{} says what is in use now, so it cannot be reset", .0.info().name)]
pub struct NotResettable(Counter);

/// Starts a [`Class::Total`] again from zero, for every thread.
pub fn reset(counter: Counter) -> Result<(), NotResettable> {
    if counter.info().class == Class::Level {
        return Err(NotResettable(counter));
    }
    AT_RESET[counter as usize].store(sum(counter), Release);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_end_leave_their_counts_and_free_their_blocks() {
        let before = read(Counter::PlansBuilt);
        for _ in 0..500 {
            std::thread::spawn(|| (0..3).for_each(|_| add(Counter::PlansBuilt, 2))).join().unwrap();
        }
        assert_eq!(read(Counter::PlansBuilt) - before, 3000);
        // The threads of other tests may hold some.
        assert!(local::all().len() < 250);
    }
}
