//! What each operation makes of two numbers.

use super::quad::Quad;
use std::marker::PhantomData;

pub trait Rule {
    /// Any bits are a value.
    type Value: Copy;
    /// Where a reduction starts.
    const IDENTITY: Self::Value;
    fn apply(old: Self::Value, new: Self::Value) -> Self::Value;
}

/// A number that can be compared. Any bits are a value.
pub trait Real: Copy + PartialOrd {
    const LOWEST: Self;
    const HIGHEST: Self;

    #[inline(always)]
    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

macro_rules! reals {
    ($lowest:ident, $highest:ident: $($number:ty),*) => {$(
        impl Real for $number {
            const LOWEST: Self = Self::$lowest;
            const HIGHEST: Self = Self::$highest;
        }
    )*};
}
reals!(MIN, MAX: i8, u8, i16, u16, i32, u32, i64, u64, i128, u128);
reals!(NEG_INFINITY, INFINITY: f32, f64, Quad<false>, Quad<true>);

/// Evaluates `$body` with `$name` as the Rust type of a `Lane`.
macro_rules! for_lane {
    ($lane:expr, $name:ident => $body:expr) => {{
        use crate::datatype::Number::*;
        use crate::kernel::combine::{Lane, quad::Quad};
        for_lane!(@each $lane, $name, $body, [],
            Lane::Machine(I8) => i8, Lane::Machine(U8) => u8,
            Lane::Machine(I16) => i16, Lane::Machine(U16) => u16,
            Lane::Machine(I32) => i32, Lane::Machine(U32) => u32,
            Lane::Machine(I64) => i64, Lane::Machine(U64) => u64,
            Lane::Machine(F32) => f32, Lane::Machine(F64) => f64,
            Lane::I128 => i128, Lane::U128 => u128,
            Lane::Quad => Quad<false>, Lane::OddQuad => Quad<true>)
    }};
    (@each $lane:expr, $name:ident, $body:expr, [$($rest:tt)*], $($case:pat => $rust:ty),*) => {
        match $lane {
            $($case => {
                type $name = $rust;
                $body
            })*
            $($rest)*
        }
    };
}
pub(super) use for_lane;

/// The maximum, or else the minimum. A NaN beats every number, and of equals the old one stays.
pub struct Best<T, const MAX: bool>(PhantomData<T>);

impl<T: Real, const MAX: bool> Rule for Best<T, MAX> {
    type Value = T;
    const IDENTITY: T = if MAX { T::LOWEST } else { T::HIGHEST };

    #[inline(always)]
    fn apply(old: T, new: T) -> T {
        let is_better = if MAX { new > old } else { new < old };
        if is_better | new.is_nan() { new } else { old }
    }
}

pub struct Add<T>(PhantomData<T>);
pub struct Multiply<T>(PhantomData<T>);
pub struct Both<T>(PhantomData<T>);
pub struct Either<T>(PhantomData<T>);
pub struct OnlyOne<T>(PhantomData<T>);
pub struct And<T>(PhantomData<T>);
pub struct Or<T>(PhantomData<T>);
pub struct Xor<T>(PhantomData<T>);

macro_rules! rule {
    ($rule:ident<$value:ty>, $identity:expr, |$old:pat_param, $new:pat_param| $result:expr) => {
        impl Rule for $rule<$value> {
            type Value = $value;
            const IDENTITY: $value = $identity;

            #[inline(always)]
            fn apply($old: $value, $new: $value) -> $value {
                $result
            }
        }
    };
}

macro_rules! integer_rules {
    ($($word:ty),*) => {$(
        rule!(Add<$word>, 0, |old, new| old.wrapping_add(new));
        rule!(Multiply<$word>, 1, |old, new| old.wrapping_mul(new));
        rule!(Both<$word>, 1, |old, new| ((old != 0) & (new != 0)).into());
        rule!(Either<$word>, 0, |old, new| ((old | new) != 0).into());
        rule!(OnlyOne<$word>, 0, |old, new| ((old != 0) ^ (new != 0)).into());
        rule!(And<$word>, !0, |old, new| old & new);
        rule!(Or<$word>, 0, |old, new| old | new);
        rule!(Xor<$word>, 0, |old, new| old ^ new);
    )*};
}
integer_rules!(u8, u16, u32, u64, u128);

macro_rules! float_rules {
    ($($float:ty: $zero:expr, $one:expr);*) => {$(
        rule!(Add<$float>, $zero, |old, new| old + new);
        rule!(Multiply<$float>, $one, |old, new| old * new);
        rule!(Multiply<[$float; 2]>, [$one, $zero], |[a, b], [c, d]| [a * c - b * d, a * d + b * c]);
    )*};
}
float_rules!(f32: 0.0, 1.0; f64: 0.0, 1.0);
float_rules!(Quad<false>: Quad::ZERO, Quad::ONE; Quad<true>: Quad::ZERO, Quad::ONE);
