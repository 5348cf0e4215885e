/* Decides whether a map's rules and costs suit jump point search, and in which style. */
#include "search/jps/rules.h"

pb_jps_rules pb_jps_rules_of(const pb_map *map) {
    if (map->terrain_count == 0)
        return (pb_jps_rules){PB_JPS_FOUR, 1, 2};
    pb_weight straight = map->terrains[1].price[0], diagonal = map->terrains[1].price[1];
    /* A diagonal with an open side cell can be walked as two straight steps. */
    if (map->rules.moves == PB_MOVES_4 ||
        (diagonal >= 2 * straight && map->rules.corners != PB_CORNERS_ALWAYS))
        return (pb_jps_rules){PB_JPS_FOUR, straight, 2 * straight};
    return (pb_jps_rules){map->rules.corners == PB_CORNERS_NEVER ? PB_JPS_AROUND : PB_JPS_CUTTING,
                          straight, diagonal};
}

const char *pb_jps_rules_refusal(const pb_map *map) {
    if (map->layout.kind != PB_MAP_GRID)
        return "the map is not a grid";
    if (map->layout.compass)
        return "the agent has a heading";
    if (map->rules.moves != PB_MOVES_8 && map->rules.moves != PB_MOVES_4)
        return "the cells are hexes";
    if (!pb_cells_are_square(&map->rules))
        return "the cells are not square";
    if (map->measures)
        return pb_measures_refusal(map);
    if (map->terrain_count > 1)
        return "the open cells differ in cost";
    if (map->arc_count)
        return "the map has links";
    pb_jps_rules rules = pb_jps_rules_of(map);
    if (rules.diagonal < rules.straight)
        return "a diagonal step is shorter than a straight one";
    if (rules.diagonal > 2 * rules.straight)
        return "a diagonal step is longer than two straight ones, and may pass between two walls";
    return NULL;
}
