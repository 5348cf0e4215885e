/* What __builtin_cpu_supports reads on x86-64, which zig's runtime lacks. The layout and the bits
 * are libgcc's, and only those that the live pair asks for are set. */
#ifdef __x86_64__
#include <cpuid.h>

enum { HAS_SSE42 = 1 << 8, HAS_AVX2 = 1 << 10, HAS_BMI2 = 1 << 17, SAVES_AVX_REGISTERS = 6 };

struct {
    unsigned vendor, type, subtype, features;
} __cpu_model; /* NOLINT: the compiler chooses the name */

__attribute__((constructor)) static void find_features(void) {
    unsigned a, b, c, d, saved = 0;
    __cpuid(1, a, b, c, d);
    __cpu_model.features = c & bit_SSE4_2 ? HAS_SSE42 : 0;
    if (c & bit_OSXSAVE)
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & SAVES_AVX_REGISTERS) == SAVES_AVX_REGISTERS &&
        __get_cpuid_count(7, 0, &a, &b, &c, &d))
        __cpu_model.features |= (b & bit_AVX2 ? HAS_AVX2 : 0) | (b & bit_BMI2 ? HAS_BMI2 : 0);
}
#endif
