//! The arithmetic: one number read exactly, and written with one rounding.

#![forbid(unsafe_code)]

use super::format::{Coding, FloatCoding, Format, Top};
use crate::convert::Exception;
use crate::datatype::Normalization;
use crate::kernel::number::Word;
use crate::memory::OutOfMemory;

/// What the digits mean.
#[derive(Clone, Copy)]
enum Value {
    /// They count units of 2 to this power.
    Finite(i128),
    Infinite,
    /// They are its payload, of so many bits.
    Nan(usize),
}

/// The words of a conversion, made once for a run.
pub struct Registers<W> {
    /// The source before [`Registers::convert`], and the destination with zero padding after it.
    pub element: W,
    pub spare: W,
    digits: W,
}

fn out_of_range(negative: bool) -> Option<Exception> {
    Some(if negative { Exception::TooLow } else { Exception::TooHigh })
}

fn infinite(negative: bool) -> Option<Exception> {
    Some(if negative { Exception::NegativeInfinity } else { Exception::PositiveInfinity })
}

/// A positive shift, cut to a count that is still past every word.
#[inline(always)]
fn bit_count(shift: i128) -> usize {
    shift.min(1 << 30) as usize
}

impl<W: Word> Registers<W> {
    pub fn new(bytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Registers { element: W::new(bytes)?, spare: W::new(bytes)?, digits: W::new(bytes)? })
    }

    #[inline(always)]
    pub fn convert(&mut self, src: &Format, dst: &Format) -> Option<Exception> {
        let (negative, value) = self.read(src);
        let precision = dst.bits.precision.into();
        let exception = match &dst.coding {
            Coding::Float(float) => return self.write_float(negative, value, &src.coding, float),
            Coding::Integer { signed } => self.make_integer(negative, value, precision, *signed),
            Coding::Bitfield => (self.digits.length() > precision).then_some(Exception::TooHigh),
        };
        self.element.extract(&self.digits, 0, precision);
        self.element.shift_up(dst.bits.offset.into());
        exception
    }

    /// Puts the magnitude in the digits, and tells whether the number is negative.
    #[inline(always)]
    fn read(&mut self, src: &Format) -> (bool, Value) {
        let Registers { element, digits, .. } = self;
        let Coding::Float(float) = &src.coding else {
            let precision = src.bits.precision.into();
            digits.extract(element, src.bits.offset.into(), precision);
            let signed = matches!(src.coding, Coding::Integer { signed: true });
            let negative = signed && digits.bit(precision - 1);
            if negative {
                digits.negate(precision);
            }
            return (negative, Value::Finite(0));
        };
        let layout = &float.layout;
        let negative = element.bit(layout.sign_position.into());
        digits.extract(element, layout.exponent.position.into(), layout.exponent.width.into());
        let exponent = digits.low();
        digits.extract(element, layout.mantissa.position.into(), layout.mantissa.width.into());
        if exponent == float.top_exponent {
            if float.top == Top::Ieee {
                digits.keep(float.fraction);
                let is_nan = digits.length() > 0;
                return (
                    negative,
                    if is_nan { Value::Nan(float.fraction) } else { Value::Infinite },
                );
            } else if float.top == Top::OneNan && digits.low() + 1 == 1 << float.fraction {
                digits.set(0);
                return (negative, Value::Nan(0));
            }
        }
        digits
            .or_bit(float.fraction, exponent > 0 && layout.normalization == Normalization::Implied);
        let leading = i128::from(exponent.max(1)) - i128::from(layout.bias);
        (negative, Value::Finite(leading - float.fraction as i128))
    }

    /// Leaves the two's complement in the digits.
    #[inline(always)]
    fn make_integer(
        &mut self,
        negative: bool,
        value: Value,
        precision: usize,
        signed: bool,
    ) -> Option<Exception> {
        let exception = match value {
            Value::Nan(_) => {
                self.digits.set(0);
                return Some(Exception::NotANumber);
            }
            Value::Infinite => infinite(negative),
            Value::Finite(_) if self.digits.length() == 0 => return None,
            Value::Finite(_) if negative && !signed => out_of_range(negative),
            Value::Finite(scale) => {
                let room = precision - usize::from(signed);
                let length = self.digits.length() as i128 + scale;
                if length <= room as i128 {
                    return self.truncate(negative, scale, room, precision);
                }
                let is_power = self.digits.trailing_zeros() + 1 == self.digits.length();
                let is_least = negative && is_power && length == precision as i128;
                if is_least { None } else { out_of_range(negative) }
            }
        };
        self.digits.set_ones(precision - usize::from(signed));
        if negative {
            self.digits.invert();
        }
        exception
    }

    /// For a number whose whole part fits in `room` bits.
    #[inline(always)]
    fn truncate(
        &mut self,
        negative: bool,
        scale: i128,
        room: usize,
        precision: usize,
    ) -> Option<Exception> {
        let mut exception = None;
        if scale >= 0 {
            self.digits.shift_up(bit_count(scale));
        } else {
            let has_fraction = self.digits.trailing_zeros() < bit_count(-scale);
            self.digits.shift_down(bit_count(-scale));
            if has_fraction {
                self.spare.assign(&self.digits);
                self.spare.increment();
                let past_greatest = !negative && self.spare.length() > room;
                exception =
                    Some(if past_greatest { Exception::TooHigh } else { Exception::Truncation });
            }
        }
        if negative {
            self.digits.negate(precision);
        }
        exception
    }

    #[inline(always)]
    fn write_float(
        &mut self,
        mut negative: bool,
        value: Value,
        src: &Coding,
        dst: &FloatCoding,
    ) -> Option<Exception> {
        let from = if let Coding::Float(float) = src { Some(float) } else { None };
        let (exponent, exception) = match value {
            Value::Finite(_) if self.digits.length() == 0 => (0, None),
            Value::Finite(scale) => match self.round(scale, dst) {
                Some((exponent, inexact)) => {
                    (exponent, (inexact && from.is_none()).then_some(Exception::Precision))
                }
                None => (self.make_greatest(dst), out_of_range(negative)),
            },
            Value::Infinite => {
                let narrows = from.is_some_and(|from| from.range() > dst.range());
                let reported = narrows || dst.top != Top::Ieee;
                (self.make_greatest(dst), infinite(negative).filter(|_| reported))
            }
            Value::Nan(payload) if dst.has_nan() => {
                let alike = from.is_some_and(|from| from.top_exponent == dst.top_exponent);
                self.make_nan(payload, alike, dst);
                (dst.top_exponent, None)
            }
            Value::Nan(_) => {
                negative = false;
                self.digits.set(0);
                (0, Some(Exception::NotANumber))
            }
        };
        let layout = &dst.layout;
        self.digits.keep(layout.mantissa.width.into());
        self.digits.shift_up(layout.mantissa.position.into());
        self.element.set(exponent);
        self.element.shift_up(layout.exponent.position.into());
        self.element.or(&self.digits);
        self.element.or_bit(layout.sign_position.into(), negative);
        exception
    }

    /// Makes the digits a mantissa with its leading bit. Gives the exponent field and whether the
    /// value changed, or `None` if it is too large.
    #[inline(always)]
    fn round(&mut self, scale: i128, dst: &FloatCoding) -> Option<(u64, bool)> {
        let digits = &mut self.digits;
        let bias = i128::from(dst.layout.bias);
        let mut exponent = (scale + digits.length() as i128 - 1 + bias).max(1);
        let excess = exponent - bias - dst.fraction as i128 - scale;
        let mut inexact = false;
        if excess > 0 {
            let (excess, zeros) = (bit_count(excess), digits.trailing_zeros());
            let up = digits.bit(excess - 1) & ((zeros < excess - 1) | digits.bit(excess));
            inexact = zeros < excess;
            digits.shift_down(excess);
            if up {
                digits.increment();
            }
        } else {
            digits.shift_up(bit_count(-excess));
        }
        if digits.bit(dst.fraction + 1) {
            digits.shift_down(1);
            exponent += 1;
        } else if !digits.bit(dst.fraction) {
            exponent = 0;
        }
        let last = i128::from(dst.last_exponent());
        let is_nan =
            dst.top == Top::OneNan && exponent == last && digits.low() + 1 == 2 << dst.fraction;
        (exponent <= last && !is_nan).then_some((exponent as u64, inexact))
    }

    /// Infinity, or else the largest number. Gives the exponent field.
    #[inline(always)]
    fn make_greatest(&mut self, dst: &FloatCoding) -> u64 {
        match dst.top {
            Top::Ieee => self.digits.set(0),
            Top::OneNan => self.digits.set((1 << dst.fraction) - 2),
            Top::Numbers => self.digits.set_ones(dst.fraction),
        }
        self.digits.or_bit(dst.fraction, true);
        dst.top_exponent
    }

    /// As a CPU does, keeps the top of the payload, and makes it quiet if the format changes.
    #[inline(always)]
    fn make_nan(&mut self, payload: usize, same_exponent: bool, dst: &FloatCoding) {
        if dst.top == Top::OneNan {
            return self.digits.set_ones(dst.fraction);
        }
        self.digits.shift_down(payload.saturating_sub(dst.fraction));
        self.digits.shift_up(dst.fraction.saturating_sub(payload));
        self.digits.or_bit(dst.fraction - 1, !same_exponent || payload != dst.fraction);
        self.digits.or_bit(dst.fraction, true);
    }
}
