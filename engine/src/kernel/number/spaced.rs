//! Picks numbers that lie a few bytes apart, converts them and packs them, in one pass. Through a
//! stage, reading and converting would take turns. The loop here is AVX-512's; AVX2 has [`picked`].

use super::avx512::store;
use super::portable::Scalar;
use super::vector::{self, Orders, Vector};
use super::{NumberKernel, Swaps, Table, picked, table};
use crate::kernel::copy::{Grid, comb};
use crate::kernel::{DefaultFloats, Level, Simd};
use std::arch::x86_64::*;

const VECTOR: usize = 64;

pub(super) type Loop = unsafe fn(*const u8, *mut u8, &Grid, Swaps, bool);

static TABLE: Table<Loop> = table!(convert);

impl NumberKernel {
    /// Whether [`Self::run_spaced`] takes rows of `count` numbers that are `stride` bytes apart.
    pub fn takes_spaced(&self, count: u64, stride: u64) -> bool {
        let (src, dst) = (self.numbers.0.size() as u64, self.numbers.1.size() as u64);
        if self.simd.level() == Level::Avx2 {
            return picked::suits(src, count);
        }
        let lanes = VECTOR as u64 / src.max(dst);
        self.simd.level() == Level::Avx512
            && count >= lanes
            && (src..=(2 * VECTOR as u64 - src) / (lanes - 1)).contains(&stride)
            && is_x86_feature_detected!("avx512vbmi")
    }

    /// Whether [`Self::run_spaced`] can bypass the cache, which takes stores of a whole line.
    pub fn streams_spaced(simd: Simd, src_size: usize, dst_size: usize) -> bool {
        simd.level() == Level::Avx512 && dst_size >= src_size
    }

    /// Converts the numbers of `grid`, whose rows are packed in the destination. If `streams`, the
    /// stores may bypass the cache.
    ///
    /// # Safety
    /// [`Self::takes_spaced`] has accepted the source's inner stride, the numbers are valid on both
    /// sides and share no byte, and if `streams`, a `Stream` is dropped before they are used.
    pub unsafe fn run_spaced(
        &self,
        _: &DefaultFloats,
        src: *const u8,
        dst: *mut u8,
        grid: &Grid,
        streams: bool,
    ) {
        let table = if self.simd.level() == Level::Avx2 { &picked::TABLE } else { &TABLE };
        let convert = table[self.numbers.0 as usize][self.numbers.1 as usize];
        // SAFETY: the same contract.
        unsafe { convert(src, dst, grid, self.swaps, streams) }
    }
}

/// # Safety
/// As for [`NumberKernel::run_spaced`].
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi")]
unsafe fn convert<S: Scalar, D: Scalar>(
    src: *const u8,
    dst: *mut u8,
    grid: &Grid,
    swaps: Swaps,
    streams: bool,
) {
    let Grid { inner, outer, .. } = *grid;
    let (lanes, stride) = (const { vector::lanes::<__m512i, S, D>() }, inner.src as usize);
    let reversal = if swaps.src { size_of::<S>() - 1 } else { 0 };
    let picks: [u8; VECTOR] = std::array::from_fn(|byte| {
        (byte / size_of::<S>() * stride + ((byte % size_of::<S>()) ^ reversal)) as u8
    });
    let whole = comb(size_of::<S>(), stride, lanes);
    let streams = streams && const { size_of::<D>() >= size_of::<S>() };

    // SAFETY: each access is masked to numbers that the row has, or covers `lanes` of them.
    unsafe {
        let picks = _mm512_loadu_si512(picks.as_ptr().cast());
        let order = Orders::<__m512i>::new::<S, D>(swaps).dst;
        let step = |src: *const u8, mask: u128| {
            // An empty mask over an unmapped page is allowed but slow, so stay on the first vector.
            let second = src.wrapping_add(if mask >> VECTOR == 0 { 0 } else { VECTOR });
            let low = _mm512_maskz_loadu_epi8(mask as u64, src.cast());
            let high = _mm512_maskz_loadu_epi8((mask >> VECTOR) as u64, second.cast());
            let value = vector::cast::<_, S, D>(_mm512_permutex2var_epi8(low, picks, high));
            if swaps.dst { value.shuffle(order) } else { value }
        };
        // Fewer than `lanes` numbers.
        let part = |(src, dst): (*const u8, *mut u8), count: usize| {
            if count > 0 {
                let value = step(src, whole >> ((lanes - count) * stride));
                _mm512_mask_storeu_epi8(dst.cast(), (1 << (count * size_of::<D>())) - 1, value);
            }
        };
        for row in 0..outer.count {
            let (src, dst) = outer.advance(src, dst, row);
            let streams = streams && dst.addr().is_multiple_of(size_of::<D>());
            let to_line = dst.addr().wrapping_neg() % VECTOR / size_of::<D>();
            let head = if streams { to_line.min(inner.count) } else { 0 };
            part((src, dst), head);
            let (mut src, mut dst) = inner.advance(src, dst, head);
            for _ in 0..(inner.count - head) / lanes {
                if streams {
                    _mm512_stream_si512(dst.cast(), step(src, whole));
                } else {
                    store(step(src, whole), dst, lanes * size_of::<D>());
                }
                (src, dst) = inner.advance(src, dst, lanes);
            }
            part((src, dst), (inner.count - head) % lanes);
        }
    }
}
