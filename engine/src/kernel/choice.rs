//! Picks the kernel for a block. Nothing outside this folder knows an instruction set.

use super::combine::CombineKernel;
use super::loops::{EvenLoop, Loops};
use super::number::NumberKernel;
use super::pattern::PatternKernel;
use super::transposing::Transposing;
use super::{Block, DefaultFloats, List, Simd, copy};
use crate::counter::Counter;
use std::sync::Arc;

/// What kernels can do to each element by themselves.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    Copy(Simd),
    Convert(NumberKernel),
    Combine(CombineKernel),
}

/// Takes any block with the run and the strides of the one that it was chosen for, and no more turns.
#[derive(Clone, Debug)]
pub enum Kernel {
    Copy(copy::Choice),
    Convert(NumberKernel),
    Combine(EvenLoop),
    Pattern(Arc<PatternKernel>),
    Transposing(Arc<Transposing>),
}

/// The floating-point environment, which every kernel but a copy must be given.
pub type Floats<'a> = Option<&'a DefaultFloats>;

#[inline(always)]
pub(super) fn held(floats: Floats<'_>) -> &DefaultFloats {
    floats.expect("a kernel that computes is given the default environment")
}

impl Work {
    /// The kernel that takes the runs of `block` as they lie.
    #[inline(always)]
    pub fn kernel(&self, block: &Block) -> Kernel {
        match self {
            Work::Copy(simd) => Kernel::Copy(copy::choose(*simd, block)),
            Work::Convert(numbers) => Kernel::Convert(*numbers),
            Work::Combine(rule) => Kernel::Combine(rule.for_block(block)),
        }
    }

    /// Whether that kernel beats a stage for runs of this many elements.
    #[inline(always)]
    pub fn suits_runs_of(&self, run: usize) -> bool {
        !matches!(self, Work::Convert(numbers) if !numbers.suits_runs_of(run))
    }

    pub(super) fn simd(&self) -> Simd {
        match self {
            Work::Copy(simd) => *simd,
            Work::Convert(numbers) => numbers.made_for().2,
            Work::Combine(rule) => rule.simd,
        }
    }

    pub(super) fn loops(&self, run: usize) -> Option<&'static Loops> {
        match self {
            Work::Copy(simd) => Some(copy::loops(*simd, run)),
            Work::Convert(_) => None,
            Work::Combine(rule) => rule.short_loops(run),
        }
    }

    /// Whether [`Self::run_list`] takes runs of this many bytes.
    pub fn takes_list(&self, run: usize) -> bool {
        self.loops(run).is_some()
    }

    /// # Safety
    /// It [`Self::takes_list`], and the runs of `list` are valid on both sides, which lie apart.
    pub unsafe fn run_list(
        &self,
        _: Floats,
        src: *const u8,
        dst: *mut u8,
        run: usize,
        list: &List,
    ) {
        let each = self.loops(run).expect("it takes it").for_list(list);
        // SAFETY: the same contract, and a `Simd` showed that the CPU runs it.
        unsafe { each(src, dst, &Block::one_run(run), list) }
    }
}

impl Kernel {
    /// # Safety
    /// The runs of `block`, the first of which is at `src` and `dst`, are readable in the one and
    /// writable in the other. No run of the destination shares a byte with any other run. The inner
    /// loop has at least [`Self::least`] turns.
    #[inline(always)]
    pub unsafe fn run(&self, floats: Floats, src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract, and a `Simd` showed that the CPU runs it.
        unsafe {
            match self {
                Kernel::Copy(choice) => (choice.copy)(src, dst, block),
                Kernel::Convert(numbers) => numbers.run_block(held(floats), src, dst, block),
                Kernel::Combine(combine) => combine(src, dst, block),
                Kernel::Pattern(pattern) => pattern.run(floats, src, dst, block),
                Kernel::Transposing(tile) => tile.run(floats, src, dst, block),
            }
        }
    }

    #[inline(always)]
    pub fn least(&self) -> usize {
        if let Kernel::Pattern(pattern) = self { pattern.least } else { 1 }
    }

    /// The run of the blocks that it takes, if it is a pattern's.
    pub fn own_run(&self) -> Option<usize> {
        if let Kernel::Pattern(pattern) = self { Some(pattern.run) } else { None }
    }

    #[inline(always)]
    pub fn counter(&self) -> Counter {
        match self {
            Kernel::Copy(choice) => choice.counter,
            Kernel::Pattern(pattern) => pattern.counter,
            Kernel::Convert(_) => Counter::Convert,
            Kernel::Transposing(tile) if matches!(tile.work, Work::Convert(_)) => Counter::Convert,
            Kernel::Combine(_) | Kernel::Transposing(_) => Counter::Combine,
        }
    }
}
