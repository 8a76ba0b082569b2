//! Transfers that outlive the call that made them.

use super::element::Element;
use super::end::End;
use super::schedule::{Schedule, Tables};
use super::{Moved, PlanError, Sides, Transfer};
use crate::combine::Combiner;
use crate::convert::{Conversion, Hooks};
use crate::kernel::Simd;
use crate::layout::Layout;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A transfer that owns its parts and its schedule, so later changes to the dataspaces and types do
/// not affect it. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Plan(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    sides: [Option<Layout>; 2],
    sizes: (usize, usize),
    conversion: Option<Conversion>,
    combiner: Option<Combiner>,
    hooks: Hooks,
    simd: Simd,
    schedule: Schedule,
    /// The plan that this one places in other arrays.
    original: Option<Plan>,
    /// The [`arrangement`] in which the sides were last found to share no byte, here or in a plan
    /// that places this one. Finding that out may take as long as moving all the pieces.
    apart: AtomicU64,
}

impl From<Transfer<'_>> for Plan {
    fn from(transfer: Transfer) -> Self {
        Self::new(transfer, None)
    }
}

impl Plan {
    fn new(transfer: Transfer, original: Option<Plan>) -> Self {
        let Element { sizes, conversion, combiner, hooks, simd } = transfer.element;
        let (sides, mut schedule) =
            ([transfer.src.cloned(), transfer.dst.cloned()], Schedule::default());
        let (conversion, combiner, hooks) = (conversion.cloned(), combiner.cloned(), hooks.clone());
        transfer.fill(&mut schedule, Tables::Always);
        Self(Arc::new(Parts {
            sides,
            sizes,
            conversion,
            combiner,
            hooks,
            simd,
            schedule,
            original,
            apart: AtomicU64::new(0),
        }))
    }

    /// The same plan in other arrays.
    ///
    /// # Safety
    /// `sides` are its own, after any [`Layout::moved`] and [`Layout::placed`].
    pub unsafe fn placed(&self, sides: Sides) -> Result<Self, PlanError> {
        Ok(Self::new(self.transfer().between(sides)?, Some(self.original().clone())))
    }

    fn original(&self) -> &Self {
        self.0.original.as_ref().unwrap_or(self)
    }

    #[inline(always)]
    pub fn transfer(&self) -> Transfer<'_> {
        let Parts { sides: [ref src, ref dst], sizes, ref hooks, simd, ref schedule, .. } = *self.0;
        let (conversion, combiner) = (self.0.conversion.as_ref(), self.0.combiner.as_ref());
        let (element, count) =
            (Element { sizes, conversion, combiner, hooks, simd }, schedule.count);
        Transfer { src: src.as_ref(), dst: dst.as_ref(), count, element, schedule: Some(schedule) }
    }

    /// [`Transfer::run_piece`], which remembers that two selections do not overlap.
    ///
    /// # Safety
    /// As for that.
    #[inline(always)]
    pub unsafe fn run_piece(&self, src: *const u8, dst: *mut u8, first: u64, count: u64) -> Moved {
        let transfer = self.transfer();
        let (from, to) = &transfer.ends(src, dst, 0);
        let is_part = from.layout.is_some() && to.layout.is_some() && count < transfer.count;
        // SAFETY: the same contract, and the check has found the sides apart.
        unsafe {
            if is_part && count > 0 && !from.lies_apart_from(to, &(0..transfer.count)) {
                self.check_apart(from, to)?;
                return transfer.run_apart((src, dst), first..first + count, true);
            }
            transfer.run_piece(src, dst, first, count)
        }
    }

    #[inline(never)]
    fn check_apart(&self, from: &End, to: &End) -> Moved {
        let (apart, now) = (&self.original().0.apart, arrangement(from, to));
        if apart.load(Relaxed) != now {
            if from.overlaps(to, &(0..self.0.schedule.count))? {
                return Err(PlanError::PiecesOverlap);
            }
            apart.store(now, Relaxed);
        }
        Ok(())
    }
}

/// A digest, never 0, of all that decides whether a plan's two selections overlap.
fn arrangement(from: &End, to: &End) -> u64 {
    let mut digest = DefaultHasher::new();
    from.offset_of(to.base).hash(&mut digest);
    for layout in [from.layout, to.layout].into_iter().flatten() {
        let nest = layout.placement().map(|placement| &placement.nest);
        (layout.bounds(), nest.map(|nest| (nest.src, &nest.steps))).hash(&mut digest);
    }
    digest.finish().max(1)
}
