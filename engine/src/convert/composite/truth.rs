//! From a number to a [logical](Datatype::is_logical), or from that to a boolean enumeration: zero
//! is false, and all else is true.

use crate::convert::{Conversion, ConvertError, Hooks, Stopped};
use crate::datatype::{ByteOrder, Datatype};
use crate::kernel::Simd;

const BLOCK: usize = 128;

/// A byte that is 0 or 1.
pub static BIT: Datatype = Datatype::integer(1, false, ByteOrder::NATIVE);

#[derive(Debug)]
pub struct Truth {
    /// To a float in which only zero becomes zero.
    widen: Conversion,
    /// From a [`BIT`].
    store: Conversion,
}

impl Truth {
    pub fn new(src: &Datatype, store: Conversion, simd: Simd) -> Result<Self, ConvertError> {
        let fits_double = src.class().float().is_none_or(|float| float.exponent.width <= 11);
        let float = Datatype::ieee(if fits_double { 8 } else { 16 }, ByteOrder::NATIVE);
        Ok(Self { widen: Conversion::new(src, &float, simd)?, store })
    }

    #[inline(never)]
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, count: usize) -> Result<(), Stopped> {
        let Self { widen, store } = self;
        let (mut doubles, mut quadruples) = ([0u64; BLOCK], [0u128; BLOCK]);
        for first in (0..count).step_by(BLOCK) {
            let len = BLOCK.min(count - first);
            // SAFETY: the block's elements are among the caller's, and each array holds a block.
            unsafe {
                let src = src.add(first * widen.src_size);
                // The shift drops the sign.
                let truths = if widen.dst_size == size_of::<u64>() {
                    widen.run(src, doubles.as_mut_ptr().cast(), len, Hooks::none())?;
                    doubles.map(|bits| u8::from(bits << 1 != 0))
                } else {
                    widen.run(src, quadruples.as_mut_ptr().cast(), len, Hooks::none())?;
                    quadruples.map(|bits| u8::from(bits << 1 != 0))
                };
                store.run(truths.as_ptr(), dst.add(first * store.dst_size), len, Hooks::none())?;
            }
        }
        Ok(())
    }
}
