//! What is kept between calls about a host's open datasets.

use super::described::Described;
use super::file::Files;
use super::hints::Hints;
use super::read::Kept;
use super::stop::{Reason, Result};
use crate::abi::{H5I_DATASET, hid_t};
use crate::hosted::closing::at_close;
use crate::hosted::ffi;
use h5slab_engine::memory::with_room;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, MutexGuard, TryLockError};

/// Up to so many datasets are all checked whenever another is met.
const FEW: usize = 32;

pub struct Known {
    pub(super) hints: Hints,
    /// `None` until the first call after the host has started.
    open: Mutex<Option<Open>>,
}

#[derive(Default)]
struct Open {
    /// Until the host closes, it gives no id out twice.
    datasets: HashMap<hid_t, std::result::Result<Entry, Reason>, BuildHasherDefault<DefaultHasher>>,
    /// How many were open when they were last checked, and how many have been met since.
    checked: usize,
    met: usize,
    files: Files,
}

pub(super) struct Entry {
    pub described: Described,
    pub kept: Kept,
}

impl Known {
    pub const fn new() -> Self {
        Self { hints: Hints::new(), open: Mutex::new(None) }
    }

    /// No other thread is in the host.
    pub(super) fn with<R>(
        &'static self,
        dset: hid_t,
        body: impl FnOnce(&mut Entry, &mut Files) -> Result<R>,
    ) -> Result<R> {
        let mut guard = self.lock().ok_or(Reason::Nested)?;
        let open = match &mut *guard {
            Some(open) => open,
            unset => {
                at_close(|| self.forget())?;
                unset.insert(Open::default())
            }
        };
        if !open.datasets.contains_key(&dset) {
            open.meet(dset)?;
        }
        let entry = open.datasets.get_mut(&dset).expect("it has been met");
        body(entry.as_mut().map_err(|reason| *reason)?, &mut open.files)
    }

    /// It never waits: whoever holds it is this thread, or one that a `fork` has left behind.
    fn lock(&self) -> Option<MutexGuard<'_, Option<Open>>> {
        match self.open.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(after_panic)) => Some(after_panic.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    fn forget(&self) {
        self.hints.clear();
        self.lock().map(|mut open| open.take());
    }
}

impl Open {
    /// The host does not tell when a dataset is closed, so this is also the time to look for those.
    fn meet(&mut self, dset: hid_t) -> Result<()> {
        self.met += 1;
        if self.met * FEW > self.checked {
            self.datasets.retain(|&id, _| ffi::H5Iget_type(id) == H5I_DATASET);
            (self.checked, self.met) = (self.datasets.len(), 0);
        }
        let entry =
            Described::of(dset)?.map(|described| Entry { described, kept: Kept::default() });
        with_room(&mut self.datasets)?.insert(dset, entry);
        Ok(())
    }
}
