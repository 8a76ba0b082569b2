//! What a library that reduces over processes checks on each, before it compares them.

use super::abi::h5slab_plan_options_t;
use super::options::{read_options, write_options};
use crate::abi::{herr_t, hid_t};
use crate::failure::Failure;
use crate::host::{Host, enter};
use crate::{Library, argument};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// For a library that reduces over processes: checks one process's `dst_type`, which must hold no
/// pointers, and its `options`, which may be null and must leave `op` unset. It copies the options,
/// of whichever release, into `*known`, whose `size` the caller has set. `*digest` becomes a number
/// to compare with the other processes'. It covers every property of the type, names included, but
/// not the order in which members were inserted. Another build of h5slab may give another number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_check_reduction(
    dst_type: hid_t,
    options: *const h5slab_plan_options_t,
    known: *mut h5slab_plan_options_t,
    digest: *mut u64,
) -> herr_t {
    enter(c"h5slab_check_reduction", -1, || {
        // SAFETY: the caller's struct is as large as it says.
        let options = unsafe { read_options(options)? };
        if options.op != 0 {
            return Err(Failure::bad_value(
                "options->op is set; the argument op names the operation",
            ));
        }
        let datatype = Library::datatype(dst_type).map_err(|failure| failure.about("dst_type"))?;
        if datatype.holds_pointers() {
            return Err(Failure::bad_value(
                "dst_type holds variable-length data or references, which cannot be reduced",
            ));
        }
        argument::buffer(digest, "digest")?;
        // SAFETY: `known` is null or as large as it says, and `digest` has room for a number.
        unsafe {
            write_options(options, known)?;
            // This hasher's keys are fixed, so every process gets the same.
            digest.write(BuildHasherDefault::<DefaultHasher>::new().hash_one(&*datatype));
        }
        Ok(0)
    })
}
