//! No number is right for NaN, and programs test for the host's. That depends on the pair of types,
//! the CPU and the compiler, so the host is asked.

use super::error::quietly;
use super::ffi;
use crate::abi::{H5P_DEFAULT, hid_t};
use h5slab_engine::convert::{Conversion, Hooks};
use h5slab_engine::datatype::{ByteOrder, Class, Datatype};
use h5slab_engine::kernel::{DefaultFloats, Simd};
use std::ptr::null_mut;

/// The conversion that makes of a NaN what the host does, unless the engine's usual one does so.
/// Both types are integers or floats with vector kernels.
pub fn as_host(src: &Datatype, dst: &Datatype, ids: (hid_t, hid_t)) -> Option<Conversion> {
    let (Class::Float(float), simd) = (src.class(), Simd::current()) else { return None };
    let quiet = ((2u64 << float.exponent.width) - 1) << (float.exponent.position - 1);
    let mut nan = quiet.to_le_bytes();
    if float.bits.order == ByteOrder::Big {
        nan[..src.size()].reverse();
    }
    let (mut hosts, mut ours, _no_traps) =
        (u64::from_ne_bytes(nan), [0; 8], DefaultFloats::enter());
    // SAFETY: each buffer holds one number of either type.
    let status = quietly(|| unsafe {
        ffi::H5Tconvert(ids.0, ids.1, 1, (&raw mut hosts).cast(), null_mut(), H5P_DEFAULT)
    });
    let usual = Conversion::new(src, dst, simd).ok().filter(|_| status >= 0)?;
    // SAFETY: likewise.
    unsafe { usual.run(nan.as_ptr(), ours.as_mut_ptr(), 1, Hooks::none()).ok()? };
    let marker = &(hosts & !u64::from_ne_bytes(ours)).to_ne_bytes()[..dst.size()];
    marker.iter().any(|&byte| byte != 0).then(|| Conversion::marking_nan(src, dst, marker, simd))
}
