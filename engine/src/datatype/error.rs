//! Why a type cannot be made or changed.

use super::{Kind, MAX_ARRAY_RANK, MAX_DEPTH, MAX_NODES, MAX_NUMBER_SIZE, MAX_SIZE, MAX_TAG_LEN};
use crate::memory::OutOfMemory;
use crate::notation::Dimension;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TypeError {
    #[error("the type's class is {found} but must be {wanted}")]
    WrongKind { found: Kind, wanted: &'static str },
    #[error("the size is 0 but must be positive")]
    ZeroSize,
    #[error("the size overflows the limit of {MAX_SIZE} bytes")]
    TooLarge,
    #[error("a number of {0} bytes is past the limit of {MAX_NUMBER_SIZE}")]
    NumberTooLarge(usize),
    #[error("the size is {size} but this {kind} type takes {needed} bytes")]
    WrongSize { kind: Kind, size: usize, needed: usize },
    #[error("types are nested past the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("the type has more parts than the limit of {MAX_NODES}, counting each use of a part")]
    TooManyNodes,
    #[error("the precision is 0 but must be positive")]
    ZeroPrecision,
    #[error("the {what} ends at bit {end}, past the limit of {limit}")]
    BitsOutside { what: &'static str, end: usize, limit: usize },
    #[error("the {0} and the {1} overlap")]
    FieldsOverlap(&'static str, &'static str),
    #[error("VAX byte order needs an even size, but the size is {0}")]
    OddVax(usize),
    #[error("a field of the float lies below its offset of {0} bits")]
    FieldBelowOffset(usize),
    #[error("the size of this {0} type follows from its parts, and cannot be set")]
    SizeIsDerived(Kind),
    #[error("C has no native {0} type")]
    NoNative(Kind),
    #[error("the native type would be long double, whose format is not known on this machine")]
    UnknownLongDouble,
    #[error("the tag has {0} bytes, past the limit of {MAX_TAG_LEN}")]
    TagTooLong(usize),
    #[error("an array's rank is {0} but must be 1 to {MAX_ARRAY_RANK}")]
    Rank(usize),
    #[error("dimension {0} of the array is 0 but must be positive")]
    ZeroDimension(Dimension),
    #[error("the name is empty")]
    EmptyName,
    #[error("a name or tag holds a zero byte")]
    ZeroInName,
    #[error("the name \"{0}\" is already taken")]
    DuplicateName(String),
    #[error("the value already has the name \"{0}\"")]
    DuplicateValue(String),
    #[error("member \"{name}\", {bytes} bytes at offset {offset}, ends past the size of {size}")]
    MemberOutside { name: String, offset: usize, bytes: usize, size: usize },
    #[error("member \"{0}\" overlaps member \"{1}\"")]
    MembersOverlap(String, String),
    #[error("the enum already has members, whose values the change would spoil")]
    HasConstants,
    #[error("the {0} type has no members")]
    NoMembers(Kind),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// A name as a message shows it: escaped, and cut short if it is long.
pub fn printable(name: &[u8]) -> String {
    const SHOWN: usize = 80;
    let text = String::from_utf8_lossy(&name[..name.len().min(SHOWN)]);
    format!("{}{}", text.escape_debug(), if name.len() > SHOWN { "..." } else { "" })
}
