//! Stores that bypass the cache. They spare reading a line that is about to be overwritten, which
//! pays once the output is too large to stay in the cache anyway.

use super::compiled_for;
use super::mover::LINE;
use crate::kernel::{Level, Simd};
use std::ptr::copy_nonoverlapping;

/// Makes streamed stores visible like ordinary ones when it is dropped.
pub struct Stream(Simd);

impl Stream {
    pub fn new(simd: Simd) -> Self {
        Self(simd)
    }

    /// Whether `simd` has such stores. Without them, [`Self::copy`] is a plain copy.
    pub fn exists(simd: Simd) -> bool {
        cfg!(target_arch = "x86_64") && simd != Simd::PORTABLE
    }

    /// Streams the whole cache lines of `dst`, and copies the rest. Meanwhile it asks the cache
    /// for `ahead`, so that reading from memory and writing to it go on together.
    ///
    /// # Safety
    /// The module's contract holds for `bytes` bytes, and `dst` is not used until `self` is dropped.
    #[inline]
    pub unsafe fn copy(&self, src: *const u8, dst: *mut u8, bytes: usize, mut ahead: Ahead) {
        let head = (dst.addr().wrapping_neg() % LINE).min(bytes);
        let end = bytes - (bytes - head) % LINE;
        compiled_for(
            self.0,
            #[inline(always)]
            // SAFETY: the three parts make up the run, and each streamed line is aligned.
            move |level| unsafe {
                if head > 0 {
                    copy_nonoverlapping(src, dst, head);
                }
                for at in (head..end).step_by(LINE) {
                    ahead.fetch();
                    stream_line(level, src.add(at), dst.add(at));
                }
                if end < bytes {
                    copy_nonoverlapping(src.add(end), dst.add(end), bytes - end);
                }
            },
        )
    }
}

/// Memory that is about to be read. It is only a hint, so it may be any address.
#[derive(Clone, Copy)]
pub struct Ahead {
    pub start: *const u8,
    /// How many cache lines of it to ask for with each line that is streamed.
    pub pace: usize,
}

impl Ahead {
    pub const NOTHING: Ahead = Ahead { start: std::ptr::null(), pace: 0 };

    #[inline(always)]
    pub(super) fn fetch(&mut self) {
        for _ in 0..self.pace {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a prefetch reads nothing and cannot fault.
            unsafe {
                use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T1>(self.start.cast())
            };
            self.start = self.start.wrapping_add(LINE);
        }
    }
}

/// # Safety
/// The CPU runs `level`, and `dst` starts a line that is selected, as is the one at `src`.
#[inline(always)]
unsafe fn stream_line(level: Level, src: *const u8, dst: *mut u8) {
    #[cfg(target_arch = "x86_64")]
    use {super::load, std::arch::x86_64::*};
    // SAFETY: the same contract.
    unsafe {
        match level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => _mm512_stream_si512(dst.cast(), load::all_64(src)),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => {
                for at in [0, LINE / 2] {
                    _mm256_stream_si256(dst.add(at).cast(), load::all_32(src.add(at)));
                }
            }
            _ => copy_nonoverlapping(src, dst, LINE),
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction.
        unsafe {
            std::arch::x86_64::_mm_sfence()
        };
    }
}
