/* The influence kernels for NEON. */
#include "kernels/arm/vec_neon.h"

#define PB_SQRT(v) vsqrtq_f64(v)
#include "kernels/stamp_template.h"
