//! The extensions' way to a real libhdf5.

#[cfg(not(preloaded))]
mod calls;
mod closing;
mod conversion;
mod dataset;
mod datatype;
mod dxpl;
mod error;
mod export;
mod ffi;
mod id;
mod lock;
mod nan;
#[cfg(preloaded)]
mod preloaded;
mod reference;
#[cfg(not(preloaded))]
mod register;
mod registered;
mod space;

use crate::abi::hid_t;
use crate::failure::{Failure, Result};
use crate::host::Host;
use crate::host::callbacks::Callbacks;
use core::ffi::CStr;
use h5slab_engine::convert::Conversion;
use h5slab_engine::datatype::Datatype;
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::Layout;
use h5slab_engine::space::{Dataspace, Snapshot};
use id::{Lasting, Owned, succeeded};
use std::borrow::Cow;
use std::ops::Deref;

/// The host whose ids are those of the HDF5 that the library is linked with.
pub(crate) struct Hosted;

impl Host for Hosted {
    #[inline(always)]
    fn begin_call() {
        error::clear();
    }

    fn report(call: &'static CStr, failure: Failure) {
        error::report(call, failure);
    }

    #[cfg(not(preloaded))]
    fn watch_for_close() -> Result<()> {
        closing::watch()
    }

    fn closes() -> u64 {
        closing::closes()
    }

    #[inline]
    fn element_size(datatype: hid_t) -> Result<usize> {
        datatype::size(datatype)
    }

    fn datatype(id: hid_t) -> Result<impl Deref<Target = Datatype>> {
        datatype::import(id).map(Cow::<Datatype>::Owned)
    }

    fn create_type(datatype: &Datatype) -> Result<hid_t> {
        datatype::export(datatype).map(Owned::keep)
    }

    fn close_type(id: hid_t) {
        drop(Owned(id));
    }

    fn create_space(dims: &[u64]) -> Result<hid_t> {
        export::extent(dims).map(Owned::keep)
    }

    fn create_selection(mut space: Dataspace) -> Result<hid_t> {
        export::selection(space.snapshot()?).map(Owned::keep)
    }

    fn copy_space(id: hid_t) -> Result<hid_t> {
        id::check(id, crate::registry::Kind::Dataspace)?;
        succeeded(ffi::H5Scopy(id), "H5Scopy")
    }

    fn close_space(id: hid_t) {
        drop(Owned(id));
    }

    #[inline]
    fn layout(space: hid_t) -> Result<impl Deref<Target = Layout>> {
        space::layout(space).map(Cow::<Layout>::Owned)
    }

    fn described_layout(space: hid_t) -> Result<impl Deref<Target = Layout>> {
        let layout = space::described_layout(space)?;
        layout.check_has_extent()?;
        Ok(Cow::<Layout>::Owned(layout))
    }

    fn selection(space: hid_t) -> Result<Snapshot> {
        space::snapshot(space)
    }

    #[inline]
    fn conversion(src_type: hid_t, dst_type: hid_t, simd: Simd) -> Result<Conversion> {
        conversion::between(src_type, dst_type, simd)
    }

    fn callbacks(dxpl: hid_t) -> Result<Callbacks> {
        dxpl::import(dxpl)
    }

    fn lend_type_id<R>(
        wanted: &Datatype,
        likely: hid_t,
        body: impl FnOnce(hid_t) -> Result<R>,
    ) -> Result<R> {
        if datatype::import(likely).is_ok_and(|found| found == *wanted) {
            return body(likely);
        }
        let lent = Lasting::new(datatype::export(wanted)?)?;
        body(lent.id)
    }
}
