//! What runs when a call fails. Each stack has its own handler, which prints until it is changed.

use super::{H5Eprint1, H5Eprint2, stack};
use crate::abi::{H5E_DEFAULT, H5E_auto1_t, H5E_auto2_t, herr_t, hid_t};
use crate::argument::write_optional;
use crate::failure::Failure;
use crate::host::callbacks::UserData;
use crate::host::enter_keeping_errors;
use core::ffi::{c_uint, c_void};
use libc::FILE;
use std::mem::transmute;

/// A function of the generation of the `H5Eset_auto` that set it.
#[derive(Clone, Copy)]
pub(super) enum Handler {
    V1(H5E_auto1_t),
    V2(H5E_auto2_t),
}

/// The printing functions as handlers, which is how programs name them. Their data is the stream.
// SAFETY: the signatures differ only in what a pointer points to.
const PRINT1: H5E_auto1_t =
    unsafe { transmute::<unsafe extern "C" fn(*mut FILE) -> herr_t, _>(H5Eprint1) };
// SAFETY: as above.
const PRINT2: H5E_auto2_t =
    unsafe { transmute::<unsafe extern "C" fn(hid_t, *mut FILE) -> herr_t, _>(H5Eprint2) };

impl Handler {
    pub const DEFAULT: Self = Self::V2(PRINT2);

    /// The default belongs to both generations, whichever has set it.
    #[expect(unpredictable_function_pointer_comparisons, reason = "an export has one address")]
    fn is_default(self) -> bool {
        match self {
            Self::V1(handler) => handler == PRINT1,
            Self::V2(handler) => handler == PRINT2,
        }
    }
}

pub(super) fn run() {
    let (handler, UserData(data)) = stack::with_current(|stack| stack.handler);
    // SAFETY: whoever set the handler vouched for it and its data.
    unsafe {
        match handler {
            Handler::V1(Some(handler)) => handler(data),
            Handler::V2(Some(handler)) => handler(H5E_DEFAULT, data),
            Handler::V1(None) | Handler::V2(None) => 0,
        }
    };
}

fn set_by(setter: &str) -> Failure {
    Failure::bad_value(format_args!("the handler was set by {setter}, so it has another type"))
}

/// Makes `func` run, with `client_data`, when a call fails in this thread. Null runs nothing.
/// A stack other than `H5E_DEFAULT` only keeps them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eset_auto2(
    estack_id: hid_t,
    func: H5E_auto2_t,
    client_data: *mut c_void,
) -> herr_t {
    enter_keeping_errors(c"H5Eset_auto2", -1, || {
        stack::with(estack_id, |stack| stack.handler = (Handler::V2(func), UserData(client_data)))?;
        Ok(0)
    })
}

/// Gives a stack's handler and its data. Either pointer may be null. It fails for a handler that
/// `H5Eset_auto1` has set, unless that is the default, `H5Eprint1`, which it gives as `H5Eprint2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eget_auto2(
    estack_id: hid_t,
    func: *mut H5E_auto2_t,
    client_data: *mut *mut c_void,
) -> herr_t {
    enter_keeping_errors(c"H5Eget_auto2", -1, || {
        let (handler, UserData(data)) = stack::with(estack_id, |stack| stack.handler)?;
        let handler: H5E_auto2_t = match handler {
            _ if handler.is_default() => PRINT2,
            Handler::V1(_) => return Err(set_by("H5Eset_auto1")),
            Handler::V2(handler) => handler,
        };
        // SAFETY: each pointer is null or has room for one value.
        unsafe {
            write_optional(func, [handler]);
            write_optional(client_data, [data]);
        }
        Ok(0)
    })
}

/// The older form of `H5Eset_auto2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eset_auto1(func: H5E_auto1_t, client_data: *mut c_void) -> herr_t {
    stack::with_current(|stack| stack.handler = (Handler::V1(func), UserData(client_data)));
    0
}

/// The older form of `H5Eget_auto2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eget_auto1(
    func: *mut H5E_auto1_t,
    client_data: *mut *mut c_void,
) -> herr_t {
    enter_keeping_errors(c"H5Eget_auto1", -1, || {
        let (handler, UserData(data)) = stack::with_current(|stack| stack.handler);
        let handler: H5E_auto1_t = match handler {
            _ if handler.is_default() => PRINT1,
            Handler::V1(handler) => handler,
            Handler::V2(_) => return Err(set_by("H5Eset_auto2")),
        };
        // SAFETY: each pointer is null or has room for one value.
        unsafe {
            write_optional(func, [handler]);
            write_optional(client_data, [data]);
        }
        Ok(0)
    })
}

/// Sets `*is_stack`, unless it is null, to 0 if `H5Eset_auto1` set the handler and to 1 otherwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eauto_is_v2(err_stack: hid_t, is_stack: *mut c_uint) -> herr_t {
    enter_keeping_errors(c"H5Eauto_is_v2", -1, || {
        let is_v2 = stack::with(err_stack, |stack| !matches!(stack.handler.0, Handler::V1(_)))?;
        // SAFETY: the pointer is null or has room for one value.
        unsafe { write_optional(is_stack, [is_v2.into()]) };
        Ok(0)
    })
}
