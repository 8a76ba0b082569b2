use super::{assert_refused, hex};
use h5slab_engine::space::encoding::{Encoder, EncodingError, Readers, decode};
use h5slab_engine::space::{Axis, Dataspace, Extent, ExtentClass, SetOp};

/// The header and extent of a line of 100, without a maximum size.
const LINE: &str = "010008 0c000000 02010001 6400000000000000";

fn on_line(selection: &str) -> Result<Dataspace, EncodingError> {
    decode(&&hex(&format!("{LINE}{selection}"))[..])
}

fn assert_same(a: &mut Dataspace, b: &mut Dataspace) {
    assert_eq!(a.extent(), b.extent());
    assert_eq!(a.snapshot().unwrap().selection(), b.snapshot().unwrap().selection());
}

/// Returns the size of the encoding.
fn round_trip(space: &mut Dataspace, readers: Readers) -> usize {
    let bytes = Encoder::new(space, readers, Readers::From1_12).unwrap().to_bytes().unwrap();
    assert_same(&mut decode(&&bytes[..]).unwrap(), space);
    bytes.len()
}

fn every_other(count: u64) -> Dataspace {
    let mut space = Dataspace::simple(&[1 << 40]).unwrap();
    space.select_hyperslab(SetOp::Set, &[Axis { start: 0, stride: 2, count, block: 1 }]).unwrap();
    space
}

#[test]
fn a_long_regular_selection_is_not_spelled_out() {
    assert_eq!(round_trip(&mut every_other(4096), Readers::Any), 55 + 8 * 4096);
    assert_eq!(round_trip(&mut every_other(4097), Readers::Any), 80);
    assert_eq!(round_trip(&mut every_other(1 << 30), Readers::Any), 80);
}

#[test]
fn an_irregular_selection_past_the_limit_is_refused() {
    for count in [1 << 28, 1 << 38] {
        let mut space = every_other(count);
        space.select_hyperslab(SetOp::Or, &[Axis::interval(0, 3)]).unwrap();
        assert_refused(
            Encoder::new(&mut space, Readers::Any, Readers::From1_12),
            "longer than the limit",
        );
    }
}

#[test]
fn an_array_without_dimensions_does_not_become_a_scalar() {
    round_trip(&mut Dataspace::new(Extent::without_dims(ExtentClass::Simple)), Readers::Any);
}

#[test]
fn many_blocks_decode_in_any_order() {
    const BLOCKS: u32 = 200_000;
    let mut expected = on_line("00000000 01000000 00000000 00000000").unwrap();
    let extent = expected.extent();
    assert_eq!((extent.class(), extent.elements()), (ExtentClass::Simple, 100));
    assert_eq!([extent.dims(), extent.max_dims()], [[100]; 2]);
    let mut bytes = hex(&format!("{LINE} 02000000 03000000 00 04 01000000"));
    bytes.extend(BLOCKS.to_le_bytes());
    for index in (0..BLOCKS).map(|index| index * 7919 % BLOCKS) {
        let (first, length) = (5 * index, 1 + index % 3);
        bytes.extend([first, first + length - 1].map(u32::to_le_bytes).as_flattened());
        let block = Axis::interval(first.into(), length.into());
        expected.select_hyperslab(SetOp::Or, &[block]).unwrap();
    }
    assert_same(&mut decode(&&bytes[..]).unwrap(), &mut expected);
    round_trip(&mut expected, Readers::From1_12);
}

/// Decodes blocks, given as the first coordinate and the length in each dimension.
fn from_blocks<const RANK: usize>(
    blocks: impl Iterator<Item = [(u16, u16); RANK]>,
) -> Result<Dataspace, EncodingError> {
    let mut space = Dataspace::simple(&[1; RANK]).unwrap();
    let mut bytes =
        Encoder::new(&mut space, Readers::Any, Readers::From1_12).unwrap().to_bytes().unwrap();
    bytes.truncate(bytes.len() - 16);
    let blocks: Vec<_> = blocks.collect();
    bytes.extend(hex(&format!("02000000 03000000 00 02 {RANK:02x}000000")));
    bytes.extend((blocks.len() as u16).to_le_bytes());
    for block in blocks {
        let corners = [block.map(|(first, _)| first), block.map(|(first, size)| first + size - 1)];
        bytes.extend(corners.as_flattened().iter().flat_map(|at| at.to_le_bytes()));
    }
    decode(&&bytes[..])
}

#[test]
fn blocks_may_cross_but_not_without_bound() {
    let bars = |count: u16| {
        let bar = move |at| [[(2 * at, 1), (0, 2 * count)], [(0, 2 * count), (2 * at, 1)]];
        (0..count).flat_map(bar)
    };
    assert_eq!(from_blocks(bars(100)).unwrap().count(), Ok(3 * 100 * 100));
    assert_refused(from_blocks(bars(4000)), "cross each other");
    let staggered = |at: u16| [3, 7, 11, 13, 17, 19, 23, 29].map(|step| (at * step % 101, 100));
    assert_refused(from_blocks((0..300).map(staggered)), "cross each other");
}

#[test]
fn blocks_that_nest_decode_however_their_ranges_differ() {
    // Last to first. Each plane's rows span the edges of thousands of other planes' rows.
    let planes = (0..10_000).rev().map(|plane| [(plane, 1), (plane, 10_000), (0, 1)]);
    assert_eq!(from_blocks(planes).unwrap().count(), Ok(10_000 * 10_000));
}

#[test]
fn an_empty_list_selects_nothing() {
    for list in ["01000000 02000000 02 01000000 0000", "02000000 03000000 00 02 01000000 0000"] {
        assert_eq!(on_line(list).unwrap().count(), Ok(0));
    }
}

#[test]
fn damaged_selections_are_refused() {
    for (selection, words) in [
        ("04000000 01000000", "kind of selection is 4"),
        ("02000000 04000000", "version is 4"),
        ("01000000 02000000 03", "width of a number is 3"),
        ("01000000 02000000 02 02000000", "2 dimensions were given but the rank is 1"),
        ("01000000 02000000 04 01000000 ffffff0f", "truncated"),
        ("01000000 02000000 08 01000000 ffffffffffffffff", "limit"),
        ("02000000 03000000 00 08 01000000 0000000000000010", "limit"),
        ("01000000 01000000 00000000 0c000000 01000000 ffffff00", "does not match its count"),
        ("02000000 03000000 00 02 01000000 0100 0500 0400", "from 5 back to 4"),
        ("02000000 03000000 01 02 01000000 0000 0000 0200 0100", "stride of dimension 0 is 0"),
        ("02000000 03000000 01 02 01000000 0000 0100 0200 0200", "overlap"),
    ] {
        assert_refused(on_line(selection), words);
    }
    for last in ["feffffffffffffff", "ffffffffffffffff"] {
        let one_block = "02000000 03000000 00 08 01000000 0100000000000000 0000000000000000";
        assert_refused(on_line(&format!("{one_block}{last}")), "overflow");
    }
}

#[test]
fn damaged_extents_are_refused() {
    for (bytes, words) in [
        ("010008 0c000000 03010001", "version is 3"),
        ("010008 0c010000 02210001", "rank is 33"),
        ("010008 0c000000 02010002", "class of an extent with dimensions is 2"),
        ("010008 ff000000 02010001", "length is 255"),
        ("010002 08000000 02010101 0500 0400", "size 5 but its maximum is 4"),
        ("010008 14000000 02020001 0000000001000000 0000000001000000", "overflows"),
    ] {
        assert_refused(decode(&&hex(bytes)[..]), words);
    }
}
