/* The names and sizes of a matrix's types and methods. */
#ifndef PB_MATRIX_NAMES_H
#define PB_MATRIX_NAMES_H

#include <pathbake/matrix.h>

/* "f64", "f32", "u32" and so on; NULL past the last. */
const char *pb_dtype_name(pb_dtype type);

/* The bytes of one value; 0 past the last. */
size_t pb_dtype_size(pb_dtype type);

/* "auto", "floods", "lanes", "dissection" or "floyd-warshall"; NULL past the last. */
const char *pb_matrix_method_name(pb_matrix_method method);

#endif
