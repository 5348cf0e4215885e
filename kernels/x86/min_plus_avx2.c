/* The min-plus kernels for AVX2. */
#include "kernels/x86/vec_avx2.h"

#include "kernels/min_plus_template.h"
