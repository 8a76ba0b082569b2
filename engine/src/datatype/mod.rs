//! What the bytes of one element mean.

#![forbid(unsafe_code)]

mod atomic;
mod build;
mod composite;
mod edit;
pub mod encoding;
mod error;
mod limits;
mod machine;
mod native;
mod query;
mod standard;
mod text;

use limits::Tally;
use std::fmt;
use std::sync::Arc;

pub use atomic::{Bits, ByteOrder, Field, Float, Integer, Normalization, Padding};
pub use composite::{Array, Compound, Constant, Enumeration, Member, Name};
pub use error::{TypeError, printable};
pub use limits::{MAX_ARRAY_RANK, MAX_DEPTH, MAX_NODES, MAX_NUMBER_SIZE, MAX_SIZE, MAX_TAG_LEN};
pub use machine::{Half, Machine, Number, Packed};
pub use query::Ordering;
pub use text::{Character, Charset, Ending, Text};

/// The type of an element. A clone is cheap, and later changes do not reach it.
///
/// Types are equal if all their properties are, in whatever order their members were inserted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Datatype {
    size: usize,
    machine: Option<Machine>,
    tally: Tally,
    class: Class,
}

/// The kind of a type, with its properties. Atomic classes are inline, so that they can be
/// constants; a class that holds other types is shared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Integer(Integer),
    Float(Float),
    Bitfield(Bits),
    Time(Bits),
    /// Characters that fill the element.
    String(Text),
    /// A pointer to characters that end with a zero byte, or null.
    VariableString(Text),
    /// Bytes with a tag, which may be empty.
    Opaque(Option<Arc<Name>>),
    /// A real and an imaginary part of this float type.
    Complex(Float),
    Reference(Reference),
    Enumeration(Arc<Enumeration>),
    Array(Arc<Array>),
    /// A length, then a pointer to that many elements of this type.
    Sequence(Arc<Datatype>),
    Compound(Arc<Compound>),
}

/// What a reference points to in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    Object,
    Region,
    /// In memory it holds pointers, and a count on its file. The others are only bytes.
    Any,
}

impl Reference {
    /// Its bytes in memory.
    pub const fn size(self) -> usize {
        match self {
            Reference::Object => 8,
            Reference::Region => 12,
            Reference::Any => 64,
        }
    }
}

/// A [`Class`] without its properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Integer,
    Float,
    Bitfield,
    Time,
    String,
    VariableString,
    Opaque,
    Complex,
    Reference,
    Enumeration,
    Array,
    Sequence,
    Compound,
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Kind::Integer => "integer",
            Kind::Float => "float",
            Kind::Bitfield => "bitfield",
            Kind::Time => "time",
            Kind::String => "fixed-length string",
            Kind::VariableString => "variable-length string",
            Kind::Opaque => "opaque",
            Kind::Complex => "complex",
            Kind::Reference => "reference",
            Kind::Enumeration => "enum",
            Kind::Array => "array",
            Kind::Sequence => "variable-length sequence",
            Kind::Compound => "compound",
        })
    }
}

impl Class {
    pub const fn kind(&self) -> Kind {
        match self {
            Class::Integer(_) => Kind::Integer,
            Class::Float(_) => Kind::Float,
            Class::Bitfield(_) => Kind::Bitfield,
            Class::Time(_) => Kind::Time,
            Class::String(_) => Kind::String,
            Class::VariableString(_) => Kind::VariableString,
            Class::Opaque(_) => Kind::Opaque,
            Class::Complex(_) => Kind::Complex,
            Class::Reference(_) => Kind::Reference,
            Class::Enumeration(_) => Kind::Enumeration,
            Class::Array(_) => Kind::Array,
            Class::Sequence(_) => Kind::Sequence,
            Class::Compound(_) => Kind::Compound,
        }
    }
}

impl Datatype {
    /// Unchecked, and only for a type that holds no other.
    const fn new(size: usize, class: Class) -> Datatype {
        let tally = Tally::leaf(matches!(
            class,
            Class::VariableString(_) | Class::Reference(Reference::Any)
        ));
        Datatype { size, machine: Machine::recognize(size, &class), tally, class }
    }

    /// An integer that fills `bytes`, in two's complement if `signed`.
    ///
    /// # Panics
    /// Unless `bytes` is 1 to 8191.
    pub const fn integer(bytes: usize, signed: bool, order: ByteOrder) -> Datatype {
        Datatype::new(bytes, Class::Integer(Integer { bits: Bits::filling(bytes, order), signed }))
    }

    /// An IEEE 754 binary float.
    ///
    /// # Panics
    /// Unless `bytes` is 2, 4, 8 or 16.
    pub const fn ieee(bytes: usize, order: ByteOrder) -> Datatype {
        Datatype::new(bytes, Class::Float(Float::ieee(bytes, order)))
    }

    /// The bytes of one element.
    #[inline]
    pub const fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub const fn class(&self) -> &Class {
        &self.class
    }

    /// Whether it is or holds a sequence, a variable-length string or a [`Reference::Any`].
    #[inline]
    pub const fn holds_pointers(&self) -> bool {
        self.tally.pointers
    }

    /// The number of the CPU that this type is, if it is one.
    #[inline]
    pub const fn machine(&self) -> Option<Machine> {
        self.machine
    }
}
