//! Conversion within one buffer, and freeing what conversions allocate.

use super::resolve;
use crate::abi::{herr_t, hid_t};
use crate::argument;
use crate::failure::{Failure, Result};
use crate::host::callbacks;
use crate::host::{Host, enter};
use crate::standalone::Standalone;
use core::ffi::c_void;
use h5slab_engine::convert::Conversion;
use h5slab_engine::datatype::{Class, Datatype};
use h5slab_engine::kernel::Simd;
use h5slab_engine::plan::check_size;
use std::convert::Infallible;

/// Converts `nelmts` packed elements in place. `buf` has room for that many of the larger type.
/// A conversion of compounds needs a `background` of `nelmts` destination elements, which supplies
/// the members that the source lacks and may be overwritten. After a failure `buf` is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Tconvert(
    src_id: hid_t,
    dst_id: hid_t,
    nelmts: usize,
    buf: *mut c_void,
    background: *mut c_void,
    plist_id: hid_t,
) -> herr_t {
    enter(c"H5Tconvert", -1, || {
        let src = resolve(src_id).map_err(|failure| failure.about("src_id"))?;
        let dst = resolve(dst_id).map_err(|failure| failure.about("dst_id"))?;
        let hooks = callbacks::hooks(plist_id, src_id, dst_id)?;
        let conversion = Conversion::new(&src, &dst, Simd::current())?;
        // As in HDF5, a call with nothing to move needs no buffer.
        if nelmts == 0 || conversion.is_copy() {
            return Ok(0);
        }
        let buf = argument::buffer(buf, "buf")?;
        check_size(nelmts as u64, src.size().max(dst.size()))
            .map_err(|error| Failure::from(error).about("nelmts"))?;
        if is_made_of_records(&src) && is_made_of_records(&dst) {
            argument::buffer(background, "background")?;
        }
        let background = (!background.is_null()).then_some(background.cast());
        // SAFETY: the caller vouches for the room in both buffers.
        unsafe { conversion.run_in_place(buf, background, nelmts, &hooks)? };
        Ok(0)
    })
}

fn is_made_of_records(datatype: &Datatype) -> bool {
    match datatype.class() {
        Class::Array(array) => is_made_of_records(&array.element),
        class => matches!(class, Class::Compound(_)),
    }
}

/// Frees the variable-length data of the selected elements of `buf`, with the memory manager of
/// `plist_id`, and leaves them empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Treclaim(
    type_id: hid_t,
    space_id: hid_t,
    plist_id: hid_t,
    buf: *mut c_void,
) -> herr_t {
    // SAFETY: the same contract.
    enter(c"H5Treclaim", -1, || unsafe { reclaim(type_id, space_id, plist_id, buf) })
}

/// The older name of `H5Treclaim`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dvlen_reclaim(
    type_id: hid_t,
    space_id: hid_t,
    dxpl_id: hid_t,
    buf: *mut c_void,
) -> herr_t {
    // SAFETY: the same contract.
    enter(c"H5Dvlen_reclaim", -1, || unsafe { reclaim(type_id, space_id, dxpl_id, buf) })
}

/// # Safety
/// `buf` is null or holds the space's extent, and the selected elements own their data.
unsafe fn reclaim(
    type_id: hid_t,
    space_id: hid_t,
    dxpl: hid_t,
    buf: *mut c_void,
) -> Result<herr_t> {
    let (datatype, layout) = (resolve(type_id)?, Standalone::layout_with_extent(space_id)?);
    let array = argument::buffer(buf, "buf")?;
    let hooks = callbacks::hooks(dxpl, type_id, type_id)?;
    check_size(layout.array_elements(), datatype.size())?;
    // A type's deep copy knows where its pointers are.
    let deep_copy = Conversion::new(&datatype, &datatype, Simd::current())?;
    if deep_copy.allocates() {
        let Ok(()) = layout.each_run::<Infallible>(0..layout.count(), |offset, len| {
            // SAFETY: the run is selected.
            unsafe {
                deep_copy.discard(
                    array.add(offset as usize * datatype.size()),
                    len as usize,
                    &hooks,
                )
            };
            Ok(())
        });
    }
    Ok(0)
}
