//! A stream is judged alike however it is cut into pieces, and one that is accepted is the one that
//! its elements give. The checksums are put right first, or no change would get past them.
#![no_main]

use crc32fast::hash;
use h5slab_engine::convert::Hooks;
use h5slab_engine::layout::Layout;
use h5slab_engine::serial::{Decoder, Encoder, Header, SerialError};

const LIMIT: usize = 1 << 20;

/// Gives the length of the header.
fn seal(bytes: &mut [u8]) -> Option<usize> {
    let size = bytes.len();
    let values = 36 + u32::from_le_bytes(*bytes.get(24..)?.first_chunk()?) as usize;
    let of_values = hash(bytes.get(values..size - 4)?);
    bytes[size - 4..].copy_from_slice(&of_values.to_le_bytes());
    // An odd last byte of the size lets a stream claim more than it has.
    if bytes[15].is_multiple_of(2) {
        bytes[8..16].copy_from_slice(&(size as u64).to_le_bytes());
    }
    for (covered, at) in [(36..values, 28), (0..32, 32)] {
        let checksum = hash(&bytes[covered]);
        bytes[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
    }
    Some(values)
}

fn decode(header: &Header, bytes: &[u8], piece: usize) -> Option<Decoder> {
    let mut decoder = Decoder::new(header.count, header.datatype.clone(), LIMIT);
    bytes.chunks(piece).try_for_each(|piece| decoder.read(piece).map(drop)).ok()?;
    decoder.elements().is_some().then_some(decoder)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Header::read(bytes);
    let mut bytes = bytes.to_vec();
    let Some(values) = seal(&mut bytes) else { return };
    let Ok(Some(header)) = Header::read(&bytes) else { return };
    let piece = 1 + hash(&bytes) as usize % 9;
    let (whole, in_pieces) = (decode(&header, &bytes, bytes.len()), decode(&header, &bytes, piece));
    assert_eq!(whole.is_some(), in_pieces.is_some());
    assert!(decode(&header, &bytes[..bytes.len() - 1], piece).is_none());

    let Some((datatype, elements)) = in_pieces.as_ref().and_then(Decoder::elements) else { return };
    let source = (&Layout::contiguous(header.count), elements);
    // SAFETY: the decoder has those elements, and outlives the encoder.
    let mut encoder =
        match unsafe { Encoder::new(source, (datatype, datatype), None, Hooks::none()) } {
            // A type can be larger in memory than it was in the stream.
            Err(SerialError::Encoding(_)) => return,
            encoder => encoder.unwrap(),
        };
    let mut again = vec![0; encoder.size() as usize];
    for piece in again.chunks_mut(piece) {
        // SAFETY: the piece has that length.
        assert_eq!(unsafe { encoder.write(piece.as_mut_ptr(), piece.len()) }.unwrap(), piece.len());
    }
    assert_eq!(again[Header::length(&again).unwrap()..], bytes[values..]);
});
