//! Puts a layout into an array that has strides of its own.

use super::lockstep::counts_and_strides;
use super::nest::Steps;
use super::node::Node;
use super::{Layout, Nest, overlap};
use crate::kernel::copy::Step;
use crate::memory::OutOfMemory;
use smallvec::SmallVec;
use std::borrow::Cow;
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
        Ok(Nest::new(0, loops.map(|(&dim, &stride)| (dim as usize, stride as isize)), self.size))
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
        if self.is_placed {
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
        let selected = self.selected_in(&whole, size);
        if let Some(plain) = selected.as_ref().and_then(|nest| as_plain(nest, size)) {
            return Ok(Layout { is_placed: true, ..plain });
        }
        let (is_selection, array) = (selected.is_some(), whole.steps.clone());
        let nest = selected.unwrap_or(whole);
        let placement = Placement { bytes: nest.bounds(size), nest, array, is_selection };
        Ok(Layout { placement: Some(Arc::new(placement)), is_placed: true, ..self.clone() })
    }

    /// The selected elements as one nest, if each loop moves along the array's dimensions and
    /// never runs off the end of one into the next.
    fn selected_in(&self, array: &Nest, size: usize) -> Option<Nest> {
        let mut highest: SmallVec<[u64; 4]> = array.steps.iter().map(|_| 0).collect();
        // The bytes of a move by `elements`, which is made `times` times.
        let mut bytes_of = |mut elements: u64, times: u64| {
            let mut bytes = 0;
            for (step, highest) in array.steps.iter().zip(&mut highest) {
                let turns = elements % step.count as u64;
                elements /= step.count as u64;
                *highest += turns * times;
                bytes += turns as isize * step.src;
                (*highest < step.count as u64).then_some(())?;
            }
            Some(bytes)
        };
        let start = bytes_of(self.origin, 1)?;
        let mut loops = SmallVec::<[(usize, isize); 4]>::new();
        for (mut count, mut stride) in counts_and_strides(&self.root)? {
            // A loop that was fused over several dimensions is cut where each of them ends.
            let mut block = 1;
            for step in &array.steps {
                block *= step.count as u64;
                let turns = block / stride;
                if 1 < turns && turns < count && turns * stride == block && count % turns == 0 {
                    loops.push((turns as usize, bytes_of(stride, turns - 1)?));
                    (count, stride) = (count / turns, block);
                }
            }
            loops.push((count as usize, bytes_of(stride, count - 1)?));
        }
        Some(Nest::new(start, loops, size))
    }

    /// Visits whole nests that hold `count` elements of a layout with a `placement`, from the
    /// `first`. Their destination offsets count from that element.
    pub(crate) fn each_nest<E>(
        &self,
        Placement { nest, is_selection, .. }: &Placement,
        elements: Range<u64>,
        size: usize,
        mut visit: impl FnMut(Nest) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut parts = |first: u64, count: u64, before: u64| {
            let shift = (before as isize - first as isize) * size as isize;
            nest.each_part(first, count, |part| visit(Nest { dst: part.dst + shift, ..part }))
        };
        let (first, count) = (elements.start, elements.end - elements.start);
        if *is_selection {
            return parts(first, count, 0);
        }
        self.walk(first, count, |at, batch| {
            batch.each_run(at, |at, len| parts(at.array, len, at.partner))
        })
    }
}

/// The nest as a layout of elements, which the faster routes take, if it rises as a hyperslab does.
fn as_plain(nest: &Nest, size: usize) -> Option<Layout> {
    let elements = |bytes: isize| {
        u64::try_from(bytes).ok().filter(|bytes| bytes % size as u64 == 0).map(|b| b / size as u64)
    };
    let mut root = Node::run(1);
    for &Step { count, src, .. } in &nest.steps {
        root.repeat(count as u64, elements(src).filter(|&stride| stride >= root.reach())?);
    }
    Some(Layout::within(elements(nest.src)?, root))
}

/// [`overlap`] for layouts that may have strides. It is exact, except where a selection is not one
/// nest of its array and the other side is another array: then all of its array counts.
pub(crate) fn placed_overlap(
    a: (&Layout, usize, usize),
    b: (&Layout, usize, usize),
) -> Result<bool, OutOfMemory> {
    fn bytes((layout, address, size): (&Layout, usize, usize)) -> (Cow<'_, Layout>, usize, usize) {
        match &layout.placement {
            None => (Cow::Borrowed(layout), address, size),
            Some(placement) => {
                let lowest = address.wrapping_add_signed(placement.bytes.start);
                (Cow::Owned(placement.nest.footprint(size)), lowest, 1)
            }
        }
    }
    // Within one array, which is written and so has distinct elements, positions are enough.
    let array =
        |layout: &Layout| layout.placement.as_ref().map(|placement| placement.array.clone());
    if (a.1, a.2) == (b.1, b.2) && array(a.0) == array(b.0) {
        return overlap(a, b);
    }
    let (a, b) = (bytes(a), bytes(b));
    overlap((&a.0, a.1, a.2), (&b.0, b.1, b.2))
}
