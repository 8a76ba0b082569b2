//! Reduces a selection to one value.
//!
//! Block after block is accumulated into a stage of partial results, which is then folded in
//! halves. So the order depends only on the count and on the size of the result.

use super::fill::repeat_start;
use super::{Moved, PlanError, Transfer};
use crate::combine::{Combiner, Locator, Partials};
use crate::kernel::DefaultFloats;
use crate::memory::vec_for;

impl Transfer<'_> {
    /// Combines all elements of a gather into `result`, which changes only if that succeeds.
    /// Without an operation, the result is the last element.
    ///
    /// # Safety
    /// The selected elements of `src` are readable, and `result` is a writable element.
    pub unsafe fn reduce(&self, src: *const u8, result: *mut u8) -> Moved {
        assert!(self.dst.is_none(), "only a gather is reduced");
        // SAFETY: the same contract, and `partial` has room for `count` elements.
        self.scheduled(|gather| unsafe {
            let accumulate = |partial, first, count| gather.run_piece(src, partial, first, count);
            reduce_with(self.element.combiner, self.sizes().1, self.count, result, accumulate)
        })
    }

    /// [`Self::reduce`] for a gather of values, each of which is paired with its position.
    ///
    /// # Safety
    /// The selected elements of `src` are readable, and `result` is a writable pair.
    pub unsafe fn locate(&self, locator: &Locator, src: *const u8, result: *mut u8) -> Moved {
        assert!(self.dst.is_none() && self.sizes().1 == locator.value_size());
        if !locator.can_number(self.count) {
            return Err(PlanError::TooManyLocations { count: self.count });
        }
        let (combiner, size) = (locator.combiner(), locator.combiner().size());
        let room = Partials::BYTES.max(size);
        let (mut values, mut pairs) = (vec_for::<u8>(room)?, vec_for::<u8>(room)?);
        // SAFETY: `reduce_with` asks for no more pairs than a stage holds, or else for one.
        self.scheduled(|gather| unsafe {
            reduce_with(Some(combiner), size, self.count, result, |partial, first, count| {
                gather.run_piece(src, values.as_mut_ptr(), first, count)?;
                locator.pair_up(values.as_ptr(), first, count as usize, pairs.as_mut_ptr());
                combiner.run(&DefaultFloats::enter(), pairs.as_ptr(), partial, count as usize);
                Ok(())
            })
        })
    }
}

/// Reduces `count` elements to a result of `size` bytes. `accumulate` gets partial results, and the
/// first and the number of the elements to combine into them.
///
/// # Safety
/// `result` is a writable element.
unsafe fn reduce_with(
    combiner: Option<&Combiner>,
    size: usize,
    count: u64,
    result: *mut u8,
    mut accumulate: impl FnMut(*mut u8, u64, u64) -> Moved,
) -> Moved {
    // On the heap, as converting and combining may take most of a small stack.
    let mut room = vec_for::<Partials>(size.div_ceil(Partials::BYTES))?;
    let partial = room.as_mut_ptr().cast::<u8>();
    let mut width = Partials::elements(size).min(count).max(1) as usize;
    // SAFETY: `partial` holds `width` elements, and the two halves of a fold lie apart.
    unsafe {
        // For the members that the source lacks.
        partial.copy_from_nonoverlapping(result, size);
        if let Some(combiner) = combiner {
            combiner.write_identity(partial);
            repeat_start(partial, size, width * size);
            for first in (0..count).step_by(width) {
                accumulate(partial, first, (width as u64).min(count - first))?;
            }
            let floats = DefaultFloats::enter();
            while width > 1 {
                let folded = width / 2;
                width -= folded;
                combiner.run(&floats, partial.add(width * size), partial, folded);
            }
        } else if count > 0 {
            accumulate(partial, count - 1, 1)?;
        }
        result.copy_from_nonoverlapping(partial, size);
    }
    Ok(())
}
