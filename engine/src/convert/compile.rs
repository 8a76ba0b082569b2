//! Finds the steps for a pair of types, or why there are none.

#![forbid(unsafe_code)]

use super::scalar::Scalar;
use super::{Conversion, ConvertError, Steps, composite};
use crate::datatype::{Class, Datatype, Reference};
use crate::kernel::Simd;
use crate::kernel::number::NumberKernel;
use std::sync::Arc;

/// Gives another library's conversion of a pair of types, if it has one.
pub type Delegate<'a> = &'a dyn Fn(&Datatype, &Datatype) -> Option<Conversion>;

#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub simd: Simd,
    pub delegate: Option<Delegate<'a>>,
    pub first: Option<Delegate<'a>>,
}

impl Conversion {
    #[inline]
    pub fn new(src: &Datatype, dst: &Datatype, simd: Simd) -> Result<Conversion, ConvertError> {
        Compiler { simd, delegate: None, first: None }.conversion(src, dst)
    }

    /// Asks `first` about the types and then about each pair of their parts, unless the two are equal
    /// and hold no pointers. Its answer wins. Asks `delegate` about the other parts that are
    /// references, and about those that have no steps here.
    ///
    /// # Panics
    /// If either answers with a conversion between other sizes.
    pub fn asking_first(
        src: &Datatype,
        dst: &Datatype,
        simd: Simd,
        first: Delegate,
        delegate: Option<Delegate>,
    ) -> Result<Conversion, ConvertError> {
        Compiler { simd, delegate, first: Some(first) }.conversion(src, dst)
    }

    /// Like [`Self::new`], but what a NaN becomes also has the bits of `marker` set.
    ///
    /// # Panics
    /// Unless both are [`crate::datatype::Packed`], `src` is a float, and `dst` has the marker's size.
    pub fn marking_nan(src: &Datatype, dst: &Datatype, marker: &[u8], simd: Simd) -> Conversion {
        let steps = Steps::Scalar(Arc::new(Scalar::marking_nan(src, dst, marker, simd)));
        Conversion { src_size: src.size(), dst_size: dst.size(), steps }
    }
}

impl Compiler<'_> {
    #[inline]
    pub fn conversion(self, src: &Datatype, dst: &Datatype) -> Result<Conversion, ConvertError> {
        self.preferred(src, dst).map_or_else(|| self.own(src, dst), Ok)
    }

    #[inline]
    pub fn preferred(self, src: &Datatype, dst: &Datatype) -> Option<Conversion> {
        answer(self.first.filter(|_| src.holds_pointers() || src != dst)?, src, dst)
    }

    #[inline]
    pub fn own(self, src: &Datatype, dst: &Datatype) -> Result<Conversion, ConvertError> {
        let steps = match (src.machine(), dst.machine()) {
            (Some(from), Some(to)) if from == to => Steps::Copy,
            (Some(from), Some(to)) => Steps::Number(NumberKernel::new(from, to, self.simd)),
            _ if !src.holds_pointers() && src == dst => Steps::Copy,
            _ => return self.of_other_types(src, dst),
        };
        Ok(Conversion { src_size: src.size(), dst_size: dst.size(), steps })
    }

    fn of_other_types(self, src: &Datatype, dst: &Datatype) -> Result<Conversion, ConvertError> {
        let own = match (src.class(), dst.class()) {
            // Only the library that made a reference can give a copy what it owns.
            (Class::Reference(Reference::Any), Class::Reference(Reference::Any)) => {
                return Ok(self.delegated(src, dst).unwrap_or(Conversion::copy(src.size())));
            }
            _ if composite::applies(src, dst) => composite::compile(src, dst, self),
            (from, to) => match Scalar::new(src, dst, self.simd) {
                Some(scalar) => {
                    let steps = Steps::Scalar(Arc::new(scalar));
                    Ok(Conversion { src_size: src.size(), dst_size: dst.size(), steps })
                }
                None => Err(ConvertError::Unsupported { src: from.kind(), dst: to.kind() }),
            },
        };
        match own {
            Err(refusal @ (ConvertError::Unsupported { .. } | ConvertError::Utf8ToAscii)) => {
                self.delegated(src, dst).ok_or(refusal)
            }
            outcome => outcome,
        }
    }

    fn delegated(self, src: &Datatype, dst: &Datatype) -> Option<Conversion> {
        answer(self.delegate?, src, dst)
    }
}

fn answer(delegate: Delegate, src: &Datatype, dst: &Datatype) -> Option<Conversion> {
    let conversion = delegate(src, dst)?;
    assert_eq!((conversion.src_size, conversion.dst_size), (src.size(), dst.size()));
    Some(conversion)
}
