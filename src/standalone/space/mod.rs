//! The dataspace calls.

pub mod encoding;
pub mod extent;
pub mod iterator;
pub mod lists;
pub mod pairs;
pub mod select;

use crate::abi::{hid_t, hssize_t};
use crate::failure::{Cause, Failure, Result};
use crate::registry::{Kind, Object, Registry};
use h5slab_engine::layout::Layout;
use h5slab_engine::space::Dataspace;

pub(crate) static SPACES: Registry<Dataspace> = Registry::new();

impl Object for Dataspace {
    const KIND: Kind = Kind::Dataspace;
    type View = Layout;

    #[inline(always)]
    fn view(&mut self) -> Result<Layout> {
        Ok(Layout::of(self.snapshot()?)?)
    }
}

/// A copy, with which a call on several dataspaces holds one lock at a time.
pub(super) fn copy_of(space_id: hid_t) -> Result<Dataspace> {
    SPACES.inspect(space_id, |space| Ok(space.copy()?))
}

/// A count as the calls return it, where negative means failure.
fn signed_count(count: u64) -> Result<hssize_t> {
    count.try_into().map_err(|_| {
        let limit = hssize_t::MAX;
        Failure::new(
            Cause::Dataspace,
            format_args!("the count is {count} but the limit is {limit}"),
        )
    })
}
