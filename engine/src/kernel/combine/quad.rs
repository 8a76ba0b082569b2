//! IEEE 754's binary128 in software, for `long double` and the like.

#![forbid(unsafe_code)]

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

const FRACTION: i32 = 112;
const BIAS: i32 = 16383;
const SIGN: u128 = 1 << 127;
const INFINITY: u128 = 0x7fff << FRACTION;
const QUIET: u128 = 1 << (FRACTION - 1);

/// With `ODD`, an inexact result has its last bit set. Rounding that to a narrower format gives what
/// rounding the exact result would, which rounding twice to nearest does not.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Quad<const ODD: bool>(u128);

impl<const ODD: bool> Quad<ODD> {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self((BIAS as u128) << FRACTION);
    pub const INFINITY: Self = Self(INFINITY);
    pub const NEG_INFINITY: Self = Self(SIGN | INFINITY);
    const NAN: Self = Self(INFINITY | QUIET);

    fn negated(self) -> Self {
        Self(self.0 ^ SIGN)
    }

    fn magnitude(self) -> u128 {
        self.0 & !SIGN
    }

    /// A finite magnitude as an integer and a power of two.
    fn unpack(self) -> (u128, i32) {
        let exponent = ((self.magnitude() >> FRACTION) as i32).max(1);
        (self.magnitude() - ((exponent as u128 - 1) << FRACTION), exponent - BIAS - FRACTION)
    }

    /// Rounds `digits` times two to the `scale`. Their last bit may stand for all that were lost.
    fn pack(sign: u128, digits: u128, scale: i32) -> Self {
        let Some(top) = digits.checked_ilog2() else { return Self(sign) };
        let exponent = (top as i32 + scale + BIAS).clamp(1, 0x7fff);
        let (kept, rest) = match exponent - BIAS - FRACTION - scale {
            _ if exponent == 0x7fff => return Self(sign | INFINITY),
            dropped @ ..=0 => (digits << -dropped, 0),
            dropped @ 1..128 => (digits >> dropped, digits << (128 - dropped)),
            128 => (0, digits),
            _ => (0, 1),
        };
        let rounded = match ODD {
            true => kept | u128::from(rest != 0),
            false => kept + u128::from(rest | kept & 1 > SIGN),
        };
        Self(sign | (((exponent as u128 - 1) << FRACTION) + rounded))
    }

    fn larger_first(self, other: Self) -> (Self, Self) {
        if self.magnitude() >= other.magnitude() { (self, other) } else { (other, self) }
    }
}

impl<const ODD: bool> Add for Quad<ODD> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        const GUARD: i32 = 8;
        let (large, small) = self.larger_first(other);
        let signs_differ = (large.0 ^ small.0) & SIGN != 0;
        match large.magnitude().cmp(&INFINITY) {
            Ordering::Greater => return Self(large.0 | QUIET),
            Ordering::Equal if large.0 ^ small.0 == SIGN => return Self::NAN,
            Ordering::Equal => return large,
            Ordering::Less if large.0 ^ small.0 == SIGN => return Self::ZERO,
            Ordering::Less => {}
        }
        let ((a, scale), (b, lower)) = (large.unpack(), small.unpack());
        let (a, b, gap) = (a << GUARD, b << GUARD, (scale - lower).min(127));
        let b = b >> gap | u128::from(b >> gap << gap != b);
        Self::pack(large.0 & SIGN, if signs_differ { a - b } else { a + b }, scale - GUARD)
    }
}

impl<const ODD: bool> Sub for Quad<ODD> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.negated())
    }
}

impl<const ODD: bool> Mul for Quad<ODD> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (large, small) = self.larger_first(other);
        let sign = (large.0 ^ small.0) & SIGN;
        match (large.magnitude().cmp(&INFINITY), small.magnitude()) {
            (Ordering::Greater, _) => return Self(large.0 | QUIET),
            (Ordering::Equal, 0) => return Self::NAN,
            (Ordering::Equal, _) => return Self(sign | INFINITY),
            (Ordering::Less, 0) => return Self(sign),
            (Ordering::Less, _) => {}
        }
        let [(a, first), (b, second)] = [large, small].map(|number| {
            let (digits, scale) = number.unpack();
            (digits << digits.leading_zeros(), scale - digits.leading_zeros() as i32)
        });
        let (low, high) = a.carrying_mul(b, 0);
        Self::pack(sign, high | u128::from(low != 0), first + second + 128)
    }
}

impl<const ODD: bool> PartialEq for Quad<ODD> {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<const ODD: bool> PartialOrd for Quad<ODD> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let rank = |number: &Self| {
            let magnitude = (number.magnitude() <= INFINITY).then(|| number.magnitude() as i128)?;
            Some(if number.0 & SIGN == 0 { magnitude } else { -magnitude })
        };
        Some(rank(self)?.cmp(&rank(other)?))
    }
}
