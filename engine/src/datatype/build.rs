//! Checked constructors. Every [`Datatype`] keeps the rules that they enforce.

use super::composite::owned_name;
use super::limits::{Tally, check_size};
use super::{Array, Bits, ByteOrder, Class, Datatype, Field, Float, Reference, Text, TypeError};
use super::{MAX_ARRAY_RANK, MAX_NUMBER_SIZE, MAX_TAG_LEN};
use crate::notation::Dimension;
use std::sync::Arc;

const POINTER_SIZE: usize = size_of::<*const u8>();

impl Datatype {
    /// A type of any class but enumeration, array, sequence and compound.
    ///
    /// A number's value lies within its `size`, and so do a float's fields, which share no bit. They
    /// may be empty, and may lie outside the value, as they do between two changes. The `size` of
    /// a complex type is that of both parts.
    pub fn atomic(size: usize, class: Class) -> Result<Datatype, TypeError> {
        check_size(size)?;
        let kind = class.kind();
        let needs = |needed| {
            if size == needed { Ok(()) } else { Err(TypeError::WrongSize { kind, size, needed }) }
        };
        match &class {
            Class::Integer(integer) => check_bits(&integer.bits, size)?,
            Class::Bitfield(bits) | Class::Time(bits) => check_bits(bits, size)?,
            Class::Float(float) => check_float(float, size)?,
            Class::Complex(float) => {
                needs(size + size % 2)?;
                check_float(float, size / 2)?;
            }
            Class::String(_) => {}
            Class::VariableString(_) => needs(POINTER_SIZE)?,
            Class::Reference(reference) => needs(reference.size())?,
            Class::Opaque(tag) => return Datatype::opaque(size, tag.as_ref().map_or(&[], |t| t)),
            _ => return Err(TypeError::WrongKind { found: kind, wanted: "atomic" }),
        }
        Ok(Datatype::new(size, class))
    }

    pub fn string(size: usize, text: Text) -> Result<Datatype, TypeError> {
        Datatype::atomic(size, Class::String(text))
    }

    pub const fn variable_string(text: Text) -> Datatype {
        Datatype::new(POINTER_SIZE, Class::VariableString(text))
    }

    /// An empty `tag` is no tag.
    pub fn opaque(size: usize, tag: &[u8]) -> Result<Datatype, TypeError> {
        check_size(size)?;
        let tag = match tag.len() {
            0 => None,
            1..=MAX_TAG_LEN => Some(Arc::new(owned_name(tag)?)),
            len => return Err(TypeError::TagTooLong(len)),
        };
        Ok(Datatype::new(size, Class::Opaque(tag)))
    }

    pub const fn reference(reference: Reference) -> Datatype {
        Datatype::new(reference.size(), Class::Reference(reference))
    }

    /// A pair of floats.
    pub fn complex(part: &Datatype) -> Result<Datatype, TypeError> {
        match part.class {
            Class::Float(float) => Ok(Datatype::new(2 * part.size, Class::Complex(float))),
            _ => Err(part.wrong_kind("float")),
        }
    }

    pub fn array(element: Datatype, dims: &[u64]) -> Result<Datatype, TypeError> {
        if !(1..=MAX_ARRAY_RANK).contains(&dims.len()) {
            return Err(TypeError::Rank(dims.len()));
        }
        if let Some(index) = dims.iter().position(|&dim| dim == 0) {
            return Err(TypeError::ZeroDimension(Dimension::new(index, dims.len())));
        }
        let times = |size: usize, &dim: &u64| size.checked_mul(dim.try_into().ok()?);
        let size = dims.iter().try_fold(element.size, times).ok_or(TypeError::TooLarge)?;
        check_size(size)?;
        let tally = Tally::leaf(false).with(element.tally, 0)?;
        let class = Class::Array(Arc::new(Array { element, dims: dims.into() }));
        Ok(Datatype { size, machine: None, tally, class })
    }

    pub fn sequence(element: Datatype) -> Result<Datatype, TypeError> {
        let tally = Tally::leaf(true).with(element.tally, 0)?;
        let size = size_of::<usize>() + POINTER_SIZE;
        Ok(Datatype { size, machine: None, tally, class: Class::Sequence(Arc::new(element)) })
    }

    /// The error for a call that needs a type of the `wanted` class.
    #[cold]
    pub fn wrong_kind(&self, wanted: &'static str) -> TypeError {
        TypeError::WrongKind { found: self.class.kind(), wanted }
    }
}

fn check_bits(bits: &Bits, size: usize) -> Result<(), TypeError> {
    if size > MAX_NUMBER_SIZE {
        return Err(TypeError::NumberTooLarge(size));
    }
    if bits.precision == 0 {
        return Err(TypeError::ZeroPrecision);
    }
    if bits.order == ByteOrder::Vax && !size.is_multiple_of(2) {
        return Err(TypeError::OddVax(size));
    }
    bits.value().check_within("value", 8 * size)
}

fn check_float(float: &Float, size: usize) -> Result<(), TypeError> {
    check_bits(&float.bits, size)?;
    float.check_fields(8 * size)
}

impl Field {
    pub(super) fn end(self) -> usize {
        usize::from(self.position) + usize::from(self.width)
    }

    fn check_within(self, what: &'static str, limit: usize) -> Result<(), TypeError> {
        let end = self.end();
        if end > limit { Err(TypeError::BitsOutside { what, end, limit }) } else { Ok(()) }
    }
}

impl Float {
    /// The fields must end by bit `limit`, and share no bit.
    pub(super) fn check_fields(&self, limit: usize) -> Result<(), TypeError> {
        let sign = Field { position: self.sign_position, width: 1 };
        let fields = [("sign", sign), ("exponent", self.exponent), ("mantissa", self.mantissa)];
        for (index, &(name, field)) in fields.iter().enumerate() {
            field.check_within(name, limit)?;
            for &(other_name, other) in &fields[..index] {
                if usize::from(field.position.max(other.position)) < field.end().min(other.end()) {
                    return Err(TypeError::FieldsOverlap(other_name, name));
                }
            }
        }
        Ok(())
    }
}
