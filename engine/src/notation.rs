//! How a thread's messages give positions: as C does, or as Fortran does.

#![forbid(unsafe_code)]

use std::cell::Cell;
use std::fmt::{self, Display, Formatter};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// The slowest dimension first, and from 0.
    C,
    /// The fastest first, and from 1.
    Fortran,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct State {
    current: Notation,
    /// What the thread's next [`Call`] adopts.
    requested: Notation,
}

const ALL_IN_C: State = State { current: Notation::C, requested: Notation::C };

thread_local! {
    /// One variable, as finding each costs a call in a shared library.
    static STATE: Cell<State> = const { Cell::new(ALL_IN_C) };
}

#[inline]
fn change(to: impl FnOnce(State) -> State) -> State {
    STATE.with(|state| state.replace(to(state.get())))
}

/// Spares a program without Fortran the look at its thread's variable. A thread needs to see only
/// its own store.
static WAS_REQUESTED: AtomicBool = AtomicBool::new(false);

impl Notation {
    pub fn current() -> Self {
        STATE.get().current
    }

    /// Makes it the calling thread's, and gives the one before.
    #[inline]
    pub fn adopt(self) -> Self {
        change(|state| State { current: self, ..state }).current
    }

    /// Makes it that of the thread's later calls, and gives the one before.
    #[inline]
    pub fn request(self) -> Self {
        if !WAS_REQUESTED.load(Relaxed) {
            WAS_REQUESTED.store(true, Relaxed);
        }
        change(|state| State { requested: self, ..state }).requested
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
    pub fn item(self, list: impl Display, index: usize) -> String {
        format!("{list}{}", self.element(&[index as u64]))
    }

    /// A coordinate in one dimension. Fortran's says what it is, as a hyperslab's start is from 0
    /// there too.
    pub(crate) fn coordinate(self, at: u64) -> String {
        if self == Self::C { at.to_string() } else { format!("subscript {}", subscript(at)) }
    }

    /// A value for each dimension, given in C's order.
    pub(crate) fn list<T: Display>(self, values: impl IntoIterator<Item = T>) -> String {
        let mut values = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
        if self == Self::Fortran {
            values.reverse();
        }
        format!("[{}]", values.join(", "))
    }
}

/// Fortran's integers have a sign, so a subscript below 1 arrives as a huge coordinate.
pub(crate) fn subscript(at: u64) -> i128 {
    i128::from(at.cast_signed()) + 1
}

/// A dimension by its place in C's order. It is shown as its number in the current notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    index: u32,
    rank: u32,
}

impl Dimension {
    #[inline]
    pub fn new(index: usize, rank: usize) -> Self {
        Self { index: index as u32, rank: rank as u32 }
    }
}

impl Display for Dimension {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match Notation::current() {
            Notation::C => self.index.fmt(out),
            Notation::Fortran => (self.rank - self.index).fmt(out),
        }
    }
}

/// While it lives, the requested notation is the current one, and C's is requested: the calls that
/// a callback makes may come from another language.
pub struct Call(State);

impl Call {
    /// `None` if that changes nothing.
    #[inline(always)]
    pub fn begin() -> Option<Self> {
        #[inline(never)]
        fn adopt_requested() -> Option<Call> {
            let before = change(|state| State { current: state.requested, ..ALL_IN_C });
            if before == ALL_IN_C { None } else { Some(Call(before)) }
        }
        WAS_REQUESTED.load(Relaxed).then(adopt_requested)?
    }
}

impl Drop for Call {
    #[inline(never)]
    fn drop(&mut self) {
        STATE.set(self.0);
    }
}
