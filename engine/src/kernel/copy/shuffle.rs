//! A pattern of short moves as a few windows, each of which is loaded, shuffled and stored.
//!
//! AVX-512 does that under masks. Other instruction sets store whole windows of 16 bytes, so they
//! need a packed destination, in which each window overwrites what the one before has left.

use crate::kernel::{Block, Simd, Step};
use crate::memory::TryGrow;

/// As many windows as stay in registers.
const FEW_WINDOWS: usize = 8;
const NARROW: usize = 16;
const VECTOR: usize = 64;
const SMALLEST_PAGE: isize = 4096;

/// `bytes` bytes at two offsets, in which each `unit` is reversed.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub src: isize,
    pub dst: isize,
    pub bytes: usize,
    pub unit: usize,
}

#[derive(Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
struct Window {
    src: isize,
    dst: isize,
    /// For each destination byte, the source byte that it takes. The others become 0, unless masked.
    picks: [u8; VECTOR],
    /// How far one turn reaches in the source, and the destination bytes that it has.
    reach: usize,
    written: u64,
}

#[derive(Debug)]
pub struct Shuffle {
    windows: Vec<Window>,
    /// The loop that repeats the pattern, with as many turns as the windows hold.
    together: Step,
    moves: usize,
    is_masked: bool,
    /// How many turns must follow those that [`Self::run_followed`] is given.
    pub spare_turns: usize,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    is_far: bool,
}

impl Shuffle {
    /// Every instruction set takes a move of this many bytes.
    pub const LONGEST_MOVE: usize = NARROW;
    /// No window holds enough longer ones to beat plain moves.
    pub const LONGEST_THAT_GAINS: usize = VECTOR / 3;

    /// `None` if the CPU or the moves do not allow it. Without masks they must fill each turn of the
    /// destination, and come in its order.
    pub fn new(
        moves: impl ExactSizeIterator<Item = Move> + Clone,
        inner: Step,
        simd: Simd,
    ) -> Option<Self> {
        let is_packed = || {
            let mut end = moves.clone().next().map_or(0, |first| first.dst);
            let turn_end = end + inner.dst;
            let follows = |next: Move| {
                std::mem::replace(&mut end, next.dst + next.bytes as isize) == next.dst
            };
            moves.clone().all(follows) && end == turn_end
        };
        (simd.permutes_bytes() || is_packed())
            .then(|| Self::with_gaps(moves, inner, FEW_WINDOWS, simd))?
    }

    /// [`Self::new`] for a caller that may have every byte of the destination's turns overwritten,
    /// unless [`Simd::permutes_bytes`].
    pub fn with_gaps(
        moves: impl ExactSizeIterator<Item = Move> + Clone,
        inner: Step,
        most_windows: usize,
        simd: Simd,
    ) -> Option<Self> {
        let (is_masked, count) = (simd.permutes_bytes(), moves.len());
        let (src_room, dst_room) = if is_masked { (2 * VECTOR, VECTOR) } else { (NARROW, NARROW) };
        let is_near = (1..=SMALLEST_PAGE).contains(&inner.src) && inner.dst > 0;
        if simd == Simd::PORTABLE || inner.count < 2 || !(is_masked || is_near) {
            return None;
        }
        let mut windows = Vec::new();
        let mut rest = moves;
        while let Some(first) = rest.clone().next() {
            let (mut src, mut dst, mut taken) = (first.src..first.src, first.dst..first.dst, 0);
            for next in rest.clone() {
                let wider = |span: &std::ops::Range<isize>, at: isize| {
                    span.start.min(at)..span.end.max(at + next.bytes as isize)
                };
                let (from, to) = (wider(&src, next.src), wider(&dst, next.dst));
                if from.len() > src_room || to.len() > dst_room {
                    break;
                }
                (src, dst, taken) = (from, to, taken + 1);
            }
            if taken == 0 || windows.len() == most_windows {
                return None;
            }
            let mut window = Window {
                src: src.start,
                dst: dst.start,
                picks: [0x80; _],
                reach: src.len(),
                written: 0,
            };
            for next in rest.by_ref().take(taken) {
                let (from, to) = ((next.src - src.start) as usize, (next.dst - dst.start) as usize);
                for (unit, picks) in
                    window.picks[to..][..next.bytes].chunks_mut(next.unit).enumerate()
                {
                    let last = from + (unit + 1) * next.unit - 1;
                    picks.iter_mut().enumerate().for_each(|(at, pick)| *pick = (last - at) as u8);
                }
                window.written |= u64::MAX >> (VECTOR - next.bytes) << to;
            }
            windows.try_push(window).ok()?;
        }
        let mut together = Step { count: 1, ..inner };
        if let [only] = &mut windows[..]
            && let written = VECTOR - only.written.leading_zeros() as usize
            && inner.src > 0
            && inner.dst >= written as isize
        {
            let (src, dst) = (inner.src as usize, inner.dst as usize);
            together.count = 1 + ((src_room - only.reach) / src).min((dst_room - written) / dst);
            for at in (dst..(together.count - 1) * dst + written).filter(|_| together.count > 1) {
                let before = only.picks[at - dst];
                only.picks[at] = if before == 0x80 { before } else { before + src as u8 };
            }
            only.written =
                (0..together.count).fold(0, |all, turn| all | only.written << (turn * dst));
        }
        let spare_turns =
            if is_masked { 0 } else { (NARROW - 1).div_ceil(inner.src.min(inner.dst) as usize) };
        (count > 0).then_some(Self {
            windows,
            together,
            moves: count,
            is_masked,
            spare_turns,
            is_far: false,
        })
    }

    /// If `is_far`, it asks the cache for what it will need.
    pub fn fetching(self, is_far: bool) -> Self {
        Self { is_far, ..self }
    }

    /// How many turns its windows hold.
    pub fn together(&self) -> usize {
        self.together.count
    }

    /// Makes them hold no more than that. They must be masked.
    pub fn take_only(&mut self, turns: usize) {
        self.windows[0].written = self.written(turns);
        self.together.count = turns;
    }

    /// The destination bytes that some turns have in the first window.
    #[inline(always)]
    fn written(&self, turns: usize) -> u64 {
        let kept = if turns == self.together.count {
            !0
        } else {
            !(!0 << (turns * self.together.dst as usize))
        };
        self.windows[0].written & kept
    }

    pub fn moves_per_window(&self) -> usize {
        self.moves * self.together.count / self.windows.len()
    }

    pub fn beats_plain_moves(&self) -> bool {
        let (moves, windows) = (self.moves * self.together.count, self.windows.len());
        match (self.is_masked, windows) {
            (true, 1) => moves >= 3,
            (true, _) => moves >= 5 * windows,
            (false, _) => 4 * moves >= 5 * windows,
        }
    }

    /// Without masks, takes a block whose inner loop has the strides that it was made for. Where a
    /// window would pass the end, `rest` is given at least `least` inner turns.
    ///
    /// # Safety
    /// The contract of the module above holds for the pattern's moves in each turn.
    #[inline(always)]
    pub unsafe fn run(
        &self,
        mut src: *const u8,
        mut dst: *mut u8,
        block: &Block,
        least: usize,
        rest: impl FnOnce(*const u8, *mut u8, &Block),
    ) {
        let (inner, outer, mut rows) = (&block.inner, &block.outer, block.outer.count);
        // SAFETY: what follows each window is a later row, or turns that `rest` takes afterwards.
        unsafe {
            if rows > 1
                && (NARROW as isize..=SMALLEST_PAGE).contains(&outer.src)
                && outer.dst == inner.count as isize * inner.dst
                && outer.dst >= NARROW as isize
            {
                self.run_followed(src, dst, inner.count, outer, rows - 1);
                ((src, dst), rows) = (outer.advance(src, dst, rows - 1), 1);
            }
            let done = inner.count.saturating_sub(self.spare_turns.max(least));
            if done > 0 {
                self.run_followed(src, dst, done, outer, rows);
            }
            let (src, dst) = inner.advance(src, dst, done);
            let (inner, outer) =
                (Step { count: inner.count - done, ..*inner }, Step { count: rows, ..*outer });
            rest(src, dst, &Block { run: block.run, inner, outer })
        }
    }

    /// # Safety
    /// As for [`Self::run`], for `turns` in each of `rows` and the spare turns after them, whose
    /// destination it may overwrite.
    #[inline(always)]
    pub unsafe fn run_followed(
        &self,
        src: *const u8,
        dst: *mut u8,
        turns: usize,
        outer: &Step,
        rows: usize,
    ) {
        // SAFETY: the same contract, and a `Simd` showed that the CPU runs it.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            if self.is_masked {
                return masked::run(self, src, dst, turns, outer, rows);
            }
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            narrow::LOOPS[self.windows.len().min(FEW_WINDOWS + 1) - 1](
                self, src, dst, turns, outer, rows,
            );
        }
    }

    /// The loop over windows that cover `turns`, or reach past them.
    #[inline(always)]
    fn repeats(&self, turns: usize) -> Step {
        let Step { count, src, dst } = self.together;
        Step { count: turns.div_ceil(count), src: src * count as isize, dst: dst * count as isize }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod narrow {
    use super::{FEW_WINDOWS, Shuffle, Step};
    use crate::kernel::Block;
    use crate::kernel::copy::halves::{self, Half, with_halves};
    use crate::kernel::loops::hidden;

    type Loop = unsafe fn(&Shuffle, *const u8, *mut u8, usize, &Step, usize);

    pub static LOOPS: [Loop; FEW_WINDOWS + 1] =
        [run::<1>, run::<2>, run::<3>, run::<4>, run::<5>, run::<6>, run::<7>, run::<8>, run_many];

    with_halves! {
        /// # Safety
        /// As for [`Shuffle::run_followed`].
        unsafe fn run_many(shuffle: &Shuffle, src: *const u8, dst: *mut u8, turns: usize, outer: &Step, rows: usize) {
            Block { run: 1, inner: shuffle.repeats(turns), outer: Step { count: rows, ..*outer } }.each_run(src, dst, |src, dst| {
                for window in &shuffle.windows {
                    // SAFETY: it starts at a selected byte, and the caller vouches for its end.
                    unsafe {
                        let picks = window.picks.as_ptr().cast::<Half>().read_unaligned();
                        halves::copy_picked(src.offset(window.src), dst.offset(window.dst), picks);
                    }
                }
            })
        }

        /// # Safety
        /// As for [`Shuffle::run_followed`], which has this many windows.
        unsafe fn run<const WINDOWS: usize>(
            shuffle: &Shuffle,
            src: *const u8,
            dst: *mut u8,
            turns: usize, outer: &Step, rows: usize
        ) {
            let (inner, first) = (shuffle.repeats(turns), &shuffle.windows[0]);
            let (src, dst) = (src.wrapping_offset(first.src), dst.wrapping_offset(first.dst));
            let unroll = if WINDOWS == 1 { 4 } else { 1 };
            // SAFETY: each window starts at a selected byte, and the caller vouches for its end.
            unsafe {
                let windows: [(isize, isize, Half); WINDOWS] = std::array::from_fn(|at| {
                    let window = &shuffle.windows[at];
                    let picks = window.picks.as_ptr().cast::<Half>().read_unaligned();
                    (window.src - first.src, window.dst - first.dst, picks)
                });
                Block { run: 1, inner, outer: Step { count: rows, ..*outer } }.each_row(src, dst, |src, dst| {
                    let mut at = (src, dst);
                    let mut several = |repeats: usize| {
                        for repeat in 0..repeats {
                            let (src, dst) = inner.advance(at.0, at.1, repeat);
                            for (from, to, picks) in windows {
                                halves::copy_picked(src.offset(from), dst.offset(to), picks);
                            }
                        }
                        at = hidden(inner.advance(at.0, at.1, repeats));
                    };
                    for _ in 0..inner.count / unroll {
                        several(unroll);
                    }
                    for _ in 0..inner.count % unroll {
                        several(1);
                    }
                })
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod masked {
    use super::{Shuffle, Step, VECTOR, Window};
    use crate::kernel::Block;
    use crate::kernel::copy::load;
    use crate::kernel::copy::window::{Bytes, Lanes, Masks};
    use std::arch::x86_64::*;

    /// # Safety
    /// As for [`Shuffle::run_followed`], on a CPU that permutes bytes.
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,bmi2")]
    pub unsafe fn run(
        shuffle: &Shuffle,
        src: *const u8,
        dst: *mut u8,
        turns: usize,
        outer: &Step,
        rows: usize,
    ) {
        // SAFETY: each access is masked to the span of the turns that the row has.
        unsafe {
            let left_over = turns % shuffle.together();
            let inner = shuffle.repeats(turns - left_over);
            let block = Block { run: 1, inner, outer: Step { count: rows, ..*outer } };
            if shuffle.windows.len() > 1 {
                return block.each_run(src, dst, |src, dst| {
                    for window in &shuffle.windows {
                        let (src, dst) = (src.offset(window.src), dst.offset(window.dst));
                        let second = if window.reach > VECTOR { VECTOR } else { 0 };
                        shuffle.fetch_ahead([src, src.add(second)], dst, inner);
                        let low = load::bytes_of_64(src, _bzhi_u64(!0, window.reach as u32));
                        let high = match second {
                            0 => low,
                            _ => load::bytes_of_64(
                                src.add(VECTOR),
                                _bzhi_u64(!0, (window.reach - VECTOR) as u32),
                            ),
                        };
                        let picks = _mm512_loadu_si512(window.picks.as_ptr().cast());
                        let moved = _mm512_permutex2var_epi8(low, picks, high);
                        _mm512_mask_storeu_epi8(dst.cast(), window.written, moved);
                    }
                });
            }
            let (whole, tail) =
                (shuffle.masks(shuffle.together()), shuffle.masks(left_over.max(1)));
            let (at, picks) = shuffle.only_window();
            block.each_row(src.wrapping_offset(at.0), dst.wrapping_offset(at.1), |src, dst| {
                if shuffle.is_far {
                    let second = if whole.high == 0 { 0 } else { VECTOR };
                    Block::one_row(1, inner).each_run(src, dst, |src, dst| {
                        shuffle.fetch_ahead([src, src.add(second)], dst, inner);
                        Bytes::copy_windows(src, dst, Step::ONCE, whole, picks);
                    });
                } else if inner.count > 0 {
                    Bytes::copy_windows(src, dst, inner, whole, picks);
                }
                if left_over > 0 {
                    let (src, dst) = inner.advance(src, dst, inner.count);
                    Bytes::copy_windows(src, dst, Step::ONCE, tail, picks);
                }
            })
        }
    }

    impl Shuffle {
        /// Masked moves do not set the CPU's own prefetcher going.
        #[inline(always)]
        pub(crate) fn fetch_ahead(&self, [low, high]: [*const u8; 2], dst: *mut u8, step: Step) {
            const STEPS: usize = 32;
            if self.is_far {
                let ((low, dst), (high, _)) =
                    (step.advance(low, dst, STEPS), step.advance(high, dst, STEPS));
                // SAFETY: a prefetch reads nothing and cannot fault.
                [low, high, dst]
                    .into_iter()
                    .for_each(|at| unsafe { _mm_prefetch::<_MM_HINT_T0>(at.cast()) });
            }
        }

        /// The offsets and the permutation of the first window.
        #[inline(always)]
        pub(crate) fn only_window(&self) -> ((isize, isize), __m512i) {
            let Window { src, dst, picks, .. } = self.windows[0];
            // SAFETY: any bytes are a vector.
            ((src, dst), unsafe { std::mem::transmute::<[u8; VECTOR], __m512i>(picks) })
        }

        /// Its masks for some of the turns that it holds.
        #[inline(always)]
        pub(crate) fn masks(&self, turns: usize) -> Masks {
            let reach = (turns - 1) * self.together.src as usize + self.windows[0].reach;
            let read = u128::MAX >> (2 * VECTOR - reach);
            Masks { low: read as u64, high: (read >> VECTOR) as u64, dst: self.written(turns) }
        }
    }
}
