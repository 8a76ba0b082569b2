//! Finds the least or greatest of a selection's numbers, and its position.

use super::reduce::reduce_with;
use super::{Moved, PlanError, Transfer};
use crate::combine::{Locator, Partials};
use crate::kernel::DefaultFloats;
use crate::memory::vec_for;

impl Transfer<'_> {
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
