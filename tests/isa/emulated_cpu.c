/* Replaces kernels/isa.c where the AVX-512 kernels are emulated. */
#define pb_isa_available pb_isa_really_available
#include "kernels/isa.c" /* NOLINT(bugprone-suspicious-include) */
#undef pb_isa_available

bool pb_isa_available(pb_isa isa) {
    return isa == PB_ISA_AVX512 || pb_isa_really_available(isa);
}
