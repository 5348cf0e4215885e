/* The types of the values in an array, such as a matrix. */
#ifndef PATHBAKE_ARRAY_FILE_H
#define PATHBAKE_ARRAY_FILE_H

#include <pathbake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pb_dtype {
    PB_DTYPE_F64 = 0, /* double */
    PB_DTYPE_F32 = 1, /* float */
    PB_DTYPE_U32 = 2, /* uint32_t, and so on */
    PB_DTYPE_U16 = 3,
    PB_DTYPE_U8 = 4,
    PB_DTYPE_U64 = 5,
    PB_DTYPE_I32 = 6,
    PB_DTYPE_I16 = 7,
    PB_DTYPE_I8 = 8,
    PB_DTYPE_I64 = 9,
} pb_dtype;

#ifdef __cplusplus
}
#endif
#endif
