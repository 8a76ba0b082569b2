//! The 8, 6 and 4-bit floats, each in a byte, to and from `f32`.

use super::passes::{INFINITY, QUIET, SIGN, round_off};

/// The widths of the exponent and the mantissa, in the order of the tables of passes.
pub(super) const WIDTHS: [(u8, u8); 5] = [(4, 3), (5, 2), (2, 3), (3, 2), (2, 1)];

pub(super) struct Tiny<const INDEX: usize>;

impl<const INDEX: usize> Tiny<INDEX> {
    const EXPONENT: u32 = WIDTHS[INDEX].0 as u32;
    const MANTISSA: u32 = WIDTHS[INDEX].1 as u32;
    const WIDTH: u32 = Self::EXPONENT + Self::MANTISSA;
    const ONES: u32 = (1 << Self::WIDTH) - 1;
    const DROPPED: u32 = 23 - Self::MANTISSA;
    /// The difference from the bias of `f32`, in the exponent of `f32`.
    const REBIAS: u32 = (128 - (1 << (Self::EXPONENT - 1))) << 23;
    /// The `f32` whose last place is that of the subnormals.
    const ROUNDER: u32 = Self::REBIAS + ((1 + Self::DROPPED) << 23);
    const HAS_INFINITY: bool = Self::EXPONENT == 5;
    /// Infinity, or else the largest number. What lies above it is NaN.
    const GREATEST: u32 = match Self::EXPONENT {
        5 => 0x7c,
        4 => 0x7e,
        _ => Self::ONES,
    };

    #[inline(always)]
    pub fn widen(byte: u8, _: bool) -> u32 {
        let magnitude = u32::from(byte) & Self::ONES;
        let single = if magnitude > Self::GREATEST {
            INFINITY | QUIET | if Self::HAS_INFINITY { magnitude << Self::DROPPED } else { 0 }
        } else if Self::HAS_INFINITY && magnitude == Self::GREATEST {
            INFINITY
        } else if magnitude >> Self::MANTISSA == 0 {
            (f32::from_bits(Self::ROUNDER + magnitude) - f32::from_bits(Self::ROUNDER)).to_bits()
        } else {
            (magnitude << Self::DROPPED) + Self::REBIAS
        };
        u32::from(byte) << (31 - Self::WIDTH) & SIGN | single
    }

    #[inline(always)]
    pub fn narrow(single: u32, _: bool) -> u8 {
        let (sign, magnitude) = (single >> 31 << Self::WIDTH, single & !SIGN);
        let nan = match Self::EXPONENT {
            5 => sign | (magnitude | QUIET) >> Self::DROPPED & Self::ONES,
            4 => sign | Self::ONES,
            _ => 0,
        };
        let number = if magnitude < Self::REBIAS + (1 << 23) {
            (f32::from_bits(magnitude) + f32::from_bits(Self::ROUNDER)).to_bits() - Self::ROUNDER
        } else {
            round_off(magnitude - Self::REBIAS, Self::DROPPED).min(Self::GREATEST)
        };
        (if magnitude > INFINITY { nan } else { sign | number }) as u8
    }
}
