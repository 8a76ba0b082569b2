//! Splits a large piece over threads, when the user has asked for them.
//!
//! The threads live for one call. A pool would save some microseconds on jobs that take
//! milliseconds, and would not survive a `fork`.

use super::walk::Walk;
use super::{Moved, Transfer};
use crate::control;
use crate::counter::Tally;
use crate::layout::Layout;
use std::ops::Range;
use std::thread::{self, JoinHandle};

/// Shares of this many elements start on cache lines of their own in a packed buffer.
const GRAIN: u64 = 64;

/// How many threads `count` of the transfer's elements are to run on.
#[inline(always)]
pub fn threads_for(transfer: &Transfer, count: u64) -> u64 {
    let wanted = control::THREADS.get();
    if wanted == 1 || transfer.element.may_stop() {
        return 1;
    }
    let bytes = count * transfer.element.largest() as u64;
    let threads = wanted.min(bytes / control::THREAD_BYTES.get().max(1)).min(count / GRAIN);
    // Of a repeated destination point the last value must win.
    let may_repeat = |layout: &Layout| layout.distinct().ok() != Some(layout.count());
    if threads < 2 || transfer.dst.is_some_and(may_repeat) { 1 } else { threads }
}

struct Share<'a>(Walk<'a>);

// SAFETY: shares write different elements, and the call that lends the buffers waits for them.
unsafe impl Sync for Share<'_> {}

/// # Safety
/// As for [`Walk::run`], with `threads` from [`threads_for`], and no floats held.
#[inline(never)]
pub unsafe fn run(walk: Walk, range: Range<u64>, threads: u64) -> Moved {
    let (first, last, whole) = (range.start, range.end, &Share(walk));
    let grains = (last - first) / GRAIN;
    let start =
        move |share: u64| first + (grains / threads * share + share.min(grains % threads)) * GRAIN;
    let run_share = move |share: u64| {
        let end = if share + 1 == threads { last } else { start(share + 1) };
        // SAFETY: the share is part of the range, and not empty as there is a grain for each thread.
        unsafe { Walk { tally: Tally::own(), ..whole.0 }.run(start(share)..end) }
    };
    let mut workers = Workers(Vec::with_capacity(threads as usize));
    for share in 1..threads {
        // Not `thread::scope`, which leaves the calling thread a handle that Valgrind takes for a leak.
        // SAFETY: `workers` waits for the thread before anything that it borrows is dropped.
        let worker = unsafe { thread::Builder::new().spawn_unchecked(move || run_share(share)) };
        workers.0.push(worker.ok());
    }
    run_share(0)?;
    (1..).zip(&mut workers.0).try_for_each(|(share, worker)| match worker.take() {
        Some(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        // The system has no thread to spare, so this one does the share.
        None => run_share(share),
    })
}

/// Dropping it waits for the threads that are left.
struct Workers(Vec<Option<JoinHandle<Moved>>>);

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.drain(..).flatten().for_each(|worker| _ = worker.join());
    }
}
