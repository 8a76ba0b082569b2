//! Which instruction set the kernels use.

use crate::control;
use crate::cpu::Level;

/// A [`Level`] that this CPU runs. Holding one is what makes a call to its kernels sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

impl Simd {
    pub const PORTABLE: Simd = Simd(Level::Portable);

    /// Every level that this CPU runs, slowest first.
    pub fn available() -> impl Iterator<Item = Simd> {
        Level::available().map(Simd)
    }

    /// The fastest level of this CPU, capped by [`control::SIMD`].
    #[inline]
    pub fn current() -> Simd {
        // The control holds only what `Level::up_to` has returned.
        Simd(match control::SIMD.get() {
            0 => Level::Portable,
            #[cfg(target_arch = "x86_64")]
            1 => Level::Avx2,
            #[cfg(target_arch = "x86_64")]
            2 => Level::Avx512,
            _ => Level::WIDEST,
        })
    }

    /// Runs `work` on `target`, compiled for AVX2 too as far as it is inlined here.
    #[inline(always)]
    pub(crate) fn vectorised<T>(self, target: &mut T, work: impl FnOnce(&mut T)) {
        #[cfg(target_arch = "x86_64")]
        if self.0 >= Level::Avx2 {
            #[target_feature(enable = "avx2")]
            fn wide<T>(target: &mut T, work: impl FnOnce(&mut T)) {
                work(target)
            }
            // SAFETY: the CPU runs this level.
            return unsafe { wide(target, work) };
        }
        work(target)
    }

    /// The fastest level of this CPU that is not above `cap`.
    pub fn up_to(cap: Level) -> Simd {
        Simd(Level::up_to(cap))
    }

    /// Whether one instruction moves any bytes of a cache line to any places, under a mask.
    #[inline]
    pub(crate) fn permutes_bytes(self) -> bool {
        cfg!(target_arch = "x86_64") && self.0 == Level::WIDEST
    }

    #[inline]
    pub fn level(self) -> Level {
        self.0
    }
}
