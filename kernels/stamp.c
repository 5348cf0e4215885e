/* Picks the influence kernels of an instruction set. */
#include "kernels/stamp.h"

const pb_stamp_kernels *pb_stamp_for(pb_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case PB_ISA_AVX2:
        return &pb_stamp_avx2;
    case PB_ISA_AVX512:
        return &pb_stamp_avx512;
#elif defined(__aarch64__)
    case PB_ISA_NEON:
        return &pb_stamp_neon;
#endif
    default:
        return &pb_stamp_scalar;
    }
}
