/* The influence kernels for plain C. */
#include "kernels/ref/vec_scalar.h"

#define PB_SQRT(v) ((pb_reals){sqrt((v)[0])})
#include "kernels/stamp_template.h"
