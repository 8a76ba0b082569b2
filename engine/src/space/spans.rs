//! The tree that describes an irregular hyperslab.

use super::axis::{limited_count, widen};
use super::{Axes, Axis, Bounds, SpaceError};
use crate::memory::{OutOfMemory, vec_for};
use once_cell::race::OnceBox;
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

/// What is selected in the later dimensions; `None` in the last one.
pub(super) type Below = Option<Arc<Spans>>;

/// Evenly spaced blocks of one dimension, with the same selection under every coordinate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// `stride` exceeds `block`, or equals it if `count` is 1.
    pub axis: Axis,
    pub below: Option<Arc<Spans>>,
}

/// One dimension of a hyperslab: at least one span, each ending before the next starts.
///
/// The form is canonical, so equal sets have equal trees. Blocks are as long as they can be, and
/// from left to right each joins the span before it if it fits that span.
#[derive(Debug)]
pub struct Spans {
    pub(super) fingerprint: u64,
    total: Tally,
    /// The spans in the tree, counting a shared subtree at each use.
    pub(super) weight: u64,
    /// The largest `count` of any axis in the tree.
    pub(super) most_blocks: u64,
    hull: SmallVec<[Bounds; 2]>,
    spans: Vec<Span>,
    /// What comes before every [`MARK_SPACING`]th span. Made for the first search.
    marks: OnceBox<Vec<Tally>>,
}

const MARK_SPACING: usize = 8;

impl PartialEq for Spans {
    fn eq(&self, other: &Self) -> bool {
        self.spans == other.spans
    }
}

impl Eq for Spans {}

/// The size of a part of a tree. A block is a box: one block of a span in every dimension.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub elements: u64,
    pub blocks: u64,
}

impl Tally {
    /// It saturates, which only a [`Spans::operand`] may.
    fn plus(self, span: &Span) -> Self {
        let (Axis { count, block, .. }, each) = (span.axis, span.each());
        Self {
            elements: (count * block).saturating_mul(each.elements).saturating_add(self.elements),
            blocks: count.saturating_mul(each.blocks).saturating_add(self.blocks),
        }
    }
}

impl Span {
    /// What lies under one coordinate.
    #[inline]
    pub(crate) fn each(&self) -> Tally {
        self.below.as_ref().map_or(Tally { elements: 1, blocks: 1 }, |below| below.total)
    }
}

/// A hash of the set that canonical `spans` describe.
pub(super) fn fingerprint(spans: &[Span]) -> u64 {
    spans.iter().fold(0, |hash: u64, Span { axis, below }| {
        let word = axis.start
            ^ axis.stride.rotate_left(16)
            ^ axis.count.rotate_left(32)
            ^ axis.block.rotate_left(48)
            ^ below.as_ref().map_or(0, |below| below.fingerprint.rotate_left(7));
        (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

impl Spans {
    /// `spans` are canonical and not empty.
    pub(super) fn new(spans: Vec<Span>, fingerprint: u64) -> Result<Self, SpaceError> {
        let node = Self::of_any_count(spans, fingerprint);
        limited_count(Some(node.count())).map(|_| node)
    }

    fn of_any_count(spans: Vec<Span>, fingerprint: u64) -> Self {
        let (first, last) = (&spans[0], &spans[spans.len() - 1]);
        let mut hull: SmallVec<_> =
            smallvec![Bounds { first: first.axis.start, last: last.axis.end() - 1 }];
        if let Some(below) = &first.below {
            hull.extend_from_slice(&below.hull);
        }
        let (mut weight, mut most_blocks) = (spans.len() as u64, 0);
        let mut total = Tally::default();
        for span @ Span { axis, below } in &spans {
            most_blocks = most_blocks.max(axis.count);
            if let Some(below) = below {
                weight = weight.saturating_add(below.weight);
                most_blocks = most_blocks.max(below.most_blocks);
                widen(&mut hull[1..], &below.hull);
            }
            total = total.plus(span);
        }
        Self { fingerprint, total, weight, most_blocks, hull, spans, marks: OnceBox::new() }
    }

    /// The tree of a limited hyperslab, from simplified axes.
    pub(super) fn regular(axes: &[Axis]) -> Result<Arc<Self>, SpaceError> {
        let mut below = None;
        for &axis in axes.iter().rev() {
            let spans = vec![Span { axis, below }];
            let fingerprint = fingerprint(&spans);
            below = Some(Arc::new(Self::new(spans, fingerprint)?));
        }
        below.ok_or(SpaceError::NoDimensions)
    }

    /// The tree of a hyperslab whose coordinates are checked. One that is unlimited, or has too many
    /// elements to count, can only be an operand whose own elements the operation does not keep.
    pub(super) fn operand(axes: &[Axis]) -> Result<Arc<Self>, SpaceError> {
        let mut below = None;
        for axis in axes.iter().rev() {
            let spans = match axis.simplified().to_the_last_coordinate() {
                (axis, None) => vec![Span { axis, below }],
                (axis, Some(part)) => {
                    vec![Span { axis, below: below.clone() }, Span { axis: part, below }]
                }
            };
            let fingerprint = fingerprint(&spans);
            below = Some(Arc::new(Self::of_any_count(spans, fingerprint)));
        }
        below.ok_or(SpaceError::NoDimensions)
    }

    #[inline]
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The selected elements.
    #[inline]
    pub fn count(&self) -> u64 {
        self.total.elements
    }

    pub(super) fn blocks(&self) -> u64 {
        self.total.blocks
    }

    /// What comes before the span at `index`.
    pub(crate) fn before(&self, index: usize) -> Result<Tally, OutOfMemory> {
        let mark = index / MARK_SPACING;
        let known = if mark == 0 { Tally::default() } else { self.marks()?[mark] };
        Ok(self.spans[mark * MARK_SPACING..index].iter().fold(known, Tally::plus))
    }

    /// The index of the span that holds number `wanted` by `measure`, and what comes before it.
    pub(super) fn find(
        &self,
        wanted: u64,
        measure: impl Fn(&Tally) -> u64,
    ) -> Result<(usize, Tally), OutOfMemory> {
        let mut index = 0;
        if self.spans.len() > MARK_SPACING {
            let passed = self.marks()?.partition_point(|mark| measure(mark) <= wanted);
            index = (passed - 1) * MARK_SPACING;
        }
        let mut before = self.before(index)?;
        while let next = before.plus(&self.spans[index])
            && measure(&next) <= wanted
        {
            (index, before) = (index + 1, next);
        }
        Ok((index, before))
    }

    fn marks(&self) -> Result<&[Tally], OutOfMemory> {
        if let Some(marks) = self.marks.get() {
            return Ok(marks);
        }
        let mut marks = vec_for(self.spans.len().div_ceil(MARK_SPACING))?;
        self.spans.chunks(MARK_SPACING).fold(Tally::default(), |before, spans| {
            marks.push(before);
            spans.iter().fold(before, Tally::plus)
        });
        Ok(self.marks.get_or_init(|| Box::new(marks)))
    }

    /// The bounds of this dimension and of those below it.
    #[inline]
    pub fn hull(&self) -> &[Bounds] {
        &self.hull
    }

    /// False only if no block lies within `ranges`, which are lone blocks of the first dimensions.
    pub(super) fn may_reach(&self, ranges: &[Axis]) -> bool {
        let Some((range, later)) = ranges.split_first() else { return true };
        let first = self.spans.partition_point(|span| span.axis.end() <= range.start);
        let near = self.spans[first..].iter().take_while(|span| span.axis.start < range.end());
        let mut within = near.filter(|span| span.axis.meets(range.start, range.end()));
        match (within.next(), within.next()) {
            (Some(Span { below: Some(below), .. }), None) => below.may_reach(later),
            (first, _) => first.is_some(),
        }
    }

    /// The axes, if every dimension is one span.
    pub(super) fn as_regular(&self) -> Option<Axes> {
        let (mut axes, mut next) = (Axes::new(), Some(self));
        while let Some(node) = next {
            let [span] = node.spans() else { return None };
            axes.push(span.axis);
            next = span.below.as_deref();
        }
        Some(axes)
    }
}
