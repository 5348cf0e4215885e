/* A map's moves, seen from the site where they end. */
#ifndef PB_FLOOD_MOVES_H
#define PB_FLOOD_MOVES_H

#include "map/map.h"

/* A map's arcs by head and then tail. All NULL if it has none. */
typedef struct pb_reverse_arcs {
    const uint32_t *first; /* by site, and one more */
    const pb_site *tail;
    const pb_weight *weight;
} pb_reverse_arcs;

size_t pb_reverse_arcs_bytes(const pb_map *map);

/* `memory` holds that many bytes, aligned as malloc's. */
pb_reverse_arcs pb_reverse_arcs_build(const pb_map *map, void *memory);

/* A bit for each direction in which a cell has a neighbour that may step or leap to it. */
unsigned pb_directions_into(const pb_map *map, pb_site site);

/* As pb_moves_from, where `to` is the site that the move comes from, and `number` is the direction
 * in which that lies, or PB_DIRECTIONS for an arc. */
static inline pb_move_cursor pb_moves_into(const pb_map *map, const pb_reverse_arcs *reverse,
                                           pb_site site) {
    pb_move_cursor cursor = {.from = site};
    if (map->directions)
        cursor.directions_left = pb_directions_into(map, site);
    if (reverse->first) {
        cursor.arc = reverse->first[site];
        cursor.arc_end = reverse->first[site + 1];
    }
    return cursor;
}

static inline bool pb_next_move_into(const pb_map *map, const pb_reverse_arcs *reverse,
                                     pb_move_cursor *cursor) {
    if (cursor->directions_left) {
        unsigned direction = (unsigned)__builtin_ctz(cursor->directions_left);
        cursor->directions_left &= cursor->directions_left - 1;
        cursor->to = cursor->from + pb_direction_offset(direction, map->layout.width);
        cursor->weight = pb_grid_step_weight(map, cursor->to, pb_opposite(direction));
        cursor->number = direction;
        return true;
    }
    if (cursor->arc == cursor->arc_end)
        return false;
    cursor->to = reverse->tail[cursor->arc];
    cursor->weight = reverse->weight[cursor->arc++];
    cursor->number = PB_DIRECTIONS;
    return true;
}

#endif
