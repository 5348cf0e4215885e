/* Writes a value for each cell of a grid as a GeoTIFF or an ESRI ASCII raster that lies where the
 * grid does. Infinity and NaN, or -1 among integers, become the file's no-data value. */
#ifndef PB_FORMATS_RASTER_RASTER_WRITER_H
#define PB_FORMATS_RASTER_RASTER_WRITER_H

#include <pathbake/array_file.h>
#include <pathbake/map.h>

#include "base/span.h"

static inline bool pb_is_geotiff_path(const char *path) {
    return pb_has_extension(path, ".tif") || pb_has_extension(path, ".tiff");
}

static inline bool pb_is_raster_path(const char *path) {
    return pb_is_geotiff_path(path) || pb_has_extension(path, ".asc");
}

typedef struct pb_raster_writer pb_raster_writer;

/* These are as for pb_array_writer. `type` is F64, I8, I32 or I64, and each band is one layer of
 * the map. Opening returns PB_ERR_ARGUMENT for what the format can't hold; discard even then. */
pb_status pb_raster_writer_open(const char *path, pb_dtype type, const pb_map *map, size_t bands,
                                pb_raster_writer **writer, pb_error *error);
pb_status pb_raster_writer_append(pb_raster_writer *writer, const void *values, size_t count,
                                  pb_error *error);
pb_status pb_raster_writer_commit(pb_raster_writer *writer, pb_error *error);
void pb_raster_writer_discard(pb_raster_writer *writer);

#endif
