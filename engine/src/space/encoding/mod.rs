//! Dataspaces as bytes, in HDF5's format: a header, the extent, then the selection.

mod block_list;
mod read;
mod write;

use super::SpaceError;
use crate::memory::OutOfMemory;
use crate::wire::WireError;

pub use block_list::MAX_EXTRA_PIECES;
pub use read::decode;
pub use write::{Encoder, Readers};

/// The first two bytes: a dataspace, in the only version of this header.
const SIGNATURE: [u8; 2] = [1, 0];

/// In an extent's flags: maximum sizes follow the sizes.
const HAS_MAXIMUM: u64 = 1;
/// In a hyperslab's flags: it is given by its axes, and not by a list of blocks.
const IS_REGULAR: u64 = 1;

mod class {
    pub const SCALAR: u64 = 0;
    pub const SIMPLE: u64 = 1;
    pub const NULL: u64 = 2;
}

mod kind {
    pub const NONE: u64 = 0;
    pub const POINTS: u64 = 1;
    pub const HYPERSLAB: u64 = 2;
    pub const ALL: u64 = 3;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodingError {
    #[error(transparent)]
    Wire(#[from] WireError),
    #[error(transparent)]
    Space(#[from] SpaceError),
    #[error("the encoding is damaged: a block runs from {first} back to {last}")]
    BackwardBlock { first: u64, last: u64 },
    #[error("the blocks cross each other in more places than the limit of {MAX_EXTRA_PIECES}")]
    Tangled,
    #[error(
        "the selection is unlimited or has a coordinate past 32 bits, so it needs a format of HDF5 \
         {0}, which is above the high version bound"
    )]
    TooNew(Readers),
}

impl From<OutOfMemory> for EncodingError {
    fn from(error: OutOfMemory) -> Self {
        Self::Wire(error.into())
    }
}
