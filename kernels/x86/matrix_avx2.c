/* The matrix kernels for AVX2. */
#include "kernels/x86/vec_avx2.h"

#include "kernels/x86/stream.h"

#include "kernels/matrix_template.h"
