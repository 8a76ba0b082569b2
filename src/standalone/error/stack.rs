//! Error stacks: each thread's own, and those with ids. No borrow of one lasts into a callback.

use super::handler::Handler;
use super::record::Record;
use crate::abi::{H5E_DEFAULT, hid_t};
use crate::failure::Result;
use crate::host::callbacks::UserData;
use crate::registry::{Kind, Object, Registry};
use core::ffi::c_void;
use h5slab_engine::process::AtThreadEnd;
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// HDF5's limit.
const MAX_RECORDS: usize = 32;

pub struct Stack {
    /// Oldest first.
    pub records: Vec<Record>,
    pub handler: (Handler, UserData),
    pub pauses: u64,
}

impl Stack {
    pub const fn new() -> Self {
        Self { records: Vec::new(), handler: (Handler::DEFAULT, UserData::NULL), pauses: 0 }
    }

    /// Adds as many of `records` as fit.
    pub fn append(&mut self, records: impl IntoIterator<Item = Record>) {
        let room = MAX_RECORDS - self.records.len();
        self.records.extend(records.into_iter().take(room));
    }

    /// Adds the library's own error. The oldest gives way, so the call that failed last is there.
    pub fn push_latest(&mut self, record: Record) {
        if self.pauses == 0 {
            if self.records.len() == MAX_RECORDS {
                self.records.remove(0);
            }
            self.records.push(record);
        }
    }
}

pub static STACKS: Registry<Stack> = Registry::new();

impl Object for Stack {
    const KIND: Kind = Kind::ErrorStack;
    type View = ();

    fn view(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Every call reads this, so it has a cache line to itself.
#[repr(align(128))]
struct Count(AtomicUsize);

/// A thread only needs to see its own changes, so relaxed ordering is enough.
static THREADS_WITH_ERRORS: Count = Count(AtomicUsize::new(0));
static THREADS_NUMBERED: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// Has no destructor, so it also serves other destructors and `atexit` handlers.
    static CURRENT: ManuallyDrop<RefCell<Stack>> =
        const { ManuallyDrop::new(RefCell::new(Stack::new())) };
    static NUMBER: u64 = THREADS_NUMBERED.fetch_add(1, Relaxed) + 1;
}

static CLEAR_AT_END: AtThreadEnd = AtThreadEnd::new(clear_at_end);

extern "C" fn clear_at_end(_: *mut c_void) {
    clear();
}

#[inline(always)]
pub fn clear() {
    if THREADS_WITH_ERRORS.0.load(Relaxed) != 0 {
        clear_this_thread();
    }
}

#[cold]
#[inline(never)]
fn clear_this_thread() {
    with_current(|stack| stack.records.clear());
}

/// Runs `body`, which must not call the program, on this thread's stack.
pub fn with_current<R>(body: impl FnOnce(&mut Stack) -> R) -> R {
    CURRENT.with(|stack| {
        let stack = &mut *stack.borrow_mut();
        let was_empty = stack.records.is_empty();
        let result = body(stack);
        match (was_empty, stack.records.is_empty()) {
            (true, false) => {
                // If this fails, only the freeing is lost.
                CLEAR_AT_END.ask();
                THREADS_WITH_ERRORS.0.fetch_add(1, Relaxed);
            }
            (false, true) => {
                stack.records = Vec::new();
                THREADS_WITH_ERRORS.0.fetch_sub(1, Relaxed);
            }
            _ => {}
        }
        result
    })
}

/// The same for the stack that `id` names. As in HDF5, naming another clears this thread's.
pub fn with<R>(id: hid_t, body: impl FnOnce(&mut Stack) -> R) -> Result<R> {
    if id == H5E_DEFAULT {
        return Ok(with_current(body));
    }
    clear();
    STACKS.inspect(id, |stack| Ok(body(stack)))
}

/// Threads are numbered from 1, in the order in which they first ask.
pub fn thread_number() -> u64 {
    NUMBER.with(|number| *number)
}
