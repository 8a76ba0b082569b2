//! The members of compounds and enums. Their numbers follow the order of insertion.

use super::codes::class_code;
use super::{DATATYPES, as_predefined, edit, register, resolve, strings};
use crate::abi::*;
use crate::argument::{array, buffer, write_optional};
use crate::failure::{Failure, Result};
use crate::host::enter;
use core::ffi::{c_char, c_int, c_uint, c_void};
use h5slab_engine::datatype::{Class, Constant, Datatype, Enumeration, Kind, Member, printable};

const WITH_MEMBERS: &str = "compound or enum";

fn numbered<T>(members: &[T], membno: c_uint) -> Result<&T> {
    members.get(membno as usize).ok_or_else(|| {
        let count = members.len();
        Failure::bad_value(format_args!("membno is {membno} but the type has {count} members"))
    })
}

fn member(datatype: &Datatype, membno: c_uint) -> Result<&Member> {
    match datatype.class() {
        Class::Compound(compound) => numbered(compound.members(), membno),
        _ => Err(datatype.wrong_kind("compound").into()),
    }
}

fn enumeration(datatype: &Datatype) -> Result<&Enumeration> {
    match datatype.class() {
        Class::Enumeration(enumeration) => Ok(enumeration),
        _ => Err(datatype.wrong_kind("enum").into()),
    }
}

fn no_such_name(name: &[u8]) -> Failure {
    Failure::bad_value(format_args!("no member has the name \"{}\"", printable(name)))
}

/// # Safety
/// `value` is null or has room for one element of the constant's type.
unsafe fn write_value(constant: &Constant, value: *mut c_void) -> Result<herr_t> {
    // SAFETY: the caller vouches for the room.
    unsafe { write_optional(buffer(value, "value")?, constant.value.iter().copied()) };
    Ok(0)
}

/// Adds a copy of `member_id` to a compound, at byte `offset`. It must have a new name, lie within
/// the compound and overlap no other member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tinsert(
    parent_id: hid_t,
    name: *const c_char,
    offset: usize,
    member_id: hid_t,
) -> herr_t {
    enter(c"H5Tinsert", -1, || {
        if parent_id == member_id {
            return Err(Failure::bad_value("a compound cannot be a member of itself"));
        }
        // SAFETY: the caller passes a C string.
        let name = unsafe { strings::borrowed(name, "name") }?;
        let member = resolve(member_id).map_err(|failure| failure.about("member_id"))?.clone();
        edit(parent_id, &mut |parent| Ok(parent.insert_member(name, offset, member.clone())?))
    })
}

/// Closes the gaps in every compound that the type is or holds. The members of a compound that had
/// gaps are then numbered in the order of their offsets.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tpack(type_id: hid_t) -> herr_t {
    enter(c"H5Tpack", -1, || {
        let pack = |datatype: &Datatype| match datatype.innermost().class().kind() {
            Kind::Compound => Ok(datatype.packed()?),
            _ => Err(Failure::from(datatype.innermost().wrong_kind("compound"))),
        };
        if let Some(predefined) = as_predefined(type_id) {
            return pack(predefined).map(|_| 0);
        }
        DATATYPES.edit(type_id, |entry| {
            let packed = pack(&entry.datatype)?;
            // With nothing to change, a locked type is no error.
            if packed != entry.datatype {
                *entry.unlocked(type_id)? = packed;
            }
            Ok(0)
        })
    })
}

/// Adds a member to an enum. `value` points to one element of the enum's base type. Neither the
/// name nor the value may be taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tenum_insert(
    type_id: hid_t,
    name: *const c_char,
    value: *const c_void,
) -> herr_t {
    enter(c"H5Tenum_insert", -1, || {
        // SAFETY: the caller passes a C string.
        let name = unsafe { strings::borrowed(name, "name") }?;
        edit(type_id, &mut |datatype| {
            let size = enumeration(datatype)?.base().size();
            // SAFETY: the caller passes one element.
            let value = unsafe { array(value.cast::<u8>(), size, "value") }?;
            Ok(datatype.insert_constant(name, value)?)
        })
    })
}

/// Writes the name of an enum's `value` to `name`, which has `size` bytes. The call fails and
/// leaves an empty string if no member has the value. It fails and leaves the first `size` bytes,
/// unterminated, if the name is too long.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tenum_nameof(
    type_id: hid_t,
    value: *const c_void,
    name: *mut c_char,
    size: usize,
) -> herr_t {
    enter(c"H5Tenum_nameof", -1, || {
        let datatype = resolve(type_id)?;
        let enumeration = enumeration(&datatype)?;
        // SAFETY: the caller passes one element.
        let value = unsafe { array(value.cast::<u8>(), datatype.size(), "value") }?;
        let name = buffer(name, "name")?;
        let found = enumeration.constant_with_value(value).map(|constant| &*constant.name);
        let terminated = found.unwrap_or_default().iter().copied().chain([0]);
        // SAFETY: the caller has room for `size` bytes.
        unsafe { write_optional(name, terminated.take(size)) };
        match found.map(|name| name.len() + 1) {
            None => Err(Failure::bad_value("no member of the enum has this value")),
            Some(needed) if needed > size => Err(Failure::bad_value(format_args!(
                "size is {size} but the name needs {needed} bytes"
            ))),
            Some(_) => Ok(0),
        }
    })
}

/// Writes the value of an enum's member `name`, as one element of the enum's base type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tenum_valueof(
    type_id: hid_t,
    name: *const c_char,
    value: *mut c_void,
) -> herr_t {
    enter(c"H5Tenum_valueof", -1, || {
        let datatype = resolve(type_id)?;
        // SAFETY: the caller passes a C string.
        let name = unsafe { strings::borrowed(name, "name") }?;
        let constant = enumeration(&datatype)?.constant(name).ok_or_else(|| no_such_name(name))?;
        // SAFETY: the caller has room for one element.
        unsafe { write_value(constant, value) }
    })
}

/// How many members a compound or enum has.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_nmembers(type_id: hid_t) -> c_int {
    enter(c"H5Tget_nmembers", -1, || {
        let datatype = resolve(type_id)?;
        match datatype.class() {
            Class::Compound(compound) => Ok(compound.members().len() as c_int),
            Class::Enumeration(enumeration) => Ok(enumeration.constants().len() as c_int),
            _ => Err(datatype.wrong_kind(WITH_MEMBERS).into()),
        }
    })
}

/// The name of a member of a compound or enum, or null on failure. Free it with `H5free_memory`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_member_name(type_id: hid_t, membno: c_uint) -> *mut c_char {
    enter(c"H5Tget_member_name", std::ptr::null_mut(), || {
        let datatype = resolve(type_id)?;
        strings::allocated(match datatype.class() {
            Class::Compound(compound) => &numbered(compound.members(), membno)?.name,
            Class::Enumeration(enumeration) => &numbered(enumeration.constants(), membno)?.name,
            _ => return Err(datatype.wrong_kind(WITH_MEMBERS).into()),
        })
    })
}

/// The number of the member `name` of a compound or enum. If there is none, returns -1 and reports
/// no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tget_member_index(type_id: hid_t, name: *const c_char) -> c_int {
    enter(c"H5Tget_member_index", -1, || {
        let datatype = resolve(type_id)?;
        // SAFETY: the caller passes a C string.
        let name = unsafe { strings::borrowed(name, "name") }?;
        let index = match datatype.class() {
            Class::Compound(compound) => compound.index_of(name),
            Class::Enumeration(enumeration) => enumeration.index_of(name),
            _ => return Err(datatype.wrong_kind(WITH_MEMBERS).into()),
        };
        Ok(index.map_or(-1, |index| index as c_int))
    })
}

/// The byte offset of a compound's member. A failure also gives 0.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_member_offset(type_id: hid_t, membno: c_uint) -> usize {
    enter(c"H5Tget_member_offset", 0, || Ok(member(&*resolve(type_id)?, membno)?.offset))
}

/// The class of a compound's member.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_member_class(type_id: hid_t, membno: c_uint) -> H5T_class_t {
    enter(c"H5Tget_member_class", H5T_NO_CLASS, || {
        Ok(class_code(member(&*resolve(type_id)?, membno)?.datatype.class().kind()))
    })
}

/// A copy of the type of a compound's member. Close it with `H5Tclose`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_member_type(type_id: hid_t, membno: c_uint) -> hid_t {
    enter(c"H5Tget_member_type", H5I_INVALID_HID, || {
        register(member(&*resolve(type_id)?, membno)?.datatype.clone())
    })
}

/// Writes the value of an enum's member, as one element of the enum's base type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tget_member_value(
    type_id: hid_t,
    membno: c_uint,
    value: *mut c_void,
) -> herr_t {
    enter(c"H5Tget_member_value", -1, || {
        let datatype = resolve(type_id)?;
        let constant = numbered(enumeration(&datatype)?.constants(), membno)?;
        // SAFETY: the caller has room for one element.
        unsafe { write_value(constant, value) }
    })
}
