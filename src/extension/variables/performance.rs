//! The calls on performance variables.

use super::{Refusal, answer, at, introduce, look_up};
use crate::argument;
use crate::extension::abi::{
    H5SLAB_ERR_NO_RESET, H5SLAB_PVAR_CLASS_COUNTER, H5SLAB_PVAR_CLASS_LEVEL,
};
use core::ffi::{c_char, c_int};
use h5slab_engine::counter::{self, Class, Counter};

/// Gives the number of performance variables, whose indices run from 0. The number may grow while
/// the program runs; an index never changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_pvar_get_num(num: *mut c_int) -> c_int {
    answer(c"h5slab_pvar_get_num", || {
        // SAFETY: the caller vouches for the output.
        Ok(unsafe { argument::write(num, Counter::ALL.len() as c_int, "num") }?)
    })
}

/// Finds a performance variable by name. An unknown name gives `H5SLAB_ERR_INVALID_NAME`, and
/// prints nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_pvar_get_index(name: *const c_char, index: *mut c_int) -> c_int {
    let names = Counter::ALL.iter().map(|counter| counter.info().name);
    // SAFETY: the caller vouches for the string and the output.
    answer(c"h5slab_pvar_get_index", || unsafe { look_up(names, name, index) })
}

/// Gives a performance variable's name, what it counts, and its `H5SLAB_PVAR_CLASS_`. Any output
/// may be null. A buffer that is too small is refused; `H5SLAB_VAR_TEXT_SIZE` is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_pvar_get_info(
    index: c_int,
    name: *mut c_char,
    name_size: usize,
    description: *mut c_char,
    description_size: usize,
    var_class: *mut c_int,
) -> c_int {
    answer(c"h5slab_pvar_get_info", || {
        let info = at(Counter::ALL, index)?.info();
        let class = match info.class {
            Class::Total => H5SLAB_PVAR_CLASS_COUNTER,
            Class::Level => H5SLAB_PVAR_CLASS_LEVEL,
        };
        // SAFETY: the caller vouches for the outputs.
        unsafe {
            introduce(
                (info.name, name, name_size),
                (info.description, description, description_size),
            )?;
            argument::write_optional(var_class, [class]);
        }
        Ok(())
    })
}

/// Gives a performance variable's value over all threads, those that have ended included. Calls
/// that other threads are making at the time may be counted in part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_pvar_read(index: c_int, value: *mut i64) -> c_int {
    answer(c"h5slab_pvar_read", || {
        let count = counter::read(at(Counter::ALL, index)?);
        // SAFETY: the caller vouches for the output.
        Ok(unsafe { argument::write(value, count, "value") }?)
    })
}

/// Starts a counter again from zero, for all threads. A level gives `H5SLAB_ERR_NO_RESET`.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_pvar_reset(index: c_int) -> c_int {
    answer(c"h5slab_pvar_reset", || {
        counter::reset(at(Counter::ALL, index)?)
            .map_err(|error| Refusal::new(H5SLAB_ERR_NO_RESET, error))
    })
}
