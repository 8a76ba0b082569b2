//! What the model publishes: a value that tells loom of each read, and of its own end.

use loom::cell::UnsafeCell;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Nothing else is allocated with the alignment of a value.
const ALIGNMENT: usize = 1024;
const PLACES: usize = 4;

#[repr(align(1024))]
pub struct Value(UnsafeCell<bool>);

// SAFETY: loom fails the run at a write that is not ordered with every other use.
unsafe impl Sync for Value {}

impl Value {
    pub fn new() -> Self {
        Self(UnsafeCell::new(true))
    }

    pub fn read(&self) {
        // SAFETY: as above. The memory is an arena's, and outlasts the value.
        assert!(self.0.with(|is_alive| unsafe { *is_alive }), "a value was read after its end");
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        // SAFETY: as above. Volatile, so that the write is kept although the memory is freed next.
        self.0.with_mut(|is_alive| unsafe { is_alive.write_volatile(false) });
    }
}

/// Gives a value the lowest free place, so that addresses come back at once, and alike in every
/// execution.
struct Arena;

#[global_allocator]
static ALLOCATOR: Arena = Arena;

/// Room for a value and the counts of its `Arc`.
#[repr(align(1024))]
struct Place([u8; 2 * ALIGNMENT]);

static mut ARENA: [Place; PLACES] = [const { Place([0; _]) }; _];
/// A bit for each place.
static IN_USE: AtomicU32 = AtomicU32::new(0);

// SAFETY: a place is large enough, and has one user at a time, as only one real thread makes values.
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() != ALIGNMENT {
            // SAFETY: the same contract.
            return unsafe { System.alloc(layout) };
        }
        let index = IN_USE.load(Relaxed).trailing_ones() as usize;
        IN_USE.fetch_or(1 << index, Relaxed);
        // SAFETY: only an address is taken, and the index is checked.
        unsafe { (&raw mut ARENA[index].0).cast() }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        if layout.align() != ALIGNMENT {
            // SAFETY: the same contract.
            return unsafe { System.dealloc(memory, layout) };
        }
        let index = (memory.addr() - (&raw const ARENA).addr()) / size_of::<Place>();
        IN_USE.fetch_and(!(1 << index), Relaxed);
    }
}
