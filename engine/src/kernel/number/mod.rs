//! Converts packed runs of machine numbers. Every instruction set gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod chain;
mod extended;
#[cfg(target_arch = "x86_64")]
mod halving;
mod marker;
#[cfg(target_arch = "aarch64")]
mod neon;
mod passes;
#[cfg(target_arch = "x86_64")]
mod picked;
mod portable;
#[cfg(target_arch = "x86_64")]
mod spaced;
mod tiny;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;
mod word;

pub(crate) use chain::{Chain, Form};
pub(crate) use marker::NanMarker;
pub(crate) use word::{Limbs, Word};

use super::{DefaultFloats, Simd};
use crate::datatype::{Machine, Number};

/// Which sides have their bytes in the reverse of the CPU's order.
#[derive(Clone, Copy, Debug)]
struct Swaps {
    src: bool,
    dst: bool,
}

/// Takes source, destination and count, under the terms of [`NumberKernel::run`].
type Loop = unsafe fn(*const u8, *mut u8, usize, Swaps);

/// Indexed by the source's [`Number`], then by the destination's.
type Table<L = Loop> = [[L; Number::ALL.len()]; Number::ALL.len()];

/// The [`Table`] of a function that is generic over the source and destination types.
macro_rules! table {
    ($function:ident) => {
        table!($function, [i8, u8, i16, u16, i32, u32, i64, u64, f32, f64])
    };
    ($function:ident, $all:tt) => {
        table!(@rows $function, $all, $all)
    };
    (@rows $function:ident, [$($src:ty),*], $all:tt) => {
        [$(table!(@row $function, $src, $all)),*]
    };
    (@row $function:ident, $src:ty, [$($dst:ty),*]) => {
        [$($function::<$src, $dst>),*]
    };
}
use table;

/// The loop for one pair of numbers on one instruction set.
#[derive(Clone, Copy, Debug)]
pub struct NumberKernel {
    convert: Loop,
    swaps: Swaps,
    numbers: (Number, Number),
    simd: Simd,
}

impl NumberKernel {
    #[inline]
    pub fn new(src: Machine, dst: Machine, simd: Simd) -> NumberKernel {
        let table = match simd.level() {
            #[cfg(target_arch = "x86_64")]
            super::Level::Avx512 => &avx512::TABLE,
            #[cfg(target_arch = "x86_64")]
            super::Level::Avx2 => &avx2::TABLE,
            #[cfg(target_arch = "aarch64")]
            super::Level::Neon => &neon::TABLE,
            _ => &portable::TABLE,
        };
        NumberKernel {
            convert: table[src.number as usize][dst.number as usize],
            swaps: Swaps { src: src.swapped, dst: dst.swapped },
            numbers: (src.number, dst.number),
            simd,
        }
    }

    /// The arguments of [`NumberKernel::new`].
    pub fn made_for(&self) -> (Machine, Machine, Simd) {
        let src = Machine { number: self.numbers.0, swapped: self.swaps.src };
        (src, Machine { number: self.numbers.1, swapped: self.swaps.dst }, self.simd)
    }

    /// Converts `count` packed numbers, at any alignment, and touches no other byte.
    ///
    /// # Safety
    /// `src` is readable and `dst` is writable for `count` numbers each, and they do not overlap.
    #[inline]
    pub unsafe fn run(&self, _: &DefaultFloats, src: *const u8, dst: *mut u8, count: usize) {
        // SAFETY: the caller's promise, and the `Simd` given to `new` showed that the CPU runs it.
        unsafe { (self.convert)(src, dst, count, self.swaps) }
    }
}
