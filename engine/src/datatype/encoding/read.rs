//! Bytes to a type.

use super::{EncodingError, SIGNATURE, class, flag, name_padding, offset_width, version};
use crate::datatype::{
    Bits, ByteOrder, Character, Charset, Class, Datatype, Ending, Field, Float, Integer,
    MAX_ARRAY_RANK, MAX_DEPTH, MAX_NODES, Normalization, Padding, Reference, Text, TypeError,
    printable,
};
use crate::memory::{TryGrow, vec_for};
use crate::wire::{Reader, Source, WireError, number};

type Result<T> = std::result::Result<T, EncodingError>;

/// The most bytes that a file gives to a reference or to a variable-length value.
const MAX_HANDLE_SIZE: u64 = 64;

/// The type that `source` starts with, as it lies in memory. No byte after its encoding is read.
pub fn decode(source: &dyn Source) -> Result<Datatype> {
    let mut reader = Reader::new(source);
    reader.one_of(1, "the first byte, 3 in a datatype,", &[SIGNATURE[0].into()])?;
    reader.one_of(1, "the header's version", &[SIGNATURE[1].into()])?;
    Ok(Decoder { reader, depth: 0, parts: 0 }.message()?.datatype)
}

struct Decoder<'a> {
    reader: Reader<'a>,
    depth: usize,
    parts: usize,
}

#[derive(Clone, Copy)]
struct Header {
    version: u8,
    class: u8,
    flags: u64,
    size: u64,
}

/// A type, and the size that its message states. They differ where a file or another machine
/// gives pointers and references another size than ours.
struct Stored {
    datatype: Datatype,
    size: u64,
}

struct StoredMember<'a> {
    name: &'a [u8],
    offset: u64,
    part: Stored,
}

fn invalid<T>(field: &'static str, value: u64) -> Result<T> {
    Err(WireError::Invalid { field, value }.into())
}

/// The entry of `options` that `code` numbers.
fn choose<T: Copy>(field: &'static str, code: u64, options: &[T]) -> Result<T> {
    options.get(code as usize).map_or_else(|| invalid(field, code), |&option| Ok(option))
}

fn text(flags: u64) -> Result<Text> {
    let endings = [Ending::Terminator, Ending::Zeros, Ending::Spaces];
    let ending = choose("a string's padding", flags & 0xf, &endings)?;
    let charset = choose("a character set", flags >> 4 & 0xf, &[Charset::Ascii, Charset::Utf8])?;
    Ok(Text::new(charset, ending))
}

impl Header {
    fn padding(self, flag: u64) -> Padding {
        if self.flags & flag == 0 { Padding::Zero } else { Padding::One }
    }

    fn order(self) -> ByteOrder {
        if self.flags & flag::BIG_ENDIAN == 0 { ByteOrder::Little } else { ByteOrder::Big }
    }

    fn atomic(self, class: Class) -> Result<Datatype> {
        Ok(Datatype::atomic(self.size as usize, class)?)
    }

    fn check_size(self, field: &'static str, needed: Option<u64>) -> Result<()> {
        if Some(self.size) == needed { Ok(()) } else { invalid(field, self.size) }
    }

    fn check_handle_size(self) -> Result<()> {
        let field = "the size of a reference or variable-length type";
        self.check_size(field, Some(self.size.clamp(1, MAX_HANDLE_SIZE)))
    }
}

impl<'a> Decoder<'a> {
    fn header(&mut self) -> Result<Header> {
        let bytes = self.reader.bytes(8)?;
        let (version, class) = (bytes[0] >> 4, bytes[0] & 0xf);
        if !(version::FIRST..=version::COMPLEX).contains(&version) {
            return invalid("a type's version", version.into());
        }
        Ok(Header { version, class, flags: number(&bytes[1..4]), size: number(&bytes[4..]) })
    }

    /// Stops a type that is past the limit before all of it is built.
    fn count_parts(&mut self, more: usize) -> Result<()> {
        self.parts += more;
        if self.parts > MAX_NODES { Err(TypeError::TooManyNodes.into()) } else { Ok(()) }
    }

    fn message(&mut self) -> Result<Stored> {
        if self.depth > MAX_DEPTH {
            return Err(TypeError::TooDeep.into());
        }
        self.count_parts(1)?;
        let header = self.header()?;
        self.depth += 1;
        let datatype = match header.class {
            class::COMPOUND => self.compound(header),
            class::ENUMERATION => self.enumeration(header),
            class::VARIABLE => self.variable(header),
            class::ARRAY => self.array(header),
            _ => self.atomic(header),
        }?;
        self.depth -= 1;
        Ok(Stored { datatype, size: header.size })
    }

    fn atomic(&mut self, header: Header) -> Result<Datatype> {
        let class = match header.class {
            class::INTEGER => {
                let signed = header.flags & flag::SIGNED != 0;
                Class::Integer(Integer { bits: self.bits(header)?, signed })
            }
            class::BITFIELD => Class::Bitfield(self.bits(header)?),
            class::FLOAT => Class::Float(self.float(header)?),
            class::STRING => Class::String(text(header.flags)?),
            class::TIME => {
                let (order, precision) = (header.order(), self.reader.number(2)? as u16);
                let (below, above) = (Padding::Zero, Padding::Zero);
                Class::Time(Bits { order, offset: 0, precision, below, above })
            }
            class::OPAQUE => {
                let padded = self.reader.bytes((header.flags & 0xff) as usize)?;
                let tag = padded.split(|&byte| byte == 0).next().unwrap_or_default();
                return Ok(Datatype::opaque(header.size as usize, tag)?);
            }
            class::REFERENCE => {
                header.check_handle_size()?;
                return Ok(Datatype::reference(match header.flags & 0xff {
                    0 => Reference::Object,
                    1 => Reference::Region,
                    // To an object, a region or an attribute: in memory these are one type.
                    flag::ANY_REFERENCE..=0x14 => Reference::Any,
                    other => return invalid("the kind of a reference", other),
                }));
            }
            class::COMPLEX => self.complex(header)?,
            other => return invalid("a type's class", other.into()),
        };
        header.atomic(class)
    }

    fn bits(&mut self, header: Header) -> Result<Bits> {
        Ok(Bits {
            order: header.order(),
            offset: self.reader.number(2)? as u16,
            precision: self.reader.number(2)? as u16,
            below: header.padding(flag::ONES_BELOW),
            above: header.padding(flag::ONES_ABOVE),
        })
    }

    fn float(&mut self, header: Header) -> Result<Float> {
        use Normalization::{Implied, LeadingBitSet, None};
        let (mut bits, flags) = (self.bits(header)?, header.flags);
        match flags & flag::VAX {
            _ if header.version < version::PACKED => {}
            0 | flag::BIG_ENDIAN => {}
            flag::VAX => bits.order = ByteOrder::Vax,
            other => return invalid("a float's byte order", other),
        }
        let fields = self.reader.bytes(4)?;
        let field = |at: usize| Field { position: fields[at].into(), width: fields[at + 1].into() };
        let normalizations = [None, LeadingBitSet, Implied];
        Ok(Float {
            bits,
            sign_position: (flags >> 8 & 0xff) as u16,
            exponent: field(0),
            mantissa: field(2),
            bias: self.reader.number(4)?,
            normalization: choose("a float's normalization", flags >> 4 & 3, &normalizations)?,
            inside: header.padding(flag::ONES_INSIDE),
        })
    }

    fn complex(&mut self, header: Header) -> Result<Class> {
        if header.flags & 7 != flag::RECTANGULAR_PAIR {
            return invalid("the form of a complex type", header.flags & 7);
        }
        let part = self.header()?;
        if part.class != class::FLOAT {
            return invalid("the class of a complex type's part", part.class.into());
        }
        header.check_size("the size of a complex type", Some(2 * part.size))?;
        Ok(Class::Complex(self.float(part)?))
    }

    fn variable(&mut self, header: Header) -> Result<Datatype> {
        header.check_handle_size()?;
        match header.flags & 0xf {
            0 => Ok(Datatype::sequence(self.message()?.datatype)?),
            flag::TEXT => {
                let character = self.header()?;
                if !matches!(character.class, class::INTEGER | class::STRING) {
                    return invalid("the class of a string's character", character.class.into());
                }
                let character = match *self.atomic(character)?.class() {
                    Class::Integer(integer) => Character::like(integer),
                    _ => Character::PLAIN,
                };
                Ok(Datatype::variable_string(Text { character, ..text(header.flags >> 4)? }))
            }
            other => invalid("the kind of a variable-length type", other),
        }
    }

    fn array(&mut self, header: Header) -> Result<Datatype> {
        let rank = self.reader.number(1)? as usize;
        if !(1..=MAX_ARRAY_RANK).contains(&rank) {
            return Err(TypeError::Rank(rank).into());
        }
        let padded = usize::from(header.version < version::PACKED);
        self.reader.bytes(3 * padded)?;
        let dims = self.reader.bytes(4 * rank)?;
        // A permutation of the dimensions, which HDF5 never applied.
        self.reader.bytes(4 * rank * padded)?;
        let array = array_of(self.message()?, dims)?;
        header.check_size("the size of an array", Some(array.size))?;
        Ok(array.datatype)
    }

    fn name(&mut self, header: Header) -> Result<&'a [u8]> {
        let name = self.reader.until_zero()?;
        self.reader.bytes(name_padding(header.version, name.len()))?;
        Ok(name)
    }

    fn enumeration(&mut self, header: Header) -> Result<Datatype> {
        let base = self.message()?;
        header.check_size("the size of an enum", Some(base.size))?;
        let mut enumeration = Datatype::enumeration(base.datatype)?;
        let (count, size) = (header.flags & 0xffff, enumeration.size());
        self.reader.expect(count, size + 1)?;
        self.count_parts(count as usize)?;
        let mut names = vec_for(count as usize)?;
        for _ in 0..count {
            names.push(self.name(header)?);
        }
        for name in names {
            enumeration.insert_constant(name, self.reader.bytes(size)?)?;
        }
        Ok(enumeration)
    }

    fn compound(&mut self, header: Header) -> Result<Datatype> {
        let mut members = Vec::new();
        for _ in 0..header.flags & 0xffff {
            members.try_push(self.member(header)?)?;
        }
        let size = move_to_memory(&mut members, header.size)?;
        let in_memory = |bytes| usize::try_from(bytes).map_err(|_| TypeError::TooLarge);
        let mut compound = Datatype::compound(in_memory(size)?)?;
        for StoredMember { name, offset, part } in members {
            compound.insert_member(name, in_memory(offset)?, part.datatype)?;
        }
        Ok(compound)
    }

    fn member(&mut self, header: Header) -> Result<StoredMember<'a>> {
        let name = self.name(header)?;
        let offset = self.reader.number(offset_width(header.version, header.size))?;
        if header.version >= version::ARRAYS {
            return Ok(StoredMember { name, offset, part: self.message()? });
        }
        // Before there were array types, a member could have up to four dimensions of its own.
        let rank = self.reader.one_of(1, "a member's rank", &[0, 1, 2, 3, 4])? as usize;
        self.reader.bytes(11)?;
        let dims = &self.reader.bytes(16)?[..4 * rank];
        let element = self.message()?;
        let part = if rank == 0 { element } else { array_of(element, dims)? };
        Ok(StoredMember { name, offset, part })
    }
}

/// `dims` holds four bytes for each dimension.
fn array_of(element: Stored, dims: &[u8]) -> Result<Stored> {
    let dims: Vec<u64> = dims.chunks_exact(4).map(number).collect();
    let size = dims.iter().fold(element.size, |size, &dim| size.saturating_mul(dim));
    Ok(Stored { datatype: Datatype::array(element.datatype, &dims)?, size })
}

/// Moves the members, gaps unchanged, so that each has its size in memory. Returns the new size.
fn move_to_memory(members: &mut [StoredMember], size: u64) -> Result<u64> {
    let mut by_offset = vec_for(members.len())?;
    by_offset.extend(members);
    by_offset.sort_unstable_by_key(|member| member.offset);
    let (mut stored_end, mut memory_end, mut before) = (0, 0, &[][..]);
    for StoredMember { name, offset, part } in by_offset {
        let Some(gap) = offset.checked_sub(stored_end) else {
            return Err(TypeError::MembersOverlap(printable(name), printable(before)).into());
        };
        stored_end = offset.saturating_add(part.size);
        if stored_end > size {
            let [offset, bytes, size] = [*offset, part.size, size].map(|value| value as usize);
            let name = printable(name);
            return Err(TypeError::MemberOutside { name, offset, bytes, size }.into());
        }
        *offset = memory_end + gap;
        (memory_end, before) = (*offset + part.datatype.size() as u64, name);
    }
    Ok(memory_end + (size - stored_end))
}
