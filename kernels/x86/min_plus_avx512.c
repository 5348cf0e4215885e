/* The min-plus kernels for AVX-512. */
#include "kernels/x86/vec_avx512.h"

#include "kernels/min_plus_template.h"
