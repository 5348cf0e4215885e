/* The neighbour kernel for AVX2. */
#include "kernels/x86/vec_avx2.h"

#include "kernels/sense_template.h"
