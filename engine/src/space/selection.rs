//! A settled selection in its extent.

use super::{Axis, Bounds, Extent, Hull, MAX_RANK, SpaceError, Spans, UNLIMITED};
use crate::notation::Dimension;
use smallvec::SmallVec;
use std::sync::Arc;

/// A regular hyperslab.
pub type Axes = SmallVec<[Axis; 4]>;

/// Which elements are selected. The last three kinds are never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    None,
    All,
    /// Each point's coordinates, in the order given.
    Points(Arc<Vec<u64>>),
    /// In each axis `stride` exceeds `block`, or equals it if `count` is 1.
    Regular(Axes),
    Irregular(Arc<Spans>),
}

/// What is known of a selection without settling it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionKind {
    None,
    All,
    Points,
    Hyperslab,
}

/// A dataspace as it was at one moment. Clones share their points and spans.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) extent: Extent,
    pub(super) selection: Selection,
    pub(super) count: u64,
    pub(super) offset: Option<Arc<[i64]>>,
    /// Present exactly when points are selected.
    pub(super) point_hull: Option<Arc<Hull>>,
}

impl Snapshot {
    #[inline]
    pub fn extent(&self) -> &Extent {
        &self.extent
    }

    #[inline]
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// What is added to each selected coordinate, unless all are selected.
    #[inline]
    pub fn offset(&self) -> &[i64] {
        static NO_OFFSET: [i64; MAX_RANK] = [0; MAX_RANK];
        self.offset.as_deref().unwrap_or(&NO_OFFSET[..self.extent.rank()])
    }

    /// The selected elements, or [`UNLIMITED`].
    #[inline]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Refuses a selection that is unlimited or, with its offset, leaves the extent.
    #[inline]
    pub fn check_within_extent(&self) -> Result<(), SpaceError> {
        match &self.selection {
            Selection::None | Selection::All => Ok(()),
            _ if self.count == UNLIMITED => Err(SpaceError::Unlimited),
            Selection::Regular(axes) => self.check_hull(axes.iter().map(Axis::bounds)),
            _ => self.check_hull(self.hull()?.into_iter()),
        }
    }

    /// The same selection, once the first dimension has grown as far as it reaches.
    pub fn with_enough_rows(&self) -> Result<Self, SpaceError> {
        if self.count == UNLIMITED {
            return Err(SpaceError::Unlimited);
        }
        let mut dims = SmallVec::<[u64; 4]>::from_slice(self.extent.dims());
        if self.count > 0
            && let (Some(rows), Some(selected)) = (dims.first_mut(), self.bounds()?.first())
            && selected.last >= *rows
        {
            *rows = selected.last.checked_add(1).ok_or(SpaceError::CountOverflow)?;
            return Ok(Self { extent: Extent::new(&dims, None)?, ..self.clone() });
        }
        Ok(self.clone())
    }

    /// The box around the selection, with its offset. An unlimited axis ends at [`UNLIMITED`].
    pub fn bounds(&self) -> Result<Hull, SpaceError> {
        let hull = self.hull()?;
        if matches!(self.selection, Selection::All) { Ok(hull) } else { self.moved(hull) }
    }

    /// The box around the selection, without its offset.
    pub(super) fn hull(&self) -> Result<Hull, SpaceError> {
        let whole = |&size| Bounds { first: 0, last: u64::wrapping_sub(size, 1) };
        match (&self.selection, &self.point_hull) {
            (Selection::All, _) => Ok(self.extent.dims().iter().map(whole).collect()),
            (Selection::Regular(axes), _) => Ok(axes.iter().map(Axis::bounds).collect()),
            (Selection::Irregular(tree), _) => Ok(Hull::from_slice(tree.hull())),
            (_, Some(hull)) => Ok(Hull::from_slice(hull)),
            (_, None) => Err(SpaceError::NothingSelected),
        }
    }

    /// The axes of a regular hyperslab, or of everything.
    pub(crate) fn axes(&self) -> Option<Axes> {
        match &self.selection {
            Selection::Regular(axes) => Some(axes.clone()),
            Selection::All => {
                Some(self.extent.dims().iter().map(|&size| Axis::interval(0, size)).collect())
            }
            _ => None,
        }
    }

    /// The tree of a selection that is limited, not empty and not a list of points.
    pub(crate) fn tree(&self) -> Result<Arc<Spans>, SpaceError> {
        match &self.selection {
            _ if self.count == UNLIMITED => Err(SpaceError::Unlimited),
            Selection::Irregular(tree) => Ok(tree.clone()),
            _ => Spans::regular(&self.axes().ok_or(SpaceError::NotHyperslab)?),
        }
    }

    /// The offset as it acts: selecting all is not moved by it.
    pub(super) fn acting_offset(&self) -> impl Iterator<Item = i128> {
        let acts = !matches!(self.selection, Selection::All);
        self.offset().iter().map(move |&by| if acts { by.into() } else { 0 })
    }

    pub(super) fn moved(&self, mut hull: Hull) -> Result<Hull, SpaceError> {
        for (index, (bounds, &offset)) in hull.iter_mut().zip(self.offset()).enumerate() {
            let dimension = Dimension::new(index, self.extent.rank());
            if self.count == UNLIMITED && bounds.last == UNLIMITED {
                let start = Bounds { last: bounds.first, ..*bounds };
                bounds.first = shifted(dimension, start, offset)?.first;
            } else {
                *bounds = shifted(dimension, *bounds, offset)?;
            }
        }
        Ok(hull)
    }

    #[inline]
    pub(super) fn check_hull(&self, hull: impl Iterator<Item = Bounds>) -> Result<(), SpaceError> {
        let frame = self.offset().iter().zip(self.extent.dims());
        for (index, (bounds, (&offset, &size))) in hull.zip(frame).enumerate() {
            let dimension = Dimension::new(index, self.extent.rank());
            let last = shifted(dimension, bounds, offset)?.last;
            if last >= size {
                return Err(SpaceError::PastExtent { dimension, last, size });
            }
        }
        Ok(())
    }
}

#[inline]
fn shifted(dimension: Dimension, bounds: Bounds, offset: i64) -> Result<Bounds, SpaceError> {
    match (bounds.first.checked_add_signed(offset), bounds.last.checked_add_signed(offset)) {
        (Some(first), Some(last)) => Ok(Bounds { first, last }),
        _ if offset < 0 => Err(SpaceError::BeforeOrigin { dimension, first: bounds.first, offset }),
        _ => Err(SpaceError::CoordinateOverflow { dimension }),
    }
}
