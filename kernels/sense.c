/* Picks the steering kernels of an instruction set. */
#include "kernels/sense.h"

const pb_sense_kernels *pb_sense_for(pb_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case PB_ISA_AVX2:
        return &pb_sense_avx2;
    case PB_ISA_AVX512:
        return &pb_sense_avx512;
#elif defined(__aarch64__)
    case PB_ISA_NEON:
        return &pb_sense_neon;
#endif
    default:
        return &pb_sense_scalar;
    }
}
