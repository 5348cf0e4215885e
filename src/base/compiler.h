/* Hints to the compiler, which any compiler may do without. */
#ifndef PB_BASE_COMPILER_H
#define PB_BASE_COMPILER_H

#if defined(__x86_64__) && defined(__GNUC__)
/* For a function that is called only if pb_cpu_is_modern. */
#define PB_MODERN __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define pb_cpu_is_modern() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#endif

#ifdef __GNUC__
#define PB_SPECIALISED static inline __attribute__((always_inline))
#define PB_NEVER_INLINE __attribute__((noinline))
#define PB_LIKELY(condition) __builtin_expect(condition, 1)
#define PB_PREFETCH(address) __builtin_prefetch(address)
/* Makes the compiler choose with a conditional move. */
#define PB_COIN_TOSS(condition) __builtin_expect_with_probability(condition, 1, 0.5)
#define PB_MAY_ALIAS __attribute__((may_alias))
#else
#define PB_SPECIALISED static inline
#define PB_NEVER_INLINE
#define PB_LIKELY(condition) (condition)
#define PB_PREFETCH(address) ((void)(address))
#define PB_COIN_TOSS(condition) (condition)
#define PB_MAY_ALIAS
#endif

#endif
