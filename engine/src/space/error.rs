//! Why a dataspace refused a call.

use super::MAX_RANK;
use crate::control::SELECTION_BYTES;
use crate::memory::OutOfMemory;
use crate::notation::{Dimension, Notation, subscript};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpaceError {
    #[error("the rank is {0} but the limit is {MAX_RANK}")]
    RankTooHigh(usize),
    #[error("{given} dimensions were given but the rank is {rank}")]
    RankMismatch { given: usize, rank: usize },
    #[error("the dataspace has no dimensions, so it takes no hyperslab, points or offset")]
    NoDimensions,
    #[error("the dataspace has no extent: it is simple, but has not been given dimensions")]
    NoExtent,
    #[error("the size of dimension {dimension} is unlimited, which only its maximum can be")]
    UnlimitedSize { dimension: Dimension },
    #[error("dimension {dimension} has size {size} but its maximum is {maximum}")]
    AboveMaximum { dimension: Dimension, size: u64, maximum: u64 },
    #[error("the number of elements overflows 64 bits")]
    CountOverflow,
    #[error("the coordinates of dimension {dimension} overflow 64 bits")]
    CoordinateOverflow { dimension: Dimension },
    #[error("the stride of dimension {dimension} is 0")]
    ZeroStride { dimension: Dimension },
    #[error("the blocks of dimension {dimension} overlap: block is {block} but stride is {stride}")]
    BlocksOverlap { dimension: Dimension, block: u64, stride: u64 },
    #[error("only one count or block of a hyperslab can be unlimited")]
    UnlimitedTwice,
    #[error("the selection is unlimited")]
    Unlimited,
    #[error("an unlimited hyperslab can only be intersected with or taken from a limited one")]
    UnlimitedOperand,
    #[error("a hyperslab cannot be combined with a point selection")]
    HyperslabWithPoints,
    #[error("the offsets of {elements} elements of {size} bytes overflow")]
    BytesOverflow { elements: u64, size: usize },
    #[error("the listed runs are out of order, outside the extent or not as many as counted")]
    BadList,
    #[error("the selection is not a hyperslab")]
    NotHyperslab,
    #[error("the hyperslab is not regular")]
    NotRegular,
    #[error("the selection is not a list of points")]
    NotPoints,
    #[error("one dataspace has rank {0} but the other has rank {1}")]
    RanksDiffer(usize, usize),
    #[error("the source selects {src} elements but the destination selects {dst}")]
    CountsDiffer { src: u64, dst: u64 },
    #[error("in dimension {dimension} the block starts at {} but ends at {}", at(*.first), at(*.last))]
    BlockReversed { dimension: Dimension, first: u64, last: u64 },
    #[error("dimension {dimension} selects from {}, so it cannot move down by {by}", at(*.first))]
    MovedBelowZero { dimension: Dimension, first: u64, by: i64 },
    #[error("{coordinates} coordinates do not make whole points of rank {rank}")]
    PartialPoint { coordinates: usize, rank: usize },
    #[error("nothing is selected, so there are no bounds")]
    NothingSelected,
    #[error("dimension {dimension} selects {}", outside(*.last, *.size))]
    PastExtent { dimension: Dimension, last: u64, size: u64 },
    #[error("dimension {dimension} selects from {} but the offset is {offset}", at(*.first))]
    BeforeOrigin { dimension: Dimension, first: u64, offset: i64 },
    #[error(
        "the operands interleave too finely for the limit of {} bytes (H5SLAB_SELECTION_BYTES)",
        SELECTION_BYTES.get()
    )]
    TooIntricate,
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

fn at(coordinate: u64) -> String {
    Notation::current().coordinate(coordinate)
}

fn outside(last: u64, size: u64) -> String {
    if Notation::current() == Notation::Fortran && subscript(last) < 1 {
        return format!("{} but the first is 1", at(last));
    }
    format!("up to {} but the extent is {size}", at(last))
}
