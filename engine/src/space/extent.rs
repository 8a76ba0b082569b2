//! The shape of an array.

use super::axis::limited_count;
use super::{MAX_RANK, SpaceError, UNLIMITED};
use crate::notation::Dimension;
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtentClass {
    /// No elements.
    Null,
    /// One element and no dimensions.
    Scalar,
    /// An array.
    Simple,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    dims: SmallVec<[u64; 4]>,
    /// Absent when equal to `dims`.
    max_dims: Option<Arc<[u64]>>,
    elements: u64,
    class: ExtentClass,
    /// It was decoded from bytes that give no maximum sizes. HDF5 keeps it so.
    lacks_maximum: bool,
}

impl Extent {
    /// An extent of rank 0. A simple one has no elements: its dimensions are still to come.
    pub const fn without_dims(class: ExtentClass) -> Self {
        let elements = matches!(class, ExtentClass::Scalar) as u64;
        Self { dims: SmallVec::new_const(), max_dims: None, elements, class, lacks_maximum: false }
    }

    /// An array, or a scalar if `dims` is empty. A maximum may be [`UNLIMITED`].
    #[inline]
    pub fn new(dims: &[u64], max_dims: Option<&[u64]>) -> Result<Self, SpaceError> {
        if dims.len() > MAX_RANK {
            return Err(SpaceError::RankTooHigh(dims.len()));
        }
        let max_dims = max_dims.filter(|&max_dims| max_dims != dims);
        if let Some(max_dims) = max_dims {
            check_maximum(dims, max_dims)?;
        }
        if let Some(index) = dims.iter().position(|&size| size == UNLIMITED) {
            let dimension = Dimension::new(index, dims.len());
            return Err(SpaceError::UnlimitedSize { dimension });
        }
        let product = dims.iter().try_fold(1u64, |product, &size| product.checked_mul(size));
        let elements = limited_count(product.or_else(|| dims.contains(&0).then_some(0)))?;
        let class = if dims.is_empty() { ExtentClass::Scalar } else { ExtentClass::Simple };
        let (dims, max_dims) = (SmallVec::from_slice(dims), max_dims.map(Arc::from));
        Ok(Self { dims, max_dims, elements, class, lacks_maximum: false })
    }

    /// An array that cannot grow, and whose encoding says nothing of that.
    pub(super) fn without_maximum(dims: &[u64]) -> Result<Self, SpaceError> {
        Ok(Self { lacks_maximum: !dims.is_empty(), ..Self::new(dims, None)? })
    }

    pub(super) fn lacks_maximum(&self) -> bool {
        self.lacks_maximum
    }

    /// Whether it is simple, and still to get its dimensions.
    #[inline]
    pub fn is_unset(&self) -> bool {
        self.class == ExtentClass::Simple && self.dims.is_empty()
    }

    #[inline]
    pub fn class(&self) -> ExtentClass {
        self.class
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    #[inline]
    pub fn dims(&self) -> &[u64] {
        &self.dims
    }

    pub fn max_dims(&self) -> &[u64] {
        self.max_dims.as_deref().unwrap_or(&self.dims)
    }

    #[inline]
    pub fn elements(&self) -> u64 {
        self.elements
    }
}

fn check_maximum(dims: &[u64], max_dims: &[u64]) -> Result<(), SpaceError> {
    if max_dims.len() != dims.len() {
        return Err(SpaceError::RankMismatch { given: max_dims.len(), rank: dims.len() });
    }
    for (index, (&size, &maximum)) in dims.iter().zip(max_dims).enumerate() {
        if size > maximum {
            let dimension = Dimension::new(index, dims.len());
            return Err(SpaceError::AboveMaximum { dimension, size, maximum });
        }
    }
    Ok(())
}
