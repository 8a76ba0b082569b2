//! What a transfer does to each element.

use crate::combine::Combiner;
use crate::convert::{Conversion, Hooks};
use crate::kernel::{Simd, Work};

#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    /// The bytes in the source and in the destination.
    pub sizes: (usize, usize),
    /// `None` if the bytes stay as they are.
    pub conversion: Option<&'a Conversion>,
    /// `None` if it replaces the destination's.
    pub combiner: Option<&'a Combiner>,
    pub hooks: &'a Hooks,
    pub simd: Simd,
}

impl Element<'_> {
    #[inline(always)]
    pub fn copied(size: usize, simd: Simd) -> Self {
        Self { sizes: (size, size), conversion: None, combiner: None, hooks: Hooks::none(), simd }
    }

    /// What is done before it is converted.
    pub fn gathered(&self) -> Self {
        Self::copied(self.sizes.0, self.simd)
    }

    /// What is left to do once it has been converted.
    pub fn converted(&self) -> Self {
        Self { combiner: self.combiner, ..Self::copied(self.sizes.1, self.simd) }
    }

    #[inline(always)]
    pub fn is_copied(&self) -> bool {
        self.conversion.is_none() && self.combiner.is_none()
    }

    pub fn takes_two_steps(&self) -> bool {
        self.conversion.is_some() && self.combiner.is_some()
    }

    /// Whether the conversion may fail or call the program, so that the order can be seen.
    #[inline(always)]
    pub fn may_stop(&self) -> bool {
        self.conversion.is_some_and(|conversion| conversion.may_stop(self.hooks))
    }

    /// Whether a walk holds the default floating-point environment throughout.
    #[inline(always)]
    pub fn computes(&self) -> bool {
        !self.is_copied() && !self.may_stop()
    }

    pub fn keeps_destination(&self) -> bool {
        self.conversion.is_some_and(Conversion::keeps_destination)
    }

    pub fn largest(&self) -> usize {
        self.sizes.0.max(self.sizes.1)
    }

    /// `None` unless one kernel does it all.
    #[inline(always)]
    pub fn work(&self) -> Option<Work> {
        match (self.conversion, self.combiner) {
            (None, None) => Some(Work::Copy(self.simd)),
            (Some(conversion), None) => conversion.as_kernel(self.hooks).map(Work::Convert),
            (None, Some(combiner)) => combiner.as_kernel().map(Work::Combine),
            (Some(_), Some(_)) => None,
        }
    }
}
