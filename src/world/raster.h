/* A world as a grid in which no move crosses a wall. */
#ifndef PB_WORLD_RASTER_H
#define PB_WORLD_RASTER_H

#include <pathbake/query.h>

#include "world/world.h"

enum { PB_RASTER_OPEN = '.', PB_RASTER_BLOCKED = '@' };

/* Sets the layout, and each cell to one of those. The caller frees *cells, also after a failure.
 * Returns PB_ERR_LIMIT or PB_ERR_MEMORY. */
pb_status pb_rasterise(const pb_world *world, pb_layout *layout, uint8_t **cells, pb_error *error);

#endif
