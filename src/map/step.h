/* The move between two given sites. */
#ifndef PB_MAP_STEP_H
#define PB_MAP_STEP_H

#include <inttypes.h>

#include "base/error.h"
#include "map/map.h"

/* The weight of the lightest such move, or PB_WEIGHT_FAR if there is none. */
static inline pb_weight pb_move_weight(const pb_map *map, pb_site from, pb_site to) {
    pb_weight least = PB_WEIGHT_FAR; /* a link may run beside a step */
    for (pb_move_cursor move = pb_moves_from(map, from); pb_next_move(map, &move);)
        least = move.to == to && move.weight < least ? move.weight : least;
    return least;
}

static inline bool pb_has_move(const pb_map *map, pb_site from, pb_site to) {
    return pb_move_weight(map, from, to) < PB_WEIGHT_FAR;
}

/* Whether the move is a step between cells that touch, rather than a link or an arc. */
static inline bool pb_has_grid_step(const pb_map *map, pb_site from, pb_site to) {
    for (unsigned left = map->directions ? map->directions[from] : 0; left; left &= left - 1)
        if (from + pb_direction_offset((unsigned)__builtin_ctz(left), map->layout.width) == to)
            return true;
    return false;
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
