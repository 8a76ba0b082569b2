//! What the extensions need from the library that owns the ids, and the frame of every call.

pub mod callbacks;

use crate::Library;
use crate::abi::hid_t;
use crate::failure::{Cause, Failure, Result};
use callbacks::Callbacks;
use core::ffi::CStr;
use h5slab_engine::convert::Conversion;
use h5slab_engine::counter::{self, Counter};
use h5slab_engine::datatype::Datatype;
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::Layout;
use h5slab_engine::notation;
use h5slab_engine::space::{Dataspace, Snapshot};
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Resolves ids and reports errors.
pub trait Host {
    /// Forgets the calling thread's earlier errors, as every HDF5 call does on entry.
    fn begin_call();

    /// Puts `failure` on the calling thread's error stack.
    fn report(call: &'static CStr, failure: Failure);

    /// Sees to it that the next `H5close` closes the requests and counts in [`Self::closes`], if it
    /// does not close every id of ours.
    fn watch_for_close() -> Result<()> {
        Ok(())
    }

    /// A number that changes when the host starts to give the same ids out again.
    fn closes() -> u64 {
        0
    }

    /// The bytes in one element of a datatype.
    fn element_size(datatype: hid_t) -> Result<usize>;

    /// A datatype as it is now.
    fn datatype(id: hid_t) -> Result<impl Deref<Target = Datatype>>;

    /// Gives a copy of a type an id.
    fn create_type(datatype: &Datatype) -> Result<hid_t>;

    /// Closes a type that this call has made, unless a callback has closed it.
    fn close_type(id: hid_t);

    /// Makes a dataspace with everything selected, or a scalar if there are no `dims`.
    fn create_space(dims: &[u64]) -> Result<hid_t>;

    /// Gives an id to a dataspace that has no offset and no maximum sizes.
    fn create_selection(space: Dataspace) -> Result<hid_t>;

    /// Makes a dataspace with the same extent, selection and offset.
    fn copy_space(id: hid_t) -> Result<hid_t>;

    /// Closes a dataspace that this call has made and will not hand out.
    fn close_space(id: hid_t);

    /// A dataspace's selection as it is now, with its offset. It must lie within the extent.
    fn layout(space: hid_t) -> Result<impl Deref<Target = Layout>>;

    /// [`Self::layout`] for the calls that, like `H5Dread`, need the dataspace to have an extent.
    #[inline(always)]
    fn layout_with_extent(space: hid_t) -> Result<impl Deref<Target = Layout>> {
        let layout = Self::layout(space)?;
        layout.check_has_extent()?;
        Ok(layout)
    }

    /// [`Self::layout_with_extent`] for a call that moves no data, and so cannot afford to list the
    /// runs of a few large blocks.
    fn described_layout(space: hid_t) -> Result<impl Deref<Target = Layout>> {
        Self::layout_with_extent(space)
    }

    /// The same for set operations, which [`Self::layout`] does not allow. It may cost more.
    fn selection(space: hid_t) -> Result<Snapshot>;

    fn conversion(src_type: hid_t, dst_type: hid_t, simd: Simd) -> Result<Conversion>;

    /// Those of a transfer property list that is not `H5P_DEFAULT`.
    fn callbacks(dxpl: hid_t) -> Result<Callbacks>;

    /// Calls `body` with an id for a type: `likely` if that is open and equal, or else one that
    /// lasts as long as the call.
    fn lend_type_id<R>(
        wanted: &Datatype,
        likely: hid_t,
        body: impl FnOnce(hid_t) -> Result<R>,
    ) -> Result<R>;
}

/// Runs the body of the entry point `call`. On an error or a panic, reports it and returns `failed`.
#[inline(always)]
pub fn enter<T>(call: &'static CStr, failed: T, body: impl FnOnce() -> Result<T>) -> T {
    counter::add(Counter::Calls, 1);
    Library::begin_call();
    enter_keeping_errors(call, failed, body)
}

/// [`enter`] for the calls that read the error stack, and so must not clear it. They are not
/// counted.
#[inline(always)]
pub fn enter_keeping_errors<T>(
    call: &'static CStr,
    failed: T,
    body: impl FnOnce() -> Result<T>,
) -> T {
    let _notation = notation::Call::begin();
    let outcome = catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|_| Err(Failure::new(Cause::Internal, "internal error; please report it")));
    outcome.unwrap_or_else(|failure| {
        Library::report(call, failure);
        failed
    })
}
