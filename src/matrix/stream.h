/* Makes a matrix a block at a time, so that it may be larger than memory. */
#ifndef PB_MATRIX_STREAM_H
#define PB_MATRIX_STREAM_H

#include <pathbake/matrix.h>

/* Takes the next `count` values, in row-major order. */
typedef pb_status (*pb_matrix_sink_fn)(void *context, const void *values, size_t count,
                                       pb_error *error);

/* Fails as pb_matrix_fill or the sink does. Fills the whole of `report`. */
pb_status pb_matrix_stream(pb_engine *engine, const pb_map *map, const pb_matrix_options *options,
                           pb_matrix_sink_fn sink, void *context, pb_matrix_report *report,
                           pb_error *error);

#endif
