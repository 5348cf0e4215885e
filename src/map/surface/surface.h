/* The stages that make a grid's cost surface, and what can be asked of its measures. */
#ifndef PB_MAP_SURFACE_SURFACE_H
#define PB_MAP_SURFACE_SURFACE_H

#include "map/builder.h"

/* Checks the options' knight's moves, elevation and row lengths, and gives the map a copy of them
 * if there are any. The map has its layout. */
pb_status pb_builder_measures(pb_map_builder *builder);

/* The reverse: sets the options that would give a map these measures. */
void pb_options_from_measures(const pb_measures *measures, pb_map_options *options);

/* Whether equal cells would have equal steps on both grids, which are of one size. */
bool pb_have_same_measures(const pb_map *a, const pb_map *b);

/* Gives the map a surface and its two terrains. `terrain8` has 1 for each open cell. False when out
 * of memory, as is the next. */
bool pb_make_surface(pb_map *map, const pb_cells *cells);

/* Sets `weigh`, by the surface's measures. */
void pb_choose_weighing(pb_cost_surface *surface);

/* For a measured map whose directions are set: adds the leaps, takes out what is too steep, and
 * sets the moves' lengths and their bounds. */
bool pb_measure_moves(pb_map *map);

/* Frees the map's surface, measures and leaps. */
void pb_free_surface(pb_map *map);

/* Gives a map the measures that its table keeps. Returns PB_ERR_DAMAGED or PB_ERR_MEMORY. */
pb_status pb_measures_from_table(const pb_table *table, pb_map *map);

/* PB_OK on a map that is not measured, and else PB_ERR_ARGUMENT: `work` "can't take" it. */
pb_status pb_refuse_measures(const pb_map *map, const char *work, pb_error *error);

#endif
