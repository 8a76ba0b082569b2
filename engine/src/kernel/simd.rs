//! Which instruction set the kernels use.

use crate::control;

/// Declares [`Level`] with the variants of one architecture, each with its name and its test.
macro_rules! levels {
    ($($(#[$doc:meta])* $variant:ident: $name:literal, $runs_here:expr;)*) => {
        /// A family of kernels for this architecture, from the slowest to the fastest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Level {
            Portable,
            $($(#[$doc])* $variant,)*
        }

        impl Level {
            pub const ALL: &[Level] = &[Level::Portable, $(Level::$variant),*];
            pub const NAMES: &[&str] = &["portable", $($name),*];

            fn runs_here(self) -> bool {
                match self {
                    Level::Portable => true,
                    $(Level::$variant => $runs_here,)*
                }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
use std::arch::is_x86_feature_detected as has;
#[cfg(target_arch = "x86_64")]
levels! {
    /// AVX2, BMI1, BMI2, F16C, FMA and POPCNT.
    Avx2: "avx2", {
        let scalar = has!("bmi1") && has!("bmi2") && has!("popcnt");
        scalar && has!("avx2") && has!("f16c") && has!("fma")
    };
    /// Those, and AVX-512 F, BW, DQ and VL.
    Avx512: "avx512", {
        let wide = has!("avx512f") && has!("avx512bw") && has!("avx512dq");
        wide && has!("avx512vl") && Level::Avx2.runs_here()
    };
    /// Those, and AVX-512 VBMI and VBMI2, which permute single bytes.
    Avx512Vbmi: "avx512vbmi", {
        has!("avx512vbmi") && has!("avx512vbmi2") && Level::Avx512.runs_here()
    };
}

#[cfg(target_arch = "aarch64")]
levels! {
    /// Its kernels take the lanes of a register to be in little-endian order.
    Neon: "neon", cfg!(all(target_feature = "neon", target_endian = "little"));
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
levels! {}

impl Level {
    pub const WIDEST: Level = Level::ALL[Level::ALL.len() - 1];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A [`Level`] that this CPU runs. Holding one is what makes a call to its kernels sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

impl Simd {
    pub const PORTABLE: Simd = Simd(Level::Portable);

    /// Every level that this CPU runs, slowest first.
    pub fn available() -> impl Iterator<Item = Simd> {
        Level::ALL.iter().copied().filter(|level| level.runs_here()).map(Simd)
    }

    /// The fastest level of this CPU, capped by [`control::SIMD`].
    #[inline]
    pub fn current() -> Simd {
        // The control holds only what `up_to` has returned.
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
        Simd::available().filter(|simd| simd.0 <= cap).last().unwrap_or(Simd::PORTABLE)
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
