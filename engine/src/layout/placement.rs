//! Puts a layout into an array that has strides of its own.

use super::nest::Steps;
use super::node::Node;
use super::overlap::{InMemory, overlap};
use super::{Layout, Loop, Nest};
use crate::kernel::Step;
use crate::memory::{OutOfMemory, vec_for};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::convert::Infallible;
use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;

/// An array in memory. Its elements, in row-major order, stand for those of a dataspace, which
/// may have another shape. It is of no use to a transfer whose elements have another `size`.
#[derive(Clone, Copy, Debug)]
pub struct Strides<'a> {
    pub dims: &'a [u64],
    /// The bytes from an element to the next along each dimension. `None` for a packed array.
    pub strides: Option<&'a [i64]>,
    pub size: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum StrideError {
    #[error("the array has {has} elements, too few for the {needs} of its dataspace")]
    TooSmall { has: u64, needs: u64 },
    #[error("the array's elements have {told} bytes, but its type's have {size}")]
    ElementSize { told: usize, size: usize },
    #[error("the array's dimensions and strides overflow: the limit is {} bytes", isize::MAX / 2)]
    TooLarge,
    #[error("the strides make two elements of the destination overlap")]
    Overlapping,
    #[error("the array has {dims} dimensions but {strides} strides")]
    Rank { dims: usize, strides: usize },
    #[error("the plan has strides of its own on this side")]
    Placed,
}

/// Where the elements lie, if not at the layout's own offsets.
#[derive(Debug)]
pub(crate) struct Placement {
    pub nest: Nest,
    /// The loops of the whole array.
    array: Steps,
    /// The nest holds the selected elements alone. If not, it holds the whole array, and the
    /// layout's offsets are positions in it.
    pub is_selection: bool,
    pub bytes: Range<isize>,
    /// For each of the array's loops, what divides by its count in one multiplication. Empty if the
    /// array has too many elements for that, or the nest is the selection.
    reciprocals: SmallVec<[u64; 4]>,
}

impl Strides<'_> {
    /// How many elements the array has.
    pub fn elements(&self) -> Result<u64, StrideError> {
        if self.dims.contains(&0) {
            return Ok(0);
        }
        let elements = self.dims.iter().try_fold(1u64, |product, &dim| product.checked_mul(dim));
        elements.ok_or(StrideError::TooLarge)
    }

    /// The nest of an array that is not empty.
    fn nest(&self, strides: &[i64]) -> Result<Nest, StrideError> {
        let loops = self.dims.iter().zip(strides).rev();
        let span = loops.clone().fold(self.size as u128, |span, (&dim, stride)| {
            span.saturating_add(u128::from(dim - 1) * u128::from(stride.unsigned_abs()))
        });
        if span.max(u128::from(self.elements()?) * self.size as u128) > isize::MAX as u128 / 2 {
            return Err(StrideError::TooLarge);
        }
        let loops = loops.map(|(&dim, &stride)| (dim as usize, stride as isize));
        Ok(Nest::to_packed(0, loops, self.size))
    }
}

impl Layout {
    /// All of an array of this shape, before it is placed.
    pub fn whole(array: &Strides) -> Result<Layout, StrideError> {
        let elements = array.elements()?;
        Ok(Layout::new(0, Node::run(elements), array.dims.into(), elements))
    }

    /// The same selection within `array`, for a transfer that reads it or, if `is_written`, writes
    /// it. The result is only for transfers.
    pub fn placed(&self, array: &Strides, is_written: bool) -> Result<Layout, StrideError> {
        if self.placement.is_some() {
            return Err(StrideError::Placed);
        }
        let (has, needs) = (array.elements()?, self.array_elements);
        if has < needs {
            return Err(StrideError::TooSmall { has, needs });
        }
        let Some(strides) = array.strides.filter(|_| has > 0) else { return Ok(self.clone()) };
        if strides.len() != array.dims.len() {
            return Err(StrideError::Rank { dims: array.dims.len(), strides: strides.len() });
        }
        let (whole, size) = (array.nest(strides)?, array.size);
        if is_written && whole.overlaps_itself(size) {
            return Err(StrideError::Overlapping);
        }
        if self.count() == 0 || whole.steps.iter().all(|step| step.src == step.dst) {
            return Ok(self.clone());
        }
        let is_whole = self.count() == has && self.is_one_run();
        let regular = self.root.as_loops().filter(|_| !is_whole);
        let selected = regular.and_then(|loops| within(&whole.steps, [self.origin], loops, size));
        let (is_selection, array) = (is_whole || selected.is_some(), whole.steps.clone());
        let counts = array.iter().filter(|_| !is_selection && u32::try_from(has).is_ok());
        let reciprocals = counts.map(|step| u64::MAX / step.count as u64 + 1).collect();
        let nest = selected.unwrap_or(whole);
        let placement =
            Placement { bytes: nest.bounds(size), nest, array, is_selection, reciprocals };
        Ok(Layout { placement: Some(Arc::new(placement)), ..self.clone() })
    }

    /// The outer loops in bytes, towards a packed buffer, if they move each element alike.
    pub(crate) fn repetition_in_bytes(&self, size: usize, packed_size: usize) -> Option<Nest> {
        let (loops, each) = self.repetition();
        let turn = each as usize * packed_size;
        let Some(placement) = self.placement().filter(|_| !self.root.loops.is_empty()) else {
            let bytes =
                |turns: &Loop| (turns.count as usize, turns.stride as isize * size as isize);
            return Some(Nest::to_packed(0, loops.iter().map(bytes), turn));
        };
        let mut firsts = vec_for(each as usize).ok()?;
        let Ok(()) = self.each_run::<Infallible>(0..each, |offset, len| {
            firsts.extend(offset..offset + len);
            Ok(())
        });
        Some(Nest { src: 0, ..within(&placement.array, firsts, loops.iter().copied(), turn)? })
    }
}

impl Placement {
    /// The offset of the array's element at `position`, and the rest of its innermost loop.
    #[inline(always)]
    pub fn locate(&self, mut position: u64) -> (isize, Step) {
        let (mut offset, mut row) = (0, self.array[0]);
        let (outermost, inside) = self.array.split_last().expect("it has a first loop");
        for (depth, step) in inside.iter().enumerate() {
            let rest = match self.reciprocals.get(depth) {
                Some(&reciprocal) => ((u128::from(position) * u128::from(reciprocal)) >> 64) as u64,
                None => position / step.count as u64,
            };
            let turn = (position - rest * step.count as u64) as usize;
            row.count -= if depth == 0 { turn } else { 0 };
            (offset, position) = (offset + turn as isize * step.src, rest);
        }
        (offset + position as isize * outermost.src, row)
    }
}

/// `loops` as a nest in `array` from the last of `firsts`, if from each of those positions they move
/// along the array's dimensions, and never run off the end of one into the next.
fn within(
    array: &[Step],
    firsts: impl IntoIterator<Item = u64>,
    loops: impl Iterator<Item = Loop>,
    size: usize,
) -> Option<Nest> {
    let turns_of = |mut elements: u64| {
        array.iter().map(move |step| {
            let rest = elements / step.count as u64;
            std::mem::replace(&mut elements, rest) % step.count as u64
        })
    };
    let bytes_of = |elements| {
        turns_of(elements).zip(array).map(|(turns, step)| turns as isize * step.src).sum()
    };
    let (mut highest, mut start) = (SmallVec::<[u64; 4]>::from_elem(0, array.len()), 0);
    for first in firsts {
        zip(&mut highest, turns_of(first)).for_each(|(most, turn)| *most = turn.max(*most));
        start = bytes_of(first);
    }
    let mut found = SmallVec::<[(usize, isize); 4]>::new();
    let mut add = |count: u64, stride: u64| {
        zip(&mut highest, turns_of(stride)).for_each(|(most, turns)| *most += turns * (count - 1));
        found.push((count as usize, bytes_of(stride)));
        highest.iter().zip(array).all(|(&highest, step)| highest < step.count as u64).then_some(())
    };
    for Loop { mut count, mut stride } in loops {
        // A loop that was fused over several dimensions is cut where each of them ends.
        let mut block = 1;
        for step in array {
            block *= step.count as u64;
            let turns = block / stride;
            if 1 < turns && turns < count && turns * stride == block && count % turns == 0 {
                add(turns, stride)?;
                (count, stride) = (count / turns, block);
            }
        }
        add(count, stride)?;
    }
    Some(Nest::to_packed(start, found, size))
}

/// [`overlap`] for layouts that may have strides. It is exact, except where a selection is not one
/// nest of its array and the other side is another array: then all of its array counts.
pub(crate) fn placed_overlap<'a>(a: InMemory<'a>, b: InMemory<'a>) -> Result<bool, OutOfMemory> {
    fn bytes((layout, address, size): InMemory) -> (Cow<Layout>, usize, usize) {
        match &layout.placement {
            None => (Cow::Borrowed(layout), address, size),
            Some(placement) => {
                let lowest = address.wrapping_add_signed(placement.bytes.start);
                (Cow::Owned(placement.nest.footprint(size)), lowest, 1)
            }
        }
    }
    let array = |side: InMemory<'a>| side.0.placement().map(|placement| &placement.array);
    if a.2 == b.2 && array(a) == array(b) {
        // Within one array, which is written and so has distinct elements, positions are enough.
        if a.1 == b.1 {
            return overlap(a, b);
        }
        // Two fields of one array have the same loops, and those are compared at once.
        if let Some(steps) = array(a) {
            let whole = Nest { steps: steps.clone(), ..Nest::default() }.footprint(a.2);
            if !overlap((&whole, a.1, 1), (&whole, b.1, 1))? {
                return Ok(false);
            }
        }
    }
    let (a, b) = (bytes(a), bytes(b));
    overlap((&a.0, a.1, a.2), (&b.0, b.1, b.2))
}
