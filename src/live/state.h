/* What a live map holds, and its view as a directed graph. */
#ifndef PB_LIVE_STATE_H
#define PB_LIVE_STATE_H

#include <pathbake/live.h>

#include "base/allocator.h"
#include "base/error.h"
#include "base/hash_table.h"
#include "map/doors.h"
#include "search/heuristic.h"
#include "search/jps/grid.h"

/* A cell's terrain times two, plus one if it is water. 0 is blocked. */
typedef uint32_t pb_cell_code;

static inline pb_medium pb_medium_of_code(pb_cell_code code) {
    return (pb_medium)((code != 0) + (code & 1));
}

/* How a site differs from what was baked. */
enum {
    PB_MARK_NEARBY = 0x0f,  /* a count of the changed cells in the block round it */
    PB_MARK_CHANGED = 0x10, /* the cell itself, as the agent sees it */
    PB_MARK_LOWERED = 0x20, /* in a way that may have made some path cheaper */
    PB_MARK_LINKS = 0x40,   /* a link out of it has another cost */
    PB_MARK_WAS_OPEN = 0x80,
    PB_MARK_DISTURBED = PB_MARK_NEARBY | PB_MARK_LINKS, /* a move out of it may differ */
};

/* A grid's link or a graph's arc. Two sites have one at most each way. Link 0 ends a list. */
typedef struct pb_live_link {
    pb_weight weight; /* PB_WEIGHT_FAR while it is off */
    pb_site ends[2];  /* its tail and its head */
    uint32_t next[2]; /* with the same tail, and with the same head */
    double cost, original;
    pb_weight baked; /* in the table's units, or PB_WEIGHT_FAR */
    /* What pb_live_edit can't undo on a graph: the cost of a link beside the arc, and a ban. */
    double ceiling;
    bool forbidden;
    /* For a large agent: the link between these two cells, of which `cost` may tell nothing, as it
     * is the least of all links that give this move (stances.h). */
    double given;
} pb_live_link;

/* What some costs ask of the scale. */
typedef struct pb_live_demand {
    double total;       /* no path over them costs more */
    double least_scale; /* at which they keep their precision */
} pb_live_demand;

/* The books on `map.terrains`, whose order means nothing here. */
typedef struct pb_live_costs {
    uint32_t *uses; /* by terrain: the cells that have it */
    size_t capacity;
    pb_hash_table by_cost;
    pb_terrain *baked; /* the table's, from index 1 and in its units */
    uint32_t baked_count;
    uint32_t original_count;    /* the first so many terrains are never dropped */
    uint32_t used;              /* terrains that some cell has */
    uint32_t vacant, vacancies; /* a list, through price[0], of terrains whose cost is 0 */
    uint32_t cheapest;          /* of those used, unless it has just lost its last cell */
    double base_scale;          /* the table's, or 1 */
    int shift;                  /* map.scale is base_scale times 2 to this power */
    double total;               /* at least the demand of all that is in use */
} pb_live_costs;

typedef struct pb_flow_work pb_flow_work;

enum { PB_KEPT_DISTURBANCES = 2048 };

struct pb_live {
    pb_allocator allocator;
    /* The cells as the agent sees them, with `terrain32`, and with no arcs: see `links`. */
    pb_map map;
    uint32_t offsets[PB_DIRECTIONS];
    uint64_t revision;
    pb_cell_code *cells, *originals; /* by site, whether or not the agent fits there */
    uint8_t *afloat;                 /* what `map.water` is, from the first water on */
    uint8_t *forbidden;              /* by site: steps; NULL if there are none */
    bool has_had_water;
    pb_live_costs costs;

    pb_live_link *links;
    size_t link_capacity;
    uint32_t link_count, links_on;
    uint32_t *first_link[2]; /* by tail and by head; NULL until there is a link */

    pb_door_list doors;
    bool *is_shut; /* by door */

    const pb_table *table;     /* or NULL */
    bool lacks_origin;         /* the map can't take an edit that opens something */
    uint8_t *marks;            /* by site */
    size_t changes, lowerings; /* cells and links that differ from the table; those lowered */
    pb_box lowered;            /* on a grid, a path that the table did not know passes this */

    pb_heuristic heuristic;
    uint64_t refitted; /* the revision since which that has been as it is */
    pb_jps_grid jumps; /* `open` is NULL if the rules have no jump points */
    bool can_jump, can_prune;

    /* The edit under way. */
    bool has_changed, was_rescaled, heuristic_is_stale;

    pb_live_flow *flows; /* a list */
    pb_flow_work *flow_work;

    /* The latest sites whose moves have changed, in a ring, and a count of all there have been. */
    pb_site disturbed[PB_KEPT_DISTURBANCES];
    uint64_t disturbances;
};

/* The columns and rows from `low` up to `high`, which is left out. */
typedef struct pb_area {
    uint32_t low_x, low_y, high_x, high_y;
} pb_area;

static inline bool pb_live_is_grid(const pb_live *live) {
    return live->map.layout.kind == PB_MAP_GRID;
}

/* As much of an area as lies on the grid, with so many more cells before it and after it. */
static inline pb_area pb_widen_area(const pb_layout *layout, pb_area area, uint32_t before,
                                    uint32_t after) {
    pb_area wide = {area.low_x > before ? area.low_x - before : 0,
                    area.low_y > before ? area.low_y - before : 0,
                    layout->width - area.high_x > after ? area.high_x + after : layout->width,
                    layout->height - area.high_y > after ? area.high_y + after : layout->height};
    return wide;
}

/* Returns PB_ERR_ARGUMENT unless the rectangle lies on a grid, or on one of its floors. */
pb_status pb_live_area(const pb_live *live, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                       pb_area *area, pb_error *error);

/* Goes through the moves out of an open site, or into it:
 *
 *     for (pb_live_move move = pb_live_moves(live, site, false); pb_live_next_move(live, &move);)
 */
typedef struct pb_live_move {
    pb_site other;      /* the move's other end */
    unsigned direction; /* from `site` to `other`, or PB_DIRECTIONS along a link */
    pb_site site;
    bool backwards;
    unsigned steps_left;
    uint32_t link, next_link;
} pb_live_move;

static inline pb_live_move pb_live_moves(const pb_live *live, pb_site site, bool backwards) {
    const uint8_t *directions = live->map.directions;
    pb_live_move move = {0, 0, site, backwards, directions ? directions[site] : 0U, 0, 0};
    if (live->links_on)
        move.next_link = live->first_link[backwards][site];
    if (backwards && directions && live->forbidden) {
        move.steps_left = 0;
        for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++) {
            pb_site other = site + live->offsets[direction];
            if (other < live->map.layout.sites)
                move.steps_left |= (directions[other] >> pb_opposite(direction) & 1U) << direction;
        }
    }
    return move;
}

static inline bool pb_live_next_move(const pb_live *live, pb_live_move *move) {
    if (move->steps_left) {
        move->direction = pb_lowest_bit(move->steps_left);
        move->steps_left &= move->steps_left - 1;
        move->other = move->site + live->offsets[move->direction];
        return true;
    }
    move->direction = PB_DIRECTIONS;
    while (move->next_link) {
        const pb_live_link *link = &live->links[move->next_link];
        move->link = move->next_link;
        move->next_link = link->next[move->backwards];
        move->other = link->ends[!move->backwards];
        if (link->weight < PB_WEIGHT_FAR && pb_site_is_open(&live->map, move->other))
            return true;
    }
    return false;
}

static inline pb_weight pb_live_weight_of(const pb_live *live, const pb_live_move *move) {
    if (move->direction == PB_DIRECTIONS)
        return live->links[move->link].weight;
    return move->backwards
               ? pb_grid_step_weight(&live->map, move->other, pb_opposite(move->direction))
               : pb_grid_step_weight(&live->map, move->site, move->direction);
}

/* The weight of the lightest move out of an open site to another, or PB_WEIGHT_FAR. */
static inline pb_weight pb_live_move_weight(const pb_live *live, pb_site from, pb_site to) {
    pb_weight least = PB_WEIGHT_FAR;
    for (pb_live_move move = pb_live_moves(live, from, false); pb_live_next_move(live, &move);) {
        pb_weight weight = move.other == to ? pb_live_weight_of(live, &move) : PB_WEIGHT_FAR;
        least = weight < least ? weight : least;
    }
    return least;
}

static inline double pb_live_cost_of(const pb_live *live, pb_weight weight) {
    return weight < PB_WEIGHT_FAR ? (double)(int64_t)weight / live->map.scale : INFINITY;
}

/* The link between two sites, on or off; 0 if there is none. */
static inline uint32_t pb_live_find_link(const pb_live *live, pb_site from, pb_site to) {
    uint32_t link = live->link_count ? live->first_link[0][from] : 0;
    while (link && live->links[link].ends[1] != to)
        link = live->links[link].next[0];
    return link;
}

#endif
