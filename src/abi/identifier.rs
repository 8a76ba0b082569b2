//! The types and constants of the H5I calls.

use core::ffi::c_int;

/// What an id names.
pub type H5I_type_t = c_int;
pub const H5I_UNINIT: H5I_type_t = -2;
pub const H5I_BADID: H5I_type_t = -1;
pub const H5I_FILE: H5I_type_t = 1;
pub const H5I_GROUP: H5I_type_t = 2;
pub const H5I_DATATYPE: H5I_type_t = 3;
pub const H5I_DATASPACE: H5I_type_t = 4;
pub const H5I_DATASET: H5I_type_t = 5;
pub const H5I_MAP: H5I_type_t = 6;
pub const H5I_ATTR: H5I_type_t = 7;
pub const H5I_VFL: H5I_type_t = 8;
pub const H5I_VOL: H5I_type_t = 9;
pub const H5I_GENPROP_CLS: H5I_type_t = 10;
pub const H5I_GENPROP_LST: H5I_type_t = 11;
pub const H5I_ERROR_CLASS: H5I_type_t = 12;
pub const H5I_ERROR_MSG: H5I_type_t = 13;
pub const H5I_ERROR_STACK: H5I_type_t = 14;
pub const H5I_SPACE_SEL_ITER: H5I_type_t = 15;
pub const H5I_EVENTSET: H5I_type_t = 16;
pub const H5I_NTYPES: H5I_type_t = 17;
