/* The instruction sets' names, and which of them this CPU runs. */
#include <pathbake/engine.h>

const char *pb_isa_name(pb_isa isa) {
    static const char *const names[] = {"auto", "scalar", "avx2", "avx512", "neon"};
    return (size_t)isa < sizeof names / sizeof *names ? names[isa] : NULL;
}

bool pb_isa_available(pb_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case PB_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    case PB_ISA_AVX512:
        return pb_isa_available(PB_ISA_AVX2) && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case PB_ISA_NEON:
#endif
    case PB_ISA_AUTO:
    case PB_ISA_SCALAR:
        return true;
    default:
        return false;
    }
}
