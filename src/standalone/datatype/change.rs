//! Setting properties. An enum, array or vlen passes the change to its innermost base.

use super::codes::Coded;
use super::{edit, strings};
use crate::abi::*;
use crate::failure::Result;
use crate::host::enter;
use core::ffi::c_char;
use h5slab_engine::datatype::{Character, Class, Datatype, Kind, Text, TypeError};

type Change<'a> = &'a dyn Fn(&Datatype) -> std::result::Result<Datatype, TypeError>;

fn replace(type_id: hid_t, change: Change) -> Result<herr_t> {
    edit(type_id, &mut |datatype| {
        *datatype = change(datatype)?;
        Ok(())
    })
}

/// Sets the size of a number, string, opaque type, compound or enum without members. A number that
/// no longer fits moves down and then loses precision, but a float's fields and a compound's
/// members must still fit. `H5T_VARIABLE` makes a string variable-length, and it then stays so.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_size(type_id: hid_t, size: usize) -> herr_t {
    enter(c"H5Tset_size", -1, || {
        replace(type_id, &|old| match (size, old.class().text()) {
            (H5T_VARIABLE, Some(text)) => {
                let is_new = old.class().kind() == Kind::String;
                let character = if is_new { Character::PLAIN } else { text.character };
                Ok(Datatype::variable_string(Text { character, ..text }))
            }
            (H5T_VARIABLE, None) => Err(old.wrong_kind("string, for a size of H5T_VARIABLE")),
            _ => old.with_size(size),
        })
    })
}

/// Sets the byte order of every number and string in a type. `H5T_ORDER_NONE` is only for fixed-length
/// strings, and for opaque types and references, which have no order. Like the setters that follow, it
/// reaches through arrays, vlens, complex types and enums without members to their base.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_order(type_id: hid_t, order: H5T_order_t) -> herr_t {
    enter(c"H5Tset_order", -1, || {
        let order = Option::from_code(order, "order")?;
        replace(type_id, &|old| match (order, old.innermost().class()) {
            (Some(order), _) => old.with_order(order),
            (None, Class::String(_)) => old.with_text(&|text| text.character.order = None),
            (None, Class::Opaque(_) | Class::Reference(_)) => Ok(old.clone()),
            (None, _) => {
                Err(old.innermost().wrong_kind("string, opaque or reference, for no order"))
            }
        })
    })
}

/// Sets how many bits carry a number's value. If it no longer fits, it moves down and then the size
/// grows. A float's fields must still fit.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_precision(type_id: hid_t, prec: usize) -> herr_t {
    enter(c"H5Tset_precision", -1, || replace(type_id, &|old| old.with_precision(prec)))
}

/// Sets the number of unused bits below the value. The size grows if need be. A float's fields do
/// not move.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_offset(type_id: hid_t, offset: usize) -> herr_t {
    enter(c"H5Tset_offset", -1, || replace(type_id, &|old| old.with_offset(offset)))
}

/// Sets what fills the unused bits below and above the value.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_pad(type_id: hid_t, lsb: H5T_pad_t, msb: H5T_pad_t) -> herr_t {
    enter(c"H5Tset_pad", -1, || {
        let (below, above) = (Coded::from_code(lsb, "lsb")?, Coded::from_code(msb, "msb")?);
        replace(type_id, &|old| old.with_padding(below, above))
    })
}

/// Sets whether an integer is signed.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_sign(type_id: hid_t, sign: H5T_sign_t) -> herr_t {
    enter(c"H5Tset_sign", -1, || {
        let signed = Coded::from_code(sign, "sign")?;
        replace(type_id, &|old| old.with_sign(signed))
    })
}

/// Sets the bit of a float's sign, and the lowest bit and width of its exponent and its mantissa.
/// Bits count from the start of the element. The fields must end within the value, and not overlap.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_fields(
    type_id: hid_t,
    spos: usize,
    epos: usize,
    esize: usize,
    mpos: usize,
    msize: usize,
) -> herr_t {
    enter(c"H5Tset_fields", -1, || {
        replace(type_id, &|old| old.with_fields(spos, (epos, esize), (mpos, msize)))
    })
}

/// Sets the bias of a float's exponent.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_ebias(type_id: hid_t, ebias: usize) -> herr_t {
    enter(c"H5Tset_ebias", -1, || {
        replace(type_id, &|old| old.with_float(&|float| float.bias = ebias as u64))
    })
}

/// Sets how a float keeps the leading bit of its mantissa.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_norm(type_id: hid_t, norm: H5T_norm_t) -> herr_t {
    enter(c"H5Tset_norm", -1, || {
        let norm = Coded::from_code(norm, "norm")?;
        replace(type_id, &|old| old.with_float(&|float| float.normalization = norm))
    })
}

/// Sets what fills the unused bits between a float's fields.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_inpad(type_id: hid_t, pad: H5T_pad_t) -> herr_t {
    enter(c"H5Tset_inpad", -1, || {
        let pad = Coded::from_code(pad, "pad")?;
        replace(type_id, &|old| old.with_float(&|float| float.inside = pad))
    })
}

/// Sets a string's character set.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_cset(type_id: hid_t, cset: H5T_cset_t) -> herr_t {
    enter(c"H5Tset_cset", -1, || {
        let charset = Coded::from_code(cset, "cset")?;
        replace(type_id, &|old| old.with_text(&|text| text.charset = charset))
    })
}

/// Sets what follows a string that is shorter than its element.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tset_strpad(type_id: hid_t, strpad: H5T_str_t) -> herr_t {
    enter(c"H5Tset_strpad", -1, || {
        let ending = Coded::from_code(strpad, "strpad")?;
        replace(type_id, &|old| old.with_text(&|text| text.ending = ending))
    })
}

/// Sets an opaque type's tag, which with its terminator fits in `H5T_OPAQUE_TAG_MAX` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tset_tag(type_id: hid_t, tag: *const c_char) -> herr_t {
    enter(c"H5Tset_tag", -1, || {
        // SAFETY: the caller passes a C string.
        let tag = unsafe { strings::borrowed(tag, "tag") }?;
        replace(type_id, &|old| old.with_tag(tag))
    })
}
