/* The lane kernels for NEON. */
#include "kernels/arm/vec_neon.h"

#include "kernels/lane_flood_template.h"
