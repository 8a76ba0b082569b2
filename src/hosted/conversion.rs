//! Chooses who converts a pair of types, and has the host convert those that only it can.

use super::error::quietly;
use super::id::Owned;
use super::{datatype, dxpl, ffi};
use crate::abi::{H5P_DEFAULT, hid_t};
use crate::callbacks::Callbacks;
use crate::failure::{Cause, Failure, Result};
use h5slab_engine::convert::{Conversion, ConvertError, Foreign, Hooks, Stopped};
use h5slab_engine::datatype::{Class, Datatype, Reference};
use h5slab_engine::kernel::Simd;
use h5slab_engine::memory::filled;
use std::any::Any;
use std::ptr::null_mut;
use std::sync::Arc;

/// How much the host converts in one call.
const BLOCK_BYTES: usize = 64 << 10;

#[inline(always)]
pub fn between(src_type: hid_t, dst_type: hid_t, simd: Simd) -> Result<Conversion> {
    match datatype::native(src_type) {
        Some(native) if dst_type == src_type => Ok(Conversion::copy(native.size())),
        _ => imported(src_type, dst_type, simd),
    }
}

#[inline(never)]
fn imported(src_type: hid_t, dst_type: hid_t, simd: Simd) -> Result<Conversion> {
    ours(src_type, dst_type, simd).or_else(|refusal| match refusal.cause() {
        Cause::BadId | Cause::OutOfMemory => Err(refusal),
        _ => hosts(src_type, dst_type)?.ok_or(refusal),
    })
}

#[inline]
fn ours(src_type: hid_t, dst_type: hid_t, simd: Simd) -> Result<Conversion> {
    let src = datatype::import(src_type).map_err(|failure| failure.about("src_type"))?;
    let dst = match dst_type == src_type {
        true => src.clone(),
        false => datatype::import(dst_type).map_err(|failure| failure.about("dst_type"))?,
    };
    let conversion = Conversion::new(&src, &dst, simd)?;
    if owns_references(&src) && owns_references(&dst) {
        return Err(Failure::new(Cause::Conversion, "HDF5 cannot convert these references"));
    }
    Ok(conversion)
}

/// An `H5R_ref_t` owns memory and a count on a file, so what a copy owns is the host's to say.
fn owns_references(datatype: &Datatype) -> bool {
    datatype.any_part(&|part| matches!(part.class(), Class::Reference(Reference::Any)))
}

#[cold]
fn hosts(src_type: hid_t, dst_type: hid_t) -> Result<Option<Conversion>> {
    let src_size = datatype::size(src_type).map_err(|failure| failure.about("src_type"))?;
    let dst_size = datatype::size(dst_type).map_err(|failure| failure.about("dst_type"))?;
    let mut data = null_mut();
    // SAFETY: `data` has room for a pointer.
    if quietly(|| unsafe { ffi::H5Tfind(src_type, dst_type, &mut data) }).is_null() {
        return Ok(None);
    }
    // SAFETY: the host has pointed it at the record of the conversion that it found.
    let needs_background = unsafe { (*data).need_bkg } != 0;
    let copy = |id| Owned::new(ffi::H5Tcopy(id), "H5Tcopy");
    let (src, dst) = (copy(src_type)?, copy(dst_type)?);
    let by_host = ByHost { src, dst, src_size, dst_size, needs_background };
    Ok(Some(Conversion::foreign(src_size, dst_size, Arc::new(by_host))))
}

/// Has its own copies of the types, as a plan is a snapshot.
#[derive(Debug)]
struct ByHost {
    src: Owned,
    dst: Owned,
    src_size: usize,
    dst_size: usize,
    needs_background: bool,
}

impl Foreign for ByHost {
    fn keeps_destination(&self) -> bool {
        self.needs_background
    }

    unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> std::result::Result<(), Stopped> {
        let failed = |done| Stopped { done, error: ConvertError::Foreign };
        let callbacks = (hooks.allocator() as &dyn Any).downcast_ref::<Callbacks>();
        let list = callbacks.map(dxpl::export).transpose().map_err(|_| failed(0))?;
        let list_id = list.as_ref().map_or(H5P_DEFAULT, |list| list.0);

        // The host does not say how far it came, so elements that may be aborted go one by one.
        let larger = self.src_size.max(self.dst_size);
        let most = if hooks.handler().is_some() { 1 } else { BLOCK_BYTES / larger };
        let per_block = most.min(count).max(1);
        let zeros =
            |bytes| filled(0u8, bytes).map_err(|error| Stopped { done: 0, error: error.into() });
        let (mut buffer, mut background) =
            (zeros(per_block * larger)?, zeros(per_block * self.dst_size)?);
        let (buffer, background) = (buffer.as_mut_ptr(), background.as_mut_ptr());

        quietly(|| {
            (0..count).step_by(per_block).try_for_each(|done| {
                let len = per_block.min(count - done);
                // SAFETY: the caller vouches for these elements, and both buffers hold a block.
                unsafe {
                    let (src, dst) = (src.add(done * self.src_size), dst.add(done * self.dst_size));
                    buffer.copy_from_nonoverlapping(src, len * self.src_size);
                    if self.needs_background {
                        background.copy_from_nonoverlapping(dst, len * self.dst_size);
                    }
                    if ffi::H5Tconvert(
                        self.src.0,
                        self.dst.0,
                        len,
                        buffer.cast(),
                        background.cast(),
                        list_id,
                    ) < 0
                    {
                        return Err(failed(done));
                    }
                    dst.copy_from_nonoverlapping(buffer, len * self.dst_size);
                }
                Ok(())
            })
        })
    }
}
