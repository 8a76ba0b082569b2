//! A number that a binding keeps with each array of a plan or an exchange.

use super::{exchange, plan};
use crate::abi::{herr_t, hid_t};
use crate::argument;
use crate::failure::{Failure, Result};
use crate::host::enter;
use crate::registry::Kind;

fn with_tag<R>(id: hid_t, index: usize, action: impl FnOnce(&mut i64) -> R) -> Result<R> {
    let chosen = |tags: &mut [i64]| {
        let count = tags.len();
        tags.get_mut(index).map(action).ok_or_else(|| {
            Failure::bad_value(format_args!("index is {index}, but there are {count} arrays"))
        })
    };
    match Kind::of(id) {
        Some(Kind::Exchange) => exchange::with_tags(id, chosen),
        _ => plan::PLANS.inspect(id, |kept| chosen(&mut kept.tags)),
    }
}

/// For a binding: keeps a number with one array of a plan or an exchange, such as the type that it
/// has in the binding's language. A plan's source has `index` 0 and its destination 1. An exchange
/// has the parts that are had, and then those that are wanted. The library gives it no meaning.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_set_array_tag(id: hid_t, index: usize, tag: i64) -> herr_t {
    enter(c"h5slab_set_array_tag", -1, || with_tag(id, index, |kept| *kept = tag).map(|()| 0))
}

/// Gives the number of `h5slab_set_array_tag`, or 0 if none was set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_get_array_tag(id: hid_t, index: usize, tag: *mut i64) -> herr_t {
    enter(c"h5slab_get_array_tag", -1, || {
        // SAFETY: it is null or has room for the number.
        unsafe { argument::write(tag, with_tag(id, index, |kept| *kept)?, "tag") }.map(|()| 0)
    })
}
