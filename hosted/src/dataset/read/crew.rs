//! Shares out jobs that the calling thread alone can make, as it must call the host for them.

use super::super::stop::{Result, Stop};
use h5slab_engine::control;
use h5slab_engine::worker::Worker;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// So many jobs wait for each worker, so that none idles while the calling thread does one.
const WAITING: usize = 2;

/// For so many jobs, which together take as long as copying `bytes`.
pub fn threads_for(jobs: u64, bytes: u64) -> usize {
    control::THREADS.get().min(jobs).min(bytes / control::THREAD_BYTES.get()).max(1) as usize
}

/// Does each job, in any order, and stops at the first error. Each thread has a scratch `S`.
pub fn share<J: Send, S: Default>(
    threads: usize,
    mut jobs: impl Iterator<Item = Result<J>>,
    work: impl Fn(&mut S, J) -> Result<()> + Sync,
) -> Result<()> {
    let mut scratch = S::default();
    if threads == 1 {
        return jobs.try_for_each(|job| work(&mut scratch, job?));
    }
    let queue = Queue { state: Mutex::new(State::default()), changed: Condvar::new() };
    let serve = || queue.serve(&mut S::default(), &work);
    // SAFETY: the workers are joined or dropped before this call returns.
    let workers: Vec<_> = (1..threads).map_while(|_| unsafe { Worker::start(serve) }).collect();
    // It is dropped before the workers, which would otherwise wait for ever after a panic.
    let closing = Closing(&queue);
    let made = jobs.try_for_each(|job| {
        queue.offer(job?, WAITING * workers.len())?.map_or(Ok(()), |job| work(&mut scratch, job))
    });
    made.unwrap_or_else(|stop| queue.stop(stop));
    drop(closing);
    queue.serve(&mut scratch, &work);
    workers.into_iter().for_each(Worker::join);
    queue.lock().stop.take().map_or(Ok(()), Err)
}

struct Queue<J> {
    state: Mutex<State<J>>,
    changed: Condvar,
}

struct State<J> {
    jobs: VecDeque<J>,
    is_closed: bool,
    stop: Option<Stop>,
}

impl<J> Default for State<J> {
    fn default() -> Self {
        Self { jobs: VecDeque::new(), is_closed: false, stop: None }
    }
}

impl<J> Queue<J> {
    fn lock(&self) -> MutexGuard<'_, State<J>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the job back if `most` are waiting.
    fn offer(&self, job: J, most: usize) -> Result<Option<J>> {
        let mut state = self.lock();
        if let Some(stop) = state.stop.take() {
            return Err(stop);
        }
        if state.jobs.len() >= most {
            return Ok(Some(job));
        }
        state.jobs.push_back(job);
        drop(state);
        self.changed.notify_one();
        Ok(None)
    }

    /// Does jobs until there are no more to come.
    fn serve<S>(&self, scratch: &mut S, work: &impl Fn(&mut S, J) -> Result<()>) {
        let next = || {
            let is_idle = |state: &mut State<J>| state.jobs.is_empty() && !state.is_closed;
            let state = self.changed.wait_while(self.lock(), is_idle);
            state.unwrap_or_else(PoisonError::into_inner).jobs.pop_front()
        };
        while let Some(job) = next() {
            work(scratch, job).unwrap_or_else(|stop| self.stop(stop));
        }
    }

    /// A failure is not to be hidden by leaving the read to the host.
    fn stop(&self, stop: Stop) {
        let mut state = self.lock();
        state.jobs.clear();
        if matches!(state.stop, None | Some(Stop::Left(_))) {
            state.stop = Some(stop);
        }
    }
}

struct Closing<'a, J>(&'a Queue<J>);

impl<J> Drop for Closing<'_, J> {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.changed.notify_all();
    }
}
