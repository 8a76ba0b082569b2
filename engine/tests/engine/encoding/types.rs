use super::{assert_refused, hex};
use h5slab_engine::datatype::encoding::{EncodingError, decode, encode};
use h5slab_engine::datatype::{ByteOrder, Class, Datatype, MAX_DEPTH, Padding};

const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);
const BYTE_MESSAGE: &str = "10000000 01000000 0000 0800";

/// `B` in `message` stands for the message of a byte.
fn from_hex(message: &str) -> Result<Datatype, EncodingError> {
    decode(&&hex(&format!("0300{}", message.replace('B', BYTE_MESSAGE)))[..])
}

#[test]
fn nesting_stops_at_the_limit() {
    let sequences = |depth| from_hex(&("19000000 10000000".repeat(depth) + "B"));
    let deepest = (0..MAX_DEPTH).fold(BYTE, |inner, _| Datatype::sequence(inner).unwrap());
    assert_eq!(sequences(MAX_DEPTH), Ok(deepest));
    assert_refused(sequences(MAX_DEPTH + 1), "nested past the limit");
    assert_refused(sequences(100_000), "nested past the limit");
}

#[test]
fn a_member_with_dimensions_of_its_own_is_an_array() {
    let member = "6100000000000000 01000000 02000000 00000000 00000000";
    let dims = "02000000 03000000 00000000 00000000";
    let mut expected = Datatype::compound(7).unwrap();
    expected.insert_member(b"a", 1, Datatype::array(BYTE, &[2, 3]).unwrap()).unwrap();
    assert_eq!(from_hex(&format!("16010000 07000000 {member} {dims} B")), Ok(expected));
}

#[test]
fn the_most_members_survive_and_one_more_is_refused() {
    let mut compound = Datatype::compound(1 << 16).unwrap();
    for index in 1..1 << 16 {
        let name = format!("m{index}");
        compound.insert_member(name.as_bytes(), index * 7919 % (1 << 16), BYTE).unwrap();
    }
    assert!(decode(&&encode(&compound).unwrap()[..]).unwrap() == compound);
    compound.insert_member(b"more", 0, BYTE).unwrap();
    assert_refused(encode(&compound), "members is 65536");
}

#[test]
fn what_the_format_would_lose_is_refused() {
    let Class::Integer(mut integer) = *BYTE.class() else { unreachable!() };
    integer.bits.above = Padding::Background;
    assert_refused(encode(&Datatype::atomic(1, Class::Integer(integer)).unwrap()), "background");
    assert_refused(encode(&Datatype::opaque(1, &[b'x'; 249]).unwrap()), "tag's length is 249");
    assert_refused(encode(&Datatype::array(BYTE, &[1 << 32]).unwrap()), "size is 4294967296");
    let Class::Float(mut float) = *Datatype::ieee(4, ByteOrder::Big).class() else {
        unreachable!()
    };
    float.sign_position = 256;
    assert_refused(encode(&Datatype::atomic(64, Class::Float(float)).unwrap()), "field is 256");
}

#[test]
fn damaged_types_are_refused() {
    for (message, words) in [
        ("60000000 01000000", "version is 6"),
        ("1c000000 01000000", "class is 12"),
        ("13000000 00000000", "size is 0"),
        ("13030000 01000000", "padding is 3"),
        ("10000000 01000000 0100 0800", "ends at bit 9"),
        ("3a000000 01000000 21", "rank is 33"),
        ("3a000000 05000000 01 04000000 B", "size of an array is 5"),
        ("3a000000 01000000 03 ffffffff ffffffff ffffffff B", "overflows"),
        ("38ffff00 01000000 B 6100", "truncated"),
        ("38020000 01000000 B 6100 6200 07 07", "already has the name"),
        ("38000000 02000000 B", "size of an enum is 2"),
        ("36ffff00 01000000 6100 00 B", "truncated"),
        ("36010000 01000000 6100 01 B", "ends past the size"),
        ("36020000 02000000 6100 00 B 6200 00 B", "overlaps"),
        ("36020000 02000000 6100 00 B 6100 01 B", "already taken"),
        ("19000000 00000000 B", "variable-length type is 0"),
        ("5b010000 02000000 B", "complex type's part is 0"),
    ] {
        assert_refused(from_hex(message), words);
    }
}
