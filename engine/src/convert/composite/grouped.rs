//! The short fields of a record, in groups that each take one turn: those whose bytes only change
//! places, and those of each pair of numbers.

use super::record::Field;
use crate::convert::Steps;
use crate::kernel::copy::{Move, Shuffle};
use crate::kernel::number::NumberKernel;
use crate::kernel::{Block, DefaultFloats, Pattern, PatternKernel, Simd, Step};
use crate::memory::{OutOfMemory, TryGrow};

/// A field of this many values is converted where it lies, and a shorter one with others.
pub const LONG_FIELD: usize = 32;
/// A longer copy is quicker by itself.
const LONGEST_MOVE: usize = 64;
/// The groups take no fewer records.
pub const FEWEST_RECORDS: usize = 8;

#[derive(Debug)]
pub struct Groups {
    shuffle: Option<Shuffle>,
    numbers: Vec<PatternKernel>,
    record: Step,
}

impl Groups {
    /// Marks the fields that it takes. If `overwrites`, the fields fill the destination.
    pub fn new(
        fields: &mut [Field],
        (src_size, dst_size): (usize, usize),
        overwrites: bool,
        simd: Simd,
    ) -> Result<Self, OutOfMemory> {
        // So many turns keep the tables short, as a conversion may be made for one small call.
        let record =
            Step { count: 4 * FEWEST_RECORDS, src: src_size as isize, dst: dst_size as isize };
        let mut groups = Self { shuffle: None, numbers: Vec::new(), record };
        if overwrites || simd.permutes_bytes() {
            groups.take_moves(fields, simd)?;
        }
        for first in 0..fields.len() {
            if let Some(kernel) = as_numbers(&fields[first]) {
                groups.take_numbers(&mut fields[first..], kernel)?;
            }
        }
        Ok(groups)
    }

    fn take_moves(&mut self, fields: &mut [Field], simd: Simd) -> Result<(), OutOfMemory> {
        let mut moves = Vec::new();
        for Move { src, dst, bytes, unit } in fields.iter().filter_map(as_move) {
            for at in (0..bytes).step_by(Shuffle::LONGEST_MOVE) {
                let (by, bytes) = (at as isize, Shuffle::LONGEST_MOVE.min(bytes - at));
                moves.try_push(Move { src: src + by, dst: dst + by, bytes, unit })?;
            }
        }
        moves.sort_unstable_by_key(|next| next.dst);
        // A lone copy is quicker with plain moves, unless a window takes several.
        let is_lone_copy = matches!(moves[..], [Move { unit: 1, .. }]);
        self.shuffle = Shuffle::with_gaps(moves.iter().copied(), self.record, usize::MAX, simd)
            .filter(|shuffle| !is_lone_copy || shuffle.beats_plain_moves())
            .map(|shuffle| shuffle.fetching(true));
        if self.shuffle.is_some() {
            fields.iter_mut().for_each(|field| field.is_grouped = as_move(field).is_some());
        }
        Ok(())
    }

    fn take_numbers(
        &mut self,
        fields: &mut [Field],
        kernel: NumberKernel,
    ) -> Result<(), OutOfMemory> {
        let (src, dst, simd) = kernel.made_for();
        let is_alike =
            |field: &Field| as_numbers(field).is_some_and(|of| of.made_for() == (src, dst, simd));
        let (sizes, mut starts) = ((src.number.size(), dst.number.size()), Vec::new());
        for field in fields.iter().filter(|field| is_alike(field)) {
            for at in 0..field.count {
                let start = (field.src_offset + at * sizes.0, field.dst_offset + at * sizes.1);
                starts.try_push((start.0 as isize, start.1 as isize))?;
            }
        }
        let pattern = Pattern { starts, run: 1, sizes };
        if let Some(group) = PatternKernel::in_lanes(kernel, &pattern, self.record) {
            self.numbers.try_push(group)?;
            fields
                .iter_mut()
                .filter(|field| is_alike(field))
                .for_each(|field| field.is_grouped = true);
        }
        Ok(())
    }

    /// How many records must follow those that [`Self::run`] is given, to be converted after them.
    pub fn spare_records(&self) -> usize {
        self.shuffle.as_ref().map_or(0, |moves| moves.spare_turns)
    }

    pub fn turns(&self) -> usize {
        usize::from(self.shuffle.is_some()) + self.numbers.len()
    }

    /// It comes before the other fields, which it may overwrite.
    ///
    /// # Safety
    /// Both sides have `count` records, at least [`FEWEST_RECORDS`], and the spare ones after them.
    pub unsafe fn run(&self, floats: &DefaultFloats, src: *const u8, dst: *mut u8, count: usize) {
        // SAFETY: the same contract.
        unsafe {
            self.shuffle
                .iter()
                .for_each(|moves| moves.run_followed(src, dst, count, &Step::ONCE, 1));
            for numbers in &self.numbers {
                numbers.run(
                    Some(floats),
                    src,
                    dst,
                    &Block::one_row(numbers.run, Step { count, ..self.record }),
                );
            }
        }
    }
}

fn as_move(field: &Field) -> Option<Move> {
    let unit = match &field.conversion.steps {
        Steps::Copy => 1,
        Steps::Number(kernel) => kernel.reversed_unit()?,
        _ => return None,
    };
    let (src, dst, bytes) =
        (field.src_offset as isize, field.dst_offset as isize, field.src_bytes());
    (bytes <= LONGEST_MOVE).then_some(Move { src, dst, bytes, unit })
}

fn as_numbers(field: &Field) -> Option<NumberKernel> {
    match field.conversion.steps {
        Steps::Number(kernel) if !field.is_grouped && field.count < LONG_FIELD => {
            kernel.in_lanes().map(|_| kernel)
        }
        _ => None,
    }
}
