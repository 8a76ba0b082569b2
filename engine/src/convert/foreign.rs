//! A conversion that another library does.

use super::{Conversion, Hooks, Steps, Stopped};
use std::fmt::Debug;
use std::sync::Arc;

/// It may fail, and runs only on the thread that runs the transfer.
pub trait Foreign: Debug + Send + Sync {
    /// See [`Conversion::keeps_destination`].
    fn keeps_destination(&self) -> bool;

    /// # Safety
    /// As for [`Conversion::run`].
    unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped>;
}

impl Conversion {
    pub fn foreign(src_size: usize, dst_size: usize, steps: Arc<dyn Foreign>) -> Conversion {
        // A second pointer keeps a conversion as small as it is without this kind.
        Conversion { src_size, dst_size, steps: Steps::Foreign(Arc::new(steps)) }
    }
}
