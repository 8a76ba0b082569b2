//! Schedules of random jobs against a loop over the elements, at every level and flush against guard
//! pages; and descriptions of one job against each other.

use crate::guarded::Guarded;
use crate::transfers::{Dice, coordinates_of};
use h5slab_engine::combine::{Combiner, Operation};
use h5slab_engine::convert::{Conversion, Hooks};
use h5slab_engine::datatype::{ByteOrder, Datatype, Machine, Number};
use h5slab_engine::kernel::{DefaultFloats, Simd};
use h5slab_engine::layout::{Layout, Strides};
use h5slab_engine::plan::{Plan, Sides, Transfer};
use h5slab_engine::space::{Axis, Dataspace, PointOp, SetOp};
use std::collections::BTreeSet;

const ROOM: usize = 8 << 20;
const PAGE: usize = 4096;

/// The selected elements of an array. A packed buffer has no layout.
struct Side {
    layout: Option<Layout>,
    /// In bytes.
    offsets: Vec<isize>,
}

struct Job {
    types: [Datatype; 2],
    operation: Option<Operation>,
}

impl Job {
    fn draw(dice: &mut Dice) -> Job {
        let number = |dice: &mut Dice| {
            let number = dice.pick(&Number::ALL);
            Machine { number, swapped: number.size() > 1 && dice.below(4) == 0 }.datatype()
        };
        let half = Datatype::ieee(2, ByteOrder::NATIVE);
        let (src, operation) =
            (number(dice), Some(dice.pick(&[Operation::Sum, Operation::Sum, Operation::Max])));
        let (types, operation) = match dice.below(12) {
            0..3 => ([src.clone(), src], None),
            3 => (
                std::array::repeat(Datatype::opaque(1 + dice.below(50) as usize, b"x").unwrap()),
                None,
            ),
            4..8 => ([src, number(dice)], None),
            8 => ([half, src], None),
            9 => ([src, number(dice)], operation),
            _ => ([src.clone(), src], operation),
        };
        Job { types, operation }
    }

    fn sizes(&self) -> [usize; 2] {
        self.types.each_ref().map(Datatype::size)
    }

    fn steps(&self, simd: Simd) -> (Conversion, Option<Combiner>) {
        let [src, dst] = &self.types;
        let combiner =
            self.operation.map(|operation| Combiner::new(operation, src, dst, simd).unwrap());
        (Conversion::new(src, dst, simd).unwrap(), combiner)
    }

    fn with_transfer<R>(
        &self,
        [src, dst]: [&Side; 2],
        simd: Simd,
        body: impl FnOnce(Transfer) -> R,
    ) -> R {
        let (conversion, combiner) = self.steps(simd);
        let sides = Sides::of(src.layout.as_ref(), dst.layout.as_ref()).unwrap();
        let transfer = Transfer::new(sides, &conversion, Hooks::none(), simd).unwrap();
        body(combiner.as_ref().map_or(transfer, |combiner| transfer.accumulating(combiner)))
    }

    /// The lines of its description that tell the schedule.
    fn schedule(&self, sides: [&Side; 2], simd: Simd) -> String {
        let text =
            self.with_transfer(sides, simd, |transfer| Plan::from(transfer).transfer().to_string());
        text[text.find("schedule: ").unwrap()..].to_owned()
    }
}

impl Side {
    fn packed(count: usize, size: usize) -> Side {
        Side { layout: None, offsets: (0..count).map(|at| (at * size) as isize).collect() }
    }

    fn of(space: &mut Dataspace, strides: Option<&[i64]>, size: usize) -> Side {
        let layout = Layout::of(space.snapshot().unwrap()).unwrap();
        let (dims, mut offsets) = (layout.dims(), Vec::new());
        let offset = |position: u64| match strides {
            Some(strides) => {
                let coordinates = coordinates_of(position as usize, dims);
                coordinates.iter().zip(strides).map(|(&at, stride)| at as i64 * stride).sum::<i64>()
                    as isize
            }
            None => position as isize * size as isize,
        };
        let Ok(()) =
            layout.each_run::<std::convert::Infallible>(0..layout.count(), |first, len| {
                offsets.extend((first..first + len).map(offset));
                Ok(())
            });
        Side {
            layout: Some(layout.placed(&Strides { dims, strides, size }, true).unwrap()),
            offsets,
        }
    }

    /// From the lowest selected byte to one past the highest.
    fn span(&self, size: usize) -> (isize, usize) {
        let (low, high) = (*self.offsets.iter().min().unwrap(), self.offsets.iter().max().unwrap());
        (low, (high - low) as usize + size)
    }
}

/// A shape with short axes as well as long ones.
fn shape(dice: &mut Dice) -> Vec<u64> {
    let mut left = dice.pick(&[300, 3000, 20000]);
    let mut counts: Vec<u64> = (0..1 + dice.below(4))
        .map(|_| {
            let most = dice.pick(&[4, 8, 13, 40, 200, 2000]).min(left);
            let count = 1 + dice.below(most);
            left /= count;
            count
        })
        .collect();
    let turned = dice.below(counts.len() as u64) as usize;
    counts.rotate_left(turned);
    counts
}

/// Strides that lay the axes out in any order, perhaps padded or backwards.
fn strides(dice: &mut Dice, dims: &[u64], size: usize) -> Vec<i64> {
    let (mut order, mut strides, mut pitch) =
        (Vec::from_iter(0..dims.len()), vec![0; dims.len()], size as i64);
    while !order.is_empty() {
        let axis = order.swap_remove(dice.below(order.len() as u64) as usize);
        strides[axis] = pitch * dice.pick(&[1, 1, 1, 1, 1, 1, 1, -1]);
        pitch = pitch * dims[axis] as i64 + dice.pick(&[0, 0, 0, 0, size as i64, 3]);
    }
    strides
}

/// A hyperslab that selects `counts` along the axes.
fn hyperslab(dice: &mut Dice, counts: &[u64]) -> (Vec<u64>, Vec<Axis>) {
    let is_whole = dice.below(3) == 0;
    let axis = |&selected: &u64| {
        let blocks = Vec::from_iter(
            [1, 1, 1, 2, 3, 5, 7, selected].into_iter().filter(|block| selected % block == 0),
        );
        let block = if is_whole || dice.below(2) == 0 { selected } else { dice.pick(&blocks) };
        let (start, stride) = if is_whole {
            (0, block)
        } else {
            (dice.below(3), block + dice.pick(&[1, 1, 2, 3, 7]))
        };
        let axis = Axis { start, stride, count: selected / block, block };
        (start + (axis.count - 1) * stride + block + if is_whole { 0 } else { dice.below(2) }, axis)
    };
    counts.iter().map(axis).unzip()
}

fn selecting(dims: &[u64], axes: &[Axis]) -> Dataspace {
    let mut space = Dataspace::simple(dims).unwrap();
    space.select_hyperslab(SetOp::Set, axes).unwrap();
    space
}

fn points(dims: &[u64], positions: impl IntoIterator<Item = usize>) -> Dataspace {
    let mut space = Dataspace::simple(dims).unwrap();
    let coordinates: Vec<u64> =
        positions.into_iter().flat_map(|at| coordinates_of(at, dims)).collect();
    space.select_points(PointOp::Set, &coordinates).unwrap();
    space
}

/// Uneven columns in one band of rows or two, rows by a list, or points in runs that may repeat.
fn irregular(dice: &mut Dice) -> (Vec<u64>, Dataspace) {
    let dims = vec![2 + dice.pick(&[20, 700]) + dice.below(50), 3 + dice.below(30)];
    let (rows, width) = (dims[0], dims[1]);
    let mut space = selecting(&dims, &[Axis::interval(0, 1); 2]);
    let mut add =
        |rows: Axis, columns: Axis| space.select_hyperslab(SetOp::Or, &[rows, columns]).unwrap();
    match dice.below(3) {
        0 => {
            let bands = dice.pick(&[1, 1, 2]);
            for band in (0..bands).map(|band| Axis::interval(band * (rows / bands), rows / bands)) {
                add(band, Axis::interval(0, 1));
                (0..2 + dice.below(9))
                    .for_each(|_| add(band, Axis::interval(dice.below(width), 1)));
            }
        }
        1 => {
            let columns = Axis::interval(0, dice.pick(&[1, 3, width]));
            add(Axis::interval(0, 1), columns);
            (0..rows / 2).for_each(|_| add(Axis::interval(dice.below(rows), 1), columns));
        }
        _ => {
            let run = dice.pick(&[1, 1, 2, 3, width]) as usize;
            let starts = Vec::from_iter(
                (0..1 + dice.below(rows)).map(|_| dice.below((rows - 1) * width) as usize),
            );
            space = points(&dims, starts.into_iter().flat_map(|start| start..start + run));
        }
    }
    (dims, space)
}

struct Arena {
    src: Guarded,
    dst: Guarded,
    /// What both hold before a job: small numbers in every type, so that no sum is a NaN.
    noise: Vec<u8>,
}

impl Arena {
    fn new(dice: &mut Dice) -> Self {
        let noise =
            Vec::from_iter((0..ROOM + PAGE).map(|_| dice.below(64) as u8 | dice.pick(&[0, 0x80])));
        // Not even what an array leaves unselected may meet the other.
        let [src, dst] = [(); 2].map(|()| Guarded::with_guards(ROOM, ROOM));
        Self { src, dst, noise }
    }

    /// Runs the job in every way at every level, and gives the destination's bytes.
    fn check(&mut self, dice: &mut Dice, job: &Job, sides @ [src, dst]: [&Side; 2]) -> Vec<u8> {
        let [src_size, dst_size] = job.sizes();
        let ((src_low, src_len), (dst_low, dst_len)) = (src.span(src_size), dst.span(dst_size));
        let (input, before) = (&self.noise[7..][..src_len], &self.noise[PAGE..][..dst_len]);
        let (mut wanted, (conversion, combiner)) = (before.to_vec(), job.steps(Simd::PORTABLE));
        for (from, to) in src.offsets.iter().zip(&dst.offsets) {
            let (from, to) =
                (&input[(from - src_low) as usize..], &mut wanted[(to - dst_low) as usize..]);
            let mut value = [0; 64];
            // SAFETY: each of the three holds an element.
            unsafe {
                conversion.run(from.as_ptr(), value.as_mut_ptr(), 1, Hooks::none()).unwrap();
                match &combiner {
                    Some(combiner) => {
                        combiner.run(&DefaultFloats::enter(), value.as_ptr(), to.as_mut_ptr(), 1)
                    }
                    None => to[..dst_size].copy_from_slice(&value[..dst_size]),
                }
            }
        }

        let count = src.offsets.len() as u64;
        for (simd, way) in Simd::available().flat_map(|simd| [0, 1, 2].map(|way| (simd, way))) {
            let [src_at, dst_at] = [src_len, dst_len].map(|len| dice.pick(&[0, ROOM - len]));
            let (from, to) = (
                &mut self.src.low()[src_at..][..src_len],
                &mut self.dst.low()[dst_at..][..dst_len],
            );
            from.copy_from_slice(input);
            to.copy_from_slice(before);
            let (from, base) = (
                from.as_ptr().wrapping_offset(-src_low),
                to.as_mut_ptr().wrapping_offset(-dst_low),
            );
            job.with_transfer(sides, simd, |once| {
                let kept = Plan::from(once);
                let (transfer, most) =
                    [(once, count), (kept.transfer(), count), (kept.transfer(), count.div_ceil(3))]
                        [way];
                // From the last piece to the first, unless the order shows, so that none hides an overrun.
                let mut pieces = Vec::new();
                while let first = pieces.last().map_or(0, |&(first, len)| first + len)
                    && first < count
                {
                    pieces.push((
                        first,
                        if way == 2 { 1 + dice.below(most) } else { most }.min(count - first),
                    ));
                }
                if dst.offsets.iter().collect::<BTreeSet<_>>().len() == dst.offsets.len() {
                    pieces.reverse();
                }
                for (first, len) in pieces {
                    let start = |side: &Side| {
                        side.layout.as_ref().map_or(side.offsets[first as usize], |_| 0)
                    };
                    // SAFETY: both buffers hold their selections, and lie apart.
                    unsafe {
                        transfer.run_piece(
                            from.wrapping_offset(start(src)),
                            base.wrapping_offset(start(dst)),
                            first,
                            len,
                        )
                    }
                    .unwrap();
                }
                assert!(*to == wanted, "way {way} of {transfer}");
            });
        }
        wanted
    }
}

fn fits(job: &Job, sides: [&Side; 2]) -> bool {
    sides.iter().zip(job.sizes()).all(|(side, size)| side.span(size).1 <= ROOM / 4)
}

#[test]
fn every_kernel_moves_the_right_bytes_and_no_others() {
    let mut dice = Dice::new();
    let (mut arena, mut seen) = (Arena::new(&mut dice), String::new());
    for _ in 0..1500 {
        let (job, counts, is_irregular) =
            (Job::draw(&mut dice), shape(&mut dice), dice.below(4) == 0);
        let (first, sizes) = (dice.below(2) as usize, job.sizes());
        let side = |dice: &mut Dice, dims: &[u64], mut space: Dataspace, size: usize| {
            let strides = (dice.below(3) == 0).then(|| strides(dice, dims, size));
            Side::of(&mut space, strides.as_deref(), size)
        };
        let regular = |dice: &mut Dice, counts: &[u64], size: usize| {
            let (dims, axes) = hyperslab(dice, counts);
            side(dice, &dims, selecting(&dims, &axes), size)
        };
        let one = match is_irregular {
            true => {
                let (dims, space) = irregular(&mut dice);
                side(&mut dice, &dims, space, sizes[first])
            }
            false => regular(&mut dice, &counts, sizes[first]),
        };
        let other = match dice.below(2) {
            0 => Side::packed(one.offsets.len(), sizes[1 - first]),
            _ if is_irregular => regular(&mut dice, &[one.offsets.len() as u64], sizes[1 - first]),
            _ => regular(&mut dice, &counts, sizes[1 - first]),
        };
        let sides = if first == 0 { [&one, &other] } else { [&other, &one] };
        if fits(&job, sides) {
            arena.check(&mut dice, &job, sides);
            seen += &job.schedule(sides, Simd::current());
        }
    }
    for words in
        ["a pattern", "in tiles", "staged", "by its own tables", "run by run", "permute", "ragged"]
    {
        assert!(seen.matches(words).count() >= 3, "too few jobs had \"{words}\"");
    }
}

#[test]
fn every_pair_of_numbers_at_every_close_stride() {
    let mut dice = Dice::new();
    let mut arena = Arena::new(&mut dice);
    for numbers in Number::ALL.into_iter().flat_map(|src| Number::ALL.map(|dst| [src, dst])) {
        let types = numbers.map(|number| Machine::native(number).datatype());
        let (job, [from, to]) = (Job { types, operation: None }, numbers.map(Number::size));
        for stride in from as i64 + 1..=16 {
            let dims = [2, 8 + dice.below(40)];
            let mut space = Dataspace::simple(&dims).unwrap();
            let src = Side::of(&mut space, Some(&[1000, stride]), from);
            let dst =
                Side::of(&mut space, Some(&[2000, dice.pick(&[1, 1, 3, -1]) * to as i64]), to);
            arena.check(&mut dice, &job, [&src, &dst]);
        }
    }
}

#[test]
fn transposes_of_every_short_side() {
    let mut dice = Dice::new();
    let mut arena = Arena::new(&mut dice);
    for (short, long) in (2..=18).flat_map(|short| [33, 300].map(|long| (short, long))) {
        for number in [Number::U8, Number::I16, Number::F32, Number::I64] {
            let (src, other) = (Machine::native(number).datatype(), dice.pick(&Number::ALL));
            let jobs = [(number, None), (number, Some(Operation::Sum)), (other, None)];
            for ((dst, operation), dims) in
                jobs.into_iter().flat_map(|job| [(job, [short, long]), (job, [long, short])])
            {
                let job = Job { types: [src.clone(), Machine::native(dst).datatype()], operation };
                let (mut space, size) = (Dataspace::simple(&dims).unwrap(), dst.size() as i64);
                let to = Side::of(&mut space, Some(&[size, size * dims[0] as i64]), dst.size());
                arena.check(&mut dice, &job, [&Side::of(&mut space, None, number.size()), &to]);
            }
        }
    }
}

#[test]
fn descriptions_of_one_job_give_the_same_bytes_and_schedule() {
    let mut dice = Dice::new();
    let mut arena = Arena::new(&mut dice);
    for _ in 0..150 {
        let (job, counts) = (Job::draw(&mut dice), shape(&mut dice));
        let sizes = job.sizes();
        let slabs = [(); 2].map(|()| hyperslab(&mut dice, &counts));
        let c_order = |dims: &[u64], size: usize| -> Vec<i64> {
            (1..=dims.len())
                .map(|from| dims[from..].iter().product::<u64>() as i64 * size as i64)
                .collect()
        };
        type Describe<'a> = &'a dyn Fn(&[u64], &[Axis], usize) -> Side;
        let each = |describe: Describe| {
            [0, 1].map(|side| describe(&slabs[side].0, &slabs[side].1, sizes[side]))
        };
        let plain = each(&|dims, axes, size| Side::of(&mut selecting(dims, axes), None, size));
        if !fits(&job, plain.each_ref()) {
            continue;
        }
        let turned = dice.below(counts.len() as u64) as usize;
        let renamed = each(&|dims, axes, size| {
            let (mut strides, mut dims, mut axes) =
                (c_order(dims, size), dims.to_vec(), axes.to_vec());
            strides.rotate_left(turned);
            dims.rotate_left(turned);
            axes.rotate_left(turned);
            Side::of(&mut selecting(&dims, &axes), Some(&strides), size)
        });
        // The first dimension becomes its blocks, and the places within one.
        let split = each(&|dims, axes, size| {
            let Axis { start, stride, count, block } = axes[0];
            let width = if count == 1 { dims[0] } else { stride };
            let mut strides = c_order(dims, size);
            strides.insert(0, strides[0] * width as i64);
            let halves = [
                Axis::interval(0, count),
                Axis::interval(if count == 1 { start } else { 0 }, block),
            ];
            let mut space =
                selecting(&[&[count, width], &dims[1..]].concat(), &[&halves, &axes[1..]].concat());
            Side::of(&mut space, Some(&strides), size)
        });
        let listed = each(&|dims, axes, size| {
            let offsets = Side::of(&mut selecting(dims, axes), None, 1).offsets;
            Side::of(&mut points(dims, offsets.into_iter().map(|at| at as usize)), None, size)
        });

        let wanted = arena.check(&mut dice, &job, plain.each_ref());
        for (name, sides) in [("renamed", &renamed), ("split", &split), ("listed", &listed)] {
            let sides = sides.each_ref();
            assert!(arena.check(&mut dice, &job, sides) == wanted, "{name}");
            // Loops that do not pair up are taken in each selection's own order.
            let simd = Simd::current();
            let pairs = slabs[0]
                .1
                .iter()
                .zip(&slabs[1].1)
                .all(|(a, b)| a.block % b.block == 0 || b.block % a.block == 0);
            if name != "renamed" || pairs {
                assert_eq!(
                    job.schedule(sides, simd),
                    job.schedule(plain.each_ref(), simd),
                    "{name}"
                );
            }
        }
    }
}
