//! The operations of [`Vector`] in NEON, on two registers at once.

// Each body is a list of intrinsics, sound under the one condition that `Vector` states.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::aarch64::*;
use std::mem::transmute_copy;

use super::portable::{self, Cast, Scalar};
use super::vector::{self, Orders, Vector};
use super::{Swaps, Table, table};
use crate::datatype::Number::{self, *};
use crate::kernel::Block;

pub(super) static TABLE: Table = table!(convert);

/// # Safety
/// As for [`super::NumberKernel::run_block`], on a little-endian CPU with NEON.
unsafe fn convert<S: Cast<D>, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    swaps: Swaps,
) {
    let count = block.run / size_of::<D>();
    if count < const { vector::lanes::<Pair, S, D>() } {
        return portable::convert::<S, D>(src, dst, block, swaps);
    }
    let orders = Orders::new::<S, D>(swaps);
    if swaps.src || swaps.dst {
        each::<S, D>(src, dst, block, move |value| vector::convert::<_, S, D>(value, orders));
    } else {
        each::<S, D>(src, dst, block, |value| vector::cast::<_, S, D>(value));
    }
}

/// Passes at least one [`Pair`] of numbers through `change`.
#[inline(always)]
unsafe fn each<S, D>(src: *const u8, dst: *mut u8, block: &Block, change: impl Fn(Pair) -> Pair) {
    vector::cover::<Pair, S, D>(src, dst, block, move |src, dst, index| {
        let lanes = const { vector::lanes::<Pair, S, D>() };
        let (src, dst) = (src.add(index * size_of::<S>()), dst.add(index * size_of::<D>()));
        let mut value = Pair([vdupq_n_u8(0); 2]);
        src.copy_to_nonoverlapping((&raw mut value).cast(), lanes * size_of::<S>());
        value = change(value);
        dst.copy_from_nonoverlapping((&raw const value).cast(), lanes * size_of::<D>());
    });
}

/// NEON widens one register into two, and narrows two into one.
#[derive(Clone, Copy)]
struct Pair([uint8x16_t; 2]);

/// The same bytes, as lanes of another type.
#[inline(always)]
unsafe fn lanes_of<A, B>(register: A) -> B {
    const { assert!(size_of::<A>() == size_of::<B>()) };
    transmute_copy(&register)
}

impl Pair {
    /// Changes each register.
    #[inline(always)]
    unsafe fn map<A, B>(self, change: impl Fn(A) -> B) -> Pair {
        let [low, high]: [A; 2] = lanes_of(self);
        lanes_of([change(low), change(high)])
    }

    /// Makes two registers of the low one.
    #[inline(always)]
    unsafe fn split<A, B>(self, change: impl Fn(A) -> [B; 2]) -> Pair {
        lanes_of(change(lanes_of(self.0[0])))
    }

    /// Makes the low register of both.
    #[inline(always)]
    unsafe fn join<A, B>(self, change: impl Fn(A, A) -> B) -> Pair {
        let [low, high]: [A; 2] = lanes_of(self);
        Pair([lanes_of(change(low, high)), vdupq_n_u8(0)])
    }

    /// Extends integers of `size` bytes to twice that.
    #[inline(always)]
    unsafe fn doubled(self, size: usize, signed: bool) -> Pair {
        match (size, signed) {
            (1, true) => self.split(|x| [vmovl_s8(vget_low_s8(x)), vmovl_high_s8(x)]),
            (1, false) => self.split(|x| [vmovl_u8(vget_low_u8(x)), vmovl_high_u8(x)]),
            (2, true) => self.split(|x| [vmovl_s16(vget_low_s16(x)), vmovl_high_s16(x)]),
            (2, false) => self.split(|x| [vmovl_u16(vget_low_u16(x)), vmovl_high_u16(x)]),
            (_, true) => self.split(|x| [vmovl_s32(vget_low_s32(x)), vmovl_high_s32(x)]),
            (_, false) => self.split(|x| [vmovl_u32(vget_low_u32(x)), vmovl_high_u32(x)]),
        }
    }

    /// Cuts integers of `size` bytes to half that.
    #[inline(always)]
    unsafe fn halved(self, size: usize) -> Pair {
        match size {
            2 => self.join(|low, high| vuzp1q_u8(low, high)),
            4 => self.join(|low, high| vuzp1q_u16(low, high)),
            _ => self.join(|low, high| vuzp1q_u32(low, high)),
        }
    }

    /// Rounds each 8-byte integer by itself, as going by way of `f64` would round twice.
    #[inline(always)]
    unsafe fn longs_to_f32(self, src: Number) -> Pair {
        let round = |long: u64| if src.is_signed() { long as i64 as f32 } else { long as f32 };
        self.join(|[a, b]: [u64; 2], [c, d]| [round(a), round(b), round(c), round(d)])
    }
}

/// Keeps the lanes that pass `$test` against `$limit`, and puts `$limit` in the others. NEON has
/// no minimum or maximum of 8-byte integers.
macro_rules! bound {
    ($pair:ident, $limit:expr, $test:ident, $select:ident) => {
        $pair.map(|x| $select($test(x, $limit), x, $limit))
    };
}

impl Vector for Pair {
    #[inline(always)]
    unsafe fn pattern(bytes: &[u8; 16]) -> Self {
        Pair([vld1q_u8(bytes.as_ptr()); 2])
    }

    #[inline(always)]
    unsafe fn shuffle(self, pattern: Self) -> Self {
        self.map(|x| vqtbl1q_u8(x, pattern.0[0]))
    }

    #[inline]
    unsafe fn at_most<L: Scalar>(self, limit: i64) -> Self {
        match L::NUMBER {
            I8 => self.map(|x| vminq_s8(x, vdupq_n_s8(limit as i8))),
            U8 => self.map(|x| vminq_u8(x, vdupq_n_u8(limit as u8))),
            I16 => self.map(|x| vminq_s16(x, vdupq_n_s16(limit as i16))),
            U16 => self.map(|x| vminq_u16(x, vdupq_n_u16(limit as u16))),
            I32 => self.map(|x| vminq_s32(x, vdupq_n_s32(limit as i32))),
            U32 => self.map(|x| vminq_u32(x, vdupq_n_u32(limit as u32))),
            I64 => bound!(self, vdupq_n_s64(limit), vcltq_s64, vbslq_s64),
            U64 => bound!(self, vdupq_n_u64(limit as u64), vcltq_u64, vbslq_u64),
            F32 => self.map(|x| vminq_f32(x, vdupq_n_f32(limit as f32))),
            F64 => self.map(|x| vminq_f64(x, vdupq_n_f64(limit as f64))),
        }
    }

    #[inline]
    unsafe fn at_least<L: Scalar>(self, limit: i64) -> Self {
        match L::NUMBER {
            I8 => self.map(|x| vmaxq_s8(x, vdupq_n_s8(limit as i8))),
            I16 => self.map(|x| vmaxq_s16(x, vdupq_n_s16(limit as i16))),
            I32 => self.map(|x| vmaxq_s32(x, vdupq_n_s32(limit as i32))),
            I64 => bound!(self, vdupq_n_s64(limit), vcgtq_s64, vbslq_s64),
            F32 => self.map(|x| vmaxq_f32(x, vdupq_n_f32(limit as f32))),
            F64 => self.map(|x| vmaxq_f64(x, vdupq_n_f64(limit as f64))),
            U8 | U16 | U32 | U64 => unreachable!(),
        }
    }

    #[inline(always)]
    unsafe fn widen<S: Scalar, D: Scalar>(self) -> Self {
        let step = |value: Pair, size| match size_of::<S>() <= size && size < size_of::<D>() {
            true => value.doubled(size, S::NUMBER.is_signed()),
            false => value,
        };
        step(step(step(self, 1), 2), 4)
    }

    #[inline(always)]
    unsafe fn narrow<S: Scalar, D: Scalar>(self) -> Self {
        let step = |value: Pair, size| match size_of::<S>() >= size && size > size_of::<D>() {
            true => value.halved(size),
            false => value,
        };
        step(step(step(self, 8), 4), 2)
    }

    #[inline]
    unsafe fn to_float<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, D::NUMBER) {
            (I32, F32) => self.map(|x| vcvtq_f32_s32(x)),
            (U32, F32) => self.map(|x| vcvtq_f32_u32(x)),
            (I64 | U64, F32) => self.longs_to_f32(S::NUMBER),
            (F64, F32) => self.join(|low, high| vcvt_high_f32_f64(vcvt_f32_f64(low), high)),
            (I32 | I64, F64) => self.widen::<S, i64>().map(|x| vcvtq_f64_s64(x)),
            (U32 | U64, F64) => self.widen::<S, u64>().map(|x| vcvtq_f64_u64(x)),
            (F32, F64) => self.split(|x| [vcvt_f64_f32(vget_low_f32(x)), vcvt_high_f64_f32(x)]),
            _ => unreachable!(),
        }
    }

    /// NaN passes NEON's minimum and maximum, and its truncations make it 0.
    #[inline(always)]
    unsafe fn zero_nan<L: Scalar>(self) -> Self {
        self
    }

    #[inline]
    unsafe fn to_i32<S: Scalar>(self) -> Self {
        match S::NUMBER {
            F32 => self.map(|x| vcvtq_s32_f32(x)),
            _ => self.join(|low, high| {
                vqmovn_high_s64(vqmovn_s64(vcvtq_s64_f64(low)), vcvtq_s64_f64(high))
            }),
        }
    }

    #[inline]
    unsafe fn to_wide_integer<S: Scalar, D: Scalar>(self) -> Self {
        match (S::NUMBER, D::NUMBER) {
            (F32, I32) => self.to_i32::<f32>(),
            (F32, U32) => self.map(|x| vcvtq_u32_f32(x)),
            (F64, U32) => self.join(|low, high| {
                vqmovn_high_u64(vqmovn_u64(vcvtq_u64_f64(low)), vcvtq_u64_f64(high))
            }),
            (F64, I64) => self.map(|x| vcvtq_s64_f64(x)),
            (F64, U64) => self.map(|x| vcvtq_u64_f64(x)),
            _ => unreachable!(),
        }
    }
}
