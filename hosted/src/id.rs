//! The host's ids.

use super::Hosted;
use super::ffi::{H5Idec_ref, H5Iget_type};
use crate::abi::hid_t;
use crate::failure::{Cause, Failure, Result};
use crate::host::Host;
use crate::registry::{Kind, refusal};

/// Refuses an id that is not open as `kind`, before a call of the host fails and prints why.
#[inline]
pub fn check(id: hid_t, kind: Kind) -> Result<()> {
    if H5Iget_type(id) == kind as _ { Ok(()) } else { Err(refusal(id, kind)) }
}

/// Passes on what the host's function `call` returned, unless it is negative.
#[inline]
pub fn succeeded<T: Copy + Into<i64>>(returned: T, call: &str) -> Result<T> {
    if returned.into() < 0 {
        return Err(Failure::new(Cause::BadValue, format_args!("HDF5's {call} failed")));
    }
    Ok(returned)
}

/// An id that is closed when it is dropped.
#[derive(Debug)]
pub struct Owned(pub hid_t);

impl Owned {
    pub fn new(returned: hid_t, call: &str) -> Result<Self> {
        succeeded(returned, call).map(Self)
    }

    /// Leaves it open.
    pub fn keep(self) -> hid_t {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // A callback may have closed it.
        if H5Iget_type(self.0) > 0 {
            H5Idec_ref(self.0);
        }
    }
}

/// An [`Owned`] id that lasts while the program runs, which may call `H5close` and then be given the
/// same id for an object of its own.
#[derive(Debug)]
pub struct Lasting {
    pub id: hid_t,
    closes: u64,
}

impl Lasting {
    pub fn new(id: Owned) -> Result<Self> {
        Hosted::watch_for_close()?;
        Ok(Self { id: id.keep(), closes: Hosted::closes() })
    }

    pub fn is_void(&self) -> bool {
        self.closes != Hosted::closes()
    }
}

impl Drop for Lasting {
    fn drop(&mut self) {
        if !self.is_void() {
            drop(Owned(self.id));
        }
    }
}
