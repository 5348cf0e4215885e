/* The neighbour kernel for NEON. */
#include "kernels/arm/vec_neon.h"

#include "kernels/sense_template.h"
