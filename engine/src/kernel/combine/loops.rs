//! The loops over a block, which the compiler vectorises for each rule and instruction set.
//!
//! Every function here has the contract of the module above.

use super::rules::Rule;
use super::short::at_once;
use crate::kernel::copy::LINE;
use crate::kernel::{Block, Simd};
use std::slice;

/// Runs this long are worth a head that aligns their stores.
const ALIGNED_RUN_BYTES: usize = 2048;

#[repr(C, packed)]
struct Unaligned<T>(T);

pub fn compiled_for<R: Rule>(simd: Simd) -> unsafe fn(*const u8, *mut u8, &Block) {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    unsafe fn avx2<R: Rule>(src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract.
        unsafe { any_block::<R>(src, dst, block) }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi2")]
    unsafe fn avx512<R: Rule>(src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract.
        unsafe {
            match masked::teeth(block, size_of::<R::Value>()) {
                Some(teeth) => masked::windows::<R>(src, dst, block, teeth),
                None => any_block::<R>(src, dst, block),
            }
        }
    }

    unsafe fn one_by_one<R: Rule>(src: *const u8, dst: *mut u8, block: &Block) {
        block.each_run(src, dst, |src, dst| {
            for at in (0..block.run).step_by(size_of::<R::Value>()) {
                // SAFETY: the number lies within a run.
                unsafe { at_once::<R, 1>(src.add(at), dst.add(at)) }
            }
        })
    }

    // Only numbers of 128 bits are aligned so. As a constant, the test saves compiling the rest.
    if const { align_of::<R::Value>() > 8 } {
        return one_by_one::<R>;
    }
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        crate::kernel::Level::Avx512 | crate::kernel::Level::Avx512Vbmi => avx512::<R>,
        #[cfg(target_arch = "x86_64")]
        crate::kernel::Level::Avx2 => avx2::<R>,
        _ => any_block::<R>,
    }
}

#[inline(always)]
unsafe fn any_block<R: Rule>(src: *const u8, dst: *mut u8, block: &Block) {
    let (Block { run, inner, outer }, size) = (*block, size_of::<R::Value>());
    // SAFETY: each slice is part of one run, so it holds only selected numbers.
    unsafe {
        match run / size {
            1 => return short_runs::<R, 1>(src, dst, block),
            2 => return short_runs::<R, 2>(src, dst, block),
            3 => return short_runs::<R, 3>(src, dst, block),
            _ => {}
        }
        for row in 0..outer.count {
            let (src, dst) = outer.advance(src, dst, row);
            for turn in 0..inner.count {
                let (src, dst) = inner.advance(src, dst, turn);
                let head = dst.addr().wrapping_neg() % LINE / size * size;
                let (mut start, mut end) = (0, if run < ALIGNED_RUN_BYTES { run } else { head });
                while start < run {
                    let count = (end - start) / size;
                    contiguous::<R>(
                        slice::from_raw_parts(src.add(start).cast(), count),
                        slice::from_raw_parts_mut(dst.add(start).cast(), count),
                    );
                    (start, end) = (end, run);
                }
            }
        }
    }
}

/// Slices tell the compiler that the two sides lie apart.
#[inline(always)]
fn contiguous<R: Rule>(src: &[Unaligned<R::Value>], dst: &mut [Unaligned<R::Value>]) {
    for (old, new) in dst.iter_mut().zip(src) {
        old.0 = R::apply(old.0, new.0);
    }
}

/// Runs of `N` numbers. Wider vectors would not help, so all instruction sets share it.
#[inline(never)]
unsafe fn short_runs<R: Rule, const N: usize>(src: *const u8, dst: *mut u8, block: &Block) {
    let Block { inner, outer, .. } = *block;
    for row in 0..outer.count {
        let (mut src, mut dst) = outer.advance(src, dst, row);
        for _ in 0..inner.count {
            // SAFETY: both point to a run.
            unsafe { at_once::<R, N>(src, dst) };
            (src, dst) = inner.advance(src, dst, 1);
        }
    }
}

/// Whether the loop of [`compiled_for`] takes several runs of `block` at once.
#[inline]
pub fn is_masked(block: &Block, size: usize, simd: Simd) -> bool {
    #[cfg(target_arch = "x86_64")]
    if simd.level() >= crate::kernel::Level::Avx512 {
        return masked::teeth(block, size).is_some();
    }
    let _ = (block, size, simd);
    false
}

/// Runs that lie close together, and alike on both sides, are combined in place under a mask.
#[cfg(target_arch = "x86_64")]
mod masked {
    use super::{Block, Rule, contiguous, slice};
    use crate::kernel::copy::comb;
    use std::arch::x86_64::*;

    const VECTOR: usize = 64;

    /// With fewer runs in a row, making the mask costs more than it saves.
    const FEWEST_RUNS: usize = 16;

    /// A bit for each selected byte of a row's start, if this loop is the fastest for `block`.
    #[inline(never)]
    pub fn teeth(block: &Block, size: usize) -> Option<u128> {
        let Block { run, inner, .. } = *block;
        let stride = inner.src as usize;
        let fits = inner.count >= FEWEST_RUNS
            && inner.src == inner.dst
            && (run..=VECTOR / 2).contains(&stride)
            && stride.is_multiple_of(size);
        fits.then(|| comb(run, stride, 2 * VECTOR / stride))
    }

    /// Windows follow each other without overlap, since a load stalls on a masked store to its bytes.
    #[inline(always)]
    pub unsafe fn windows<R: Rule>(src: *const u8, dst: *mut u8, block: &Block, teeth: u128) {
        let Block { run, inner, outer } = *block;
        let stride = inner.src as usize;
        let (span, slip) = ((inner.count - 1) * stride + run, VECTOR % stride);
        let lanes = VECTOR / size_of::<R::Value>();
        for row in 0..outer.count {
            let (src, dst) = outer.advance(src, dst, row);
            let mut phase = 0;
            for at in (0..span).step_by(VECTOR) {
                // SAFETY: the mask holds only bytes of this row's runs, and the slices are locals.
                unsafe {
                    let mask =
                        _bzhi_u64((teeth >> (phase % 64)) as u64, (span - at).min(64) as u32);
                    let new = _mm512_maskz_loadu_epi8(mask, src.add(at).cast());
                    let mut old = _mm512_maskz_loadu_epi8(mask, dst.add(at).cast());
                    contiguous::<R>(
                        slice::from_raw_parts((&raw const new).cast(), lanes),
                        slice::from_raw_parts_mut((&raw mut old).cast(), lanes),
                    );
                    _mm512_mask_storeu_epi8(dst.add(at).cast(), mask, old);
                }
                phase += slip;
                phase -= if phase >= stride { stride } else { 0 };
            }
        }
    }
}
