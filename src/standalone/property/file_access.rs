//! File access lists, which only choose the version of an encoding.

use super::{PropertyClass, PropertyList, edit, list};
use crate::abi::*;
use crate::argument::write_optional;
use crate::failure::{Failure, Result};
use crate::host::enter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct VersionBounds {
    low: H5F_libver_t,
    high: H5F_libver_t,
}

impl VersionBounds {
    pub(super) const DEFAULT: Self = Self { low: H5F_LIBVER_V18, high: H5F_LIBVER_LATEST };

    fn of(fapl: hid_t) -> Result<Self> {
        match list(fapl)? {
            PropertyList::FileAccess(bounds) => Ok(bounds),
            _ => Err(PropertyClass::FileAccess.refusal(fapl)),
        }
    }
}

/// The oldest and the newest release whose formats may be written. `fapl` may be `H5P_DEFAULT`.
pub(crate) fn version_bounds(fapl: hid_t) -> Result<[H5F_libver_t; 2]> {
    let VersionBounds { low, high } = match fapl {
        H5P_DEFAULT => VersionBounds::DEFAULT,
        _ => VersionBounds::of(fapl).map_err(|failure| failure.about("fapl"))?,
    };
    Ok([low, high])
}

/// `H5Sencode2` writes the versions that `low` calls for, and none above those of `high`, which is at
/// least `low` and `H5F_LIBVER_V18`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Pset_libver_bounds(
    plist_id: hid_t,
    low: H5F_libver_t,
    high: H5F_libver_t,
) -> herr_t {
    enter(c"H5Pset_libver_bounds", -1, || {
        let least_high = low.max(H5F_LIBVER_V18);
        for (name, value, least) in [("low", low, H5F_LIBVER_EARLIEST), ("high", high, least_high)]
        {
            if !(least..=H5F_LIBVER_LATEST).contains(&value) {
                return Err(Failure::bad_value(format_args!(
                    "{name} is {value} but must be from {least} to {H5F_LIBVER_LATEST}"
                )));
            }
        }
        edit(plist_id, |list| match list {
            PropertyList::FileAccess(bounds) => {
                *bounds = VersionBounds { low, high };
                Ok(())
            }
            _ => Err(PropertyClass::FileAccess.refusal(plist_id)),
        })
    })
}

/// Gives the bounds of a file access list. Either pointer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Pget_libver_bounds(
    plist_id: hid_t,
    low: *mut H5F_libver_t,
    high: *mut H5F_libver_t,
) -> herr_t {
    enter(c"H5Pget_libver_bounds", -1, || {
        let bounds = VersionBounds::of(plist_id)?;
        // SAFETY: each pointer is null or has room for one value.
        unsafe {
            write_optional(low, [bounds.low]);
            write_optional(high, [bounds.high]);
        }
        Ok(0)
    })
}
