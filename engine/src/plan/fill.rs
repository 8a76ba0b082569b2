//! Sets every selected element to one value.

use super::{Moved, PlanError, Sides, Transfer};
use crate::convert::{Conversion, Hooks};
use crate::kernel::{Simd, StageOf};
use crate::layout::{Layout, Strides};
use crate::memory::vec_for;
use smallvec::SmallVec;

/// Holds the copies of the value that each piece scatters.
type Stage = StageOf<8192>;

/// Scatters `value`, converted, to every element of `layout`; without a value, zero bytes.
/// Bytes that the conversion does not set are zero too. Each element gets its own copy of any
/// variable-length data.
///
/// # Safety
/// `value` points to one source element, and the selected elements of `array` are writable.
pub unsafe fn fill(
    layout: &Layout,
    array: *mut u8,
    value: Option<*const u8>,
    conversion: &Conversion,
    simd: Simd,
) -> Moved {
    let (sides, hooks) = (Sides::Scatter { dst: layout }, Hooks::none());
    let copy = Transfer::copying(sides, conversion.dst_size(), simd)?;
    let mut element = zeros(conversion.dst_size())?;
    // SAFETY: each scratch element has its side's size, and the caller vouches for the rest.
    unsafe {
        match value {
            Some(value) if conversion.allocates() => {
                // The value may be one of the selected elements.
                let mut original = zeros(conversion.src_size())?;
                original.as_mut_ptr().copy_from_nonoverlapping(value, original.len());
                scatter_repeated(&copy, &element, array)?;
                // In one piece, so that a repeated point frees what it got before.
                let (elements, size) = (layout.count(), original.len());
                let everywhere = Strides { dims: &[elements], strides: Some(&[0]), size };
                let src = &Layout::contiguous(elements)
                    .placed(&everywhere, false)
                    .map_err(|_| PlanError::TooLarge { elements, size })?;
                Transfer::new(Sides::Between { src, dst: layout }, conversion, hooks, simd)?
                    .run(original.as_ptr(), array)
            }
            Some(value) => {
                let converted = conversion.run(value, element.as_mut_ptr(), 1, hooks);
                converted.map_err(|stopped| PlanError::stopped(0, stopped))?;
                scatter_repeated(&copy, &element, array)
            }
            None => scatter_repeated(&copy, &element, array),
        }
    }
}

/// Fills `wanted` bytes with copies of the first `made`.
///
/// # Safety
/// They are writable.
pub(super) unsafe fn repeat_start(start: *mut u8, mut made: usize, wanted: usize) {
    while made < wanted {
        // SAFETY: both ranges lie within the `wanted` bytes, one after the other.
        unsafe { start.copy_to_nonoverlapping(start.add(made), made.min(wanted - made)) };
        made *= 2;
    }
}

fn zeros(bytes: usize) -> Result<SmallVec<[u8; 32]>, PlanError> {
    let mut zeros = if bytes > 32 { SmallVec::from_vec(vec_for(bytes)?) } else { SmallVec::new() };
    zeros.resize(bytes, 0);
    Ok(zeros)
}

/// # Safety
/// `element` is one source element of `scatter`, whose selection in `array` is writable.
unsafe fn scatter_repeated(scatter: &Transfer, element: &[u8], array: *mut u8) -> Moved {
    let mut stage = Stage::new();
    let copies = Stage::elements(element.len()).min(scatter.count()).max(1);
    let mut pattern = element.as_ptr();
    if copies > 1 {
        let start = stage.start();
        // SAFETY: the stage holds that many copies.
        unsafe {
            start.copy_from_nonoverlapping(pattern, element.len());
            repeat_start(start, element.len(), copies as usize * element.len());
        }
        pattern = start;
    }

    scatter.scheduled(|scatter| {
        (0..scatter.count()).step_by(copies as usize).try_for_each(|done| {
            // SAFETY: the pattern holds that many elements, and the caller vouches for the array.
            unsafe { scatter.run_piece(pattern, array, done, copies.min(scatter.count() - done)) }
        })
    })
}
