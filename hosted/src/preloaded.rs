//! What the C half of libh5slab_preload calls. hosted/preload/engine.h declares the same.

use super::dataset::{self, Call, Reason, Stop};
use super::ffi::Binding;
use crate::host::enter_keeping_errors;
use core::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::NonNull;

const TAKEN: c_int = -1;
const FAILED: c_int = -2;

/// Binds to the HDF5 whose names `find` looks up. Gives null, and the name that is `missing`, if it
/// lacks one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_private_bind(
    find: unsafe extern "C" fn(*mut c_void, *const c_char) -> Option<NonNull<c_void>>,
    library: *mut c_void,
    missing: &mut *const c_char,
) -> Option<&'static Binding> {
    // SAFETY: the caller has checked the library's version, and keeps it loaded.
    let bound = unsafe { Binding::new(&|name| find(library, name.as_ptr())) };
    bound.map(|bound| &*Box::leak(Box::new(bound))).map_err(|name| *missing = name.as_ptr()).ok()
}

/// Gives [`TAKEN`] and the `bytes` in memory, or [`FAILED`] with the error reported, or else the number
/// of the reason why the call is left to HDF5.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_private_read(
    host: &'static Binding,
    call: &Call,
    bytes: &mut u64,
) -> c_int {
    // SAFETY: the arguments are those of a call of `H5Dread`.
    attempt(host, c"H5Dread", bytes, || unsafe { dataset::read(call) })
}

/// The same for `H5Dwrite`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_private_write(
    host: &'static Binding,
    call: &Call,
    bytes: &mut u64,
) -> c_int {
    // SAFETY: the arguments are those of a call of `H5Dwrite`.
    attempt(host, c"H5Dwrite", bytes, || unsafe { dataset::write(call) })
}

/// The words for a reason's number.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_private_reason(number: c_int) -> *const c_char {
    Reason::ALL[number as usize].words().as_ptr()
}

#[inline(always)]
fn attempt(
    host: &'static Binding,
    name: &'static CStr,
    bytes: &mut u64,
    transfer: impl FnOnce() -> Result<u64, Stop>,
) -> c_int {
    host.serve(|| {
        enter_keeping_errors(name, FAILED, || match transfer() {
            Ok(moved) => {
                *bytes = moved;
                Ok(TAKEN)
            }
            Err(stop) => Ok(stop.reason()?.map_or(FAILED, |reason| reason as c_int)),
        })
    })
}
