//! The transfers that make up a run.

use super::Result;
use super::staging::Staging;
use crate::counter::Tally;
use crate::kernel::Floats;
use crate::layout::Layout;
use crate::memory::copy_of;
use crate::plan::{Bare, Plan, Sides, Transfer};
use std::ops::Range;

pub const OUT: usize = 0;
pub const IN: usize = 1;

/// A transfer between numbered buffers. A packed side has the number of the other.
#[derive(Clone)]
pub struct Move {
    pub buffers: [usize; 2],
    pub count: u64,
    /// The bytes in an element of the source.
    pub size: usize,
    bare: Option<Bare>,
    pub plan: Plan,
}

/// Elements that go to or come from one rank, in the type in which they are had.
#[derive(Clone)]
pub struct Leg {
    pub peer: usize,
    /// The peer's staging memory, if the two ranks share theirs.
    pub shared: Option<Staging>,
    /// A gather or a scatter.
    pub packing: Move,
}

#[derive(Default)]
pub struct Moves {
    /// Those that are sent and those that are received, by the distance from the sender up to the
    /// receiver. All ranks thus take messages in one order, so the first that is not complete is
    /// always under way at both of its ends.
    pub legs: [Vec<Leg>; 2],
    /// Elements that this rank both has and wants.
    pub locals: Vec<Move>,
    /// Gathers of what is to be read after the run has changed it. Each fills a buffer of its own,
    /// numbered after those of the parts.
    pub saves: Vec<Move>,
    /// Whether any converts or combines.
    pub computes: bool,
}

impl Move {
    pub fn new(buffers: [usize; 2], transfer: Transfer) -> Self {
        let (count, size, bare) = (transfer.count(), transfer.sizes().0, Bare::of(&transfer));
        Self { buffers, count, size, bare, plan: transfer.into() }
    }

    /// The source's layout and the destination's.
    pub fn layouts(&self) -> [Option<&Layout>; 2] {
        match self.plan.transfer().sides() {
            Sides::Gather { src } => [Some(src), None],
            Sides::Scatter { dst } => [None, Some(dst)],
            Sides::Between { src, dst } => [Some(src), Some(dst)],
        }
    }

    /// Does the same to other elements.
    pub fn between(&self, buffers: [usize; 2], [src, dst]: [Option<&Layout>; 2]) -> Result<Self> {
        let sides = Sides::of(src, dst).expect("one side has a layout");
        Ok(Self::new(buffers, self.plan.transfer().between(sides)?))
    }

    /// A packed side starts with the first element of `range`.
    ///
    /// # Safety
    /// As for [`Transfer::run_apart`]. Unless it copies, it has `floats`.
    #[inline(always)]
    pub unsafe fn run(
        &self,
        ends: (*const u8, *mut u8),
        range: Range<u64>,
        (floats, tally): (Floats, Tally),
    ) -> Result<()> {
        let is_whole = range.end - range.start == self.count;
        let in_order = !is_whole && self.buffers[0] == self.buffers[1];
        // SAFETY: the same contract.
        unsafe {
            match &self.bare {
                Some(bare) if is_whole => bare.run(ends, floats, tally),
                _ => self.plan.transfer().run_apart(ends, range, in_order)?,
            }
        }
        Ok(())
    }
}

impl Leg {
    pub fn new(peer: usize, packing: Move) -> Self {
        Self { peer, shared: None, packing }
    }
}

impl Moves {
    pub fn try_clone(&self) -> Result<Self> {
        let legs = [copy_of(&self.legs[OUT])?, copy_of(&self.legs[IN])?];
        Ok(Self { legs, locals: copy_of(&self.locals)?, saves: copy_of(&self.saves)?, ..*self })
    }

    /// Those that read or write the buffers of the parts.
    pub fn all(&self) -> impl Iterator<Item = &Move> {
        self.legs.iter().flatten().map(|leg| &leg.packing).chain(&self.locals)
    }

    /// In the same order.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Move> {
        self.legs.iter_mut().flatten().map(|leg| &mut leg.packing).chain(&mut self.locals)
    }

    pub fn saved_bytes(&self) -> impl Iterator<Item = usize> {
        self.saves.iter().map(|save| save.count as usize * save.size)
    }
}
