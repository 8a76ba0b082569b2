//! What a connector asks about the types and spaces of a read or write, before it moves data.

use super::abi::{H5SLAB_CONVERTS, H5SLAB_DST_POINTERS, H5SLAB_KEEPS_DST, H5SLAB_SRC_POINTERS};
use super::resolve::described_layout_of;
use crate::abi::{H5S_ALL, H5S_BLOCK, herr_t, hid_t};
use crate::failure::{Cause, Failure, Result};
use crate::host::{Host, enter};
use crate::{Library, argument};
use core::ffi::c_uint;
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::Layout;
use h5slab_engine::space::Extent;
use std::fmt::Arguments;

/// Says what a conversion from `src_type` to `dst_type` involves. `*flags` becomes the sum of those
/// that hold among `H5SLAB_CONVERTS`, `H5SLAB_KEEPS_DST`, `H5SLAB_SRC_POINTERS` and
/// `H5SLAB_DST_POINTERS`, so 0 means that copying the bytes does it all. A pair that cannot be
/// converted is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_query_conversion(
    src_type: hid_t,
    dst_type: hid_t,
    flags: *mut c_uint,
) -> herr_t {
    enter(c"h5slab_query_conversion", -1, || {
        let conversion = Library::conversion(src_type, dst_type, Simd::current())?;
        // Only the host knows what is in a type that it alone can read.
        let pointers = |id| match Library::datatype(id) {
            Err(failure) if failure.cause() == Cause::OutOfMemory => Err(failure),
            found => Ok(found.map_or(true, |found| found.holds_pointers())),
        };
        let facts = [
            (H5SLAB_CONVERTS, !conversion.is_copy()),
            (H5SLAB_KEEPS_DST, conversion.keeps_destination()),
            (H5SLAB_SRC_POINTERS, pointers(src_type)?),
            (H5SLAB_DST_POINTERS, pointers(dst_type)?),
        ];
        let sum = facts.iter().filter(|(_, holds)| *holds).map(|(flag, _)| flag).sum();
        // SAFETY: the caller gave room for the flags.
        unsafe { argument::write(flags, sum, "flags") }.map(|()| 0)
    })
}

/// Turns the `mem_space` and `file_space` of an `H5Dread` or `H5Dwrite` into two new dataspaces,
/// which the caller closes. Only the extent of `dataset_space` matters. As the file space,
/// `H5S_ALL` is the whole dataset. As the memory space, it is the file space's extent and
/// selection, and `H5S_BLOCK` is a line of as many elements as that selects. A dataspace is copied.
/// A file space with other sizes, such as one from before `H5Dset_extent`, gets the dataset's and
/// keeps its coordinates. It is an error if its rank is another, if a selection leaves its extent or
/// the dataset, or if the two select different numbers of elements; no output is then written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_resolve_spaces(
    dataset_space: hid_t,
    mem_space: hid_t,
    file_space: hid_t,
    resolved_mem_space: *mut hid_t,
    resolved_file_space: *mut hid_t,
) -> herr_t {
    enter(c"h5slab_resolve_spaces", -1, || {
        argument::buffer(resolved_mem_space, "resolved_mem_space")?;
        argument::buffer(resolved_file_space, "resolved_file_space")?;
        let (memory, file) = resolve_spaces(dataset_space, mem_space, file_space)?;
        // SAFETY: neither is null, and the caller gave room for an id at each.
        unsafe {
            resolved_mem_space.write(memory);
            resolved_file_space.write(file);
        }
        Ok(0)
    })
}

fn resolve_spaces(
    dataset_space: hid_t,
    mem_space: hid_t,
    file_space: hid_t,
) -> Result<(hid_t, hid_t)> {
    if file_space == H5S_BLOCK {
        return Err(Failure::bad_value("file_space is H5S_BLOCK, which only mem_space can be"));
    }
    let dataset = Library::described_layout(dataset_space)
        .map_err(|failure| failure.about("dataset_space"))?;
    let memory = described_layout_of(mem_space, "mem_space")?;
    let file = described_layout_of(file_space, "file_space")?;
    let count = requested_count(&dataset, memory.as_deref(), file.as_deref())?;

    let resolved = match file {
        // No list of dimensions describes a null dataspace.
        None if count == 0 => Library::copy_space(dataset_space),
        None => Library::create_space(dataset.dims()),
        Some(file) if file.dims() == dataset.dims() => Library::copy_space(file_space),
        Some(file) => with_other_sizes(&file, dataset.dims()),
    }?;
    let memory = match mem_space {
        H5S_ALL => Library::copy_space(if file_space == H5S_ALL { resolved } else { file_space }),
        H5S_BLOCK => Library::create_space(&[count]),
        _ => Library::copy_space(mem_space),
    };
    Ok((memory.inspect_err(|_| Library::close_space(resolved))?, resolved))
}

/// How many elements a read or write moves. Without `file` it is for the whole dataset; without
/// `memory`, that side takes any number. The file space may have other sizes than the dataset.
fn requested_count(
    dataset: &Layout,
    memory: Option<&Layout>,
    file: Option<&Layout>,
) -> Result<u64> {
    let refuse = |why: Arguments| Err(Failure::new(Cause::Dataspace, why));
    if let Some(file) = file {
        let (given, rank) = (file.dims().len(), dataset.dims().len());
        if given != rank {
            return refuse(format_args!(
                "the file space has rank {given} but the dataset has rank {rank}"
            ));
        }
        if rank == 0 && file.array_elements() != dataset.array_elements() {
            return refuse(format_args!(
                "one of the file space and the dataset is null, and the other is a scalar"
            ));
        }
    }
    let count = file.map_or(dataset.array_elements(), Layout::count);
    match memory.map(Layout::count) {
        Some(memory) if memory != count => refuse(format_args!(
            "the memory space selects {memory} elements but the file space selects {count}"
        )),
        _ => Ok(count),
    }
}

fn with_other_sizes(file: &Layout, dims: &[u64]) -> Result<hid_t> {
    let mut space = file.selection(file.has_points())?;
    space.set_extent(Extent::new(dims, None)?);
    let inside = space.snapshot()?.check_within_extent();
    inside.map_err(|error| Failure::from(error).about("file_space, in the dataset"))?;
    Library::create_selection(space)
}
