//! Equal runs under two nested loops: the innermost part of any regular transfer.

#[cfg(target_arch = "aarch64")]
use super::lookup as shuffle;
use super::mover::{EqualRuns, LINE, Mover, by_short_size, by_size};
#[cfg(target_arch = "x86_64")]
use super::shuffle;
use crate::kernel::Simd;

/// With fewer runs, choosing and setting up a kernel costs more than it saves.
const FEW_RUNS: usize = 24;

/// A loop of at least one turn, and how many bytes each turn advances on either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub count: usize,
    pub src: isize,
    pub dst: isize,
}

impl Step {
    pub const ONCE: Step = Step { count: 1, src: 0, dst: 0 };

    #[inline(always)]
    pub(crate) fn advance(
        &self,
        src: *const u8,
        dst: *mut u8,
        turns: usize,
    ) -> (*const u8, *mut u8) {
        let turns = turns as isize;
        // Wrapping, because the turn after the last one may point outside the buffers.
        (
            src.wrapping_offset(self.src.wrapping_mul(turns)),
            dst.wrapping_offset(self.dst.wrapping_mul(turns)),
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Bytes in a run, at least one.
    pub run: usize,
    pub inner: Step,
    pub outer: Step,
}

/// The kernels that copy a grid.
#[derive(Clone, Copy)]
enum Kernel {
    RunByRun,
    Few,
    /// With the runs in one window.
    #[cfg(target_arch = "x86_64")]
    Window(usize),
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    Shuffle,
}

impl Kernel {
    #[inline(always)]
    fn permutes(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Kernel::Window(_) => true,
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Kernel::Shuffle => true,
            _ => false,
        }
    }
}

impl Grid {
    #[inline(always)]
    pub const fn one_run(bytes: usize) -> Grid {
        Grid { run: bytes, inner: Step::ONCE, outer: Step::ONCE }
    }

    /// Calls `visit` with the two addresses of each run.
    #[inline(always)]
    pub(crate) fn each_run(
        &self,
        src: *const u8,
        dst: *mut u8,
        mut visit: impl FnMut(*const u8, *mut u8),
    ) {
        for row in 0..self.outer.count {
            let (src, dst) = self.outer.advance(src, dst, row);
            for turn in 0..self.inner.count {
                let (src, dst) = self.inner.advance(src, dst, turn);
                visit(src, dst);
            }
        }
    }

    #[inline(always)]
    fn kernel(&self, simd: Simd) -> Kernel {
        if self.has_few_short_runs() {
            return Kernel::Few;
        }
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if self.run < 32 && self.inner.count * self.outer.count >= FEW_RUNS {
            #[cfg(target_arch = "x86_64")]
            if let Some(runs) = super::window::runs_in_window(simd, self) {
                return Kernel::Window(runs);
            }
            if shuffle::suits(simd, self) {
                return Kernel::Shuffle;
            }
        }
        let _ = simd;
        Kernel::RunByRun
    }

    /// Whether [`copy_few`] takes it.
    #[inline(always)]
    pub fn has_few_short_runs(&self) -> bool {
        self.run <= LINE && self.inner.count * self.outer.count < FEW_RUNS
    }

    /// Whether [`copy_grid`] would move several runs with one instruction.
    pub fn is_permuted(&self, simd: Simd) -> bool {
        self.kernel(simd).permutes()
    }
}

/// Returns [`Grid::is_permuted`].
///
/// # Safety
/// The module's contract holds for the runs of `grid`, the first of which is at `src` and `dst`.
#[inline(always)]
pub unsafe fn copy_grid(simd: Simd, src: *const u8, dst: *mut u8, grid: &Grid) -> bool {
    let kernel = grid.kernel(simd);
    // SAFETY: the same contract, and each kernel has accepted the grid.
    unsafe {
        match kernel {
            Kernel::RunByRun => run_by_run(simd, src, dst, grid),
            Kernel::Few => copy_few(src, dst, grid),
            #[cfg(target_arch = "x86_64")]
            Kernel::Window(runs) => super::window::copy(src, dst, grid, runs),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Kernel::Shuffle => {
                let done = shuffle::copy_most(src, dst, grid);
                let (src, dst) = grid.inner.advance(src, dst, done);
                let inner = Step { count: grid.inner.count - done, ..grid.inner };
                run_by_run(simd, src, dst, &Grid { inner, ..*grid });
            }
        }
    }
    kernel.permutes()
}

/// # Safety
/// As for [`copy_grid`].
#[inline(never)]
unsafe fn run_by_run(simd: Simd, src: *const u8, dst: *mut u8, grid: &Grid) {
    // SAFETY: the same contract.
    unsafe { by_size(simd, grid.run, RunByRun { src, dst, grid }) }
}

/// # Safety
/// As for [`copy_grid`], and [`Grid::has_few_short_runs`].
#[inline(always)]
pub unsafe fn copy_few(src: *const u8, dst: *mut u8, grid: &Grid) {
    // SAFETY: the same contract.
    unsafe { by_short_size(grid.run, Few { src, dst, grid: *grid }) }
}

struct Few {
    src: *const u8,
    dst: *mut u8,
    grid: Grid,
}

impl EqualRuns for Few {
    #[inline(always)]
    unsafe fn run<M: Mover>(self) {
        let Grid { run, inner, outer } = self.grid;
        // One flat loop, which the compiler leaves as it is: unrolling costs more than a few runs.
        let (mut row, mut rows_left) = ((self.src, self.dst), outer.count);
        let (mut at, mut left) = (row, inner.count);
        loop {
            // SAFETY: `at` is a run of the grid.
            unsafe { M::copy(at.0, at.1, run) };
            (at, left) = (inner.advance(at.0, at.1, 1), left - 1);
            if left == 0 {
                if rows_left == 1 {
                    return;
                }
                (row, rows_left) = (outer.advance(row.0, row.1, 1), rows_left - 1);
                (at, left) = (row, inner.count);
            }
        }
    }
}

struct RunByRun<'a> {
    src: *const u8,
    dst: *mut u8,
    grid: &'a Grid,
}

impl EqualRuns for RunByRun<'_> {
    #[inline(always)]
    unsafe fn run<M: Mover>(self) {
        const UNROLL: usize = 4;
        let Grid { run, inner, outer } = *self.grid;
        for row in 0..outer.count {
            let (mut src, mut dst) = outer.advance(self.src, self.dst, row);
            let mut copy_next = || {
                // SAFETY: called once for each run of the row.
                unsafe { M::copy(src, dst, run) };
                (src, dst) = inner.advance(src, dst, 1);
            };
            for _ in 0..inner.count / UNROLL {
                (0..UNROLL).for_each(|_| copy_next());
            }
            (0..inner.count % UNROLL).for_each(|_| copy_next());
        }
    }
}
