//! Conversions against exact arithmetic.

use h5slab_engine::convert::{Conversion, ConvertError, Hooks};
use h5slab_engine::datatype::ByteOrder::{Big, Little};
use h5slab_engine::datatype::Number::{self, F32, F64, I16, I32, I64, U8, U16, U64};
use h5slab_engine::datatype::{Class, Datatype, Kind};
use h5slab_engine::kernel::Simd;

use crate::guarded::Guarded;
use crate::numbers::{Type, exact, run};

#[test]
fn every_pair_is_exact_on_every_instruction_set() {
    for src in Type::all() {
        let words = src.samples();
        let input = src.pack(words.iter().copied());
        for dst in Type::all() {
            let expected = dst.pack(words.iter().map(|&word| exact(word, src.0, dst.0)));
            for simd in Simd::available() {
                let mut output = vec![0xa5; expected.len()];
                run(&src.to(dst, simd), &input, &mut output);
                let pairs = output.chunks(dst.size()).zip(expected.chunks(dst.size()));
                for (word, (got, right)) in words.iter().zip(pairs) {
                    assert_eq!(got, right, "{word:#x} from {src:?} to {dst:?} on {simd:?}");
                }
            }
        }
    }
}

#[test]
fn known_values_come_out_right() {
    let single = |value: f32| u64::from(value.to_bits());
    let cases: [(Number, u64, Number, u64); 9] = [
        (F64, (-0.05f64).to_bits(), I32, 0),
        (U16, 65535, I16, 32767),
        (F32, single(2147483648.0), I32, 2147483647),
        (F32, single(f32::NAN), I64, 0),
        (F64, (-1.9f64).to_bits(), I16, 0xffff),
        (I16, 0x8000, U8, 0),
        (F64, 1e300f64.to_bits(), F32, single(f32::INFINITY)),
        (F64, 1e300f64.to_bits(), U64, u64::MAX),
        // Through a double this would become a tie, and round down.
        (I64, (1 << 60) + (1 << 36) + 1, F32, single(2f32.powi(60)) + 1),
    ];
    for (src, word, dst, right) in cases {
        let (src, dst) = (Type(src, Big), Type(dst, Little));
        for simd in Simd::available() {
            let mut output = vec![0xa5; 70 * dst.size()];
            run(&src.to(dst, simd), &src.pack([word; 70]), &mut output);
            assert_eq!(output, dst.pack([right; 70]), "{src:?} to {dst:?} on {simd:?}");
        }
    }
}

#[test]
fn in_place_is_exact_and_keeps_the_bytes_past_the_result() {
    for src in Type::all() {
        let words = src.samples();
        for dst in Type::all() {
            for count in [0, 1, 67, 512, 513, 4096, 5003] {
                let words = words[..count].iter().copied();
                let mut expected = src.pack(words.clone());
                expected.resize(count * src.size().max(dst.size()), 0xa5);
                let mut guarded = Guarded::new(expected.len());
                let buffer = guarded.high();
                buffer.copy_from_slice(&expected);
                let result = dst.pack(words.map(|word| exact(word, src.0, dst.0)));
                expected[..result.len()].copy_from_slice(&result);

                let conversion = src.to(dst, Simd::current());
                // SAFETY: the buffer holds `count` elements of the larger type.
                unsafe {
                    conversion.run_in_place(buffer.as_mut_ptr(), None, count, &Hooks::default())
                }
                .unwrap();
                assert!(buffer == expected, "{count} from {src:?} to {dst:?}");
            }
        }
    }
}

#[test]
fn only_types_with_the_same_bytes_are_copied() {
    for (src, dst) in Type::pairs() {
        let same = src.0 == dst.0 && (src.1 == dst.1 || src.size() == 1);
        assert_eq!(src.to(dst, Simd::current()).is_copy(), same, "{src:?} to {dst:?}");
    }
}

#[test]
fn a_bitfield_is_copied_but_is_no_number() {
    let Class::Integer(integer) = *Datatype::integer(3, true, Big).class() else { unreachable!() };
    let bits = Datatype::atomic(3, Class::Bitfield(integer.bits)).unwrap();
    assert!(Conversion::new(&bits, &bits, Simd::current()).unwrap().is_copy());
    let error = Conversion::new(&bits, &Datatype::ieee(2, Big), Simd::current()).unwrap_err();
    assert_eq!(error, ConvertError::Unsupported { src: Kind::Bitfield, dst: Kind::Float });
}
