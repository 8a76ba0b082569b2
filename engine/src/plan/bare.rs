//! A small transfer that is one call of a kernel, for callers that run thousands in a row and
//! would spend most of their time fetching plans.

use super::Transfer;
use super::schedule::{Schedule, Tables};
use crate::counter::{Counter, Tally};
use crate::kernel::{Block, Floats, Kernel};

/// Larger transfers hide the cost of a plan, and may gain by its tables.
const SMALL_BYTES: u64 = 16 << 10;

#[derive(Clone, Debug)]
pub struct Bare {
    at: (isize, isize),
    block: Block,
    kernel: Kernel,
    bytes: u64,
}

impl Bare {
    pub fn of(transfer: &Transfer) -> Option<Self> {
        let (bytes, mut schedule) =
            (transfer.count * transfer.sizes().1 as u64, Schedule::default());
        (bytes <= SMALL_BYTES).then(|| transfer.fill(&mut schedule, Tables::Never))?;
        let Schedule { nest, passes: [Some(pass), _], .. } = schedule else { return None };
        (pass.tile.is_none() && nest.steps.len() <= pass.depth + 2).then_some(())?;
        Some(Self { at: (nest.src, nest.dst), block: pass.block, kernel: pass.kernel?, bytes })
    }

    /// # Safety
    /// As for [`Transfer::run`], with sides that share no byte. Unless it copies, it has `floats`.
    #[inline(always)]
    pub unsafe fn run(&self, (src, dst): (*const u8, *mut u8), floats: Floats, tally: Tally) {
        tally.add(Counter::BytesMoved, self.bytes);
        tally.add(self.kernel.counter(), self.bytes);
        let (src, dst) = (src.wrapping_offset(self.at.0), dst.wrapping_offset(self.at.1));
        // SAFETY: the same contract, and the block holds all elements.
        unsafe { self.kernel.run(floats, src, dst, &self.block) }
    }
}
