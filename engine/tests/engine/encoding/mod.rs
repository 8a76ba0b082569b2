//! Encodings: what is refused, and what is too large to keep as a sample. The samples themselves
//! are checked against HDF5 in c_tests/encoding.

mod spaces;
mod types;

use h5slab_engine::wire::WireError;
use h5slab_engine::{datatype, space};

const FIXED: [&str; 3] = [
    include_str!("../../../../c_tests/encoding/fixed/h5slab.txt"),
    include_str!("../../../../c_tests/encoding/fixed/hdf5-1.14.txt"),
    include_str!("../../../../c_tests/encoding/fixed/hdf5-2.2.txt"),
];

/// Spaces may part the digits.
fn hex(text: &str) -> Vec<u8> {
    let digits = text.replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

/// The different fixed encodings of one kind.
fn fixed(kind: &str) -> Vec<Vec<u8>> {
    let lines = FIXED.iter().flat_map(|file| file.lines()).filter(|line| line.starts_with(kind));
    let mut all: Vec<_> = lines.map(|line| hex(line.rsplit(' ').next().unwrap())).collect();
    all.sort();
    all.dedup();
    assert!(all.len() > 40);
    all
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, impl ToString>, words: &str) {
    let message = outcome.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "`{message}` lacks `{words}`");
}

#[test]
fn every_truncation_is_refused() {
    use {datatype::encoding as types, space::encoding as spaces};
    for bytes in fixed("space") {
        for cut in (0..bytes.len()).map(|size| &bytes[..size]) {
            let error = spaces::decode(&cut).unwrap_err();
            assert!(matches!(error, spaces::EncodingError::Wire(WireError::Truncated { .. })));
        }
    }
    for bytes in fixed("type") {
        for cut in (0..bytes.len()).map(|size| &bytes[..size]) {
            let error = types::decode(&cut).unwrap_err();
            assert!(matches!(error, types::EncodingError::Wire(WireError::Truncated { .. })));
        }
    }
}
