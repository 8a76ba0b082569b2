//! The properties of types that have no parts.

/// The order of a number's bytes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    /// The least significant first.
    Little,
    /// The most significant first.
    Big,
    /// 16-bit words from the most significant to the least, each with its low byte first.
    Vax,
}

impl ByteOrder {
    /// That of this machine.
    pub const NATIVE: ByteOrder =
        if cfg!(target_endian = "big") { ByteOrder::Big } else { ByteOrder::Little };

    /// Whether it is [`Self::NATIVE`].
    pub const fn is_native(self) -> bool {
        self as u8 == ByteOrder::NATIVE as u8
    }
}

/// What a conversion writes to bits that carry no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Padding {
    Zero,
    One,
    /// Whatever the destination held.
    Background,
}

/// Where in an element its value lies. Bit 0 is the least significant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    pub order: ByteOrder,
    pub offset: u16,
    pub precision: u16,
    pub below: Padding,
    pub above: Padding,
}

impl Bits {
    pub(super) const fn filling(bytes: usize, order: ByteOrder) -> Bits {
        assert!(bytes > 0 && bytes <= u16::MAX as usize / 8, "a number has 1 to 8191 bytes");
        let precision = 8 * bytes as u16;
        Bits { order, offset: 0, precision, below: Padding::Zero, above: Padding::Zero }
    }

    pub(super) const fn value(&self) -> Field {
        Field { position: self.offset, width: self.precision }
    }

    pub(super) const fn fills(&self, bytes: usize) -> bool {
        self.precision.is_multiple_of(8) && self.precision as usize / 8 == bytes
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    pub bits: Bits,
    pub signed: bool,
}

/// A range of bits in a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub position: u16,
    pub width: u16,
}

impl Field {
    const fn is(self, other: Field) -> bool {
        self.position == other.position && self.width == other.width
    }
}

/// How a float keeps the leading bit of its mantissa.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Normalization {
    /// It is 1, and not stored.
    Implied,
    /// It is 1, and stored.
    LeadingBitSet,
    /// It is stored, and may be 0.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub bits: Bits,
    pub sign_position: u16,
    pub exponent: Field,
    pub mantissa: Field,
    pub bias: u64,
    pub normalization: Normalization,
    /// For bits between the fields.
    pub inside: Padding,
}

impl Float {
    pub(super) const fn ieee(bytes: usize, order: ByteOrder) -> Float {
        let exponent_width = match bytes {
            2 => 5,
            4 => 8,
            8 => 11,
            16 => 15,
            _ => panic!("an IEEE float has 2, 4, 8 or 16 bytes"),
        };
        Float::binary(exponent_width, 8 * bytes as u16 - 1 - exponent_width, order)
    }

    /// The mantissa, the exponent and the sign, from bit 0 up, with IEEE 754's bias.
    pub(super) const fn binary(
        exponent_width: u16,
        mantissa_width: u16,
        order: ByteOrder,
    ) -> Float {
        assert!(matches!(exponent_width, 1..=64), "an exponent has 1 to 64 bits");
        let sign_position = exponent_width + mantissa_width;
        let bits = Bits { precision: sign_position + 1, ..Bits::filling(1, order) };
        Float {
            bits,
            sign_position,
            exponent: Field { position: mantissa_width, width: exponent_width },
            mantissa: Field { position: 0, width: mantissa_width },
            bias: (1 << (exponent_width - 1)) - 1,
            normalization: Normalization::Implied,
            inside: Padding::Zero,
        }
    }

    pub(super) const fn is_ieee(&self, bytes: usize) -> bool {
        let ieee = Float::ieee(bytes, self.bits.order);
        self.bits.fills(bytes)
            && self.sign_position == ieee.sign_position
            && self.exponent.is(ieee.exponent)
            && self.mantissa.is(ieee.mantissa)
            && self.bias == ieee.bias
            && matches!(self.normalization, Normalization::Implied)
    }
}
