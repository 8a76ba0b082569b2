//! Evenly spaced blocks along one dimension.

use super::{SpaceError, UNLIMITED};
use crate::notation::Dimension;
use smallvec::SmallVec;

/// `count` blocks of `block` coordinates, `stride` apart, from `start` on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    /// The first coordinate.
    pub start: u64,
    /// From the start of one block to that of the next.
    pub stride: u64,
    /// How many blocks there are.
    pub count: u64,
    /// How many coordinates each has.
    pub block: u64,
}

/// The lowest and highest selected coordinate of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub first: u64,
    pub last: u64,
}

/// The bounds of every dimension.
pub type Hull = SmallVec<[Bounds; 4]>;

impl Bounds {
    #[inline]
    pub(super) fn include(&mut self, other: Bounds) {
        self.first = self.first.min(other.first);
        self.last = self.last.max(other.last);
    }
}

/// Widens `hull` until it holds `other`.
#[inline]
pub(super) fn widen(hull: &mut [Bounds], other: &[Bounds]) {
    hull.iter_mut().zip(other).for_each(|(bounds, &other)| bounds.include(other));
}

impl Axis {
    /// One block.
    #[inline]
    pub const fn interval(start: u64, length: u64) -> Self {
        Self { start, stride: length, count: 1, block: length }
    }

    /// `count` single coordinates, `stride` apart.
    #[inline]
    pub const fn strided(start: u64, stride: u64, count: u64) -> Self {
        Self { start, stride, count, block: 1 }
    }

    #[doc(hidden)]
    #[inline]
    pub fn is_unlimited(&self) -> bool {
        self.count == UNLIMITED || self.block == UNLIMITED
    }

    /// One past the last coordinate of a limited axis that is part of a selection.
    #[doc(hidden)]
    #[inline]
    pub fn end(&self) -> u64 {
        self.start + (self.count - 1) * self.stride + self.block
    }

    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        let last = if self.is_unlimited() { UNLIMITED } else { self.end() - 1 };
        Bounds { first: self.start, last }
    }

    /// The same coordinates with blocks that touch joined, and a lone block as its own stride.
    #[inline]
    pub(super) fn simplified(self) -> Self {
        if self.count == 1 || self.stride == self.block {
            Self::interval(self.start, self.count.saturating_mul(self.block))
        } else {
            self
        }
    }

    /// How far `position`, which is not before the start, lies into its period.
    #[inline]
    pub(super) fn phase(&self, position: u64) -> u64 {
        let distance = position - self.start;
        if distance < self.stride { distance } else { distance % self.stride }
    }

    /// Whether a block lies in the stretch from `from` up to `to`, which overlaps the axis's range.
    #[inline]
    pub(super) fn meets(&self, from: u64, to: u64) -> bool {
        let from = from.max(self.start);
        let phase = self.phase(from);
        phase < self.block || to - from > self.stride - phase
    }

    /// How many of the axis's coordinates are below `position`, which is within its range.
    #[inline]
    pub(crate) fn index_of(&self, position: u64) -> u64 {
        let distance = position - self.start;
        if self.count == 1 {
            return distance.min(self.block);
        }
        distance / self.stride * self.block + (distance % self.stride).min(self.block)
    }

    /// The coordinate with this index.
    #[inline]
    pub(crate) fn coordinate(&self, index: u64) -> u64 {
        if self.count == 1 {
            return self.start + index;
        }
        self.start + index / self.block * self.stride + index % self.block
    }

    /// The spaces between the blocks, of which there are at least two.
    pub(super) fn gaps(&self) -> Self {
        let (start, block) = (self.start + self.block, self.stride - self.block);
        Self { start, stride: self.stride, count: self.count - 1, block }
    }

    /// The blocks of a simplified axis that end by the last coordinate, and the part of one more that
    /// an unlimited axis may have room for.
    pub(super) fn to_the_last_coordinate(self) -> (Self, Option<Self>) {
        let room = u64::MAX - self.start;
        if !self.is_unlimited() {
            return (self, None);
        } else if self.block >= room {
            return (Self::interval(self.start, room), None);
        }
        let count = (room - self.block) / self.stride + 1;
        let next = count.checked_mul(self.stride).filter(|&next| next < room);
        let part = next.map(|next| Self::interval(self.start + next, room - next));
        (Self { count, ..self }.simplified(), part)
    }
}

/// Checks a hyperslab as a caller gave it. Returns its number of elements, or [`UNLIMITED`].
#[inline]
pub(super) fn check_hyperslab(axes: &[Axis]) -> Result<u64, SpaceError> {
    let (mut empty, mut unlimited) = (false, 0);
    let (mut elements, mut overflow) = (Some(1u64), None);
    for (index, axis) in axes.iter().enumerate() {
        let dimension = Dimension::new(index, axes.len());
        let &Axis { start, stride, count, block } = axis;
        if stride == 0 {
            return Err(SpaceError::ZeroStride { dimension });
        }
        if count > 1 && stride < block {
            return Err(SpaceError::BlocksOverlap { dimension, block, stride });
        }
        if count == 0 || block == 0 {
            empty = true;
            continue;
        }
        let end = if axis.is_unlimited() {
            unlimited += u32::from(count == UNLIMITED) + u32::from(block == UNLIMITED);
            start.checked_add(1)
        } else {
            elements = elements.and_then(|n| n.checked_mul(count)?.checked_mul(block));
            (count - 1).checked_mul(stride).and_then(|n| n.checked_add(block)?.checked_add(start))
        };
        if end.is_none() {
            overflow = Some(dimension);
        }
    }
    match (overflow, unlimited) {
        _ if empty => Ok(0),
        (Some(dimension), _) => Err(SpaceError::CoordinateOverflow { dimension }),
        (None, 0) => limited_count(elements),
        (None, 1) => Ok(UNLIMITED),
        (None, _) => Err(SpaceError::UnlimitedTwice),
    }
}

/// Refuses a count that overflowed or that would read as [`UNLIMITED`].
#[inline]
pub(super) fn limited_count(count: Option<u64>) -> Result<u64, SpaceError> {
    count.filter(|&count| count != UNLIMITED).ok_or(SpaceError::CountOverflow)
}
