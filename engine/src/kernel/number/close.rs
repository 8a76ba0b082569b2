//! Fills a register from numbers at an even stride, so close together that one load has several.

use crate::kernel::Step;
use crate::kernel::copy::load;
use std::arch::x86_64::*;
use std::marker::PhantomData;

pub(super) struct Close<S> {
    /// Brings the numbers in 16 bytes to the low end.
    picks: __m256i,
    stride: usize,
    /// How many registers a row fills before a load would pass its end.
    pub steps: usize,
    numbers: PhantomData<S>,
}

impl<S> Close<S> {
    const PER_LOAD: usize = if size_of::<S>() == 1 { 4 } else { 2 };

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn new(row: Step, lanes: usize) -> Option<Self> {
        let (size, stride) = (size_of::<S>(), row.src as usize);
        (1..=(16 - size) / (Self::PER_LOAD - 1)).contains(&stride).then_some(())?;
        let reach = (lanes - Self::PER_LOAD) * stride + 16;
        let room = ((row.count - 1) * stride + size).checked_sub(reach)?;
        let picks = std::array::from_fn(|at| (at / size * stride + at % size) as u8);
        let picks = _mm256_set1_epi64x(i64::from_le_bytes(picks));
        Some(Self { picks, stride, steps: room / (lanes * stride) + 1, numbers: PhantomData })
    }

    /// # Safety
    /// `src` is at one of a row's first `steps` registers, each of `lanes` numbers.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub unsafe fn fill(&self, src: *const u8, lanes: usize) -> __m256i {
        // SAFETY: each load lies within the row, whose gaps are too short to hold a page.
        unsafe {
            let at = |index: usize| src.add(index * Self::PER_LOAD * self.stride);
            let one = |index| _mm256_zextsi128_si256(load::all_16(at(index)));
            let two = |index| load::two_of_16(at(index), at(index + 2));
            let loaded = match lanes / Self::PER_LOAD {
                1 => return _mm256_shuffle_epi8(one(0), self.picks),
                2 => [one(0), one(1)],
                _ => [two(0), two(1)],
            };
            let first = _mm256_shuffle_epi8(loaded[0], self.picks);
            let second = _mm256_shuffle_epi8(loaded[1], self.picks);
            match (size_of::<S>(), lanes) {
                (4, _) => _mm256_unpacklo_epi64(first, second),
                (2, 8) => _mm256_permute4x64_epi64::<0b1000>(_mm256_unpacklo_epi32(first, second)),
                _ => _mm256_unpacklo_epi32(first, second),
            }
        }
    }
}
