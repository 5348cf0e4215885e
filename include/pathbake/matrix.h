/* Dense matrices of exact costs: a row for each source, and a column for each target.
 *
 * The bytes are the same at any thread count, on any instruction set and by any method. */
#ifndef PATHBAKE_MATRIX_H
#define PATHBAKE_MATRIX_H

#include <pathbake/array_file.h>
#include <pathbake/engine.h>
#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pb_matrix_method {
    PB_MATRIX_AUTO = 0,           /* the cheapest by a count of steps that fits max_memory */
    PB_MATRIX_FLOODS = 1,         /* one flood for each row, or for each column */
    PB_MATRIX_LANES = 2,          /* many floods at once, one to a vector lane */
    PB_MATRIX_DISSECTION = 3,     /* lanes swept down a nested dissection, without repairs */
    PB_MATRIX_FLOYD_WARSHALL = 4, /* for small dense graphs */
} pb_matrix_method;

typedef struct pb_matrix_options {
    size_t size;
    /* NULL means every open site, in rising order: row by row on a grid. Repeats are kept. A
     * blocked site reaches nothing, not even itself. One that is out of bounds is an error. */
    const pb_site *sources;
    size_t source_count;
    const pb_site *targets;
    size_t target_count;
    /* F64 (the default) and F32 hold costs in map units, and infinity where there is no path. U32
     * and U16 hold cost * scale, rounded to nearest with ties to even, and their largest value
     * where there is no path. */
    pb_dtype type;
    double scale; /* positive; it must stay 1 for F64 and F32 */
    pb_matrix_method method;
} pb_matrix_options;

PB_API void pb_matrix_options_default(pb_matrix_options *options, size_t size);

typedef struct pb_matrix_report {
    size_t size;
    uint64_t rows, columns;
    uint64_t bytes; /* of the values in memory */
    uint64_t blocked_sources, blocked_targets;
    pb_matrix_method method; /* never PB_MATRIX_AUTO after the work */
    unsigned lane_bits;      /* 32, or 64 where path costs need it */
    unsigned workers;        /* below the engine's threads if max_memory required it */
    double prepare_seconds;  /* what depends on the map alone, such as a dissection */
    double seconds;          /* finding the rows, without the other two */
    double write_seconds;
} pb_matrix_report;

/* The three calls below take NULL for the default options, and the last two for no report. They
 * keep no pointer, and any number of threads may use one map at once. They return PB_ERR_ARGUMENT
 * for a bad option, or PB_ERR_LIMIT for a matrix of 2^62 bytes or more. */

/* Checks the options, and reports the rows, columns, bytes and blocked sites without any work. */
PB_API pb_status pb_matrix_measure(const pb_map *map, const pb_matrix_options *options,
                                   pb_matrix_report *report, pb_error *error);

/* Fills `values`, row by row. It is aligned for the type, and has `capacity` bytes, which do not
 * count towards max_memory. After a failure its content is undefined. Also returns PB_ERR_ARGUMENT
 * if it is too small; PB_ERR_LIMIT if the type can't hold some cost, which for an integer type
 * includes one that rounds to its largest value; PB_ERR_MEMORY; or PB_ERR_CANCELLED. */
PB_API pb_status pb_matrix_fill(pb_engine *engine, const pb_map *map,
                                const pb_matrix_options *options, void *values, size_t capacity,
                                pb_matrix_report *report, pb_error *error);

/* Writes a .npy or a .csv, a block of rows at a time, so it may be far larger than memory. A
 * failure leaves any old file as it was. Fails as pb_matrix_fill does, with PB_ERR_ARGUMENT for
 * another extension, with PB_ERR_PATH, and before any work with PB_ERR_SYSTEM, giving the size, if
 * the disk has no room for it. */
PB_API pb_status pb_matrix_write(pb_engine *engine, const pb_map *map,
                                 const pb_matrix_options *options, const char *path,
                                 pb_matrix_report *report, pb_error *error);

/* The two calls below give a list that the caller frees with pb_sites_free. It is not NULL even if
 * it is empty, and NULL on failure. Any thread may call them. */

/* Reads a CSV with the columns x and y, or node on a graph. Returns PB_ERR_FORMAT, naming the line,
 * for bad content or a place off the map; PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
PB_API pb_status pb_sites_read(const char *path, const pb_layout *layout, pb_site **sites,
                               size_t *count, pb_error *error);

/* The cells that have any of these symbols, row by row, blocked ones too. Returns PB_ERR_ARGUMENT
 * unless the map came from a .map file or pb_map_from_symbols, or PB_ERR_MEMORY. */
PB_API pb_status pb_sites_with_symbols(const pb_map *map, const char *symbols, pb_site **sites,
                                       size_t *count, pb_error *error);

PB_API void pb_sites_free(pb_site *sites); /* takes NULL too */

#ifdef __cplusplus
}
#endif
#endif
