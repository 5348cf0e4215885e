/* The influence kernels for AVX-512. */
#include "kernels/x86/vec_avx512.h"

#define PB_SQRT(v) _mm512_sqrt_pd(v)
#include "kernels/stamp_template.h"
