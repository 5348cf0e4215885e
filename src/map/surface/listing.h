/* A map in the form that a table keeps: with terrains in place of a surface, and with all the moves
 * of a measured grid as arcs. The runtime then needs no arithmetic but that of integers. */
#ifndef PB_MAP_SURFACE_LISTING_H
#define PB_MAP_SURFACE_LISTING_H

#include "map/map.h"

/* For a map with a surface. The listing borrows from it, has the same weights, and is for
 * pb_free_listing alone to free. Returns PB_ERR_MEMORY or PB_ERR_LIMIT, with *listing NULL. */
pb_status pb_list_surface(const pb_map *map, pb_map **listing, pb_error *error);

void pb_free_listing(pb_map *listing); /* takes NULL too */

#endif
