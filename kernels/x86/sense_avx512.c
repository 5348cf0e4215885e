/* The steering kernels for AVX-512. */
#include "kernels/x86/vec_avx512.h"

#define PB_SQRT(v) _mm256_sqrt_ps(v)
#include "kernels/sense_template.h"
