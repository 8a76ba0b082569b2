//! A lock that one call can take and a later one release, as the handlers around a `fork` must.
//!
//! Not `parking_lot`'s, whose table of waiting threads the child would inherit.

use super::fork::Moment;
use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// No thread holds two of these, or calls the program while it holds one. So a `fork` can take all
/// of them, in any order.
pub struct Lock<T: 'static> {
    mutex: Mutex<T>,
    over_fork: UnsafeCell<Option<MutexGuard<'static, T>>>,
}

// SAFETY: only the thread that holds `mutex` uses `over_fork`.
unsafe impl<T: Send> Sync for Lock<T> {}
// SAFETY: `over_fork` is empty unless the lock is borrowed for good, and then it cannot be moved.
unsafe impl<T: Send> Send for Lock<T> {}

pub struct Guard<'a, T>(MutexGuard<'a, T>);

#[cfg(debug_assertions)]
thread_local!(static HOLDS_ONE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

impl<T> Lock<T> {
    pub const fn new(value: T) -> Self {
        Self { mutex: Mutex::new(value), over_fork: UnsafeCell::new(None) }
    }

    #[inline(always)]
    pub fn lock(&self) -> Guard<'_, T> {
        #[cfg(debug_assertions)]
        assert!(!HOLDS_ONE.replace(true), "a second lock could deadlock with a fork");
        Guard(self.acquire())
    }

    /// A panic is reported as an error of its call, and leaves the id usable.
    #[inline(always)]
    fn acquire(&self) -> MutexGuard<'_, T> {
        self.mutex.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Shows the value to `look`, with the lock held. It is taken first if the fork is to come, and
    /// released afterwards if the fork is over.
    pub fn at_fork(&'static self, moment: &Moment, look: impl FnOnce(&T)) {
        if moment.is_before() {
            let guard = self.acquire();
            look(&guard);
            // SAFETY: this thread holds the mutex.
            unsafe { *self.over_fork.get() = Some(guard) };
        } else {
            // SAFETY: this thread took the mutex before the fork.
            let guard = unsafe { (*self.over_fork.get()).take() };
            look(&guard.expect("the lock is held over the fork"));
        }
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Guard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

#[cfg(debug_assertions)]
impl<T> Drop for Guard<'_, T> {
    fn drop(&mut self) {
        HOLDS_ONE.set(false);
    }
}
