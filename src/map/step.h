/* The move between two given sites. */
#ifndef PB_MAP_STEP_H
#define PB_MAP_STEP_H

#include <inttypes.h>

#include "base/error.h"
#include "map/map.h"

/* The direction of the step between two cells, or PB_DIRECTIONS if there is none. */
static inline unsigned pb_step_direction(const pb_map *map, pb_site from, pb_site to) {
    for (unsigned left = map->directions ? map->directions[from] : 0; left; left &= left - 1) {
        unsigned direction = (unsigned)__builtin_ctz(left);
        if (from + pb_direction_offset(direction, map->layout.width) == to)
            return direction;
    }
    return PB_DIRECTIONS;
}

/* The weight of the lightest such move, or PB_WEIGHT_FAR if there is none. */
static inline pb_weight pb_move_weight(const pb_map *map, pb_site from, pb_site to) {
    unsigned direction = pb_step_direction(map, from, to);
    pb_weight least =
        direction < PB_DIRECTIONS ? pb_grid_step_weight(map, from, direction) : PB_WEIGHT_FAR;
    for (unsigned leap = PB_DIRECTIONS; leap < pb_grid_move_count(map); leap++)
        if (pb_grid_moves(map, from) >> leap & 1 &&
            from + pb_direction_offset(leap, map->layout.width) == to)
            least = pb_grid_step_weight(map, from, leap);
    if (map->first_arc) /* a link may run beside a step */
        for (uint32_t arc = map->first_arc[from]; arc < map->first_arc[from + 1]; arc++)
            if (map->arc_head[arc] == to && map->arc_weight[arc] < least)
                least = map->arc_weight[arc];
    return least;
}

static inline bool pb_has_move(const pb_map *map, pb_site from, pb_site to) {
    return pb_move_weight(map, from, to) < PB_WEIGHT_FAR;
}

/* No path without loops weighs more. It takes time in proportion to the arcs. */
static inline double pb_path_weight_bound(const pb_map *map) {
    pb_weight heaviest =
        map->terrain_count ? pb_highest_price(&map->terrains[map->terrain_count]) : 0;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        heaviest = map->arc_weight[arc] > heaviest ? map->arc_weight[arc] : heaviest;
    return (double)heaviest * map->nodes;
}

/* Returns PB_ERR_ARGUMENT, naming the first site of a caller's path that is out of bounds. */
static inline pb_status pb_check_path_sites(const pb_map *map, const pb_site *path, uint32_t length,
                                            pb_error *error) {
    for (uint32_t i = 0; i < length; i++)
        if (path[i] >= map->layout.sites)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "the path has site %" PRIu32 " at index %" PRIu32
                           ", but the map has %" PRIu32 " sites",
                           path[i], i, map->layout.sites);
    return PB_OK;
}

#endif
