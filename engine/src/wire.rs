//! Reads and writes the little-endian fields that encoded dataspaces and types are made of.
#![forbid(unsafe_code)]

use crate::memory::{OutOfMemory, TryGrow, vec_for};

/// The longest encoding that is written or read.
pub const MAX_ENCODING_BYTES: usize = (2 << 30) - 1;

/// What can be wrong with any encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    #[error("the encoding is truncated: it needs {needed} bytes or more but the buffer has {size}")]
    Truncated { needed: usize, size: usize },
    #[error("the encoding is longer than the limit of {MAX_ENCODING_BYTES} bytes")]
    TooLong,
    #[error("the encoding is damaged or of an unknown kind: {field} is {value}")]
    Invalid { field: &'static str, value: u64 },
    #[error("{field} is {value} but an encoding holds at most {limit}")]
    DoesNotFit { field: &'static str, value: u64, limit: u64 },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Bytes to decode. A decoder asks only for those that the bytes before them say are there, so a
/// source need not know where it ends.
pub trait Source {
    /// How many bytes there are at most.
    fn size(&self) -> usize;

    /// The bytes in `range`, which ends within the size.
    fn bytes(&self, range: std::ops::Range<usize>) -> &[u8];
}

impl Source for &[u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn bytes(&self, range: std::ops::Range<usize>) -> &[u8] {
        &self[range]
    }
}

/// The largest number that `width` bytes hold, for a width of 1 to 8.
pub(crate) const fn largest(width: usize) -> u64 {
    u64::MAX >> (64 - 8 * width)
}

/// The number that up to 8 bytes spell.
pub(crate) fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(crate) struct Reader<'a> {
    source: &'a dyn Source,
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source, position: 0 }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Refuses unless `count` items of `each` bytes can follow. Returns where they would end.
    pub fn expect(&self, count: u64, each: usize) -> Result<usize, WireError> {
        let needed = u128::from(count) * each as u128 + self.position as u128;
        match (usize::try_from(needed), self.source.size()) {
            (Ok(needed), size) if needed > size => Err(WireError::Truncated { needed, size }),
            (Ok(needed), _) if needed <= MAX_ENCODING_BYTES => Ok(needed),
            _ => Err(WireError::TooLong),
        }
    }

    /// The bytes of `count` items of `each` bytes.
    pub fn items(&mut self, count: u64, each: usize) -> Result<&'a [u8], WireError> {
        let range = self.position..self.expect(count, each)?;
        self.position = range.end;
        Ok(self.source.bytes(range))
    }

    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], WireError> {
        self.items(1, count)
    }

    pub fn number(&mut self, width: usize) -> Result<u64, WireError> {
        self.bytes(width).map(number)
    }

    /// A number that must be one of `allowed`.
    pub fn one_of(
        &mut self,
        width: usize,
        field: &'static str,
        allowed: &[u64],
    ) -> Result<u64, WireError> {
        let value = self.number(width)?;
        if allowed.contains(&value) { Ok(value) } else { Err(WireError::Invalid { field, value }) }
    }

    /// The bytes before the next zero, which is skipped.
    pub fn until_zero(&mut self) -> Result<&'a [u8], WireError> {
        let start = self.position;
        while self.bytes(1)? != [0] {}
        Ok(self.source.bytes(start..self.position - 1))
    }
}

#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn with_capacity(bytes: usize) -> Result<Self, WireError> {
        Ok(Self(vec_for(bytes)?))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn written(&self) -> &[u8] {
        &self.0
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), WireError> {
        if bytes.len() > MAX_ENCODING_BYTES - self.0.len() {
            return Err(WireError::TooLong);
        }
        self.0.make_room(bytes.len())?;
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes the low `width` bytes of each value.
    #[inline]
    pub fn numbers(&mut self, width: usize, values: &[u64]) -> Result<(), WireError> {
        values.iter().try_for_each(|value| self.bytes(&value.to_le_bytes()[..width]))
    }
}

/// Passes on a value that `width` bytes hold.
pub(crate) fn fitting(width: usize, field: &'static str, value: u64) -> Result<u64, WireError> {
    let limit = largest(width);
    if value <= limit { Ok(value) } else { Err(WireError::DoesNotFit { field, value, limit }) }
}
