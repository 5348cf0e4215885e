/* The stages of an edit. Each fills in a builder from the old map, as the makers' stages do from
 * the input. */
#ifndef PB_MAP_EDIT_EDIT_H
#define PB_MAP_EDIT_EDIT_H

#include "map/builder.h"
#include "map/origin.h"

typedef struct pb_editing {
    pb_map_builder builder;
    const pb_map *old;
    const pb_map_origin *origin; /* the old map's */
    /* Valid, distinct and in order. On a grid `to` is 0, and so is a blocked cell's cost. */
    pb_edit *edits;
    size_t edit_count;
    /* Grids: the cells that the agent sees anew, by rising site; 0 where it does not fit. */
    pb_site_cost *changes;
    size_t change_count;
} pb_editing;

/* All three return false when out of memory. */

/* Sets `changes`, and the new map's cramped cells. */
bool pb_edit_footprints(pb_editing *editing);

/* Sets the terrains, without their prices, each cell's terrain, and the number of nodes. */
bool pb_edit_terrain(pb_editing *editing);

/* Sets a graph's arcs and their costs, but not the weights. */
bool pb_edit_arcs(pb_editing *editing);

#endif
