//! A type to bytes, in the versions that HDF5 would choose.

use super::{EncodingError, SIGNATURE, class, flag, name_padding, offset_width, version};
use crate::datatype::{
    Array, Bits, ByteOrder, Charset, Class, Datatype, Ending, Enumeration, Float, Member,
    Normalization, Padding, Reference, Text,
};
use crate::wire::{WireError, Writer, fitting};

type Result<T> = std::result::Result<T, EncodingError>;

/// A tag is padded to a multiple of 8, and that length takes one byte.
const MAX_ENCODED_TAG_LEN: usize = 248;

/// Refuses a type with a property that the format would lose.
pub fn encode(datatype: &Datatype) -> Result<Vec<u8>> {
    let mut out = Writer::default();
    out.bytes(&SIGNATURE)?;
    message(&mut out, datatype, version::FIRST)?;
    Ok(out.into_bytes())
}

/// The version of a type's message. Compounds, enumerations and arrays take at least `floor`.
fn version_of(datatype: &Datatype, floor: u8) -> u8 {
    match datatype.class() {
        Class::Float(float) => float_version(float),
        Class::Reference(Reference::Any) => version::ANY_REFERENCE,
        Class::Complex(_) => version::COMPLEX,
        Class::Enumeration(_) => floor,
        Class::Sequence(element) => version_of(element, floor),
        Class::Array(array) => version_of(&array.element, floor).max(floor).max(version::ARRAYS),
        Class::Compound(compound) => {
            compound.members().iter().map(|m| version_of(&m.datatype, floor)).fold(floor, u8::max)
        }
        _ => version::FIRST,
    }
}

fn float_version(float: &Float) -> u8 {
    if float.bits.order == ByteOrder::Vax { version::PACKED } else { version::FIRST }
}

fn header(out: &mut Writer, version: u8, class: u8, flags: u64, size: usize) -> Result<()> {
    out.bytes(&[version << 4 | class])?;
    out.numbers(3, &[flags])?;
    Ok(out.numbers(4, &[fitting(4, "a type's size", size as u64)?])?)
}

fn message(out: &mut Writer, datatype: &Datatype, floor: u8) -> Result<()> {
    let (version, size) = (version_of(datatype, floor), datatype.size());
    let mut begin = |class, flags| header(out, version, class, flags, size);
    match datatype.class() {
        Class::Integer(integer) => {
            begin(
                class::INTEGER,
                bit_flags(&integer.bits)? | flag_if(integer.signed, flag::SIGNED),
            )?;
            place(out, &integer.bits)
        }
        Class::Bitfield(bits) => {
            begin(class::BITFIELD, bit_flags(bits)?)?;
            place(out, bits)
        }
        Class::Time(bits) => {
            let flags = bit_flags(bits)?;
            if bits.offset != 0 || flags & !flag::BIG_ENDIAN != 0 {
                return Err(EncodingError::Unsupported("the offset or padding of a time type"));
            }
            begin(class::TIME, flags)?;
            Ok(out.numbers(2, &[bits.precision.into()])?)
        }
        Class::Float(part) => float(out, part, size),
        Class::Complex(part) => {
            begin(class::COMPLEX, flag::RECTANGULAR_PAIR)?;
            float(out, part, size / 2)
        }
        Class::String(text) => begin(class::STRING, text_flags(text)),
        Class::VariableString(text) => {
            begin(class::VARIABLE, flag::TEXT | text_flags(text) << 4)?;
            message(out, &text.character.as_type(), floor)
        }
        Class::Opaque(tag) => {
            let tag = tag.as_ref().map_or(&[][..], |tag| tag);
            if tag.len() > MAX_ENCODED_TAG_LEN {
                let (value, limit) = (tag.len() as u64, MAX_ENCODED_TAG_LEN as u64);
                return Err(WireError::DoesNotFit { field: "a tag's length", value, limit }.into());
            }
            let padded = tag.len().next_multiple_of(8);
            begin(class::OPAQUE, padded as u64)?;
            out.bytes(tag)?;
            Ok(out.bytes(&[0; 8][..padded - tag.len()])?)
        }
        Class::Reference(Reference::Object) => begin(class::REFERENCE, 0),
        Class::Reference(Reference::Region) => begin(class::REFERENCE, 1),
        Class::Reference(Reference::Any) => begin(class::REFERENCE, flag::ANY_REFERENCE),
        Class::Sequence(element) => {
            begin(class::VARIABLE, 0)?;
            message(out, element, floor)
        }
        Class::Array(array) => {
            begin(class::ARRAY, 0)?;
            dimensions(out, array, version)?;
            message(out, &array.element, floor)
        }
        Class::Enumeration(enumeration) => {
            begin(class::ENUMERATION, member_count(enumeration.constants().len())?)?;
            constants(out, enumeration, version)
        }
        Class::Compound(compound) => {
            begin(class::COMPOUND, member_count(compound.members().len())?)?;
            members(out, compound.members(), size, version, floor)
        }
    }
}

fn flag_if(condition: bool, flag: u64) -> u64 {
    if condition { flag } else { 0 }
}

fn padding_flag(padding: Padding, flag: u64) -> Result<u64> {
    match padding {
        Padding::Background => Err(EncodingError::Unsupported("padding that keeps the background")),
        _ => Ok(flag_if(padding == Padding::One, flag)),
    }
}

fn bit_flags(bits: &Bits) -> Result<u64> {
    if bits.order == ByteOrder::Vax {
        return Err(EncodingError::Unsupported("VAX byte order in a type that is not a float"));
    }
    Ok(flag_if(bits.order == ByteOrder::Big, flag::BIG_ENDIAN) | padding_flags(bits)?)
}

fn padding_flags(bits: &Bits) -> Result<u64> {
    Ok(padding_flag(bits.below, flag::ONES_BELOW)? | padding_flag(bits.above, flag::ONES_ABOVE)?)
}

fn text_flags(text: &Text) -> u64 {
    let ending = match text.ending {
        Ending::Terminator => 0,
        Ending::Zeros => 1,
        Ending::Spaces => 2,
    };
    ending | flag_if(text.charset == Charset::Utf8, 1 << 4)
}

fn place(out: &mut Writer, bits: &Bits) -> Result<()> {
    Ok(out.numbers(2, &[bits.offset.into(), bits.precision.into()])?)
}

fn float(out: &mut Writer, float: &Float, size: usize) -> Result<()> {
    let byte = |value: u16| fitting(1, "the position or width of a float's field", value.into());
    let order = match float.bits.order {
        ByteOrder::Little => 0,
        ByteOrder::Big => flag::BIG_ENDIAN,
        ByteOrder::Vax => flag::VAX,
    };
    let normalization = match float.normalization {
        Normalization::None => 0,
        Normalization::LeadingBitSet => 1,
        Normalization::Implied => 2,
    };
    let padding = padding_flags(&float.bits)? | padding_flag(float.inside, flag::ONES_INSIDE)?;
    let flags = order | padding | normalization << 4 | byte(float.sign_position)? << 8;
    header(out, float_version(float), class::FLOAT, flags, size)?;
    place(out, &float.bits)?;
    for field in [float.exponent, float.mantissa] {
        out.numbers(1, &[byte(field.position)?, byte(field.width)?])?;
    }
    Ok(out.numbers(4, &[fitting(4, "a float's bias", float.bias)?])?)
}

/// Each dimension fits, because the array's size did.
fn dimensions(out: &mut Writer, array: &Array, version: u8) -> Result<()> {
    let (rank, padded) = (array.dims.len() as u64, version < version::PACKED);
    out.numbers(if padded { 4 } else { 1 }, &[rank])?;
    out.numbers(4, &array.dims)?;
    if padded {
        // The permutation of the dimensions that leaves them as they are.
        (0..rank).try_for_each(|dimension| out.numbers(4, &[dimension]))?;
    }
    Ok(())
}

fn member_count(count: usize) -> Result<u64> {
    Ok(fitting(2, "the number of members", count as u64)?)
}

fn name(out: &mut Writer, name: &[u8], version: u8) -> Result<()> {
    out.bytes(name)?;
    Ok(out.bytes(&[0; 8][..=name_padding(version, name.len())])?)
}

fn constants(out: &mut Writer, enumeration: &Enumeration, version: u8) -> Result<()> {
    message(out, enumeration.base(), version)?;
    enumeration.constants().iter().try_for_each(|constant| name(out, &constant.name, version))?;
    Ok(enumeration.constants().iter().try_for_each(|constant| out.bytes(&constant.value))?)
}

fn members(
    out: &mut Writer,
    members: &[Member],
    size: usize,
    version: u8,
    floor: u8,
) -> Result<()> {
    // In HDF5 the member that raises a compound's version raises itself and those before it too.
    let mut raised = true;
    for member in members {
        name(out, &member.name, version)?;
        out.numbers(offset_width(version, size as u64), &[member.offset as u64])?;
        if version < version::ARRAYS {
            // The member has no dimensions of its own.
            out.bytes(&[0; 28])?;
        }
        message(out, &member.datatype, if raised { version } else { floor })?;
        raised = raised && version_of(&member.datatype, version::FIRST) < version;
    }
    Ok(())
}
