//! A run of a plan that goes on after the call that started it, in steps or on a worker thread.

use super::{Moved, Plan, PlanError, Repeats};
use crate::control;
use crate::counter::Counter;
use crate::memory::vec_for;
use crate::worker::Worker;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, TryLockError};

/// What one test moves at most, unless a single element is larger.
const STEP_BYTES: usize = 256 << 10;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    Transfer(#[from] PlanError),
    #[error("the request has failed in another thread")]
    FailedElsewhere,
    #[error("the request was closed before it was complete")]
    Abandoned,
    #[error("the request was started before a fork, and only the parent process can complete it")]
    Forked,
    #[error("a request cannot be tested or waited for from its own callback")]
    Reentered,
}

/// Dropping it abandons the transfer, and waits until the worker has ended.
pub struct Request {
    job: Arc<Job>,
    worker: Option<Worker<'static, ()>>,
}

/// The transfer of a [`Request`]. Whichever thread holds the lock moves it on.
pub struct Job {
    plan: Plan,
    src: *const u8,
    dst: *mut u8,
    repeats: Repeats,
    progress: Mutex<Progress>,
    /// The thread that is in a step, or 0.
    mover: AtomicUsize,
    abandoned: AtomicBool,
    process: u32,
}

// SAFETY: the buffers are lent until the request ends, and are used only under the lock.
unsafe impl Send for Job {}
// SAFETY: as above.
unsafe impl Sync for Job {}

struct Progress {
    /// Where the sides overlap: the plan that copies the source, the copy, and how many elements it
    /// has. The job's own plan then starts from the copy.
    copy: Option<(Plan, Vec<u8>, u64)>,
    moved: u64,
    failed: bool,
}

impl Request {
    /// # Safety
    /// As for [`super::Transfer::run`], until the job completes or fails, or else until the request
    /// has been dropped and no call on the job is under way.
    pub unsafe fn start(plan: Plan, src: *const u8, dst: *mut u8) -> Result<Self, RequestError> {
        let transfer = plan.transfer();
        let (count, (from, to)) = (transfer.count(), transfer.ends(src, dst, 0));
        let bytes = count * from.size.max(to.size) as u64;
        let repeats = Repeats::of(&transfer, dst)?;
        let (plan, copy) =
            if count > 0 && from.overlaps(&to, &(0..count)).map_err(PlanError::from)? {
                let room = vec_for(count as usize * from.size).map_err(PlanError::from)?;
                let [there, back] = transfer.by_way_of_a_copy().map(Plan::from);
                (back, Some((there, room, 0)))
            } else {
                (plan, None)
            };
        let progress = Mutex::new(Progress { copy, moved: 0, failed: false });
        let ((mover, abandoned), process) = (Default::default(), std::process::id());
        let job = Arc::new(Job { plan, src, dst, repeats, progress, mover, abandoned, process });
        let mut worker = None;
        if control::THREADS.get() > 1 && !job.may_stop() {
            if bytes < control::THREAD_BYTES.get() {
                job.wait()?;
            } else {
                let job = job.clone();
                // If the system has no thread to spare, the tests and the wait do the work.
                // SAFETY: the work borrows nothing.
                worker = unsafe { Worker::start(move || _ = job.wait()) };
            }
        }
        Ok(Self { job, worker })
    }

    pub fn job(&self) -> Arc<Job> {
        self.job.clone()
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.job.abandoned.store(true, Relaxed);
        if self.job.is_inherited() {
            // The thread does not exist in this process.
            std::mem::forget(self.worker.take());
        }
    }
}

impl Job {
    /// Takes one step, unless another thread is at work. Returns whether the job is complete.
    pub fn test(&self) -> Result<bool, RequestError> {
        self.check_caller()?;
        match self.progress.try_lock() {
            Ok(mut progress) => self.step(&mut progress, STEP_BYTES),
            Err(TryLockError::Poisoned(_)) => Err(RequestError::FailedElsewhere),
            Err(TryLockError::WouldBlock) => {
                // The other thread may be waiting for this processor.
                std::thread::yield_now();
                Ok(false)
            }
        }
    }

    pub fn wait(&self) -> Result<(), RequestError> {
        self.check_caller()?;
        let mut progress = self.progress.lock().map_err(|_| RequestError::FailedElsewhere)?;
        // A callback may abandon the request, which is noticed between steps.
        let bytes = if self.may_stop() { STEP_BYTES } else { usize::MAX };
        while !self.step(&mut progress, bytes)? {}
        Ok(())
    }

    fn may_stop(&self) -> bool {
        self.plan.transfer().element.may_stop()
    }

    fn is_inherited(&self) -> bool {
        self.process != std::process::id()
    }

    /// Refuses the callers for whom the lock might never be released.
    fn check_caller(&self) -> Result<(), RequestError> {
        // Asked first, as a thread of the child may have the mark of one of the parent's.
        if self.is_inherited() {
            Err(RequestError::Forked)
        } else if self.mover.load(Relaxed) == this_thread() {
            Err(RequestError::Reentered)
        } else {
            Ok(())
        }
    }

    fn step(&self, progress: &mut Progress, bytes: usize) -> Result<bool, RequestError> {
        let count = self.plan.transfer().count();
        if progress.failed {
            return Err(RequestError::FailedElsewhere);
        }
        if progress.moved < count {
            if self.abandoned.load(Relaxed) {
                return Err(RequestError::Abandoned);
            }
            self.mover.store(this_thread(), Relaxed);
            let outcome = self.advance(progress, bytes);
            self.mover.store(0, Relaxed);
            progress.failed = outcome.is_err();
            outcome?;
        }
        Ok(progress.moved == count)
    }

    /// Moves up to `bytes` into the source's copy while that is not whole, or else to the destination.
    fn advance(&self, progress: &mut Progress, bytes: usize) -> Moved {
        let transfer = self.plan.transfer();
        let most = (bytes / transfer.element.largest()).max(1) as u64;
        let after = |done: u64| done..done + most.min(transfer.count() - done);
        let run = |plan: &Plan, (src, dst): (*const u8, *mut u8), piece: Range<u64>, total| {
            let part = plan.transfer();
            let (from, to) = &part.ends(src, dst, 0);
            // SAFETY: whoever started the request vouched for the buffers. If they overlap, one end
            // of the part is the copy, which has room for every element.
            unsafe { part.walk((from, to), piece, false, total) }
        };
        let src = match &mut progress.copy {
            Some((gather, copy, copied)) if *copied < transfer.count() => {
                let piece = after(*copied);
                return run(gather, (self.src, copy.as_mut_ptr()), piece.clone(), None)
                    .map(|()| *copied = piece.end);
            }
            Some((_, copy, _)) => copy.as_ptr(),
            None => self.src,
        };
        let piece = after(progress.moved);
        let run = || run(&self.plan, (src, self.dst), piece.clone(), Some(Counter::BytesMoved));
        // SAFETY: the steps go in order, and the destination is lent until the request ends.
        unsafe { self.repeats.around(&transfer, piece.clone(), run)? };
        progress.moved = piece.end;
        Ok(())
    }
}

/// Not 0, and different in each living thread.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}
