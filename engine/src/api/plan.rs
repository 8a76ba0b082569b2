//! A transfer that runs on slices.

use super::{Dataspace, Datatype, Element, Error};
use crate::combine::{Combiner, Operation};
use crate::convert::{Conversion, Hooks};
use crate::kernel::Simd;
use crate::layout::Layout;
use crate::plan::{self, Sides, Transfer};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::ops::Range;

/// Moves the k-th selected element of a slice of `S` to the k-th selected element of a slice of `D`,
/// and converts it. Make it once and run it on any slices, from any threads.
///
/// Integers saturate. A float becomes an integer by truncation, and NaN gives 0. Everything else
/// rounds once, to nearest even.
#[derive(Clone, Debug)]
pub struct Plan<S, D> {
    plan: plan::Plan,
    types: (Datatype, Datatype),
    slices: PhantomData<fn(S) -> D>,
}

impl<S: Element, D: Element> Plan<S, D> {
    /// From a selection to a packed slice.
    pub fn gather(src: &Dataspace) -> Result<Self, Error> {
        Self::with_types(src, &Datatype::of::<S>()?, None, &Datatype::of::<D>()?)
    }

    /// From a packed slice to a selection.
    pub fn scatter(dst: &Dataspace) -> Result<Self, Error> {
        Self::with_types(None, &Datatype::of::<S>()?, dst, &Datatype::of::<D>()?)
    }

    /// From one selection to another, which may differ in shape but not in count.
    pub fn between(src: &Dataspace, dst: &Dataspace) -> Result<Self, Error> {
        Self::with_types(src, &Datatype::of::<S>()?, dst, &Datatype::of::<D>()?)
    }
}

impl<S: Pod, D: Pod> Plan<S, D> {
    /// For slices whose bytes hold elements of other types than their own. One side may be `None`,
    /// which is packed.
    ///
    /// ```
    /// use h5slab_engine::{ByteOrder, Dataspace, Datatype, Plan};
    ///
    /// let stored = Datatype::of::<i16>()?.with_order(ByteOrder::Big)?;
    /// let wanted = Datatype::of::<f32>()?;
    /// let (all, mut numbers) = (Dataspace::new(&[2])?, [0f32; 2]);
    /// Plan::with_types(&all, &stored, None, &wanted)?.run(b"\x01\x00\xff\xfe", &mut numbers)?;
    /// assert_eq!(numbers, [256.0, -2.0]);
    /// # Ok::<(), h5slab_engine::Error>(())
    /// ```
    pub fn with_types<'a>(
        src: impl Into<Option<&'a Dataspace>>,
        src_type: &Datatype,
        dst: impl Into<Option<&'a Dataspace>>,
        dst_type: &Datatype,
    ) -> Result<Self, Error> {
        let src = src.into().map(Dataspace::layout).transpose()?;
        let dst = dst.into().map(Dataspace::layout).transpose()?;
        let sides = Sides::of(src.as_ref(), dst.as_ref()).ok_or_else(|| {
            Error::Other("both sides are packed, but one needs a dataspace".into())
        })?;
        let simd = Simd::current();
        let conversion = Conversion::new(&src_type.0, &dst_type.0, simd).map_err(Error::other)?;
        let transfer =
            Transfer::new(sides, &conversion, Hooks::none(), simd).map_err(Error::other)?;
        let types = (src_type.clone(), dst_type.clone());
        Ok(Self { plan: transfer.into(), types, slices: PhantomData })
    }

    /// Combines each converted element into the destination's, which it would otherwise replace.
    pub fn accumulating(self, operation: Operation) -> Result<Self, Error> {
        let (src, dst) = &self.types;
        let combiner =
            Combiner::new(operation, &src.0, &dst.0, Simd::current()).map_err(Error::other)?;
        Ok(Self { plan: self.plan.transfer().accumulating(&combiner).into(), ..self })
    }

    /// How many elements it moves.
    pub fn count(&self) -> u64 {
        self.plan.transfer().count()
    }

    /// Moves every element. A side with a dataspace is exactly its whole array, and a packed side is
    /// exactly [`Self::count`] elements. Elements that are not selected stay as they are.
    pub fn run(&self, src: &[S], dst: &mut [D]) -> Result<(), Error> {
        self.run_piece(0..self.count(), src, dst)
    }

    /// [`Self::run`] for the elements numbered in `piece`, which are all that a packed side holds.
    /// Pieces may come in any order.
    pub fn run_piece(&self, piece: Range<u64>, src: &[S], dst: &mut [D]) -> Result<(), Error> {
        let transfer = self.plan.transfer();
        if piece.start > piece.end || piece.end > transfer.count() {
            return Err(Error::Piece { piece, count: transfer.count() });
        }
        let count = piece.end - piece.start;
        let check = |side, bytes: usize, layout: Option<&Layout>, size: usize| {
            let elements = layout.map_or(count, Layout::array_elements);
            // The transfer has checked that this product fits.
            let fits = bytes as u64 == elements * size as u64;
            if fits { Ok(()) } else { Err(Error::Length { side, bytes, elements, size }) }
        };
        let ((from, to), (src_size, dst_size)) = (transfer.layouts(), transfer.sizes());
        check("source", size_of_val(src), from, src_size)?;
        check("destination", size_of_val(dst), to, dst_size)?;
        // SAFETY: the piece exists, and each slice holds its side's elements, of types without
        // pointers. The borrows keep the slices apart, and any bytes make a `D`.
        unsafe {
            transfer.run_piece(src.as_ptr().cast(), dst.as_mut_ptr().cast(), piece.start, count)
        }
        .map_err(Error::other)
    }

    /// [`Self::run`] for what slices cannot describe. The two sides may be one array, and the result is
    /// then as if the source had been copied first. They may be unaligned or uninitialised, and other
    /// threads may own the elements that are not selected.
    ///
    /// # Safety
    /// Each pointer is to the start of its array or packed buffer. The selected elements are readable
    /// in `src` and writable in `dst`, where they are initialised if the plan accumulates. Until the
    /// call returns, no other thread writes the first or uses the second.
    pub unsafe fn run_raw(&self, src: *const S, dst: *mut D) -> Result<(), Error> {
        // SAFETY: the same contract.
        unsafe { self.plan.transfer().run(src.cast(), dst.cast()) }.map_err(Error::other)
    }
}
