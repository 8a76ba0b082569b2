//! Datatype ids, and the H5T calls that take a type of any class.

pub mod change;
mod codes;
pub mod convert;
pub mod create;
pub mod encoding;
pub mod members;
pub mod predefined;
pub mod query;
mod strings;

use crate::abi::{H5ES_NONE, herr_t, hid_t, htri_t};
use crate::failure::{Failure, Result};
use crate::host::enter;
use crate::registry::{Kind, Object, Registry, Viewed};
use core::ffi::{c_char, c_uint};
use h5slab_engine::datatype::Datatype;
use std::ops::Deref;

static DATATYPES: Registry<Entry> = Registry::new();

struct Entry {
    datatype: Datatype,
    locked: bool,
}

impl Entry {
    fn unlocked(&mut self, id: hid_t) -> Result<&mut Datatype> {
        if self.locked { Err(read_only(id, "locked")) } else { Ok(&mut self.datatype) }
    }
}

impl Object for Entry {
    const KIND: Kind = Kind::Datatype;
    type View = Datatype;

    fn view(&mut self) -> Result<Datatype> {
        Ok(self.datatype.clone())
    }
}

#[cold]
fn read_only(id: hid_t, reason: &str) -> Failure {
    Failure::bad_value(format_args!(
        "id {id} is a {reason} type, which cannot be changed or closed"
    ))
}

fn refuse_predefined(id: hid_t) -> Result<()> {
    as_predefined(id).map_or(Ok(()), |_| Err(read_only(id, "predefined")))
}

/// Changes a type in place. `change` leaves it alone when it fails.
fn edit(id: hid_t, change: &mut dyn FnMut(&mut Datatype) -> Result<()>) -> Result<herr_t> {
    refuse_predefined(id)?;
    DATATYPES.edit(id, |entry| change(entry.unlocked(id)?)).map(|()| 0)
}

fn close(id: hid_t) -> Result<herr_t> {
    refuse_predefined(id)?;
    DATATYPES.inspect(id, |entry| entry.unlocked(id).map(drop))?;
    DATATYPES.release(id).map(|_| 0)
}

/// The type behind an id. It stays valid if the id is closed.
pub(crate) enum Resolved {
    Predefined(&'static Datatype),
    Registered(Viewed<Datatype>),
}

impl Deref for Resolved {
    type Target = Datatype;

    #[inline(always)]
    fn deref(&self) -> &Datatype {
        match self {
            Resolved::Predefined(datatype) => datatype,
            Resolved::Registered(view) => view,
        }
    }
}

#[inline(always)]
pub(crate) fn resolve(id: hid_t) -> Result<Resolved> {
    match as_predefined(id) {
        Some(datatype) => Ok(Resolved::Predefined(datatype)),
        None => DATATYPES.view(id).map(Resolved::Registered),
    }
}

/// Gives a type an id.
pub(crate) fn register(datatype: Datatype) -> Result<hid_t> {
    DATATYPES.insert(Entry { datatype, locked: false })
}

#[inline(always)]
fn as_predefined(id: hid_t) -> Option<&'static Datatype> {
    predefined::PREDEFINED.get(Kind::Datatype.predefined_number(id)?)
}

/// Copies a type. Close the copy with `H5Tclose`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tcopy(type_id: hid_t) -> hid_t {
    enter(c"H5Tcopy", -1, || register(resolve(type_id)?.clone()))
}

/// Closes a type that is neither predefined nor locked.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tclose(type_id: hid_t) -> herr_t {
    enter(c"H5Tclose", -1, || close(type_id))
}

/// Closes a type at once, as `H5Tclose` does. `es_id` is `H5ES_NONE`. A macro of the same name
/// supplies the first three arguments.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tclose_async(
    app_file: *const c_char,
    app_func: *const c_char,
    app_line: c_uint,
    type_id: hid_t,
    es_id: hid_t,
) -> herr_t {
    let _ = (app_file, app_func, app_line);
    enter(c"H5Tclose_async", -1, || match es_id {
        H5ES_NONE => close(type_id),
        _ => Err(Failure::bad_value(format_args!("es_id is {es_id} but must be H5ES_NONE"))),
    })
}

/// Protects a type from changes and from `H5Tclose`, for good. Its copies are not locked.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tlock(type_id: hid_t) -> herr_t {
    enter(c"H5Tlock", -1, || match as_predefined(type_id) {
        Some(_) => Ok(0),
        None => DATATYPES.inspect(type_id, |entry| {
            entry.locked = true;
            Ok(0)
        }),
    })
}

/// Whether a type is stored in a file, which none is.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tcommitted(type_id: hid_t) -> htri_t {
    enter(c"H5Tcommitted", -1, || resolve(type_id).map(|_| 0))
}

/// The bytes in one element, or 0 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tget_size(type_id: hid_t) -> usize {
    enter(c"H5Tget_size", 0, || Ok(resolve(type_id)?.size()))
}

/// Whether two types have the same properties, in whatever order their members were inserted.
#[unsafe(no_mangle)]
pub extern "C" fn H5Tequal(type1_id: hid_t, type2_id: hid_t) -> htri_t {
    enter(c"H5Tequal", -1, || {
        let first = resolve(type1_id).map_err(|failure| failure.about("type1_id"))?;
        let second = resolve(type2_id).map_err(|failure| failure.about("type2_id"))?;
        Ok((*first == *second).into())
    })
}
