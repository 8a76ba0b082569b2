//! Whatever decodes to a type is sound in all its parts, and survives encoding.
#![no_main]

use h5slab_engine::datatype::encoding::{EncodingError, decode, encode};
use h5slab_engine::datatype::{Class, Datatype};
use h5slab_engine::wire::WireError;

fn check_parts(datatype: &Datatype) {
    assert!(datatype.size() > 0);
    match datatype.class() {
        Class::Sequence(element) => check_parts(element),
        Class::Array(array) => {
            let elements = array.dims.iter().product::<u64>() as usize;
            assert_eq!(elements * array.element.size(), datatype.size());
            check_parts(&array.element);
        }
        Class::Enumeration(enumeration) => {
            for constant in enumeration.constants() {
                assert_eq!(constant.value.len(), datatype.size());
                assert_eq!(enumeration.constant_with_value(&constant.value), Some(constant));
            }
        }
        Class::Compound(compound) => {
            let mut end = 0;
            for member in compound.members_by_offset() {
                assert!(end <= member.offset && member.end() <= datatype.size());
                end = member.end();
                check_parts(&member.datatype);
            }
        }
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(datatype) = decode(&bytes) else { return };
    check_parts(&datatype);
    match encode(&datatype) {
        // A type can be larger in memory than it was in a file, and a tag need not be padded.
        Err(EncodingError::Wire(WireError::DoesNotFit { .. })) => {}
        bytes => assert_eq!(decode(&&bytes.unwrap()[..]), Ok(datatype)),
    }
});
