//! How an element leads to the items of a sequence or the characters of a string.

use crate::datatype::{ByteOrder, Class, Datatype, Ending};
use std::ptr::null_mut;

/// A sequence as it lies in an element, at any alignment.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Items {
    pub len: usize,
    pub start: *mut u8,
}

pub const NO_ITEMS: Items = Items { len: 0, start: null_mut() };

/// How an element points to its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Counted,
    Terminated,
    /// It is a string of this size and ending, and holds its items itself. Only a source can be.
    Inline(usize, Ending),
}

impl Handle {
    pub fn of(datatype: &Datatype) -> (Handle, &Datatype) {
        static CHARACTER: Datatype = Datatype::integer(1, false, ByteOrder::NATIVE);
        match datatype.class() {
            Class::Sequence(item) => (Handle::Counted, item),
            Class::String(text) => (Handle::Inline(datatype.size(), text.ending), &CHARACTER),
            _ => (Handle::Terminated, &CHARACTER),
        }
    }

    pub fn size(self) -> usize {
        match self {
            Handle::Counted => size_of::<Items>(),
            Handle::Terminated => size_of::<*mut u8>(),
            Handle::Inline(size, _) => size,
        }
    }

    /// # Safety
    /// `element` holds a handle of this kind, which is null or points to its items.
    pub unsafe fn read(self, element: *const u8) -> Items {
        // SAFETY: the same contract.
        unsafe {
            let inline = |len| Items { len, start: element.cast_mut() };
            match self {
                Handle::Counted => {
                    // With a length of 0, the pointer may be anything.
                    let items = element.cast::<Items>().read_unaligned();
                    if items.len == 0 || items.start.is_null() { NO_ITEMS } else { items }
                }
                Handle::Terminated => match element.cast::<*mut u8>().read_unaligned() {
                    start if start.is_null() => NO_ITEMS,
                    start => Items { len: libc::strlen(start.cast()), start },
                },
                Handle::Inline(size, Ending::Spaces) => inline(
                    (1..=size).rev().find(|len| element.add(len - 1).read() != b' ').unwrap_or(0),
                ),
                // What follows the zero byte may be uninitialised, so it is not looked at.
                Handle::Inline(size, _) => inline(libc::strnlen(element.cast(), size)),
            }
        }
    }

    /// # Safety
    /// `element` has room for a handle of this kind.
    pub unsafe fn write(self, element: *mut u8, items: Items) {
        // SAFETY: the same contract.
        unsafe {
            match self {
                Handle::Counted => element.cast::<Items>().write_unaligned(items),
                Handle::Terminated => element.cast::<*mut u8>().write_unaligned(items.start),
                Handle::Inline(..) => unreachable!("only a source holds its items"),
            }
        }
    }
}
