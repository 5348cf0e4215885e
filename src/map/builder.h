/* A map in the making, and the stages that fill it in. After a stage fails, the builder holds only
 * what pb_map_destroy and a free of `arc_costs` release. */
#ifndef PB_MAP_BUILDER_H
#define PB_MAP_BUILDER_H

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "map/make.h"
#include "map/map.h"
#include "map/rules.h"

typedef struct pb_map_builder {
    pb_map *map;
    pb_map_options options;
    double *arc_costs;      /* of the map's arcs, in map units */
    bool weighs_every_step; /* to find the scale of a surface whose quick bound is too loose */
    pb_map_fault fault;
    pb_error *error;
} pb_map_builder;

/* A grid as the caller gave it: `costs`, or else `symbols` and `legend`. */
typedef struct pb_cells {
    const double *costs;
    const uint8_t *symbols;
    const double *legend;
    const double *heights; /* or NULL; NaN blocks a cell */
} pb_cells;

static inline double pb_cell_cost(const pb_cells *cells, pb_site site) {
    if (cells->heights && isnan(cells->heights[site]))
        return 0;
    return cells->costs ? cells->costs[site] : cells->legend[cells->symbols[site]];
}

/* Zeroed, and NULL only on failure, even for a count of 0. */
static inline void *pb_map_array(size_t count, size_t item_size) {
    return calloc(count ? count : 1, item_size);
}

/* Takes a grid that has its layout through all the stages that need its cells, but for its links.
 */
pb_status pb_builder_cells(pb_map_builder *builder, const pb_cells *cells);

/* Sets the terrains, without their prices, and each cell's terrain, or else a surface; and the
 * number of nodes. */
pb_status pb_builder_terrain(pb_map_builder *builder, const pb_cells *cells);

/* These two return false when out of memory. */

/* Sets the terrains as above, however many they are. `terrain8` has 1 for each open cell. */
bool pb_number_terrains(pb_map *map, const double *costs);
/* The distinct costs of a surface. */
bool pb_count_costs(const pb_map *map, uint32_t *count);

/* Whether a cost may be part of an exact scale. */
bool pb_is_short_decimal(double cost);

/* Keeps the cells that are the top left of a square of this size in one medium, and blocks the
 * rest. `media` has a pb_medium for each site. False when out of memory. */
bool pb_erode(const pb_layout *layout, uint32_t size, uint8_t *media);

/* Sets each cell's directions, less the forbidden ones. */
pb_status pb_builder_directions(pb_map_builder *builder);

pb_status pb_check_arc_counts(size_t arcs, size_t links, pb_error *error);

/* Allocates the arrays of arcs, and `arc_costs`. False when out of memory. */
bool pb_builder_reserve_arcs(pb_map_builder *builder, size_t count);

/* Each sets the arcs and `arc_costs`, but not the weights. Without `cells`, a link that ends on a
 * wall is left out. */
pb_status pb_builder_links(pb_map_builder *builder, const pb_cells *cells);
pb_status pb_builder_arcs(pb_map_builder *builder, const pb_arc *arcs, size_t count);

/* Sets the scale, the prices and the weights. */
pb_status pb_builder_scale(pb_map_builder *builder);

/* Sets the origin. `cells` is NULL on a graph. */
pb_status pb_builder_origin(pb_map_builder *builder, const pb_cells *cells);

/* Gives the origin the open cells where the agent does not fit. False when out of memory. */
bool pb_origin_list_cramped(pb_map *map, const pb_cells *cells);

/* Spares most grids a look at every move. */
bool pb_builder_is_plainly_symmetric(const pb_map_builder *builder);

/* Hands the map over, or frees it and returns NULL if `status` is a failure. */
pb_map *pb_builder_release(pb_map_builder *builder, pb_status status);

#endif
