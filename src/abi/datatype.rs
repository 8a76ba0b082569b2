//! The types and constants of datatypes.

use super::hid_t;
use core::ffi::{c_int, c_uint, c_void};

/// As the size of a string: variable-length. The header's template defines it for C.
///
/// cbindgen:ignore
pub const H5T_VARIABLE: usize = usize::MAX;
/// The most bytes in an opaque type's tag, with its terminator.
pub const H5T_OPAQUE_TAG_MAX: c_int = 256;
/// No event set: the call finishes before it returns.
pub const H5ES_NONE: hid_t = 0;

/// One element of a vlen type: `len` elements of its base type, at `p`.
#[repr(C)]
pub struct hvl_t {
    pub len: usize,
    pub p: *mut c_void,
}

/// The class of a type.
pub type H5T_class_t = c_int;
pub const H5T_NO_CLASS: H5T_class_t = -1;
pub const H5T_INTEGER: H5T_class_t = 0;
pub const H5T_FLOAT: H5T_class_t = 1;
pub const H5T_TIME: H5T_class_t = 2;
pub const H5T_STRING: H5T_class_t = 3;
pub const H5T_BITFIELD: H5T_class_t = 4;
pub const H5T_OPAQUE: H5T_class_t = 5;
pub const H5T_COMPOUND: H5T_class_t = 6;
pub const H5T_REFERENCE: H5T_class_t = 7;
pub const H5T_ENUM: H5T_class_t = 8;
pub const H5T_VLEN: H5T_class_t = 9;
pub const H5T_ARRAY: H5T_class_t = 10;
pub const H5T_COMPLEX: H5T_class_t = 11;
pub const H5T_NCLASSES: H5T_class_t = 12;

/// The order of a number's bytes.
pub type H5T_order_t = c_int;
pub const H5T_ORDER_ERROR: H5T_order_t = -1;
pub const H5T_ORDER_LE: H5T_order_t = 0;
pub const H5T_ORDER_BE: H5T_order_t = 1;
pub const H5T_ORDER_VAX: H5T_order_t = 2;
pub const H5T_ORDER_MIXED: H5T_order_t = 3;
pub const H5T_ORDER_NONE: H5T_order_t = 4;

/// Whether an integer is unsigned, or in two's complement.
pub type H5T_sign_t = c_int;
pub const H5T_SGN_ERROR: H5T_sign_t = -1;
pub const H5T_SGN_NONE: H5T_sign_t = 0;
pub const H5T_SGN_2: H5T_sign_t = 1;
pub const H5T_NSGN: H5T_sign_t = 2;

/// How a float keeps the leading bit of its mantissa.
pub type H5T_norm_t = c_int;
pub const H5T_NORM_ERROR: H5T_norm_t = -1;
pub const H5T_NORM_IMPLIED: H5T_norm_t = 0;
pub const H5T_NORM_MSBSET: H5T_norm_t = 1;
pub const H5T_NORM_NONE: H5T_norm_t = 2;

/// The character set of a string.
pub type H5T_cset_t = c_int;
pub const H5T_CSET_ERROR: H5T_cset_t = -1;
pub const H5T_CSET_ASCII: H5T_cset_t = 0;
pub const H5T_CSET_UTF8: H5T_cset_t = 1;
pub const H5T_CSET_RESERVED_2: H5T_cset_t = 2;
pub const H5T_CSET_RESERVED_3: H5T_cset_t = 3;
pub const H5T_CSET_RESERVED_4: H5T_cset_t = 4;
pub const H5T_CSET_RESERVED_5: H5T_cset_t = 5;
pub const H5T_CSET_RESERVED_6: H5T_cset_t = 6;
pub const H5T_CSET_RESERVED_7: H5T_cset_t = 7;
pub const H5T_CSET_RESERVED_8: H5T_cset_t = 8;
pub const H5T_CSET_RESERVED_9: H5T_cset_t = 9;
pub const H5T_CSET_RESERVED_10: H5T_cset_t = 10;
pub const H5T_CSET_RESERVED_11: H5T_cset_t = 11;
pub const H5T_CSET_RESERVED_12: H5T_cset_t = 12;
pub const H5T_CSET_RESERVED_13: H5T_cset_t = 13;
pub const H5T_CSET_RESERVED_14: H5T_cset_t = 14;
pub const H5T_CSET_RESERVED_15: H5T_cset_t = 15;
pub const H5T_NCSET: H5T_cset_t = 2;

/// What follows a string that is shorter than its element.
pub type H5T_str_t = c_int;
pub const H5T_STR_ERROR: H5T_str_t = -1;
pub const H5T_STR_NULLTERM: H5T_str_t = 0;
pub const H5T_STR_NULLPAD: H5T_str_t = 1;
pub const H5T_STR_SPACEPAD: H5T_str_t = 2;
pub const H5T_STR_RESERVED_3: H5T_str_t = 3;
pub const H5T_STR_RESERVED_4: H5T_str_t = 4;
pub const H5T_STR_RESERVED_5: H5T_str_t = 5;
pub const H5T_STR_RESERVED_6: H5T_str_t = 6;
pub const H5T_STR_RESERVED_7: H5T_str_t = 7;
pub const H5T_STR_RESERVED_8: H5T_str_t = 8;
pub const H5T_STR_RESERVED_9: H5T_str_t = 9;
pub const H5T_STR_RESERVED_10: H5T_str_t = 10;
pub const H5T_STR_RESERVED_11: H5T_str_t = 11;
pub const H5T_STR_RESERVED_12: H5T_str_t = 12;
pub const H5T_STR_RESERVED_13: H5T_str_t = 13;
pub const H5T_STR_RESERVED_14: H5T_str_t = 14;
pub const H5T_STR_RESERVED_15: H5T_str_t = 15;
pub const H5T_NSTR: H5T_str_t = 3;

/// What fills bits that carry no value.
pub type H5T_pad_t = c_int;
pub const H5T_PAD_ERROR: H5T_pad_t = -1;
pub const H5T_PAD_ZERO: H5T_pad_t = 0;
pub const H5T_PAD_ONE: H5T_pad_t = 1;
pub const H5T_PAD_BACKGROUND: H5T_pad_t = 2;
pub const H5T_NPAD: H5T_pad_t = 3;

/// The order in which `H5Tget_native_type` tries the native types.
pub type H5T_direction_t = c_uint;
pub const H5T_DIR_DEFAULT: H5T_direction_t = 0;
pub const H5T_DIR_ASCEND: H5T_direction_t = 1;
pub const H5T_DIR_DESCEND: H5T_direction_t = 2;
