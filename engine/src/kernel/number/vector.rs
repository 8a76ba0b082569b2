//! The conversion loop, written once over the operations of an instruction set.
//!
//! A step converts one full register of the larger type; the smaller type takes the low bytes of
//! its register. Everything here is inlined into a function that enables the instruction set.
//! Choices are made in `const` blocks, since compiling the branches not taken costs minutes.

use super::Swaps;
use super::portable::Scalar;
use crate::datatype::Number;
use crate::kernel::Block;

/// A register, whose lanes are whatever type an operation says. An instruction set that truncates
/// NaN to 0 may let it pass through all that the methods say of NaN.
///
/// # Safety
/// Every method needs a CPU with the implementer's instruction set.
pub(super) trait Vector: Copy {
    /// Repeats 16 bytes.
    unsafe fn pattern(bytes: &[u8; 16]) -> Self;
    /// Picks bytes within each group of 16.
    unsafe fn shuffle(self, pattern: Self) -> Self;
    /// The lesser of each lane and `limit`, which `L` holds exactly. NaN gives `limit`.
    unsafe fn at_most<L: Scalar>(self, limit: i64) -> Self;
    /// The greater of each lane and `limit`, likewise. `L` is signed.
    unsafe fn at_least<L: Scalar>(self, limit: i64) -> Self;
    /// Extends integers to the size of `D`.
    unsafe fn widen<S: Scalar, D: Scalar>(self) -> Self;
    /// Cuts integers to the size of `D`.
    unsafe fn narrow<S: Scalar, D: Scalar>(self) -> Self;
    /// Whether it has [`Self::pack`].
    const PACKS: bool = false;
    /// Saturates signed integers to a shorter type of at most 2 bytes, but not `i64` to `u16`.
    unsafe fn pack<S: Scalar, D: Scalar>(self) -> Self {
        unreachable!()
    }
    /// Rounds a number of 4 or 8 bytes to a float of another type.
    unsafe fn to_float<S: Scalar, D: Scalar>(self) -> Self;
    unsafe fn zero_nan<L: Scalar>(self) -> Self;
    /// Truncates floats to `i32`; those below its range give `i32::MIN`.
    unsafe fn to_i32<S: Scalar>(self) -> Self;
    /// Truncates and saturates `f32` to 4-byte integers, or `f64` to `u32` or 8-byte integers. No
    /// lane is NaN, nor negative if `D` is unsigned.
    unsafe fn to_wide_integer<S: Scalar, D: Scalar>(self) -> Self;
}

/// How many numbers a step converts.
pub(super) const fn lanes<V, S, D>() -> usize {
    size_of::<V>() / if size_of::<S>() > size_of::<D>() { size_of::<S>() } else { size_of::<D>() }
}

const fn is_same<S: Scalar, D: Scalar>() -> bool {
    S::NUMBER as u8 == D::NUMBER as u8
}

/// The shuffles of the source and the destination. As data, they let one loop serve a swap on
/// either side or on both. Numbers of one type need only the second.
#[derive(Clone, Copy)]
pub(super) struct Orders<V> {
    pub(super) src: V,
    pub(super) dst: V,
}

impl<V: Vector> Orders<V> {
    /// # Safety
    /// As for [`Vector`].
    #[inline(always)]
    pub(super) unsafe fn new<S: Scalar, D: Scalar>(mut swaps: Swaps) -> Self {
        swaps.dst ^= const { is_same::<S, D>() } && swaps.src;
        let (src, dst) = (byte_order::<S>(swaps.src), byte_order::<D>(swaps.dst));
        // SAFETY: the caller's promise.
        unsafe { Orders { src: V::pattern(src), dst: V::pattern(dst) } }
    }
}

/// The shuffle that reverses each number if `swapped`, and otherwise changes nothing.
#[inline]
fn byte_order<L>(swapped: bool) -> &'static [u8; 16] {
    const REVERSALS: [[u8; 16]; 4] = [
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        [1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14],
        [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12],
        [7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8],
    ];
    &REVERSALS[if swapped { const { size_of::<L>().ilog2() as usize } } else { 0 }]
}

/// From this many registers on, an extra step to reach alignment pays.
const ALIGN_FROM: usize = 16;

/// Covers each run with calls of `step`, which converts [`lanes`] numbers from an index in the run
/// at two addresses. The first and the last may overlap their neighbours, which is harmless as the
/// source does not change. A run has at least [`lanes`].
#[inline(always)]
pub(super) fn cover<V, S, D>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    step: impl Fn(*const u8, *mut u8, usize),
) {
    let (lanes, count) = (const { lanes::<V, S, D>() }, block.run / size_of::<D>());
    let last = count - lanes;
    block.each_run(
        src,
        dst,
        #[inline(always)]
        |src, dst| {
            let mut index = 0;
            if count >= ALIGN_FROM * lanes {
                let wide = if const { size_of::<S>() > size_of::<D>() } { src } else { dst };
                step(src, dst, 0);
                index = lanes - wide.addr() % size_of::<V>() * lanes / size_of::<V>();
                while index + lanes < last {
                    step(src, dst, index);
                    step(src, dst, index + lanes);
                    index += 2 * lanes;
                }
            }
            while index < last {
                step(src, dst, index);
                // Keeps the compiler from unrolling what has only a few turns.
                std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                index += lanes;
            }
            step(src, dst, last);
        },
    )
}

/// Converts one register, byte order included.
///
/// # Safety
/// As for [`Vector`].
#[inline(always)]
pub(super) unsafe fn convert<V: Vector, S: Scalar, D: Scalar>(
    mut value: V,
    orders: Orders<V>,
) -> V {
    // SAFETY: the caller's promise.
    unsafe {
        if const { size_of::<S>() > 1 && !is_same::<S, D>() } {
            value = value.shuffle(orders.src);
        }
        value = cast::<V, S, D>(value);
        if const { size_of::<D>() > 1 } { value.shuffle(orders.dst) } else { value }
    }
}

/// Converts one register in the CPU's byte order.
///
/// # Safety
/// As for [`Vector`].
#[inline(always)]
pub(super) unsafe fn cast<V: Vector, S: Scalar, D: Scalar>(value: V) -> V {
    // SAFETY: the caller's promise.
    unsafe {
        if const { is_same::<S, D>() } {
            value
        } else if const { D::NUMBER.is_float() && size_of::<S>() < 4 } {
            value.widen::<S, i32>().to_float::<i32, D>()
        } else if const { D::NUMBER.is_float() } {
            value.to_float::<S, D>()
        } else if const { !S::NUMBER.is_float() && packs::<V, S, D>() } {
            value.pack::<S, D>()
        } else if const { !S::NUMBER.is_float() } {
            saturate::<V, S, D>(value)
        } else if const { size_of::<D>() > size_of::<S>() } {
            truncate::<V, f64, D>(value.to_float::<f32, f64>())
        } else {
            truncate::<V, S, D>(value)
        }
    }
}

const fn least(integer: Number) -> i128 {
    if integer.is_signed() { -1 << (8 * integer.size() - 1) } else { 0 }
}

const fn greatest(integer: Number) -> i128 {
    least(integer) + (1 << (8 * integer.size())) - 1
}

const fn packs<V: Vector, S: Scalar, D: Scalar>() -> bool {
    let is_shorter = size_of::<D>() < size_of::<S>() && size_of::<D>() <= 2;
    let is_left_out = matches!((S::NUMBER, D::NUMBER), (Number::I64, Number::U16));
    V::PACKS && S::NUMBER.is_signed() && is_shorter && !is_left_out
}

/// Integer to integer.
///
/// # Safety
/// As for [`Vector`].
#[inline(always)]
unsafe fn saturate<V: Vector, S: Scalar, D: Scalar>(mut value: V) -> V {
    // SAFETY: the caller's promise.
    unsafe {
        if const { least(S::NUMBER) < least(D::NUMBER) } {
            value = value.at_least::<S>(const { least(D::NUMBER) as i64 });
        }
        if const { greatest(S::NUMBER) > greatest(D::NUMBER) } {
            value = value.at_most::<S>(const { greatest(D::NUMBER) as i64 });
        }
        if const { size_of::<S>() < size_of::<D>() } {
            value.widen::<S, D>()
        } else if const { size_of::<S>() > size_of::<D>() } {
            value.narrow::<S, D>()
        } else {
            value
        }
    }
}

/// Float to an integer that is no larger.
///
/// # Safety
/// As for [`Vector`].
#[inline(always)]
unsafe fn truncate<V: Vector, S: Scalar, D: Scalar>(mut value: V) -> V {
    let high = const { greatest(D::NUMBER) as i64 };
    // SAFETY: the caller's promise.
    unsafe {
        if const { D::NUMBER.is_signed() } {
            value = value.zero_nan::<S>();
        }
        // Overflow gives the least `i32`, which suits a signed type unless it is then cut.
        if const { !D::NUMBER.is_signed() || size_of::<D>() < 4 && !V::PACKS } {
            value = value.at_least::<S>(const { least(D::NUMBER) as i64 });
        }
        if const { packs::<V, i32, D>() } {
            value.at_most::<S>(high).to_i32::<S>().pack::<i32, D>()
        } else if const { size_of::<D>() < 4 } {
            value.at_most::<S>(high).to_i32::<S>().narrow::<i32, D>()
        } else if const { matches!((S::NUMBER, D::NUMBER), (Number::F64, Number::I32)) } {
            value.at_most::<S>(high).to_i32::<S>()
        } else {
            value.to_wide_integer::<S, D>()
        }
    }
}
