//! What a conversion needs to know of a numeric type.

#![forbid(unsafe_code)]

use crate::datatype::{Bits, Class, Datatype, Field, Float, Normalization, Padding};
use crate::kernel::number::Word;

/// A real number, or either part of a complex one.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The bytes of one part.
    pub size: usize,
    pub parts: usize,
    pub bits: Bits,
    pub coding: Coding,
}

#[derive(Clone, Copy, Debug)]
pub enum Coding {
    Integer { signed: bool },
    Bitfield,
    Float(FloatCoding),
}

/// What the greatest exponent means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Top {
    /// Infinity, or NaN if there is a fraction.
    Ieee,
    /// Numbers, but NaN if the mantissa is all ones.
    OneNan,
    Numbers,
}

#[derive(Clone, Copy, Debug)]
pub struct FloatCoding {
    pub layout: Float,
    pub top: Top,
    /// How many bits follow the leading one.
    pub fraction: usize,
    /// The exponent field with every bit set.
    pub top_exponent: u64,
}

impl FloatCoding {
    fn new(layout: Float) -> Option<FloatCoding> {
        let implied = layout.normalization == Normalization::Implied;
        let top = match (implied, layout.exponent.width, layout.mantissa.width, layout.bias) {
            (true, 4, 3, 7) => Top::OneNan,
            (true, 2, 3, 1) | (true, 3, 2, 3) | (true, 2, 1, 1) => Top::Numbers,
            (_, 1..64, _, _) => Top::Ieee,
            _ => return None,
        };
        Some(FloatCoding {
            layout,
            top,
            fraction: usize::from(layout.mantissa.width).checked_sub(usize::from(!implied))?,
            top_exponent: (1 << layout.exponent.width) - 1,
        })
    }

    fn fields(&self) -> [Field; 3] {
        let sign = Field { position: self.layout.sign_position, width: 1 };
        [sign, self.layout.exponent, self.layout.mantissa]
    }

    pub fn has_nan(&self) -> bool {
        self.top != Top::Numbers && self.fraction > 0
    }

    /// The exponent field of the largest number.
    pub fn last_exponent(&self) -> u64 {
        self.top_exponent - u64::from(self.top == Top::Ieee)
    }

    /// The power of two of the largest number's leading bit.
    pub fn range(&self) -> i128 {
        i128::from(self.last_exponent()) - i128::from(self.layout.bias)
    }
}

impl Format {
    /// `None` for what is no number, and for a float with no leading bit, or an exponent that
    /// does not have 1 to 63 bits.
    pub fn of(datatype: &Datatype) -> Option<Format> {
        let parts = if matches!(datatype.class(), Class::Complex(_)) { 2 } else { 1 };
        let size = datatype.size() / parts;
        let (bits, coding) = match *datatype.class() {
            Class::Integer(integer) => (integer.bits, Coding::Integer { signed: integer.signed }),
            Class::Bitfield(bits) => (bits, Coding::Bitfield),
            Class::Float(float) | Class::Complex(float) => {
                (float.bits, Coding::Float(FloatCoding::new(float)?))
            }
            _ => return None,
        };
        Some(Format { size, parts, bits, coding })
    }

    pub fn element_size(&self) -> usize {
        self.size * self.parts
    }

    /// The padding below, inside and above the precision, where there are such bits.
    fn paddings(&self) -> impl Iterator<Item = (Padding, usize, usize)> {
        let Bits { below, above, .. } = self.bits;
        let (offset, precision) = (self.bits.offset.into(), usize::from(self.bits.precision));
        let inside = match self.coding {
            Coding::Float(float) => (float.layout.inside, offset, precision),
            _ => (Padding::Zero, 0, 0),
        };
        let rest = self.size.saturating_mul(8) - offset - precision;
        let all = [(below, 0, offset), inside, (above, offset + precision, rest)];
        all.into_iter().filter(|&(_, _, width)| width > 0)
    }

    pub fn has_padding(&self, padding: Padding) -> bool {
        self.paddings().any(|(kind, ..)| kind == padding)
    }

    /// Sets in `mask`, which is zero, the bits that are padded with `padding`.
    pub fn mark_padding<W: Word>(&self, padding: Padding, mask: &mut W, spare: &mut W) {
        for (_, position, width) in self.paddings().filter(|&(kind, ..)| kind == padding) {
            spare.set_ones(width);
            spare.shift_up(position);
            mask.or(spare);
        }
        if let Coding::Float(float) = self.coding
            && mask.length() > 0
        {
            for field in float.fields() {
                spare.set_ones(field.width.into());
                spare.shift_up(field.position.into());
                spare.invert();
                mask.and(spare);
            }
        }
    }
}
