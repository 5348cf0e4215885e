/* The matrix kernels for NEON. */
#include "kernels/arm/vec_neon.h"

#include "kernels/matrix_template.h"
