//! Layouts and transfers against a list of offsets worked out element by element.

use h5slab_engine::convert::{Conversion, Hooks};
use h5slab_engine::datatype::{ByteOrder, Datatype};
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::{Coordinates, Layout};
use h5slab_engine::plan::{self, PlanError, Sides, Transfer};
use h5slab_engine::space::{Axis, Dataspace, PointOp, SetOp};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const CASES: usize = 3000;

type ByHand = fn(&[u8]) -> Vec<u8>;

/// A layout, and the offsets that it must visit.
pub struct Case {
    pub layout: Layout,
    pub offsets: Vec<usize>,
}

pub struct Dice(TestRng);

impl Dice {
    pub fn new() -> Self {
        Self(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    pub fn axis(&mut self, size: u64) -> Axis {
        if self.below(4) == 0 {
            return Axis { start: 0, stride: size, count: 1, block: size };
        }
        let start = self.below(size.div_ceil(2));
        let longest = self.pick(&[2, 5, size]).min(size - start);
        let block = 1 + self.below(longest);
        let stride = block + self.below(4);
        let most = (size - start - block) / stride + 1;
        Axis { start, stride, count: most - self.below(most) / 2, block }
    }

    pub fn case(&mut self) -> Case {
        let rank = 1 + self.below(4) as usize;
        let widest = [3000, 90, 22, 9][rank - 1];
        let dims: Vec<u64> = (0..rank).map(|_| 1 + self.below(widest)).collect();
        if self.below(5) == 0 {
            let count = 1 + self.below(300);
            return self.points(&dims, count);
        }
        // The selection is made further in, and brought back by the dataspace's offset.
        let shift = self.pick(&[0, 0, 7, 1 << 40]);
        let mut space = Dataspace::simple(&dims).unwrap();
        let mut chosen = vec![false; dims.iter().product::<u64>() as usize];
        for step in 0..self.pick(&[1, 1, 2, 3, 8]) {
            let op = if step == 0 { SetOp::Set } else { self.pick(&[SetOp::Or, SetOp::Xor]) };
            let axes: Vec<Axis> = dims.iter().map(|&size| self.axis(size)).collect();
            for (offset, chosen) in chosen.iter_mut().enumerate() {
                let on = |(at, axis): (u64, &Axis)| {
                    at.checked_sub(axis.start).is_some_and(|at| {
                        at / axis.stride < axis.count && at % axis.stride < axis.block
                    })
                };
                let inside = unflatten(offset, &dims).zip(axes.iter().rev()).all(on);
                *chosen = if op == SetOp::Xor { *chosen != inside } else { *chosen || inside };
            }
            let moved: Vec<_> =
                axes.iter().map(|axis| Axis { start: axis.start + shift, ..*axis }).collect();
            space.select_hyperslab(op, &moved).unwrap();
        }
        space.set_offset(&vec![-(shift as i64); rank]).unwrap();
        let offsets = (0..chosen.len()).filter(|&offset| chosen[offset]).collect();
        Case { layout: Layout::of(space.snapshot().unwrap()).unwrap(), offsets }
    }

    pub fn points(&mut self, dims: &[u64], count: u64) -> Case {
        let elements = dims.iter().product();
        let offsets: Vec<usize> = (0..count).map(|_| self.below(elements) as usize).collect();
        let coordinates: Vec<u64> =
            offsets.iter().flat_map(|&offset| coordinates_of(offset, dims)).collect();
        let mut space = Dataspace::simple(dims).unwrap();
        space.select_points(PointOp::Set, &coordinates).unwrap();
        Case { layout: Layout::of(space.snapshot().unwrap()).unwrap(), offsets }
    }

    /// Another selection of `count` elements: points, or blocks in rows.
    pub fn partner(&mut self, count: u64) -> Case {
        if count == 0 || self.below(4) == 0 {
            return self.points(&[count + 1, 3], count);
        }
        let mut divisor =
            |of: u64| self.pick(&(1..=of).filter(|&by| of.is_multiple_of(by)).collect::<Vec<_>>());
        let block = divisor(count);
        let blocks = divisor(count / block);
        let (rows, stride) = (count / block / blocks, block + self.below(3));
        let width = blocks * stride + self.below(3);
        let axes = [
            Axis { start: 1, stride: 1, count: 1, block: rows },
            Axis { start: 0, stride, count: blocks, block },
        ];
        let mut space = Dataspace::simple(&[rows + 1, width]).unwrap();
        space.select_hyperslab(SetOp::Set, &axes).unwrap();
        let offset =
            |k: u64| (1 + k / block / blocks) * width + k / block % blocks * stride + k % block;
        let offsets = (0..count).map(|k| offset(k) as usize).collect();
        Case { layout: Layout::of(space.snapshot().unwrap()).unwrap(), offsets }
    }

    /// A conversion, and the same thing by hand.
    fn conversion(&mut self, simd: Simd) -> (Conversion, ByHand) {
        let (narrow, wide) =
            (Datatype::integer(2, true, ByteOrder::Big), Datatype::ieee(8, ByteOrder::NATIVE));
        match self.below(3) {
            0 => (Conversion::new(&narrow, &wide, simd).unwrap(), |bytes| {
                f64::from(i16::from_be_bytes([bytes[0], bytes[1]])).to_ne_bytes().to_vec()
            }),
            _ => (Conversion::copy(self.pick(&[1, 2, 3, 4, 8, 12, 40])), <[u8]>::to_vec),
        }
    }

    fn bytes(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.0.fill_bytes(&mut bytes);
        bytes
    }

    fn simd(&mut self) -> Simd {
        self.pick(&Simd::available().collect::<Vec<_>>())
    }
}

/// From the last dimension to the first.
fn unflatten(offset: usize, dims: &[u64]) -> impl Iterator<Item = u64> {
    dims.iter()
        .rev()
        .scan(offset as u64, |rest, size| Some(std::mem::replace(rest, *rest / size) % size))
}

pub fn coordinates_of(offset: usize, dims: &[u64]) -> Vec<u64> {
    let mut coordinates: Vec<u64> = unflatten(offset, dims).collect();
    coordinates.reverse();
    coordinates
}

impl Case {
    fn bytes(&self, size: usize) -> usize {
        self.layout.array_elements() as usize * size
    }
}

#[test]
fn runs_are_the_longest_and_have_the_right_coordinates() {
    let mut dice = Dice::new();
    for _ in 0..CASES {
        let Case { layout, offsets } = dice.case();
        assert_eq!(layout.count(), offsets.len() as u64);
        let first = dice.below(layout.count() + 1);
        for range in [0..layout.count(), first..first + dice.below(layout.count() - first + 1)] {
            let wanted =
                offsets[range.start as usize..range.end as usize].chunk_by(|a, b| a + 1 == *b);
            let wanted: Vec<_> = wanted
                .map(|run| (coordinates_of(run[0], layout.dims()), run.len() as u64))
                .collect();
            let (mut runs, mut coordinates) = (Vec::new(), Coordinates::new(layout.dims()));
            let Ok(()) = layout.each_run::<std::convert::Infallible>(range, |offset, len| {
                let mut at = [0; h5slab_engine::space::MAX_RANK];
                coordinates.write(offset, &mut at);
                runs.push((at[..layout.dims().len()].to_vec(), len));
                Ok(())
            });
            assert_eq!(runs, wanted, "{layout:?}");
        }
    }
}

#[test]
fn boxes_hold_the_elements_in_order() {
    let mut dice = Dice::new();
    for _ in 0..CASES {
        let Case { layout, offsets } = dice.case();
        let (dims, mut found, mut boxes) = (layout.dims(), Vec::new(), 0);
        let Ok(()) = layout.each_box::<std::convert::Infallible>(|start, count| {
            boxes += 1;
            for index in 0..count.iter().product::<u64>() as usize {
                let within = coordinates_of(index, count);
                found.push((0..dims.len()).fold(0, |offset, d| {
                    assert!(start[d] + within[d] < dims[d]);
                    (offset as u64 * dims[d] + start[d] + within[d]) as usize
                }));
            }
            Ok(())
        });
        assert_eq!(found, offsets);

        let along = |d: usize| offsets.iter().map(move |&offset| coordinates_of(offset, dims)[d]);
        let side = |d| along(d).max().map_or(0, |high| high + 1 - along(d).min().unwrap());
        let fills_its_bounds = (0..dims.len()).map(side).product::<u64>() == offsets.len() as u64;
        if fills_its_bounds && offsets.is_sorted_by(|a, b| a < b) {
            assert_eq!(boxes, usize::from(!offsets.is_empty()));
        }
        let is_one_run = offsets.is_sorted_by(|a, b| a + 1 == *b);
        let first = offsets.first().map_or(0, |&first| first as u64);
        assert_eq!(layout.contiguous_from(), is_one_run.then_some(first));
    }
}

#[test]
fn transfers_pair_elements_in_order_whole_and_in_pieces() {
    let mut dice = Dice::new();
    for _ in 0..CASES {
        let simd = dice.simd();
        let (conversion, by_hand) = dice.conversion(simd);
        let (src_size, dst_size) = (conversion.src_size(), conversion.dst_size());
        let one = dice.case();
        let count = one.layout.count();
        let other = dice.partner(count);
        let packed =
            Case { layout: Layout::contiguous(count), offsets: (0..count as usize).collect() };
        let (src, dst, sides) = match dice.below(5) {
            0 => (&one, &packed, Sides::Gather { src: &one.layout }),
            1 => (&packed, &one, Sides::Scatter { dst: &one.layout }),
            2 => (&one, &other, Sides::Between { src: &one.layout, dst: &other.layout }),
            3 => (&other, &one, Sides::Between { src: &other.layout, dst: &one.layout }),
            _ => (&one, &one, Sides::Between { src: &one.layout, dst: &one.layout }),
        };
        let transfer = Transfer::new(sides, &conversion, Hooks::none(), simd).unwrap();

        let (from, before) = (dice.bytes(src.bytes(src_size)), dice.bytes(dst.bytes(dst_size)));
        let mut wanted = before.clone();
        for (src, dst) in src.offsets.iter().zip(&dst.offsets) {
            wanted[dst * dst_size..][..dst_size]
                .copy_from_slice(&by_hand(&from[src * src_size..][..src_size]));
        }

        let mut whole = before.clone();
        // SAFETY: both buffers hold their extents.
        unsafe { transfer.run(from.as_ptr(), whole.as_mut_ptr()).unwrap() };
        assert!(whole == wanted, "{transfer:?}");

        let (mut in_pieces, mut done) = (before, 0);
        while done < count {
            let most = dice.pick(&[3, 50, count]);
            let piece = (1 + dice.below(most)).min(count - done);
            let skipped =
                |is_packed: bool, size: usize| if is_packed { done as usize * size } else { 0 };
            let from = from[skipped(matches!(sides, Sides::Scatter { .. }), src_size)..].as_ptr();
            let to =
                in_pieces[skipped(matches!(sides, Sides::Gather { .. }), dst_size)..].as_mut_ptr();
            // SAFETY: the piece exists, and a packed side starts at its first element.
            unsafe { transfer.run_piece(from, to, done, piece).unwrap() };
            done += piece;
        }
        assert!(in_pieces == wanted, "{transfer:?}");
    }
}

#[test]
fn overlap_is_found_exactly_and_acts_as_if_the_source_was_copied() {
    let mut dice = Dice::new();
    let (mut overlapping, mut interleaved) = (0, 0);
    for _ in 0..3 * CASES {
        let simd = dice.simd();
        let (conversion, by_hand) = dice.conversion(simd);
        let (src_size, dst_size) = (conversion.src_size(), conversion.dst_size());
        let one = dice.case();
        let other = dice.partner(one.layout.count());
        let (src, dst) = dice.pick(&[(&one, &one), (&one, &one), (&one, &other), (&other, &one)]);
        if src.offsets.len() < 2 {
            continue;
        }
        let gap = dice.pick(&[8, 100, src.bytes(src_size) as u64]);
        let (src_at, dst_at) = (dice.below(gap) as usize, dice.below(gap) as usize);
        let mut memory =
            dice.bytes((src_at + src.bytes(src_size)).max(dst_at + dst.bytes(dst_size)));

        let (mut wanted, mut is_read) = (memory.clone(), vec![false; memory.len()]);
        let pairs = || {
            src.offsets
                .iter()
                .zip(&dst.offsets)
                .map(|(from, to)| (src_at + from * src_size, dst_at + to * dst_size))
        };
        for (from, to) in pairs() {
            wanted[to..][..dst_size].copy_from_slice(&by_hand(&memory[from..][..src_size]));
            is_read[from..][..src_size].fill(true);
        }
        let overlaps = pairs().any(|(_, to)| is_read[to..][..dst_size].contains(&true));
        let written = pairs().map(|(_, to)| to);
        overlapping += usize::from(overlaps);
        interleaved += usize::from(
            !overlaps
                && is_read[written.clone().min().unwrap()..written.max().unwrap()].contains(&true),
        );

        let sides = Sides::Between { src: &src.layout, dst: &dst.layout };
        let transfer = Transfer::new(sides, &conversion, Hooks::none(), simd).unwrap();
        let base = memory.as_mut_ptr();
        // SAFETY: the memory holds both extents at their places.
        unsafe {
            let piece = transfer.run_piece(base.add(src_at), base.add(dst_at), 0, 1);
            assert_eq!(
                matches!(piece, Err(PlanError::PiecesOverlap)),
                overlaps,
                "{transfer:?} at {src_at}, {dst_at}"
            );
            transfer.run(base.add(src_at), base.add(dst_at)).unwrap();
        }
        assert!(memory == wanted, "{transfer:?}");
    }
    assert!(overlapping > 500 && interleaved > 200, "{overlapping} and {interleaved} cases");
}

#[test]
fn fill_sets_the_selection_and_nothing_else() {
    let mut dice = Dice::new();
    for _ in 0..CASES / 3 {
        let simd = dice.simd();
        let (conversion, by_hand) = dice.conversion(simd);
        let (size, case) = (conversion.dst_size(), dice.case());
        let (value, mut array) = (dice.bytes(conversion.src_size()), dice.bytes(case.bytes(size)));
        let mut wanted = array.clone();
        case.offsets
            .iter()
            .for_each(|offset| wanted[offset * size..][..size].copy_from_slice(&by_hand(&value)));
        // SAFETY: the value is one element, and the array holds its extent.
        unsafe {
            plan::fill(&case.layout, array.as_mut_ptr(), Some(value.as_ptr()), &conversion, simd)
                .unwrap()
        };
        assert!(array == wanted, "{:?}", case.layout);
    }
}

#[test]
fn elements_larger_than_the_stage_are_moved_and_filled() {
    const SIZE: usize = 20_000;
    let mut dice = Dice::new();
    let (src, dst) = (dice.points(&[9], 5), dice.partner(5));
    let (from, mut to) = (dice.bytes(src.bytes(SIZE)), vec![0; dst.bytes(SIZE)]);
    let sides = Sides::Between { src: &src.layout, dst: &dst.layout };
    let copy = Conversion::copy(SIZE);
    let transfer = Transfer::new(sides, &copy, Hooks::none(), Simd::current()).unwrap();
    let last = dst.offsets[4] * SIZE..(dst.offsets[4] + 1) * SIZE;
    // SAFETY: both buffers hold their extents.
    unsafe {
        transfer.run(from.as_ptr(), to.as_mut_ptr()).unwrap();
        assert!(to[last.clone()] == from[src.offsets[4] * SIZE..][..SIZE]);
        plan::fill(
            &dst.layout,
            to.as_mut_ptr(),
            Some(from.as_ptr()),
            &Conversion::copy(SIZE),
            Simd::current(),
        )
        .unwrap();
    }
    assert!(to[last] == from[..SIZE]);
}

#[test]
fn a_layout_follows_the_description_and_reaches_any_position() {
    const SIDE: u64 = 1 << 20;
    let cube = |start, block| [Axis { start, stride: 1, count: 1, block }; 3];
    let mut shell = Dataspace::simple(&[SIDE; 3]).unwrap();
    shell.select_hyperslab(SetOp::NotB, &cube(1, SIDE - 2)).unwrap();
    let layout = Layout::of(shell.snapshot().unwrap()).unwrap();
    assert!(format!("{layout:?}").len() < 4000);

    let mut runs = Vec::new();
    let last_face = layout.count() - SIDE * SIDE;
    let Ok(()) = layout.each_run::<std::convert::Infallible>(
        last_face - SIDE - 3..last_face + 5,
        |offset, len| {
            runs.push((offset, len));
            Ok(())
        },
    );
    let last_row = (SIDE - 1) * SIDE * SIDE - SIDE;
    assert_eq!(runs, [(last_row - SIDE - 1, 2), (last_row - 1, SIDE + 6)]);
}
