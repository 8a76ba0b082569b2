//! Types as bytes, in HDF5's format: two bytes of signature, then one datatype message.
//!
//! A message has a version, a class, 24 flag bits and a size. The class's properties follow, and
//! they hold the messages of its parts.

mod read;
mod write;

use super::TypeError;
use crate::memory::OutOfMemory;
use crate::wire::WireError;

pub use read::decode;
pub use write::encode;

/// The first two bytes: a type, in the only version of this header.
const SIGNATURE: [u8; 2] = [3, 0];

/// What each version of a message brought.
mod version {
    pub const FIRST: u8 = 1;
    pub const ARRAYS: u8 = 2;
    /// VAX order, and no padding in compounds, enumerations and arrays.
    pub const PACKED: u8 = 3;
    pub const ANY_REFERENCE: u8 = 4;
    pub const COMPLEX: u8 = 5;
}

mod class {
    pub const INTEGER: u8 = 0;
    pub const FLOAT: u8 = 1;
    pub const TIME: u8 = 2;
    pub const STRING: u8 = 3;
    pub const BITFIELD: u8 = 4;
    pub const OPAQUE: u8 = 5;
    pub const COMPOUND: u8 = 6;
    pub const REFERENCE: u8 = 7;
    pub const ENUMERATION: u8 = 8;
    pub const VARIABLE: u8 = 9;
    pub const ARRAY: u8 = 10;
    pub const COMPLEX: u8 = 11;
}

mod flag {
    pub const BIG_ENDIAN: u64 = 1;
    pub const ONES_BELOW: u64 = 2;
    pub const ONES_ABOVE: u64 = 4;
    pub const SIGNED: u64 = 8;
    pub const ONES_INSIDE: u64 = 8;
    pub const VAX: u64 = 0x40 | BIG_ENDIAN;
    /// In a variable-length type: a string, and not a sequence.
    pub const TEXT: u64 = 1;
    /// In a reference: version 1 of those that can point to anything.
    pub const ANY_REFERENCE: u64 = 0x12;
    /// In a complex type: a real and an imaginary part, of one type.
    pub const RECTANGULAR_PAIR: u64 = 1;
}

/// The bytes that hold a member's offset in a compound of `size` bytes.
fn offset_width(version: u8, size: u64) -> usize {
    if version < version::PACKED { 4 } else { size.max(1).ilog2() as usize / 8 + 1 }
}

/// The zeros after a name of `length` bytes and its terminator.
fn name_padding(version: u8, length: usize) -> usize {
    if version < version::PACKED { 7 - length % 8 } else { 0 }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodingError {
    #[error(transparent)]
    Wire(#[from] WireError),
    #[error(transparent)]
    Type(#[from] TypeError),
    #[error("an encoding cannot hold {0}")]
    Unsupported(&'static str),
}

impl From<OutOfMemory> for EncodingError {
    fn from(error: OutOfMemory) -> Self {
        Self::Wire(error.into())
    }
}
