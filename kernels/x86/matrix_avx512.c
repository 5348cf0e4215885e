/* The matrix kernels for AVX-512. */
#include "kernels/x86/vec_avx512.h"

#include "kernels/x86/stream.h"

#include "kernels/matrix_template.h"
