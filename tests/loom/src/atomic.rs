//! Atomics that loom watches, and that can be statics.
//!
//! Loom takes a `SeqCst` load or store for a mere `Acquire` or `Release`. So each atomic has a
//! second one, its `order`, which such a store bumps afterwards and such a load passes through first.
//! A load then sees every such store that came before it in one total order, as the language promises.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::panic::Location;
use std::rc::Rc;
pub use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release, SeqCst};
use std::sync::{LazyLock, Mutex};

/// How many different atomics one execution may touch.
const CELLS: usize = 40;

/// The places in the source that have used an ordering above `Relaxed`.
pub static ORDERED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
/// One of those, which gets the next weaker ordering.
static WEAKENED: LazyLock<Option<String>> = LazyLock::new(|| std::env::args().nth(1));

#[derive(Default)]
struct Cell {
    value: loom::sync::atomic::AtomicUsize,
    order: loom::sync::atomic::AtomicUsize,
}

std::thread_local! {
    /// The cells of this execution, each with the address of the atomic that has taken it, or 0.
    /// All of loom's threads run on one real one.
    static TAKEN: RefCell<Vec<(usize, Rc<Cell>)>> = const { RefCell::new(Vec::new()) };
}

/// Sets every atomic to zero. Loom's must be made within an execution, before its threads start.
pub fn begin_execution() {
    TAKEN.set((0..CELLS).map(|_| (0, Rc::default())).collect());
}

/// `asked`, unless the caller's place is the weakened one. `SeqCst` then becomes `instead`.
#[track_caller]
fn granted(asked: Ordering, instead: Ordering) -> Ordering {
    if asked == Relaxed {
        return asked;
    }
    let at = Location::caller();
    let place = format!("{}:{}", at.file().rsplit("../").next().unwrap_or_default(), at.line());
    let is_weakened = WEAKENED.as_ref() == Some(&place);
    ORDERED.lock().unwrap().insert(place);
    match asked {
        _ if !is_weakened => asked,
        SeqCst => instead,
        _ => Relaxed,
    }
}

pub trait Word: Copy {
    fn bits(self) -> usize;
    fn from_bits(bits: usize) -> Self;
}

impl Word for usize {
    fn bits(self) -> usize {
        self
    }

    fn from_bits(bits: usize) -> Self {
        bits
    }
}

impl Word for bool {
    fn bits(self) -> usize {
        self.into()
    }

    fn from_bits(bits: usize) -> Self {
        bits != 0
    }
}

impl<T> Word for *mut T {
    fn bits(self) -> usize {
        self.expose_provenance()
    }

    fn from_bits(bits: usize) -> Self {
        std::ptr::with_exposed_provenance_mut(bits)
    }
}

/// Only an address, by which it finds its cell.
pub struct Atomic<T>(u8, PhantomData<fn() -> T>);

pub type AtomicBool = Atomic<bool>;
pub type AtomicUsize = Atomic<usize>;
pub type AtomicPtr<T> = Atomic<*mut T>;

impl<T: Word> Atomic<T> {
    /// The value must be zero, as all of those under test are.
    pub const fn new(_zero: T) -> Self {
        Self(0, PhantomData)
    }

    fn cell(&self) -> Rc<Cell> {
        let address = (&raw const self.0).addr();
        TAKEN.with_borrow_mut(|cells| {
            let found = cells.iter_mut().find(|(owner, _)| [address, 0].contains(owner));
            let (owner, cell) = found.expect("CELLS is enough");
            *owner = address;
            cell.clone()
        })
    }

    #[track_caller]
    pub fn load(&self, ordering: Ordering) -> T {
        let (cell, ordering) = (self.cell(), granted(ordering, Acquire));
        if ordering == SeqCst {
            cell.order.fetch_add(0, Acquire);
        }
        T::from_bits(cell.value.load(ordering))
    }

    #[track_caller]
    fn write<R>(
        &self,
        ordering: Ordering,
        write: impl FnOnce(&loom::sync::atomic::AtomicUsize, Ordering) -> R,
    ) -> R {
        let (cell, ordering) = (self.cell(), granted(ordering, Release));
        let result = write(&cell.value, ordering);
        if ordering == SeqCst {
            cell.order.fetch_add(1, Release);
        }
        result
    }

    #[track_caller]
    pub fn store(&self, new: T, ordering: Ordering) {
        self.write(ordering, |value, ordering| value.store(new.bits(), ordering));
    }

    #[track_caller]
    pub fn swap(&self, new: T, ordering: Ordering) -> T {
        T::from_bits(self.write(ordering, |value, ordering| value.swap(new.bits(), ordering)))
    }

    #[track_caller]
    pub fn fetch_max(&self, new: T, ordering: Ordering) -> T {
        T::from_bits(self.write(ordering, |value, ordering| value.fetch_max(new.bits(), ordering)))
    }

    #[track_caller]
    pub fn compare_exchange_weak(
        &self,
        old: T,
        new: T,
        success: Ordering,
        failure: Ordering,
    ) -> Result<T, T> {
        self.write(success, |value, success| {
            value.compare_exchange_weak(old.bits(), new.bits(), success, failure)
        })
        .map(T::from_bits)
        .map_err(T::from_bits)
    }
}
