/* The steering kernels for NEON. */
#include "kernels/arm/vec_neon.h"

#define PB_SQRT(v) vsqrtq_f32(v)
#include "kernels/sense_template.h"
