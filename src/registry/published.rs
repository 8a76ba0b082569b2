//! A pointer that threads read without writing to a shared cache line.
//!
//! A reader *pins* the value: it notes the address in its own thread's block, then checks that the
//! value is still published. Whoever withdraws a value frees it only once no block holds its
//! address. Both sides use sequentially consistent operations, so at least one sees the other.
//! `arc-swap` does the same job, but took a quarter of the time of a small gather.

use h5slab_engine::local;
use std::ops::Deref;
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

/// A stack of the values that were pinned when they were withdrawn. It has no lock, which a `fork`
/// could leave held. Nodes are taken only all at once, so a reused address misleads nobody.
static RETIRED: AtomicPtr<Retired> = AtomicPtr::new(null_mut());

struct Retired {
    value: Arc<dyn Send + Sync>,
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

/// Null, or a value of which it owns one reference.
pub struct Published<V>(AtomicPtr<V>);

/// Keeps a value alive: by a pin, or else by a reference.
pub struct Held<V> {
    value: NonNull<V>,
    pin: Option<&'static AtomicUsize>,
}

impl<V: Send + Sync + 'static> Published<V> {
    pub const fn empty() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    /// `None` if nothing is published, it is just being changed, or the thread has no pin to spare.
    #[inline(always)]
    pub fn pin(&self) -> Option<Held<V>> {
        let value = NonNull::new(self.0.load(Relaxed))?;
        let pin = local::own()?.pins.iter().find(|pin| pin.load(Relaxed) == 0)?;
        pin.store(value.addr().get(), SeqCst);
        // The address may have been freed and published anew, so the pointer is loaded again.
        match NonNull::new(self.0.load(SeqCst)) {
            Some(current) if current == value => Some(Held { value: current, pin: Some(pin) }),
            _ => {
                pin.store(0, Release);
                None
            }
        }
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
        if self.0.load(Relaxed).is_null() {
            self.0.store(Arc::into_raw(make()?).cast_mut(), Release);
        }
        Ok(self.pin().unwrap_or_else(|| {
            let value = self.0.load(Relaxed);
            // SAFETY: it is published, so from `Arc::into_raw`, and nobody is withdrawing it.
            unsafe {
                Arc::increment_strong_count(value);
                Held { value: NonNull::new_unchecked(value), pin: None }
            }
        }))
    }

    #[inline(always)]
    pub fn withdraw(&self) -> Option<Withdrawn<V>> {
        NonNull::new(self.0.load(Relaxed))?;
        NonNull::new(self.0.swap(null_mut(), SeqCst)).map(Withdrawn)
    }
}

/// The reference that was published. Dropping it frees the value, at once or after its readers.
pub struct Withdrawn<V: Send + Sync + 'static>(NonNull<V>);

impl<V: Send + Sync + 'static> Drop for Withdrawn<V> {
    #[inline(never)]
    fn drop(&mut self) {
        // SAFETY: `withdraw` took over the published reference.
        let value = unsafe { Arc::from_raw(self.0.as_ptr()) };
        free_retired();
        if is_pinned(&value) {
            Box::new(Retired { value, next: null_mut() }).push();
        }
    }
}

fn is_pinned<V: ?Sized>(value: &Arc<V>) -> bool {
    let address = Arc::as_ptr(value).addr();
    local::all().iter().flat_map(|block| &block.pins).any(|pin| pin.load(SeqCst) == address)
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
        if is_pinned(&node.value) {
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
        match self.pin {
            Some(pin) => pin.store(0, Release),
            // SAFETY: without a pin, `self` owns a reference.
            None => unsafe { Arc::decrement_strong_count(self.value.as_ptr()) },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
            cell.withdraw();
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
                cell.withdraw();
            }
        });
        free_retired();
        assert_eq!(Arc::strong_count(&witness), 1);
    }
}
