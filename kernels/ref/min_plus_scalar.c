/* The min-plus kernels for plain C. */
#include "kernels/ref/vec_scalar.h"

#include "kernels/min_plus_template.h"
