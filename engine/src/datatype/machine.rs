//! The types that a CPU computes with.

use super::{ByteOrder, Class, Datatype, Field, Float, Integer};

/// The discriminants index tables of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Number {
    pub const ALL: [Number; 10] = {
        use Number::*;
        [I8, U8, I16, U16, I32, U32, I64, U64, F32, F64]
    };

    pub const fn size(self) -> usize {
        match self {
            Number::I8 | Number::U8 => 1,
            Number::I16 | Number::U16 => 2,
            Number::I32 | Number::U32 | Number::F32 => 4,
            Number::I64 | Number::U64 | Number::F64 => 8,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Number::F32 | Number::F64)
    }

    pub const fn is_signed(self) -> bool {
        !matches!(self, Number::U8 | Number::U16 | Number::U32 | Number::U64)
    }
}

/// A [`Number`] as it lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    pub number: Number,
    /// Its bytes are in the reverse of the CPU's order. Never so for a single byte.
    pub swapped: bool,
}

impl Machine {
    pub const fn native(number: Number) -> Machine {
        Machine { number, swapped: false }
    }

    /// The plain type of this number.
    pub const fn datatype(self) -> Datatype {
        let big = self.swapped != ByteOrder::Big.is_native();
        let order = if big { ByteOrder::Big } else { ByteOrder::Little };
        if self.number.is_float() {
            Datatype::ieee(self.number.size(), order)
        } else {
            Datatype::integer(self.number.size(), self.number.is_signed(), order)
        }
    }

    pub(super) const fn recognize(size: usize, class: &Class) -> Option<Machine> {
        let (number, order) = match class {
            Class::Integer(integer) if integer.bits.fills(size) => {
                let number = match (size, integer.signed) {
                    (1, true) => Number::I8,
                    (1, false) => Number::U8,
                    (2, true) => Number::I16,
                    (2, false) => Number::U16,
                    (4, true) => Number::I32,
                    (4, false) => Number::U32,
                    (8, true) => Number::I64,
                    (8, false) => Number::U64,
                    _ => return None,
                };
                (number, integer.bits.order)
            }
            Class::Float(float) if size == 4 && float.is_ieee(4) => (Number::F32, float.bits.order),
            Class::Float(float) if size == 8 && float.is_ieee(8) => (Number::F64, float.bits.order),
            _ => return None,
        };
        if matches!(order, ByteOrder::Vax) {
            return None;
        }
        Some(Machine { number, swapped: size > 1 && !order.is_native() })
    }
}

/// The 16-bit floats. The discriminants index tables of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Ieee,
    /// bfloat16, the upper half of an `f32`.
    Brain,
}

/// A number that has vector kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packed {
    Machine(Machine),
    /// With whether its bytes are in the reverse of the CPU's order.
    Half(Half, bool),
}

impl Packed {
    /// A complex number gives its part, and a bitfield the unsigned integer.
    pub fn of(datatype: &Datatype) -> Option<Packed> {
        let (size, class) = match *datatype.class() {
            Class::Complex(part) => (datatype.size() / 2, Class::Float(part)),
            Class::Bitfield(bits) => {
                (datatype.size(), Class::Integer(Integer { bits, signed: false }))
            }
            ref class => (datatype.size(), class.clone()),
        };
        match class {
            Class::Float(float) if size == 2 && float.bits.order != ByteOrder::Vax => {
                let brain = Float {
                    bits: float.bits,
                    inside: float.inside,
                    sign_position: 15,
                    exponent: Field { position: 7, width: 8 },
                    mantissa: Field { position: 0, width: 7 },
                    ..Float::ieee(4, float.bits.order)
                };
                let half = if float == brain { Half::Brain } else { Half::Ieee };
                (float.is_ieee(2) || float == brain && float.bits.fills(2))
                    .then_some(Packed::Half(half, !float.bits.order.is_native()))
            }
            _ => Machine::recognize(size, &class).map(Packed::Machine),
        }
    }

    pub const fn size(self) -> usize {
        match self {
            Packed::Machine(machine) => machine.number.size(),
            Packed::Half(..) => 2,
        }
    }
}
