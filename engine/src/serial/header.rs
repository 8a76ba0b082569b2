//! What a stream says of itself before its values.

#![forbid(unsafe_code)]

use super::{CHECKSUM_BYTES, Result, SerialError};
use crate::datatype::Datatype;
use crate::datatype::encoding::{EncodingError, decode, encode};
use crate::wire::{WireError, Writer, number};
use crc32fast::hash;

const SIGNATURE: &[u8] = b"H5SL";
const VERSION: u64 = 1;
/// The bytes before the type.
const FIXED: usize = 36;

#[derive(Debug)]
pub struct Header {
    /// The bytes in the whole stream.
    pub size: u64,
    /// Its elements.
    pub count: u64,
    pub datatype: Datatype,
}

impl Header {
    /// The header of a stream whose values take so many bytes, and that stream's size.
    pub(super) fn write(datatype: &Datatype, count: u64, values: u64) -> Result<(Vec<u8>, u64)> {
        let datatype = encode(datatype)?;
        let size = values.saturating_add((FIXED + datatype.len() + CHECKSUM_BYTES) as u64);
        i64::try_from(size).map_err(|_| SerialError::TooLong)?;
        let write = || -> std::result::Result<Writer, WireError> {
            let mut out = Writer::with_capacity(FIXED + datatype.len())?;
            out.bytes(SIGNATURE)?;
            out.numbers(4, &[VERSION])?;
            out.numbers(8, &[size, count])?;
            out.numbers(4, &[datatype.len() as u64, hash(&datatype).into()])?;
            out.numbers(4, &[hash(out.written()).into()])?;
            out.bytes(&datatype)?;
            Ok(out)
        };
        Ok((write().map_err(EncodingError::from)?.into_bytes(), size))
    }

    /// How long the header is, as far as the stream's first `bytes` tell.
    pub fn length(bytes: &[u8]) -> Result<usize> {
        if !bytes.iter().zip(SIGNATURE).all(|(found, wanted)| found == wanted) {
            return Err(SerialError::NotAStream);
        }
        let Some(fixed) = bytes.get(..FIXED) else { return Ok(FIXED) };
        let (version, size) = (number(&fixed[4..8]), number(&fixed[8..16]));
        let length = FIXED + number(&fixed[24..28]) as usize;
        if version != VERSION {
            Err(SerialError::Version(version))
        } else if number(&fixed[32..]) != hash(&fixed[..32]).into() {
            Err(SerialError::Damaged("its header does not match its checksum"))
        } else if !((length + CHECKSUM_BYTES) as u64..=i64::MAX as u64).contains(&size) {
            Err(SerialError::Damaged("its size cannot be right"))
        } else {
            Ok(length)
        }
    }

    /// `None` if the stream's first `bytes` are too few.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>> {
        let Some(datatype) = bytes.get(FIXED..Self::length(bytes)?) else { return Ok(None) };
        if number(&bytes[28..32]) != hash(datatype).into() {
            return Err(SerialError::Damaged("its type does not match its checksum"));
        }
        let (size, count) = (number(&bytes[8..16]), number(&bytes[16..24]));
        Ok(Some(Self { size, count, datatype: decode(&datatype)? }))
    }
}
