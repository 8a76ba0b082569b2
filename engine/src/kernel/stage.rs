//! Scratch space on the stack, small enough that two of them stay in the first-level cache.

use std::mem::MaybeUninit;

#[repr(align(64))]
pub struct Stage(MaybeUninit<[u8; Stage::BYTES]>);

impl Stage {
    pub const BYTES: usize = 8192;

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
}
