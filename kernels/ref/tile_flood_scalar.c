/* The 32-bit tile kernels in plain C. */
#define PB_TILE_WIDE 0
#define PB_TILE_KERNELS pb_tile_kernels_scalar
#include "kernels/ref/part_scalar.h"

#include "kernels/tile_flood_template.h"
