//! What runs when a call fails. Each stack has its own handler, which prints until it is changed.

use super::{H5Eprint1, H5Eprint2, stack};
use crate::abi::{H5E_DEFAULT, H5E_auto1_t, H5E_auto2_t, herr_t, hid_t};
use crate::argument::write_optional;
use crate::callbacks::UserData;
use crate::failure::Failure;
use crate::host::enter_keeping_errors;
use core::ffi::{c_uint, c_void};

#[derive(Clone, Copy)]
pub(super) enum Handler {
    /// The first handler, which both forms of `H5Eget_auto` can return.
    Print,
    V1(H5E_auto1_t),
    V2(H5E_auto2_t),
}

unsafe extern "C" fn print1(stream: *mut c_void) -> herr_t {
    // SAFETY: the data of a printing handler is null or an open stream.
    unsafe { H5Eprint1(stream.cast()) }
}

unsafe extern "C" fn print2(stack: hid_t, stream: *mut c_void) -> herr_t {
    // SAFETY: as in `print1`.
    unsafe { H5Eprint2(stack, stream.cast()) }
}

pub(super) fn run() {
    let (handler, UserData(data)) = stack::with_current(|stack| stack.handler);
    // SAFETY: whoever set the handler vouched for it and its data.
    unsafe {
        match handler {
            Handler::Print => print2(H5E_DEFAULT, data),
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
    enter_keeping_errors("H5Eset_auto2", -1, || {
        stack::with(estack_id, |stack| stack.handler = (Handler::V2(func), UserData(client_data)))?;
        Ok(0)
    })
}

/// Gives a stack's handler and its data. Either pointer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eget_auto2(
    estack_id: hid_t,
    func: *mut H5E_auto2_t,
    client_data: *mut *mut c_void,
) -> herr_t {
    enter_keeping_errors("H5Eget_auto2", -1, || {
        let (handler, UserData(data)) = stack::with(estack_id, |stack| stack.handler)?;
        let handler: H5E_auto2_t = match handler {
            Handler::Print => Some(print2),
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
    enter_keeping_errors("H5Eget_auto1", -1, || {
        let (handler, UserData(data)) = stack::with_current(|stack| stack.handler);
        let handler: H5E_auto1_t = match handler {
            Handler::Print => Some(print1),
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
    enter_keeping_errors("H5Eauto_is_v2", -1, || {
        let is_v2 = stack::with(err_stack, |stack| !matches!(stack.handler.0, Handler::V1(_)))?;
        // SAFETY: the pointer is null or has room for one value.
        unsafe { write_optional(is_stack, [is_v2.into()]) };
        Ok(0)
    })
}
