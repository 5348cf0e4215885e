/* The 64-bit tile kernels in plain C. */
#define PB_TILE_WIDE 1
#define PB_TILE_KERNELS pb_wide_tile_kernels_scalar
#include "kernels/ref/part_scalar.h"

#include "kernels/tile_flood_template.h"
