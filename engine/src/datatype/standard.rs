//! Well-known formats, as constants.

use super::{Bits, ByteOrder, Charset, Class, Datatype, Ending, Float, Normalization, Text};

const X87: Float =
    Float { normalization: Normalization::None, ..Float::binary(15, 64, ByteOrder::Little) };

/// The size and alignment of C's `long double`, and its format if that is known.
pub(super) const LONG_DOUBLE: (usize, usize, Option<Float>) = {
    let double = Some(Float::ieee(8, ByteOrder::NATIVE));
    let quadruple = Some(Float::ieee(16, ByteOrder::NATIVE));
    let is_power = cfg!(any(target_arch = "powerpc", target_arch = "powerpc64"));
    if cfg!(target_env = "msvc") || cfg!(all(target_vendor = "apple", target_arch = "aarch64")) {
        (8, 8, double)
    } else if cfg!(target_arch = "x86_64") {
        (16, 16, Some(X87))
    } else if cfg!(target_arch = "x86") {
        (12, 4, Some(X87))
    } else if cfg!(target_arch = "s390x") {
        (16, 8, quadruple)
    } else if is_power && cfg!(target_env = "gnu") {
        // A flag of the C compiler makes it binary128 or a sum of two doubles, which no `Float` is.
        (16, 16, None)
    } else if is_power || cfg!(target_arch = "arm") {
        (8, 8, double)
    } else {
        (16, 16, quadruple)
    }
};

impl Datatype {
    /// C's `long double`. It is opaque where its format is not known, so it is only ever copied.
    pub const LONG_DOUBLE: Datatype = match LONG_DOUBLE {
        (size, _, Some(float)) => Datatype::new(size, Class::Float(float)),
        (size, _, None) => Datatype::new(size, Class::Opaque(None)),
    };
    pub const LONG_DOUBLE_COMPLEX: Datatype = match LONG_DOUBLE {
        (size, _, Some(float)) => Datatype::new(2 * size, Class::Complex(float)),
        (size, _, None) => Datatype::new(2 * size, Class::Opaque(None)),
    };
    /// One opaque byte without a tag.
    pub const BYTE: Datatype = Datatype::new(1, Class::Opaque(None));

    /// A bitfield that fills `bytes`.
    ///
    /// # Panics
    /// Unless `bytes` is 1 to 8191.
    pub const fn bitfield(bytes: usize, order: ByteOrder) -> Datatype {
        Datatype::new(bytes, Class::Bitfield(Bits::filling(bytes, order)))
    }

    /// A time that fills `bytes`.
    ///
    /// # Panics
    /// Unless `bytes` is 1 to 8191.
    pub const fn time(bytes: usize, order: ByteOrder) -> Datatype {
        Datatype::new(bytes, Class::Time(Bits::filling(bytes, order)))
    }

    /// A float laid out as IEEE 754 does, with these widths, in as few bytes as hold it.
    ///
    /// # Panics
    /// Unless `exponent` is 1 to 64.
    pub const fn binary_float(exponent: u8, mantissa: u8, order: ByteOrder) -> Datatype {
        let float = Float::binary(exponent as u16, mantissa as u16, order);
        Datatype::new(float.bits.precision.div_ceil(8) as usize, Class::Float(float))
    }

    /// The VAX's F format in 4 `bytes`, or its G format in 8.
    ///
    /// # Panics
    /// As [`Datatype::ieee`] does.
    pub const fn vax(bytes: usize) -> Datatype {
        let float = Float::ieee(bytes, ByteOrder::Vax);
        Datatype::new(bytes, Class::Float(Float { bias: float.bias + 2, ..float }))
    }

    /// A pair of IEEE 754 floats of `bytes` each.
    ///
    /// # Panics
    /// As [`Datatype::ieee`] does.
    pub const fn complex_ieee(bytes: usize, order: ByteOrder) -> Datatype {
        Datatype::new(2 * bytes, Class::Complex(Float::ieee(bytes, order)))
    }

    /// An ASCII string of one byte.
    pub const fn character(ending: Ending) -> Datatype {
        Datatype::new(1, Class::String(Text::new(Charset::Ascii, ending)))
    }
}
