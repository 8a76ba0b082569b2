//! Turns the ids of a call into the parts of a transfer.

use super::abi::h5slab_plan_options_t;
use super::memory::{Memories, Memory};
use super::reduce;
use crate::Library;
use crate::abi::{H5S_ALL, H5S_BLOCK, hid_t};
use crate::failure::{Failure, Result};
use crate::host::Host;
use crate::host::callbacks;
use h5slab_engine::combine::Combiner;
use h5slab_engine::convert::{Conversion, Hooks};
use h5slab_engine::kernel::Simd;
use h5slab_engine::layout::Layout;
use h5slab_engine::plan::{Sides, Transfer};
use std::ops::Deref;

/// What a call does to each element.
pub enum Elements {
    /// Copies this many bytes, so pointers in them are shared.
    Copied(usize),
    Converted(Conversion, Hooks),
    /// Converts it, and combines it into the destination's.
    Combined(Conversion, Hooks, Combiner),
}

impl Elements {
    #[inline(always)]
    pub fn converted(src_type: hid_t, dst_type: hid_t, dxpl: hid_t) -> Result<Self> {
        let conversion = Library::conversion(src_type, dst_type, Simd::current())?;
        Ok(Self::Converted(conversion, callbacks::hooks(dxpl, src_type, dst_type)?))
    }

    #[inline(always)]
    pub fn with_options(
        src_type: hid_t,
        dst_type: hid_t,
        options: &h5slab_plan_options_t,
    ) -> Result<Self> {
        Ok(match Self::converted(src_type, dst_type, options.dxpl)? {
            Self::Converted(conversion, hooks) if options.op != 0 => {
                Self::Combined(conversion, hooks, reduce::combiner(options.op, src_type, dst_type)?)
            }
            replaced => replaced,
        })
    }

    /// The size of an element, if its bytes stay as they are.
    pub fn copied_size(&self) -> Option<usize> {
        match self {
            Self::Copied(size) => Some(*size),
            Self::Converted(conversion, _) => conversion.is_copy().then(|| conversion.src_size()),
            Self::Combined(..) => None,
        }
    }

    pub fn sizes(&self) -> (usize, usize) {
        match self {
            Self::Copied(size) => (*size, *size),
            Self::Converted(conversion, _) | Self::Combined(conversion, ..) => {
                (conversion.src_size(), conversion.dst_size())
            }
        }
    }

    #[inline(always)]
    pub fn between<'a>(&'a self, sides: Sides<'a>) -> Result<Transfer<'a>> {
        Ok(match self {
            Self::Copied(size) => Transfer::copying(sides, *size, Simd::current())?,
            Self::Converted(conversion, hooks) => {
                Transfer::new(sides, conversion, hooks, Simd::current())?
            }
            Self::Combined(conversion, hooks, combiner) => {
                Transfer::new(sides, conversion, hooks, Simd::current())?.accumulating(combiner)
            }
        })
    }
}

/// Calls `body` with the layouts of two spaces, one of which may be `H5S_ALL` or `H5S_BLOCK`.
#[inline(always)]
pub fn with_sides<R>(
    src_space: hid_t,
    dst_space: hid_t,
    body: impl FnOnce(Sides) -> Result<R>,
) -> Result<R> {
    let (src, dst) = (layout_of(src_space, "src_space")?, layout_of(dst_space, "dst_space")?);
    body(paired(
        (src.as_deref(), src_space, "src_space"),
        (dst.as_deref(), dst_space, "dst_space"),
    )?)
}

/// Calls `body` with the transfer between two spaces within their arrays.
#[inline(always)]
pub fn with_transfer<R>(
    (src_space, dst_space): (hid_t, hid_t),
    memories: Memories,
    elements: &Elements,
    body: impl FnOnce(Transfer) -> Result<R>,
) -> Result<R> {
    let whole = |space, memory: Memory| if space == H5S_ALL { memory.whole() } else { Ok(None) };
    let (whole_src, whole_dst) = (whole(src_space, memories.0)?, whole(dst_space, memories.1)?);
    let (src, dst) = (layout_of(src_space, "src_space")?, layout_of(dst_space, "dst_space")?);
    let sides = paired(
        (src.as_deref().or(whole_src.as_ref()), src_space, "src_space"),
        (dst.as_deref().or(whole_dst.as_ref()), dst_space, "dst_space"),
    )?;
    memories.place(sides, elements.sizes(), |sides| body(elements.between(sides)?))
}

/// `None` for `H5S_ALL` and `H5S_BLOCK`.
#[inline(always)]
fn layout_of(space: hid_t, name: &str) -> Result<Option<impl Deref<Target = Layout> + use<>>> {
    match space {
        H5S_ALL | H5S_BLOCK => Ok(None),
        _ => Library::layout_with_extent(space).map(Some).map_err(|failure| failure.about(name)),
    }
}

/// [`layout_of`] for a call that moves no data.
pub fn described_layout_of(
    space: hid_t,
    name: &str,
) -> Result<Option<impl Deref<Target = Layout> + use<>>> {
    match space {
        H5S_ALL | H5S_BLOCK => Ok(None),
        _ => Library::described_layout(space).map(Some).map_err(|failure| failure.about(name)),
    }
}

/// [`with_sides`] for a call that moves no data, with the names of its arguments.
pub fn with_described_sides<R>(
    (src_space, src_name): (hid_t, &str),
    (dst_space, dst_name): (hid_t, &str),
    body: impl FnOnce(Sides) -> Result<R>,
) -> Result<R> {
    let src = described_layout_of(src_space, src_name)?;
    let dst = described_layout_of(dst_space, dst_name)?;
    body(paired((src.as_deref(), src_space, src_name), (dst.as_deref(), dst_space, dst_name))?)
}

/// Gives a side without a layout its meaning.
#[inline(always)]
fn paired<'a>(
    (src, src_space, src_name): (Option<&'a Layout>, hid_t, &str),
    (dst, dst_space, dst_name): (Option<&'a Layout>, hid_t, &str),
) -> Result<Sides<'a>> {
    Ok(match (src, dst) {
        (Some(src), Some(dst)) => Sides::Between { src, dst },
        (Some(src), None) if dst_space == H5S_BLOCK => Sides::Gather { src },
        (None, Some(dst)) if src_space == H5S_BLOCK => Sides::Scatter { dst },
        (Some(both), None) | (None, Some(both)) => Sides::Between { src: both, dst: both },
        (None, None) => {
            return Err(Failure::bad_value(format_args!(
                "{src_name} and {dst_name} are both H5S_ALL or H5S_BLOCK; one must be a dataspace"
            )));
        }
    })
}
