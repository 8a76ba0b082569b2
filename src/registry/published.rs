//! A pointer that threads read without writing to a shared cache line.
//!
//! A reader *pins* the value: it notes the address in its own thread's block, then checks that the
//! value is still published. Whoever withdraws a value frees it only once no block holds its
//! address. Both sides use sequentially consistent operations, so at least one sees the other.
//! `arc-swap` does the same job, but took a quarter of the time of a small gather.
//!
//! tests/loom model-checks this file, and gives it its own `Arc` and atomics.

use super::Arc;
use super::atomic::AtomicPtr;
use h5slab_engine::local::Pin;
use std::cell::UnsafeCell;
use std::ops::Deref;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

/// A stack of the values that were pinned when they were withdrawn. It has no lock, which a `fork`
/// could leave held. Nodes are taken only all at once, so a reused address misleads nobody.
static RETIRED: AtomicPtr<Retired> = AtomicPtr::new(null_mut());

struct Retired {
    address: usize,
    _owner: Box<dyn Send>,
    next: *mut Retired,
}

impl Retired {
    fn push(self: Box<Self>) {
        let node = Box::into_raw(self);
        let mut top = RETIRED.load(Relaxed);
        loop {
            // SAFETY: no other thread sees the node until the exchange succeeds.
            unsafe { (*node).next = top };
            match RETIRED.compare_exchange_weak(top, node, Release, Relaxed) {
                Ok(_) => return,
                Err(current) => top = current,
            }
        }
    }
}

/// A value, or none.
pub struct Published<V> {
    /// Null, or the value of `owner`.
    value: AtomicPtr<V>,
    /// A leak checker needs it too: it takes a pointer into the middle of a block for a likely leak.
    owner: UnsafeCell<Option<Arc<V>>>,
}

// SAFETY: the methods that use `owner` are for one thread at a time.
unsafe impl<V: Send + Sync> Sync for Published<V> {}

/// Keeps a value alive: by a pin, or else by a reference.
pub struct Held<V> {
    value: NonNull<V>,
    pin: Option<Pin>,
}

impl<V: Send + Sync + 'static> Published<V> {
    pub const fn empty() -> Self {
        Self { value: AtomicPtr::new(null_mut()), owner: UnsafeCell::new(None) }
    }

    /// `None` if nothing is published, it is just being changed, or the thread has no pin to spare.
    #[inline(always)]
    pub fn pin(&self) -> Option<Held<V>> {
        let seen = NonNull::new(self.value.load(Relaxed))?;
        let pin = Pin::on(seen.addr())?;
        // The address may have been freed and published anew, so the pointer is loaded again.
        let value = NonNull::new(self.value.load(SeqCst)).filter(|&current| current == seen)?;
        Some(Held { value, pin: Some(pin) })
    }

    /// The published value, which `make` supplies if there is none.
    ///
    /// # Safety
    /// No other thread is in this method or in [`Self::withdraw`].
    #[inline(always)]
    pub unsafe fn get_or_publish<E>(
        &self,
        make: impl FnOnce() -> Result<Arc<V>, E>,
    ) -> Result<Held<V>, E> {
        // SAFETY: the caller's promise.
        let owner = match unsafe { &mut *self.owner.get() } {
            Some(owner) => owner,
            vacant => {
                let owner = vacant.insert(make()?);
                self.value.store(Arc::as_ptr(owner).cast_mut(), Release);
                owner
            }
        };
        Ok(self.pin().unwrap_or_else(|| {
            // SAFETY: the pointer of an `Arc` is not null.
            let value = unsafe { NonNull::new_unchecked(Arc::into_raw(owner.clone()).cast_mut()) };
            Held { value, pin: None }
        }))
    }

    /// # Safety
    /// As for [`Self::get_or_publish`].
    #[inline(always)]
    pub unsafe fn withdraw(&self) -> Option<Withdrawn<V>> {
        // SAFETY: the caller's promise.
        let owner = unsafe { &mut *self.owner.get() }.take()?;
        self.value.store(null_mut(), SeqCst);
        Some(Withdrawn(owner))
    }
}

/// The reference that was published. Dropping it frees the value, at once or after its readers.
pub struct Withdrawn<V: Send + Sync + 'static>(Arc<V>);

impl<V: Send + Sync + 'static> Drop for Withdrawn<V> {
    #[inline(never)]
    fn drop(&mut self) {
        free_retired();
        let address = Arc::as_ptr(&self.0).addr();
        if Pin::is_on(address) {
            Box::new(Retired { address, _owner: Box::new(self.0.clone()), next: null_mut() })
                .push();
        }
    }
}

/// Frees the withdrawn values that nobody reads any more.
pub fn free_retired() {
    if RETIRED.load(Relaxed).is_null() {
        return;
    }
    let mut next = RETIRED.swap(null_mut(), Acquire);
    while !next.is_null() {
        // SAFETY: every node came from a box, and the swap made them this thread's alone.
        let node = unsafe { Box::from_raw(next) };
        next = node.next;
        if Pin::is_on(node.address) {
            node.push();
        }
    }
}

impl<V> Deref for Held<V> {
    type Target = V;

    #[inline(always)]
    fn deref(&self) -> &V {
        // SAFETY: the pin or the reference keeps it alive.
        unsafe { self.value.as_ref() }
    }
}

impl<V> Drop for Held<V> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.pin.is_none() {
            // SAFETY: without a pin, `self` owns a reference.
            unsafe { Arc::decrement_strong_count(self.value.as_ptr()) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::AtomicUsize;

    fn withdraw(cell: &Published<Arc<()>>) {
        // SAFETY: one thread publishes and withdraws.
        unsafe { cell.withdraw() };
    }

    fn hold(cell: &Published<Arc<()>>, witness: &Arc<()>) -> Held<Arc<()>> {
        // SAFETY: one thread publishes and withdraws.
        let Ok(held) = unsafe {
            cell.get_or_publish::<std::convert::Infallible>(|| Ok(Arc::new(witness.clone())))
        };
        held
    }

    #[test]
    fn values_live_until_their_last_reader_is_done() {
        // One after the other, as each expects that no other thread is holding the retired stack.
        with_one_thread();
        with_readers_racing_a_writer();
    }

    fn with_one_thread() {
        for last in [0, 19] {
            let (cell, witness) = (Published::empty(), Arc::new(()));
            // More readers than pins, so that some hold a reference.
            let mut readers: Vec<_> = (0..20).map(|_| hold(&cell, &witness)).collect();
            let reader = readers.swap_remove(last);
            assert_eq!(reader.pin.is_some(), last == 0);
            drop(readers);
            withdraw(&cell);
            free_retired();
            assert!(cell.pin().is_none());
            assert_eq!(Arc::strong_count(&witness), 2);
            drop(reader);
            free_retired();
            assert_eq!(Arc::strong_count(&witness), 1);
        }
    }

    fn with_readers_racing_a_writer() {
        let (cell, witness) = (Published::<Arc<()>>::empty(), Arc::new(()));
        let reads = AtomicUsize::new(0);
        let read = || {
            while reads.load(Relaxed) < 2000 {
                if let Some(held) = cell.pin() {
                    reads.fetch_add(1, Relaxed);
                    std::thread::yield_now();
                    free_retired();
                    assert!(Arc::ptr_eq(&held, &witness) && Arc::strong_count(&witness) > 1);
                }
            }
        };
        std::thread::scope(|scope| {
            let readers = [(); 3].map(|()| scope.spawn(read));
            while !readers.iter().all(|reader| reader.is_finished()) {
                drop(hold(&cell, &witness));
                std::thread::yield_now();
                withdraw(&cell);
            }
        });
        free_retired();
        assert_eq!(Arc::strong_count(&witness), 1);
    }
}
