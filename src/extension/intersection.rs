//! A plan from one piece of an array to another.

use super::abi::h5slab_plan_options_t;
use super::memory::Memories;
use super::options::read_options;
use super::orders::selections;
use super::plan::keep;
use super::resolve::Elements;
use crate::abi::hid_t;
use crate::failure::{Cause, Failure};
use crate::host::enter;
use h5slab_engine::exchange::{self, intersection};
use h5slab_engine::plan::Sides;

/// Makes a plan that moves what two pieces of one array share, such as a stored one and a wanted
/// one. Each is a selection of the array and a memory space, which holds its k-th element at the
/// k-th: a dataspace, `H5S_BLOCK` for all the piece's elements one after another, or `H5S_ALL` for
/// the whole array. Elements are matched by their coordinates, so the two extents need only have one
/// rank. A point that the source repeats has its last value, and one that the destination repeats
/// gets it at each place. If they share nothing, the plan's count is 0. A null `options` gives the
/// defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_plan_intersection(
    src_space: hid_t,
    src_mem_space: hid_t,
    src_type: hid_t,
    dst_space: hid_t,
    dst_mem_space: hid_t,
    dst_type: hid_t,
    options: *const h5slab_plan_options_t,
) -> hid_t {
    enter(c"h5slab_plan_intersection", -1, || {
        // SAFETY: the caller's struct is as large as it says.
        let options = unsafe { read_options(options)? };
        let elements = Elements::with_options(src_type, dst_type, &options)?;
        let about = |side| move |failure: Failure| failure.about(side);
        let src = selections(src_space, src_mem_space).map_err(about("the source"))?;
        let dst = selections(dst_space, dst_mem_space).map_err(about("the destination"))?;
        let (had, wanted) = (src.0.extent().rank(), dst.0.extent().rank());
        if had != wanted {
            let message = format_args!("src_space has rank {had} but dst_space has rank {wanted}");
            return Err(Failure::new(Cause::Dataspace, message));
        }
        let had = exchange::Elements::written(&src.0, &src.1).map_err(Failure::from);
        let wanted = exchange::Elements::selected(&dst.0, &dst.1).map_err(Failure::from);
        let (had, wanted) =
            (had.map_err(about("the source"))?, wanted.map_err(about("the destination"))?);
        let [src, dst] = &intersection(&had, &wanted)?;
        // SAFETY: the options' pointers lead to their arrays.
        let memories = unsafe { Memories::of(&options) };
        memories.place(Sides::Between { src, dst }, elements.sizes(), |sides| {
            keep(elements.between(sides)?)
        })
    })
}
