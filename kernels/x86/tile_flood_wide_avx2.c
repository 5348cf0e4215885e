/* The 64-bit tile kernels for AVX2. */
#define PB_TILE_WIDE 1
#define PB_TILE_KERNELS pb_wide_tile_kernels_avx2
#include "kernels/x86/part_avx2.h"

#include "kernels/tile_flood_template.h"
