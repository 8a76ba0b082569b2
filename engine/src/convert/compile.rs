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
}

impl Conversion {
    #[inline]
    pub fn new(src: &Datatype, dst: &Datatype, simd: Simd) -> Result<Conversion, ConvertError> {
        Compiler { simd, delegate: None }.conversion(src, dst)
    }

    /// Asks `delegate` about the parts that are references, and about those that have no steps here.
    ///
    /// # Panics
    /// If it answers with a conversion between other sizes.
    pub fn delegating(
        src: &Datatype,
        dst: &Datatype,
        simd: Simd,
        delegate: Delegate,
    ) -> Result<Conversion, ConvertError> {
        Compiler { simd, delegate: Some(delegate) }.conversion(src, dst)
    }

    /// Like [`Self::new`], but a NaN becomes the integer with the bytes `marker`.
    ///
    /// # Panics
    /// Unless `src` is a float with vector kernels, and `dst` an integer of the marker's size that
    /// the CPU has.
    pub fn marking_nan(src: &Datatype, dst: &Datatype, marker: &[u8], simd: Simd) -> Conversion {
        let steps = Steps::Scalar(Arc::new(Scalar::marking_nan(src, dst, marker, simd)));
        Conversion { src_size: src.size(), dst_size: dst.size(), steps }
    }
}

impl Compiler<'_> {
    #[inline]
    pub fn conversion(self, src: &Datatype, dst: &Datatype) -> Result<Conversion, ConvertError> {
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
        let conversion = self.delegate?(src, dst)?;
        assert_eq!((conversion.src_size, conversion.dst_size), (src.size(), dst.size()));
        Some(conversion)
    }
}
