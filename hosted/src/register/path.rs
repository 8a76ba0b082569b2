//! The function that HDF5 calls to set up, run and free the conversion of one pair of types.

use super::ffi;
use crate::abi::*;
use crate::failure::{Cause, Failure, Result};
use crate::host::callbacks::{UserData, code, verdict};
use crate::host::enter_keeping_errors;
use crate::hosted::datatype::import;
use crate::hosted::error::{quietly, report};
use crate::hosted::id::succeeded;
use core::ffi::{CStr, c_void};
use h5slab_engine::convert::{Conversion, Exception, ExceptionHandler, Hooks, Malloc, Verdict};
use h5slab_engine::datatype::Datatype;
use h5slab_engine::kernel::Simd;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// How many of our conversions the host holds. `H5close` frees them all.
static HELD: AtomicUsize = AtomicUsize::new(0);
static ALL_INSTALLED: AtomicBool = AtomicBool::new(false);

pub fn all_installed() -> bool {
    ALL_INSTALLED.load(SeqCst)
}

pub fn note_all_installed() {
    ALL_INSTALLED.store(true, SeqCst);
}

/// Gives a pair another conversion between the same types.
///
/// # Safety
/// [`convert`] is registered for the pair, and no other thread is in the host.
pub unsafe fn replace(src_type: hid_t, dst_type: hid_t, conversion: Conversion) -> Result<()> {
    let mut data = std::ptr::null_mut();
    // SAFETY: the host points `data` at the path's record, which holds a conversion since its start.
    unsafe {
        let is_found = !ffi::H5Tfind(src_type, dst_type, &mut data).is_null();
        succeeded(if is_found { 0 } else { -1 }, "H5Tfind")?;
        *(*data).private.cast::<Conversion>() = conversion;
    }
    Ok(())
}

/// # Safety
/// Only HDF5 calls it, for a pair of numbers.
pub unsafe extern "C" fn convert(
    src_type: hid_t,
    dst_type: hid_t,
    data: *mut ffi::H5T_cdata_t,
    count: usize,
    stride: usize,
    _background_stride: usize,
    buffer: *mut c_void,
    _background: *mut c_void,
    _dxpl: hid_t,
) -> herr_t {
    const CALL: &CStr = c"h5slab's conversion";
    enter_keeping_errors(CALL, -1, || {
        // SAFETY: HDF5 passes the path's own record, and a buffer as its command needs.
        let outcome = unsafe { obey(data, (src_type, dst_type), buffer.cast(), stride, count) };
        // The call of HDF5 that fails in turn runs the program's error handler.
        Ok(outcome.map_err(|failure| quietly(|| report(CALL, failure))).map_or(-1, |()| 0))
    })
}

/// # Safety
/// `data` is a path's record, whose `private` is null or what this function put there. To convert, `buffer` has room for `count`
/// of the larger type, which are packed if `stride` is 0.
#[inline(always)]
unsafe fn obey(
    data: *mut ffi::H5T_cdata_t,
    (src_type, dst_type): (hid_t, hid_t),
    buffer: *mut u8,
    stride: usize,
    count: usize,
) -> Result<()> {
    // SAFETY: the caller's promise. No reference is kept, as a callback may re-enter HDF5.
    let (command, conversion) = unsafe { ((*data).command, (*data).private.cast::<Conversion>()) };
    match command {
        ffi::H5T_CONV_INIT => {
            let conversion =
                Conversion::new(&import(src_type)?, &import(dst_type)?, Simd::current())?;
            // SAFETY: the caller's promise.
            unsafe {
                (*data).private = Box::into_raw(Box::new(conversion)).cast();
                (*data).need_bkg = ffi::H5T_BKG_NO;
            }
            HELD.fetch_add(1, SeqCst);
        }
        ffi::H5T_CONV_CONV if count > 0 => {
            let hooks = current_hooks(src_type, dst_type)?;
            // SAFETY: the caller's promise, and HDF5 converts only after a successful start.
            unsafe {
                if stride == 0 || count == 1 {
                    (*conversion).run_in_place(buffer, None, count, &hooks)?;
                } else {
                    (*conversion).run_spaced_in_place(buffer, stride, count, &hooks)?;
                }
            }
        }
        ffi::H5T_CONV_FREE if !conversion.is_null() => {
            // SAFETY: it came from `Box::into_raw` above, and the record forgets it.
            unsafe {
                (*data).private = std::ptr::null_mut();
                drop(Box::from_raw(conversion));
            }
            if HELD.fetch_sub(1, SeqCst) == 1 {
                ALL_INSTALLED.store(false, SeqCst);
            }
        }
        _ => {}
    }
    Ok(())
}

/// The exception callback of the HDF5 call in progress. The list that HDF5 passes is no way to it:
/// inside compounds and arrays that is `H5P_DEFAULT`, whatever the program gave.
#[inline]
fn current_hooks(src_type: hid_t, dst_type: hid_t) -> Result<Hooks> {
    let mut found = ffi::H5T_conv_cb_t { function: None, data: std::ptr::null_mut() };
    // SAFETY: a conversion runs inside an HDF5 call, so there is a context to read.
    if unsafe { ffi::H5CX_get_dt_conv_cb(&mut found) } < 0 {
        return Err(Failure::new(Cause::Callback, "HDF5 did not give the exception callback"));
    }
    Ok(match found.function {
        None => Hooks::default(),
        function => {
            let handler = Handler { function, data: UserData(found.data), src_type, dst_type };
            Hooks::new(Some(Box::new(handler)), Box::new(Malloc))
        }
    })
}

/// Needs no ids but HDF5's own, as a number has no parts with other types.
struct Handler {
    function: H5T_conv_except_func_t,
    data: UserData,
    src_type: hid_t,
    dst_type: hid_t,
}

impl ExceptionHandler for Handler {
    fn handle(
        &self,
        exception: Exception,
        (_, src): (&Datatype, &mut [u8]),
        (_, dst): (&Datatype, &mut [u8]),
    ) -> Verdict {
        let Some(function) = self.function else { return Verdict::Unhandled };
        let (src, dst) = (src.as_mut_ptr().cast(), dst.as_mut_ptr().cast());
        // SAFETY: whoever set it vouched for it, and each buffer holds one element.
        verdict(unsafe {
            function(code(exception), self.src_type, self.dst_type, src, dst, self.data.0)
        })
    }
}
