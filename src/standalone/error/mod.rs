//! The error stack, and the H5E calls that read it.

pub mod codes;
pub mod handler;
pub mod push;
mod record;
mod stack;
pub mod stacks;
mod text;
#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64"))]
mod variadic;

pub(super) use stack::clear;

use crate::abi::{H5E_DEFAULT, H5E_WALK_DOWNWARD, H5E_direction_t, H5E_walk1_t, H5E_walk2_t};
use crate::abi::{herr_t, hid_t};
use crate::failure::{Failure, check_callback};
use crate::host::enter_keeping_errors;
use core::ffi::{CStr, c_void};
use h5slab_engine::process::write_to_stderr;
use libc::{FILE, ssize_t};
use record::Record;
use std::io::{self, BufWriter, Write};

/// Puts `failure` on this thread's stack and runs its handler.
#[cold]
pub(super) fn report(call: &'static CStr, failure: Failure) {
    let record = Record::of_failure(call, &failure);
    stack::with_current(|stack| stack.push_latest(record));
    handler::run();
}

/// Forgets the errors on a stack.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eclear2(err_stack: hid_t) -> herr_t {
    enter_keeping_errors(c"H5Eclear2", -1, || {
        stack::with(err_stack, |stack| stack.records.clear()).map(|()| 0)
    })
}

/// `H5Eclear2` for this thread's stack.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eclear1() -> herr_t {
    H5Eclear2(H5E_DEFAULT)
}

/// Forgets the latest `count` errors on a stack, or all if it has fewer.
#[unsafe(no_mangle)]
pub extern "C" fn H5Epop(err_stack: hid_t, count: usize) -> herr_t {
    enter_keeping_errors(c"H5Epop", -1, || {
        stack::with(err_stack, |stack| {
            stack.records.truncate(stack.records.len().saturating_sub(count));
            0
        })
    })
}

/// Counts the errors on a stack.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eget_num(error_stack_id: hid_t) -> ssize_t {
    enter_keeping_errors(c"H5Eget_num", -1, || {
        stack::with(error_stack_id, |stack| stack.records.len().cast_signed())
    })
}

/// Prints a stack to the open `stream`, or to standard error if that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eprint2(err_stack: hid_t, stream: *mut FILE) -> herr_t {
    enter_keeping_errors(c"H5Eprint2", -1, || {
        let records = stack::with(err_stack, |stack| stack.records.clone())?;
        // All but a long stack goes out in one write, so that those of two threads do not mix.
        record::print(&records, &mut BufWriter::with_capacity(PRINTED_AT_ONCE, Stream(stream)));
        Ok(0)
    })
}

const PRINTED_AT_ONCE: usize = 4096;

/// An open stream, or null for standard error.
struct Stream(*mut FILE);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.is_null() {
            write_to_stderr(bytes);
            return Ok(bytes.len());
        }
        // SAFETY: the caller of `H5Eprint2` vouches for the stream.
        Ok(unsafe { libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), self.0) })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `H5Eprint2` for this thread's stack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eprint1(stream: *mut FILE) -> herr_t {
    // SAFETY: the same contract.
    unsafe { H5Eprint2(H5E_DEFAULT, stream) }
}

/// Calls `func` for each error that is on a stack now. A positive return stops the walk and is
/// returned; a negative one is also an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Ewalk2(
    err_stack: hid_t,
    direction: H5E_direction_t,
    func: H5E_walk2_t,
    client_data: *mut c_void,
) -> herr_t {
    walk(c"H5Ewalk2", err_stack, direction, &|n, record| {
        // SAFETY: the caller vouches for `func`, and the record outlives the call.
        func.map_or(0, |func| unsafe { func(n.into(), &record.for_c(), client_data) })
    })
}

/// The older form of `H5Ewalk2`, for this thread's stack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Ewalk1(
    direction: H5E_direction_t,
    func: H5E_walk1_t,
    client_data: *mut c_void,
) -> herr_t {
    walk(c"H5Ewalk1", H5E_DEFAULT, direction, &|n, record| {
        // SAFETY: as in `H5Ewalk2`.
        func.map_or(0, |func| unsafe { func(n.into(), &mut record.for_older_c(), client_data) })
    })
}

fn walk(
    call: &'static CStr,
    id: hid_t,
    direction: H5E_direction_t,
    visit: &dyn Fn(u8, &Record) -> herr_t,
) -> herr_t {
    enter_keeping_errors(call, -1, || {
        let mut records = stack::with(id, |stack| stack.records.clone())?;
        // HDF5 takes any other value for upward.
        if direction == H5E_WALK_DOWNWARD {
            records.reverse();
        }
        let mut statuses = (0..).zip(&records).map(|(n, record)| visit(n, record));
        let status = statuses.find(|&status| status != 0).unwrap_or(0);
        if let Err(failure) = check_callback(status) {
            report(call, failure);
        }
        Ok(status)
    })
}
