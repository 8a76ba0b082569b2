//! Making types from others, and taking them apart.

use super::{register, resolve};
use crate::abi::*;
use crate::argument::{array, write_optional};
use crate::failure::{Failure, Result};
use crate::host::enter;
use core::ffi::{c_int, c_uint};
use h5slab_engine::datatype::MAX_ARRAY_RANK;
use h5slab_engine::datatype::{Array, ByteOrder, Charset, Class, Datatype, Ending, Text};

/// # Safety
/// If `ndims` is valid, `dim` is null or points to that many values.
unsafe fn create_array(base_id: hid_t, ndims: i64, dim: *const hsize_t) -> Result<hid_t> {
    let Some(rank) = usize::try_from(ndims).ok().filter(|rank| (1..=MAX_ARRAY_RANK).contains(rank))
    else {
        return Err(Failure::bad_value(format_args!(
            "ndims is {ndims} but must be 1 to {MAX_ARRAY_RANK}"
        )));
    };
    // SAFETY: the caller vouches for the array.
    let dims = unsafe { array(dim, rank, "dim") }?;
    register(Datatype::array(resolve(base_id)?.clone(), dims)?)
}

/// Returns the rank.
///
/// # Safety
/// `dims` is null or has room for the array's rank.
unsafe fn array_dims(type_id: hid_t, dims: *mut hsize_t) -> Result<c_int> {
    let datatype = resolve(type_id)?;
    let Class::Array(array) = datatype.class() else {
        return Err(datatype.wrong_kind("array").into());
    };
    let Array { dims: sizes, .. } = &**array;
    // SAFETY: the caller vouches for the room.
    unsafe { write_optional(dims, sizes.iter().copied()) };
    Ok(sizes.len() as c_int)
}

/// Makes an `H5T_COMPOUND`, `H5T_OPAQUE`, `H5T_STRING` or `H5T_ENUM` of `size` bytes. A string's
/// size may be `H5T_VARIABLE`. An enum is over the native signed integer of 1, 2, 4 or 8 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tcreate(type_class: H5T_class_t, size: usize) -> hid_t {
    enter(c"H5Tcreate", H5I_INVALID_HID, || {
        let text = Text::new(Charset::Ascii, Ending::Terminator);
        register(match (type_class, size) {
            (H5T_COMPOUND, _) => Datatype::compound(size)?,
            (H5T_OPAQUE, _) => Datatype::opaque(size, &[])?,
            (H5T_STRING, H5T_VARIABLE) => Datatype::variable_string(text),
            (H5T_STRING, _) => Datatype::string(size, text)?,
            (H5T_ENUM, 1 | 2 | 4 | 8) => {
                Datatype::enumeration(Datatype::integer(size, true, ByteOrder::NATIVE))?
            }
            (H5T_ENUM, _) => {
                return Err(Failure::bad_value(format_args!(
                    "size is {size} but an enum's must be 1, 2, 4 or 8"
                )));
            }
            _ => {
                return Err(Failure::bad_value(format_args!(
                    "the class is {type_class} but must be H5T_COMPOUND, H5T_OPAQUE, H5T_STRING \
                     or H5T_ENUM; for a number, copy a predefined type"
                )));
            }
        })
    })
}

/// Makes an enum over an integer type, with no members yet.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tenum_create(base_id: hid_t) -> hid_t {
    enter(c"H5Tenum_create", H5I_INVALID_HID, || {
        register(Datatype::enumeration(resolve(base_id)?.clone())?)
    })
}

/// Makes the type of an `hvl_t` that points to elements of `base_id`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tvlen_create(base_id: hid_t) -> hid_t {
    enter(c"H5Tvlen_create", H5I_INVALID_HID, || {
        register(Datatype::sequence(resolve(base_id)?.clone())?)
    })
}

/// Makes a complex type whose real and imaginary parts are of this float type.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tcomplex_create(base_type_id: hid_t) -> hid_t {
    enter(c"H5Tcomplex_create", H5I_INVALID_HID, || {
        register(Datatype::complex(&*resolve(base_type_id)?)?)
    })
}

/// Makes an array type of 1 to 32 dimensions, slowest first. None of the sizes may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tarray_create2(
    base_id: hid_t,
    ndims: c_uint,
    dim: *const hsize_t,
) -> hid_t {
    enter(c"H5Tarray_create2", H5I_INVALID_HID, || {
        // SAFETY: the caller passes `ndims` sizes.
        unsafe { create_array(base_id, ndims.into(), dim) }
    })
}

/// The older form of `H5Tarray_create2`. `perm` is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tarray_create1(
    base_id: hid_t,
    ndims: c_int,
    dim: *const hsize_t,
    perm: *const c_int,
) -> hid_t {
    enter(c"H5Tarray_create1", H5I_INVALID_HID, || {
        let _ = perm;
        // SAFETY: the caller passes `ndims` sizes.
        unsafe { create_array(base_id, ndims.into(), dim) }
    })
}

/// An array type's rank.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_array_ndims(type_id: hid_t) -> c_int {
    enter(c"H5Tget_array_ndims", -1, || {
        // SAFETY: nothing is written through a null pointer.
        unsafe { array_dims(type_id, std::ptr::null_mut()) }
    })
}

/// Writes an array type's sizes to `dims`, unless that is null, and returns its rank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tget_array_dims2(type_id: hid_t, dims: *mut hsize_t) -> c_int {
    enter(c"H5Tget_array_dims2", -1, || {
        // SAFETY: the caller has room for every size.
        unsafe { array_dims(type_id, dims) }
    })
}

/// The older form of `H5Tget_array_dims2`. `perm` is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tget_array_dims1(
    type_id: hid_t,
    dims: *mut hsize_t,
    perm: *mut c_int,
) -> c_int {
    enter(c"H5Tget_array_dims1", -1, || {
        let _ = perm;
        // SAFETY: the caller has room for every size.
        unsafe { array_dims(type_id, dims) }
    })
}

/// A copy of the type that an enum, array, vlen or complex type is made over. For a variable-length
/// string, that is `unsigned char`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_super(type_id: hid_t) -> hid_t {
    enter(c"H5Tget_super", H5I_INVALID_HID, || {
        let datatype = resolve(type_id)?;
        let base = match datatype.class() {
            Class::VariableString(text) => Some(text.character.as_type()),
            _ => datatype.base().cloned().or_else(|| datatype.complex_part()),
        };
        register(base.ok_or_else(|| datatype.wrong_kind("enum, array, vlen or complex"))?)
    })
}

/// Makes the type that a C program would declare to hold this one. Each number becomes the smallest
/// native one that is as wide, or else the widest; `H5T_NATIVE_FLOAT16` is taken only if it holds
/// every value. A compound is laid out as a struct. Every `direction` gives the same type.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_native_type(type_id: hid_t, direction: H5T_direction_t) -> hid_t {
    enter(c"H5Tget_native_type", H5I_INVALID_HID, || {
        if direction > H5T_DIR_DESCEND {
            return Err(Failure::bad_value(format_args!(
                "direction is {direction} but must be H5T_DIR_DEFAULT, H5T_DIR_ASCEND or \
                 H5T_DIR_DESCEND"
            )));
        }
        register(resolve(type_id)?.native()?)
    })
}
