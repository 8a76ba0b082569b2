//! Every copy kernel against a byte-by-byte loop, flush against guard pages at either end.

use crate::guarded::Guarded;
use h5slab_engine::counter::Counter;
use h5slab_engine::kernel::copy::{
    Direction, Gather, Run, Runs, Scatter, copy_block, copy_repeated_runs,
};
use h5slab_engine::kernel::{Block, List, Simd, Step, Work};

const UNTOUCHED: u8 = 0xff;

/// Room for the buffers of any case, mapped once.
struct Bench {
    src: Guarded,
    dst: Guarded,
}

impl Bench {
    const BYTES: usize = 1 << 17;

    fn new() -> Self {
        let mut src = Guarded::new(Self::BYTES);
        src.low().iter_mut().enumerate().for_each(|(at, byte)| *byte = (at % 251) as u8);
        Self { src, dst: Guarded::new(Self::BYTES) }
    }

    /// `kernel` must do what the `moves` (source, destination, bytes) do, and nothing else.
    fn check(
        &mut self,
        case: impl std::fmt::Debug,
        moves: &[(usize, usize, usize)],
        kernel: impl Fn(Simd, *mut u8, *mut u8),
    ) {
        const MARGIN: usize = 64;
        let src_len = moves.iter().map(|(from, _, len)| from + len).max().unwrap();
        let dst_len = moves.iter().map(|(_, to, len)| to + len).max().unwrap();
        let (src, dst) = (self.src.low(), self.dst.low());
        for (src_at, dst_at) in [(0, Self::BYTES - dst_len), (Self::BYTES - src_len, 0), (3, 77)] {
            let watched = dst_at.saturating_sub(MARGIN)..Self::BYTES.min(dst_at + dst_len + MARGIN);
            let mut expected = vec![UNTOUCHED; watched.len()];
            for &(from, to, len) in moves {
                expected[dst_at - watched.start + to..][..len]
                    .copy_from_slice(&src[src_at + from..][..len]);
            }
            for simd in Simd::available() {
                dst[watched.clone()].fill(UNTOUCHED);
                kernel(simd, src[src_at..].as_mut_ptr(), dst[dst_at..].as_mut_ptr());
                assert!(dst[watched.clone()] == expected, "{case:?} on {simd:?}");
            }
        }
    }

    fn check_block(&mut self, run: usize, (src, dst): (usize, usize), count: usize, rows: usize) {
        let (src_row, dst_row) = (count * src + 5, count * dst + usize::from(dst > run));
        let step =
            |count, src: usize, dst: usize| Step { count, src: src as isize, dst: dst as isize };
        let block =
            Block { run, inner: step(count, src, dst), outer: step(rows, src_row, dst_row) };
        let moves: Vec<_> = (0..rows)
            .flat_map(|row| {
                (0..count).map(move |at| (row * src_row + at * src, row * dst_row + at * dst, run))
            })
            .collect();
        // SAFETY: the buffers hold the block.
        self.check(block, &moves, |simd, src, dst| unsafe {
            copy_block(simd, src, dst, &block);
        });
    }
}

#[test]
fn blocks_of_every_small_run_and_stride() {
    let mut bench = Bench::new();
    for run in 1..=33 {
        for stride in run + 1..=68 {
            for (count, rows) in
                [(3, 2), (3, 11), (64 + 5 * stride, 1), (33 + (run + stride) % 64, 1), (64, 2)]
            {
                for strides in [(stride, run), (run, stride), (stride, run + 4)] {
                    bench.check_block(run, strides, count, rows);
                }
            }
        }
    }
}

#[test]
fn blocks_of_every_count_around_the_vector_width() {
    let mut bench = Bench::new();
    for count in 1..=200 {
        for (run, stride) in
            [(1, 2), (1, 3), (2, 8), (3, 4), (4, 8), (4, 12), (4, 16), (8, 16), (8, 24), (12, 16)]
        {
            bench.check_block(run, (stride, run), count, 1 + count % 3);
            bench.check_block(run, (run, stride), count, 1 + count % 3);
        }
    }
}

#[test]
fn common_strides_are_gathered_by_vector() {
    for simd in Simd::available() {
        let is_permuted = |run: usize, stride: isize| {
            let inner = Step { count: 100, src: stride, dst: run as isize };
            Work::Copy(simd).kernel(&Block::one_row(run, inner)).counter() == Counter::Permute
        };
        for (run, stride) in [(1, 2), (1, 3), (1, 4), (2, 4), (2, 6), (2, 8), (4, 8), (4, 12)] {
            assert_eq!(is_permuted(run, stride), simd != Simd::PORTABLE, "{run} of {stride}");
        }
        if simd.level().name() == "neon" {
            assert!(is_permuted(4, 16) && is_permuted(8, 16) && is_permuted(8, 24));
        }
    }
}

#[test]
fn blocks_of_every_size_class() {
    let mut bench = Bench::new();
    for run in (1..=330).chain(4090..4100) {
        for count in [1, 4, 7] {
            bench.check_block(run, (run + 70, run), count, 2);
            bench.check_block(run, (run, run + 1), count, 2);
        }
    }
}

fn check_points<D: Direction>(bench: &mut Bench, size: usize, count: u32) {
    let narrow: Vec<u32> = (0..count).map(|k| k * k % 61).collect();
    let places =
        narrow.iter().enumerate().map(|(k, &offset)| D::orient(offset as usize * size, k * size));
    let moves: Vec<_> = places.map(|(from, to)| (from, to, size)).collect();
    let list = List::once(D::orient(&narrow[..], &[]), size);
    // SAFETY: the buffers hold the points.
    bench.check((size, count), &moves, |simd, src, dst| unsafe {
        Work::Copy(simd).run_list(None, src, dst, size, &list)
    });
}

#[test]
fn points_of_every_size_with_repeats() {
    let mut bench = Bench::new();
    for size in 1..=140 {
        for count in [1, 2, 17, 150] {
            check_points::<Gather>(&mut bench, size, count);
            check_points::<Scatter>(&mut bench, size, count);
        }
    }
}

/// A table of `count` runs, in each of `rows` rows of two planes.
fn check_runs<D: Direction>(bench: &mut Bench, size: usize, longest: u32, [count, rows]: [u32; 2]) {
    const BEFORE: u32 = 9;
    let (mut runs, mut moves) = (Vec::new(), Vec::new());
    let (mut offset, mut done) = (0, 0);
    for k in 0..count {
        let len = longest - k * k % longest;
        let (from, to) = D::orient(offset as usize * size, done as usize * size);
        moves.push((from, to, len as usize * size));
        done += len;
        runs.push(Run { offset, end: BEFORE + done });
        offset += len + 1 + k % 3;
    }
    let step = |count: u32, array: u32, packed: u32| {
        let [src, dst] = [array, packed].map(|elements| (elements as usize * size) as isize);
        D::orient_step(Step { count: count as usize, src, dst })
    };
    let loops = [step(rows, offset, done), step(rows.min(2), rows * offset + 1, rows * done)];
    for Step { count, src, dst } in loops {
        let turn = |turn: usize| {
            let [src, dst] = [src, dst].map(|stride| turn * stride as usize);
            moves.iter().map(move |&(from, to, len)| (from + src, to + dst, len))
        };
        moves = (0..count).flat_map(turn).collect();
    }
    let runs = Runs { runs: &runs, before: BEFORE, longest };
    // SAFETY: the buffers hold the runs.
    bench.check((size, longest, count, rows), &moves, |simd, src, dst| unsafe {
        copy_repeated_runs::<D>(simd, (src, dst), runs, size, loops)
    });
}

#[test]
fn ragged_runs_of_every_length() {
    let mut bench = Bench::new();
    for size in [1, 2, 3, 4, 8, 12] {
        for longest in 1..=200 {
            check_runs::<Gather>(&mut bench, size, longest, [40, 1]);
            check_runs::<Scatter>(&mut bench, size, longest, [40, 1]);
        }
    }
}

#[test]
fn a_few_ragged_runs_in_many_rows() {
    let mut bench = Bench::new();
    for (size, longest) in [1, 4].into_iter().flat_map(|size| (1..=30).map(move |n| (size, n))) {
        for shape in [[2, 15], [2, 16], [3, 150], [9, 50]] {
            check_runs::<Gather>(&mut bench, size, longest, shape);
            check_runs::<Scatter>(&mut bench, size, longest, shape);
        }
    }
}
