//! Several calls of the host as one step.

use super::ffi::{self, predefined};
use super::id::{Owned, succeeded};
use crate::abi::{H5S_SCALAR, herr_t, hid_t, hsize_t};
use crate::failure::Result;
use core::ffi::{c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Runs `calls` while no other thread is in the host. A thread-safe HDF5 keeps its lock during a
/// callback, and any other leaves it to the program to make one call at a time.
pub fn exclusively<R>(calls: impl FnOnce() -> Result<R>) -> Result<R> {
    unsafe extern "C" fn visit(
        _: *mut c_void,
        _: hid_t,
        _: c_uint,
        _: *const hsize_t,
        work: *mut c_void,
    ) -> herr_t {
        // SAFETY: it is the `work` below, which nothing else uses meanwhile.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() };
        0
    }

    let (mut calls, mut outcome) = (Some(calls), None);
    let mut work: &mut dyn FnMut() =
        &mut || outcome = calls.take().map(|calls| catch_unwind(AssertUnwindSafe(calls)));
    let (scalar, mut element) = (Owned::new(ffi::H5Screate(H5S_SCALAR), "H5Screate")?, 0u8);
    let (element, byte) = ((&raw mut element).cast(), predefined!(H5T_NATIVE_UCHAR_g));
    // SAFETY: the buffer is one element of that type, and `visit` takes such data.
    let status =
        unsafe { ffi::H5Diterate(element, byte, scalar.0, Some(visit), (&raw mut work).cast()) };
    succeeded(status, "H5Diterate")?;
    outcome.expect("a scalar has one element").unwrap_or_else(|panic| resume_unwind(panic))
}
