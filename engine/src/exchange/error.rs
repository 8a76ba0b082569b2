//! Why an exchange was refused or failed.

use super::{MAX_ARRAYS, MAX_GHOST_BLOCKS, Side};
use crate::combine::CombineError;
use crate::convert::ConvertError;
use crate::layout::StrideError;
use crate::memory::OutOfMemory;
use crate::notation::{Dimension, Notation};
use crate::plan::PlanError;
use crate::space::SpaceError;
use crate::wire::WireError;
use crate::{datatype, space};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExchangeError {
    /// The first failure of any rank at planning, in the same words on all of them.
    #[error("{0}")]
    Agreed(String),
    /// What the caller found wrong with its own arguments.
    #[error("{0}")]
    Argument(String),
    #[error("{}: {error}", Notation::current().item(side, *index))]
    InPart { side: Side, index: usize, error: Box<ExchangeError> },
    #[error("array is {0} but must be below {MAX_ARRAYS}")]
    ArrayNumber(usize),
    #[error("space selects {space} elements but mem_space selects {memory}")]
    CountsDiffer { space: u64, memory: u64 },
    #[error("the type holds pointers, which mean nothing on another rank")]
    Pointers,
    #[error(
        "an element of {size} bytes does not fit in half of the least mpi_staging_bytes of any \
         rank, which is {staging}"
    )]
    ElementTooLarge { size: usize, staging: usize },
    #[error(
        "the extents of array {array} differ: the number of dimensions is \
          {here} in this one but {other} in another"
    )]
    RanksDiffer { array: usize, here: usize, other: usize },
    #[error(
        "the extents of array {array} differ: dimension {dimension} is {here} in this one but \
         {other} in another"
    )]
    ExtentsDiffer { array: usize, dimension: Dimension, here: u64, other: u64 },
    #[error("the options differ between the ranks: {0} must be the same on all")]
    RulesDiffer(&'static str),
    #[error("the ghost cells make more blocks than the limit of {MAX_GHOST_BLOCKS}")]
    TooManyGhosts,
    #[error(
        "rank {rank} wants element {} of array {array}, which no rank has",
        Notation::current().element(element)
    )]
    Missing { array: usize, element: Vec<u64>, rank: usize },
    #[error(
        "element {} of array {array} is had twice: by rank {one} and by rank {other}",
        Notation::current().element(element)
    )]
    HadTwice { array: usize, element: Vec<u64>, one: usize, other: usize },
    #[error("the type of rank {rank} cannot be converted: {error}")]
    Conversion { rank: usize, error: ConvertError },
    #[error("the buffer is a null pointer")]
    NullBuffer,
    #[error(
        "the array's shape is {}, but that of its box with the ghost cells is {}",
        Notation::current().list(told),
        Notation::current().list(planned)
    )]
    OtherShape { told: Vec<u64>, planned: Vec<u64> },
    #[error(
        "{} would overwrite elements of {} that the exchange reads",
        Notation::current().item(Side::Want, *want),
        Notation::current().item(Side::Have, *have)
    )]
    Overwrites { have: usize, want: usize },
    #[error(
        "the run would have to keep {bytes} bytes that it both reads and changes, but \
         mpi_staging_bytes is {most}: raise that before planning, or combine into another array"
    )]
    TooMuchToSave { bytes: usize, most: usize },
    #[error("a run that is under way uses these elements, and one of the two writes them")]
    InUse,
    #[error("rank {0} sent no data, because its own run failed")]
    PeerFailed(usize),
    #[error("a run of the exchange is under way: complete it first")]
    UnderWay,
    #[error("the transport failed: {0}")]
    Transport(String),
    #[error("the transport failed in an earlier run, so the exchange can only be closed")]
    Broken,
    #[error(transparent)]
    Space(#[from] SpaceError),
    #[error(transparent)]
    Strides(#[from] StrideError),
    #[error(transparent)]
    Combine(#[from] CombineError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    Wire(#[from] WireError),
    #[error(transparent)]
    SpaceEncoding(#[from] space::encoding::EncodingError),
    #[error(transparent)]
    TypeEncoding(#[from] datatype::encoding::EncodingError),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl ExchangeError {
    #[cold]
    pub fn in_part(self, side: Side, index: usize) -> Self {
        Self::InPart { side, index, error: Box::new(self) }
    }

    /// The words for all ranks that have `notation`, when `rank` found the error.
    pub(super) fn as_found_by(&self, rank: usize, notation: Notation) -> String {
        let own = notation.adopt();
        let words = match self {
            // The keeper of a directory is not to blame.
            Self::Missing { .. } | Self::HadTwice { .. } => self.to_string(),
            _ => format!("rank {rank}: {self}"),
        };
        own.adopt();
        words
    }
}
