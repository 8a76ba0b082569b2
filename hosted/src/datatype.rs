//! Carries types between the host and the engine, as encodings.

use super::error::quietly;
use super::ffi::{self, predefined};
use super::id::{self, Owned, succeeded};
use crate::abi::hid_t;
use crate::failure::{Cause, Failure, Result};
use crate::registry::Kind;
use core::ffi::c_long;
use h5slab_engine::datatype::{ByteOrder, Class, Datatype, encoding};
use h5slab_engine::memory::filled;
use h5slab_engine::wire::Source;
use std::cell::Cell;
use std::ops::Range;

#[inline]
pub fn size(id: hid_t) -> Result<usize> {
    match native(id) {
        Some(datatype) => Ok(datatype.size()),
        None => id::check(id, Kind::Datatype).map(|()| ffi::H5Tget_size(id)),
    }
}

/// Fails for an id that is no type, and for a type that its encoding does not describe.
#[inline]
pub fn import(id: hid_t) -> Result<Datatype> {
    native(id).map_or_else(|| decoded(id), |datatype| Ok(datatype.clone()))
}

pub fn export(datatype: &Datatype) -> Result<Owned> {
    let bytes = encoding::encode(datatype)?;
    // SAFETY: the bytes are a whole encoding.
    let id = unsafe { ffi::h5slab_private_decode_type(bytes.as_ptr().cast(), bytes.len()) };
    Owned::new(id, "H5Tdecode")
}

/// Calls `body` with an id for a type, which lasts as long as the call.
pub fn with_id<R>(datatype: &Datatype, body: impl FnOnce(hid_t) -> Result<R>) -> Result<R> {
    match find_native(|_, native| native == datatype) {
        Some((id, _)) => body(id),
        None => body(export(datatype)?.0),
    }
}

/// The commonest types cannot be changed or closed, and are known without a call of the host.
#[inline]
pub fn native(id: hid_t) -> Option<&'static Datatype> {
    find_native(|native, _| native == id).map(|(_, datatype)| datatype)
}

#[inline(always)]
fn find_native(is_it: impl Fn(hid_t, &Datatype) -> bool) -> Option<(hid_t, &'static Datatype)> {
    macro_rules! among {
        ($($name:ident: $make:ident($($property:expr),+),)+) => {$({
            static TYPE: Datatype = Datatype::$make($($property),+, ByteOrder::NATIVE);
            let id = predefined!($name);
            if is_it(id, &TYPE) {
                return (id > 0).then_some((id, &TYPE));
            }
        })+};
    }
    among! {
        H5T_NATIVE_DOUBLE_g: ieee(8),
        H5T_NATIVE_FLOAT_g: ieee(4),
        H5T_NATIVE_INT_g: integer(4, true),
        H5T_NATIVE_UINT_g: integer(4, false),
        H5T_NATIVE_SCHAR_g: integer(1, true),
        H5T_NATIVE_UCHAR_g: integer(1, false),
        H5T_NATIVE_SHORT_g: integer(2, true),
        H5T_NATIVE_USHORT_g: integer(2, false),
        H5T_NATIVE_LONG_g: integer(size_of::<c_long>(), true),
        H5T_NATIVE_ULONG_g: integer(size_of::<c_long>(), false),
        H5T_NATIVE_LLONG_g: integer(8, true),
        H5T_NATIVE_ULLONG_g: integer(8, false),
        H5T_NATIVE_INT8_g: integer(1, true),
        H5T_NATIVE_UINT8_g: integer(1, false),
        H5T_NATIVE_INT16_g: integer(2, true),
        H5T_NATIVE_UINT16_g: integer(2, false),
        H5T_NATIVE_INT32_g: integer(4, true),
        H5T_NATIVE_UINT32_g: integer(4, false),
        H5T_NATIVE_INT64_g: integer(8, true),
        H5T_NATIVE_UINT64_g: integer(8, false),
    }
    None
}

fn decoded(id: hid_t) -> Result<Datatype> {
    let size = size(id)?;
    let encoded = Encoded { bytes: quietly(|| encode(id))?, read: Cell::new(0) };
    let datatype = encoding::decode(&encoded)?;
    // The host cuts short a size or a number of members that its field cannot hold.
    if datatype.size() != size
        || encoded.bytes[encoded.read.get()..].iter().any(|&byte| byte != 0)
        || lost_a_tag(id, &datatype)?
        || datatype.any_part(&is_two_doubles)
    {
        return Err(Failure::bad_value(format_args!(
            "HDF5's encoding of type {id} does not describe it"
        )));
    }
    Ok(datatype)
}

/// PowerPC's `long double` may be the sum of two doubles, which the host gives out as one float.
fn is_two_doubles(part: &Datatype) -> bool {
    let is_wide_but_no_quadruple = match part.class() {
        Class::Float(float) => part.size() == 16 && float.exponent.width != 15,
        Class::Complex(float) => part.size() == 32 && float.exponent.width != 15,
        _ => false,
    };
    matches!(Datatype::LONG_DOUBLE.class(), Class::Opaque(_)) && is_wide_but_no_quadruple
}

/// The host encodes a tag of more than 248 characters as an empty one, and leaves no trace of it.
fn lost_a_tag(id: hid_t, decoded: &Datatype) -> Result<bool> {
    let untagged = |part: &Datatype| match part.class() {
        Class::Opaque(tag) => tag.as_ref().is_none_or(|tag| tag.is_empty()),
        _ => false,
    };
    if !decoded.any_part(&untagged) {
        return Ok(false);
    }
    match quietly(|| export(decoded).map(|copy| ffi::H5Tequal(id, copy.0) > 0)) {
        Err(failure) if failure.cause() == Cause::OutOfMemory => Err(failure),
        is_equal => Ok(!is_equal.unwrap_or(false)),
    }
}

fn encode(id: hid_t) -> Result<Vec<u8>> {
    const USUALLY_ENOUGH: usize = 512;
    let mut size = USUALLY_ENOUGH;
    loop {
        let mut bytes = filled(0u8, size)?;
        // SAFETY: the host writes at most `size` bytes, or else sets `size` to what it needs.
        let status = unsafe { ffi::H5Tencode(id, bytes.as_mut_ptr().cast(), &mut size) };
        succeeded(status, "H5Tencode")?;
        if size <= bytes.len() {
            return Ok(bytes);
        }
    }
}

/// Notes how far it has been read.
struct Encoded {
    bytes: Vec<u8>,
    read: Cell<usize>,
}

impl Source for Encoded {
    fn size(&self) -> usize {
        self.bytes.len()
    }

    fn bytes(&self, range: Range<usize>) -> &[u8] {
        self.read.update(|read| read.max(range.end));
        &self.bytes[range]
    }
}
