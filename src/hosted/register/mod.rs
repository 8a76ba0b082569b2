//! Installs the engine's numeric conversions in the host.

/// cbindgen:ignore
mod ffi;
mod path;

use super::datatype::export;
use super::error::quietly;
use super::id::{Owned, succeeded};
use super::lock::exclusively;
use crate::abi::*;
use crate::failure::Result;
use crate::host::enter;
use core::ffi::{CStr, c_int, c_void};
use h5slab_engine::convert::Conversion;
use h5slab_engine::datatype::{ByteOrder, Datatype, Kind, Number};
use h5slab_engine::kernel::{DefaultFloats, Simd};
use std::ptr::null_mut;

/// Makes HDF5 convert with h5slab between integers of 8 to 64 bits, float16, bfloat16, `float` and
/// `double`, in either byte order, wherever HDF5 itself is slow or wrong. That holds for every read,
/// write and `H5Tconvert`, also within compounds and arrays, and the exception callback is honoured.
///
/// Integers saturate, and floats round once, to nearest even. NaN becomes the integer that HDF5 makes
/// of it. Functions that the program has registered for the same pairs are replaced.
///
/// It lasts until `H5close`, and until then further calls do nothing. With a thread-safe HDF5, other
/// threads may be in any call. Do not make it from a conversion's callback. Returns 0, or -1 with
/// perhaps some of the pairs installed.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_register_conversions() -> herr_t {
    enter(c"h5slab_register_conversions", -1, || {
        if !path::all_installed() {
            exclusively(install)?;
        }
        Ok(0)
    })
}

/// One step for other threads, which would otherwise build array conversions on those being freed.
fn install() -> Result<()> {
    if !path::all_installed() {
        forget_array_conversions()?;
        install_pairs()?;
        path::note_all_installed();
    }
    Ok(())
}

const ORDERS: [ByteOrder; 2] = [ByteOrder::Little, ByteOrder::Big];

/// HDF5 tells single bytes of the two orders apart, so those too come in both.
fn numbers(order: ByteOrder) -> impl Iterator<Item = Datatype> {
    let machine = Number::ALL.map(|number| match number.is_float() {
        true => Datatype::ieee(number.size(), order),
        false => Datatype::integer(number.size(), number.is_signed(), order),
    });
    machine.into_iter().chain([Datatype::ieee(2, order), Datatype::binary_float(8, 7, order)])
}

/// A type of [`numbers`], with its position there.
struct Member {
    kind: usize,
    /// Set if HDF5 treats it as one of C's types.
    native: Option<Number>,
    datatype: Datatype,
    id: Owned,
}

fn install_pairs() -> Result<()> {
    let mut members = Vec::new();
    for order in ORDERS {
        for (kind, datatype) in numbers(order).enumerate() {
            let native = datatype.machine().filter(|_| order.is_native()).map(|found| found.number);
            members.push(Member { kind, native, id: export(&datatype)?, datatype });
        }
    }
    for src in &members {
        for dst in members.iter().filter(|dst| !stays_with_host(src, dst)) {
            let nan = hosts_integer_for_nan(src, dst);
            register(ffi::H5T_PERS_HARD, c"h5slab", src.id.0, dst.id.0, path::convert)?;
            if nan != 0 {
                let (marker, simd) = (&nan.to_ne_bytes()[..dst.datatype.size()], Simd::current());
                let marking = Conversion::marking_nan(&src.datatype, &dst.datatype, marker, simd);
                // SAFETY: the pair has just been registered, and no other thread is in the host.
                unsafe { path::replace(src.id.0, dst.id.0, marking)? };
            }
        }
    }
    Ok(())
}

/// No integer is right for NaN, and programs test for the host's. That depends on the pair, the CPU
/// and the compiler, so the host is asked. The result starts with its bytes, and is 0 if it has none.
fn hosts_integer_for_nan(src: &Member, dst: &Member) -> u64 {
    let [from, to] = [src, dst].map(|member| member.datatype.class().kind());
    if (from, to) != (Kind::Float, Kind::Integer) {
        return 0;
    }
    // All ones are a quiet NaN in each of the formats, in either order.
    let (mut value, _no_traps) = (u64::MAX, DefaultFloats::enter());
    // SAFETY: the buffer holds one number of either type.
    let status = quietly(|| unsafe {
        ffi::H5Tconvert(src.id.0, dst.id.0, 1, (&raw mut value).cast(), null_mut(), H5P_DEFAULT)
    });
    let mut bytes = value.to_ne_bytes();
    bytes[if status < 0 { 0 } else { dst.datatype.size() }..].fill(0);
    u64::from_ne_bytes(bytes)
}

/// Whether HDF5 has a compiled loop with the right results. It calls its own loops at less cost than
/// a registered function, so ours would lose on a few elements.
fn stays_with_host(src: &Member, dst: &Member) -> bool {
    match (src.native, dst.native) {
        _ if src.kind == dst.kind => true,
        (Some(from), Some(to)) => !from.is_float() || to == Number::F64,
        _ => false,
    }
}

/// HDF5's conversion of an array keeps a pointer to that of its elements, which `H5Tregister` frees.
/// A function that claims all arrays and then leaves makes HDF5 build those conversions anew.
fn forget_array_conversions() -> Result<()> {
    const NAME: &CStr = c"h5slab arrays";

    unsafe extern "C" fn claim(
        _: hid_t,
        _: hid_t,
        data: *mut ffi::H5T_cdata_t,
        _: usize,
        _: usize,
        _: usize,
        _: *mut c_void,
        _: *mut c_void,
        _: hid_t,
    ) -> herr_t {
        // SAFETY: HDF5 passes the path's own record.
        if unsafe { (*data).command } == ffi::H5T_CONV_CONV { -1 } else { 0 }
    }

    let array = export(&Datatype::array(Datatype::BYTE, &[1])?)?;
    register(ffi::H5T_PERS_SOFT, NAME, array.0, array.0, claim)?;
    let any = H5I_INVALID_HID;
    // SAFETY: the name is a C string.
    let result = unsafe { ffi::H5Tunregister(ffi::H5T_PERS_SOFT, NAME.as_ptr(), any, any, claim) };
    succeeded(result, "H5Tunregister").map(drop)
}

fn register(
    kind: c_int,
    name: &CStr,
    src: hid_t,
    dst: hid_t,
    function: ffi::H5T_conv_t,
) -> Result<()> {
    // SAFETY: the name is a C string, and the library that holds the function is never unloaded.
    succeeded(unsafe { ffi::H5Tregister(kind, name.as_ptr(), src, dst, function) }, "H5Tregister")
        .map(drop)
}
