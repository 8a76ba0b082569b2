//! What the caller supplies to a running conversion.

use crate::datatype::Datatype;
use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// Why a value does not come through a conversion unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    TooHigh,
    TooLow,
    Precision,
    Truncation,
    PositiveInfinity,
    NegativeInfinity,
    NotANumber,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Abort,
    /// The conversion writes its usual result.
    Unhandled,
    /// The handler has written the destination element.
    Handled,
    /// There was no memory with which to reach a verdict.
    OutOfMemory,
}

pub trait ExceptionHandler: Send + Sync {
    /// Each element comes with its type, and is a suitably aligned copy in that type's byte order.
    fn handle(
        &self,
        exception: Exception,
        src: (&Datatype, &mut [u8]),
        dst: (&Datatype, &mut [u8]),
    ) -> Verdict;
}

/// Provides the memory of variable-length data.
///
/// # Safety
/// `allocate` returns null, or `bytes` writable bytes that nobody else uses.
pub unsafe trait Allocator: Any + Send + Sync {
    fn allocate(&self, bytes: usize) -> *mut u8;

    /// # Safety
    /// `memory` came from this allocator, and is not used again.
    unsafe fn free(&self, memory: *mut u8);
}

/// The C library's `malloc` and `free`.
pub struct Malloc;

// SAFETY: that is what `malloc` promises.
unsafe impl Allocator for Malloc {
    fn allocate(&self, bytes: usize) -> *mut u8 {
        // SAFETY: any size may be asked for.
        unsafe { libc::malloc(bytes).cast() }
    }

    unsafe fn free(&self, memory: *mut u8) {
        // SAFETY: it came from `malloc`.
        unsafe { libc::free(memory.cast()) }
    }
}

/// By default there is no handler, and memory comes from [`Malloc`].
#[derive(Clone, Default)]
pub struct Hooks(Option<Arc<Supplied>>);

struct Supplied {
    handler: Option<Box<dyn ExceptionHandler>>,
    allocator: Box<dyn Allocator>,
}

impl Hooks {
    /// The default, for as long as a transfer needs it.
    pub fn none() -> &'static Self {
        &Self(None)
    }

    pub fn new(handler: Option<Box<dyn ExceptionHandler>>, allocator: Box<dyn Allocator>) -> Self {
        Self(Some(Arc::new(Supplied { handler, allocator })))
    }

    #[inline(always)]
    pub fn handler(&self) -> Option<&dyn ExceptionHandler> {
        self.0.as_ref()?.handler.as_deref()
    }

    pub fn allocator(&self) -> &dyn Allocator {
        self.0.as_ref().map_or(&Malloc, |supplied| &*supplied.allocator)
    }
}

impl fmt::Debug for Hooks {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.0.is_some() { "supplied hooks" } else { "default hooks" })
    }
}
