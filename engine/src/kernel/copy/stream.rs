//! Stores that bypass the cache. They spare reading a line that is about to be overwritten, which
//! pays once the output is too large to stay in the cache anyway.

use super::compiled_for;
use super::mover::{LINE, copy_ragged};
use crate::kernel::{Block, Level, Simd, Stage};
use std::ops::Range;
use std::ptr::copy_nonoverlapping;

/// Reading a block and streaming it out overlap in time only if blocks are this small.
const BLOCK_BYTES: usize = 2048;
/// The two ends of a shorter run cost more than streaming the rest saves.
const SHORTEST_COPY_BYTES: usize = 1024;
const SHORTEST_MADE_BYTES: usize = 8 * BLOCK_BYTES;
const SHORTEST_ROW_BYTES: usize = 384;
/// The ends of a row are asked for so many rows ahead.
const ROWS_AHEAD: isize = 8;

/// Makes streamed stores visible like ordinary ones when it is dropped.
pub struct Stream(Simd);

impl Stream {
    pub fn new(simd: Simd) -> Self {
        Self(simd)
    }

    /// The fewest bytes in a run that is worth streaming, as it is or `is_made` of elements of `size`.
    pub fn shortest_run(simd: Simd, size: usize, is_made: bool) -> Option<usize> {
        let exists = cfg!(target_arch = "x86_64") && simd != Simd::PORTABLE;
        let bytes = if is_made { SHORTEST_MADE_BYTES } else { SHORTEST_COPY_BYTES };
        (exists && (!is_made || size <= BLOCK_BYTES / 4)).then_some(bytes)
    }

    /// # Safety
    /// The module's contract holds for `bytes` bytes, and `dst` is not used until `self` is dropped.
    #[inline]
    pub unsafe fn copy(&self, src: *const u8, dst: *mut u8, bytes: usize) {
        // SAFETY: the same contract.
        unsafe { self.copy_fetching(src, dst, bytes, Ahead::NOTHING) }
    }

    /// Whether [`Self::copy_rows`] pays for rows of so many bytes.
    pub fn suits_rows(simd: Simd, bytes: usize) -> bool {
        Self::shortest_run(simd, 1, false).is_some() && bytes >= SHORTEST_ROW_BYTES
    }

    /// For a source that is in the cache. The lines at a row's ends are written as usual, and every
    /// later store would wait for them, so they are fetched early and the loop stores nothing else.
    ///
    /// # Safety
    /// As for [`Self::copy`], for each run of `block`, which [`Self::suits_rows`] accepts.
    pub unsafe fn copy_rows(&self, src: *const u8, dst: *mut u8, block: &Block) {
        let Block { run, inner, .. } = *block;
        // Memory sets the pace, so wider stores have nothing to add.
        #[cfg(target_arch = "x86_64")]
        let simd = Simd::up_to(Level::Avx2);
        #[cfg(not(target_arch = "x86_64"))]
        let simd = self.0;
        compiled_for(
            simd,
            #[inline(always)]
            move |level| {
                block.each_run(
                    src,
                    dst,
                    #[inline(always)]
                    |src, dst| {
                        let ahead = dst.wrapping_offset(ROWS_AHEAD.wrapping_mul(inner.dst));
                        let head = dst.addr().wrapping_neg() % LINE;
                        let end = run - (run - head) % LINE;
                        // SAFETY: the three parts make up the run, and each streamed line is aligned.
                        unsafe {
                            if head > 0 {
                                prefetch(ahead);
                                copy_ragged(src, dst, head);
                            }
                            for at in (head..end).step_by(LINE) {
                                stream_line(level, src.add(at), dst.add(at));
                            }
                            if end < run {
                                prefetch(ahead.wrapping_add(run - 1));
                                copy_ragged(src.add(end), dst.add(end), run - end);
                            }
                        }
                    },
                )
            },
        )
    }

    /// Streams the `elements` that `make` converts, a few at a time, into the room that it is given.
    ///
    /// # Safety
    /// As for [`Self::copy`], for that many of these `sizes`, which [`Self::shortest_run`] accepts.
    #[inline(always)]
    pub unsafe fn made_by<E>(
        &self,
        mut src: *const u8,
        mut dst: *mut u8,
        elements: Range<u64>,
        (src_size, dst_size): (usize, usize),
        make: impl Fn(*const u8, *mut u8, Range<u64>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut stage, per_block, pace) =
            (Stage::new(), BLOCK_BYTES / dst_size, src_size.div_ceil(dst_size));
        // A block's last, partial line waits at the start of the stage for the next block.
        let (stage, mut waiting) = (stage.start(), 0);
        for first in elements.clone().step_by(per_block) {
            let count = per_block.min((elements.end - first) as usize);
            // SAFETY: the stage holds a block after less than a line, and `dst` follows what has
            // been streamed.
            unsafe {
                make(src, stage.add(waiting), first..first + count as u64)?;
                let (made, is_last) =
                    (waiting + count * dst_size, first + count as u64 == elements.end);
                waiting = if is_last { 0 } else { (dst.addr() + made) % LINE };
                src = src.add(count * src_size);
                self.copy_fetching(stage, dst, made - waiting, Ahead { start: src, pace });
                dst = dst.add(made - waiting);
                stage.copy_from(stage.add(made - waiting), LINE);
            }
        }
        Ok(())
    }

    /// Streams the whole cache lines of `dst`, and copies the rest. Meanwhile it asks the cache
    /// for `ahead`, so that reading from memory and writing to it go on together.
    #[inline]
    unsafe fn copy_fetching(&self, src: *const u8, dst: *mut u8, bytes: usize, mut ahead: Ahead) {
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
struct Ahead {
    start: *const u8,
    /// How many cache lines of it to ask for with each line that is streamed.
    pace: usize,
}

impl Ahead {
    const NOTHING: Ahead = Ahead { start: std::ptr::null(), pace: 0 };

    #[inline(always)]
    fn fetch(&mut self) {
        for _ in 0..self.pace {
            prefetch(self.start);
            self.start = self.start.wrapping_add(LINE);
        }
    }
}

#[inline(always)]
fn prefetch(_line: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_line.cast())
    };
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
