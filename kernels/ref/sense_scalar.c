/* The steering kernels for plain C. */
#include "kernels/ref/vec_scalar.h"

#define PB_SQRT(v) ((floats){sqrtf((v)[0])})
#include "kernels/sense_template.h"
