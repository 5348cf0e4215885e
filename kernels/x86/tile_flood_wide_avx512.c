/* The 64-bit tile kernels for AVX-512. */
#define PB_TILE_WIDE 1
#define PB_TILE_KERNELS pb_wide_tile_kernels_avx512
#include "kernels/x86/part_avx512.h"

#include "kernels/tile_flood_template.h"
