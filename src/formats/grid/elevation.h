/* What a second raster, of heights, adds to a grid. */
#ifndef PB_FORMATS_GRID_ELEVATION_H
#define PB_FORMATS_GRID_ELEVATION_H

#include "formats/map_source.h"

/* For a grid that was read as its own elevation: moves its heights to `heights`, which is all zero,
 * and makes every cell cost 1. */
pb_status pb_split_off_heights(pb_map_source *source, pb_map_source *heights, pb_error *error);

/* Checks that the heights lie on the grid, and makes them metres. A grid that does not say where it
 * lies takes their place, and their cells' shape. */
pb_status pb_fit_elevation(const char *path, const pb_read_options *options,
                           const pb_map_source *heights, pb_map_source *source, pb_error *error);

/* Sets the options' elevation, which then points into `heights`, and may rescale those. */
void pb_give_elevation(const pb_read_options *options, const pb_map_source *source,
                       pb_map_source *heights, pb_map_options *map_options);

#endif
