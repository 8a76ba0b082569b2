//! Converts what the host would convert slowly, and has the host write that as it is.

use super::conversion::Faithful;
use super::described::Dims;
use super::stop::{Reason, Result, check_transfer, require};
use super::{Call, Direction, Sides, attempt, gain, properties};
use crate::abi::*;
use crate::host::Host;
use crate::hosted::id::Owned;
use crate::hosted::{Hosted, datatype, ffi, space};
use h5slab_engine::convert::Hooks;
use h5slab_engine::kernel::Simd;
use h5slab_engine::memory::filled;
use h5slab_engine::plan::{self, Transfer};
use h5slab_engine::space::{Axes, Axis};

/// How much is converted at a time, if the selection can be cut between chunks, and at the most.
const PART_BYTES: u64 = 4 << 20;
const MOST_BYTES: u64 = 256 << 20;

/// Gives the bytes that it took from memory.
///
/// # Safety
/// As for `H5Dwrite`.
pub unsafe fn write(call: &Call) -> Result<u64> {
    attempt(call, Direction::Write, |entry, files, sides| {
        let (src, dst) = (&datatype::import(call.mem_type)?, &entry.described.datatype);
        require(src != dst, Reason::NoGain)?;
        let stored = Owned::new(ffi::H5Dget_type(call.dset), "H5Dget_type")?;
        let faithful = Faithful::between(((src, dst), (call.mem_type, stored.0)))?;
        require(!faithful.skips_members, Reason::Types)?;
        let (count, size) = (sides.file.count(), dst.size() as u64);
        // The converted elements pass through memory, where the host's stay in the cache.
        let cost = gain::cost_of_boxes(1, count.saturating_mul(size).saturating_mul(4));
        require(count.saturating_mul(faithful.gain) > cost, Reason::NoGain)?;
        properties::check(call.dxpl, &faithful.conversion)?;
        files.of(call.dset)?;

        let gather = plan::Sides::Gather { src: &sides.memory };
        let gather = Transfer::new(gather, &faithful.conversion, Hooks::none(), Simd::current())?;
        let chunk_dims = entry.described.chunks.as_ref().map(|chunks| &chunks.dims);
        let parts = parts(call, sides, chunk_dims, size)?;
        let most = parts.iter().map(Part::count).max().unwrap_or(0).saturating_mul(size);
        require(most <= MOST_BYTES, Reason::Selection)?;
        let (mut converted, mut done) = (filled(0u8, most as usize)?, 0);
        for part in &parts {
            let (memory, file) = (Owned(Hosted::create_space(&part.shape)?), part.space(sides)?);
            let file = file.as_ref().map_or(call.file_space, |file| file.0);
            // SAFETY: the caller vouches for the memory's selection, and the buffer holds any part.
            let status = unsafe {
                gather.run_piece(call.buf.cast(), converted.as_mut_ptr(), done, part.count())?;
                let converted = converted.as_ptr().cast();
                ffi::H5Dwrite(call.dset, stored.0, memory.0, file, call.dxpl, converted)
            };
            check_transfer(status)?;
            done += part.count();
        }
        Ok(())
    })
}

/// Consecutive elements of the selection.
struct Part {
    /// The host is fast on chunks only if both of its selections have one shape.
    shape: Dims,
    /// `None` for the whole selection.
    axes: Option<Axes>,
}

impl Part {
    fn of(axes: &[Axis]) -> Self {
        Self {
            shape: axes.iter().map(|axis| axis.count * axis.block).collect(),
            axes: Some(axes.into()),
        }
    }

    fn count(&self) -> u64 {
        self.shape.iter().product()
    }

    fn space(&self, sides: &Sides) -> Result<Option<Owned>> {
        let Some(axes) = &self.axes else { return Ok(None) };
        let space = Owned(Hosted::create_space(sides.extent.dims())?);
        space::select(space.0, axes)?;
        Ok(Some(space))
    }
}

fn parts(call: &Call, sides: &Sides, chunk_dims: Option<&Dims>, size: u64) -> Result<Vec<Part>> {
    let kind = match call.file_space {
        H5S_ALL => H5S_SEL_ALL,
        space => ffi::H5Sget_select_type(space),
    };
    let mut axes: Axes = match kind {
        H5S_SEL_ALL => sides.extent.dims().iter().map(|&size| Axis::interval(0, size)).collect(),
        H5S_SEL_HYPERSLABS if ffi::H5Sis_regular_hyperslab(call.file_space) > 0 => {
            space::axes(call.file_space, &sides.extent)?
        }
        _ => {
            require(kind == H5S_SEL_POINTS || chunk_dims.is_none(), Reason::Selection)?;
            return Ok(vec![Part { shape: Dims::from_slice(&[sides.file.count()]), axes: None }]);
        }
    };
    let outer = axes.iter().position(|axis| axis.count * axis.block > 1).expect("it is not tiny");
    let (start, stride, count) = match axes[outer] {
        Axis { start, count: 1, block, .. } => (start, 1, block),
        Axis { start, stride, count, block: 1 } => (start, stride, count),
        _ => return Ok(vec![Part::of(&axes)]),
    };
    // A chunk that two parts share would be compressed twice.
    let (chunk, each) = (chunk_dims.map_or(1, |dims| dims[outer]), sides.file.count() / count);
    let coordinates = (PART_BYTES / each.saturating_mul(size)).saturating_mul(stride);
    let (width, mut parts, mut done) = ((coordinates / chunk).max(1) * chunk, Vec::new(), 0);
    while done < count {
        let first = start + done * stride;
        let here = (width - first % chunk).div_ceil(stride).min(count - done);
        axes[outer] = match stride {
            1 => Axis::interval(first, here),
            _ => Axis { start: first, stride, count: here, block: 1 },
        };
        parts.push(Part::of(&axes));
        done += here;
    }
    Ok(parts)
}
