/* Looks for forbidden moves, with which jump point search is not exact. */
#include "search/jps/rules.h"

#include "map/directions.h"

/* Whether any of `count` cells in a row lacks a step that the corner rule allows.
 * Masks rather than branches, so that it vectorises. */
static bool lacks_step(const pb_map *map, size_t first, size_t count, unsigned direction) {
    ptrdiff_t across = pb_direction_x(direction);
    ptrdiff_t down = pb_direction_y(direction) * (ptrdiff_t)map->layout.width;
    const uint8_t *cells = map->terrain8 + first, *steps = map->directions + first;
    const uint8_t *side = cells + across, *other = cells + down, *end = side + down;
    uint8_t one = pb_mask_of(map->rules.corners != PB_CORNERS_NEVER);
    uint8_t always = pb_mask_of(map->rules.corners == PB_CORNERS_ALWAYS);
    uint8_t bit = (uint8_t)(1u << direction), lacking = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t passes = (side[i] & other[i]) | ((side[i] | other[i]) & one) | always;
        lacking |= cells[i] & end[i] & passes & pb_mask_of(!(steps[i] & bit));
    }
    return lacking;
}

/* With one terrain, a cell's terrain is 1 if it is open and 0 if not. */
static bool has_forbidden_moves(const pb_map *map) {
    bool has_every_step = false;
    if (map->water)
        return pb_grid_has_every_step(map, &has_every_step) != PB_OK || !has_every_step;
    size_t width = map->layout.width, height = map->layout.height;
    unsigned directions = map->rules.moves == PB_MOVES_8 ? PB_DIRECTIONS : PB_SOUTH_EAST;
    for (size_t y = 0; y < height; y++) {
        for (unsigned direction = 0; direction < directions; direction++) {
            int across = pb_direction_x(direction), down = pb_direction_y(direction);
            bool backwards = down < 0 || (down == 0 && across < 0);
            if ((backwards && map->symmetric) || (down < 0 && y == 0) ||
                (down > 0 && y + 1 == height))
                continue;
            if (lacks_step(map, y * width + (across < 0), width - (across != 0), direction))
                return true;
        }
    }
    return false;
}

const char *pb_jps_refusal(const pb_map *map) {
    const char *refusal = pb_jps_rules_refusal(map);
    return refusal || !has_forbidden_moves(map) ? refusal : "the map has forbidden moves";
}
