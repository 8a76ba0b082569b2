//! The engine's properties as HDF5's enums, and back.

use crate::abi::*;
use crate::failure::{Failure, Result};
use core::ffi::c_int;
use h5slab_engine::datatype::{ByteOrder, Charset, Ending, Kind, Normalization, Padding};

/// A property whose every value has a code.
pub(super) trait Coded: Copy + PartialEq + 'static {
    /// Each value, with its code and the code's name.
    const CODES: &[(Self, c_int, &str)];

    fn code(self) -> c_int {
        Self::CODES.iter().find(|entry| entry.0 == self).expect("every value has a code").1
    }

    fn from_code(code: c_int, argument: &str) -> Result<Self> {
        let found = Self::CODES.iter().find(|entry| entry.1 == code);
        found.map(|entry| entry.0).ok_or_else(|| {
            let names: Vec<_> = Self::CODES.iter().map(|entry| entry.2).collect();
            Failure::bad_value(format_args!(
                "{argument} is {code} but must be {}",
                names.join(" or ")
            ))
        })
    }
}

macro_rules! coded {
    ($property:ty: $($value:expr => $code:ident),*) => {
        impl Coded for $property {
            const CODES: &[(Self, c_int, &str)] = &[$(($value, $code, stringify!($code))),*];
        }
    };
}

coded!(Option<ByteOrder>: Some(ByteOrder::Little) => H5T_ORDER_LE, Some(ByteOrder::Big) => H5T_ORDER_BE,
    Some(ByteOrder::Vax) => H5T_ORDER_VAX, None => H5T_ORDER_NONE);
coded!(Padding: Self::Zero => H5T_PAD_ZERO, Self::One => H5T_PAD_ONE,
    Self::Background => H5T_PAD_BACKGROUND);
coded!(Normalization: Self::Implied => H5T_NORM_IMPLIED, Self::LeadingBitSet => H5T_NORM_MSBSET,
    Self::None => H5T_NORM_NONE);
coded!(Charset: Self::Ascii => H5T_CSET_ASCII, Self::Utf8 => H5T_CSET_UTF8);
coded!(Ending: Self::Terminator => H5T_STR_NULLTERM, Self::Zeros => H5T_STR_NULLPAD,
    Self::Spaces => H5T_STR_SPACEPAD);
// Whether an integer is signed.
coded!(bool: false => H5T_SGN_NONE, true => H5T_SGN_2);

pub(super) fn class_code(kind: Kind) -> H5T_class_t {
    match kind {
        Kind::Integer => H5T_INTEGER,
        Kind::Float => H5T_FLOAT,
        Kind::Bitfield => H5T_BITFIELD,
        Kind::Time => H5T_TIME,
        Kind::String | Kind::VariableString => H5T_STRING,
        Kind::Opaque => H5T_OPAQUE,
        Kind::Complex => H5T_COMPLEX,
        Kind::Reference => H5T_REFERENCE,
        Kind::Enumeration => H5T_ENUM,
        Kind::Array => H5T_ARRAY,
        Kind::Sequence => H5T_VLEN,
        Kind::Compound => H5T_COMPOUND,
    }
}
