/* Picks the matrix kernels of an instruction set. */
#include "kernels/matrix.h"

const pb_matrix_kernels *pb_matrix_kernels_for(pb_isa isa, bool wide) {
#if defined(__x86_64__)
    if (isa == PB_ISA_AVX2)
        return &pb_matrix_kernels_avx2[wide];
    if (isa == PB_ISA_AVX512)
        return &pb_matrix_kernels_avx512[wide];
#elif defined(__aarch64__)
    if (isa == PB_ISA_NEON)
        return &pb_matrix_kernels_neon[wide];
#endif
    return &pb_matrix_kernels_scalar[wide];
}
