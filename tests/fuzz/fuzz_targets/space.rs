//! Whatever decodes to a dataspace can be queried, and survives every form of encoding.
#![no_main]

use h5slab_engine::layout::Layout;
use h5slab_engine::space::encoding::{Encoder, EncodingError, Readers, decode};
use h5slab_engine::wire::WireError;

/// Longer encodings only slow the search.
const MOST_BYTES: usize = 1 << 18;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut space) = decode(&bytes) else { return };
    let first = space.snapshot().unwrap().clone();
    assert_eq!(space.bounds(), first.bounds());
    assert_eq!(space.is_within_extent(), Ok(first.check_within_extent().is_ok()));
    assert!(Layout::of(&first).is_err() || first.check_within_extent().is_ok());

    for readers in [Readers::Any, Readers::From1_10, Readers::From1_12] {
        let encoder = match Encoder::new(&mut space, readers, Readers::From1_12) {
            Err(EncodingError::Wire(WireError::TooLong)) => continue,
            Ok(encoder) if encoder.size() > MOST_BYTES => continue,
            other => other.unwrap(),
        };
        let bytes = encoder.to_bytes().unwrap();
        assert_eq!(bytes.len(), encoder.size());
        let mut again = decode(&&bytes[..]).unwrap();
        let second = again.snapshot().unwrap();
        assert_eq!(second.extent(), first.extent());
        assert_eq!(second.selection(), first.selection());
        assert_eq!(second.count(), first.count());
    }
});
