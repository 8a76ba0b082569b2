//! Splits a large piece over threads, when the user has asked for them.
//!
//! The threads live for one call. A pool would save some microseconds on jobs that take
//! milliseconds, and would not survive a `fork`.

use super::walk::Walk;
use super::{Moved, Transfer};
use crate::control;
use crate::counter::Tally;
use crate::layout::Layout;
use crate::worker::Worker;
use std::ops::Range;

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
    // SAFETY: each is joined or dropped before this call returns.
    let start_worker = |share| unsafe { Worker::start(move || run_share(share)) };
    let workers: Vec<_> = (1..threads).map(start_worker).collect();
    run_share(0)?;
    // Where the system had no thread to spare, this one does the share.
    (1..)
        .zip(workers)
        .try_for_each(|(share, worker)| worker.map_or_else(|| run_share(share), Worker::join))
}
