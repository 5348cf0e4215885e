/* The steering kernels for AVX2. */
#include "kernels/x86/vec_avx2.h"

#define PB_SQRT(v) _mm256_sqrt_ps(v)
#include "kernels/sense_template.h"
