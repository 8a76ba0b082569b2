//! The type that a C program would declare to hold another.

use super::edit::{Rewritten, once};
use super::standard::LONG_DOUBLE;
use super::{
    ByteOrder, Class, Compound, Datatype, Enumeration, Float, Integer, Reference, TypeError,
};
use crate::memory::vec_for;

/// A native type, and the alignment that C gives it.
type Aligned = (Datatype, usize);

impl Datatype {
    /// Each number becomes the smallest of C's that is as wide, or else the widest, and each
    /// compound is laid out as a struct of its members.
    pub fn native(&self) -> Result<Datatype, TypeError> {
        Ok(native(self, &mut Rewritten::new())?.0)
    }
}

fn native(datatype: &Datatype, done: &mut Rewritten<Aligned>) -> Result<Aligned, TypeError> {
    let same = |alignment| (datatype.clone(), alignment);
    let word = |datatype: Datatype| {
        let alignment = datatype.size.min(align_of::<u64>());
        (datatype, alignment)
    };
    let bytes = |precision: u16| usize::from(precision).div_ceil(8).next_power_of_two().min(8);
    let float = |size| match size {
        ..=4 => Ok(word(Datatype::ieee(4, ByteOrder::NATIVE))),
        5..=8 => Ok(word(Datatype::ieee(8, ByteOrder::NATIVE))),
        _ if LONG_DOUBLE.2.is_none() => Err(TypeError::UnknownLongDouble),
        _ => Ok((Datatype::LONG_DOUBLE, LONG_DOUBLE.1)),
    };
    Ok(match &datatype.class {
        Class::Integer(Integer { bits, signed }) => {
            word(Datatype::integer(bytes(bits.precision), *signed, ByteOrder::NATIVE))
        }
        Class::Bitfield(bits) => word(Datatype::bitfield(bytes(bits.precision), ByteOrder::NATIVE)),
        Class::Float(format) if datatype.size <= 2 && fits_half(format) => {
            word(Datatype::ieee(2, ByteOrder::NATIVE))
        }
        Class::Float(_) => float(datatype.size)?,
        Class::Complex(_) => {
            let (part, alignment) = float(datatype.size / 2)?;
            (Datatype::complex(&part)?, alignment)
        }
        Class::Time(_) => return Err(TypeError::NoNative(datatype.class.kind())),
        Class::String(_) | Class::Opaque(_) | Class::Reference(Reference::Region) => same(1),
        Class::Reference(_) => same(align_of::<u64>()),
        Class::VariableString(_) => same(align_of::<usize>()),
        Class::Sequence(element) => (datatype.over(native(element, done)?.0)?, align_of::<usize>()),
        Class::Array(array) => {
            let (element, alignment) = native(&array.element, done)?;
            (datatype.over(element)?, alignment)
        }
        Class::Enumeration(enumeration) => {
            let (base, alignment) = native(enumeration.base(), done)?;
            (enumeration_over(enumeration, base)?, alignment)
        }
        Class::Compound(compound) => {
            once(done, compound, datatype.size, |done| as_struct(compound, done))?
        }
    })
}

/// Whether an IEEE half has the range and the digits. A bfloat16 is as short, but would overflow it.
fn fits_half(float: &Float) -> bool {
    let (exponent, mantissa) = (float.exponent.width, float.mantissa.width);
    let (half, bias) = (Float::ieee(2, float.bits.order), float.bias);
    exponent <= half.exponent.width
        && mantissa <= half.mantissa.width
        && bias <= half.bias
        && 1 << exponent <= bias + half.bias + 2
}

fn as_struct(compound: &Compound, done: &mut Rewritten<Aligned>) -> Result<Aligned, TypeError> {
    if compound.members().is_empty() {
        return Err(TypeError::NoMembers(super::Kind::Compound));
    }
    let aligned = |at: usize, to| at.checked_next_multiple_of(to).ok_or(TypeError::TooLarge);
    let mut placed = vec_for(compound.members().len())?;
    let (mut end, mut widest) = (0, 1);
    for member in compound.members() {
        let (datatype, alignment) = native(&member.datatype, done)?;
        let offset = aligned(end, alignment)?;
        end = offset.checked_add(datatype.size).ok_or(TypeError::TooLarge)?;
        widest = widest.max(alignment);
        placed.push((&member.name, offset, datatype));
    }
    let mut record = Datatype::compound(aligned(end, widest)?)?;
    for (name, offset, datatype) in placed {
        record.insert_member(name, offset, datatype)?;
    }
    Ok((record, widest))
}

fn enumeration_over(old: &Enumeration, base: Datatype) -> Result<Datatype, TypeError> {
    let (Class::Integer(integer), false) = (&old.base().class, old.constants().is_empty()) else {
        return Err(TypeError::NoMembers(super::Kind::Enumeration));
    };
    let size = base.size;
    let mut new = Datatype::enumeration(base)?;
    for constant in old.constants() {
        let bytes = saturated(integer, &constant.value).to_ne_bytes();
        let low =
            if cfg!(target_endian = "big") { &bytes[bytes.len() - size..] } else { &bytes[..size] };
        new.insert_constant(&constant.name, low)?;
    }
    Ok(new)
}

/// The value in `element`, limited to 64 bits of the same signedness.
fn saturated(Integer { bits, signed }: &Integer, element: &[u8]) -> i128 {
    let bit = |at: usize| {
        let byte = match bits.order {
            ByteOrder::Little => at / 8,
            ByteOrder::Big => element.len() - 1 - at / 8,
            ByteOrder::Vax => (element.len() - 1 - at / 8) ^ 1,
        };
        i128::from(element[byte] >> (at % 8) & 1)
    };
    let end = bits.value().end();
    let (first, min, max) = match signed {
        true => (-bit(end - 1), i64::MIN.into(), i64::MAX.into()),
        false => (0, 0, u64::MAX.into()),
    };
    let from_the_top = (usize::from(bits.offset)..end).rev();
    from_the_top.fold(first, |value, at| (2 * value + bit(at)).clamp(min, max))
}
