/* The lane kernels in plain C. */
#include "kernels/ref/vec_scalar.h"

#include "kernels/lane_flood_template.h"
