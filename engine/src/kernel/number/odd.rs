//! Integers of up to 8 bytes that the CPU does not know, such as 12 bits in 2 bytes or 48 in 6, to
//! and from the shortest that it does.

use crate::datatype::{Bits, ByteOrder, Class, Datatype, Machine, Number, Padding};
use crate::kernel::Simd;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OddInteger {
    pub size: usize,
    bits: Bits,
    signed: bool,
}

/// Evaluates `$body` with `$word` as the unsigned type that holds `$size` bytes.
macro_rules! with_word {
    ($size:expr, $word:ident => $body:expr) => {
        with_word!($size, $word, $body, 1 => u8, 2 => u16, 3 | 4 => u32, _ => u64)
    };
    ($size:expr, $word:ident, $body:expr, $($sizes:pat => $type:ty),*) => {
        match $size {
            $($sizes => {
                type $word = $type;
                $body
            })*
        }
    };
}

impl OddInteger {
    /// `None` if its padding keeps old bits, which only the exact arithmetic does.
    pub fn of(datatype: &Datatype) -> Option<Self> {
        let (&Class::Integer(integer), size @ ..=8) = (datatype.class(), datatype.size()) else {
            return None;
        };
        let Bits { order, below, above, .. } = integer.bits;
        let suits = order != ByteOrder::Vax && ![below, above].contains(&Padding::Background);
        suits.then_some(Self { size, bits: integer.bits, signed: integer.signed })
    }

    /// What it is unpacked to, and packed from.
    pub fn machine(self) -> Machine {
        let alike = |number: &Number| {
            (number.size(), number.is_signed()) == (self.size.next_power_of_two(), self.signed)
                && !number.is_float()
        };
        Machine::native(Number::ALL.into_iter().find(alike).expect("it has at most 8 bytes"))
    }

    /// # Safety
    /// As for [`super::NumberKernel::run`].
    pub unsafe fn unpack(self, simd: Simd, src: *const u8, dst: *mut u8, count: usize) {
        let Self { size, bits: Bits { order, offset, precision, .. }, signed } = self;
        with_word!(size, Word => {
            let is_big = order == ByteOrder::Big;
            let down = u32::from(offset) + if is_big { Word::BITS - 8 * size as u32 } else { 0 };
            let (mask, sign) = (Word::MAX >> (Word::BITS - u32::from(precision)), Word::from(signed) << (precision - 1));
            // SAFETY: `each` gives the place of a word, and of one of the numbers.
            let one = move |stored: *mut u8, index: usize| unsafe {
                let word = stored.cast::<Word>().read_unaligned();
                let word = if is_big { Word::from_be(word) } else { Word::from_le(word) };
                dst.cast::<Word>().add(index).write_unaligned((word >> down & mask ^ sign).wrapping_sub(sign))
            };
            // SAFETY: the same contract.
            unsafe { each::<Word, false>(simd, src.cast_mut(), size, count, one) }
        })
    }

    /// Saturates.
    ///
    /// # Safety
    /// As for [`super::NumberKernel::run`].
    pub unsafe fn pack(self, simd: Simd, src: *const u8, dst: *mut u8, count: usize) {
        let Self { size, bits: Bits { order, offset, precision, below, above }, signed } = self;
        with_word!(size, Word => {
            let is_big = order == ByteOrder::Big;
            let (mask, up) = (Word::MAX >> (Word::BITS - u32::from(precision)), Word::BITS - 8 * size as u32);
            // With this added, signed numbers have the order of unsigned ones.
            let bias = Word::from(signed) << (Word::BITS - 1);
            let least = bias - (Word::from(signed) << (precision - 1));
            let (low, ones) = (!(Word::MAX << offset), |padding, bits| if padding == Padding::One { bits } else { 0 });
            let padding = ones(below, low) | ones(above, !(mask << offset | low));
            // SAFETY: `each` gives the place of a word, and of one of the numbers.
            let one = move |stored: *mut u8, index: usize| unsafe {
                let value = (src.cast::<Word>().add(index).read_unaligned() ^ bias).max(least).min(least + mask) ^ bias;
                let word = (value & mask) << offset | padding;
                stored.cast::<Word>().write_unaligned(if is_big { (word << up).to_be() } else { word.to_le() })
            };
            // SAFETY: the same contract.
            unsafe { each::<Word, true>(simd, dst, size, count, one) }
        })
    }
}

/// Calls `one` with the address and the index of each stored number, in rising order, as it reads
/// or writes a whole word. The last word would pass the end, so it lies in a buffer of its own.
///
/// # Safety
/// There are `count` numbers of `size` bytes, which is more than half a word.
#[inline(always)]
unsafe fn each<Word, const WRITES: bool>(
    simd: Simd,
    stored: *mut u8,
    size: usize,
    count: usize,
    one: impl Fn(*mut u8, usize) + Copy,
) {
    let whole = if size == size_of::<Word>() { count } else { count.saturating_sub(1) };
    // SAFETY: each index is below `count`, and the buffer holds a word.
    unsafe {
        simd.vectorised(
            &mut (),
            #[inline(always)]
            move |()| match size == size_of::<Word>() {
                true => {
                    (0..whole).for_each(|index| one(stored.add(index * size_of::<Word>()), index))
                }
                false => (0..whole).for_each(|index| one(stored.add(index * size), index)),
            },
        );
        if whole < count {
            let (mut buffer, last) = ([0; 8], stored.add(whole * size));
            if !WRITES {
                last.copy_to_nonoverlapping(buffer.as_mut_ptr(), size);
            }
            one(buffer.as_mut_ptr(), whole);
            if WRITES {
                last.copy_from_nonoverlapping(buffer.as_ptr(), size);
            }
        }
    }
}
