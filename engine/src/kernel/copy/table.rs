//! Between a packed buffer and the places that a table lists: single elements or ragged runs.

use super::compiled_for;
use super::mover::{EqualRuns, Mover, by_size, copy_ragged};
#[cfg(target_arch = "x86_64")]
use crate::kernel::Level;
use crate::kernel::Simd;

/// Which way bytes flow between an array and its partner.
pub trait Direction {
    /// Orders a pair as source, destination.
    fn orient<T>(array: T, partner: T) -> (T, T);
}

/// Out of the array.
pub struct Gather;
/// Into the array.
pub struct Scatter;

impl Direction for Gather {
    #[inline(always)]
    fn orient<T>(array: T, partner: T) -> (T, T) {
        (array, partner)
    }
}

impl Direction for Scatter {
    #[inline(always)]
    fn orient<T>(array: T, partner: T) -> (T, T) {
        (partner, array)
    }
}

/// Offsets in elements. Narrow ones halve the table's share of the memory traffic.
#[derive(Clone, Copy, Debug)]
pub enum Offsets<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [u64]),
}

impl Offsets<'_> {
    pub fn count(self) -> usize {
        match self {
            Offsets::Narrow(offsets) => offsets.len(),
            Offsets::Wide(offsets) => offsets.len(),
        }
    }
}

/// One entry of a table of runs, in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub offset: u32,
    /// How many elements this run and all before it hold.
    pub end: u32,
}

/// Copies the elements at `offsets` in order, so the last of a repeated destination wins.
///
/// # Safety
/// The module's contract holds for those elements of `size` bytes and as many at `packed`.
pub unsafe fn copy_points<D: Direction>(
    simd: Simd,
    array: *mut u8,
    packed: *mut u8,
    offsets: Offsets,
    size: usize,
) {
    let points = Points::<D> { array, packed, offsets, size, direction: Default::default() };
    // SAFETY: the same contract.
    unsafe { by_size(simd, size, points) }
}

struct Points<'a, D> {
    array: *mut u8,
    packed: *mut u8,
    offsets: Offsets<'a>,
    size: usize,
    direction: std::marker::PhantomData<D>,
}

impl<D: Direction> Points<'_, D> {
    #[inline(always)]
    unsafe fn copy<M: Mover, I: Copy + Into<u64>>(&self, offsets: &[I]) {
        for (index, &offset) in offsets.iter().enumerate() {
            // SAFETY: both are selected elements.
            unsafe {
                let element = self.array.add(offset.into() as usize * self.size);
                let (src, dst) = D::orient(element, self.packed.add(index * self.size));
                M::copy(src, dst, self.size);
            }
        }
    }
}

impl<D: Direction> EqualRuns for Points<'_, D> {
    #[inline(always)]
    unsafe fn run<M: Mover>(self) {
        // SAFETY: the same contract.
        unsafe {
            match self.offsets {
                Offsets::Narrow(offsets) => self.copy::<M, _>(offsets),
                Offsets::Wide(offsets) => self.copy::<M, _>(offsets),
            }
        }
    }
}

/// Copies `runs`, which follow `before` elements of their table and are at most `longest` long.
///
/// # Safety
/// The module's contract holds for those runs of `size`-byte elements and as many at `packed`.
pub unsafe fn copy_runs<D: Direction>(
    simd: Simd,
    array: *mut u8,
    packed: *mut u8,
    runs: &[Run],
    before: u32,
    longest: u32,
    size: usize,
) {
    let each = RunCursor::<D> {
        array,
        packed,
        runs: runs.iter(),
        before,
        size,
        direction: Default::default(),
    };
    let longest = longest as usize * size;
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
