/* Tabulates the steps that a search may drop. */
#include "search/pruning.h"

#include "map/directions.h"

static unsigned bit_towards(int x, int y) {
    for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
        if (pb_direction_x(direction) == x && pb_direction_y(direction) == y)
            return 1u << direction;
    return 0;
}

/* The steps to drop on one side of an arrival, if the cell may take the one `needed`. */
typedef struct side_rule {
    unsigned always, needed, then;
} side_rule;

/* `turn` is 1 for the right hand and -1 for the left. */
static side_rule rule_for(unsigned arrival, int turn, pb_corners corners) {
    int x = pb_direction_x(arrival), y = pb_direction_y(arrival);
    int side_x = -y * turn, side_y = x * turn;
    if (pb_is_diagonal(arrival)) {
        unsigned shared = bit_towards((side_x - x) / 2, (side_y - y) / 2); /* beside both cells */
        return (side_rule){shared, shared, bit_towards(side_x, side_y)};
    }
    unsigned side = bit_towards(side_x, side_y), behind = bit_towards(side_x - x, side_y - y);
    /* The parent's diagonal to the side cell passes the same corners as `behind` does. */
    return (side_rule){behind, corners == PB_CORNERS_NEVER ? behind : side,
                       side | bit_towards(side_x + x, side_y + y)};
}

static bool has_ordinary_diagonals(const pb_map *map) {
    for (uint32_t terrain = 1; terrain <= map->terrain_count; terrain++) {
        const pb_weight *price = map->terrains[terrain].price;
        if (price[1] <= price[0] || price[1] >= 2 * price[0])
            return false;
    }
    return !map->surface && map->rules.moves == PB_MOVES_8 && pb_cells_are_square(&map->rules);
}

pb_status pb_pruning_init(pb_pruning *pruning, const pb_map *map) {
    bool is_canonical = false;
    if (has_ordinary_diagonals(map) && pb_grid_has_every_step(map, &is_canonical) != PB_OK)
        return PB_ERR_MEMORY;
    for (unsigned arrival = 0; arrival <= PB_AT_START; arrival++) {
        uint8_t *kept = pruning->kept[arrival];
        unsigned back = arrival < PB_DIRECTIONS ? 1u << pb_opposite(arrival) : 0;
        for (unsigned directions = 0; directions <= UINT8_MAX; directions++)
            kept[directions] = (uint8_t)(directions & ~back);
        for (int turn = -1; turn <= 1 && is_canonical && back; turn += 2) {
            side_rule rule = rule_for(arrival, turn, map->rules.corners);
            for (unsigned directions = 0; directions <= UINT8_MAX; directions++)
                kept[directions] &=
                    (uint8_t) ~(rule.always | (directions & rule.needed ? rule.then : 0));
        }
    }
    return PB_OK;
}
