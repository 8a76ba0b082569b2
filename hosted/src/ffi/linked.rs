//! The one host that the library is linked with.

use super::Learnt;
use crate::abi::*;
use core::ffi::{c_char, c_int, c_uint, c_void};

macro_rules! functions {
    (safe { $(fn $safe:ident $given:tt -> $gives:ty;)* }
     unsafe { $(fn $name:ident $parameters:tt -> $result:ty;)* }) => {
        #[allow(dead_code, reason = "some serve the preloaded library alone")]
        unsafe extern "C" {
            $(pub safe fn $safe $given -> $gives;)*
            $(pub fn $name $parameters -> $result;)*
        }
    };
}
pub(super) use functions;

/// The id in one of the host's variables: negative until the host has started.
macro_rules! predefined {
    ($name:ident) => {{
        unsafe extern "C" {
            static mut $name: $crate::abi::hid_t;
        }
        // SAFETY: the host writes it only while it starts or stops.
        unsafe { $name }
    }};
}
pub(in crate::hosted) use predefined;

unsafe extern "C" {
    pub fn H5Epush2(
        stack: hid_t,
        file: *const c_char,
        func: *const c_char,
        line: c_uint,
        class: hid_t,
        major: hid_t,
        minor: hid_t,
        format: *const c_char,
        ...
    ) -> herr_t;

    // These are in hosted/versions.c.
    pub fn h5slab_private_decode_type(bytes: *const c_void, size: usize) -> hid_t;
    pub fn h5slab_private_swap_old_handler(func: &mut H5E_auto1_t, data: &mut *mut c_void);
    pub fn h5slab_private_read_chunk(
        dset: hid_t,
        origin: *const hsize_t,
        skipped: &mut u32,
        bytes: *mut c_void,
        size: &mut usize,
    ) -> herr_t;
    pub safe fn h5slab_private_uses_mpi(file: hid_t) -> c_int;
}

#[inline(always)]
pub fn learnt() -> &'static Learnt {
    static LEARNT: Learnt = Learnt::new();
    &LEARNT
}
