//! Numbers by exact arithmetic. A float is found by searching the codes, which rise with the value.

use std::cmp::Ordering;

use h5slab_engine::convert::Exception::{self, *};
use h5slab_engine::datatype::{Bits, ByteOrder, Class, Datatype, Float, Normalization, Padding};
use num_bigint::{BigInt, BigUint};

/// An integer times a power of two.
#[derive(Clone)]
struct Exact(BigUint, i64);

impl Exact {
    fn at(&self, scale: i64) -> BigUint {
        if self.1 >= scale { &self.0 << (self.1 - scale) } else { &self.0 >> (scale - self.1) }
    }

    fn compare(&self, other: &Exact) -> Ordering {
        let scale = self.1.min(other.1);
        self.at(scale).cmp(&other.at(scale))
    }
}

enum Value {
    Finite(Exact),
    Infinite,
    Nan,
}

pub fn ones(bits: impl Into<u64>) -> BigUint {
    (BigUint::from(1u8) << bits.into()) - 1u8
}

/// Between little-endian and `order`, either way.
pub fn reorder(mut bytes: Vec<u8>, order: ByteOrder) -> Vec<u8> {
    match order {
        ByteOrder::Little => {}
        ByteOrder::Big => bytes.reverse(),
        ByteOrder::Vax => bytes = bytes.chunks(2).rev().flatten().copied().collect(),
    }
    bytes
}

pub fn bits(datatype: &Datatype) -> Bits {
    match *datatype.class() {
        Class::Integer(integer) => integer.bits,
        Class::Float(float) | Class::Complex(float) => float.bits,
        Class::Bitfield(bits) => bits,
        _ => panic!("no number"),
    }
}

pub fn pack(word: &BigUint, datatype: &Datatype) -> Vec<u8> {
    let mut bytes = word.to_bytes_le();
    bytes.resize(datatype.size(), 0);
    reorder(bytes, bits(datatype).order)
}

fn unpack(bytes: &[u8], datatype: &Datatype) -> BigUint {
    BigUint::from_bytes_le(&reorder(bytes.to_vec(), bits(datatype).order))
}

/// A code is the exponent followed by the fraction.
struct Codes {
    float: Float,
    fraction: u16,
    greatest: BigUint,
    has_infinity: bool,
    has_nan: bool,
}

impl Codes {
    fn of(float: Float) -> Codes {
        let fraction =
            float.mantissa.width - u16::from(float.normalization != Normalization::Implied);
        let (greatest, has_infinity, has_nan) = match (float.exponent.width, fraction, float.bias) {
            (4, 3, 7) => (0x7eu8.into(), false, true),
            (2, 3, 1) | (3, 2, 3) => (0x1fu8.into(), false, false),
            (2, 1, 1) => (7u8.into(), false, false),
            (width, ..) => ((ones(width) << fraction) - 1u8, true, true),
        };
        Codes { float, fraction, greatest, has_infinity, has_nan }
    }

    fn scale(&self, exponent: &BigUint) -> i64 {
        i64::try_from(exponent).unwrap().max(1) - self.float.bias as i64 - i64::from(self.fraction)
    }

    fn value(&self, code: &BigUint) -> Exact {
        let (exponent, mut digits) = (code >> self.fraction, code & ones(self.fraction));
        digits.set_bit(self.fraction.into(), exponent.bits() > 0);
        Exact(digits, self.scale(&exponent))
    }

    fn range(&self) -> i64 {
        self.value(&self.greatest).1 + i64::from(self.fraction)
    }

    fn read(&self, word: &BigUint) -> Value {
        let Float { exponent, mantissa, .. } = self.float;
        let exponent = word >> exponent.position & ones(exponent.width);
        let digits = word >> mantissa.position & ones(mantissa.width);
        let code = &exponent << self.fraction | &digits & ones(self.fraction);
        if code > self.greatest {
            let first = code == &self.greatest + 1u8;
            if first && self.has_infinity { Value::Infinite } else { Value::Nan }
        } else if mantissa.width == self.fraction {
            Value::Finite(self.value(&code))
        } else {
            Value::Finite(Exact(digits, self.scale(&exponent)))
        }
    }

    /// The nearest code, which may be the one past the greatest.
    fn nearest(&self, value: &Exact) -> BigUint {
        let mut code = BigUint::ZERO;
        for bit in (0..self.greatest.bits()).rev() {
            code.set_bit(bit, true);
            let fits = code <= self.greatest && self.value(&code).compare(value).is_le();
            code.set_bit(bit, fits);
        }
        let below = self.value(&code);
        let side = value.compare(&Exact(below.0 * 2u8 + 1u8, below.1 - 1));
        if side.is_gt() || side.is_eq() && code.bit(0) { code + 1u8 } else { code }
    }

    fn write(&self, negative: bool, code: &BigUint) -> BigUint {
        let Float { exponent, mantissa, sign_position, .. } = self.float;
        (self.value(code).0 & ones(mantissa.width)) << mantissa.position
            | code >> self.fraction << exponent.position
            | BigUint::from(negative) << sign_position
    }
}

pub fn is_nan(bytes: &[u8], datatype: &Datatype) -> bool {
    matches!(read(&unpack(bytes, datatype), datatype).1, Value::Nan)
}

fn read(word: &BigUint, src: &Datatype) -> (bool, Value) {
    if let Class::Float(float) = *src.class() {
        return (word.bit(float.sign_position.into()), Codes::of(float).read(word));
    }
    let Bits { offset, precision, .. } = bits(src);
    let digits = word >> offset & ones(precision);
    let signed = matches!(src.class(), Class::Integer(integer) if integer.signed);
    let negative = signed && digits.bit(u64::from(precision) - 1);
    let magnitude = if negative { ones(precision) - digits + 1u8 } else { digits };
    (negative, Value::Finite(Exact(magnitude, 0)))
}

/// The bytes that `input` becomes in place of `old`, and its exception. A NaN has any payload.
pub fn convert(
    input: &[u8],
    src: &Datatype,
    old: &[u8],
    dst: &Datatype,
) -> (Vec<u8>, Option<Exception>) {
    let (negative, value) = read(&unpack(input, src), src);
    let (beyond, infinite) =
        if negative { (TooLow, NegativeInfinity) } else { (TooHigh, PositiveInfinity) };
    let Bits { offset, precision, below, above, .. } = bits(dst);
    let (mut used, mut inside) = (ones(precision) << offset, Padding::Zero);
    let (mut word, exception) = match (dst.class(), value) {
        (Class::Float(float), value) => {
            let codes = Codes::of(*float);
            let from =
                if let Class::Float(float) = *src.class() { Some(Codes::of(float)) } else { None };
            let limit = &codes.greatest + u8::from(codes.has_infinity);
            let negative = negative && (codes.has_nan || !matches!(value, Value::Nan));
            let (code, exception) = match value {
                Value::Nan if codes.has_nan => (limit + 1u8, None),
                Value::Nan => (BigUint::ZERO, Some(NotANumber)),
                Value::Infinite => {
                    let raised = !codes.has_infinity || from.unwrap().range() > codes.range();
                    (limit, raised.then_some(infinite))
                }
                Value::Finite(value) => match codes.nearest(&value) {
                    code if code > codes.greatest => (limit, Some(beyond)),
                    code => {
                        let changed = from.is_none() && codes.value(&code).compare(&value).is_ne();
                        (code, changed.then_some(Precision))
                    }
                },
            };
            inside = float.inside;
            used = codes.write(true, &ones(float.exponent.width + codes.fraction));
            (codes.write(negative, &code), exception)
        }
        (Class::Integer(integer), value) => {
            let greatest = ones(precision - u16::from(integer.signed));
            let least = if integer.signed { &greatest + 1u8 } else { BigUint::ZERO };
            let limit = Exact(if negative { least } else { greatest }, 0);
            let (magnitude, exception) = match value {
                Value::Nan => (BigUint::ZERO, Some(NotANumber)),
                Value::Infinite => (limit.0, Some(infinite)),
                Value::Finite(value) if value.compare(&limit).is_gt() => (limit.0, Some(beyond)),
                Value::Finite(value) => {
                    let whole = Exact(value.at(0), 0);
                    let exception = whole.compare(&value).is_ne().then_some(Truncation);
                    (whole.0, exception)
                }
            };
            let number: BigInt = BigInt::from(magnitude) * if negative { -1 } else { 1 };
            ((number & BigInt::from(ones(precision))).magnitude() << offset, exception)
        }
        (_, Value::Finite(Exact(digits, _))) => {
            let lost = digits > ones(precision);
            ((digits & ones(precision)) << offset, lost.then_some(TooHigh))
        }
        _ => panic!("no conversion"),
    };
    let old = unpack(old, dst);
    for bit in (0..8 * dst.size() as u64).filter(|&bit| !used.bit(bit)) {
        let padding = match bit.checked_sub(offset.into()) {
            None => below,
            Some(place) if place < precision.into() => inside,
            Some(_) => above,
        };
        word.set_bit(
            bit,
            padding == Padding::One || padding == Padding::Background && old.bit(bit),
        );
    }
    (pack(&word, dst), exception)
}
