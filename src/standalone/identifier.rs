//! The H5I calls, which take an id of any kind.

use crate::abi::{H5I_BADID, H5I_NTYPES, H5I_type_t, herr_t, hid_t, hsize_t, htri_t};
use crate::failure::{Cause, Failure, Result};
use crate::host::enter;
use crate::registry::{self, AnyRegistry, Kind};
use core::ffi::c_int;

fn is_predefined(id: hid_t) -> bool {
    Kind::of(id).is_some_and(|kind| kind.is_predefined(id))
}

fn is_open(id: hid_t) -> bool {
    registry::of(id).and_then(|ids| ids.references(id)).is_ok()
}

/// Predefined ids are not counted, so for them the answer is fixed.
fn count(
    id: hid_t,
    if_predefined: c_int,
    action: fn(&'static dyn AnyRegistry, hid_t) -> Result<u32>,
) -> Result<c_int> {
    if is_predefined(id) {
        return Ok(if_predefined);
    }
    let count = registry::of(id).and_then(|ids| action(ids, id));
    count.map(u32::cast_signed).map_err(|failure| match failure.cause() {
        Cause::BadId => Failure::new(Cause::UnknownId, failure.message()),
        _ => failure,
    })
}

/// Whether the program holds a reference to an id. It holds none to a predefined one.
#[unsafe(no_mangle)]
pub extern "C" fn H5Iis_valid(id: hid_t) -> htri_t {
    enter(c"H5Iis_valid", -1, || Ok(is_open(id).into()))
}

/// What an open or predefined id names, or else `H5I_BADID`. A plan's type is above `H5I_NTYPES`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Iget_type(id: hid_t) -> H5I_type_t {
    enter(c"H5Iget_type", H5I_BADID, || {
        let kind = Kind::of(id).filter(|_| is_predefined(id) || is_open(id));
        Ok(kind.map_or(H5I_BADID, |kind| kind as H5I_type_t))
    })
}

/// Adds a reference, so that the id takes one more close. Returns how many there are.
#[unsafe(no_mangle)]
pub extern "C" fn H5Iinc_ref(id: hid_t) -> c_int {
    enter(c"H5Iinc_ref", -1, || count(id, 1, AnyRegistry::retain))
}

/// Drops a reference, and with the last one closes the id. Returns how many are left.
#[unsafe(no_mangle)]
pub extern "C" fn H5Idec_ref(id: hid_t) -> c_int {
    enter(c"H5Idec_ref", -1, || {
        let left = count(id, 0, AnyRegistry::release)?;
        super::error::codes::close_orphans(id);
        Ok(left)
    })
}

/// Counts the references to an id.
#[unsafe(no_mangle)]
pub extern "C" fn H5Iget_ref(id: hid_t) -> c_int {
    enter(c"H5Iget_ref", -1, || count(id, 0, AnyRegistry::references))
}

fn not_registered(id_type: H5I_type_t) -> Failure {
    let whose = if (1..H5I_NTYPES).contains(&id_type) { "the library's own" } else { "unknown" };
    Failure::bad_value(format_args!(
        "type {id_type} is {whose}, but the call takes only types that the program has registered"
    ))
}

/// Fails for the library's types, as in HDF5, and programs cannot register others. False for 0.
#[unsafe(no_mangle)]
pub extern "C" fn H5Itype_exists(id_type: H5I_type_t) -> htri_t {
    enter(c"H5Itype_exists", -1, || if id_type == 0 { Ok(0) } else { Err(not_registered(id_type)) })
}

/// Fails for the library's types, as in HDF5, and programs cannot register others.
#[unsafe(no_mangle)]
pub extern "C" fn H5Inmembers(id_type: H5I_type_t, num_members: *mut hsize_t) -> herr_t {
    let _ = num_members;
    enter(c"H5Inmembers", -1, || Err(not_registered(id_type)))
}
