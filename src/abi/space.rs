//! The types and constants of dataspaces.

use super::hsize_t;
use core::ffi::{c_int, c_uint};

/// The most dimensions that a dataspace can have.
pub const H5S_MAX_RANK: c_int = 32;
/// As a maximum size, a count or a block: without end.
pub const H5S_UNLIMITED: hsize_t = u64::MAX;

/// The class of an extent.
pub type H5S_class_t = c_int;
pub const H5S_NO_CLASS: H5S_class_t = -1;
pub const H5S_SCALAR: H5S_class_t = 0;
pub const H5S_SIMPLE: H5S_class_t = 1;
pub const H5S_NULL: H5S_class_t = 2;

/// How a new selection acts on the present one.
pub type H5S_seloper_t = c_int;
pub const H5S_SELECT_NOOP: H5S_seloper_t = -1;
pub const H5S_SELECT_SET: H5S_seloper_t = 0;
pub const H5S_SELECT_OR: H5S_seloper_t = 1;
pub const H5S_SELECT_AND: H5S_seloper_t = 2;
pub const H5S_SELECT_XOR: H5S_seloper_t = 3;
pub const H5S_SELECT_NOTB: H5S_seloper_t = 4;
pub const H5S_SELECT_NOTA: H5S_seloper_t = 5;
pub const H5S_SELECT_APPEND: H5S_seloper_t = 6;
pub const H5S_SELECT_PREPEND: H5S_seloper_t = 7;
pub const H5S_SELECT_INVALID: H5S_seloper_t = 8;

/// The kind of a selection.
pub type H5S_sel_type = c_int;
pub const H5S_SEL_ERROR: H5S_sel_type = -1;
pub const H5S_SEL_NONE: H5S_sel_type = 0;
pub const H5S_SEL_POINTS: H5S_sel_type = 1;
pub const H5S_SEL_HYPERSLABS: H5S_sel_type = 2;
pub const H5S_SEL_ALL: H5S_sel_type = 3;
pub const H5S_SEL_N: H5S_sel_type = 4;

/// The offsets in each list of a selection iterator rise: a list ends where points go back.
pub const H5S_SEL_ITER_GET_SEQ_LIST_SORTED: c_uint = 1;
/// Accepted and without effect: an iterator always shares its selection, and safely.
pub const H5S_SEL_ITER_SHARE_WITH_DATASPACE: c_uint = 2;
