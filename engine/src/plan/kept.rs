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
    src: Option<Layout>,
    dst: Option<Layout>,
    count: u64,
    sizes: (usize, usize),
    conversion: Option<Conversion>,
    combiner: Option<Combiner>,
    hooks: Hooks,
    simd: Simd,
    schedule: Option<Schedule>,
}

impl From<Transfer<'_>> for Plan {
    fn from(transfer: Transfer) -> Self {
        let Transfer { src, dst, count, element, .. } = transfer;
        let Element { sizes, conversion, combiner, hooks, simd } = element;
        let (src, dst, conversion, combiner) =
            (src.cloned(), dst.cloned(), conversion.cloned(), combiner.cloned());
        let (hooks, schedule) = (hooks.clone(), transfer.make_schedule(Tables::Always));
        Self(Arc::new(Parts {
            src,
            dst,
            count,
            sizes,
            conversion,
            combiner,
            hooks,
            simd,
            schedule,
        }))
    }
}

impl Plan {
    #[inline(always)]
    pub fn transfer(&self) -> Transfer<'_> {
        let Parts { ref src, ref dst, count, sizes, ref hooks, simd, .. } = *self.0;
        let (conversion, combiner) = (self.0.conversion.as_ref(), self.0.combiner.as_ref());
        let element = Element { sizes, conversion, combiner, hooks, simd };
        Transfer {
            src: src.as_ref(),
            dst: dst.as_ref(),
            count,
            element,
            schedule: self.0.schedule.as_ref(),
        }
    }
}
