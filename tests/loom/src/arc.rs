//! Loom's `Arc`, with a mark on each reference. So loom also sees a reference that goes to another
//! thread without ordering, as in a node of the retired stack, whose plain fields it cannot watch.

use loom::cell::UnsafeCell;

pub struct Arc<V> {
    reference: loom::sync::Arc<V>,
    _mark: Mark,
}

struct Mark(UnsafeCell<()>);

// SAFETY: only its owner's `drop` uses it.
unsafe impl Sync for Mark {}

impl Drop for Mark {
    fn drop(&mut self) {
        self.0.with_mut(|_| ());
    }
}

impl<V> Arc<V> {
    fn marked(reference: loom::sync::Arc<V>) -> Self {
        Self { reference, _mark: Mark(UnsafeCell::new(())) }
    }

    pub fn new(value: V) -> Self {
        Self::marked(loom::sync::Arc::new(value))
    }

    pub fn as_ptr(this: &Self) -> *const V {
        loom::sync::Arc::as_ptr(&this.reference)
    }

    pub fn into_raw(this: Self) -> *const V {
        loom::sync::Arc::into_raw(this.reference)
    }

    pub unsafe fn decrement_strong_count(value: *const V) {
        // SAFETY: the same contract.
        unsafe { loom::sync::Arc::decrement_strong_count(value) }
    }
}

impl<V> Clone for Arc<V> {
    fn clone(&self) -> Self {
        Self::marked(self.reference.clone())
    }
}
