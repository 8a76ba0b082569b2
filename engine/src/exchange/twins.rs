//! Finds the arrays whose parts are those of the array before, in other buffers, as the fields of a
//! box are. If all ranks find so, only the first is matched, and the others get its plans.

use super::{Part, Result};
use crate::memory::{filled, vec_for};
use std::sync::Arc;

pub struct Twins {
    /// For each array up to one past the rank's last.
    differs: Vec<bool>,
    /// For each buffer, that of the same part of the next array, if that is a twin.
    next: Vec<usize>,
}

impl Twins {
    /// The parts have been checked, so the numbers of their arrays are small.
    pub fn new([had, wanted]: &[Vec<Part>; 2]) -> Result<Self> {
        let mut parts: Vec<(usize, &Part)> = vec_for(had.len() + wanted.len())?;
        parts.extend(had.iter().chain(wanted).enumerate());
        parts.sort_unstable_by_key(|&(buffer, part)| (part.array, buffer));
        let arrays = parts.last().map_or(0, |last| last.1.array + 1);
        let (mut differs, mut next) = (filled(true, arrays + 1)?, filled(0, parts.len())?);
        let (mut before, mut rest) = (&parts[..0], &parts[..]);
        for (array, differs) in differs.iter_mut().enumerate() {
            let own = rest
                .split_off(..rest.partition_point(|it| it.1.array == array))
                .unwrap_or_default();
            let pairs = || before.iter().zip(own);
            *differs = array == 0
                || before.len() != own.len()
                || pairs().any(|(&(first, a), &(second, b))| {
                    (first < had.len()) != (second < had.len())
                        || !Arc::ptr_eq(&a.elements, &b.elements)
                        || a.datatype != b.datatype
                });
            pairs().for_each(|(first, second)| next[first.0] = second.0);
            before = own;
        }
        Ok(Self { differs, next })
    }

    pub fn is_twin(&self, array: usize) -> bool {
        !self.differs.get(array).is_some_and(|&differs| differs)
    }

    pub fn after(&self, buffer: usize) -> usize {
        self.next[buffer]
    }
}
