//! Kernels that combine numbers in the CPU's byte order: `dst = dst op src`.
//!
//! They have the contract of the copy kernels, and the selected bytes of both sides hold values.
//! A block's run is a whole number of the kernel's numbers. Every instruction set gives the same
//! values.

mod located;
mod loops;
mod quad;
mod rules;
mod short;

pub use located::{Located, PairLayout};

use super::loops::{EvenLoop, Loops};
use super::{Block, Simd};
use crate::datatype::Number;
use rules::*;

/// What the kernels compute with. Those of 128 bits have no vector loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Machine(Number),
    I128,
    U128,
    Quad,
    /// Rounds to odd, for results that are then narrowed.
    OddQuad,
}

impl Lane {
    pub fn size(self) -> usize {
        if let Lane::Machine(number) = self { number.size() } else { 16 }
    }
}

/// How an element is combined into another. Arrays and records are combined member by member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Integers wrap.
    Sum,
    /// Integers wrap.
    Product,
    /// The lower, or NaN if either is.
    Min,
    /// The higher, or NaN if either is.
    Max,
    /// 1 if both integers differ from 0, or else 0.
    LogicalAnd,
    /// 1 if either does.
    LogicalOr,
    /// 1 if just one does.
    LogicalXor,
    /// The bits that are set in both.
    BitAnd,
    /// Those that are set in either.
    BitOr,
    /// Those that are set in just one.
    BitXor,
    /// Of two pairs of a value and a location, the one with the lower value, or else the lower location.
    MinLoc,
    /// The one with the higher value, or else the lower location.
    MaxLoc,
}

impl Operation {
    /// Whether it works on pairs of a value and a location.
    pub(crate) fn locates(self) -> bool {
        matches!(self, Self::MinLoc | Self::MaxLoc)
    }
}

impl std::fmt::Display for Operation {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Sum => "sum",
            Self::Product => "product",
            Self::Min => "min",
            Self::Max => "max",
            Self::LogicalAnd => "logical and",
            Self::LogicalOr => "logical or",
            Self::LogicalXor => "logical xor",
            Self::BitAnd => "bitwise and",
            Self::BitOr => "bitwise or",
            Self::BitXor => "bitwise xor",
            Self::MinLoc => "minloc",
            Self::MaxLoc => "maxloc",
        })
    }
}

/// The loop for one operation on one kind of number.
#[derive(Clone, Copy, Debug)]
pub struct CombineKernel {
    combine: EvenLoop,
    short: fn(usize, Simd) -> Option<&'static Loops>,
    write_identity: unsafe fn(*mut u8),
    size: usize,
    pub(super) simd: Simd,
}

impl CombineKernel {
    /// `None` if the operation is not defined for such numbers, or pairs of them if `is_complex`.
    pub fn new(operation: Operation, lane: Lane, is_complex: bool, simd: Simd) -> Option<Self> {
        use {Lane::*, Number::*, Operation::*};
        // Wrapping arithmetic is the same with and without a sign, so one loop serves both.
        macro_rules! integers {
            ($rule:ident) => {
                match lane {
                    Machine(I8 | U8) => Self::of::<$rule<u8>>(simd),
                    Machine(I16 | U16) => Self::of::<$rule<u16>>(simd),
                    Machine(I32 | U32) => Self::of::<$rule<u32>>(simd),
                    Machine(I64 | U64) => Self::of::<$rule<u64>>(simd),
                    I128 | U128 => Self::of::<$rule<u128>>(simd),
                    _ => return None,
                }
            };
        }
        macro_rules! floats {
            ($name:ident => $rule:ty, $otherwise:expr) => {
                for_lane!(@each lane, $name, Self::of::<$rule>(simd), [_ => $otherwise],
                    Machine(F32) => f32, Machine(F64) => f64,
                    Lane::Quad => quad::Quad<false>, OddQuad => quad::Quad<true>)
            };
        }
        Some(match operation {
            Sum if matches!(lane, Machine(I32 | U32)) => Self::sum::<Add<u32>>(simd),
            Sum if matches!(lane, Machine(I64 | U64)) => Self::sum::<Add<u64>>(simd),
            Sum if lane == Machine(F32) => Self::sum::<Add<f32>>(simd),
            Sum if lane == Machine(F64) => Self::sum::<Add<f64>>(simd),
            Sum => floats!(T => Add<T>, integers!(Add)),
            Product if is_complex => floats!(T => Multiply<[T; 2]>, return None),
            Product => floats!(T => Multiply<T>, integers!(Multiply)),
            _ if is_complex => return None,
            Min => for_lane!(lane, T => Self::of::<Best<T, false>>(simd)),
            Max => for_lane!(lane, T => Self::of::<Best<T, true>>(simd)),
            LogicalAnd => integers!(Both),
            LogicalOr => integers!(Either),
            LogicalXor => integers!(OnlyOne),
            BitAnd => integers!(And),
            BitOr => integers!(Or),
            BitXor => integers!(Xor),
            MinLoc | MaxLoc => return None,
        })
    }

    fn of<R: Rule>(simd: Simd) -> Self {
        unsafe fn write_identity<R: Rule>(dst: *mut u8) {
            // SAFETY: the caller has room for a number.
            unsafe { dst.cast::<R::Value>().write_unaligned(R::IDENTITY) }
        }
        let combine = loops::compiled_for::<R>(simd);
        let (short, size) = (short::single::<R>, size_of::<R::Value>());
        Self { combine, short, write_identity: write_identity::<R>, size, simd }
    }

    /// Sums of the common numbers get a loop for each short run. For every rule, those loops would
    /// take minutes to compile.
    fn sum<R: Rule>(simd: Simd) -> Self {
        Self { short: short::any::<R>, ..Self::of::<R>(simd) }
    }

    /// The loops for runs of this many bytes, if the rule has any for them.
    #[inline]
    pub(super) fn short_loops(&self, run: usize) -> Option<&'static Loops> {
        (self.short)(run, self.simd)
    }

    /// The best loop for blocks with this run and these strides.
    #[inline]
    pub(super) fn for_block(&self, block: &Block) -> EvenLoop {
        match self.short_loops(block.run) {
            Some(short) if !loops::is_masked(block, self.size, self.simd) => short.even,
            _ => self.combine,
        }
    }

    /// # Safety
    /// See the module.
    #[inline]
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract, and the `Simd` given to `new` showed that the CPU runs it.
        unsafe { (self.combine)(src, dst, block) }
    }

    /// Fills `bytes` with the value that the operation starts from.
    ///
    /// # Safety
    /// They are writable, and a whole number of the kernel's numbers.
    pub unsafe fn write_identity(&self, dst: *mut u8, bytes: usize) {
        // SAFETY: the same contract.
        (0..bytes).step_by(self.size).for_each(|at| unsafe { (self.write_identity)(dst.add(at)) })
    }
}
