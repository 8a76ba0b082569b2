//! HDF5's H5D calls that work on memory alone.

use super::Standalone;
use super::datatype::resolve;
use crate::abi::{H5D_gather_func_t, H5D_operator_t, H5D_scatter_func_t, herr_t, hid_t};
use crate::argument;
use crate::extension::iterate::stop_unless_zero;
use crate::extension::packing::{gather, scatter_handed};
use crate::extension::resolve::Elements;
use crate::failure::check_callback;
use crate::host::{Host, enter};
use core::ffi::{c_uint, c_void};
use h5slab_engine::convert::Conversion;
use h5slab_engine::kernel::Simd;
use h5slab_engine::kernel::copy::Gather;
use h5slab_engine::layout::Coordinates;
use h5slab_engine::plan::{self, SmallCopy};
use h5slab_engine::space::MAX_RANK;
use std::mem::ManuallyDrop;

/// Packs the selected elements of `src_buf` into `dst_buf`, and calls `op` with each bufferful.
/// `dst_buf_size` rounds down to whole elements. `op` may be null if they all fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dgather(
    src_space_id: hid_t,
    src_buf: *const c_void,
    type_id: hid_t,
    dst_buf_size: usize,
    dst_buf: *mut c_void,
    op: H5D_gather_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"H5Dgather", -1, || {
        let size = Standalone::element_size(type_id)?;
        let layout = Standalone::layout(src_space_id)?;
        // SAFETY: the caller vouches for the buffers and the callback.
        unsafe {
            if op.is_none()
                && !src_buf.is_null()
                && !dst_buf.is_null()
                && let Some(small) = SmallCopy::<Gather, true>::of(&layout, size)
                && small.bytes() <= dst_buf_size
                && small.try_run(src_buf.cast_mut().cast(), dst_buf.cast())
            {
                return Ok(0);
            }
            gather(&layout, src_buf, &Elements::Copied(size), dst_buf_size, dst_buf, op, op_data)
        }
    })
}

/// Fills the selected elements of `dst_buf` from packed buffers, which `op` hands over until the
/// selection is complete. Each must hold whole elements, at least one and no more than are left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dscatter(
    op: H5D_scatter_func_t,
    op_data: *mut c_void,
    type_id: hid_t,
    dst_space_id: hid_t,
    dst_buf: *mut c_void,
) -> herr_t {
    enter(c"H5Dscatter", -1, || {
        // It owns nothing, and the call that would drop it shows in the time of a tiny scatter.
        let elements = ManuallyDrop::new(Elements::Copied(Standalone::element_size(type_id)?));
        // SAFETY: the caller vouches for the buffers and the callback.
        unsafe { scatter_handed(op, op_data, &elements, dst_space_id, dst_buf)? };
        Ok(0)
    })
}

/// Sets the selected elements of `buf` to `*fill`, converted, or to zero bytes if `fill` is null.
/// Compound members that `fill` lacks become zero too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dfill(
    fill: *const c_void,
    fill_type_id: hid_t,
    buf: *mut c_void,
    buf_type_id: hid_t,
    space_id: hid_t,
) -> herr_t {
    enter(c"H5Dfill", -1, || {
        let array = argument::buffer(buf, "buf")?;
        let layout = Standalone::layout_with_extent(space_id)?;
        let fill_type = resolve(fill_type_id).map_err(|failure| failure.about("fill_type_id"))?;
        let buf_type = resolve(buf_type_id).map_err(|failure| failure.about("buf_type_id"))?;
        let simd = Simd::current();
        let value = (!fill.is_null()).then_some(fill.cast());
        let conversion = match value {
            Some(_) => Conversion::new(&fill_type, &buf_type, simd)?,
            None => Conversion::copy(buf_type.size()),
        };
        // SAFETY: `fill` holds one element, and `buf` the extent.
        unsafe { plan::fill(&layout, array, value, &conversion, simd)? };
        Ok(0)
    })
}

/// Calls `op` with the address and coordinates of each selected element of `buf`. If `op` returns
/// anything but zero, the walk stops and returns that value; a negative one is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Diterate(
    buf: *mut c_void,
    type_id: hid_t,
    space_id: hid_t,
    op: H5D_operator_t,
    operator_data: *mut c_void,
) -> herr_t {
    let mut returned = 0;
    let status = enter(c"H5Diterate", -1, || {
        let op = op.ok_or_else(|| argument::null("op"))?;
        argument::buffer(buf, "buf")?;
        let size = Standalone::element_size(type_id)?;
        let layout = Standalone::layout_with_extent(space_id)?;
        plan::check_size(layout.array_elements(), size)?;
        let mut coordinates = Coordinates::new(layout.dims());
        let (mut point, rank) = ([0; MAX_RANK], layout.dims().len() as c_uint);
        let walk = layout.each_run(0..layout.count(), |start, len| {
            for offset in start..start + len {
                coordinates.write(offset, &mut point);
                let element = buf.wrapping_byte_add(offset as usize * size);
                // SAFETY: the caller vouches for the callback.
                stop_unless_zero(unsafe {
                    op(element, type_id, rank, point.as_ptr(), operator_data)
                })?;
            }
            Ok(())
        });
        returned = walk.err().unwrap_or(0);
        check_callback(returned)
    });
    // HDF5 passes on the callback's own negative value.
    if returned < 0 { returned } else { status }
}
