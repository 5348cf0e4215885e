/* What every set of vector primitives shares. */
#ifndef PB_KERNELS_VEC_H
#define PB_KERNELS_VEC_H

#include <stdbool.h>
#include <stdint.h>

#define PB_INLINE static inline __attribute__((always_inline))

/* A loop that unrolls, so that the array it indexes can live in registers. */
#define PB_EACH_VECTOR(index, count)                                                               \
    _Pragma("GCC unroll 16") for (unsigned(index) = 0; (index) < (count); (index)++)

#endif
