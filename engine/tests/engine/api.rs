//! The crate's documented interface, as a program outside it uses it.

use crate::guarded::Guarded;
use h5slab_engine::{Axis, ByteOrder, Dataspace, Datatype, Element, Error, Operation, Plan, SetOp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::mem::MaybeUninit;

fn every_second(len: u64) -> Dataspace {
    let mut space = Dataspace::new(&[len]).unwrap();
    space.select(SetOp::Set, &[Axis::strided(0, 2, len.div_ceil(2))]).unwrap();
    space
}

fn refusal<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

/// A selection of a 9 x 7 array, and the positions of its elements in their order.
fn selections() -> impl Strategy<Value = (Dataspace, Vec<usize>)> {
    let points = prop::collection::vec(0..63usize, 0..40).prop_map(|positions| {
        let mut space = Dataspace::new(&[9, 7]).unwrap();
        let coordinates = positions.iter().flat_map(|&at| [at as u64 / 7, at as u64 % 7]);
        space.select_points(&coordinates.collect::<Vec<_>>()).unwrap();
        (space, positions)
    });
    let cuts = prop::collection::vec((0..9u64, 0..7u64, 1..4u64), 0..5).prop_map(|cuts| {
        let (mut space, mut is_selected) = (Dataspace::new(&[9, 7]).unwrap(), [true; 63]);
        for (row, column, stride) in cuts {
            let columns = Axis::strided(column, stride, (7 - column).div_ceil(stride));
            space.select(SetOp::Xor, &[Axis::interval(row, 9 - row), columns]).unwrap();
            for row in row..9 {
                for column in (column..7).step_by(stride as usize) {
                    is_selected[(7 * row + column) as usize] ^= true;
                }
            }
        }
        (space, (0..63).filter(|&at| is_selected[at]).collect())
    });
    prop_oneof![points, cuts]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn pieces_move_their_own_elements_and_stay_within_their_slices(
        (space, positions) in selections(),
        ends in [0..64usize, 0..64],
    ) {
        let [a, b] = ends.map(|end| end % (positions.len() + 1));
        let (piece, chosen) = (a.min(b) as u64..a.max(b) as u64, &positions[a.min(b)..a.max(b)]);
        let (mut array, mut packed) = (Guarded::new(2 * 63), Guarded::new(8 * chosen.len()));
        let array: &mut [i16] = bytemuck::cast_slice_mut(array.high());
        let packed: &mut [f64] = bytemuck::cast_slice_mut(packed.high());
        (100..).zip(&mut *array).for_each(|(value, element)| *element = value);

        let gather = Plan::gather(&space).unwrap();
        prop_assert_eq!(gather.count(), positions.len() as u64);
        gather.run_piece(piece.clone(), array, packed).unwrap();
        prop_assert!(packed.iter().copied().eq(chosen.iter().map(|&at| 100.0 + at as f64)));

        let mut expected = array.to_vec();
        chosen.iter().for_each(|&at| expected[at] += 100 + at as i16);
        let add = Plan::scatter(&space).unwrap().accumulating(Operation::Sum).unwrap();
        add.run_piece(piece, packed, array).unwrap();
        prop_assert_eq!(array, &expected[..]);
    }
}

#[test]
fn a_slice_of_another_length_is_refused_before_anything_is_written() {
    let (space, mut dst) = (every_second(5), [7u16; 6]);
    let between = Plan::<i32, u16>::between(&space, &space).unwrap();
    let gather = Plan::<i32, u16>::gather(&space).unwrap();
    let scatter = Plan::<i32, u16>::scatter(&space).unwrap();
    for (plan, needed) in [(&between, (5, 5)), (&gather, (5, 3)), (&scatter, (3, 5))] {
        for lengths in (0..7).flat_map(|src| (0..7).map(move |dst| (src, dst))) {
            let result = plan.run(&[1; 6][..lengths.0], &mut dst[..lengths.1]);
            assert_eq!(result.is_ok(), lengths == needed);
            assert_eq!(dst == [7; 6], lengths != needed);
            dst.fill(7);
        }
    }
    assert_eq!(
        refusal(gather.run(&[0; 4], &mut [0; 3])),
        "the source holds 16 bytes, but must hold 5 elements of 4 bytes"
    );
    assert!(matches!(
        gather.run_piece(1..3, &[0; 5], &mut [0; 3]),
        Err(Error::Length { side: "destination", bytes: 6, elements: 2, size: 2 })
    ));
}

#[test]
fn a_piece_outside_the_plan_is_refused() {
    let gather = Plan::<u8, u8>::gather(&every_second(5)).unwrap();
    for (start, end) in [(2, 4), (4, 4), (2, 0), (0, u64::MAX)] {
        let result = gather.run_piece(start..end, &[0; 5], &mut [0; 2]);
        assert!(matches!(result, Err(Error::Piece { count: 3, .. })), "{result:?}");
    }
}

#[test]
fn plans_that_cannot_run_are_refused_with_the_cause() {
    let gather = |axis| {
        let mut space = Dataspace::new(&[5])?;
        space.select(SetOp::Set, &[axis])?;
        Plan::<u8, u8>::gather(&space)
    };
    assert!(refusal(gather(Axis::interval(3, 3))).contains("the extent is 5"));
    assert!(refusal(gather(Axis::strided(0, 2, u64::MAX))).contains("unlimited"));
    assert!(refusal(gather(Axis::strided(0, 0, 2))).contains("stride"));

    let (five, byte) = (every_second(5), Datatype::of::<u8>().unwrap());
    let huge = Dataspace::new(&[1 << 31, 1 << 31]).unwrap();
    assert!(refusal(Plan::<u64, u8>::gather(&huge)).contains("overflows"));
    assert!(refusal(Plan::<u8, u8>::between(&five, &huge)).contains("counts must be equal"));
    assert!(refusal(Plan::<[u8; 2], u8>::gather(&five)).contains("no conversion"));
    assert!(refusal(Plan::<u8, u8>::with_types(None, &byte, None, &byte)).contains("packed"));
    let floats = Plan::<f32, f32>::gather(&five).unwrap();
    assert!(refusal(floats.accumulating(Operation::BitOr)).contains("not defined"));
}

#[test]
fn an_element_that_misstates_its_size_is_refused() {
    #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Small(u8);

    impl Element for Small {
        fn datatype() -> Result<Datatype, Error> {
            Datatype::of::<u64>()
        }
    }
    let plan = Plan::<u8, [Small; 8]>::gather(&every_second(5));
    assert!(refusal(plan).ends_with("Small has 1 bytes, but its datatype has 8"));
}

fn converted<S: Element, D: Element + Default>(value: S) -> D {
    let mut result = [D::default()];
    Plan::gather(&Dataspace::new(&[]).unwrap()).unwrap().run(&[value], &mut result).unwrap();
    result[0]
}

#[test]
fn each_number_has_its_own_size_and_sign() {
    macro_rules! saturates {
        ($($integer:ty)*) => {$(
            assert_eq!(converted::<[f64; 2], [$integer; 2]>([-1e300, 1e300]), [<$integer>::MIN, <$integer>::MAX]);
        )*};
    }
    saturates!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
    assert_eq!(converted::<f64, f32>(0.1), 0.1f32);
}

#[test]
fn described_types_convert_as_they_say() -> Result<(), Error> {
    let record = |colours: &[(&str, u16)], name_size, number: Datatype| {
        let colour = ("colour", 0, Datatype::enumeration(colours)?.array(&[1])?);
        let name = ("name", 2, Datatype::string(name_size)?);
        Datatype::record(4 + name_size, &[colour, name, ("number", 2 + name_size, number)])
    };
    let stored = record(&[("red", 1), ("blue", 2)], 2, Datatype::float16())?;
    let wanted = record(&[("blue", 7), ("red", 9)], 3, Datatype::of::<u16>()?)?;
    let (stored, wanted) =
        (stored.with_order(ByteOrder::Big)?, wanted.with_order(ByteOrder::Little)?);
    let mut bytes = [0xffu8; 7];
    Plan::with_types(&Dataspace::new(&[1])?, &stored, None, &wanted)?
        .run(b"\0\x02ab\x45\0", &mut bytes)?;
    assert_eq!(&bytes, b"\x07\0ab\0\x05\0");
    Ok(())
}

#[test]
fn raw_pointers_may_overlap_or_be_uninitialised() -> Result<(), Error> {
    let (mut high, mut array) = (Dataspace::new(&[5])?, [1, 2, 3, 4, 5]);
    high.select(SetOp::Set, &[Axis::interval(2, 3)])?;
    let (whole, mut packed) = (array.as_mut_ptr(), MaybeUninit::<[f32; 3]>::uninit());
    // SAFETY: the array has the dataspaces' shape, and the gather fills `packed`.
    let packed = unsafe {
        Plan::between(&every_second(5), &high)?.run_raw(whole, whole)?;
        Plan::gather(&high)?.run_raw(whole, packed.as_mut_ptr().cast::<f32>())?;
        packed.assume_init()
    };
    assert_eq!((array, packed), ([1, 2, 1, 3, 5], [1.0, 3.0, 5.0]));
    Ok(())
}

#[test]
fn threads_share_a_plan() {
    let gather = Plan::gather(&every_second(5)).unwrap();
    let mut parts = [[0i64; 3]; 2];
    std::thread::scope(|scope| {
        for (part, array) in parts.iter_mut().zip([[1u8, 2, 3, 4, 5], [6, 7, 8, 9, 10]]) {
            let gather = &gather;
            scope.spawn(move || gather.run(&array, part).unwrap());
        }
    });
    assert_eq!(parts, [[1, 3, 5], [6, 8, 10]]);
}
