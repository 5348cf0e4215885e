/* What a map holds, and its view as a directed graph with integer weights. */
#ifndef PB_MAP_MAP_H
#define PB_MAP_MAP_H

#include <pathbake/map.h>

#include "base/bits.h"
#include "base/bytes.h"
#include "kernels/surface.h"

typedef struct pb_map_origin pb_map_origin;

/* formats/map_pack.c lists every pointer that a map and its parts hold. */
struct pb_map {
    pb_layout layout;
    pb_rules rules;
    double scale;      /* weight units in one map unit */
    double move_error; /* as in pb_map_info */
    double turn_cost;  /* likewise */
    uint32_t nodes;    /* open sites */
    bool symmetric;    /* every move has a reverse of the same weight */

    /* Grids, as the agent sees them: a cell where it does not fit is blocked. */
    uint8_t *directions;    /* by site: a bit for each direction that it may step in */
    pb_terrain *terrains;   /* by rising cost from index 1; index 0 is blocked, and all zero */
    uint32_t terrain_count; /* without index 0 */
    uint8_t *terrain8;      /* by site, if terrain_count is below 256 */
    uint32_t *terrain32;    /* by site, otherwise */
    uint8_t *symbols;       /* by site, if the grid was made from symbols; else NULL */
    uint8_t *water;         /* by site: 1 where the agent is afloat; may be NULL if it never is */

    /* On a cost surface `terrain8` has 1 for each open cell, and there are two terrains, which only
     * bound the costs and the weights. Otherwise it is NULL. */
    pb_cost_surface *surface;
    pb_measures *measures; /* NULL unless the grid is measured */
    uint8_t *leaps;        /* by site, with 16 moves: a bit for each. `rules` then has 8 moves */

    /* A graph's arcs or a grid's links, by tail and then head: no loops, and the cheapest of
     * parallel ones. NULL on a grid without links. */
    uint32_t *first_arc; /* by site, and one more */
    pb_site *arc_head;
    pb_weight *arc_weight;
    uint32_t arc_count;

    double *coordinates; /* graphs: x and y of each node, or NULL */

    struct pb_shared_bytes *ids; /* what the layout's point into, or NULL */
    struct pb_shared_bytes
        *crs; /* a raster's coordinate system, as formats/raster has it; or NULL */

    pb_map_origin *origin; /* for edits; NULL on a map from a table that keeps none */
};

/* Works out what `symmetric` should be, from the moves and weights alone. */
bool pb_map_is_symmetric(const pb_map *map);
bool pb_site_is_symmetric(const pb_map *map, pb_site site); /* the moves out of one site */

/* The links that are left out because the agent can't stand at one of their ends. */
uint32_t pb_count_unused_links(const pb_map *map);

static inline uint32_t pb_terrain_at(const pb_map *map, pb_site site) {
    return map->terrain8 ? map->terrain8[site] : map->terrain32[site];
}

/* `site` must be in bounds. */
static inline bool pb_site_is_open(const pb_map *map, pb_site site) {
    return map->layout.kind != PB_MAP_GRID || pb_terrain_at(map, site) != 0;
}

/* No step joins two media, and each is a wall to the other. */
typedef enum pb_medium { PB_MEDIUM_BLOCKED, PB_MEDIUM_LAND, PB_MEDIUM_WATER } pb_medium;

static inline bool pb_site_is_water(const pb_map *map, pb_site site) {
    return map->water && map->water[site];
}

/* For a cell of a grid. */
static inline pb_medium pb_medium_at(const pb_map *map, pb_site site) {
    return (pb_medium)((pb_terrain_at(map, site) != 0) + pb_site_is_water(map, site));
}

/* What a unit of length costs on a cell; 0 if the agent can't stand there. */
static inline double pb_cost_at(const pb_map *map, pb_site site) {
    return map->surface ? map->surface->costs[site] : map->terrains[pb_terrain_at(map, site)].cost;
}

/* For work that takes a step's cost from its cells alone: why it can't take the map, or NULL. */
static inline const char *pb_measures_refusal(const pb_map *map) {
    return !map->measures             ? NULL
           : map->measures->has_leaps ? "the map has 16 `moves`"
           : map->measures->heights   ? "the map has an `elevation`"
                                      : "the map's rows differ in size";
}

/* How many directions a grid has, and a bit for each of those that a cell may move in. */
static inline unsigned pb_grid_move_count(const pb_map *map) {
    return map->leaps ? (unsigned)PB_ALL_DIRECTIONS : (unsigned)PB_DIRECTIONS;
}

static inline unsigned pb_grid_moves(const pb_map *map, pb_site site) {
    return map->directions[site] | (map->leaps ? (unsigned)map->leaps[site] << PB_DIRECTIONS : 0);
}

/* The weight of a move that pb_grid_moves allows. */
static inline pb_weight pb_grid_step_weight(const pb_map *map, pb_site from, unsigned direction) {
    if (map->terrain_count == 1)
        return map->terrains[1].price[pb_step_kind(direction)];
    if (map->surface)
        return map->surface->weigh(map->surface, from, direction);
    unsigned kind = pb_step_kind(direction);
    pb_site to = from + pb_direction_offset(direction, map->layout.width);
    pb_weight side = 0, other_side = 0;
    if (kind == PB_STEP_DIAGONAL && pb_sides_are_priced(&map->rules)) {
        uint32_t across = (uint32_t)pb_direction_x(direction);
        side = map->terrains[pb_terrain_at(map, from + across)].price[kind];
        other_side = map->terrains[pb_terrain_at(map, to - across)].price[kind];
    }
    return pb_step_weight(map->rules.step_cost, map->terrains[pb_terrain_at(map, from)].price[kind],
                          map->terrains[pb_terrain_at(map, to)].price[kind], side, other_side);
}

static inline uint32_t pb_move_count(const pb_map *map, pb_site site) {
    return (map->directions ? pb_count_bits(pb_grid_moves(map, site)) : 0) +
           (map->first_arc ? map->first_arc[site + 1] - map->first_arc[site] : 0);
}

/* Goes through the moves out of a site, on any map:
 *
 *     for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
 */
typedef struct pb_move_cursor {
    pb_site to;
    pb_weight weight;
    /* The move's number in a table: its direction, or its index among the site's arcs, which on a
     * grid count on from pb_grid_move_count. */
    uint32_t number;
    pb_site from;
    unsigned directions_left;
    uint32_t arc, arc_end;
} pb_move_cursor;

static inline pb_move_cursor pb_moves_from(const pb_map *map, pb_site site) {
    pb_move_cursor cursor = {.from = site};
    if (map->directions)
        cursor.directions_left = pb_grid_moves(map, site);
    if (map->first_arc) {
        cursor.arc = map->first_arc[site];
        cursor.arc_end = map->first_arc[site + 1];
    }
    return cursor;
}

static inline bool pb_next_move(const pb_map *map, pb_move_cursor *cursor) {
    if (cursor->directions_left) {
        unsigned direction = pb_lowest_bit(cursor->directions_left);
        cursor->directions_left &= cursor->directions_left - 1;
        cursor->to = cursor->from + pb_direction_offset(direction, map->layout.width);
        cursor->weight = pb_grid_step_weight(map, cursor->from, direction);
        cursor->number = direction;
        return true;
    }
    if (cursor->arc == cursor->arc_end)
        return false;
    cursor->to = map->arc_head[cursor->arc];
    cursor->weight = map->arc_weight[cursor->arc];
    cursor->number = cursor->arc++ - map->first_arc[cursor->from];
    if (map->directions)
        cursor->number += pb_grid_move_count(map);
    return true;
}

#endif
