//! Converts runs of machine numbers. Every instruction set gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod chain;
#[cfg(target_arch = "x86_64")]
mod close;
mod extended;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod marker;
#[cfg(target_arch = "x86_64")]
mod narrowing;
#[cfg(target_arch = "aarch64")]
mod neon;
mod odd;
mod passes;
mod portable;
mod tiny;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;
#[cfg(target_arch = "x86_64")]
mod windowed;
mod word;

pub(crate) use chain::{Chain, Form};
pub(crate) use marker::NanMarker;
pub(crate) use word::{Limbs, Word};

use super::copy::Shuffle;
use super::{Block, DefaultFloats, List, Pattern, Simd, Step};
use crate::datatype::{Machine, Number};

/// Which sides have their bytes in the reverse of the CPU's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Swaps {
    src: bool,
    dst: bool,
}

/// Under the terms of [`NumberKernel::run_block`].
type Loop = unsafe fn(*const u8, *mut u8, &Block, Swaps);
/// Under the terms of [`LaneKernel::run`].
type LaneLoop = unsafe fn(*const u8, *mut u8, &Block, &List, Swaps);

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

impl PartialEq for NumberKernel {
    fn eq(&self, other: &Self) -> bool {
        (self.swaps, self.numbers, self.simd) == (other.swaps, other.numbers, other.simd)
    }
}

impl NumberKernel {
    #[inline]
    pub fn new(src: Machine, dst: Machine, simd: Simd) -> NumberKernel {
        let table = match simd.level() {
            #[cfg(target_arch = "x86_64")]
            super::Level::Avx512 | super::Level::Avx512Vbmi => &avx512::TABLE,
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

    /// The size of the numbers, if all that changes is the order of their bytes.
    pub(crate) fn reversed_unit(&self) -> Option<usize> {
        let reverses = self.numbers.0 == self.numbers.1 && self.swaps.src != self.swaps.dst;
        reverses.then(|| self.numbers.0.size())
    }

    /// Whether runs of this many numbers are best converted one by one.
    pub(crate) fn suits_runs_of(&self, run: usize) -> bool {
        let bytes = run * self.numbers.0.size().max(self.numbers.1.size());
        match self.simd.level() {
            super::Level::Portable => bytes >= 64,
            #[cfg(target_arch = "x86_64")]
            super::Level::Avx512 | super::Level::Avx512Vbmi => bytes >= 32 || run >= 5,
            _ => bytes >= 32,
        }
    }

    /// The form for a pattern whose numbers lie close together, if there is one.
    pub(super) fn in_windows(
        &self,
        pattern: &Pattern,
        inner: Step,
        is_far: bool,
    ) -> Option<WindowKernel> {
        #[cfg(target_arch = "x86_64")]
        if self.simd.permutes_bytes() {
            let (Pattern { starts, run, sizes, .. }, Self { swaps, numbers, simd, .. }) =
                (pattern, *self);
            let (each, bytes) = (starts.len() * run, (run * sizes.0, run * sizes.1));
            let unit = |is_swapped: bool, size: usize| if is_swapped { size } else { 1 };
            let packed = |index: usize, bytes: usize| (index * bytes) as isize;
            let gathers = pattern.moves(unit(swaps.src, sizes.0), |index| packed(index, bytes.0));
            let scatters = starts.iter().enumerate().map(|(index, at)| super::copy::Move {
                src: packed(index, bytes.1),
                dst: at.1,
                bytes: bytes.1,
                unit: unit(swaps.dst, sizes.1),
            });
            let mut shuffles = [
                Shuffle::with_gaps(gathers, Step { dst: packed(each, sizes.0), ..inner }, 1, simd)?
                    .fetching(is_far),
                Shuffle::with_gaps(
                    scatters,
                    Step { src: packed(each, sizes.1), ..inner },
                    1,
                    simd,
                )?,
            ];
            let turns = shuffles[0].together().min(shuffles[1].together());
            shuffles.iter_mut().for_each(|shuffle| shuffle.take_only(turns));
            let convert = windowed::TABLE[numbers.0 as usize][numbers.1 as usize];
            return (turns * starts.len() > 1 && turns * each >= 4)
                .then_some(WindowKernel { convert, shuffles });
        }
        let _ = (pattern, inner, is_far);
        None
    }

    /// The form for listed numbers, if the instruction set has one.
    pub(crate) fn in_lanes(&self) -> Option<LaneKernel> {
        #[cfg(target_arch = "x86_64")]
        if self.simd != Simd::PORTABLE {
            let (Self { swaps, numbers: (src, dst), .. }, table) = (*self, &lanes::TABLE);
            let lanes = lanes_for(src.size(), dst.size());
            return Some(LaneKernel { convert: table[src as usize][dst as usize], swaps, lanes });
        }
        None
    }

    /// Converts `count` packed numbers, at any alignment, and touches no other byte.
    ///
    /// # Safety
    /// `src` is readable and `dst` is writable for `count` numbers each, and they do not overlap.
    #[inline]
    pub unsafe fn run(&self, floats: &DefaultFloats, src: *const u8, dst: *mut u8, count: usize) {
        // SAFETY: the same contract.
        unsafe { self.run_block(floats, src, dst, &Block::one_run(count * self.numbers.1.size())) }
    }

    /// # Safety
    /// As for [`Self::run`], for each run of the block.
    #[inline]
    pub(super) unsafe fn run_block(
        &self,
        _: &DefaultFloats,
        src: *const u8,
        dst: *mut u8,
        block: &Block,
    ) {
        // SAFETY: the caller's promise, and the `Simd` given to `new` showed that the CPU runs it.
        unsafe { (self.convert)(src, dst, block, self.swaps) }
    }
}

/// How many numbers of these sizes a [`LaneKernel`] converts at once.
#[cfg(target_arch = "x86_64")]
const fn lanes_for(src: usize, dst: usize) -> usize {
    if src == 8 || dst == 8 { 4 } else { 8 }
}

/// The loop for one pair of numbers that lie in listed pieces.
#[derive(Clone, Copy, Debug)]
pub struct LaneKernel {
    convert: LaneLoop,
    swaps: Swaps,
    lanes: usize,
}

impl LaneKernel {
    pub(super) fn count(&self) -> usize {
        self.lanes
    }

    /// The numbers in a piece, for runs of this many.
    pub(super) fn width_for(&self, run: usize) -> usize {
        (1 << run.ilog2()).min(4)
    }

    /// # Safety
    /// As for [`NumberKernel::run`], for each piece. The block's run is one, of a width from
    /// [`Self::width_for`]. Each start of the list fills a register, and lists both sides unless
    /// the width is 1.
    #[inline]
    pub(super) unsafe fn run(
        &self,
        _: &DefaultFloats,
        src: *const u8,
        dst: *mut u8,
        block: &Block,
        list: &List,
    ) {
        // SAFETY: the caller's promise, and a `Simd` showed that the CPU runs it.
        unsafe { (self.convert)(src, dst, block, list, self.swaps) }
    }
}

/// The loop for one pair of numbers of which a window holds several, with its two permutations.
#[derive(Debug)]
pub struct WindowKernel {
    convert: unsafe fn(*const u8, *mut u8, &Block, &[Shuffle; 2]),
    shuffles: [Shuffle; 2],
}

impl WindowKernel {
    /// # Safety
    /// As for [`NumberKernel::run`], for the pattern in each turn of the block, whose inner loop has
    /// the strides that it was made for.
    #[inline]
    pub(super) unsafe fn run(
        &self,
        _: &DefaultFloats,
        src: *const u8,
        dst: *mut u8,
        block: &Block,
    ) {
        // SAFETY: the caller's promise, and a `Simd` showed that the CPU runs it.
        unsafe { (self.convert)(src, dst, block, &self.shuffles) }
    }
}
