//! Transfers that outlive the call that made them.

use super::Transfer;
use super::element::Element;
use super::schedule::{Schedule, Tables};
use crate::combine::Combiner;
use crate::convert::{Conversion, Hooks};
use crate::kernel::Simd;
use crate::layout::Layout;
use std::sync::Arc;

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
}

impl From<Transfer<'_>> for Plan {
    fn from(transfer: Transfer) -> Self {
        let Element { sizes, conversion, combiner, hooks, simd } = transfer.element;
        let (sides, mut schedule) =
            ([transfer.src.cloned(), transfer.dst.cloned()], Schedule::default());
        let (conversion, combiner, hooks) = (conversion.cloned(), combiner.cloned(), hooks.clone());
        transfer.fill(&mut schedule, Tables::Always);
        Self(Arc::new(Parts { sides, sizes, conversion, combiner, hooks, simd, schedule }))
    }
}

impl Plan {
    #[inline(always)]
    pub fn transfer(&self) -> Transfer<'_> {
        let Parts { sides: [ref src, ref dst], sizes, ref hooks, simd, ref schedule, .. } = *self.0;
        let (conversion, combiner) = (self.0.conversion.as_ref(), self.0.combiner.as_ref());
        let (element, count) =
            (Element { sizes, conversion, combiner, hooks, simd }, schedule.count);
        Transfer { src: src.as_ref(), dst: dst.as_ref(), count, element, schedule: Some(schedule) }
    }
}
