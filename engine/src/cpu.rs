//! The instruction sets that have kernels, and which of them this CPU runs.

#![forbid(unsafe_code)]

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

    /// Every level that this CPU runs, slowest first.
    pub fn available() -> impl Iterator<Item = Level> {
        Self::ALL.iter().copied().filter(|level| level.runs_here())
    }

    /// The fastest level of this CPU that is not above `cap`.
    pub fn up_to(cap: Level) -> Level {
        Self::available().filter(|&level| level <= cap).last().unwrap_or(Level::Portable)
    }
}
