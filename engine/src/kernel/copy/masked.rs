//! Short runs as one AVX-512 move under a byte mask, with no branch on their size.

use super::load;
use std::arch::x86_64::*;

/// # Safety
/// `bytes` bytes, at most 32, are selected at `src` and `dst`.
#[inline]
#[target_feature(enable = "avx512bw,avx512vl,bmi2")]
pub unsafe fn copy_up_to_32(src: *const u8, dst: *mut u8, bytes: usize) {
    let mask = _bzhi_u32(u32::MAX, bytes as u32);
    // SAFETY: the mask keeps both accesses to the run.
    unsafe { _mm256_mask_storeu_epi8(dst.cast(), mask, load::bytes_of_32(src, mask)) }
}

/// # Safety
/// `bytes` bytes, at most 64, are selected at `src` and `dst`.
#[inline]
#[target_feature(enable = "avx512bw,bmi2")]
pub unsafe fn copy_up_to_64(src: *const u8, dst: *mut u8, bytes: usize) {
    let mask = _bzhi_u64(u64::MAX, bytes as u32);
    // SAFETY: the mask keeps both accesses to the run.
    unsafe { _mm512_mask_storeu_epi8(dst.cast(), mask, load::bytes_of_64(src, mask)) }
}
