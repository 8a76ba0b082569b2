//! How a dataset's file is open.

use super::stop::{Reason, Result, require};
use crate::abi::{H5P_DEFAULT, hid_t};
use crate::hosted::ffi::{self, predefined};
use crate::hosted::id::{Owned, succeeded};
use core::ffi::{c_int, c_uint, c_ulong};
use std::fs::File;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const READ_WRITE: c_uint = 0x01;
const SWMR: c_uint = 0x20 | 0x40;

/// The last file's driver, which costs more to learn than a small read takes.
#[derive(Default)]
pub struct Files {
    last: Option<(c_ulong, Driver)>,
}

#[derive(Clone, Copy)]
enum Driver {
    /// The default one, with its descriptor.
    Posix(c_int),
    Mpi,
    Other,
}

/// It lasts for one call on a dataset, which keeps the file open.
pub struct Opened {
    /// Whether the host may have changes that are not in the file yet. A file has one mode in a
    /// process, however many ids it has.
    pub is_writable: bool,
    /// The file itself, if it is all that the host would read from.
    pub direct: Option<ManuallyDrop<File>>,
}

/// Changes whenever a file is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(SystemTime, u64);

impl Files {
    pub fn of(&mut self, dset: hid_t) -> Result<Opened> {
        let file = Owned::new(ffi::H5Iget_file_id(dset), "H5Iget_file_id")?;
        let (mut intent, mut number) = (0, 0);
        // SAFETY: each writes one value.
        unsafe {
            succeeded(ffi::H5Fget_intent(file.0, &mut intent), "H5Fget_intent")?;
            succeeded(ffi::H5Fget_fileno(file.0, &mut number), "H5Fget_fileno")?;
        }
        require(intent & SWMR == 0, Reason::Swmr)?;
        let driver = match self.last {
            Some((last, driver)) if last == number => driver,
            _ => self.last.insert((number, Driver::of(file.0)?)).1,
        };
        let is_writable = intent & READ_WRITE != 0;
        let direct = match driver {
            Driver::Mpi => return Err(Reason::Mpi.into()),
            // SAFETY: it stays open as long as the dataset, and is never closed here.
            Driver::Posix(open) if !is_writable => Some(unsafe { File::from_raw_fd(open) }),
            _ => None,
        };
        Ok(Opened { is_writable, direct: direct.map(ManuallyDrop::new) })
    }
}

impl Driver {
    fn of(file: hid_t) -> Result<Self> {
        if ffi::h5slab_private_uses_mpi(file) != 0 {
            return Ok(Self::Mpi);
        }
        // The name of the driver's id differs between releases, so it comes from a list.
        let posix = Owned::new(ffi::H5Pcreate(predefined!(H5P_CLS_FILE_ACCESS_ID_g)), "H5Pcreate")?;
        succeeded(ffi::H5Pset_fapl_sec2(posix.0), "H5Pset_fapl_sec2")?;
        let access = Owned::new(ffi::H5Fget_access_plist(file), "H5Fget_access_plist")?;
        if succeeded(ffi::H5Pget_driver(access.0), "H5Pget_driver")? != ffi::H5Pget_driver(posix.0)
        {
            return Ok(Self::Other);
        }
        let mut handle = std::ptr::null_mut();
        // SAFETY: this driver's handle points to its descriptor.
        unsafe {
            succeeded(ffi::H5Fget_vfd_handle(file, H5P_DEFAULT, &mut handle), "H5Fget_vfd_handle")?;
            Ok(Self::Posix(*handle.cast()))
        }
    }
}

impl Opened {
    /// `None` unless a later change is sure to show. A file's clock ticks every few milliseconds, or
    /// in whole seconds, so one that has just been written may change again unseen.
    pub fn stamp(&self) -> Option<Stamp> {
        let status = self.direct.as_ref()?.metadata().ok()?;
        let written = status.modified().ok()?;
        let is_coarse = written.duration_since(UNIX_EPOCH).ok()?.subsec_nanos() == 0;
        let age = written.elapsed().unwrap_or_else(|ahead| ahead.duration());
        let tick = Duration::from_millis(if is_coarse { 2000 } else { 20 });
        (age > tick).then_some(Stamp(written, status.len()))
    }
}
