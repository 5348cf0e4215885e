/* Rasters in memory that have a place on Earth. map_file.h reads them from files, and placement.h
 * converts between their coordinates and their sites. */
#ifndef PATHBAKE_RASTER_H
#define PATHBAKE_RASTER_H

#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The layout that such a raster's map will have, to name the ends of its links by. Returns
 * PB_ERR_ARGUMENT if it has no cells or its steps have no known lengths, or PB_ERR_LIMIT. */
PB_API pb_status pb_raster_layout(uint32_t width, uint32_t height,
                                  const pb_georeference *georeference, pb_layout *layout,
                                  pb_error *error);

/* As pb_map_from_costs, where a cell's cost is that of a metre. The layout is `in_metres`. The
 * georeference sets the options' aspect, row lengths and cell size, so leave those as they are. */
PB_API pb_status pb_map_from_raster(uint32_t width, uint32_t height, const double *costs,
                                    const pb_georeference *georeference,
                                    const pb_map_options *options, pb_map **map, pb_error *error);

/* Writes a .tif, or an .asc of one band, that lies where the grid does. `values` holds each band in
 * turn, with a value for each cell of one layer; infinity and NaN are no data. Returns
 * PB_ERR_ARGUMENT, PB_ERR_PATH, PB_ERR_SYSTEM or PB_ERR_MEMORY. */
PB_API pb_status pb_raster_write(const pb_map *map, const char *path, const double *values,
                                 size_t bands, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
