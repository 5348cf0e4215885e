/* The neighbour kernel for plain C. */
#include "kernels/ref/vec_scalar.h"

#include "kernels/sense_template.h"
