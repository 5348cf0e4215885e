/* The lane kernels for AVX2. */
#include "kernels/x86/vec_avx2.h"

#include "kernels/lane_flood_template.h"
