//! A number that a binding keeps with each array of a plan or an exchange.

use super::{exchange, plan};
use crate::abi::{herr_t, hid_t};
use crate::argument;
use crate::failure::{Failure, Result};
use crate::host::enter;
use crate::registry::Kind;

fn with_tags<R>(
    id: hid_t,
    (first, count): (usize, usize),
    action: impl FnOnce(&mut [i64]) -> Result<R>,
) -> Result<R> {
    let chosen = |tags: &mut [i64]| {
        let arrays = tags.len();
        action(tags.get_mut(first..first.saturating_add(count)).ok_or_else(|| {
            let index = first.saturating_add(count.saturating_sub(1));
            Failure::bad_value(format_args!("index is {index}, but there are {arrays} arrays"))
        })?)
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
    enter(c"h5slab_set_array_tag", -1, || {
        with_tags(id, (index, 1), |kept| {
            kept.fill(tag);
            Ok(0)
        })
    })
}

/// Gives the number of `h5slab_set_array_tag`, or 0 if none was set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_get_array_tag(id: hid_t, index: usize, tag: *mut i64) -> herr_t {
    enter(c"h5slab_get_array_tag", -1, || {
        // SAFETY: it is null or has room for the number.
        with_tags(id, (index, 1), |kept| unsafe { argument::write(tag, kept[0], "tag") })
            .map(|()| 0)
    })
}

/// The same for `count` arrays from `index` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_get_array_tags(
    id: hid_t,
    index: usize,
    count: usize,
    tags: *mut i64,
) -> herr_t {
    enter(c"h5slab_get_array_tags", -1, || {
        with_tags(id, (index, count), |kept| {
            argument::buffer(tags, "tags")?;
            // SAFETY: it is not null, so it has room for the numbers.
            unsafe { tags.copy_from_nonoverlapping(kept.as_ptr(), count) };
            Ok(0)
        })
    })
}
