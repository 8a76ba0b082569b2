//! Sets further bits in the numbers that came from a NaN. The other kernels make an integer 0.

use super::Simd;
use crate::datatype::{ByteOrder, Field, Float};
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr};

#[derive(Clone, Copy, Debug)]
pub struct NanMarker {
    mark: unsafe fn(&NanMarker, *const u8, *mut u8, usize),
    /// Each starts with one number's bytes, in that number's order.
    exponent: [u8; 8],
    mantissa: [u8; 8],
    pub marker: [u8; 8],
    simd: Simd,
}

impl NanMarker {
    /// For IEEE floats of `size` bytes: 2, 4 or 8. The marker has 1, 2, 4 or 8.
    pub fn new(float: &Float, size: usize, marker: &[u8], simd: Simd) -> Self {
        fn from<S: Lane>(size: usize) -> unsafe fn(&NanMarker, *const u8, *mut u8, usize) {
            [mark::<S, u8>, mark::<S, u16>, mark::<S, u32>, mark::<S, u64>][size.ilog2() as usize]
        }
        let mask = |Field { position, width }| {
            let mut bytes = (((1u64 << width) - 1) << position).to_le_bytes();
            if float.bits.order == ByteOrder::Big {
                bytes[..size].reverse();
            }
            bytes
        };
        let mark = [from::<u16>, from::<u32>, from::<u64>][size.ilog2() as usize - 1](marker.len());
        let marker = std::array::from_fn(|at| marker.get(at).copied().unwrap_or(0));
        Self { mark, exponent: mask(float.exponent), mantissa: mask(float.mantissa), marker, simd }
    }

    /// # Safety
    /// As for [`super::NumberKernel::run`], which has converted these numbers.
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, count: usize) {
        // SAFETY: the same contract.
        unsafe { (self.mark)(self, src, dst, count) }
    }
}

/// An unsigned integer of at most 8 bytes.
trait Lane: Copy + Default + Eq + BitAnd<Output = Self> + BitOr<Output = Self> {}
impl Lane for u8 {}
impl Lane for u16 {}
impl Lane for u32 {}
impl Lane for u64 {}

/// # Safety
/// As for [`NanMarker::run`].
unsafe fn mark<S: Lane, D: Lane>(this: &NanMarker, src: *const u8, dst: *mut u8, count: usize) {
    let (src, dst) = (src.cast::<S>(), dst.cast::<D>());
    // SAFETY: each array holds a lane, and every index is below `count`.
    unsafe {
        let [exponent, mantissa] =
            [this.exponent, this.mantissa].map(|mask| mask.as_ptr().cast::<S>().read_unaligned());
        let marker = this.marker.as_ptr().cast::<D>().read_unaligned();
        this.simd.vectorised(
            &mut (),
            #[inline(always)]
            move |()| {
                for index in 0..count {
                    let (bits, to) = (src.add(index).read_unaligned(), dst.add(index));
                    let is_nan = (bits & exponent == exponent) & (bits & mantissa != S::default());
                    // A choice between the two values would become a branch.
                    let added = select_unpredictable(is_nan, marker, D::default());
                    to.write_unaligned(to.read_unaligned() | added);
                }
            },
        );
    }
}
