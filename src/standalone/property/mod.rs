//! Property lists and their classes, and the H5P calls that take a list of any class.

pub mod file_access;
pub mod transfer;

pub(crate) use file_access::version_bounds;

use crate::abi::{H5P_DEFAULT, herr_t, hid_t, htri_t};
use crate::failure::{Cause, Failure, Result};
use crate::host::enter;
use crate::registry::{Kind, Object, Registry};
use file_access::VersionBounds;
use transfer::Transfer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PropertyClass {
    FileAccess,
    Transfer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PropertyList {
    FileAccess(VersionBounds),
    Transfer(Transfer),
}

pub mod classes {
    use super::PropertyClass;
    include!(concat!(env!("OUT_DIR"), "/PropertyClass.rs"));
}

pub mod defaults {
    use super::{PropertyClass, PropertyList};
    include!(concat!(env!("OUT_DIR"), "/PropertyList.rs"));
}

static CLASSES: Registry<PropertyClass> = Registry::new();
static LISTS: Registry<PropertyList> = Registry::new();

impl Object for PropertyClass {
    const KIND: Kind = Kind::PropertyClass;
    type View = Self;

    fn view(&mut self) -> Result<Self> {
        Ok(*self)
    }
}

impl Object for PropertyList {
    const KIND: Kind = Kind::PropertyList;
    type View = Self;

    fn view(&mut self) -> Result<Self> {
        Ok(*self)
    }
}

impl PropertyClass {
    const fn default_list(self) -> PropertyList {
        match self {
            Self::FileAccess => PropertyList::FileAccess(VersionBounds::DEFAULT),
            Self::Transfer => PropertyList::Transfer(Transfer::DEFAULT),
        }
    }

    fn refusal(self, id: hid_t) -> Failure {
        let name = match self {
            Self::FileAccess => "file access",
            Self::Transfer => "transfer",
        };
        Failure::new(Cause::BadId, format_args!("id {id} is not a {name} property list"))
    }
}

impl PropertyList {
    fn class(&self) -> PropertyClass {
        match self {
            Self::FileAccess(_) => PropertyClass::FileAccess,
            Self::Transfer(_) => PropertyClass::Transfer,
        }
    }
}

fn class(id: hid_t) -> Result<PropertyClass> {
    CLASSES.view_or_predefined(id, &classes::PREDEFINED)
}

fn list(id: hid_t) -> Result<PropertyList> {
    LISTS.view_or_predefined(id, &defaults::PREDEFINED)
}

/// Changes a list that is not one of the defaults.
fn edit(id: hid_t, change: impl FnOnce(&mut PropertyList) -> Result<()>) -> Result<herr_t> {
    if Kind::PropertyList.predefined_number(id).is_some() {
        let message = format_args!("id {id} is a default list, which cannot be changed");
        return Err(Failure::bad_value(message));
    }
    LISTS.edit(id, change).map(|()| 0)
}

/// Makes a list of the class `H5P_DATASET_XFER` or `H5P_FILE_ACCESS`. Close it with `H5Pclose`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pcreate(cls_id: hid_t) -> hid_t {
    enter(c"H5Pcreate", -1, || LISTS.insert(class(cls_id)?.default_list()))
}

/// Copies a list or a class. The copy of `H5P_DEFAULT` is `H5P_DEFAULT`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pcopy(plist_id: hid_t) -> hid_t {
    enter(c"H5Pcopy", -1, || match Kind::of(plist_id) {
        None if plist_id == H5P_DEFAULT => Ok(H5P_DEFAULT),
        Some(Kind::PropertyClass) => CLASSES.insert(class(plist_id)?),
        _ => LISTS.insert(list(plist_id)?),
    })
}

/// Closes a list. Closing `H5P_DEFAULT` or a default list does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pclose(plist_id: hid_t) -> herr_t {
    enter(c"H5Pclose", -1, || match plist_id {
        H5P_DEFAULT => Ok(0),
        _ => LISTS.release_unless_predefined(plist_id).map(|()| 0),
    })
}

/// Whether two lists have the same class and values, or two classes are the same.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pequal(id1: hid_t, id2: hid_t) -> htri_t {
    enter(c"H5Pequal", -1, || match Kind::of(id1) {
        Some(Kind::PropertyClass) => Ok((class(id1)? == class(id2)?).into()),
        _ => Ok((list(id1)? == list(id2)?).into()),
    })
}

/// A new id for a list's class. Compare it with `H5Pequal`, and close it with `H5Pclose_class`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pget_class(plist_id: hid_t) -> hid_t {
    enter(c"H5Pget_class", -1, || CLASSES.insert(list(plist_id)?.class()))
}

/// Whether a list is of a class.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pisa_class(plist_id: hid_t, pclass_id: hid_t) -> htri_t {
    enter(c"H5Pisa_class", -1, || Ok((list(plist_id)?.class() == class(pclass_id)?).into()))
}

/// Closes the id of a class. Closing a predefined one does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pclose_class(plist_id: hid_t) -> herr_t {
    enter(c"H5Pclose_class", -1, || CLASSES.release_unless_predefined(plist_id).map(|()| 0))
}
