//! The floating-point environment belongs to the program, which may trap, flush subnormals or round
//! upwards. The kernels need IEEE's default, so they borrow the CPU for as long as they compute.

use machine::Saved;
use std::marker::PhantomData;

/// While one exists, this thread rounds to nearest even, keeps subnormals and traps nothing.
/// Dropping it brings back the program's modes and flags. Kernels that compute ask to see one.
///
/// The compiler does not know that arithmetic depends on the environment. What holds a kernel
/// between the two changes is that it reads and writes memory, which they might do too.
pub struct DefaultFloats {
    program: Saved,
    this_thread: PhantomData<*const ()>,
}

impl DefaultFloats {
    #[inline(always)]
    pub fn enter() -> Self {
        Self { program: machine::enter(), this_thread: PhantomData }
    }

    /// Runs `callback` in the program's environment. What it changes there stays changed.
    pub fn suspended<R>(&mut self, callback: impl FnOnce() -> R) -> R {
        machine::leave(&self.program);
        let result = callback();
        self.program = machine::enter();
        result
    }
}

impl Drop for DefaultFloats {
    #[inline(always)]
    fn drop(&mut self) {
        machine::leave(&self.program);
    }
}

/// MXCSR has the modes and the flags. No kernel uses the x87, which has its own.
#[cfg(target_arch = "x86_64")]
mod machine {
    use std::arch::asm;

    pub type Saved = u32;
    const FLAGS: u32 = 0x3f;
    const DEFAULT_MODES: u32 = 0x1f80;

    #[inline(always)]
    pub fn enter() -> Saved {
        let program = read();
        if program & !FLAGS != DEFAULT_MODES {
            write(DEFAULT_MODES);
        }
        program
    }

    #[inline(always)]
    pub fn leave(program: &Saved) {
        if read() != *program {
            write(*program);
        }
    }

    #[inline(always)]
    fn read() -> u32 {
        let mut value = 0;
        // SAFETY: it writes only `value`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack)) };
        value
    }

    #[inline(always)]
    fn write(value: u32) {
        // SAFETY: the value is the one that Rust assumes, or the one that Rust was called with.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

/// FPCR has the modes, all 0 by default, and FPSR the flags. Writing either is slow.
#[cfg(target_arch = "aarch64")]
mod machine {
    use std::arch::asm;

    pub struct Saved {
        modes: u64,
        flags: u64,
    }

    #[inline(always)]
    pub fn enter() -> Saved {
        let (modes, flags);
        // SAFETY: it reads two registers, and sets the modes that Rust assumes.
        unsafe {
            asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) modes, out(reg) flags, options(nostack));
            if modes != 0 {
                asm!("msr fpcr, xzr", options(nostack));
            }
        }
        Saved { modes, flags }
    }

    #[inline(always)]
    pub fn leave(program: &Saved) {
        let flags: u64;
        // SAFETY: it writes back the values that Rust was called with.
        unsafe {
            asm!("mrs {}, fpsr", out(reg) flags, options(nostack));
            if flags != program.flags {
                asm!("msr fpsr, {}", in(reg) program.flags, options(nostack));
            }
            if program.modes != 0 {
                asm!("msr fpcr, {}", in(reg) program.modes, options(nostack));
            }
        }
    }
}

/// Elsewhere the C library does it.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod machine {
    use core::ffi::c_int;

    /// More room than any `fenv_t` needs.
    pub type Saved = [u64; 8];
    const FE_TONEAREST: c_int = 0;

    unsafe extern "C" {
        fn feholdexcept(environment: *mut Saved) -> c_int;
        fn fesetround(mode: c_int) -> c_int;
        fn fesetenv(environment: *const Saved) -> c_int;
    }

    pub fn enter() -> Saved {
        let mut program = Saved::default();
        // SAFETY: there is room for the environment, and the mode is the one that Rust assumes.
        unsafe {
            feholdexcept(&mut program);
            fesetround(FE_TONEAREST);
        }
        program
    }

    pub fn leave(program: &Saved) {
        // SAFETY: `feholdexcept` has filled it.
        unsafe { fesetenv(program) };
    }
}
