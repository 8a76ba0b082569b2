//! Chooses who converts a pair of types, and has the host convert those that only it can.

use super::error::quietly;
use super::id::{Lasting, Owned};
use super::lock::exclusively;
use super::reference::OwnedCopies;
use super::{datatype, dxpl, ffi, registered};
use crate::abi::{H5P_DEFAULT, H5S_SCALAR, H5T_REFERENCE, hid_t};
use crate::failure::{Cause, Failure, Result};
use crate::host::callbacks::Callbacks;
use h5slab_engine::convert::{Conversion, ConvertError, Delegate, Foreign, Hooks, Stopped};
use h5slab_engine::datatype::{Class, Datatype, Reference};
use h5slab_engine::kernel::Simd;
use h5slab_engine::memory::filled;
use std::any::Any;
use std::cell::Cell;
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
    let (refusal, has_references) = match both(src_type, dst_type) {
        Ok((src, dst)) => {
            let has_references = owns_references(&src) && owns_references(&dst);
            let (whole, is_programs) = (((&src, &dst), (src_type, dst_type)), Cell::new(false));
            let programs = |src: &Datatype, dst: &Datatype| {
                if is_programs.get() || !registered::for_part(src, dst, whole) {
                    return None;
                }
                // The host converts blocks of whole records, but a single member record by record.
                is_programs.set(!has_references);
                has_references.then(|| exported_to_host(src, dst))?
            };
            let rest = has_references.then_some::<Delegate>(&part_by_host);
            match Conversion::asking_first(&src, &dst, simd, &programs, rest) {
                _ if is_programs.get() => {
                    let refusal = "HDF5 cannot convert these types, of which the program has \
                                   registered a conversion for a part";
                    (Failure::new(Cause::Conversion, refusal), false)
                }
                Ok(conversion) => return Ok(conversion),
                Err(error) if error.is_unrelated() => return Err(error.into()),
                Err(error) => (error.into(), has_references),
            }
        }
        Err(refusal) if refusal.cause() == Cause::BadId => return Err(refusal),
        Err(refusal) => {
            let has_any = |id| quietly(|| ffi::H5Tdetect_class(id, H5T_REFERENCE)) > 0;
            (refusal, has_any(src_type) && has_any(dst_type))
        }
    };
    // The host would leave a reference to be destroyed twice.
    if has_references || refusal.cause() == Cause::OutOfMemory {
        return Err(refusal);
    }
    hosts(src_type, dst_type)?.ok_or(refusal)
}

#[inline]
fn both(src_type: hid_t, dst_type: hid_t) -> Result<(Datatype, Datatype)> {
    let src = datatype::import(src_type).map_err(|failure| failure.about("src_type"))?;
    let dst = match dst_type == src_type {
        true => src.clone(),
        false => datatype::import(dst_type).map_err(|failure| failure.about("dst_type"))?,
    };
    Ok((src, dst))
}

fn is_reference(datatype: &Datatype) -> bool {
    matches!(datatype.class(), Class::Reference(Reference::Any))
}

fn owns_references(datatype: &Datatype) -> bool {
    datatype.holds_pointers() && datatype.any_part(&is_reference)
}

/// For a part of two types that have references.
fn part_by_host(src: &Datatype, dst: &Datatype) -> Option<Conversion> {
    if is_reference(src) && is_reference(dst) {
        return Some(Conversion::foreign(Arc::new(OwnedCopies)));
    }
    exported_to_host(src, dst)
}

fn exported_to_host(src: &Datatype, dst: &Datatype) -> Option<Conversion> {
    let [src, dst] = [src, dst].map(|part| quietly(|| datatype::export(part)).ok());
    hosts(src?.0, dst?.0).ok()?
}

#[cold]
fn hosts(src_type: hid_t, dst_type: hid_t) -> Result<Option<Conversion>> {
    let src_size = datatype::size(src_type).map_err(|failure| failure.about("src_type"))?;
    let dst_size = datatype::size(dst_type).map_err(|failure| failure.about("dst_type"))?;
    // SAFETY: `data` has room for a pointer, which the host points at the record of the conversion
    // that it finds. No other thread can free that by registering another.
    let needs_background = exclusively(|| unsafe {
        let mut data = null_mut();
        let is_found = !quietly(|| ffi::H5Tfind(src_type, dst_type, &mut data)).is_null();
        Ok(is_found.then(|| (*data).need_bkg != 0))
    })?;
    let Some(needs_background) = needs_background else { return Ok(None) };
    let copy = |id| Lasting::new(Owned::new(ffi::H5Tcopy(id), "H5Tcopy")?);
    let (src, dst) = (copy(src_type)?, copy(dst_type)?);
    let by_host = ByHost { src, dst, src_size, dst_size, needs_background };
    Ok(Some(Conversion::foreign(Arc::new(by_host))))
}

/// A transfer property list of the host's with the callbacks of `hooks`, if there are any.
fn list_of(hooks: &Hooks) -> Result<Option<Owned>> {
    (hooks.allocator() as &dyn Any).downcast_ref::<Callbacks>().map(dxpl::export).transpose()
}

/// Has its own copies of the types, as a plan is a snapshot.
#[derive(Debug)]
struct ByHost {
    src: Lasting,
    dst: Lasting,
    src_size: usize,
    dst_size: usize,
    needs_background: bool,
}

// SAFETY: the host converts in buffers of ours, and a block is copied out once it has succeeded.
unsafe impl Foreign for ByHost {
    fn sizes(&self) -> (usize, usize) {
        (self.src_size, self.dst_size)
    }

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
        if self.dst.is_void() {
            return Err(Stopped { done: 0, error: ConvertError::ForeignEnded });
        }
        let failed = |done| Stopped { done, error: ConvertError::Foreign };
        let list = list_of(hooks).map_err(|_| failed(0))?;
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
                        self.src.id,
                        self.dst.id,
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

    unsafe fn discard(&self, dst: *mut u8, count: usize, hooks: &Hooks) {
        if self.dst.is_void() {
            return;
        }
        let (Ok(list), one) = (list_of(hooks), Owned(ffi::H5Screate(H5S_SCALAR))) else { return };
        let list_id = list.as_ref().map_or(H5P_DEFAULT, |list| list.0);
        for at in 0..count {
            // SAFETY: the element is among the caller's, and owns what the host has allocated for it.
            unsafe {
                ffi::H5Treclaim(self.dst.id, one.0, list_id, dst.add(at * self.dst_size).cast())
            };
        }
    }
}
