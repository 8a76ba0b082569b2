//! Why a call failed.

#![forbid(unsafe_code)]

use std::fmt;
use std::ops::Range;

/// Why a call failed. Its text names the cause.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A slice does not have the size that the plan needs. Nothing was written.
    #[error("the {side} holds {bytes} bytes, but must hold {elements} elements of {size} bytes")]
    Length {
        /// `"source"` or `"destination"`.
        side: &'static str,
        /// What the slice holds.
        bytes: usize,
        /// How many elements it must hold.
        elements: u64,
        /// The bytes in each.
        size: usize,
    },
    /// A piece does not lie within the plan. Nothing was written.
    #[error("the piece {piece:?} is not within the plan's {count} elements")]
    Piece {
        /// The elements that were asked for.
        piece: Range<u64>,
        /// How many the plan has.
        count: u64,
    },
    /// An [`Element`](crate::Element) gave a datatype of another size than its own.
    #[error("{name} has {size} bytes, but its datatype has {described}")]
    ElementSize {
        /// The Rust type.
        name: &'static str,
        /// Its bytes.
        size: usize,
        /// Those of its datatype.
        described: usize,
    },
    /// A selection, a type or a pairing of them was refused, or memory ran out.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

/// The text again, as that is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Error {
    pub(super) fn other(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Other(Box::new(cause))
    }
}
