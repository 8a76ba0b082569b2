//! Unsigned integers that hold one whole element, for numbers that the CPU does not know.

use crate::datatype::ByteOrder;
use crate::memory::{self, OutOfMemory};

/// Every operation works in place and wraps. Bit counts may pass the width, except in `or_bit`.
pub trait Word: Sized {
    /// Zero, with room for `bytes`.
    fn new(bytes: usize) -> Result<Self, OutOfMemory>;
    fn assign(&mut self, other: &Self);
    fn set(&mut self, value: u64);
    fn low(&self) -> u64;
    /// The position above the highest set bit.
    fn length(&self) -> usize;
    fn trailing_zeros(&self) -> usize;
    fn bit(&self, position: usize) -> bool;
    fn or_bit(&mut self, position: usize, value: bool);
    fn shift_up(&mut self, bits: usize);
    fn shift_down(&mut self, bits: usize);
    /// Clears all but the low `bits`.
    fn keep(&mut self, bits: usize);
    fn invert(&mut self);
    fn increment(&mut self);
    fn or(&mut self, other: &Self);
    fn and(&mut self, other: &Self);

    /// # Safety
    /// `src` is readable for `size` bytes, which is 1 to the room asked for, and even for VAX.
    unsafe fn load(&mut self, src: *const u8, size: usize, order: ByteOrder);

    /// # Safety
    /// As for `load`, with `dst` writable.
    unsafe fn store(&self, dst: *mut u8, size: usize, order: ByteOrder);

    /// Becomes 2^`bits` - 1.
    #[inline(always)]
    fn set_ones(&mut self, bits: usize) {
        self.set(0);
        self.invert();
        self.keep(bits);
    }

    /// Becomes `width` bits of `other`, from `position` up.
    #[inline(always)]
    fn extract(&mut self, other: &Self, position: usize, width: usize) {
        self.assign(other);
        self.shift_down(position);
        self.keep(width);
    }

    /// Takes the two's complement in `bits`.
    #[inline(always)]
    fn negate(&mut self, bits: usize) {
        self.invert();
        self.increment();
        self.keep(bits);
    }
}

/// Copies 1 to 16 bytes without a call.
///
/// # Safety
/// As for [`std::ptr::copy_nonoverlapping`].
#[inline(always)]
unsafe fn copy_short(src: *const u8, dst: *mut u8, size: usize) {
    // SAFETY: the caller's promise; each piece lies within `size`.
    let ends = |piece: usize| unsafe {
        dst.copy_from_nonoverlapping(src, piece);
        dst.add(size - piece).copy_from_nonoverlapping(src.add(size - piece), piece);
    };
    match size {
        8.. => ends(8),
        4.. => ends(4),
        2.. => ends(2),
        _ => ends(1),
    }
}

/// Reads 1 to 16 little-endian bytes as two overlapping pieces, joined in registers.
///
/// # Safety
/// `src` is readable for `size` bytes.
#[inline(always)]
unsafe fn read_short(src: *const u8, size: usize) -> u128 {
    let ends = |piece: usize| {
        let read = |start: usize| {
            let mut bytes = [0; 8];
            // SAFETY: the caller's promise; the piece lies within `size`, and has at most 8 bytes.
            unsafe { bytes.as_mut_ptr().copy_from_nonoverlapping(src.add(start), piece) };
            u128::from(u64::from_le_bytes(bytes)) << (8 * start)
        };
        read(0) | read(size - piece)
    };
    match size {
        8.. => ends(8),
        4.. => ends(4),
        2.. => ends(2),
        _ => ends(1),
    }
}

macro_rules! register {
    ($type:ty, $reorder:ident) => {
        /// Goes between little-endian and `order`, either way.
        #[inline(always)]
        fn $reorder(value: $type, size: usize, order: ByteOrder) -> $type {
            const EVEN_BYTES: $type = <$type>::MAX / 0x101;
            let big = || value.swap_bytes() >> (8 * (size_of::<$type>() - size));
            match order {
                ByteOrder::Little => value,
                ByteOrder::Big => big(),
                ByteOrder::Vax => (big() & EVEN_BYTES) << 8 | (big() >> 8) & EVEN_BYTES,
            }
        }

        impl Word for $type {
            fn new(bytes: usize) -> Result<Self, OutOfMemory> {
                assert!(bytes <= size_of::<Self>());
                Ok(0)
            }
            #[inline(always)]
            fn assign(&mut self, other: &Self) {
                *self = *other;
            }
            #[inline(always)]
            fn set(&mut self, value: u64) {
                *self = value as Self;
            }
            #[inline(always)]
            fn low(&self) -> u64 {
                *self as u64
            }
            #[inline(always)]
            fn length(&self) -> usize {
                (Self::BITS - self.leading_zeros()) as usize
            }
            #[inline(always)]
            fn trailing_zeros(&self) -> usize {
                <$type>::trailing_zeros(*self) as usize
            }
            #[inline(always)]
            fn bit(&self, position: usize) -> bool {
                position < Self::BITS as usize && *self >> position & 1 == 1
            }
            #[inline(always)]
            fn or_bit(&mut self, position: usize, value: bool) {
                *self |= Self::from(value) << position;
            }
            #[inline(always)]
            fn shift_up(&mut self, bits: usize) {
                *self = if bits < Self::BITS as usize { *self << bits } else { 0 };
            }
            #[inline(always)]
            fn shift_down(&mut self, bits: usize) {
                *self = if bits < Self::BITS as usize { *self >> bits } else { 0 };
            }
            #[inline(always)]
            fn keep(&mut self, bits: usize) {
                *self &= if bits < Self::BITS as usize { (1 << bits) - 1 } else { Self::MAX };
            }
            #[inline(always)]
            fn invert(&mut self) {
                *self = !*self;
            }
            #[inline(always)]
            fn increment(&mut self) {
                *self = self.wrapping_add(1);
            }
            #[inline(always)]
            fn or(&mut self, other: &Self) {
                *self |= other;
            }
            #[inline(always)]
            fn and(&mut self, other: &Self) {
                *self &= other;
            }
            #[inline(always)]
            unsafe fn load(&mut self, src: *const u8, size: usize, order: ByteOrder) {
                // SAFETY: the caller's promise.
                *self = $reorder(unsafe { read_short(src, size) } as Self, size, order);
            }
            #[inline(always)]
            unsafe fn store(&self, dst: *mut u8, size: usize, order: ByteOrder) {
                let bytes = $reorder(*self, size, order).to_le_bytes();
                // SAFETY: the caller's promise, by which `size` is at most that of `bytes`.
                unsafe { copy_short(bytes.as_ptr(), dst, size) }
            }
        }
    };
}
register!(u64, reorder_64);
register!(u128, reorder_128);

/// A word of any size, least significant limb first.
pub struct Limbs(Vec<u64>);

/// Where the byte of significance `index` lies.
fn place(index: usize, size: usize, order: ByteOrder) -> usize {
    match order {
        ByteOrder::Little => index,
        ByteOrder::Big => size - 1 - index,
        ByteOrder::Vax => (size - 1 - index) ^ 1,
    }
}

impl Limbs {
    /// The limbs at `high` and below it, with zeros past either end.
    fn pair(&self, high: usize) -> u128 {
        let limb = |index: usize| u128::from(self.0.get(index).copied().unwrap_or(0));
        limb(high) << 64 | limb(high.wrapping_sub(1))
    }
}

impl Word for Limbs {
    fn new(bytes: usize) -> Result<Self, OutOfMemory> {
        let mut limbs = memory::vec_for(bytes.div_ceil(8))?;
        limbs.resize(bytes.div_ceil(8), 0);
        Ok(Limbs(limbs))
    }
    fn assign(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }
    fn set(&mut self, value: u64) {
        self.0.fill(0);
        self.0[0] = value;
    }
    fn low(&self) -> u64 {
        self.0[0]
    }
    fn length(&self) -> usize {
        let top = self.0.iter().rposition(|&limb| limb != 0);
        top.map_or(0, |top| 64 * top + self.0[top].length())
    }
    fn trailing_zeros(&self) -> usize {
        let low = self.0.iter().position(|&limb| limb != 0);
        low.map_or(64 * self.0.len(), |low| 64 * low + self.0[low].trailing_zeros() as usize)
    }
    fn bit(&self, position: usize) -> bool {
        self.0.get(position / 64).is_some_and(|limb| limb.bit(position % 64))
    }
    fn or_bit(&mut self, position: usize, value: bool) {
        self.0[position / 64].or_bit(position % 64, value);
    }
    fn shift_up(&mut self, bits: usize) {
        for index in (0..self.0.len()).rev() {
            let pair = index.checked_sub(bits / 64).map_or(0, |high| self.pair(high));
            self.0[index] = (pair << (bits % 64) >> 64) as u64;
        }
    }
    fn shift_down(&mut self, bits: usize) {
        for index in 0..self.0.len() {
            self.0[index] = (self.pair(index + bits / 64 + 1) >> (bits % 64)) as u64;
        }
    }
    fn keep(&mut self, bits: usize) {
        for (index, limb) in self.0.iter_mut().enumerate() {
            limb.keep(bits.saturating_sub(64 * index));
        }
    }
    fn invert(&mut self) {
        self.0.iter_mut().for_each(Word::invert);
    }
    fn increment(&mut self) {
        for limb in &mut self.0 {
            limb.increment();
            if *limb != 0 {
                break;
            }
        }
    }
    fn or(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(limb, other)| *limb |= other);
    }
    fn and(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(limb, other)| *limb &= other);
    }
    unsafe fn load(&mut self, src: *const u8, size: usize, order: ByteOrder) {
        self.0.fill(0);
        for index in 0..size {
            // SAFETY: the caller's promise; a place is below `size`.
            let byte = unsafe { src.add(place(index, size, order)).read() };
            self.0[index / 8] |= u64::from(byte) << (index % 8 * 8);
        }
    }
    unsafe fn store(&self, dst: *mut u8, size: usize, order: ByteOrder) {
        for index in 0..size {
            let byte = self.0[index / 8].to_le_bytes()[index % 8];
            // SAFETY: the caller's promise; a place is below `size`.
            unsafe { dst.add(place(index, size, order)).write(byte) };
        }
    }
}
