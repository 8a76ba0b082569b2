//! The calls on control variables.

use super::{Output, Refusal, answer, at, introduce, look_up, write_strings};
use crate::argument;
use crate::extension::abi::H5SLAB_ERR_INVALID_VALUE;
use core::ffi::{c_char, c_int};
use h5slab_engine::control::{self, Refused};

impl From<Refused> for Refusal {
    fn from(refused: Refused) -> Self {
        Self::new(H5SLAB_ERR_INVALID_VALUE, refused)
    }
}

/// Gives the number of control variables, whose indices run from 0. The number may grow while the
/// program runs; an index never changes. Every `h5slab_cvar_` and `h5slab_pvar_` call returns
/// `H5SLAB_SUCCESS`, or else an `H5SLAB_ERR_` code and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_cvar_get_num(num: *mut c_int) -> c_int {
    answer(c"h5slab_cvar_get_num", || {
        // SAFETY: the caller vouches for the output.
        Ok(unsafe { argument::write(num, control::ALL.len() as c_int, "num") }?)
    })
}

/// Finds a control by name. An unknown name gives `H5SLAB_ERR_INVALID_NAME`, and prints nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_cvar_get_index(name: *const c_char, index: *mut c_int) -> c_int {
    let names = control::ALL.iter().map(|control| control.name);
    // SAFETY: the caller vouches for the string and the output.
    answer(c"h5slab_cvar_get_index", || unsafe { look_up(names, name, index) })
}

/// Gives a control's name, what it does, and the least and greatest value that it accepts. Any
/// output may be null. A buffer that is too small is refused; `H5SLAB_VAR_TEXT_SIZE` is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_cvar_get_info(
    index: c_int,
    name: *mut c_char,
    name_size: usize,
    description: *mut c_char,
    description_size: usize,
    least: *mut i64,
    greatest: *mut i64,
) -> c_int {
    answer(c"h5slab_cvar_get_info", || {
        let control = at(control::ALL, index)?;
        let bounds = control.accepts.bounds();
        // SAFETY: the caller vouches for the outputs.
        unsafe {
            introduce(
                (control.name, name, name_size),
                (control.description, description, description_size),
            )?;
            argument::write_optional(least, [bounds.0.cast_signed()]);
            argument::write_optional(greatest, [bounds.1.cast_signed()]);
        }
        Ok(())
    })
}

/// Gives the value of a control that is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_cvar_read(index: c_int, value: *mut i64) -> c_int {
    answer(c"h5slab_cvar_read", || {
        let current = at(control::ALL, index)?.get().cast_signed();
        // SAFETY: the caller vouches for the output.
        Ok(unsafe { argument::write(value, current, "value") }?)
    })
}

/// Sets a control, for all threads. A value that it does not accept gives
/// `H5SLAB_ERR_INVALID_VALUE`.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_cvar_write(index: c_int, value: i64) -> c_int {
    answer(c"h5slab_cvar_write", || Ok(at(control::ALL, index)?.set(value)?))
}

/// `h5slab_cvar_read` as a string: the value's word, such as "avx2", or else its decimal digits.
/// A buffer that is too small is refused; `H5SLAB_VAR_TEXT_SIZE` is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_cvar_read_text(
    index: c_int,
    text: *mut c_char,
    size: usize,
) -> c_int {
    answer(c"h5slab_cvar_read_text", || {
        let current = at(control::ALL, index)?.text();
        argument::buffer(text, "text")?;
        // SAFETY: the caller's buffer has `size` bytes.
        unsafe { write_strings(&[Output { argument: "text", text: &current, buffer: text, size }]) }
    })
}

/// `h5slab_cvar_write` from a string, spelt as in the control's environment variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_cvar_write_text(index: c_int, text: *const c_char) -> c_int {
    answer(c"h5slab_cvar_write_text", || {
        let control = at(control::ALL, index)?;
        // SAFETY: the caller vouches for the string.
        let text = unsafe { argument::string(text, "text")? };
        Ok(control.set_text(&crate::failure::excerpt(text))?)
    })
}
