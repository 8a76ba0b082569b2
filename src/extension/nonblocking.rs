//! Runs of a plan that are started by one call and completed by another.

use super::plan::PLANS;
use crate::Library;
use crate::abi::{herr_t, hid_t, htri_t};
use crate::failure::{Failure, Result};
use crate::host::{Host, enter};
use crate::registry::{Kind, Object, Registry};
use core::ffi::c_void;
use h5slab_engine::plan::{Job, Request, RequestError};

pub(crate) static REQUESTS: Registry<Request> = Registry::new();

impl Object for Request {
    const KIND: Kind = Kind::Request;
    type View = ();

    fn view(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Starts what `H5Dplan_run` does, and returns a request for `h5slab_request_test` or
/// `h5slab_request_wait` to complete. Until then, do not change the source's elements or use the
/// destination's. The plan may be closed meanwhile. If the control `threads` is above 1, the
/// transfer needs no further call to proceed, unless no thread can be had, or it has an exception
/// callback, variable-length data or a conversion by the host: those run only within a test or a
/// wait. `H5close` abandons a request, and after it only a test or wait that is under way can still
/// write. In the child of a `fork`, the parent's requests fail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_plan_start(
    plan: hid_t,
    src_buf: *const c_void,
    dst_buf: *mut c_void,
) -> hid_t {
    enter(c"h5slab_plan_start", -1, || {
        let shifted = PLANS.view(plan)?.clone();
        let (src, dst) =
            shifted.buffers((src_buf, dst_buf), shifted.unshifted.transfer().count())?;
        Library::watch_for_close()?;
        // A start may move data at once, so nothing is left to fail after it.
        let vacancy = REQUESTS.reserve()?;
        // SAFETY: the caller's buffers hold the plan's two sides until the request ends.
        Ok(vacancy.fill(unsafe { Request::start(shifted.unshifted, src, dst)? }))
    })
}

/// Returns 1 if a request is complete, 0 if it is not yet, and a negative value if it has failed.
/// Unless another thread is moving the data, each call moves up to 256 KiB, and at least one
/// element. Completion or failure closes the id. A call from the request's own callback is refused,
/// and leaves the request as it was.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_request_test(request: hid_t) -> htri_t {
    enter(c"h5slab_request_test", -1, || drive(request, Job::test).map(htri_t::from))
}

/// Completes a request, and closes the id whether the transfer succeeds or fails. A call from the
/// request's own callback is refused, and leaves the request as it was.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_request_wait(request: hid_t) -> herr_t {
    enter(c"h5slab_request_wait", -1, || drive(request, |job| job.wait().map(|()| true)).map(|_| 0))
}

/// Runs `action` without the id's lock, since a callback may call the library.
fn drive(
    request: hid_t,
    action: fn(&Job) -> std::result::Result<bool, RequestError>,
) -> Result<bool> {
    let job = REQUESTS.inspect(request, |request| Ok(request.job()))?;
    let outcome = action(&job);
    if !matches!(outcome, Ok(false) | Err(RequestError::Reentered)) {
        // Another thread, or a callback, may have closed it first.
        _ = REQUESTS.release(request);
    }
    Ok(outcome?)
}

impl From<RequestError> for Failure {
    #[cold]
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::Transfer(error) => error.into(),
            _ => Self::bad_value(error),
        }
    }
}
