//! Between a packed buffer and the runs of any lengths that a table lists.

use super::mover::{LINE, copy_ragged};
use super::{compiled_for, copy_block};
#[cfg(target_arch = "x86_64")]
use crate::kernel::Level;
use crate::kernel::{Block, Simd, Step};

/// Which way bytes flow between an array and its partner.
pub trait Direction {
    const GATHERS: bool;

    /// Orders a pair as source, destination.
    #[inline(always)]
    fn orient<T>(array: T, partner: T) -> (T, T) {
        if Self::GATHERS { (array, partner) } else { (partner, array) }
    }

    /// The same for the strides of a gather's loop.
    #[inline(always)]
    fn orient_step(step: Step) -> Step {
        let (src, dst) = Self::orient(step.src, step.dst);
        Step { src, dst, ..step }
    }
}

/// Out of the array.
pub struct Gather;
/// Into the array.
pub struct Scatter;

impl Direction for Gather {
    const GATHERS: bool = true;
}

impl Direction for Scatter {
    const GATHERS: bool = false;
}

/// One entry of a table of runs, in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub offset: u32,
    /// How many elements this run and all before it hold.
    pub end: u32,
}

/// Part of a table.
#[derive(Clone, Copy, Debug)]
pub struct Runs<'a> {
    pub runs: &'a [Run],
    /// The elements in the runs before these, and the most that any has.
    pub before: u32,
    pub longest: u32,
}

impl Runs<'_> {
    #[inline]
    pub fn elements(&self) -> u32 {
        self.runs.last().map_or(0, |last| last.end - self.before)
    }
}

/// Copies the runs in each turn of two loops. A few runs in many rows go down the rows one by one,
/// as each then has one size.
///
/// # Safety
/// As for `copy_runs`, in each turn.
#[inline]
pub unsafe fn copy_repeated_runs<D: Direction>(
    simd: Simd,
    (src, dst): (*mut u8, *mut u8),
    runs: Runs,
    size: usize,
    [inner, outer]: [Step; 2],
) {
    const TILE_BYTES: usize = 8192;
    const FEWEST_ROWS: usize = 16;
    let bytes = runs.elements() as usize * size;
    // The cache holds a tile's lines until its last run is done.
    let touched = inner.src.max(inner.dst).unsigned_abs().min(bytes + runs.runs.len() * LINE);
    let rows = if inner.count < FEWEST_ROWS { 1 } else { TILE_BYTES / touched.max(1) };
    let block = Block { run: bytes, inner, outer };
    // SAFETY: each run of each turn is reached once.
    unsafe {
        if rows < FEWEST_ROWS {
            return block.each_run(src, dst, |src, dst| {
                let (array, packed) = D::orient(src.cast_mut(), dst);
                copy_runs::<D>(simd, array, packed, runs, size)
            });
        }
        block.each_row(src, dst, |src, dst| {
            inner.each_stretch((src, dst), (1, rows), |src, dst, count| {
                let (array, packed) = D::orient(src.cast_mut(), dst);
                let inner = Step { count, ..inner };
                for (src, dst, run) in RunCursor::<D>::new(array, packed, runs, size) {
                    copy_block(simd, src, dst, &Block::one_row(run, inner));
                }
            })
        })
    }
}

/// # Safety
/// The module's contract holds for those runs of `size`-byte elements and as many at `packed`.
unsafe fn copy_runs<D: Direction>(
    simd: Simd,
    array: *mut u8,
    packed: *mut u8,
    runs: Runs,
    size: usize,
) {
    let (each, longest) =
        (RunCursor::<D>::new(array, packed, runs, size), runs.longest as usize * size);
    compiled_for(
        simd,
        #[inline(always)]
        // SAFETY: the cursor yields selected runs, each arm bounds their size, and the masked
        // moves run only at the AVX-512 level.
        move |level| unsafe {
            match (level, longest) {
                #[cfg(target_arch = "x86_64")]
                (Level::Avx512, ..=32) => {
                    for (src, dst, bytes) in each {
                        super::masked::copy_up_to_32(src, dst, bytes);
                    }
                }
                #[cfg(target_arch = "x86_64")]
                (Level::Avx512, _) => {
                    for (src, dst, bytes) in each {
                        match bytes {
                            ..=64 => super::masked::copy_up_to_64(src, dst, bytes),
                            _ => copy_ragged(src, dst, bytes),
                        }
                    }
                }
                _ => {
                    for (src, dst, bytes) in each {
                        copy_ragged(src, dst, bytes);
                    }
                }
            }
        },
    )
}

/// Yields each run's source, destination and bytes.
struct RunCursor<'a, D> {
    array: *mut u8,
    packed: *mut u8,
    runs: std::slice::Iter<'a, Run>,
    before: u32,
    size: usize,
    direction: std::marker::PhantomData<D>,
}

impl<'a, D> RunCursor<'a, D> {
    #[inline(always)]
    fn new(
        array: *mut u8,
        packed: *mut u8,
        Runs { runs, before, .. }: Runs<'a>,
        size: usize,
    ) -> Self {
        Self { array, packed, runs: runs.iter(), before, size, direction: Default::default() }
    }
}

impl<D: Direction> Iterator for RunCursor<'_, D> {
    type Item = (*mut u8, *mut u8, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let run = self.runs.next()?;
        let bytes = (run.end - self.before) as usize * self.size;
        let (src, dst) =
            D::orient(self.array.wrapping_add(run.offset as usize * self.size), self.packed);
        self.before = run.end;
        self.packed = self.packed.wrapping_add(bytes);
        Some((src, dst, bytes))
    }
}
