//! How a thread's messages give positions: as C does, or as Fortran does.

#![forbid(unsafe_code)]

use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// The slowest dimension first, and from 0.
    C,
    /// The fastest first, and from 1.
    Fortran,
}

thread_local! {
    static CURRENT: Cell<Notation> = const { Cell::new(Notation::C) };
}

impl Notation {
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Makes it the calling thread's, and gives the one before.
    #[inline]
    pub fn adopt(self) -> Self {
        CURRENT.replace(self)
    }

    /// The number of a dimension, given its place in C's order.
    pub fn dimension(self, index: usize, rank: usize) -> usize {
        if self == Self::C { index } else { rank - index }
    }

    /// An element, given its coordinates in C's order.
    pub fn element(self, coordinates: &[u64]) -> String {
        if self == Self::C {
            return format!("{coordinates:?}");
        }
        let subscripts = coordinates.iter().rev().map(|&at| (u128::from(at) + 1).to_string());
        format!("({})", Vec::from_iter(subscripts).join(", "))
    }

    /// An item of the argument `list`.
    pub fn item(self, list: impl std::fmt::Display, index: usize) -> String {
        format!("{list}{}", self.element(&[index as u64]))
    }
}
