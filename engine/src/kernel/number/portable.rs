//! One number at a time, in forms that the compiler can vectorise.

use super::{Swaps, Table, table};
use crate::datatype::Number;
use crate::kernel::Block;

pub(super) static TABLE: Table = table!(convert);

/// # Safety
/// As for [`super::NumberKernel::run`].
#[inline(never)]
pub(super) unsafe fn convert<S: Cast<D>, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    swaps: Swaps,
) {
    let count = block.run / size_of::<D>();
    block.each_run(src, dst, |src, dst| {
        let (src, dst) = (src.cast::<S::Raw>(), dst.cast::<D::Raw>());
        for index in 0..count {
            // SAFETY: `index` is below `count`.
            unsafe {
                let value = S::decode(src.add(index).read_unaligned(), swaps.src);
                dst.add(index).write_unaligned(value.cast().encode(swaps.dst));
            }
        }
    })
}

/// The Rust type of a [`Number`].
pub(super) trait Scalar: Copy {
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    const NUMBER: Number;
    /// The integer of the same size: swapped bytes must not pass through a float register.
    type Raw;
    fn decode(raw: Self::Raw, swapped: bool) -> Self;
    fn encode(self, swapped: bool) -> Self::Raw;
}

macro_rules! scalars {
    ($($type:ty: $number:ident in $raw:ty),*) => {$(
        impl Scalar for $type {
            const NUMBER: Number = Number::$number;
            type Raw = $raw;

            #[inline(always)]
            fn decode(raw: $raw, swapped: bool) -> Self {
                Self::from_ne_bytes(if swapped { raw.swap_bytes() } else { raw }.to_ne_bytes())
            }

            #[inline(always)]
            fn encode(self, swapped: bool) -> $raw {
                let raw = <$raw>::from_ne_bytes(self.to_ne_bytes());
                if swapped { raw.swap_bytes() } else { raw }
            }
        }
    )*};
}
scalars!(i8: I8 in u8, i16: I16 in u16, i32: I32 in u32, i64: I64 in u64, f32: F32 in u32);
scalars!(u8: U8 in u8, u16: U16 in u16, u32: U32 in u32, u64: U64 in u64, f64: F64 in u64);

/// The conversion of one value, by the rules in [`crate::convert`].
pub(super) trait Cast<D>: Scalar {
    fn cast(self) -> D;
}

/// Implements [`Cast`] from each of the first types to each of the second, by the macro `$rule`.
macro_rules! casts {
    ($rule:ident: [$($src:ty),*] => $all:tt) => { $(casts!(@from $rule, $src, $all);)* };
    (@from $rule:ident, $src:ty, [$($dst:ty),*]) => {$(
        impl Cast<$dst> for $src {
            #[inline(always)]
            fn cast(self) -> $dst {
                $rule!(self, $src, $dst)
            }
        }
    )*};
}

macro_rules! saturate {
    ($value:expr, $src:ty, $dst:ty) => {{
        const LOW: $src = if <$dst>::MIN as i128 > <$src>::MIN as i128 {
            <$dst>::MIN as $src
        } else {
            <$src>::MIN
        };
        const HIGH: $src = if (<$dst>::MAX as i128) < <$src>::MAX as i128 {
            <$dst>::MAX as $src
        } else {
            <$src>::MAX
        };
        $value.clamp(LOW, HIGH) as $dst
    }};
}

macro_rules! round {
    ($value:expr, $src:ty, $dst:ty) => {
        $value as $dst
    };
}

/// What `as` does, which on x86 does not vectorise.
macro_rules! truncate {
    ($value:expr, $src:ty, $dst:ty) => {{
        const LOW: $src = <$dst>::MIN as $src;
        const EXACT: bool = <$dst>::MAX as $src as i128 == <$dst>::MAX as i128;
        const HIGH: $src =
            if EXACT { <$dst>::MAX as $src } else { (<$dst>::MAX as $src).next_down() };
        let number = if $value.is_nan() { 0.0 } else { $value };
        let inside = if number > LOW { number } else { LOW };
        let inside = if inside < HIGH { inside } else { HIGH };
        // SAFETY: `inside` is between two values that the destination holds.
        let whole: $dst = unsafe { inside.to_int_unchecked() };
        if !EXACT && number > HIGH { <$dst>::MAX } else { whole }
    }};
}

casts!(saturate: [i8, u8, i16, u16, i32, u32, i64, u64] => [i8, u8, i16, u16, i32, u32, i64, u64]);
casts!(round: [i8, u8, i16, u16, i32, u32, i64, u64, f32, f64] => [f32, f64]);
casts!(truncate: [f32, f64] => [i8, u8, i16, u16, i32, u32, i64, u64]);
