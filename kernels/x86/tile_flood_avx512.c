/* The 32-bit tile kernels for AVX-512: a line fills half a vector, but there are twice the
 * registers. */
#define PB_TILE_WIDE 0
#define PB_TILE_KERNELS pb_tile_kernels_avx512
#include "kernels/x86/part_avx2.h"

#include "kernels/tile_flood_template.h"
