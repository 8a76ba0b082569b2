//! The calls that only the hosted library has.

use super::dataset::{self, Call};
use super::{ffi, register};
use crate::abi::{herr_t, hid_t};
use crate::host::enter;
use core::ffi::c_void;
use h5slab_engine::counter::{self, Counter};

/// Does what `H5Dread` does, and gives the same bytes except where HDF5 converts wrongly. HDF5 finds
/// the data, and h5slab decodes, selects and converts it, on as many threads as the control `threads`
/// allows. Only the calling thread calls HDF5. Where h5slab is in doubt or has nothing to gain, it
/// calls `H5Dread` with these arguments. Returns 0, or a negative value with perhaps part of `buf`
/// written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_read(
    dset: hid_t,
    mem_type: hid_t,
    mem_space: hid_t,
    file_space: hid_t,
    dxpl: hid_t,
    buf: *mut c_void,
) -> herr_t {
    let call = Call { dset, mem_type, mem_space, file_space, dxpl, buf };
    // SAFETY: the caller's buffer holds the memory's selection, as it must for `H5Dread`.
    enter(c"h5slab_read", -1, || unsafe {
        let Err(stop) = dataset::read(&call) else {
            counter::add(Counter::Reads, 1);
            return Ok(0);
        };
        Ok(stop.reason()?.map_or(-1, |_| {
            counter::add(Counter::ReadsLeft, 1);
            ffi::H5Dread(dset, mem_type, mem_space, file_space, dxpl, buf)
        }))
    })
}

/// Makes HDF5 convert with h5slab between integers of 8 to 64 bits, float16, bfloat16, `float` and
/// `double`, in either byte order, wherever HDF5 itself is slow or wrong. That holds for every read,
/// write and `H5Tconvert`, also within compounds and arrays, and the exception callback is honoured.
///
/// Integers saturate, and floats round once, to nearest even. NaN becomes the integer that HDF5 makes
/// of it. A pair for which the program has registered a function, hard or soft, is left alone.
///
/// It lasts until `H5close`, and until then further calls do nothing. With a thread-safe HDF5, other
/// threads may be in any call. Do not make it from a conversion's callback. Returns 0, or -1 with
/// perhaps some of the pairs installed.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_register_conversions() -> herr_t {
    enter(c"h5slab_register_conversions", -1, || register::all().map(|()| 0))
}
