//! Fields whose bytes only change places, as in a copy or a change of byte order. With AVX-512,
//! one instruction moves all that lie close together, of several records.

use crate::kernel::Simd;
use std::ops::Range;

/// The bytes of a destination window. A source window has twice as many.
pub const VECTOR: usize = 64;

/// `bytes` bytes of each record, in which each `unit`, a power of two, is reversed.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub src_offset: usize,
    pub dst_offset: usize,
    pub bytes: usize,
    pub unit: usize,
}

#[derive(Debug)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub struct Permutation {
    /// Where the windows start in a record.
    offsets: (usize, usize),
    record_sizes: (usize, usize),
    /// How many records the windows take, and how far the fields of one reach in the source.
    records: usize,
    src_span: usize,
    /// For each destination byte, the source byte that it takes.
    index: [u8; VECTOR],
    /// The destination bytes that the first record gets.
    written: u64,
}

fn runs_on(simd: Simd) -> bool {
    #[cfg(target_arch = "x86_64")]
    return simd.level() == crate::kernel::Level::Avx512 && is_x86_feature_detected!("avx512vbmi");
    #[cfg(not(target_arch = "x86_64"))]
    {
        _ = simd;
        false
    }
}

impl Permutation {
    /// Takes as many of the first `moves` as fit in the windows, and says how many. They lie
    /// within their records, in the order of their source offsets.
    pub fn of_first(
        moves: impl Iterator<Item = Move> + Clone,
        record_sizes @ (src_size, dst_size): (usize, usize),
        simd: Simd,
    ) -> Option<(Self, usize)> {
        let first = moves.clone().next().filter(|_| runs_on(simd))?;
        let cover = |span: &Range<usize>, at: usize, bytes: usize| {
            span.start.min(at)..span.end.max(at + bytes)
        };
        let mut src = first.src_offset..first.src_offset;
        let mut dst = first.dst_offset..first.dst_offset;
        let mut taken = 0;
        for Move { src_offset, dst_offset, bytes, .. } in moves.clone() {
            let wider = (cover(&src, src_offset, bytes), cover(&dst, dst_offset, bytes));
            if wider.0.len() > 2 * VECTOR || wider.1.len() > VECTOR {
                break;
            }
            ((src, dst), taken) = (wider, taken + 1);
        }
        let records =
            1 + ((2 * VECTOR - src.len()) / src_size).min((VECTOR - dst.len()) / dst_size);
        // A lone copy is quicker with plain moves, unless a window takes several.
        if taken == 0 || taken == 1 && first.unit == 1 && records < 3 {
            return None;
        }

        let (mut index, mut written) = ([0; VECTOR], 0);
        for Move { src_offset, dst_offset, bytes, unit } in moves.take(taken) {
            for byte in 0..bytes {
                let from = src_offset - src.start + (byte ^ (unit - 1));
                let to = dst_offset - dst.start + byte;
                written |= 1 << to;
                for record in 0..records {
                    index[to + record * dst_size] = (from + record * src_size) as u8;
                }
            }
        }
        let (offsets, src_span) = ((src.start, dst.start), src.len());
        Some((Self { offsets, record_sizes, records, src_span, index, written }, taken))
    }

    /// # Safety
    /// `src` is readable and `dst` is writable for `count` records each, and they lie apart.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, count: usize) {
        use crate::kernel::copy::load;
        use std::arch::x86_64::*;
        /// The CPU's own prefetching falls behind at the start of each page.
        const AHEAD: usize = 2048;

        let (src_size, dst_size) = self.record_sizes;
        let masks = |records: usize| {
            let read = u128::MAX >> (2 * VECTOR - ((records - 1) * src_size + self.src_span));
            let written = (0..records).fold(0, |mask, at| mask | self.written << (at * dst_size));
            (read as u64, (read >> VECTOR) as u64, written)
        };
        let (mut src, mut dst) =
            (src.wrapping_add(self.offsets.0), dst.wrapping_add(self.offsets.1));
        let (mut left, ahead) = (count, AHEAD.next_multiple_of(src_size));
        // SAFETY: the CPU has the features, or `of_first` would have refused. Loads are masked to
        // the records that are left, stores to their fields, and a prefetch cannot fault.
        unsafe {
            let index = _mm512_loadu_epi8(self.index.as_ptr().cast());
            while left > 0 {
                let records = self.records.min(left);
                let (low, high, written) = masks(records);
                // An empty mask over an unmapped page is slow, so stay on the first vector.
                let second = if high == 0 { 0 } else { VECTOR };
                while left >= records {
                    _mm_prefetch::<_MM_HINT_T0>(src.wrapping_add(ahead).cast());
                    _mm_prefetch::<_MM_HINT_T0>(src.wrapping_add(ahead + second).cast());
                    let low = load::bytes_of_64(src, low);
                    let high = load::bytes_of_64(src.add(second), high);
                    let moved = _mm512_permutex2var_epi8(low, index, high);
                    _mm512_mask_storeu_epi8(dst.cast(), written, moved);
                    src = src.wrapping_add(records * src_size);
                    dst = dst.wrapping_add(records * dst_size);
                    left -= records;
                }
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub unsafe fn run(&self, _: *const u8, _: *mut u8, _: usize) {
        unreachable!("only AVX-512 has permutations")
    }
}
