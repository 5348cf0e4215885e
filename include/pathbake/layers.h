/* Grids in layers, whose places have a third part: a floor, or a heading. query.h names their
 * sites.
 *
 * Such a map is one tall grid, so an array by site holds each layer in turn, pb_layer_stride apart.
 * Solvers, floods, matrices and tables take it. What works in one plane, such as a field or a
 * simulation, returns PB_ERR_ARGUMENT.
 *
 * The options' `turn_cost` gives a map headings. A site of PB_ANY_HEADING may then be the start or
 * goal of a query, a flood's seed, or a matrix's source or target. Paths hold true headings. */
#ifndef PATHBAKE_LAYERS_H
#define PATHBAKE_LAYERS_H

#include <pathbake/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The layout that a map of these floors will have, to name the ends of its links by. Returns
 * PB_ERR_ARGUMENT if it has no cells, or PB_ERR_LIMIT. */
PB_API pb_status pb_floors_layout(uint32_t width, uint32_t height, uint32_t floors,
                                  pb_layout *layout, pb_error *error);

/* As pb_map_from_costs, where `costs` holds width * height for each floor in turn. Only the
 * options' links join one floor to another. */
PB_API pb_status pb_map_from_floors(uint32_t width, uint32_t height, uint32_t floors,
                                    const double *costs, const pb_map_options *options,
                                    pb_map **map, pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
