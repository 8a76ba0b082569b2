//! HDF5's own names, for programs that do without libhdf5.

pub mod buffer;
pub mod datatype;
mod encoded;
pub mod error;
pub mod identifier;
pub mod library;
pub mod memory;
pub mod property;
#[cfg(target_os = "linux")]
mod rival;
pub mod space;

use crate::abi::hid_t;
use crate::failure::{Failure, Result};
use crate::host::Host;
use crate::host::callbacks::Callbacks;
use crate::registry;
use core::ffi::CStr;
use h5slab_engine::convert::Conversion;
use h5slab_engine::datatype::Datatype;
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::Layout;
use h5slab_engine::space::{Dataspace, Extent, ExtentClass, Snapshot};
use property::transfer::Transfer;
use std::ops::Deref;

/// The host whose ids are this library's own.
pub(crate) struct Standalone;

impl Host for Standalone {
    #[inline(always)]
    fn begin_call() {
        error::clear();
    }

    fn report(call: &'static CStr, failure: Failure) {
        #[cfg(target_os = "linux")]
        rival::keep_in_static_programs();
        error::report(call, failure);
    }

    #[inline(always)]
    fn element_size(datatype: hid_t) -> Result<usize> {
        Ok(datatype::resolve(datatype)?.size())
    }

    #[inline(always)]
    fn datatype(id: hid_t) -> Result<impl Deref<Target = Datatype>> {
        datatype::resolve(id)
    }

    fn create_type(datatype: &Datatype) -> Result<hid_t> {
        datatype::register(datatype.clone())
    }

    fn close_type(id: hid_t) {
        // Fails only if a callback has closed the id itself.
        let _ = registry::of(id).and_then(|ids| ids.release(id));
    }

    fn create_space(dims: &[u64]) -> Result<hid_t> {
        let extent = match dims {
            [] => Extent::without_dims(ExtentClass::Scalar),
            _ => Extent::new(dims, None)?,
        };
        space::SPACES.insert(Dataspace::new(extent))
    }

    fn create_selection(space: Dataspace) -> Result<hid_t> {
        space::SPACES.insert(space)
    }

    fn copy_space(id: hid_t) -> Result<hid_t> {
        space::SPACES.insert(space::copy_of(id)?)
    }

    fn close_space(id: hid_t) {
        // Cannot fail: nobody else has seen the id.
        let _ = space::SPACES.release(id);
    }

    #[inline(always)]
    fn layout(space: hid_t) -> Result<impl Deref<Target = Layout>> {
        space::SPACES.view(space)
    }

    fn selection(space: hid_t) -> Result<Snapshot> {
        space::SPACES.inspect(space, |space| {
            let snapshot = space.snapshot()?;
            snapshot.check_within_extent()?;
            Ok(snapshot.clone())
        })
    }

    #[inline(always)]
    fn conversion(src_type: hid_t, dst_type: hid_t, simd: Simd) -> Result<Conversion> {
        let src = datatype::resolve(src_type).map_err(|failure| failure.about("src_type"))?;
        let dst = datatype::resolve(dst_type).map_err(|failure| failure.about("dst_type"))?;
        Ok(Conversion::new(&src, &dst, simd)?)
    }

    fn callbacks(dxpl: hid_t) -> Result<Callbacks> {
        Ok(Transfer::of(dxpl)?.callbacks)
    }

    fn lend_type_id<R>(
        wanted: &Datatype,
        likely: hid_t,
        body: impl FnOnce(hid_t) -> Result<R>,
    ) -> Result<R> {
        if datatype::resolve(likely).is_ok_and(|found| *found == *wanted) {
            return body(likely);
        }
        let id = Self::create_type(wanted)?;
        let result = body(id);
        Self::close_type(id);
        result
    }
}
