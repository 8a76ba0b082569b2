//! Threads of the model: their own variables, and what runs as they end.

use core::ffi::c_void;
use std::cell::Cell;

/// What `thread_local!` declares in the files under test.
pub struct Local<T: 'static>(pub &'static loom::thread::LocalKey<Cell<T>>);

impl<T: Copy + Default> Local<T> {
    pub fn get(&self) -> T {
        self.0.with(Cell::get)
    }

    pub fn set(&self, value: T) {
        self.replace(value);
    }

    pub fn take(&self) -> T {
        self.replace(T::default())
    }

    pub fn replace(&self, value: T) -> T {
        self.0.with(|cell| cell.replace(value))
    }
}

macro_rules! thread_local {
    ($($(#[$doc:meta])* static $name:ident: Cell<$type:ty> = const $first:block;)*) => {$(
        static $name: crate::process::Local<$type> = {
            loom::thread_local!(static KEY: Cell<$type> = $first);
            crate::process::Local(&KEY)
        };
    )*};
}

thread_local! {
    static AT_END: Cell<Option<extern "C" fn(*mut c_void)>> = const { Cell::new(None) };
    static IS_ENDING: Cell<bool> = const { Cell::new(false) };
}

pub struct AtThreadEnd(extern "C" fn(*mut c_void));

impl AtThreadEnd {
    pub const fn new(run: extern "C" fn(*mut c_void)) -> Self {
        Self(run)
    }

    pub fn ask(&self) -> bool {
        AT_END.set(Some(self.0));
        !IS_ENDING.get()
    }
}

/// From now on the thread has no block, and so no pins.
pub fn end_thread() {
    IS_ENDING.set(true);
    if let Some(run) = AT_END.take() {
        run(std::ptr::null_mut());
    }
}
