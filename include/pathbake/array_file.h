/* Dense arrays to NumPy's .npy or to a bare .csv, streamed in bounded memory.
 *
 * Values go in row-major order: the last dimension runs fastest. A .npy is little-endian, in format
 * 1.0. A CSV has no header, and a line for each index of the first dimension; its reals are written
 * as pb_format_cost writes them. Nothing depends on the locale. */
#ifndef PATHBAKE_ARRAY_FILE_H
#define PATHBAKE_ARRAY_FILE_H

#include <pathbake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PB_MAX_DIMENSIONS 3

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

/* "f64", "f32", "u32" and so on; NULL past the last. */
PB_API const char *pb_dtype_name(pb_dtype type);

/* The bytes of one value; 0 past the last. */
PB_API size_t pb_dtype_size(pb_dtype type);

typedef struct pb_array_writer pb_array_writer;

/* Starts a .npy of 1 to PB_MAX_DIMENSIONS dimensions or a .csv of 1 or 2, which takes its name only
 * when committed. Keeps no pointer to its arguments; *writer is NULL on failure. Returns
 * PB_ERR_ARGUMENT for another extension, type or number of dimensions, PB_ERR_LIMIT for an array of
 * 2^62 bytes or more, PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
PB_API pb_status pb_array_writer_open(const char *path, pb_dtype type, const uint64_t *shape,
                                      size_t dimensions, pb_array_writer **writer, pb_error *error);

/* Adds the next `count` values of the writer's type, which need not make whole rows. For one thread
 * at a time. Returns PB_ERR_ARGUMENT past the array's end, or PB_ERR_SYSTEM. */
PB_API pb_status pb_array_writer_append(pb_array_writer *writer, const void *values, size_t count,
                                        pb_error *error);

/* Whether pb_array_writer_write_at may be used: true for a .npy that is a file, not a pipe. */
PB_API bool pb_array_writer_can_seek(const pb_array_writer *writer);

/* Writes `count` values from the array's value number `first` on. Several threads may call it at
 * once, in any order, each value being written once. Use either this or appending on one file.
 * Fails as appending does, and with PB_ERR_ARGUMENT if the writer can't seek. */
PB_API pb_status pb_array_writer_write_at(pb_array_writer *writer, uint64_t first,
                                          const void *values, size_t count, pb_error *error);

/* Puts the file in place. Frees `writer`, also on failure, which leaves any old file as it was.
 * Returns PB_ERR_ARGUMENT if values are missing, or PB_ERR_SYSTEM. */
PB_API pb_status pb_array_writer_commit(pb_array_writer *writer, pb_error *error);

/* Frees `writer` and leaves nothing behind. Takes NULL too. */
PB_API void pb_array_writer_discard(pb_array_writer *writer);

#ifdef __cplusplus
}
#endif
#endif
