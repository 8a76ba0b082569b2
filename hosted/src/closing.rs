//! Learns of `H5close`, after which the host gives out the same ids again.

use super::ffi::{self, predefined};
use super::id::{Owned, succeeded};
use crate::abi::herr_t;
use crate::failure::Result;
use core::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static CLOSES: AtomicU64 = AtomicU64::new(0);

/// How often the host has closed while it was watched. Its ids are void once that changes.
pub fn closes() -> u64 {
    CLOSES.load(Relaxed)
}

/// Sees to it that the host's next closing is counted, and abandons the requests. The preload keeps
/// no plan from one call to the next.
#[cfg(not(preloaded))]
pub fn watch() -> Result<()> {
    use std::sync::atomic::AtomicBool;
    static ASKED: AtomicBool = AtomicBool::new(false);
    // Threads that race here all ask, which does no harm.
    if !ASKED.load(Relaxed) {
        at_close(|| {
            ASKED.store(false, Relaxed);
            crate::extension::nonblocking::REQUESTS.close_where(|_| true);
            CLOSES.fetch_add(1, Relaxed);
        })?;
        ASKED.store(true, Relaxed);
    }
    Ok(())
}

type Action = Box<dyn FnOnce() + Send>;

/// Runs `action` when the host next closes. HDF5 1.12 has no `H5atclose`, but every release closes
/// the property lists that are left open.
pub fn at_close(action: impl FnOnce() + Send + 'static) -> Result<()> {
    unsafe extern "C" fn closed(_: *const c_char, _: usize, value: *mut c_void) -> herr_t {
        // SAFETY: the value is the pointer below. Nobody can copy the list, so this runs once.
        let action = unsafe { Box::from_raw(value.cast::<*mut Action>().read_unaligned()) };
        catch_unwind(AssertUnwindSafe(action)).map_or(-1, |()| 0)
    }

    let list = Owned::new(ffi::H5Pcreate(predefined!(H5P_CLS_DATASET_XFER_ID_g)), "H5Pcreate")?;
    let mut action = Box::into_raw(Box::new(Box::new(action) as Action));
    let (name, size, value) = (c"h5slab".as_ptr(), size_of_val(&action), (&raw mut action).cast());
    // SAFETY: the host copies the name and the value, and this library is never unloaded. If it
    // fails, the box is still ours.
    unsafe {
        let status =
            ffi::H5Pinsert2(list.0, name, size, value, None, None, None, None, None, closed);
        succeeded(status, "H5Pinsert2").inspect_err(|_| drop(Box::from_raw(action)))?;
    }
    std::mem::forget(list);
    Ok(())
}
