//! A short way for copying one whole array to another of its shape, as an array assignment does.

use crate::control;
use crate::counter::{self, Counter};
use crate::kernel::Simd;
use crate::kernel::copy::{Step, copy_nest};
use crate::layout::Strides;

/// Arrays of more dimensions take the general way.
const MOST_RANK: usize = 7;

/// Copies and returns true, unless the arrays need a [`super::Transfer`]: they differ in shape, might
/// overlap each other or themselves, or are large enough for threads or streaming.
///
/// # Safety
/// `src` is readable and `dst` writable as their descriptions say.
#[inline]
pub unsafe fn try_copy_whole(from: &Strides, src: *const u8, to: &Strides, dst: *mut u8) -> bool {
    let (dims, size) = (from.dims, from.size);
    if dims.len() > MOST_RANK || size != to.size || !dims.iter().eq(to.dims) {
        return false;
    }
    let most = control::STREAM_BYTES.get().min(control::THREAD_BYTES.get()).min(i32::MAX as u64);
    let (mut steps, mut bytes) = ([Step::ONCE; MOST_RANK], size as u64);
    // The lowest offset and one past the highest, on either side.
    let mut reach = [(0, size as isize); 2];
    for (step, (d, &dim)) in steps.iter_mut().zip(dims.iter().enumerate().rev()) {
        // With 32-bit counts and strides, nothing here overflows.
        let stride = |array: &Strides| {
            let stride = array.strides.map_or(Some(bytes as i64), |all| all.get(d).copied())?;
            i32::try_from(stride).ok().map(|stride| stride as isize)
        };
        let (Some(src), Some(dst)) = (stride(from), stride(to)) else { return false };
        bytes = bytes.saturating_mul(dim);
        if !(1..most).contains(&bytes) || dim > 1 && dst.abs() < reach[1].1 - reach[1].0 {
            return false;
        }
        for ((low, high), stride) in reach.iter_mut().zip([src, dst]) {
            let span = (dim as isize - 1) * stride;
            (*low, *high) = (*low + span.min(0), *high + span.max(0));
        }
        *step = Step { count: dim as usize, src, dst };
    }
    let [(src_low, src_high), (dst_low, dst_high)] = reach;
    if src.wrapping_offset(src_high) > dst.wrapping_offset(dst_low)
        && dst.wrapping_offset(dst_high).cast_const() > src.wrapping_offset(src_low)
    {
        return false;
    }
    counter::add_to_each([Counter::BytesMoved, Counter::Strided], bytes);
    // SAFETY: the same contract, and no two elements that are written share a byte with any other.
    unsafe { copy_nest(Simd::current(), src, dst, size, &mut steps[..dims.len()]) };
    true
}
