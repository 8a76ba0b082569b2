//! Why a transfer was refused or stopped.

use crate::convert::{ConvertError, Stopped};
use crate::memory::OutOfMemory;

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error(
        "the source selects {src} elements but the destination selects {dst}; the counts must be equal"
    )]
    UnequalCounts { src: u64, dst: u64 },
    #[error(
        "the size of {elements} elements of {size} bytes overflows: the limit is {} bytes",
        isize::MAX
    )]
    TooLarge { elements: u64, size: usize },
    #[error("position {position} is past the end: the transfer has {count} elements")]
    PastTheEnd { position: u64, count: u64 },
    #[error("max_bytes is {bytes}, too small for one element of {size} bytes")]
    BufferTooSmall { bytes: usize, size: usize },
    #[error("the source and destination selections overlap, so they cannot be moved in pieces")]
    PiecesOverlap,
    #[error("the type of the result's location cannot hold the positions of {count} elements")]
    TooManyLocations { count: u64 },
    /// The first `done` elements of the call were moved.
    #[error("{error}")]
    Stopped { done: u64, error: ConvertError },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl PlanError {
    /// For a conversion that stopped in a block that follows `before` finished elements.
    #[cold]
    pub(super) fn stopped(before: u64, stopped: Stopped) -> Self {
        Self::Stopped { done: before + stopped.done as u64, error: stopped.error }
    }

    /// The same failure, with another count of the finished elements.
    pub(super) fn counting(self, finished: impl FnOnce(u64) -> u64) -> Self {
        match self {
            Self::Stopped { done, error } => Self::Stopped { done: finished(done), error },
            other => other,
        }
    }

    /// How many elements the failed call moved.
    pub fn finished_elements(&self) -> u64 {
        if let Self::Stopped { done, .. } = self { *done } else { 0 }
    }
}
