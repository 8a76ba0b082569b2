//! Ways to copy one run of bytes, by size class. A loop over equal runs picks its class once.

use crate::counter::Counter;
use crate::kernel::loops::{Loops, Mover};
use crate::kernel::{Block, Simd};
use std::ptr::copy_nonoverlapping;

pub const LINE: usize = 64;

/// From here on the C library's `memcpy` earns back its call.
const LIBRARY_BYTES: usize = 4096;

/// Shorter runs are not worth the extra move that aligns their stores.
const ALIGNED_BYTES: usize = 512;

/// Exactly `N` bytes.
struct Exact<const N: usize>;

/// `N` to `N + LAST` bytes, as two moves that may overlap.
struct Ends<const N: usize, const LAST: usize>;

type Twice<const N: usize> = Ends<N, N>;

/// More than two cache lines.
struct Lines;

impl<const N: usize> Mover for Exact<N> {
    const BYTES: Option<usize> = Some(N);

    #[inline(always)]
    unsafe fn apply(src: *const u8, dst: *mut u8, _: usize) {
        // SAFETY: the run has `N` bytes.
        unsafe { copy_nonoverlapping(src, dst, N) }
    }
}

impl<const N: usize, const LAST: usize> Mover for Ends<N, LAST> {
    #[inline(always)]
    unsafe fn apply(src: *const u8, dst: *mut u8, bytes: usize) {
        // SAFETY: the run has at least `N` bytes, and `LAST` is no more.
        unsafe {
            copy_nonoverlapping(src, dst, N);
            copy_nonoverlapping(src.add(bytes - LAST), dst.add(bytes - LAST), LAST);
        }
    }
}

impl Mover for Lines {
    #[inline(always)]
    unsafe fn apply(src: *const u8, dst: *mut u8, bytes: usize) {
        // SAFETY: every move starts at or before `bytes - LINE`.
        unsafe {
            if bytes >= LIBRARY_BYTES && !trips_the_library(src, dst) {
                return copy_nonoverlapping(src, dst, bytes);
            }
            copy_nonoverlapping(src, dst, LINE);
            // A store that straddles two lines costs two, so the middle is aligned for `dst`.
            let mut at = LINE - if bytes < ALIGNED_BYTES { 0 } else { dst.addr() % LINE };
            while at < bytes - LINE {
                copy_nonoverlapping(src.add(at), dst.add(at), LINE);
                // Keeps the compiler from turning the loop back into a call of `memcpy`.
                std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                at += LINE;
            }
            copy_nonoverlapping(src.add(bytes - LINE), dst.add(bytes - LINE), LINE);
        }
    }
}

/// glibc copies with `rep movsb`, which on a Zen 3 takes 15 times as long if the destination lies
/// just past the source within a page, as a block from `malloc` does past an aligned one.
#[inline(always)]
fn trips_the_library(src: *const u8, dst: *mut u8) -> bool {
    (1..32).contains(&(dst.addr().wrapping_sub(src.addr()) % 4096))
}

/// The loops for runs of `bytes`, at least one.
#[inline]
pub fn loops(simd: Simd, bytes: usize) -> &'static Loops {
    match bytes {
        1 => Loops::tiny::<Exact<1>>(),
        2 => Loops::tiny::<Exact<2>>(),
        4 => Loops::tiny::<Exact<4>>(),
        8 => Loops::tiny::<Exact<8>>(),
        16 => Loops::tiny::<Exact<16>>(),
        // Three or five numbers, as in a vector or a stencil.
        3 => Loops::narrow::<Exact<3>>(),
        5 => Loops::narrow::<Exact<5>>(),
        6 => Loops::narrow::<Exact<6>>(),
        10 => Loops::narrow::<Exact<10>>(),
        12 => Loops::narrow::<Exact<12>>(),
        20 => Loops::narrow::<Exact<20>>(),
        24 => Loops::narrow::<Exact<24>>(),
        40 => Loops::medium::<Exact<40>>(simd),
        7 => Loops::narrow::<Ends<4, 4>>(),
        9..16 => Loops::narrow::<Ends<8, 8>>(),
        17..32 => Loops::narrow::<Ends<16, 16>>(),
        32 => Loops::medium::<Exact<32>>(simd),
        33..=48 => Loops::medium::<Ends<32, 16>>(simd),
        49..64 => Loops::medium::<Ends<32, 32>>(simd),
        64 => Loops::wide::<Exact<64>>(simd),
        65..=80 => Loops::wide::<Ends<64, 16>>(simd),
        81..=96 => Loops::wide::<Ends<64, 32>>(simd),
        97..=128 => Loops::wide::<Ends<64, 64>>(simd),
        129..=160 => Loops::wide::<Ends<128, 32>>(simd),
        161..=192 => Loops::wide::<Ends<128, 64>>(simd),
        _ => Loops::wide::<Lines>(simd),
    }
}

#[inline(always)]
pub fn is_tiny(block: &Block) -> bool {
    (1..=LINE).contains(&block.run)
        && (2..super::FEW_RUNS).contains(&(block.inner.count * block.outer.count))
}

/// [`super::copy_block`] for a small block, which is copied inline if it is tiny. Says what the
/// kernel counts as.
///
/// # Safety
/// As for that.
#[inline(always)]
pub unsafe fn copy_few(src: *const u8, dst: *mut u8, block: &Block) -> Counter {
    #[inline(never)]
    unsafe fn chosen(src: *const u8, dst: *mut u8, block: &Block) -> Counter {
        let choice = super::choose(Simd::current(), block);
        // SAFETY: the same contract.
        unsafe { (choice.copy)(src, dst, block) };
        choice.counter
    }
    if !is_tiny(block) {
        // SAFETY: the same contract.
        return unsafe { chosen(src, dst, block) };
    }
    // SAFETY: each arm names a class that holds the run.
    unsafe {
        match block.run {
            33.. => few::<Twice<32>>(src, dst, block),
            17.. => few::<Twice<16>>(src, dst, block),
            8.. => few::<Twice<8>>(src, dst, block),
            4.. => few::<Twice<4>>(src, dst, block),
            2.. => few::<Twice<2>>(src, dst, block),
            _ => few::<Exact<1>>(src, dst, block),
        }
    }
    Counter::Strided
}

/// One flat loop, which the compiler leaves as it is: unrolling costs more than a few runs.
#[inline(always)]
unsafe fn few<M: Mover>(src: *const u8, dst: *mut u8, &Block { run, inner, outer }: &Block) {
    let (mut row, mut rows_left) = ((src, dst), outer.count);
    let (mut at, mut left) = (row, inner.count);
    loop {
        // SAFETY: `at` is a run of the block.
        unsafe { M::apply(at.0, at.1, run) };
        (at, left) = (inner.advance(at.0, at.1, 1), left - 1);
        if left == 0 {
            if rows_left == 1 {
                return;
            }
            (row, rows_left) = (outer.advance(row.0, row.1, 1), rows_left - 1);
            (at, left) = (row, inner.count);
        }
    }
}

/// Copies a run whose size is unlike its neighbours', with as few branches as will do.
///
/// # Safety
/// `bytes` bytes, at least one, are selected at `src` and `dst`.
#[inline(always)]
pub unsafe fn copy_ragged(src: *const u8, dst: *mut u8, bytes: usize) {
    // SAFETY: each branch names the class that holds `bytes`.
    unsafe {
        if bytes > 2 * LINE {
            Lines::apply(src, dst, bytes)
        } else if bytes > LINE {
            Twice::<64>::apply(src, dst, bytes)
        } else if bytes >= 16 {
            in_four::<16>(src, dst, bytes)
        } else if bytes >= 4 {
            in_four::<4>(src, dst, bytes)
        } else {
            in_four::<1>(src, dst, bytes)
        }
    }
}

/// # Safety
/// `N` to `4 * N` bytes, `bytes` in all, are selected at `src` and `dst`.
#[inline(always)]
unsafe fn in_four<const N: usize>(src: *const u8, dst: *mut u8, bytes: usize) {
    let last = bytes - N;
    for at in [0, last.min(N), last.min(2 * N), last] {
        // SAFETY: `at + N <= bytes`.
        unsafe { copy_nonoverlapping(src.add(at), dst.add(at), N) }
    }
}
