/* Picks the particle kernel of an instruction set. */
#include "kernels/particle_step.h"

pb_step_particles_fn *pb_step_particles_for(pb_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case PB_ISA_AVX2:
        return pb_step_particles_avx2;
    case PB_ISA_AVX512:
        return pb_step_particles_avx512;
#elif defined(__aarch64__)
    case PB_ISA_NEON:
        return pb_step_particles_neon;
#endif
    default:
        return pb_step_particles_scalar;
    }
}
