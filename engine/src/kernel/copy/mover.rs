//! Ways to copy one run of bytes, by size class. A loop over equal runs picks its class once.

use super::compiled_for;
use crate::kernel::Simd;
use std::ptr::copy_nonoverlapping;

pub const LINE: usize = 64;

/// From here on the C library's `memcpy` earns back its call.
const LIBRARY_BYTES: usize = 4096;

pub trait Mover: Copy {
    /// # Safety
    /// `bytes` is in the mover's class, and that many bytes at `src` and `dst` are selected.
    unsafe fn copy(src: *const u8, dst: *mut u8, bytes: usize);
}

/// Exactly `N` bytes.
#[derive(Clone, Copy)]
struct Exact<const N: usize>;

/// `N` to `2 * N` bytes, as two moves that overlap.
#[derive(Clone, Copy)]
struct Twice<const N: usize>;

/// More than two cache lines.
#[derive(Clone, Copy)]
struct Lines;

impl<const N: usize> Mover for Exact<N> {
    #[inline(always)]
    unsafe fn copy(src: *const u8, dst: *mut u8, _: usize) {
        // SAFETY: the run has `N` bytes.
        unsafe { copy_nonoverlapping(src, dst, N) }
    }
}

impl<const N: usize> Mover for Twice<N> {
    #[inline(always)]
    unsafe fn copy(src: *const u8, dst: *mut u8, bytes: usize) {
        // SAFETY: the run has at least `N` bytes, so its first and last `N` lie within it.
        unsafe {
            copy_nonoverlapping(src, dst, N);
            copy_nonoverlapping(src.add(bytes - N), dst.add(bytes - N), N);
        }
    }
}

impl Mover for Lines {
    #[inline(always)]
    unsafe fn copy(src: *const u8, dst: *mut u8, bytes: usize) {
        // SAFETY: every move starts at or before `bytes - LINE`.
        unsafe {
            if bytes >= LIBRARY_BYTES {
                return copy_nonoverlapping(src, dst, bytes);
            }
            copy_nonoverlapping(src, dst, LINE);
            // A store that straddles two lines costs two, so the middle is aligned for `dst`.
            let mut at = LINE - dst.addr() % LINE;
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

/// A loop over runs of one size.
pub trait EqualRuns {
    /// # Safety
    /// The runs' size is in the class of `M`, and the module's contract holds.
    unsafe fn run<M: Mover>(self);
}

/// # Safety
/// The runs of `job` have `bytes` bytes, at least one, and the module's contract holds.
#[inline(always)]
pub unsafe fn by_size(simd: Simd, bytes: usize, job: impl EqualRuns) {
    /// Each class is a function of its own, so a short job pays for no other's set-up.
    #[inline(always)]
    unsafe fn run<M: Mover>(simd: Simd, job: impl EqualRuns) {
        compiled_for(
            simd,
            #[inline(always)]
            // SAFETY: the caller's contract.
            move |_| unsafe { job.run::<M>() },
        )
    }

    // SAFETY: each arm names the class that holds `bytes`. Up to 16, wider vectors add nothing.
    unsafe {
        match bytes {
            1 => run::<Exact<1>>(Simd::PORTABLE, job),
            2 => run::<Exact<2>>(Simd::PORTABLE, job),
            3 => run::<Twice<2>>(Simd::PORTABLE, job),
            4 => run::<Exact<4>>(Simd::PORTABLE, job),
            5..8 => run::<Twice<4>>(Simd::PORTABLE, job),
            8 => run::<Exact<8>>(Simd::PORTABLE, job),
            9..16 => run::<Twice<8>>(Simd::PORTABLE, job),
            16 => run::<Exact<16>>(Simd::PORTABLE, job),
            17..32 => run::<Twice<16>>(Simd::PORTABLE, job),
            32 => run::<Exact<32>>(simd, job),
            33..64 => run::<Twice<32>>(simd, job),
            64 => run::<Exact<64>>(simd, job),
            65..=128 => run::<Twice<64>>(simd, job),
            _ => run::<Lines>(simd, job),
        }
    }
}

/// [`by_size`] for a job so short that it is best inlined, on any instruction set.
///
/// # Safety
/// As for [`by_size`], with at most [`LINE`] bytes.
#[inline(always)]
pub unsafe fn by_short_size(bytes: usize, job: impl EqualRuns) {
    // SAFETY: each arm names a class that holds `bytes`.
    unsafe {
        match bytes {
            33.. => job.run::<Twice<32>>(),
            17.. => job.run::<Twice<16>>(),
            8.. => job.run::<Twice<8>>(),
            4.. => job.run::<Twice<4>>(),
            2.. => job.run::<Twice<2>>(),
            _ => job.run::<Exact<1>>(),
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
            Lines::copy(src, dst, bytes)
        } else if bytes > LINE {
            Twice::<64>::copy(src, dst, bytes)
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
