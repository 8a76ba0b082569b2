//! Reading properties. An enum, array or vlen answers with those of its innermost base.

use super::codes::{Coded, class_code};
use super::{resolve, strings};
use crate::abi::*;
use crate::argument::write_optional;
use crate::failure::{Failure, Result};
use crate::host::enter;
use core::ffi::{c_char, c_int};
use h5slab_engine::datatype::{Bits, ByteOrder, Class, Datatype, Float, Kind, Ordering, Text};

/// What `read` finds in the innermost type, whose class must be the `wanted` one.
fn property<T>(
    type_id: hid_t,
    wanted: &'static str,
    read: fn(&Datatype) -> Option<T>,
) -> Result<T> {
    let datatype = resolve(type_id)?;
    let inner = datatype.innermost();
    Ok(read(inner).ok_or_else(|| inner.wrong_kind(wanted))?)
}

/// The bits of a number, or of one character of a string.
fn bits(type_id: hid_t) -> Result<Bits> {
    property(type_id, "a number or a string", |inner| match inner.class().text() {
        Some(text) => Some(text.character.as_integer().bits),
        None => inner.class().bits(),
    })
}

fn float(type_id: hid_t) -> Result<Float> {
    property(type_id, "float", |inner| inner.class().float())
}

fn text(type_id: hid_t) -> Result<Text> {
    property(type_id, "string", |inner| inner.class().text())
}

/// The class of a type. Strings of both kinds are `H5T_STRING`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_class(type_id: hid_t) -> H5T_class_t {
    enter(c"H5Tget_class", H5T_NO_CLASS, || Ok(class_code(resolve(type_id)?.class().kind())))
}

/// Whether the type, or a base or member at any depth, is of the class `cls`. A variable-length
/// string that is a member of a compound counts as `H5T_VLEN` too.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tdetect_class(type_id: hid_t, cls: H5T_class_t) -> htri_t {
    enter(c"H5Tdetect_class", -1, || {
        let datatype = resolve(type_id)?;
        if !(0..H5T_NCLASSES).contains(&cls) {
            return Err(Failure::bad_value(format_args!("cls is {cls}, which is not a class")));
        }
        let found = datatype.any_part(&|part| match (part.class(), cls) {
            (Class::Complex(_), H5T_FLOAT) => true,
            (Class::Compound(compound), H5T_VLEN) => compound
                .members()
                .iter()
                .any(|member| member.datatype.class().kind() == Kind::VariableString),
            (class, _) => class_code(class.kind()) == cls,
        });
        Ok(found.into())
    })
}

/// Whether the type is a variable-length string.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tis_variable_str(type_id: hid_t) -> htri_t {
    enter(c"H5Tis_variable_str", -1, || {
        Ok((resolve(type_id)?.class().kind() == Kind::VariableString).into())
    })
}

/// The byte order of the numbers in a type: `H5T_ORDER_MIXED` if they differ, and `H5T_ORDER_NONE`
/// if there are none. A string counts once it is given an order; until then, variable-length strings
/// without numbers beside them give the native one.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_order(type_id: hid_t) -> H5T_order_t {
    enter(c"H5Tget_order", H5T_ORDER_ERROR, || {
        let datatype = resolve(type_id)?;
        Ok(match datatype.ordering() {
            Ordering::None => {
                datatype.holds(Kind::VariableString).then_some(ByteOrder::NATIVE).code()
            }
            Ordering::All(order) => Some(order).code(),
            Ordering::Mixed => H5T_ORDER_MIXED,
        })
    })
}

/// How many bits of a number or string carry its value, or 0 on failure. Like the queries that
/// follow, it looks through enums, arrays, vlens and complex types to their base.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_precision(type_id: hid_t) -> usize {
    enter(c"H5Tget_precision", 0, || {
        let datatype = resolve(type_id)?;
        let inner = datatype.innermost();
        if inner.class().kind() != Kind::String {
            return Ok(bits(type_id)?.precision.into());
        }
        let size = inner.size();
        size.checked_mul(8).ok_or_else(|| {
            Failure::bad_value(format_args!("the number of bits in {size} bytes overflows"))
        })
    })
}

/// The number of unused bits below the value.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_offset(type_id: hid_t) -> c_int {
    enter(c"H5Tget_offset", -1, || Ok(bits(type_id)?.offset.into()))
}

/// Gives what fills the unused bits below and above the value. Either pointer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tget_pad(
    type_id: hid_t,
    lsb: *mut H5T_pad_t,
    msb: *mut H5T_pad_t,
) -> herr_t {
    enter(c"H5Tget_pad", -1, || {
        let bits = bits(type_id)?;
        // SAFETY: each pointer is null or has room for one value.
        unsafe {
            write_optional(lsb, [bits.below.code()]);
            write_optional(msb, [bits.above.code()]);
        }
        Ok(0)
    })
}

/// Whether an integer is signed.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_sign(type_id: hid_t) -> H5T_sign_t {
    enter(c"H5Tget_sign", H5T_SGN_ERROR, || {
        property(type_id, "integer", |inner| match inner.class() {
            Class::Integer(integer) => Some(integer.signed.code()),
            Class::VariableString(text) => Some(text.character.signed.code()),
            _ => None,
        })
    })
}

/// Gives the bit of a float's sign, and the lowest bit and width of its exponent and its mantissa.
/// Any of the pointers may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tget_fields(
    type_id: hid_t,
    spos: *mut usize,
    epos: *mut usize,
    esize: *mut usize,
    mpos: *mut usize,
    msize: *mut usize,
) -> herr_t {
    enter(c"H5Tget_fields", -1, || {
        let Float { sign_position, exponent, mantissa, .. } = float(type_id)?;
        let values =
            [sign_position, exponent.position, exponent.width, mantissa.position, mantissa.width];
        for (pointer, value) in [spos, epos, esize, mpos, msize].into_iter().zip(values) {
            // SAFETY: each pointer is null or has room for one value.
            unsafe { write_optional(pointer, [value.into()]) };
        }
        Ok(0)
    })
}

/// The bias of a float's exponent. A failure also gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_ebias(type_id: hid_t) -> usize {
    enter(c"H5Tget_ebias", 0, || Ok(float(type_id)?.bias as usize))
}

/// How a float keeps the leading bit of its mantissa.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_norm(type_id: hid_t) -> H5T_norm_t {
    enter(c"H5Tget_norm", H5T_NORM_ERROR, || Ok(float(type_id)?.normalization.code()))
}

/// What fills the unused bits between a float's fields.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_inpad(type_id: hid_t) -> H5T_pad_t {
    enter(c"H5Tget_inpad", H5T_PAD_ERROR, || Ok(float(type_id)?.inside.code()))
}

/// A string's character set.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_cset(type_id: hid_t) -> H5T_cset_t {
    enter(c"H5Tget_cset", H5T_CSET_ERROR, || Ok(text(type_id)?.charset.code()))
}

/// What follows a string that is shorter than its element.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_strpad(type_id: hid_t) -> H5T_str_t {
    enter(c"H5Tget_strpad", H5T_STR_ERROR, || Ok(text(type_id)?.ending.code()))
}

/// An opaque type's tag, or null on failure. Free it with `H5free_memory`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_tag(type_id: hid_t) -> *mut c_char {
    enter(c"H5Tget_tag", std::ptr::null_mut(), || {
        let tag = property(type_id, "opaque", |inner| match inner.class() {
            Class::Opaque(tag) => Some(tag.clone()),
            _ => None,
        })?;
        strings::allocated(tag.as_ref().map_or(&[], |tag| tag))
    })
}
