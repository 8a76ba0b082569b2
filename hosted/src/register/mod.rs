//! Installs the engine's numeric conversions in the host.

mod ffi;
mod path;

use super::datatype::export;
use super::id::{Owned, succeeded};
use super::lock::exclusively;
use super::{nan, registered};
use crate::abi::*;
use crate::failure::Result;
use core::ffi::{CStr, c_int, c_void};
use h5slab_engine::datatype::{ByteOrder, Datatype, Kind, Number};

/// Does nothing if it has been done since the host started.
pub fn all() -> Result<()> {
    if path::all_installed() { Ok(()) } else { exclusively(install) }
}

pub fn is_ours(function: *const c_void) -> bool {
    function == path::convert as *const c_void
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
            let ids = (src.id.0, dst.id.0);
            if registered::for_ids(ids.0, ids.1) {
                continue;
            }
            // Between floats the marker would only be a payload, and not worth its time.
            let is_to_integer = dst.datatype.class().kind() == Kind::Integer;
            let marking = is_to_integer.then(|| nan::as_host(&src.datatype, &dst.datatype, ids));
            register(ffi::H5T_PERS_HARD, c"h5slab", src.id.0, dst.id.0, path::convert)?;
            if let Some(marking) = marking.flatten() {
                // SAFETY: the pair has just been registered, and no other thread is in the host.
                unsafe { path::replace(src.id.0, dst.id.0, marking)? };
            }
        }
    }
    Ok(())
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
