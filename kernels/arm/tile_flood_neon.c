/* The 32-bit tile kernels for NEON. */
#define PB_TILE_WIDE 0
#define PB_TILE_KERNELS pb_tile_kernels_neon
#include "kernels/arm/part_neon.h"

#include "kernels/tile_flood_template.h"
