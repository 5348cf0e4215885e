/* The matrix kernels for plain C. */
#include "kernels/ref/vec_scalar.h"

#include "kernels/matrix_template.h"
