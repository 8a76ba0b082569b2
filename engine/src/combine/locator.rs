//! Makes pairs of values and their positions, for a search among plain numbers.

use super::compile::{is_real, pair_in};
use super::widened::convert;
use super::{CombineError, Combiner, Operation, Partials};
use crate::convert::Conversion;
use crate::datatype::{Datatype, Machine, Number};
use crate::kernel::copy::copy_block;
use crate::kernel::{Block, Simd, Step};

pub struct Locator {
    combiner: Combiner,
    value: (usize, Datatype),
    location_offset: usize,
    /// From a position to a location, and back.
    numbering: Conversion,
    back: Conversion,
    simd: Simd,
}

impl Locator {
    /// `None` unless the operation needs pairs, `src` is a real number and `result` is one pair.
    pub fn new(
        operation: Operation,
        src: &Datatype,
        result: &Datatype,
        simd: Simd,
    ) -> Result<Option<Self>, CombineError> {
        let pair = pair_in(result).filter(|&(size, ..)| size == result.size());
        let is_plain = is_real(src) || src.is_logical();
        let Some((_, value, location)) = pair.filter(|_| operation.locates() && is_plain) else {
            return Ok(None);
        };
        let position = &Machine::native(Number::U64).datatype();
        Ok(Some(Self {
            combiner: Combiner::new(operation, result, result, simd)?,
            value: (value.0, value.1.clone()),
            location_offset: location.0,
            numbering: Conversion::new(position, location.1, simd)?,
            back: Conversion::new(location.1, position, simd)?,
            simd,
        }))
    }

    pub fn value_type(&self) -> &Datatype {
        &self.value.1
    }

    pub(crate) fn value_size(&self) -> usize {
        self.value.1.size()
    }

    pub(crate) fn combiner(&self) -> &Combiner {
        &self.combiner
    }

    /// Whether a location holds every position below `count`. One of the last two is odd, which
    /// tests a float's precision.
    pub(crate) fn can_number(&self, count: u64) -> bool {
        (count.saturating_sub(2)..count).all(|position| {
            let (mut location, mut back) = (Partials::new(), 0u64);
            // SAFETY: a stage holds any number.
            unsafe {
                convert(&self.numbering, (&raw const position).cast(), location.start(), 1);
                convert(&self.back, location.start(), (&raw mut back).cast(), 1);
            }
            back == position
        })
    }

    /// Pairs `count` packed values, at least one, with the positions from `first` on.
    ///
    /// # Safety
    /// `values` is readable, `pairs` has room, they lie apart, and [`Partials`] hold `count` locations.
    pub(crate) unsafe fn pair_up(
        &self,
        values: *const u8,
        first: u64,
        count: usize,
        pairs: *mut u8,
    ) {
        const AT_ONCE: usize = 256;
        let (mut locations, size) = (Partials::new(), self.numbering.dst_size());
        // SAFETY: the same contract, and both numbers lie within a pair.
        unsafe {
            for done in (0..count).step_by(AT_ONCE) {
                let positions: [u64; AT_ONCE] =
                    std::array::from_fn(|at| first + (done + at) as u64);
                let to = locations.start().add(done * size);
                convert(&self.numbering, positions.as_ptr().cast(), to, AT_ONCE.min(count - done));
            }
            for (from, run, offset) in [
                (values, self.value_size(), self.value.0),
                (locations.start().cast_const(), size, self.location_offset),
            ] {
                let inner = Step { count, src: run as isize, dst: self.combiner.size() as isize };
                copy_block(self.simd, from, pairs.add(offset), &Block::one_row(run, inner));
            }
        }
    }
}
