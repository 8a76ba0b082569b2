//! Vector loads of bytes that Rust must not take as integers: padding, which may be uninitialised,
//! and gaps, which may be another thread's. Assembly gives whatever bits are there.
//!
//! Each needs the bytes that it loads to be mapped. A lane outside a mask is 0.

macro_rules! load {
    ($name:ident($($mask:ident: $bits:ty)?) -> $vector:ty, $features:literal, $register:ident, $code:literal) => {
        #[inline]
        #[target_feature(enable = $features)]
        pub unsafe fn $name(src: *const u8 $(, $mask: $bits)?) -> $vector {
            let value;
            // SAFETY: the module's contract.
            unsafe {
                std::arch::asm!(
                    $code,
                    value = lateout($register) value,
                    src = in(reg) src,
                    $($mask = in(kreg) $mask,)?
                    options(pure, readonly, nostack, preserves_flags),
                );
            }
            value
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod machine {
    use std::arch::x86_64::{__m128i, __m256i, __m512i};

    load!(all_16() -> __m128i, "avx2", xmm_reg, "vmovdqu {value}, [{src}]");
    load!(all_32() -> __m256i, "avx2", ymm_reg, "vmovdqu {value}, [{src}]");
    load!(all_64() -> __m512i, "avx512f", zmm_reg, "vmovdqu64 {value}, [{src}]");
    load!(bytes_of_32(mask: u32) -> __m256i, "avx512bw,avx512vl", ymm_reg, "vmovdqu8 {value} {{{mask}}} {{z}}, [{src}]");
    load!(bytes_of_64(mask: u64) -> __m512i, "avx512bw", zmm_reg, "vmovdqu8 {value} {{{mask}}} {{z}}, [{src}]");

    #[inline]
    #[target_feature(enable = "avx2")]
    pub unsafe fn two_of_16(low: *const u8, high: *const u8) -> __m256i {
        let value;
        // SAFETY: the module's contract.
        unsafe {
            std::arch::asm!(
                "vmovdqu {value:x}, [{low}]",
                "vinserti128 {value}, {value}, [{high}], 1",
                value = out(ymm_reg) value,
                low = in(reg) low,
                high = in(reg) high,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        value
    }
}

#[cfg(target_arch = "aarch64")]
mod machine {
    load!(all_16() -> std::arch::aarch64::uint8x16_t, "neon", vreg, "ldr {value:q}, [{src}]");
}

pub use machine::*;
