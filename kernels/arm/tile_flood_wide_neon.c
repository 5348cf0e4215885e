/* The 64-bit tile kernels for NEON. */
#define PB_TILE_WIDE 1
#define PB_TILE_KERNELS pb_wide_tile_kernels_neon
#include "kernels/arm/part_neon.h"

#include "kernels/tile_flood_template.h"
