//! Errors, on the host's stack.

use super::ffi::{self, predefined};
use super::id::Owned;
use crate::abi::{H5E_DEFAULT, H5E_auto1_t, H5E_auto2_t, hid_t};
use crate::failure::{Cause, Failure};
use core::ffi::{CStr, c_void};
use std::cell::Cell;
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

thread_local! {
    static REPORTED: Cell<bool> = const { Cell::new(false) };
}

/// Calls the host only after a failure of ours, so that running a plan does not take its lock.
/// A call that reads an id of the host clears the stack by doing so.
#[inline(always)]
pub fn clear() {
    if REPORTED.replace(false) {
        ffi::H5Eclear2(H5E_DEFAULT);
    }
}

/// Pushes `failure`, and runs the program's handler as a failed call of the host does.
pub fn report(call: &'static CStr, failure: Failure) {
    // What a callback has pushed explains its failure. Anything else is stale. It is set aside, as
    // HDF5 1.12.0 clears the stack when it is asked for the handler.
    let earlier = (failure.cause() == Cause::Callback).then(HostErrors::take);
    let handler = Handler::current().ok_or_else(old_handler);
    earlier.map_or_else(|| _ = ffi::H5Eclear2(H5E_DEFAULT), HostErrors::restore);
    let (major, minor) = codes(failure.cause());
    let message = CString::new(failure.message().replace('\0', "\\0")).unwrap_or_default();
    let (file, format, class) = (c"h5slab".as_ptr(), c"%s".as_ptr(), predefined!(H5E_ERR_CLS_g));
    // SAFETY: the format takes one string, which the host copies. Up to 1.14.4 it keeps the pointers
    // to the two names, and those are static.
    unsafe {
        let (call, message) = (call.as_ptr(), message.as_ptr());
        ffi::H5Epush2(H5E_DEFAULT, file, call, 0, class, major, minor, format, message)
    };
    REPORTED.set(true);
    run(handler);
}

/// The errors of a call of the host, set aside so that later calls do not clear them.
pub struct HostErrors(Owned);

impl HostErrors {
    pub fn take() -> Self {
        Self(Owned(ffi::H5Eget_current_stack()))
    }

    /// Makes them the calling thread's again, and runs the program's handler.
    pub fn report(self) {
        let handler = Handler::current().ok_or_else(old_handler);
        self.restore();
        REPORTED.set(true);
        run(handler);
    }

    fn restore(self) {
        // This closes the id.
        ffi::H5Eset_current_stack(ManuallyDrop::new(self).0.0);
    }
}

fn run(handler: Result<Handler, (H5E_auto1_t, *mut c_void)>) {
    // SAFETY: whoever set it vouched for it and its data.
    unsafe {
        match handler {
            Ok(Handler(function, data)) => function.map(|function| function(H5E_DEFAULT, data)),
            Err((function, data)) => function.map(|function| function(data)),
        }
    };
}

/// That of `H5Eset_auto1`.
fn old_handler() -> (H5E_auto1_t, *mut c_void) {
    let (mut function, mut data) = (None, null_mut());
    // SAFETY: no handler is always valid, and the one that comes back is the program's own.
    unsafe {
        ffi::h5slab_private_swap_old_handler(&mut function, &mut data);
        ffi::h5slab_private_swap_old_handler(&mut function.clone(), &mut data.clone());
    }
    (function, data)
}

fn codes(cause: Cause) -> (hid_t, hid_t) {
    match cause {
        Cause::BadValue => (predefined!(H5E_ARGS_g), predefined!(H5E_BADVALUE_g)),
        Cause::BadId | Cause::UnknownId => (predefined!(H5E_ARGS_g), predefined!(H5E_BADTYPE_g)),
        Cause::Dataspace => (predefined!(H5E_DATASPACE_g), predefined!(H5E_BADRANGE_g)),
        Cause::Conversion => (predefined!(H5E_DATATYPE_g), predefined!(H5E_CANTCONVERT_g)),
        Cause::Callback => (predefined!(H5E_DATASET_g), predefined!(H5E_CALLBACK_g)),
        Cause::OutOfMemory => (predefined!(H5E_RESOURCE_g), predefined!(H5E_CANTALLOC_g)),
        Cause::Damaged => (predefined!(H5E_DATASET_g), predefined!(H5E_READERROR_g)),
        Cause::Internal => (predefined!(H5E_INTERNAL_g), predefined!(H5E_SYSTEM_g)),
    }
}

struct Handler(H5E_auto2_t, *mut c_void);

impl Handler {
    /// The calling thread's, unless it is of the older form.
    fn current() -> Option<Self> {
        let (mut is_v2, mut handler) = (0, Self(None, null_mut()));
        // SAFETY: each pointer has room for one value.
        let found = unsafe {
            ffi::H5Eauto_is_v2(H5E_DEFAULT, &mut is_v2) >= 0
                && is_v2 != 0
                && ffi::H5Eget_auto2(H5E_DEFAULT, &mut handler.0, &mut handler.1) >= 0
        };
        found.then_some(handler)
    }
}

/// Runs calls of the host whose failure is ours to report or to get round, with the handler off.
pub fn quietly<R>(calls: impl FnOnce() -> R) -> R {
    // SAFETY: no handler is always valid, and the one that comes back is the program's own.
    unsafe {
        match Handler::current() {
            Some(Handler(None, _)) => calls(),
            Some(Handler(function, data)) => {
                ffi::H5Eset_auto2(H5E_DEFAULT, None, null_mut());
                let result = calls();
                ffi::H5Eset_auto2(H5E_DEFAULT, function, data);
                result
            }
            None => {
                let (mut function, mut data) = (None, null_mut());
                ffi::h5slab_private_swap_old_handler(&mut function, &mut data);
                let result = calls();
                ffi::h5slab_private_swap_old_handler(&mut function, &mut data);
                result
            }
        }
    }
}
