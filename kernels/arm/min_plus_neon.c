/* The min-plus kernels for NEON. */
#include "kernels/arm/vec_neon.h"

#include "kernels/min_plus_template.h"
