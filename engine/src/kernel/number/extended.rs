//! The x87's 80-bit float in 16 little-endian bytes, by integer arithmetic that vectorises.

const BIAS: i64 = 16383;
const TOP: i64 = 0x7fff;
const LEADING: u64 = 1 << 63;

#[derive(Clone, Copy)]
pub(super) struct Extended {
    /// 0 or 1.
    sign: u64,
    exponent: i64,
    /// With the leading bit.
    digits: u64,
}

/// Passes each number through `change`, in canonical form.
///
/// # Safety
/// As for [`super::NumberKernel::run`].
#[inline(always)]
pub(super) unsafe fn each<D>(
    src: *const u8,
    dst: *mut u8,
    count: usize,
    change: impl Fn(Extended) -> D,
) {
    let (src, dst) = (src.cast::<u64>(), dst.cast::<D>());
    // SAFETY: every index is below `count`.
    unsafe {
        let word = |index: usize| u64::from_le(src.add(index).read_unaligned());
        let read = |index: usize| Extended::decode(word(2 * index), word(2 * index + 1));
        let mut odd = 0;
        for index in 0..count {
            let value = read(index);
            odd |= value.digits >> 63 ^ u64::from(value.exponent != 0);
            dst.add(index).write_unaligned(change(value));
        }
        // No CPU since the 80287 writes such numbers, so they may cost a second pass.
        if odd != 0 {
            for index in 0..count {
                dst.add(index).write_unaligned(change(read(index).canonical()));
            }
        }
    }
}

impl Extended {
    #[inline(always)]
    fn decode(digits: u64, high: u64) -> Self {
        Self { sign: high >> 15 & 1, exponent: high as i64 & TOP, digits }
    }

    #[inline(always)]
    fn encode(self) -> [u64; 2] {
        [self.digits.to_le(), (self.sign << 15 | self.exponent as u64).to_le()]
    }

    /// The same value, with the leading bit set just when the exponent is not 0.
    #[inline(never)]
    fn canonical(self) -> Self {
        if self.exponent == TOP {
            return Self { digits: self.digits | LEADING, ..self };
        }
        let exponent = self.exponent.max(1);
        let shift = i64::from(self.digits.leading_zeros()).min(exponent - 1).min(63);
        let digits = self.digits << shift;
        Self { digits, exponent: if digits < LEADING { 0 } else { exponent - shift }, ..self }
    }

    #[inline(always)]
    fn is_nan(self) -> bool {
        (self.exponent == TOP) & (self.digits > LEADING)
    }

    /// The bits of the nearest IEEE float with fields of these widths.
    #[inline(always)]
    fn nearest(self, exponent_bits: i64, fraction: i64) -> u64 {
        let top = (1 << exponent_bits) - 1;
        let infinity = (top as u64) << fraction;
        let above_least = self.exponent - BIAS + top / 2 - 1;
        // Two free bits leave room for the carry, and for a shift that rounds everything to 0.
        let digits = self.digits >> 2 | u64::from(self.digits & 3 != 0);
        let shift = (61 - fraction - above_least.min(0)).min(63);
        let rounded = (digits + (1 << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
        let number = (((above_least.clamp(0, top) as u64) << fraction) + rounded).min(infinity);
        let nan = infinity | 1 << (fraction - 1) | self.digits << 1 >> (64 - fraction);
        self.sign << (exponent_bits + fraction) | if self.is_nan() { nan } else { number }
    }

    /// The whole part of the magnitude, saturated. NaN gives 0.
    #[inline(always)]
    fn whole(self) -> u64 {
        let shift = BIAS + 63 - self.exponent;
        let whole = if shift < 0 { u64::MAX } else { self.digits >> (shift & 63) };
        if (shift > 63) | self.is_nan() { 0 } else { whole }
    }

    #[inline(always)]
    fn of_integer(sign: u64, magnitude: u64) -> [u64; 2] {
        let zeros = i64::from((magnitude | 1).leading_zeros());
        let exponent = if magnitude == 0 { 0 } else { BIAS + 63 - zeros };
        Self { sign, exponent, digits: magnitude << zeros }.encode()
    }
}

#[inline(always)]
pub(super) fn to_itself(value: Extended, _: bool) -> [u64; 2] {
    value.encode()
}

#[inline(always)]
pub(super) fn to_f32(value: Extended, _: bool) -> u32 {
    value.nearest(8, 23) as u32
}

#[inline(always)]
pub(super) fn to_f64(value: Extended, _: bool) -> u64 {
    value.nearest(11, 52)
}

#[inline(always)]
pub(super) fn to_u64(value: Extended, _: bool) -> u64 {
    if value.sign == 0 { value.whole() } else { 0 }
}

#[inline(always)]
pub(super) fn to_i64(value: Extended, _: bool) -> u64 {
    let magnitude = value.whole().min(LEADING - 1 + value.sign);
    if value.sign == 0 { magnitude } else { magnitude.wrapping_neg() }
}

#[inline(always)]
pub(super) fn from_u64(value: u64, _: bool) -> [u64; 2] {
    Extended::of_integer(0, value)
}

#[inline(always)]
pub(super) fn from_i64(value: i64, _: bool) -> [u64; 2] {
    Extended::of_integer(u64::from(value < 0), value.unsigned_abs())
}

#[inline(always)]
pub(super) fn from_f64(bits: u64, _: bool) -> [u64; 2] {
    const UNITS: f64 = (1u64 << 52) as f64;
    const INFINITY: u64 = f64::INFINITY.to_bits();
    let magnitude = bits & !LEADING;
    // A subnormal's digits, taken as a whole number, make a normal double.
    let scaled = (f64::from_bits(UNITS.to_bits() | magnitude) - UNITS).to_bits();
    let (normal, scale) = if magnitude >> 52 == 0 { (scaled, 1074) } else { (magnitude, 0) };
    let finite = (normal >> 52) as i64 + BIAS - 1023 - scale;
    let exponent = if magnitude >= INFINITY { TOP } else { finite };
    let digits = LEADING | u64::from(magnitude > INFINITY) << 62 | normal << 11;
    let (exponent, digits) = if magnitude == 0 { (0, 0) } else { (exponent, digits) };
    Extended { sign: bits >> 63, exponent, digits }.encode()
}
