/* The influence kernels for AVX2. */
#include "kernels/x86/vec_avx2.h"

#define PB_SQRT(v) _mm256_sqrt_pd(v)
#include "kernels/stamp_template.h"
