//! The loops over equal runs, written once for copies and for operations.
//!
//! Each has the contract of its [`Mover`] for every run of the block.

use super::{Block, List, Simd, Step};

/// A pattern of up to this many runs may keep its offsets in registers.
pub const SHORT_PATTERN: usize = 12;

/// Loops that reach so far are unlikely to stay in a cache.
pub const FAR_BYTES: usize = 16 << 20;

/// What is done to one run, for a class of sizes.
pub trait Mover {
    /// The size, if the class has only one.
    const BYTES: Option<usize> = None;

    /// # Safety
    /// `bytes` is in the class, and that many bytes at `src` and `dst` are selected and lie apart.
    unsafe fn apply(src: *const u8, dst: *mut u8, bytes: usize);

    /// # Safety
    /// As for [`Self::apply`], for each of four runs that lie apart.
    #[inline(always)]
    unsafe fn apply_to_four(at: impl Fn(usize) -> (*const u8, *mut u8), bytes: usize) {
        for index in 0..4 {
            // SAFETY: the same contract.
            unsafe { Self::apply(at(index).0, at(index).1, bytes) }
        }
    }
}

pub type EvenLoop = unsafe fn(*const u8, *mut u8, &Block);
pub type ListLoop = unsafe fn(*const u8, *mut u8, &Block, &List);

/// The loops of one mover on one instruction set.
#[derive(Debug)]
pub struct Loops {
    pub(super) even: EvenLoop,
    /// With the source listed, the destination, or both; and the first two with a scale.
    listed: [ListLoop; 5],
    /// The first three for each length of a short pattern, from 2.
    short: &'static [[ListLoop; 3]],
}

macro_rules! compiled {
    ($(#[$features:meta])? $mover:ident) => {{
        $(#[$features])?
        unsafe fn even<M: Mover>(src: *const u8, dst: *mut u8, block: &Block) {
            let is_packed = |stride: isize| M::BYTES == Some(stride as usize);
            // SAFETY: the module's contract.
            unsafe {
                if const { M::BYTES.is_some() } && is_packed(block.inner.dst) {
                    self::even::<M, true, false, false>(src, dst, block)
                } else if const { M::BYTES.is_none() } || !is_packed(block.inner.src) {
                    self::even::<M, true, true, false>(src, dst, block)
                } else if const { matches!(M::BYTES, Some(..8)) } && outruns_memory(block.inner) {
                    self::even::<M, false, true, true>(src, dst, block)
                } else {
                    self::even::<M, false, true, false>(src, dst, block)
                }
            }
        }

        $(#[$features])?
        unsafe fn listed<M: Mover, const SRC: bool, const DST: bool, const SCALED: bool>(
            src: *const u8,
            dst: *mut u8,
            block: &Block,
            list: &List,
        ) {
            // SAFETY: the module's contract.
            unsafe { self::listed::<M, SRC, DST>(src, dst, block, list, if SCALED { list.scale } else { 1 }) }
        }

        Loops {
            even: even::<$mover>,
            listed: [
                listed::<$mover, true, false, false>,
                listed::<$mover, false, true, false>,
                listed::<$mover, true, true, false>,
                listed::<$mover, true, false, true>,
                listed::<$mover, false, true, true>,
            ],
            short: &[],
        }
    }};
}

impl Loops {
    /// For a mover so quick that loading its offsets would show.
    pub(super) const fn tiny<M: Mover>() -> &'static Loops {
        macro_rules! each {
            ($($runs:literal)*) => {
                [$([short::<M, $runs, true, false>, short::<M, $runs, false, true>, short::<M, $runs, true, true>]),*]
            };
        }
        const { &Loops { short: &each!(2 3 4 5 6 7 8 9 10 11 12), ..*Self::narrow::<M>() } }
    }

    /// For a rare one, whose loops are kept few and short.
    pub(super) const fn single<M: Mover>() -> &'static Loops {
        /// # Safety
        /// The module's contract.
        unsafe fn even<M: Mover>(src: *const u8, dst: *mut u8, block: &Block) {
            // SAFETY: the same contract.
            block.each_run(src, dst, |src, dst| unsafe { M::apply(src, dst, block.run) })
        }

        /// # Safety
        /// The module's contract.
        unsafe fn listed<M: Mover>(src: *const u8, dst: *mut u8, block: &Block, list: &List) {
            let at = |offsets: &[u32], index: usize| {
                offsets.get(index).map_or(index * block.run, |&at| at as usize * list.scale)
            };
            list.each_start((src, dst), block, |src, dst, count| {
                for index in 0..count {
                    // SAFETY: the same contract.
                    unsafe {
                        M::apply(
                            src.add(at(list.src, index)),
                            dst.add(at(list.dst, index)),
                            block.run,
                        )
                    }
                }
            })
        }
        &Loops { even: even::<M>, listed: [listed::<M>; 5], short: &[] }
    }

    /// For one that gains nothing from vectors of more than 16 bytes.
    pub(super) const fn narrow<M: Mover>() -> &'static Loops {
        &compiled!(M)
    }

    /// For one that gains nothing from more than 32.
    pub(super) fn medium<M: Mover>(simd: Simd) -> &'static Loops {
        match simd.level() {
            #[cfg(target_arch = "x86_64")]
            level if level >= super::Level::Avx2 => &compiled!(
                #[target_feature(enable = "avx2")]
                M
            ),
            _ => Self::narrow::<M>(),
        }
    }

    pub(super) fn wide<M: Mover>(simd: Simd) -> &'static Loops {
        match simd.level() {
            #[cfg(target_arch = "x86_64")]
            level if level >= super::Level::Avx512 => &compiled!(
                #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
                M
            ),
            _ => Self::medium::<M>(simd),
        }
    }

    /// Whether the loop for a pattern of this many runs reads only one turn of its list.
    pub(super) fn is_short(&self, runs: usize) -> bool {
        (2..2 + self.short.len()).contains(&runs)
    }

    /// The loop for `list`, which has offsets on at least one side.
    #[inline]
    pub(super) fn for_list(&self, list: &List) -> ListLoop {
        let sides = if list.src.is_empty() { 1 } else { 2 * usize::from(!list.dst.is_empty()) };
        match list.scale {
            1 if self.is_short(list.per_turn) => self.short[list.per_turn - 2][sides],
            1 => self.listed[sides],
            _ => self.listed[3 + sides],
        }
    }
}

/// Hides how a loop's addresses advance. The compiler would otherwise step from run to run, with
/// one more instruction for each than an offset in a register takes.
#[inline(always)]
pub(super) fn hidden((mut src, mut dst): (*const u8, *mut u8)) -> (*const u8, *mut u8) {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: it has no instructions.
    unsafe {
        std::arch::asm!("/* {} {} */", inout(reg) src, inout(reg) dst, options(readonly, nostack, preserves_flags))
    };
    (src, dst)
}

/// Whether a row has so many stores to each cache line that they hold up the fetching of the next.
#[inline(always)]
fn outruns_memory(row: Step) -> bool {
    (1..16).contains(&row.dst) && row.count * row.dst as usize >= FAR_BYTES
}

/// For a stride on these sides. The runs of another follow each other.
#[inline(always)]
unsafe fn even<M: Mover, const SRC: bool, const DST: bool, const FETCHES: bool>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
) {
    let (run, mut inner) = (M::BYTES.unwrap_or(block.run), block.inner);
    inner.src = if SRC { inner.src } else { run as isize };
    inner.dst = if DST { inner.dst } else { run as isize };
    let unroll = const { unroll::<M>(SRC && DST) };
    block.each_row(
        src,
        dst,
        #[inline(always)]
        |src, dst| {
            let mut at = (src, dst);
            in_groups(
                inner.count,
                unroll,
                #[inline(always)]
                |runs| {
                    #[cfg(target_arch = "x86_64")]
                    for ahead in [at.0, at.1].into_iter().filter(|_| FETCHES) {
                        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                        // SAFETY: a prefetch reads nothing and cannot fault.
                        unsafe { _mm_prefetch::<_MM_HINT_T0>(ahead.wrapping_add(1024).cast()) }
                    }
                    let place = |turn: usize| inner.advance(at.0, at.1, turn);
                    // SAFETY: this is reached once for each run of the row.
                    unsafe {
                        for four in 0..runs / 4 {
                            M::apply_to_four(|turn| place(4 * four + turn), run);
                        }
                        for turn in 0..runs % 4 {
                            M::apply(place(turn).0, place(turn).1, run);
                        }
                    }
                    at = hidden(inner.advance(at.0, at.1, runs));
                },
            )
        },
    )
}

#[inline(always)]
unsafe fn listed<M: Mover, const SRC: bool, const DST: bool>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    list: &List,
    scale: usize,
) {
    let (run, from, to) = (M::BYTES.unwrap_or(block.run), list.src.as_ptr(), list.dst.as_ptr());
    list.each_start(
        (src, dst),
        block,
        #[inline(always)]
        |src, dst, count| {
            let mut done = 0;
            in_groups(
                count,
                const { unroll::<M>(false) },
                #[inline(always)]
                |runs| {
                    for index in 0..runs {
                        // SAFETY: a listed side has `count` offsets, and each leads to a run.
                        unsafe {
                            let at = |is_listed: bool, offsets: *const u32| match is_listed {
                                true => offsets.add(done + index).read() as usize * scale,
                                false => (done + index) * run,
                            };
                            M::apply(src.add(at(SRC, from)), dst.add(at(DST, to)), run)
                        }
                    }
                    done += runs;
                    // Keeps the compiler from unrolling it further, or making gathers of it.
                    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                },
            )
        },
    )
}

/// For a list with `RUNS` in each turn.
unsafe fn short<M: Mover, const RUNS: usize, const SRC: bool, const DST: bool>(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    list: &List,
) {
    let run = const { M::BYTES.unwrap() };
    // SAFETY: a listed side has `RUNS` offsets, and each leads to a run in every turn.
    unsafe {
        let offset = |is_listed: bool, offsets: &[u32], index: usize| match is_listed {
            true => *offsets.get_unchecked(index) as isize,
            false => (index * run) as isize,
        };
        let first = (offset(SRC, list.src, 0), offset(DST, list.dst, 0));
        let mut offsets = [(0, 0); RUNS];
        for (index, at) in offsets.iter_mut().enumerate() {
            *at = (offset(SRC, list.src, index) - first.0, offset(DST, list.dst, index) - first.1);
        }
        let inner = block.inner;
        block.each_row(
            src.offset(first.0),
            dst.offset(first.1),
            #[inline(always)]
            |src, dst| {
                let mut at = (src, dst);
                in_groups(
                    inner.count,
                    if RUNS < 5 { 2 } else { 1 },
                    #[inline(always)]
                    |turns| {
                        for _ in 0..turns {
                            offsets
                                .iter()
                                .for_each(|by| M::apply(at.0.offset(by.0), at.1.offset(by.1), run));
                            at = hidden(inner.advance(at.0, at.1, 1));
                        }
                    },
                )
            },
        )
    }
}

const fn unroll<M: Mover>(has_two_strides: bool) -> usize {
    match M::BYTES {
        Some(1 | 2 | 4 | 8) if !has_two_strides => 8,
        Some(..=32) => 4,
        _ => 2,
    }
}

/// Covers `count` with calls whose argument is a constant. `unroll` is 1, 2, 4 or 8.
#[inline(always)]
fn in_groups(count: usize, unroll: usize, mut several: impl FnMut(usize)) {
    for _ in 0..count / unroll {
        several(unroll);
    }
    let rest = count % unroll;
    if rest == 0 {
        return;
    }
    if rest & 4 != 0 {
        several(4);
    }
    if rest & 2 != 0 {
        several(2);
    }
    if rest & 1 != 0 {
        several(1);
    }
}
