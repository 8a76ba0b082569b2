//! A conversion that another library does.

use super::{Conversion, Hooks, Steps, Stopped};
use std::fmt::Debug;
use std::sync::Arc;

/// It may fail, and runs only on the thread that runs the transfer.
///
/// # Safety
/// The answers never change. `run` and `discard` touch only the elements that they are given, of
/// these `sizes`. `run` sets every byte of an element unless it `keeps_destination`. If it stops,
/// `done` is below `count`, and it has written that many elements and no others.
pub unsafe trait Foreign: Debug + Send + Sync {
    /// The bytes in a source element and in a destination element.
    fn sizes(&self) -> (usize, usize);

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

    /// # Safety
    /// As for [`Conversion::discard`].
    unsafe fn discard(&self, dst: *mut u8, count: usize, hooks: &Hooks);
}

impl Conversion {
    pub fn foreign(steps: Arc<dyn Foreign>) -> Conversion {
        let (src_size, dst_size) = steps.sizes();
        // A second pointer keeps a conversion as small as it is without this kind.
        Conversion { src_size, dst_size, steps: Steps::Foreign(Arc::new(steps)) }
    }
}
