/* The neighbour kernel for AVX-512. */
#include "kernels/x86/vec_avx512.h"

#include "kernels/sense_template.h"
