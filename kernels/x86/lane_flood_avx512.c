/* The lane kernels for AVX-512. */
#include "kernels/x86/vec_avx512.h"

#include "kernels/lane_flood_template.h"
