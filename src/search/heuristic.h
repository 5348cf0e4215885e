/* Lower bounds on the weight of a path, on any map.
 *
 *     pb_heuristic_init(&heuristic, map);                 once for the map
 *     pb_heuristic_aim(&heuristic, goals, count, &aim);   once for a search
 *     pb_heuristic_bound(&heuristic, &aim, site)          for each node
 *
 * A bound is 0 at a goal, below PB_WEIGHT_FAR, and consistent: no move lowers it by more than the
 * move's weight. Nothing here allocates. */
#ifndef PB_SEARCH_HEURISTIC_H
#define PB_SEARCH_HEURISTIC_H

#include <math.h>
#include <stdlib.h>

#include "map/map.h"

/* Beyond this many, shortcuts or goals that lie near each other share a box. */
enum { PB_HEURISTIC_TILES = 4, PB_HEURISTIC_BOXES = PB_HEURISTIC_TILES * PB_HEURISTIC_TILES };

typedef enum pb_metric {
    PB_METRIC_NONE,   /* every bound is 0 */
    PB_METRIC_OCTILE, /* Manhattan and Chebyshev distances are its extremes */
    PB_METRIC_HEX,
    PB_METRIC_EUCLID,
} pb_metric;

/* A cell's column and row, a hex's axial coordinates, or a node's coordinates on a fine lattice. */
typedef struct pb_spot {
    int32_t u, v;
} pb_spot;

typedef struct pb_box {
    pb_spot low, high;
} pb_box;

static inline void pb_widen_box(pb_box *box, pb_box other) {
    box->low.u = other.low.u < box->low.u ? other.low.u : box->low.u;
    box->low.v = other.low.v < box->low.v ? other.low.v : box->low.v;
    box->high.u = other.high.u > box->high.u ? other.high.u : box->high.u;
    box->high.v = other.high.v > box->high.v ? other.high.v : box->high.v;
}

/* Links that weigh less than the distance between their ends. */
typedef struct pb_shortcut {
    pb_box tails, heads;
    pb_weight weight; /* of the lightest */
} pb_shortcut;

typedef struct pb_heuristic {
    const pb_map *map;
    const struct pb_arc_list *arcs; /* only while it is being fitted; NULL for the map's own */
    pb_metric metric;
    pb_weight straight, diagonal; /* grids: straight <= diagonal <= 2 * straight */
    double origin[2], zoom;       /* graphs: from coordinates to spots */
    double rate;                  /* graphs: weight for each unit between spots */
    uint32_t layer_rows;          /* with headings, whose layers share their spots; else 0 */
    uint32_t shortcut_count;
    pb_shortcut shortcuts[PB_HEURISTIC_BOXES];
} pb_heuristic;

/* Every path to a goal passes one of the boxes, and weighs at least its `rest` from there. */
typedef struct pb_aim {
    uint32_t count;
    struct {
        pb_box box;
        pb_weight rest;
    } targets[2 * PB_HEURISTIC_BOXES];
} pb_aim;

/* The map must outlive the heuristic. Takes time in proportion to a graph, or to a grid that has
 * links. */
void pb_heuristic_init(pb_heuristic *heuristic, const pb_map *map);

typedef struct pb_weighted_arc {
    pb_site from, to;
    pb_weight weight;
} pb_weighted_arc;

typedef struct pb_arc_list {
    const void *owner;
    uint32_t count;
    pb_weighted_arc (*arc_at)(const void *owner, uint32_t index);
} pb_arc_list;

/* As pb_heuristic_init, for a map whose arcs are kept apart from it. */
void pb_heuristic_fit(pb_heuristic *heuristic, const pb_map *map, const pb_arc_list *arcs);

/* Aims at the nearest of one or more goals. */
void pb_heuristic_aim(const pb_heuristic *heuristic, const pb_site *goals, uint32_t goal_count,
                      pb_aim *aim);

/* The bound for one pair. For many sites and one goal, aim once instead. */
pb_weight pb_heuristic_between(const pb_heuristic *heuristic, pb_site from, pb_site to);

static inline pb_spot pb_cell_spot(pb_moves moves, int32_t x, int32_t y) {
    switch (moves) {
    case PB_MOVES_HEX_ODD_R:
        return (pb_spot){x - y / 2, y};
    case PB_MOVES_HEX_EVEN_R:
        return (pb_spot){x - (y + 1) / 2, y};
    case PB_MOVES_HEX_ODD_Q:
        return (pb_spot){x, y - x / 2};
    case PB_MOVES_HEX_EVEN_Q:
        return (pb_spot){x, y - (x + 1) / 2};
    default:
        return (pb_spot){x, y};
    }
}

static inline pb_spot pb_heuristic_cell_spot(const pb_heuristic *heuristic, int32_t x, int32_t y) {
    if (heuristic->layer_rows)
        y = (int32_t)((uint32_t)y % heuristic->layer_rows);
    return pb_cell_spot(heuristic->map->rules.moves, x, y);
}

static inline pb_spot pb_heuristic_spot(const pb_heuristic *heuristic, pb_site site) {
    const pb_map *map = heuristic->map;
    if (heuristic->metric == PB_METRIC_NONE)
        return (pb_spot){0, 0};
    if (heuristic->metric != PB_METRIC_EUCLID)
        return pb_heuristic_cell_spot(heuristic, (int32_t)pb_site_x(&map->layout, site),
                                      (int32_t)pb_site_y(&map->layout, site));
    const double *at = &map->coordinates[2 * (size_t)site];
    return (pb_spot){(int32_t)((at[0] - heuristic->origin[0]) * heuristic->zoom),
                     (int32_t)((at[1] - heuristic->origin[1]) * heuristic->zoom)};
}

/* The distance across so many columns and rows, of either sign, under PB_METRIC_OCTILE. It is the
 * whole bound if there is no shortcut. */
static inline pb_weight pb_heuristic_octile(const pb_heuristic *heuristic, int32_t dx, int32_t dy) {
    pb_weight across = (pb_weight)abs(dx), down = (pb_weight)abs(dy);
    pb_weight both = across < down ? across : down;
    return heuristic->straight * (across + down - 2 * both) + heuristic->diagonal * both;
}

static inline int32_t pb_range_gap(int32_t low, int32_t high, int32_t other_low,
                                   int32_t other_high) {
    int32_t gap = low - other_high > other_low - high ? low - other_high : other_low - high;
    return gap > 0 ? gap : 0;
}

/* The distance between the nearest spots of two boxes, leaving shortcuts aside. */
static inline pb_weight pb_heuristic_gap(const pb_heuristic *heuristic, pb_box a, pb_box b) {
    int32_t u = pb_range_gap(a.low.u, a.high.u, b.low.u, b.high.u);
    int32_t v = pb_range_gap(a.low.v, a.high.v, b.low.v, b.high.v);
    if (heuristic->metric == PB_METRIC_EUCLID)
        return (pb_weight)(int64_t)(heuristic->rate * sqrt((double)u * u + (double)v * v));
    if (heuristic->metric != PB_METRIC_HEX)
        return pb_heuristic_octile(heuristic, u, v);
    int32_t steps = pb_range_gap(a.low.u + a.low.v, a.high.u + a.high.v, b.low.u + b.low.v,
                                 b.high.u + b.high.v);
    steps = u > steps ? u : steps;
    return heuristic->straight * (pb_weight)(v > steps ? v : steps);
}

static inline pb_weight pb_heuristic_bound_from(const pb_heuristic *heuristic, const pb_aim *aim,
                                                pb_box from) {
    pb_weight least = PB_WEIGHT_FAR;
    for (uint32_t i = 0; i < aim->count; i++) {
        pb_weight bound =
            pb_heuristic_gap(heuristic, from, aim->targets[i].box) + aim->targets[i].rest;
        least = bound < least ? bound : least;
    }
    return least;
}

static inline pb_weight pb_heuristic_bound(const pb_heuristic *heuristic, const pb_aim *aim,
                                           pb_site site) {
    pb_spot spot = pb_heuristic_spot(heuristic, site);
    return pb_heuristic_bound_from(heuristic, aim, (pb_box){spot, spot});
}

#endif
