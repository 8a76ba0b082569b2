//! Control and performance variables, after MPI's tool interface.
//!
//! A tool runs between a program's own calls, so these calls are not counted, and leave the error
//! stack alone unless they have something to put on it.

pub mod control;
pub mod performance;

use super::abi::{
    H5SLAB_ERR_INVALID, H5SLAB_ERR_INVALID_INDEX, H5SLAB_ERR_INVALID_NAME, H5SLAB_SUCCESS,
};
use crate::failure::Failure;
use crate::host::{Host, enter_keeping_errors};
use crate::{Library, argument};
use core::ffi::{CStr, c_char, c_int};
use std::fmt::Display;

/// An error code, and what goes on the error stack with it.
struct Refusal(c_int, Option<Failure>);

type Answer<T = ()> = Result<T, Refusal>;

impl Refusal {
    fn new(code: c_int, message: impl Display) -> Self {
        Self(code, Some(Failure::bad_value(message)))
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        Self(H5SLAB_ERR_INVALID, Some(failure))
    }
}

/// Runs the body of the entry point `call`, and returns its code.
fn answer(call: &'static CStr, body: impl FnOnce() -> Answer) -> c_int {
    enter_keeping_errors(call, H5SLAB_ERR_INVALID, || {
        let Err(Refusal(code, failure)) = body() else { return Ok(H5SLAB_SUCCESS) };
        if let Some(failure) = failure {
            Library::begin_call();
            Library::report(call, failure);
        }
        Ok(code)
    })
}

fn at<T: Copy>(variables: &[T], index: c_int) -> Answer<T> {
    let found = usize::try_from(index).ok().and_then(|index| variables.get(index));
    found.copied().ok_or_else(|| {
        let last = variables.len() - 1;
        Refusal::new(H5SLAB_ERR_INVALID_INDEX, format_args!("index {index} is not in 0 to {last}"))
    })
}

/// Writes the position of `name` among `names` to `index`.
///
/// # Safety
/// `name` is null or a string, and `index` is null or has room for an `int`.
unsafe fn look_up(
    mut names: impl Iterator<Item = &'static str>,
    name: *const c_char,
    index: *mut c_int,
) -> Answer {
    argument::buffer(index, "index")?;
    // SAFETY: the caller vouches for the string.
    let name = unsafe { argument::string(name, "name")? }.to_bytes();
    let position = names.position(|known| known.as_bytes() == name);
    // Tools probe for names, so an unknown one is an answer and not a fault.
    let position = position.ok_or(Refusal(H5SLAB_ERR_INVALID_NAME, None))?;
    // SAFETY: it is not null, and the caller vouches for the room.
    unsafe { index.write(position as c_int) };
    Ok(())
}

/// A string, and the caller's buffer for it.
struct Output<'a> {
    argument: &'static str,
    text: &'a str,
    buffer: *mut c_char,
    size: usize,
}

/// Writes the strings whose buffers are not null: all of them, or none if one does not fit.
///
/// # Safety
/// Each buffer is null or has as many bytes as its size says.
unsafe fn write_strings(outputs: &[Output<'_>]) -> Answer {
    let wanted = || outputs.iter().filter(|output| !output.buffer.is_null());
    if let Some(Output { argument, text, size, .. }) =
        wanted().find(|output| output.size <= output.text.len())
    {
        let needed = text.len() + 1;
        let message = format_args!("{argument} has {size} bytes, but needs {needed}");
        return Err(Refusal::new(H5SLAB_ERR_INVALID, message));
    }
    for Output { text, buffer, .. } in wanted() {
        // SAFETY: the buffer is larger than the text.
        unsafe { argument::write_optional(buffer.cast::<u8>(), text.bytes().chain([0])) };
    }
    Ok(())
}

/// The part of `get_info` that both kinds of variable have.
///
/// # Safety
/// As for [`write_strings`].
unsafe fn introduce(
    name: (&str, *mut c_char, usize),
    description: (&str, *mut c_char, usize),
) -> Answer {
    let outputs = [("name", name), ("description", description)]
        .map(|(argument, (text, buffer, size))| Output { argument, text, buffer, size });
    // SAFETY: the same contract.
    unsafe { write_strings(&outputs) }
}
