//! Making and closing dataspaces, and their extents.

use super::{SPACES, copy_of, signed_count};
use crate::abi::{
    H5I_INVALID_HID, H5S_NO_CLASS, H5S_NULL, H5S_SCALAR, H5S_SIMPLE, H5S_class_t, herr_t, hid_t,
    hsize_t, hssize_t, htri_t,
};
use crate::argument::{array, optional_array, write_optional};
use crate::failure::{Failure, Result};
use crate::host::enter;
use core::ffi::c_int;
use h5slab_engine::space::{Dataspace, Extent, ExtentClass, MAX_RANK};

/// # Safety
/// If `rank` is valid, `dims` and `max` are each null or point to `rank` values.
#[inline]
unsafe fn read_extent(rank: c_int, dims: *const hsize_t, max: *const hsize_t) -> Result<Extent> {
    let Some(rank) = usize::try_from(rank).ok().filter(|&rank| rank <= MAX_RANK) else {
        return Err(Failure::bad_value(format_args!("rank is {rank} but must be 0 to {MAX_RANK}")));
    };
    if rank == 0 {
        if dims.is_null() && !max.is_null() {
            return Err(Failure::bad_value("maximum sizes were given but dims is a null pointer"));
        }
        return Ok(Extent::without_dims(ExtentClass::Scalar));
    }
    // SAFETY: the caller vouches for both arrays.
    let (dims, max) = unsafe { (array(dims, rank, "dims")?, optional_array(max, rank)) };
    Ok(Extent::new(dims, max)?)
}

/// Makes a dataspace with no dimensions. `H5S_SCALAR` has one element, `H5S_NULL` has none, and
/// `H5S_SIMPLE` has none until `H5Sset_extent_simple` gives it a shape.
#[unsafe(no_mangle)]
pub extern "C" fn H5Screate(space_class: H5S_class_t) -> hid_t {
    enter(c"H5Screate", H5I_INVALID_HID, || {
        let class = match space_class {
            H5S_SCALAR => ExtentClass::Scalar,
            H5S_SIMPLE => ExtentClass::Simple,
            H5S_NULL => ExtentClass::Null,
            _ => {
                return Err(Failure::bad_value(format_args!(
                    "the class is {space_class} but must be H5S_SCALAR, H5S_SIMPLE or H5S_NULL"
                )));
            }
        };
        SPACES.insert(Dataspace::new(Extent::without_dims(class)))
    })
}

/// Makes a dataspace of `rank` sizes, slowest dimension first, with everything selected. Rank 0
/// makes a scalar. `maxdims` is null or holds `rank` upper limits, which may be `H5S_UNLIMITED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Screate_simple(
    rank: c_int,
    dims: *const hsize_t,
    maxdims: *const hsize_t,
) -> hid_t {
    enter(c"H5Screate_simple", H5I_INVALID_HID, || {
        // SAFETY: the caller passes arrays of `rank` values.
        SPACES.insert(Dataspace::new(unsafe { read_extent(rank, dims, maxdims) }?))
    })
}

/// Makes an independent dataspace with the same extent, selection and offset.
#[unsafe(no_mangle)]
pub extern "C" fn H5Scopy(space_id: hid_t) -> hid_t {
    enter(c"H5Scopy", H5I_INVALID_HID, || SPACES.insert(copy_of(space_id)?))
}

/// Gives up one reference to a dataspace. With the last one, the id stops being valid.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sclose(space_id: hid_t) -> herr_t {
    enter(c"H5Sclose", -1, || SPACES.release(space_id).map(|_| 0))
}

/// Gives a dataspace a new shape, as for `H5Screate_simple`, and clears its offset. Selected points
/// and hyperslabs stay if the rank does; otherwise everything becomes selected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sset_extent_simple(
    space_id: hid_t,
    rank: c_int,
    dims: *const hsize_t,
    max: *const hsize_t,
) -> herr_t {
    enter(c"H5Sset_extent_simple", -1, || {
        // SAFETY: the caller passes arrays of `rank` values.
        set_extent(space_id, unsafe { read_extent(rank, dims, max) }?)
    })
}

/// Turns a dataspace into one of class `H5S_NULL`, which has no elements.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sset_extent_none(space_id: hid_t) -> herr_t {
    enter(c"H5Sset_extent_none", -1, || {
        set_extent(space_id, Extent::without_dims(ExtentClass::Null))
    })
}

/// Gives `dst_id` the class, sizes and upper limits of `src_id`. Its offset and its selected points
/// and hyperslabs stay if the rank does; otherwise everything becomes selected.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sextent_copy(dst_id: hid_t, src_id: hid_t) -> herr_t {
    enter(c"H5Sextent_copy", -1, || {
        let extent = extent_of(src_id, "src_id")?;
        SPACES.edit(dst_id, |space| {
            space.copy_extent(extent);
            Ok(0)
        })
    })
}

/// True if two dataspaces have the same class, sizes and upper limits.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sextent_equal(space1_id: hid_t, space2_id: hid_t) -> htri_t {
    enter(c"H5Sextent_equal", -1, || {
        Ok((extent_of(space1_id, "space1_id")? == extent_of(space2_id, "space2_id")?).into())
    })
}

fn extent_of(space_id: hid_t, argument: &str) -> Result<Extent> {
    SPACES
        .inspect(space_id, |space| Ok(space.extent().clone()))
        .map_err(|failure| failure.about(argument))
}

fn set_extent(space_id: hid_t, extent: Extent) -> Result<herr_t> {
    SPACES.edit(space_id, |space| {
        space.set_extent(extent);
        Ok(0)
    })
}

/// True for an array or a scalar, false for a dataspace of class `H5S_NULL`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sis_simple(space_id: hid_t) -> htri_t {
    enter(c"H5Sis_simple", -1, || {
        SPACES.inspect(space_id, |space| Ok((space.extent().class() != ExtentClass::Null).into()))
    })
}

/// The rank of a dataspace.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sget_simple_extent_ndims(space_id: hid_t) -> c_int {
    enter(c"H5Sget_simple_extent_ndims", -1, || {
        SPACES.inspect(space_id, |space| Ok(space.extent().rank() as c_int))
    })
}

/// Writes each dimension's size to `dims` and its upper limit to `maxdims`, and returns the rank.
/// Either array may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Sget_simple_extent_dims(
    space_id: hid_t,
    dims: *mut hsize_t,
    maxdims: *mut hsize_t,
) -> c_int {
    enter(c"H5Sget_simple_extent_dims", -1, || {
        SPACES.inspect(space_id, |space| {
            let extent = space.extent();
            // SAFETY: the caller passes arrays with room for one value a dimension.
            unsafe {
                write_optional(dims, extent.dims().iter().copied());
                write_optional(maxdims, extent.max_dims().iter().copied());
            }
            Ok(extent.rank() as c_int)
        })
    })
}

/// The number of elements in the extent, selected or not.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sget_simple_extent_npoints(space_id: hid_t) -> hssize_t {
    enter(c"H5Sget_simple_extent_npoints", -1, || {
        SPACES.inspect(space_id, |space| signed_count(space.extent().elements()))
    })
}

/// The class of a dataspace, or `H5S_NO_CLASS` on failure.
#[unsafe(no_mangle)]
pub extern "C" fn H5Sget_simple_extent_type(space_id: hid_t) -> H5S_class_t {
    enter(c"H5Sget_simple_extent_type", H5S_NO_CLASS, || {
        Ok(match SPACES.inspect(space_id, |space| Ok(space.extent().class()))? {
            ExtentClass::Scalar => H5S_SCALAR,
            ExtentClass::Simple => H5S_SIMPLE,
            ExtentClass::Null => H5S_NULL,
        })
    })
}
