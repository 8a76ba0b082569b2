/* Floating-point environments that programs set. Needs _GNU_SOURCE. */
#ifndef ENVIRONMENT_H
#define ENVIRONMENT_H

#include <fenv.h>
#include <stdint.h>

/* Few AArch64 machines trap, and there TRAPS is the default environment. */
enum { TRAPS, FLUSHING, UPWARD, DOWNWARD, TOWARD_ZERO, FLAGS_RAISED, FLAGS_CLEAR, ENVIRONMENTS };

/* The modes and flags of the unit that computes with floats and doubles. */
static inline uint64_t environment_now(void) {
#ifdef __x86_64__
    return __builtin_ia32_stmxcsr();
#elif defined __aarch64__
    return (uint64_t)__builtin_aarch64_get_fpcr() << 32 | __builtin_aarch64_get_fpsr();
#else
    return (uint64_t)(fegetexcept() ^ fegetround()) << 32 | (unsigned)fetestexcept(FE_ALL_EXCEPT);
#endif
}

static inline void leave_environment(void) { fesetenv(FE_DFL_ENV); }

/* Returns what environment_now gives until the environment changes. */
static inline uint64_t enter_environment(int environment) {
    leave_environment();
    switch (environment) {
    case TRAPS: feenableexcept(FE_ALL_EXCEPT); break;
    case UPWARD: fesetround(FE_UPWARD); break;
    case DOWNWARD: fesetround(FE_DOWNWARD); break;
    case TOWARD_ZERO: fesetround(FE_TOWARDZERO); break;
    case FLAGS_RAISED: feraiseexcept(FE_DIVBYZERO | FE_INVALID); break;
    }
#ifdef __x86_64__
    /* C has no names for the trap on subnormal operands, nor for what -Ofast sets. */
    if (environment == TRAPS) __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~0x100u);
    if (environment == FLUSHING) __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined __aarch64__
    /* With them go default NaNs, and the other format of halves. */
    if (environment == FLUSHING) __builtin_aarch64_set_fpcr(7u << 24);
#endif
    return environment_now();
}

#endif
