/* Maps from memory: grids, hexes and graphs, with their rules of movement.
 *
 * A map never changes once made, so any number of threads may share it. It keeps no pointer into
 * what it was made from. */
#ifndef PATHBAKE_MAP_H
#define PATHBAKE_MAP_H

#include <pathbake/rules.h>
#include <pathbake/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_map pb_map;

typedef struct pb_map_options {
    size_t size;
    /* For grids; a graph refuses any but the defaults: 8 moves, no corner cutting, mean costs,
     * diagonals of length sqrt 2, and an agent of one cell. */
    pb_rules rules;
    /* Extra arcs, such as portals and ladders. One that ends on a wall is an error. A large agent
     * goes from any place where it covers the start to any where it covers the end. A link with an
     * end that it can't cover is left out, and counted in pb_map_info. */
    const pb_arc *links;
    size_t link_count;
    /* Moves to leave out, in that direction only. On a grid the two cells must touch, and on a
     * graph the arc must exist. Links are added afterwards, so a link can reprice a move. */
    const pb_query *forbidden;
    size_t forbidden_count;
    uint32_t first_node;       /* graphs: the number that messages and files give site 0 */
    const double *coordinates; /* graphs: x and y of each node in turn, or NULL */
    /* Grids: doors, which the map and its tables only keep, so give it their cells open. Those of
     * one name are one door. */
    const pb_door *doors;
    size_t door_count;
    /* Grids: each cell's height in metres, or NULL. NaN blocks a cell. A move's cost then depends
     * on its slope, from end to end, and by default is in seconds of walking. */
    const double *elevation;
    double cell_size; /* with an elevation: the metres in a length of 1, which must be given */
    double max_slope; /* in degrees, up or down; steeper moves are left out. 0 is the same as 45 */
    pb_slope_cost slope_cost;
    /* Grids whose cells differ in size, as in degrees: for each row, the length of a step east and
     * of one south, in place of 1 and the aspect; or NULL. A move between rows takes their mean. */
    const double *row_lengths;
    /* Above 0, or with `headings`, a grid's agent has a heading (layers.h). It steps only forward,
     * and pays this to turn to the next of its 4, 6 or 8 headings. The ends of links and forbidden
     * moves are still cells. A link is taken with any heading, and keeps it. */
    double turn_cost;
    bool headings;
    /* Graphs: one of these may give each node its own id or name, in place of `first_node`. No two
     * may be the same, and no name empty. */
    const int64_t *ids;
    const char *const *names;
} pb_map_options;

PB_API void pb_map_options_default(pb_map_options *options, size_t size);

/* The makers below take NULL for the default options, and set *map to NULL on failure. They return
 * PB_ERR_ARGUMENT naming the bad cell, arc or option; PB_ERR_LIMIT for a map that is too large, or
 * whose dearest costs are so large that ordinary ones would lose their digits; or PB_ERR_MEMORY. */

/* `costs` holds width * height costs per unit length, row by row. 0, infinity and NaN are blocked;
 * a negative cost other than PB_WATER is an error. */
PB_API pb_status pb_map_from_costs(uint32_t width, uint32_t height, const double *costs,
                                   const pb_map_options *options, pb_map **map, pb_error *error);

/* As pb_map_from_costs, where cell i costs legend[symbols[i]]. */
PB_API pb_status pb_map_from_symbols(uint32_t width, uint32_t height, const uint8_t *symbols,
                                     const double legend[256], const pb_map_options *options,
                                     pb_map **map, pb_error *error);

/* Zero-cost, self and parallel arcs are all legal. */
PB_API pb_status pb_map_from_arcs(uint32_t nodes, const pb_arc *arcs, size_t arc_count,
                                  const pb_map_options *options, pb_map **map, pb_error *error);

/* The map that a table was baked from. It outlives the table. Returns
 * PB_ERR_DAMAGED if the table contradicts itself, or PB_ERR_MEMORY. */
PB_API pb_status pb_map_from_table(const pb_table *table, pb_map **map, pb_error *error);

PB_API void pb_map_destroy(pb_map *map); /* takes NULL too */

/* Valid as long as the map. */
PB_API const pb_layout *pb_map_layout(const pb_map *map);

/* Counts the components, so it takes time in proportion to the map. Returns PB_ERR_MEMORY. */
PB_API pb_status pb_map_describe(const pb_map *map, pb_map_info *info, pb_error *error);

/* Whether the agent can stand there. False out of bounds. */
PB_API bool pb_map_is_open(const pb_map *map, pb_site site);

/* The doors by rising name, each with rising cells, and then NULL. Valid as long as the map. */
PB_API const pb_door *pb_map_door(const pb_map *map, size_t index);

/* Writes up to `capacity` of the moves out of a site, and returns how many there are. */
PB_API size_t pb_map_moves(const pb_map *map, pb_site site, pb_arc *moves, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
