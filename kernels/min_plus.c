/* Picks the min-plus kernels of an instruction set. */
#include "kernels/min_plus.h"

const pb_min_plus_kernels *pb_min_plus_for(pb_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case PB_ISA_AVX2:
        return &pb_min_plus_avx2;
    case PB_ISA_AVX512:
        return &pb_min_plus_avx512;
#elif defined(__aarch64__)
    case PB_ISA_NEON:
        return &pb_min_plus_neon;
#endif
    default:
        return &pb_min_plus_scalar;
    }
}
