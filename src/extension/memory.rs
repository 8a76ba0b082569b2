//! Arrays that have a shape and strides of their own.

use super::abi::{h5slab_memory_t, h5slab_plan_options_t};
use crate::abi::{H5S_ALL, H5S_BLOCK, hid_t};
use crate::argument;
use crate::failure::{Failure, Result};
use h5slab_engine::layout::{Layout, StrideError, Strides};
use h5slab_engine::plan::Sides;
use h5slab_engine::space::MAX_RANK;

/// What the caller has said of one side's array. Its pointers lead to their arrays.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    told: &'a h5slab_memory_t,
    name: &'static str,
}

/// The source's array and the destination's.
#[derive(Clone, Copy)]
pub(crate) struct Memories<'a>(pub Memory<'a>, pub Memory<'a>);

impl<'a> Memory<'a> {
    /// # Safety
    /// `dims` and `strides` are null or have as many values as the header says.
    pub unsafe fn new(told: &'a h5slab_memory_t, name: &'static str) -> Self {
        Self { told, name }
    }

    fn refusal(&self, fault: impl std::fmt::Display) -> Failure {
        Failure::bad_value(fault).about(self.name)
    }

    fn dims(&self) -> Result<Option<&'a [u64]>> {
        let h5slab_memory_t { rank, dims, .. } = *self.told;
        if rank > MAX_RANK {
            return Err(self.refusal(format_args!("rank is {rank}; the limit is {MAX_RANK}")));
        }
        // SAFETY: the promise of `new`.
        Ok(unsafe { argument::optional_array(dims, rank) })
    }

    /// The array, if `space` means all of it and its elements have `size` bytes. A packed buffer has
    /// the shape of the `other` side.
    #[inline(always)]
    fn all_of(&self, space: hid_t, size: usize, other: &Self) -> Option<Strides<'a>> {
        let h5slab_memory_t { strides, dims, element_size, .. } = *self.told;
        let dims = match space {
            H5S_ALL => self.dims(),
            H5S_BLOCK if dims.is_null() && strides.is_null() => other.dims(),
            _ => return None,
        };
        let dims = dims.ok()?.filter(|_| element_size == 0 || element_size == size)?;
        // SAFETY: the promise of `new`.
        let strides = unsafe { argument::optional_array(strides, dims.len()) };
        Some(Strides { dims, strides, size })
    }

    /// All of the array, if its shape is known.
    pub fn whole(&self) -> Result<Option<Layout>> {
        let Some(dims) = self.dims()? else { return Ok(None) };
        let whole = Layout::whole(&Strides { dims, strides: None, size: 1 });
        whole.map(Some).map_err(|error| self.refusal(error))
    }

    /// `layout`, or else `count` elements from the start, within the array. `None` if there is
    /// nothing to change.
    pub fn place(
        &self,
        layout: Option<&Layout>,
        count: u64,
        size: usize,
        is_written: bool,
    ) -> Result<Option<Layout>> {
        let told = self.told.element_size;
        if told != 0 && told != size {
            return Err(self.refusal(StrideError::ElementSize { told, size }));
        }
        let dims = self.dims()?;
        if dims.is_none() && self.told.strides.is_null() {
            return Ok(None);
        }
        let layout = match layout {
            Some(layout) => layout,
            None => &Layout::contiguous(count),
        };
        let dims = dims.unwrap_or(layout.dims());
        // SAFETY: the promise of `new`.
        let strides = unsafe { argument::optional_array(self.told.strides, dims.len()) };
        let placed = layout.placed(&Strides { dims, strides, size }, is_written);
        placed.map(Some).map_err(|error| self.refusal(error))
    }
}

impl<'a> Memories<'a> {
    /// # Safety
    /// As for [`Memory::new`].
    pub unsafe fn of(options: &'a h5slab_plan_options_t) -> Self {
        // SAFETY: the same contract.
        unsafe { Self(Memory::new(&options.src, "src"), Memory::new(&options.dst, "dst")) }
    }

    /// Whether nothing is said of either array.
    #[inline(always)]
    pub fn are_plain(&self) -> bool {
        [self.0.told, self.1.told].iter().all(|told| {
            told.dims.is_null()
                && told.strides.is_null()
                && told.rank == 0
                && told.element_size == 0
        })
    }

    /// Both arrays, if the spaces mean all of each.
    #[inline(always)]
    pub fn all_of(&self, (src, dst): (hid_t, hid_t), size: usize) -> Option<[Strides<'a>; 2]> {
        Some([self.0.all_of(src, size, &self.1)?, self.1.all_of(dst, size, &self.0)?])
    }

    /// Calls `body` with `sides` placed in the two arrays, whose elements have these sizes.
    #[inline(always)]
    pub fn place<R>(
        &self,
        sides: Sides,
        (src_size, dst_size): (usize, usize),
        body: impl FnOnce(Sides) -> Result<R>,
    ) -> Result<R> {
        let (src, dst, count) = match sides {
            Sides::Gather { src } => (Some(src), None, src.count()),
            Sides::Scatter { dst } => (None, Some(dst), dst.count()),
            Sides::Between { src, dst } => (Some(src), Some(dst), src.count()),
        };
        let placed_src = self.0.place(src, count, src_size, false)?;
        let placed_dst = self.1.place(dst, count, dst_size, true)?;
        body(Sides::of(placed_src.as_ref().or(src), placed_dst.as_ref().or(dst)).unwrap_or(sides))
    }
}
