//! Deep copies of variable-length sequences and strings.

use crate::convert::compile::Compiler;
use crate::convert::handle::{Handle, Items, NO_ITEMS};
use crate::convert::{Conversion, ConvertError, Hooks, Stopped};
use crate::datatype::Datatype;
use crate::memory::OutOfMemory;
use std::ptr::null_mut;

#[derive(Debug)]
pub struct Sequence {
    src: Handle,
    dst: Handle,
    item: Conversion,
}

impl Sequence {
    pub fn new(src: &Datatype, dst: &Datatype, compiler: Compiler) -> Result<Self, ConvertError> {
        let ((src, src_item), (dst, dst_item)) = (Handle::of(src), Handle::of(dst));
        Ok(Self { src, dst, item: compiler.conversion(src_item, dst_item)? })
    }

    pub unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        for done in 0..count {
            // SAFETY: both elements are among the caller's.
            unsafe {
                let items = self.src.read(src.add(done * self.src.size()));
                let copy = self.copy(items, hooks).map_err(|error| Stopped { done, error })?;
                self.dst.write(dst.add(done * self.dst.size()), copy);
            }
        }
        Ok(())
    }

    /// # Safety
    /// `items` are source items.
    unsafe fn copy(&self, items: Items, hooks: &Hooks) -> Result<Items, ConvertError> {
        let terminator = usize::from(self.dst == Handle::Terminated);
        let bytes = items.len.saturating_mul(self.item.dst_size).saturating_add(terminator);
        if items.start.is_null() || bytes == 0 {
            return Ok(NO_ITEMS);
        }
        let start = if isize::try_from(bytes).is_ok() {
            hooks.allocator().allocate(bytes)
        } else {
            null_mut()
        };
        if start.is_null() {
            return Err(OutOfMemory { bytes }.into());
        }
        // SAFETY: `start` has `bytes` bytes, for the items and any terminator, and is ours to free.
        unsafe {
            let zeros = if self.item.keeps_destination() { bytes } else { terminator };
            start.add(bytes - zeros).write_bytes(0, zeros);
            if let Err(stopped) = self.item.run_parts(items.start, start, items.len, hooks) {
                self.free(Items { len: stopped.done, start }, hooks);
                return Err(stopped.error);
            }
        }
        Ok(Items { len: items.len, start })
    }

    pub unsafe fn discard(&self, dst: *mut u8, count: usize, hooks: &Hooks) {
        for at in 0..count {
            // SAFETY: the element is among the caller's, and owns its items.
            unsafe {
                let element = dst.add(at * self.dst.size());
                let items = self.dst.read(element);
                if !items.start.is_null() {
                    self.free(items, hooks);
                    self.dst.write(element, NO_ITEMS);
                }
            }
        }
    }

    /// # Safety
    /// `items` are destination items from the allocator of `hooks`, and are not used again.
    unsafe fn free(&self, items: Items, hooks: &Hooks) {
        // SAFETY: the same contract.
        unsafe {
            self.item.discard(items.start, items.len, hooks);
            hooks.allocator().free(items.start);
        }
    }
}
