/* What a raster's georeference says of the size of its cells on the ground. */
#ifndef PB_MAP_GEOREFERENCE_H
#define PB_MAP_GEOREFERENCE_H

#include <pathbake/placement.h>

/* Whether the transform is finite, and gives cells an area. */
bool pb_is_transform(const double transform[6]);

/* A cell's height over its width, in the raster's own coordinates. */
double pb_transform_aspect(const double transform[6]);

/* Sets a grid's placement from its georeference: `cell_size` is a step along the middle row, in
 * metres. Returns PB_ERR_ARGUMENT, with the reason, if its steps have no known lengths. */
pb_status pb_place_raster(pb_layout *layout, pb_error *error);

/* Whether the lengths of its steps depend on the row. */
static inline bool pb_steps_vary(const pb_layout *layout) {
    return layout->georeference.projection > PB_PROJECTION_PLANE;
}

/* In metres, through the middle of a row: a step along it, and one across it. */
void pb_ground_steps(const pb_layout *layout, uint32_t row, double *east, double *south);

/* Those of every row, as pb_map_options takes them. The caller frees them; NULL when out of memory.
 */
double *pb_row_lengths(const pb_layout *layout);

/* The georeference of a grid that has one, or else of its placement. All zero if it has neither. */
pb_georeference pb_georeference_of(const pb_layout *layout);

#endif
