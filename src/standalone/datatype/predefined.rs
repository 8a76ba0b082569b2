//! The predefined types, which are listed in ../predefined.txt.

use crate::abi::{haddr_t, hbool_t, herr_t, hsize_t, hssize_t};
use core::ffi::{c_double, c_float, c_int, c_long, c_longlong, c_schar, c_short};
use core::ffi::{c_uchar, c_uint, c_ulong, c_ulonglong, c_ushort};
use h5slab_engine::datatype::ByteOrder::{self, Big, Little};
use h5slab_engine::datatype::{Datatype, Ending, Reference};

/// As wide as `int_fast16_t`, which each C library chooses for itself.
#[cfg(target_env = "gnu")]
type Fast16 = isize;
#[cfg(target_vendor = "apple")]
type Fast16 = i16;
#[cfg(not(any(target_env = "gnu", target_vendor = "apple")))]
type Fast16 = i32;

/// As wide as `int_fast32_t`.
#[cfg(target_env = "gnu")]
type Fast32 = isize;
#[cfg(not(target_env = "gnu"))]
type Fast32 = i32;

const fn signed<T>() -> Datatype {
    Datatype::integer(size_of::<T>(), true, ByteOrder::NATIVE)
}

const fn unsigned<T>() -> Datatype {
    Datatype::integer(size_of::<T>(), false, ByteOrder::NATIVE)
}

const fn float<T>() -> Datatype {
    Datatype::ieee(size_of::<T>(), ByteOrder::NATIVE)
}

include!(concat!(env!("OUT_DIR"), "/Datatype.rs"));
