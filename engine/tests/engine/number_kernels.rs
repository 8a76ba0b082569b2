//! Every number kernel against the portable one, and within its buffers.

use h5slab_engine::convert::{Conversion, Hooks};
use h5slab_engine::datatype::{ByteOrder, Datatype};
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::Layout;
use h5slab_engine::plan::{Plan, Sides, Transfer};
use h5slab_engine::space::{Axis, Dataspace, SetOp};

use crate::guarded::Guarded;
use crate::numbers::{Type, run};

const UNTOUCHED: u8 = 0xa5;
/// Room for the longest run of the widest register, at any offset.
const ROOM: usize = 18 * 64;

/// Calls `check` with an input of each count and its portable result, for every pair.
/// `counts` is given the numbers in 64 bytes of the larger type.
fn for_each_run<Counts: Iterator<Item = usize>>(
    counts: impl Fn(usize) -> Counts,
    mut check: impl FnMut(Type, Type, &[u8], &[u8]),
) {
    for src in Type::all() {
        let samples = src.pack(src.samples());
        for dst in Type::all() {
            for count in counts(64 / src.size().max(dst.size())) {
                let input = &samples[count * src.size()..][..count * src.size()];
                let mut expected = vec![0; count * dst.size()];
                run(&src.to(dst, Simd::PORTABLE), input, &mut expected);
                check(src, dst, input, &expected);
            }
        }
    }
}

/// Two stretches of pages, each between guards.
struct Arena {
    src: Guarded,
    dst: Guarded,
}

/// The guard that a run is placed by, and the bytes between them.
#[derive(Clone, Copy, Debug)]
enum Place {
    Low(usize),
    High(usize),
}

impl Place {
    /// The room by the guard, and where `len` bytes start in it.
    fn room(self, pages: &mut Guarded, len: usize) -> (&mut [u8], usize) {
        match self {
            Place::Low(gap) => (pages.low(), gap),
            Place::High(gap) => (pages.high(), ROOM - len - gap),
        }
    }
}

impl Arena {
    fn new() -> Arena {
        Arena { src: Guarded::new(ROOM), dst: Guarded::new(ROOM) }
    }

    fn check(&mut self, src: (Type, Place, &[u8]), dst: (Type, Place, &[u8])) {
        let ((src, src_place, input), (dst, dst_place, result)) = (src, dst);
        let (from, start) = src_place.room(&mut self.src, input.len());
        let from = &mut from[start..][..input.len()];
        from.copy_from_slice(input);
        let (to, start) = dst_place.room(&mut self.dst, result.len());
        let mut expected = [UNTOUCHED; ROOM];
        expected[start..][..result.len()].copy_from_slice(result);
        for simd in Simd::available() {
            to.copy_from_slice(&[UNTOUCHED; ROOM]);
            run(&src.to(dst, simd), from, &mut to[start..][..result.len()]);
            assert!(
                *to == expected,
                "{} from {src:?} at {src_place:?} to {dst:?} at {dst_place:?} on {simd:?}",
                input.len() / src.size()
            );
        }
    }
}

/// No result can show it, as all levels give the same bits.
#[test]
fn each_level_runs_loops_of_its_own() {
    let float = |size| Datatype::ieee(size, ByteOrder::NATIVE);
    let swap = [ByteOrder::Big, ByteOrder::Little].map(|order| Datatype::ieee(8, order));
    for [src, dst] in [swap, [float(8), float(4)], [float(2), float(4)], [float(4), float(2)]] {
        let addresses_of_loops = |simd| {
            let text = format!("{:?}", Conversion::new(&src, &dst, simd).unwrap());
            let words = text.split(|letter: char| !letter.is_alphanumeric());
            words.filter(|word| word.starts_with("0x")).collect::<String>()
        };
        let portable = addresses_of_loops(Simd::PORTABLE);
        for simd in Simd::available().skip(1) {
            assert_ne!(addresses_of_loops(simd), portable, "{src:?} to {dst:?} on {simd:?}");
        }
    }
}

#[test]
fn every_length_stays_between_the_guards() {
    let mut arena = Arena::new();
    // Kernels align long runs, from 16 registers of either width on.
    let counts = |lanes| {
        (0..=3 * lanes + 1).chain(8 * lanes - 1..=9 * lanes).chain(16 * lanes - 1..=17 * lanes)
    };
    for_each_run(counts, |src, dst, input, result| {
        for place in [Place::Low(0), Place::High(0), Place::Low(1), Place::High(3)] {
            arena.check((src, place, input), (dst, place, result));
        }
    });
}

#[test]
fn every_alignment_gives_the_same_bytes() {
    let mut arena = Arena::new();
    let counts = |lanes| [lanes - 1, lanes + 1, 16 * lanes + 3].into_iter();
    for_each_run(counts, |src, dst, input, result| {
        for gap in 0..64 {
            arena.check((src, Place::Low(gap), input), (dst, Place::Low(gap * 5 % 64), result));
        }
    });
}

#[test]
fn spaced_numbers_convert_like_packed_ones() {
    let mut arena = Arena::new();
    let counts = |lanes| [2 * lanes, 2 * lanes + 6].into_iter();
    for_each_run(counts, |src, dst, input, result| {
        let columns = (input.len() / src.size() / 2) as u64;
        for stride in [2, 3, 4, 5, 8] {
            let width = (columns - 1) * stride + 1;
            if 2 * width as usize * src.size() > ROOM {
                continue;
            }
            let mut space = Dataspace::simple(&[2, width]).unwrap();
            let axis = |stride, count| Axis { start: 0, stride, count, block: 1 };
            space.select_hyperslab(SetOp::Set, &[axis(1, 2), axis(stride, columns)]).unwrap();
            let layout = Layout::of(space.snapshot().unwrap()).unwrap();
            let from = &mut arena.src.high()[ROOM - 2 * width as usize * src.size()..];
            for (index, number) in (0..).zip(input.chunks(src.size())) {
                let at = index / columns * width + index % columns * stride;
                from[at as usize * src.size()..][..src.size()].copy_from_slice(number);
            }
            for simd in Simd::available() {
                let to = &mut arena.dst.high()[ROOM - result.len()..];
                to.fill(UNTOUCHED);
                let conversion = src.to(dst, simd);
                let sides = Sides::Gather { src: &layout };
                let plan =
                    Plan::from(Transfer::new(sides, &conversion, Hooks::none(), simd).unwrap());
                let transfer = plan.transfer();
                // SAFETY: the buffers hold the extent and the result.
                unsafe { transfer.run(from.as_ptr(), to.as_mut_ptr()).unwrap() };
                assert!(to == result, "{src:?} to {dst:?}, {columns} by {stride}, on {simd:?}");

                // Pieces leave parts of rows, down to one number, that no register is filled by.
                for piece in [1, 3, 7, 11] {
                    let pieces = result.chunks(piece * dst.size());
                    for (first, expected) in (0..).step_by(piece).zip(pieces) {
                        let to = &mut arena.dst.high()[ROOM - expected.len()..];
                        to.fill(UNTOUCHED);
                        let count = (expected.len() / dst.size()) as u64;
                        // SAFETY: the buffers hold the extent and the piece.
                        unsafe { transfer.run_piece(from.as_ptr(), to.as_mut_ptr(), first, count) }
                            .unwrap();
                        assert!(to == expected, "{src:?} to {dst:?}, {count} at {first}, {simd:?}");
                    }
                }
            }
        }
    });
}
