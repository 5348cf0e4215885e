/* What PB_ISA_AUTO means on this CPU. */
#ifndef PB_KERNELS_ISA_H
#define PB_KERNELS_ISA_H

#include <pathbake/engine.h>

static inline pb_isa pb_fastest_isa(void) {
    static const pb_isa by_speed[] = {PB_ISA_AVX512, PB_ISA_AVX2, PB_ISA_NEON};
    for (size_t i = 0; i < sizeof by_speed / sizeof *by_speed; i++)
        if (pb_isa_available(by_speed[i]))
            return by_speed[i];
    return PB_ISA_SCALAR;
}

#endif
