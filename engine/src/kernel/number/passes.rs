//! The passes of [`super::Chain`]. The compiler vectorises all but those of IEEE halves.

use super::tiny::{self, Tiny};
use super::{Simd, extended};

/// Takes source, destination and count under the terms of [`super::NumberKernel::run`], and
/// whether the 16-bit side is swapped. Every other side is in the CPU's order.
pub(super) type Pass = unsafe fn(*const u8, *mut u8, usize, bool);

pub(super) struct Loops {
    /// To `f32`, by [`crate::datatype::Half`].
    pub widen: [Pass; 2],
    /// From `f32`, likewise.
    pub narrow: [Pass; 2],
    /// From `f64`.
    pub to_odd_f32: Pass,
    /// Rounds `u64` and `i64` to odd, so that `f64` holds them.
    pub shorten: [Pass; 2],
    /// To and from `f32`, by the place in [`tiny::WIDTHS`].
    pub tiny: [[Pass; 2]; tiny::WIDTHS.len()],
    /// To `u64`, `i64`, `f64`, `f32` and itself.
    pub from_extended: [Pass; 5],
    /// From `u64`, `i64` and `f64`.
    pub to_extended: [Pass; 3],
    /// From and to complex numbers, by the logarithm of a part's size.
    pub complex: [[Pass; 2]; 5],
}

pub(super) fn for_level(simd: Simd) -> &'static Loops {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        crate::kernel::Level::Avx512 | crate::kernel::Level::Avx512Vbmi => &x86::AVX512,
        #[cfg(target_arch = "x86_64")]
        crate::kernel::Level::Avx2 => &x86::AVX2,
        #[cfg(target_arch = "aarch64")]
        crate::kernel::Level::Neon => &arm::NEON,
        _ => &PORTABLE,
    }
}

/// A [`Pass`] that applies a function to each number.
macro_rules! pass {
    ($(#[$features:meta])? $change:path) => { pass!($(#[$features])? $change, each) };
    ($(#[$features:meta])? $change:path, $each:path) => {{
        $(#[$features])?
        unsafe fn pass(src: *const u8, dst: *mut u8, count: usize, swapped: bool) {
            // SAFETY: the caller's promise.
            unsafe { $each(src, dst, count, |value| $change(value, swapped)) }
        }
        pass
    }};
}

macro_rules! loops {
    ($(#[$features:meta])? [$widen:expr, $narrow:expr]) => {
        Loops {
            widen: [$widen, pass!($(#[$features])? widen_brain)],
            narrow: [$narrow, pass!($(#[$features])? narrow_brain)],
            to_odd_f32: pass!($(#[$features])? to_odd_f32),
            shorten: [pass!($(#[$features])? shorten_u64), pass!($(#[$features])? shorten_i64)],
            tiny: [
                loops!(@both $(#[$features])? Tiny::<0>::widen, Tiny::<0>::narrow),
                loops!(@both $(#[$features])? Tiny::<1>::widen, Tiny::<1>::narrow),
                loops!(@both $(#[$features])? Tiny::<2>::widen, Tiny::<2>::narrow),
                loops!(@both $(#[$features])? Tiny::<3>::widen, Tiny::<3>::narrow),
                loops!(@both $(#[$features])? Tiny::<4>::widen, Tiny::<4>::narrow),
            ],
            from_extended: [
                pass!($(#[$features])? extended::to_u64, extended::each),
                pass!($(#[$features])? extended::to_i64, extended::each),
                pass!($(#[$features])? extended::to_f64, extended::each),
                pass!($(#[$features])? extended::to_f32, extended::each),
                pass!($(#[$features])? extended::to_itself, extended::each),
            ],
            to_extended: [
                pass!($(#[$features])? extended::from_u64),
                pass!($(#[$features])? extended::from_i64),
                pass!($(#[$features])? extended::from_f64),
            ],
            complex: [
                loops!(@both $(#[$features])? real_part::<u8>, with_zero::<u8>),
                loops!(@both $(#[$features])? real_part::<u16>, with_zero::<u16>),
                loops!(@both $(#[$features])? real_part::<u32>, with_zero::<u32>),
                loops!(@both $(#[$features])? real_part::<u64>, with_zero::<u64>),
                loops!(@both $(#[$features])? real_part::<u128>, with_zero::<u128>),
            ],
        }
    };
    (@both $(#[$features:meta])? $there:path, $back:path) => {
        [pass!($(#[$features])? $there), pass!($(#[$features])? $back)]
    };
}

static PORTABLE: Loops = loops!([pass!(widen_ieee), pass!(narrow_ieee)]);

/// # Safety
/// As for [`super::NumberKernel::run`].
#[inline(always)]
unsafe fn each<S, D>(src: *const u8, dst: *mut u8, count: usize, change: impl Fn(S) -> D) {
    let (src, dst) = (src.cast::<S>(), dst.cast::<D>());
    for index in 0..count {
        // SAFETY: `index` is below `count`.
        unsafe { dst.add(index).write_unaligned(change(src.add(index).read_unaligned())) };
    }
}

pub(super) const SIGN: u32 = 1 << 31;
pub(super) const INFINITY: u32 = 0xff << 23;
pub(super) const QUIET: u32 = 1 << 22;
/// The difference of the biases of `f32` and the IEEE format, in the exponent of `f32`.
const REBIAS: u32 = (127 - 15) << 23;

#[inline(always)]
fn ordered(half: u16, swapped: bool) -> u16 {
    if swapped { half.swap_bytes() } else { half }
}

/// Drops the low `bits`, rounding to nearest even.
#[inline(always)]
pub(super) fn round_off(value: u32, bits: u32) -> u32 {
    value.wrapping_add((1 << (bits - 1)) - 1 + (value >> bits & 1)) >> bits
}

#[inline(always)]
fn widen_ieee(half: u16, swapped: bool) -> u32 {
    let half = u32::from(ordered(half, swapped));
    let magnitude = half & 0x7fff;
    let wide = match magnitude {
        ..0x400 => (magnitude as i32 as f32 / (1 << 24) as f32).to_bits(),
        0x400..0x7c00 => (magnitude << 13) + REBIAS,
        0x7c00 => INFINITY,
        _ => INFINITY | QUIET | magnitude << 13,
    };
    half << 16 & SIGN | wide
}

#[inline(always)]
fn narrow_ieee(single: u32, swapped: bool) -> u16 {
    let magnitude = single & !SIGN;
    let half = if magnitude > INFINITY {
        (magnitude | QUIET) >> 13 & 0x7fff
    } else if magnitude < REBIAS + (1 << 23) {
        // The last place of 0.5 is that of the subnormals, so the sum does the rounding.
        (f32::from_bits(magnitude) + 0.5).to_bits() - 0.5f32.to_bits()
    } else {
        round_off(magnitude - REBIAS, 13).min(0x7c00)
    };
    ordered(((single & SIGN) >> 16 | half) as u16, swapped)
}

#[inline(always)]
fn widen_brain(half: u16, swapped: bool) -> u32 {
    let single = u32::from(ordered(half, swapped)) << 16;
    if single & !SIGN > INFINITY { single | QUIET } else { single }
}

#[inline(always)]
fn narrow_brain(single: u32, swapped: bool) -> u16 {
    let half =
        if single & !SIGN > INFINITY { (single | QUIET) >> 16 } else { round_off(single, 16) };
    ordered(half as u16, swapped)
}

#[inline(always)]
fn to_odd_f32(double: f64, _: bool) -> u32 {
    let single = double as f32;
    let (exact, rounded) = (double.abs(), f64::from(single).abs());
    let (above, below) = (u32::from(rounded > exact), u32::from(rounded < exact));
    (single.to_bits() - above) | above | below
}

#[inline(always)]
fn fold_low_bits(value: u64) -> u64 {
    (value | ((value & 0x7ff) + 0x7ff)) & !0x7ff
}

#[inline(always)]
fn shorten_u64(value: u64, _: bool) -> u64 {
    if value >> 53 == 0 { value } else { fold_low_bits(value) }
}

#[inline(always)]
fn shorten_i64(value: u64, _: bool) -> u64 {
    if value.wrapping_add(1 << 53) >> 54 == 0 { value } else { fold_low_bits(value) }
}

#[inline(always)]
fn real_part<T>([real, _]: [T; 2], _: bool) -> T {
    real
}

#[inline(always)]
fn with_zero<T: Default>(real: T, _: bool) -> [T; 2] {
    [real, T::default()]
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;

    pub(super) static AVX2: Loops = loops!(
        #[target_feature(enable = "avx2")]
        [widen, narrow]
    );
    pub(super) static AVX512: Loops = loops!(
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
        [widen, narrow]
    );

    const LANES: usize = 8;

    #[inline]
    #[target_feature(enable = "avx2")]
    fn reorder(halves: __m128i, swapped: bool) -> __m128i {
        let swap = _mm_setr_epi8(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14);
        if swapped { _mm_shuffle_epi8(halves, swap) } else { halves }
    }

    /// # Safety
    /// As for [`Pass`], on a CPU with AVX2 and F16C.
    #[target_feature(enable = "avx2,f16c")]
    unsafe fn widen(src: *const u8, dst: *mut u8, count: usize, swapped: bool) {
        let whole = count / LANES * LANES;
        // SAFETY: the registers and the rest cover `count` numbers.
        unsafe {
            each(src, dst, count / LANES, |halves| _mm256_cvtph_ps(reorder(halves, swapped)));
            let (src, dst) = (src.add(2 * whole), dst.add(4 * whole));
            each(src, dst, count - whole, |half| widen_ieee(half, swapped));
        }
    }

    /// # Safety
    /// As for [`widen`].
    #[target_feature(enable = "avx2,f16c")]
    unsafe fn narrow(src: *const u8, dst: *mut u8, count: usize, swapped: bool) {
        let whole = count / LANES * LANES;
        // SAFETY: the registers and the rest cover `count` numbers.
        unsafe {
            each(src, dst, count / LANES, |singles| {
                reorder(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(singles), swapped)
            });
            let (src, dst) = (src.add(4 * whole), dst.add(2 * whole));
            each(src, dst, count - whole, |single| narrow_ieee(single, swapped));
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::*;

    /// The portable passes are compiled for NEON already.
    pub(super) static NEON: Loops = Loops {
        widen: [widen, PORTABLE.widen[1]],
        narrow: [narrow, PORTABLE.narrow[1]],
        ..PORTABLE
    };

    const LANES: usize = 4;

    #[inline]
    #[target_feature(enable = "neon")]
    fn reorder(halves: uint8x8_t, swapped: bool) -> uint8x8_t {
        if swapped { vrev16_u8(halves) } else { halves }
    }

    /// # Safety
    /// As for [`Pass`], on a little-endian CPU with NEON.
    #[target_feature(enable = "neon")]
    unsafe fn widen(src: *const u8, dst: *mut u8, count: usize, swapped: bool) {
        let whole = count / LANES * LANES;
        // SAFETY: the registers and the rest cover `count` numbers.
        unsafe {
            each(src, dst, count / LANES, |halves| {
                vcvt_f32_f16(vreinterpret_f16_u8(reorder(halves, swapped)))
            });
            PORTABLE.widen[0](src.add(2 * whole), dst.add(4 * whole), count - whole, swapped);
        }
    }

    /// # Safety
    /// As for [`widen`].
    #[target_feature(enable = "neon")]
    unsafe fn narrow(src: *const u8, dst: *mut u8, count: usize, swapped: bool) {
        let whole = count / LANES * LANES;
        // SAFETY: the registers and the rest cover `count` numbers.
        unsafe {
            each(src, dst, count / LANES, |singles| {
                reorder(vreinterpret_u8_f16(vcvt_f16_f32(singles)), swapped)
            });
            PORTABLE.narrow[0](src.add(4 * whole), dst.add(2 * whole), count - whole, swapped);
        }
    }
}
