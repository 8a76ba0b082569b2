//! Buffers next to pages that fault, so that a stray read or write ends the test.

use std::{ptr, slice};

/// Zeroed pages between inaccessible ones. [`Guarded::low`] and [`Guarded::high`] are views of
/// the same pages, and may share bytes.
pub struct Guarded {
    mapping: *mut u8,
    guard: usize,
    usable: usize,
    len: usize,
}

impl Guarded {
    pub fn new(len: usize) -> Guarded {
        Self::with_guards(len, 1)
    }

    /// With at least `guard` inaccessible bytes on either side.
    pub fn with_guards(len: usize, guard: usize) -> Guarded {
        // SAFETY: the calls make a fresh private mapping and open pages inside it.
        unsafe {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let usable = len.max(1).next_multiple_of(page);
            let guard = guard.next_multiple_of(page);
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let mapping =
                libc::mmap(ptr::null_mut(), usable + 2 * guard, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(mapping, libc::MAP_FAILED);
            let open = libc::PROT_READ | libc::PROT_WRITE;
            assert_eq!(libc::mprotect(mapping.byte_add(guard), usable, open), 0);
            Guarded { mapping: mapping.cast(), guard, usable, len }
        }
    }

    /// `len` bytes that start right after the low guard page.
    pub fn low(&mut self) -> &mut [u8] {
        let len = self.len;
        &mut self.pages()[..len]
    }

    /// `len` bytes that end right before the high guard page.
    pub fn high(&mut self) -> &mut [u8] {
        let start = self.usable - self.len;
        &mut self.pages()[start..]
    }

    fn pages(&mut self) -> &mut [u8] {
        // SAFETY: these pages are open, initialised and borrowed with `self`.
        unsafe { slice::from_raw_parts_mut(self.mapping.add(self.guard), self.usable) }
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and no view of it outlives `self`.
        unsafe { libc::munmap(self.mapping.cast(), self.usable + 2 * self.guard) };
    }
}
