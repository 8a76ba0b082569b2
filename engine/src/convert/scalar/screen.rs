//! Finds the few numbers that may raise an exception, so that the kernels can take the others.

#![forbid(unsafe_code)]

use super::format::{Coding, Format};

/// Doubles that certainly raise none. A source that `f64` rounds is still on its side of a limit.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    least: f64,
    greatest: f64,
    /// Whether a fraction or NaN raises one.
    whole: bool,
}

/// A sum with this has no fraction, for magnitudes below 2^51.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Exact, like all of [`Screen::new`], which therefore raises no flag.
fn two_to(power: usize) -> f64 {
    f64::from_bits((1023 + power as u64) << 52)
}

impl Screen {
    /// For formats that have kernels. `None` if no value raises an exception.
    pub fn new(src: &Format, dst: &Format) -> Option<Screen> {
        let room =
            |format: &Format, signed| usize::from(format.bits.precision) - usize::from(signed);
        let up_to = |greatest: f64| Screen { least: -greatest, greatest, whole: false };
        let integers = |signed, bits: usize, whole| {
            let limit = two_to(bits.min(51));
            Screen { least: if signed { -limit } else { 0.0 }, greatest: limit - 1.0, whole }
        };
        match (src.coding, dst.coding) {
            (Coding::Bitfield, _) | (_, Coding::Bitfield) => None,
            (Coding::Integer { signed: from }, Coding::Integer { signed }) => {
                let fits = (signed || !from) && room(src, from) <= room(dst, signed);
                (!fits).then(|| integers(signed, room(dst, signed), false))
            }
            (Coding::Float(_), Coding::Integer { signed }) => {
                Some(integers(signed, room(dst, signed), true))
            }
            (Coding::Integer { signed }, Coding::Float(to)) => {
                (room(src, signed) > to.fraction + 1).then(|| up_to(two_to(to.fraction + 1) - 1.0))
            }
            (Coding::Float(from), Coding::Float(to)) => {
                let fits = (from.range(), from.fraction) <= (to.range(), to.fraction);
                (!fits).then(|| up_to(two_to(to.range() as usize)))
            }
        }
    }

    #[inline(always)]
    pub fn suspects(&self, value: f64) -> bool {
        let broken = value + ROUNDER - ROUNDER != value;
        (value < self.least) | (value > self.greatest) | (self.whole & broken)
    }

    /// Without an early exit, so that it vectorises.
    pub fn suspects_any(&self, values: &[f64]) -> bool {
        values.iter().fold(false, |any, &value| any | self.suspects(value))
    }
}
