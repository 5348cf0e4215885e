/* Picks the lane kernels of an instruction set. */
#include "kernels/lane_flood.h"

const pb_lane_kernels *pb_lane_kernels_for(pb_isa isa, bool wide) {
    switch (isa) {
#if defined(__x86_64__)
    case PB_ISA_AVX2:
        return &pb_lane_kernels_avx2[wide];
    case PB_ISA_AVX512:
        return &pb_lane_kernels_avx512[wide];
#elif defined(__aarch64__)
    case PB_ISA_NEON:
        return &pb_lane_kernels_neon[wide];
#endif
    default:
        return &pb_lane_kernels_scalar[wide];
    }
}
