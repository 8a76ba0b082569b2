//! Transfers that outlive the call that made them.

use super::Transfer;
use crate::combine::Combiner;
use crate::convert::{Conversion, Hooks};
use crate::kernel::Simd;
use crate::layout::Layout;

/// A transfer that owns its parts, so later changes to the dataspaces and types do not affect it.
#[derive(Clone, Debug)]
pub struct Plan {
    src: Option<Layout>,
    dst: Option<Layout>,
    count: u64,
    conversion: Conversion,
    combiner: Option<Combiner>,
    hooks: Hooks,
    simd: Simd,
}

impl From<Transfer<'_>> for Plan {
    fn from(transfer: Transfer) -> Self {
        let Transfer { src, dst, count, hooks, simd, .. } = transfer;
        let (conversion, hooks) = (transfer.conversion().into_owned(), hooks.clone());
        let combiner = transfer.combiner.cloned();
        Self { src: src.cloned(), dst: dst.cloned(), count, conversion, combiner, hooks, simd }
    }
}

impl Plan {
    #[inline(always)]
    pub fn transfer(&self) -> Transfer<'_> {
        let Self { src, dst, count, conversion, combiner, hooks, simd } = self;
        Transfer {
            src: src.as_ref(),
            dst: dst.as_ref(),
            count: *count,
            src_size: conversion.src_size(),
            dst_size: conversion.dst_size(),
            conversion: Some(conversion).filter(|steps| !steps.is_copy()),
            combiner: combiner.as_ref(),
            hooks,
            simd: *simd,
        }
    }
}
