//! Between a selection and a series of packed buffers that a callback takes or supplies.

use super::abi::H5D_refill_func_t;
use super::resolve::Elements;
use crate::abi::{H5D_gather_func_t, H5D_scatter_func_t, herr_t, hid_t};
use crate::failure::{Cause, Failure, Result, check_callback};
use crate::host::{Host, enter};
use crate::{Library, argument};
use core::ffi::c_void;
use h5slab_engine::kernel::copy::Scatter;
use h5slab_engine::layout::Layout;
use h5slab_engine::plan::{Repeats, Sides, SmallCopy, Transfer};

/// `H5Dgather` with conversion from `src_type` to `dst_type`. `dst_buf_size` rounds down to whole
/// elements of `dst_type`. `op` may be null if they all fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dgather_convert(
    src_space: hid_t,
    src_buf: *const c_void,
    src_type: hid_t,
    dst_type: hid_t,
    dst_buf_size: usize,
    dst_buf: *mut c_void,
    op: H5D_gather_func_t,
    op_data: *mut c_void,
    dxpl: hid_t,
) -> herr_t {
    enter(c"H5Dgather_convert", -1, || {
        let elements = &Elements::converted(src_type, dst_type, dxpl)?;
        // SAFETY: the caller vouches for the buffers and the callback.
        unsafe {
            gather(
                &*Library::layout(src_space)?,
                src_buf,
                elements,
                dst_buf_size,
                dst_buf,
                op,
                op_data,
            )
        }
    })
}

/// `H5Dscatter` with conversion. `op` hands over whole elements of `src_type`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dscatter_convert(
    op: H5D_scatter_func_t,
    op_data: *mut c_void,
    src_type: hid_t,
    dst_type: hid_t,
    dst_space: hid_t,
    dst_buf: *mut c_void,
    dxpl: hid_t,
) -> herr_t {
    enter(c"H5Dscatter_convert", -1, || {
        let elements = &Elements::converted(src_type, dst_type, dxpl)?;
        // SAFETY: the caller vouches for the buffers and the callback.
        unsafe { scatter_handed(op, op_data, elements, dst_space, dst_buf) }
    })
}

/// Scatters from the caller's own buffer. `op` refills `src_buf` with whole elements, at most
/// `src_buf_size` bytes, until the selection is complete. `src_buf_size` rounds down to whole
/// elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Dscatter_buffered(
    src_buf_size: usize,
    src_buf: *mut c_void,
    type_id: hid_t,
    dst_space: hid_t,
    dst_buf: *mut c_void,
    op: H5D_refill_func_t,
    op_data: *mut c_void,
) -> herr_t {
    enter(c"H5Dscatter_buffered", -1, || {
        let size = Library::element_size(type_id)?;
        // SAFETY: the caller vouches for the callback.
        let refill = unsafe { refilled_by(op, op_data, src_buf, src_buf_size)? };
        check_room("src_buf_size", src_buf_size, size)?;
        // SAFETY: `refill` stays within the caller's buffer, and `dst_buf` holds its extent.
        unsafe { scatter(refill, &Elements::Copied(size), dst_space, dst_buf) }
    })
}

/// # Safety
/// `src_buf` is null or holds its extent, `dst_buf` is null or holds `dst_buf_size` bytes, and
/// `op` may be called with `op_data`.
#[inline(never)]
pub(crate) unsafe fn gather(
    layout: &Layout,
    src_buf: *const c_void,
    elements: &Elements,
    dst_buf_size: usize,
    dst_buf: *mut c_void,
    op: H5D_gather_func_t,
    op_data: *mut c_void,
) -> Result<herr_t> {
    let (src, dst) = (argument::buffer(src_buf, "src_buf")?, argument::buffer(dst_buf, "dst_buf")?);
    let transfer = elements.between(Sides::Gather { src: layout })?;
    let (total, size) = (transfer.count(), transfer.measured_size());
    check_room("dst_buf_size", dst_buf_size, size)?;
    let per_buffer = transfer.elements_within(0, dst_buf_size)?;
    if per_buffer < total && op.is_none() {
        return Err(needs_callback(dst_buf_size, total as usize * size));
    }

    let each_buffer = |transfer: &Transfer| {
        let mut done = 0;
        while done < total {
            let count = per_buffer.min(total - done);
            // SAFETY: the selection has these elements, and `dst_buf` has room for them.
            unsafe { transfer.run_piece(src, dst, done, count)? };
            if let Some(op) = op {
                // SAFETY: the caller vouches for the callback.
                check_callback(unsafe { op(dst_buf, count as usize * size, op_data) })?;
            }
            done += count;
        }
        Ok(0)
    };
    if per_buffer < total { transfer.scheduled(each_buffer) } else { each_buffer(&transfer) }
}

/// Scatters from buffers of the callback's own.
///
/// # Safety
/// `op` may be called with `op_data` and hands over readable bytes, and `dst_buf` is null or holds
/// its extent.
#[inline(always)]
pub(crate) unsafe fn scatter_handed(
    op: H5D_scatter_func_t,
    op_data: *mut c_void,
    elements: &Elements,
    dst_space: hid_t,
    dst_buf: *mut c_void,
) -> Result<herr_t> {
    // SAFETY: the same contract.
    unsafe { scatter(handed_by(op, op_data)?, elements, dst_space, dst_buf) }
}

/// The source of a scatter whose callback has buffers of its own.
///
/// # Safety
/// `op` may be called with `op_data`.
#[inline(always)]
pub(super) unsafe fn handed_by(
    op: H5D_scatter_func_t,
    op_data: *mut c_void,
) -> Result<impl FnMut() -> Result<(*const c_void, usize)>> {
    let op = op.ok_or_else(|| argument::null("op"))?;
    Ok(move || {
        let (mut buffer, mut bytes) = (std::ptr::null(), 0);
        // SAFETY: the caller vouches for the callback.
        check_callback(unsafe { op(&mut buffer, &mut bytes, op_data) })?;
        if buffer.is_null() {
            return Err(handed_over(bytes, "in a buffer that is a null pointer"));
        }
        Ok((buffer, bytes))
    })
}

/// The source of a scatter whose callback refills `src_buf`.
///
/// # Safety
/// `op` may be called with `src_buf` and `op_data`.
#[inline(always)]
pub(super) unsafe fn refilled_by(
    op: H5D_refill_func_t,
    op_data: *mut c_void,
    src_buf: *mut c_void,
    src_buf_size: usize,
) -> Result<impl FnMut() -> Result<(*const c_void, usize)>> {
    let op = op.ok_or_else(|| argument::null("op"))?;
    argument::buffer(src_buf, "src_buf")?;
    Ok(move || {
        let mut bytes = 0;
        // SAFETY: the caller vouches for the callback.
        check_callback(unsafe { op(src_buf, &mut bytes, op_data) })?;
        if bytes > src_buf_size {
            return Err(handed_over(
                bytes,
                format_args!("more than src_buf_size, which is {src_buf_size}"),
            ));
        }
        Ok((src_buf.cast_const(), bytes))
    })
}

/// # Safety
/// `next` returns readable bytes, and `dst_buf` is null or holds its extent.
#[inline(always)]
unsafe fn scatter(
    mut next: impl FnMut() -> Result<(*const c_void, usize)>,
    elements: &Elements,
    dst_space: hid_t,
    dst_buf: *mut c_void,
) -> Result<herr_t> {
    let layout = Library::layout(dst_space)?;
    let dst = argument::buffer(dst_buf, "dst_buf")?;
    let mut first = None;
    if let Elements::Copied(size) = *elements
        && let Some(small) = SmallCopy::<Scatter, true>::of(&layout, size)
    {
        let (src, bytes) = *first.insert(next()?);
        // SAFETY: `src` holds the whole selection.
        if bytes == small.bytes() && unsafe { small.try_run(dst, src.cast_mut().cast()) } {
            return Ok(0);
        }
    }
    // SAFETY: the same contract.
    unsafe { scatter_pieces(first, next, elements, &layout, dst) }
}

/// # Safety
/// As for [`scatter`]. `first` is what `next` has returned already, if it has been called.
#[inline(never)]
pub(super) unsafe fn scatter_pieces(
    first: Option<(*const c_void, usize)>,
    mut next: impl FnMut() -> Result<(*const c_void, usize)>,
    elements: &Elements,
    layout: &Layout,
    dst: *mut u8,
) -> Result<herr_t> {
    let transfer = elements.between(Sides::Scatter { dst: layout })?;
    let (total, size) = (transfer.count(), transfer.measured_size());
    if total == 0 {
        return Ok(0);
    }
    let mut piece = first.map_or_else(&mut next, Ok)?;
    let is_whole = piece.1 == total as usize * size;
    let repeats = if is_whole { Repeats::default() } else { Repeats::of(&transfer, dst)? };
    let mut each_piece = |transfer: &Transfer| {
        let mut done = 0;
        loop {
            let count = elements_handed_over(piece.1, size, total - done)?;
            // SAFETY: the piece holds `count` elements, the selection has room for them, and those
            // before them have been moved.
            unsafe {
                let run = || transfer.run_piece(piece.0.cast(), dst, done, count);
                repeats.around(transfer, done..done + count, run)?;
            }
            done += count;
            if done == total {
                return Ok(0);
            }
            piece = next()?;
        }
    };
    if is_whole { each_piece(&transfer) } else { transfer.scheduled(each_piece) }
}

#[inline(always)]
fn elements_handed_over(bytes: usize, size: usize, wanted: u64) -> Result<u64> {
    let wanted_bytes = wanted as usize * size;
    if bytes == wanted_bytes {
        Ok(wanted)
    } else if bytes == 0 {
        Err(handed_over(bytes, format_args!("so nothing, with {wanted} elements still to come")))
    } else if !bytes.is_multiple_of(size) {
        Err(handed_over(
            bytes,
            format_args!(
                "which is not a multiple of the element size, {size}, so part of an element"
            ),
        ))
    } else if bytes > wanted_bytes {
        Err(handed_over(
            bytes,
            format_args!("more than the {wanted_bytes} that the selection has left"),
        ))
    } else {
        Ok((bytes / size) as u64)
    }
}

#[inline(always)]
pub(super) fn check_room(name: &'static str, bytes: usize, size: usize) -> Result<()> {
    #[cold]
    fn too_small(name: &str, bytes: usize, size: usize) -> Failure {
        Failure::bad_value(format_args!(
            "{name} is {bytes}, too small for one element of {size} bytes"
        ))
    }
    if bytes < size { Err(too_small(name, bytes, size)) } else { Ok(()) }
}

#[cold]
fn needs_callback(bytes: usize, needed: usize) -> Failure {
    Failure::bad_value(format_args!(
        "dst_buf_size is {bytes}, too small for the selection's {needed} bytes, and the callback op is a null pointer"
    ))
}

#[cold]
fn handed_over(bytes: usize, fault: impl std::fmt::Display) -> Failure {
    Failure::new(Cause::Callback, format_args!("the callback handed over {bytes} bytes, {fault}"))
}
