//! Ways to combine one short run, by its number of values.

use super::rules::Rule;
use crate::kernel::Simd;
use crate::kernel::loops::{Loops, Mover};
use std::marker::PhantomData;

/// Longer runs are left to the loop that the compiler vectorises.
const LONGEST_BYTES: usize = 2048;

/// Exactly `N` values.
struct Exact<R, const N: usize>(PhantomData<R>);

/// `N` to `2 * N` values.
struct Twice<R, const N: usize>(PhantomData<R>);

/// More than `N` values.
struct Many<R, const N: usize>(PhantomData<R>);

/// The loops for a run of one value.
pub fn single<R: Rule>(bytes: usize, _: Simd) -> Option<&'static Loops> {
    (bytes == size_of::<R::Value>()).then_some(Loops::single::<Exact<R, 1>>())
}

pub fn any<R: Rule>(bytes: usize, simd: Simd) -> Option<&'static Loops> {
    Some(match bytes / size_of::<R::Value>() {
        1 => Loops::tiny::<Exact<R, 1>>(),
        2 => Loops::tiny::<Exact<R, 2>>(),
        3 => Loops::narrow::<Exact<R, 3>>(),
        4 => Loops::medium::<Exact<R, 4>>(simd),
        5 => Loops::medium::<Exact<R, 5>>(simd),
        6..8 => Loops::medium::<Twice<R, 4>>(simd),
        8 => Loops::medium::<Exact<R, 8>>(simd),
        9..=16 => Loops::medium::<Twice<R, 8>>(simd),
        _ if bytes < LONGEST_BYTES => Loops::medium::<Many<R, 8>>(simd),
        _ => return None,
    })
}

/// Works out `N` values, each at two addresses, and stores them once `meanwhile` has run. They stay
/// in this function: returned, they would pass through an integer register.
///
/// # Safety
/// Those are values, and no two are one in the destination.
#[inline(always)]
unsafe fn held_back<R: Rule, const N: usize>(
    at: impl Fn(usize) -> (*const u8, *mut u8),
    meanwhile: impl FnOnce(),
) {
    let mut values = [R::IDENTITY; N];
    // SAFETY: the same contract.
    unsafe {
        for (index, value) in values.iter_mut().enumerate() {
            let (src, dst) = at(index);
            *value = R::apply(
                dst.cast::<R::Value>().read_unaligned(),
                src.cast::<R::Value>().read_unaligned(),
            );
        }
        meanwhile();
        for (index, value) in values.iter().enumerate() {
            at(index).1.cast::<R::Value>().write_unaligned(*value);
        }
    }
}

/// # Safety
/// Both point to `N` values.
#[inline(always)]
pub unsafe fn at_once<R: Rule, const N: usize>(src: *const u8, dst: *mut u8) {
    // SAFETY: the same contract.
    unsafe { with_last::<R, N>((src, dst, size_of::<[R::Value; N]>()), |_| ()) }
}

/// Works out the last `N` values before `others` changes any of them, and stores them afterwards.
///
/// # Safety
/// The run has at least `N` values.
#[inline(always)]
unsafe fn with_last<R: Rule, const N: usize>(
    (src, dst, bytes): (*const u8, *mut u8, usize),
    others: impl FnOnce(usize),
) {
    let last = bytes - size_of::<[R::Value; N]>();
    // SAFETY: the same contract.
    unsafe {
        let at = |index: usize| last + index * size_of::<R::Value>();
        held_back::<R, N>(|index| (src.add(at(index)), dst.add(at(index))), || others(last))
    }
}

impl<R: Rule, const N: usize> Mover for Exact<R, N> {
    const BYTES: Option<usize> = Some(size_of::<[R::Value; N]>());

    #[inline(always)]
    unsafe fn apply(src: *const u8, dst: *mut u8, _: usize) {
        // SAFETY: the run has `N` values.
        unsafe { at_once::<R, N>(src, dst) }
    }

    /// With every load before the first store, one vector operation can serve several runs.
    #[inline(always)]
    unsafe fn apply_to_four(at: impl Fn(usize) -> (*const u8, *mut u8), bytes: usize) {
        // SAFETY: the same contract.
        unsafe {
            match N {
                1 => held_back::<R, 4>(at, || ()),
                _ => (0..4).map(at).for_each(|(src, dst)| Self::apply(src, dst, bytes)),
            }
        }
    }
}

impl<R: Rule, const N: usize> Mover for Twice<R, N> {
    #[inline(always)]
    unsafe fn apply(src: *const u8, dst: *mut u8, bytes: usize) {
        // SAFETY: the run's first and last `N` values cover it.
        unsafe { with_last::<R, N>((src, dst, bytes), |_| at_once::<R, N>(src, dst)) }
    }
}

impl<R: Rule, const N: usize> Mover for Many<R, N> {
    #[inline(always)]
    unsafe fn apply(src: *const u8, dst: *mut u8, bytes: usize) {
        // SAFETY: each group starts before the last, so it ends within the run.
        unsafe {
            with_last::<R, N>((src, dst, bytes), |last| {
                let mut at = 0;
                while at < last {
                    at_once::<R, N>(src.add(at), dst.add(at));
                    // Keeps the compiler from vectorising across the groups.
                    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                    at += size_of::<[R::Value; N]>();
                }
            })
        }
    }
}
