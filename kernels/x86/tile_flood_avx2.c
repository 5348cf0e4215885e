/* The 32-bit tile kernels for AVX2. */
#define PB_TILE_WIDE 0
#define PB_TILE_KERNELS pb_tile_kernels_avx2
#include "kernels/x86/part_avx2.h"

#include "kernels/tile_flood_template.h"
