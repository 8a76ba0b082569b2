//! Elements as a stream of bytes that holds no pointer and names its own type, written and read in
//! pieces of any size. `docs/transfers.md` gives the format.

mod decode;
mod encode;
mod header;
mod shape;

pub use decode::Decoder;
pub use encode::Encoder;
pub use header::Header;

use crate::datatype::TypeError;
use crate::datatype::encoding::EncodingError;
use crate::memory::OutOfMemory;
use crate::plan::PlanError;

type Result<T> = std::result::Result<T, SerialError>;

/// A stream ends with the CRC-32 of its values.
const CHECKSUM_BYTES: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum SerialError {
    #[error("the bytes are not a stream: they do not start with \"H5SL\"")]
    NotAStream,
    #[error("the stream is damaged or of a later release: its version is {0}")]
    Version(u64),
    #[error("the stream is damaged: {0}")]
    Damaged(&'static str),
    #[error("the stream has {found} elements but the selection has {wanted}")]
    Count { found: u64, wanted: u64 },
    #[error("the stream needs more memory than the limit of {0} bytes")]
    OverLimit(usize),
    #[error("the stream would be longer than {} bytes", i64::MAX)]
    TooLong,
    #[error("a stream cannot hold {0}")]
    Unsupported(&'static str),
    #[error("the elements have changed since the stream's size was worked out")]
    Changed,
    #[error("the stream's type: {0}")]
    Encoding(#[from] EncodingError),
    #[error(transparent)]
    Type(#[from] TypeError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}
