//! Starting and stopping the library, and its version.

use crate::abi::{H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, H5_atclose_func_t, herr_t};
use crate::argument::{self, write, write_optional};
use crate::failure::Failure;
use crate::host::callbacks::UserData;
use crate::host::{enter, enter_keeping_errors};
use crate::registry::{self, AT_CLOSE};
use core::ffi::{c_int, c_uint, c_void};
use h5slab_engine::memory::TryGrow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Before this release of HDF5, `hid_t` had 32 bits.
const OLDEST_HEADERS: (c_uint, c_uint) = (1, 10);

/// How many threads are running the functions of `AT_CLOSE`.
static TERMINATING: AtomicUsize = AtomicUsize::new(0);
/// Whether `at_exit` is yet to run.
static HOOKED: AtomicBool = AtomicBool::new(false);
static NOTHING_AT_EXIT: AtomicBool = AtomicBool::new(false);

/// Always true, because the library needs no start. HDF5's macros read it.
#[unsafe(no_mangle)]
pub static mut H5_libinit_g: bool = true;

/// Always false, because the library works until the process ends. HDF5's macros read it.
#[unsafe(no_mangle)]
pub static mut H5_libterm_g: bool = false;

/// Does nothing: the library needs no start.
#[unsafe(no_mangle)]
pub extern "C" fn H5open() -> herr_t {
    0
}

/// Runs what `H5atclose` has registered, then closes every open id, plans too. Predefined ids stay
/// valid, and the library stays usable.
#[unsafe(no_mangle)]
pub extern "C" fn H5close() -> herr_t {
    enter(c"H5close", -1, || {
        run_at_close();
        registry::close_all();
        Ok(0)
    })
}

fn run_at_close() {
    let functions = std::mem::take(&mut *AT_CLOSE.lock());
    TERMINATING.fetch_add(1, Relaxed);
    for (function, UserData(context)) in functions.into_iter().rev() {
        // SAFETY: whoever registered it vouched for it and its context.
        unsafe { function(context) };
    }
    TERMINATING.fetch_sub(1, Relaxed);
}

extern "C" fn at_exit() {
    // A later exit handler may register more, and they need a new hook.
    HOOKED.store(false, Relaxed);
    if !NOTHING_AT_EXIT.load(Relaxed) {
        run_at_close();
    }
}

/// Makes `func` run once, with `ctx`, at the next `H5close` or else at exit. The latest runs first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5atclose(func: H5_atclose_func_t, ctx: *mut c_void) -> herr_t {
    enter(c"H5atclose", -1, || {
        let func = func.ok_or_else(|| argument::null("func"))?;
        if !HOOKED.swap(true, Relaxed) {
            // SAFETY: `at_exit` may run at any time.
            unsafe { libc::atexit(at_exit) };
        }
        AT_CLOSE.lock().try_push((func, UserData(ctx)))?;
        Ok(0)
    })
}

/// Keeps what `H5atclose` registers from running at exit. A second call returns a negative value.
#[unsafe(no_mangle)]
pub extern "C" fn H5dont_atexit() -> herr_t {
    if NOTHING_AT_EXIT.swap(true, Relaxed) { -1 } else { 0 }
}

/// Tells whether the functions that `H5atclose` registered are running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5is_library_terminating(is_terminating: *mut bool) -> herr_t {
    enter_keeping_errors(c"H5is_library_terminating", -1, || {
        // SAFETY: the pointer is null or has room for one value.
        unsafe { write(is_terminating, TERMINATING.load(Relaxed) > 0, "is_terminating") }
            .map(|()| 0)
    })
}

/// Sets `*is_ts` to true: any thread may make any call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5is_library_threadsafe(is_ts: *mut bool) -> herr_t {
    enter_keeping_errors(c"H5is_library_threadsafe", -1, || {
        // SAFETY: the pointer is null or has room for one value.
        unsafe { write(is_ts, true, "is_ts") }.map(|()| 0)
    })
}

/// Has nothing to do, because the library keeps no free lists.
#[unsafe(no_mangle)]
pub extern "C" fn H5garbage_collect() -> herr_t {
    enter(c"H5garbage_collect", -1, || Ok(0))
}

/// Accepts any limits, because the library keeps no free lists.
#[unsafe(no_mangle)]
pub extern "C" fn H5set_free_list_limits(
    reg_global_lim: c_int,
    reg_list_lim: c_int,
    arr_global_lim: c_int,
    arr_list_lim: c_int,
    blk_global_lim: c_int,
    blk_list_lim: c_int,
) -> herr_t {
    let _ =
        [reg_global_lim, reg_list_lim, arr_global_lim, arr_list_lim, blk_global_lim, blk_list_lim];
    enter(c"H5set_free_list_limits", -1, || Ok(0))
}

/// Gives sizes of 0, because the library keeps no free lists. Any of the pointers may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5get_free_list_sizes(
    reg_size: *mut usize,
    arr_size: *mut usize,
    blk_size: *mut usize,
    fac_size: *mut usize,
) -> herr_t {
    enter(c"H5get_free_list_sizes", -1, || {
        for size in [reg_size, arr_size, blk_size, fac_size] {
            // SAFETY: each pointer is null or has room for one value.
            unsafe { write_optional(size, [0]) };
        }
        Ok(0)
    })
}

/// Gives the version of HDF5 that the library answers as. Any of the pointers may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5get_libversion(
    majnum: *mut c_uint,
    minnum: *mut c_uint,
    relnum: *mut c_uint,
) -> herr_t {
    enter(c"H5get_libversion", -1, || {
        // SAFETY: each pointer is null or has room for one number.
        unsafe {
            write_optional(majnum, [H5_VERS_MAJOR]);
            write_optional(minnum, [H5_VERS_MINOR]);
            write_optional(relnum, [H5_VERS_RELEASE]);
        }
        Ok(0)
    })
}

/// Fails for a version of HDF5 whose headers do not fit the library: one before 1.10 or after 2.x.
#[unsafe(no_mangle)]
pub extern "C" fn H5check_version(majnum: c_uint, minnum: c_uint, relnum: c_uint) -> herr_t {
    enter_keeping_errors(c"H5check_version", -1, || {
        if (majnum, minnum) >= OLDEST_HEADERS && majnum <= H5_VERS_MAJOR {
            return Ok(0);
        }
        let (major, minor) = OLDEST_HEADERS;
        Err(Failure::bad_value(format_args!(
            "the program was compiled for HDF5 {majnum}.{minnum}.{relnum}, \
             but only {major}.{minor} to {H5_VERS_MAJOR}.x fit this library"
        )))
    })
}
