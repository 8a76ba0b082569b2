//! Fields of one pair of numbers that lie close together. They are permuted into a stage,
//! converted there as one run, and permuted into their places.

use super::permutation::{Move, Permutation, VECTOR};
use crate::kernel::number::NumberKernel;
use crate::kernel::{DefaultFloats, Simd, Stage};

/// The place of `count` packed numbers on either side.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub offsets: (usize, usize),
    pub count: usize,
}

#[derive(Debug)]
pub struct Bundle {
    gather: Permutation,
    kernel: NumberKernel,
    scatter: Permutation,
    /// In each record.
    numbers: usize,
    record_sizes: (usize, usize),
    per_stage: usize,
}

impl Bundle {
    /// As [`Permutation::of_first`], for fields that `kernel` converts between `number_sizes`.
    pub fn of_first(
        fields: impl Iterator<Item = Numbers> + Clone,
        kernel: NumberKernel,
        number_sizes: (usize, usize),
        record_sizes: (usize, usize),
        simd: Simd,
    ) -> Option<(Self, usize)> {
        let (from, to) = number_sizes;
        let placed = fields.scan(0, |before, field| {
            *before += field.count;
            Some((*before - field.count, field))
        });
        let mut taken = VECTOR / from.max(to);
        loop {
            let placed = placed.clone().take(taken);
            let numbers: usize = placed.clone().map(|(_, field)| field.count).sum();
            let gathers = placed.clone().map(|(before, Numbers { offsets, count })| Move {
                src_offset: offsets.0,
                dst_offset: before * from,
                bytes: count * from,
                unit: 1,
            });
            let scatters = placed.clone().map(|(before, Numbers { offsets, count })| Move {
                src_offset: before * to,
                dst_offset: offsets.1,
                bytes: count * to,
                unit: 1,
            });
            let gather = Permutation::of_first(gathers, (record_sizes.0, numbers * from), simd)?;
            let scatter = Permutation::of_first(scatters, (numbers * to, record_sizes.1), simd)?;
            taken = gather.1.min(scatter.1);
            if taken == placed.count() {
                let per_stage = Stage::elements(numbers * from.max(to)) as usize;
                let (gather, scatter) = (gather.0, scatter.0);
                return Some((
                    Self { gather, kernel, scatter, numbers, record_sizes, per_stage },
                    taken,
                ));
            }
        }
    }

    /// Never inlined, so that nested records do not each hold two stages.
    ///
    /// # Safety
    /// As for [`Permutation::run`].
    #[inline(never)]
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, count: usize) {
        let (mut from, mut to) = (Stage::new(), Stage::new());
        let floats = DefaultFloats::enter();
        for first in (0..count).step_by(self.per_stage) {
            let records = self.per_stage.min(count - first);
            // SAFETY: these records are among the caller's, and the stages hold their numbers.
            unsafe {
                self.gather.run(src.add(first * self.record_sizes.0), from.start(), records);
                self.kernel.run(&floats, from.start(), to.start(), records * self.numbers);
                self.scatter.run(to.start(), dst.add(first * self.record_sizes.1), records);
            }
        }
    }
}
