/* Dense arrays to NumPy's .npy or to a bare .csv, streamed in bounded memory.
 *
 * Values go in row-major order: the last dimension runs fastest. A .npy is little-endian, in format
 * 1.0. A CSV has no header, and a line for each index of the first dimension; its reals are written
 * as pb_format_cost writes them. Nothing depends on the locale. */
#ifndef PB_FORMATS_ARRAY_WRITER_H
#define PB_FORMATS_ARRAY_WRITER_H

#include <pathbake/array_file.h>
#include <pathbake/map.h>

#define PB_MAX_DIMENSIONS 4

typedef struct pb_array_writer pb_array_writer;

/* Starts a .npy of 1 to PB_MAX_DIMENSIONS dimensions or a .csv of 1 or 2, which takes its name only
 * when committed. Keeps no pointer to its arguments; *writer is NULL on failure. Returns
 * PB_ERR_ARGUMENT for another extension, type or number of dimensions, PB_ERR_LIMIT for an array of
 * 2^62 bytes or more, PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
pb_status pb_array_writer_open(const char *path, pb_dtype type, const uint64_t *shape,
                               size_t dimensions, pb_array_writer **writer, pb_error *error);

/* The same for a .tif or an .asc that lies on a grid, of `bands` times the cells of one layer. */
pb_status pb_array_writer_open_raster(const char *path, pb_dtype type, const pb_map *map,
                                      size_t bands, pb_array_writer **writer, pb_error *error);

/* What the rows and columns of an array stand for, on a graph. */
typedef struct pb_array_nodes {
    const pb_layout *layout;
    const pb_site *rows, *columns; /* NULL for every node in turn */
    bool unnamed_rows;             /* only the columns are nodes */
    const char *heading;           /* of the values, in an array of one dimension */
    bool holds_sites;              /* the values, of PB_DTYPE_I64, are sites or -1 */
} pb_array_nodes;

/* If the file is a CSV and the nodes have ids of their own, gives it a header and a first column of
 * those. Call it before appending. What `nodes` points to must outlive the writer. */
pb_status pb_array_writer_label(pb_array_writer *writer, pb_array_nodes nodes, pb_error *error);

/* Adds the next `count` values of the writer's type, which need not make whole rows. For one thread
 * at a time. Returns PB_ERR_ARGUMENT past the array's end, or PB_ERR_SYSTEM. */
pb_status pb_array_writer_append(pb_array_writer *writer, const void *values, size_t count,
                                 pb_error *error);

/* Whether pb_array_writer_write_at may be used: true for a .npy that is a file, not a pipe. */
bool pb_array_writer_can_seek(const pb_array_writer *writer);

/* Writes `count` values from the array's value number `first` on. Several threads may call it at
 * once, in any order, each value being written once. Use either this or appending on one file.
 * Fails as appending does, and with PB_ERR_ARGUMENT if the writer can't seek. */
pb_status pb_array_writer_write_at(pb_array_writer *writer, uint64_t first, const void *values,
                                   size_t count, pb_error *error);

/* Puts the file in place. Frees `writer`, also on failure, which leaves any old file as it was.
 * Returns PB_ERR_ARGUMENT if values are missing, or PB_ERR_SYSTEM. */
pb_status pb_array_writer_commit(pb_array_writer *writer, pb_error *error);

/* Frees `writer` and leaves nothing behind. Takes NULL too. */
void pb_array_writer_discard(pb_array_writer *writer);

#endif
