//! Scratch space on the stack, small enough that the deepest call holds several on a small stack.

use crate::memory::{OutOfMemory, vec_for};
use std::mem::MaybeUninit;

pub type Stage = StageOf<4096>;

#[repr(align(64))]
pub struct StageOf<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize> StageOf<BYTES> {
    pub const BYTES: usize = BYTES;

    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// How many elements of `size` bytes fit.
    pub fn elements(size: usize) -> u64 {
        (Self::BYTES / size) as u64
    }

    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }

    /// Room for at least one element of `size` bytes: here if it fits, or else in `heap`.
    #[inline(always)]
    pub fn or_heap(&mut self, size: usize, heap: &mut Vec<u8>) -> Result<*mut u8, OutOfMemory> {
        if size <= Self::BYTES {
            return Ok(self.start());
        }
        *heap = vec_for(size)?;
        Ok(heap.as_mut_ptr())
    }
}
