/* A flood in integer weights, for the code that reads, repairs and steers floods.
 *
 * Weight spreads along the map's moves in a flood from sources, and against them in one to goals.
 * "Downhill" is towards the seeds, and "uphill" is the way that weight spreads. */
#ifndef PB_FLOOD_FLOOD_H
#define PB_FLOOD_FLOOD_H

#include <math.h>

#include <pathbake/flood.h>

#include "flood/moves.h"

/* A weight w stands for the cost offset + w / scale. Each start chooses these anew. */
typedef struct pb_flood_units {
    double offset;        /* the lowest start value */
    double scale;         /* the map's, times the multiplier */
    pb_weight multiplier; /* flood units in one of the map's; above 1 for fine start values */
    pb_weight cap;        /* the highest weight that a site may have; below PB_WEIGHT_FAR */
} pb_flood_units;

/* The part of a flood that others may read. */
typedef struct pb_flood_view {
    const pb_map *map;
    pb_flood_direction direction;
    pb_reverse_arcs reverse;
    pb_flood_units units;
    double max_cost;      /* as given */
    const pb_seed *seeds; /* as given: in order, with repeats and those past the cap */
    size_t seed_count;
} pb_flood_view;

static inline const pb_flood_view *pb_flood_view_of(const pb_flood *flood) {
    return (const pb_flood_view *)flood; /* its first member */
}

static inline double pb_flood_cost_of(const pb_flood_units *units, pb_weight weight) {
    return weight < PB_WEIGHT_FAR ? units->offset + (double)(int64_t)weight / units->scale
                                  : INFINITY;
}

/* The weight of a seed's start value, or PB_WEIGHT_FAR if it is blocked or past the cap. */
pb_weight pb_flood_seed_weight(const pb_flood_view *view, const pb_seed *seed);

/* `site` must be in bounds. PB_WEIGHT_FAR if it is unreached. */
pb_weight pb_flood_weight(const pb_flood *flood, pb_site site);

/* Of a site of any heading, the first of its lightest states. Any other site stays as it is. */
pb_site pb_flood_best_state(const pb_flood *flood, pb_site site);

/* Writes the weights of `count` sites from `first`. Fastest for whole rows, eight or more. */
void pb_flood_weights(const pb_flood *flood, pb_site first, size_t count, pb_weight *weights);

/* Goes through a site's neighbours, with the weight of the move between them in flood units:
 *
 *     for (pb_flood_cursor move = pb_flood_downhill(view, site); pb_flood_next(view, &move);)
 */
typedef struct pb_flood_cursor {
    pb_site site;
    pb_weight weight;
    unsigned
        direction; /* as a pb_flow: from the first site to this one, or PB_DIRECTIONS for an arc */
    bool backwards;
    pb_move_cursor move;
} pb_flood_cursor;

static inline pb_flood_cursor pb_flood_neighbours(const pb_flood_view *view, pb_site site,
                                                  bool backwards) {
    return (pb_flood_cursor){.backwards = backwards,
                             .move = backwards ? pb_moves_into(view->map, &view->reverse, site)
                                               : pb_moves_from(view->map, site)};
}

/* The sites that `site` can take its weight from. */
static inline pb_flood_cursor pb_flood_downhill(const pb_flood_view *view, pb_site site) {
    return pb_flood_neighbours(view, site, view->direction == PB_FLOOD_FROM_SOURCES);
}

/* The sites that can take their weight from `site`. */
static inline pb_flood_cursor pb_flood_uphill(const pb_flood_view *view, pb_site site) {
    return pb_flood_neighbours(view, site, view->direction == PB_FLOOD_TO_GOALS);
}

static inline bool pb_flood_next(const pb_flood_view *view, pb_flood_cursor *cursor) {
    bool is_step = cursor->move.directions_left != 0;
    if (cursor->backwards ? !pb_next_move_into(view->map, &view->reverse, &cursor->move)
                          : !pb_next_move(view->map, &cursor->move))
        return false;
    cursor->site = cursor->move.to;
    cursor->weight = cursor->move.weight * view->units.multiplier;
    unsigned number = cursor->move.number; /* the flows of an arc and an end precede the leaps' */
    cursor->direction = is_step ? number + number / PB_DIRECTIONS * 2 : PB_DIRECTIONS;
    return true;
}

/* Runs the flood to its end inside the calling task, without forking. Returns as pb_advance. */
pb_status pb_flood_finish(pb_worker *worker, pb_flood *flood);

/* The same, but forks if the flood is large. */
pb_status pb_flood_finish_forking(pb_worker *worker, pb_flood *flood);

/* As pb_flood_advance. */
bool pb_flood_advance_with(pb_isa isa, pb_flood *flood, uint64_t budget);

/* Changing weights. Weight spreads from woken sites when the flood next runs or advances, so after
 * raising a site, wake its downhill neighbours or lower it to the best that they offer. Waking a
 * cell may spread from the others of its tile too, so raise all stale weights before running. With
 * headings, only pb_flood_lower may be used. */

/* Sets any weight, or PB_WEIGHT_FAR, which one past the cap also becomes. Wakes nothing. */
void pb_flood_set_weight(pb_flood *flood, pb_site site, pb_weight weight);

/* Does nothing to an unreached site. */
void pb_flood_wake(pb_flood *flood, pb_site site);

/* If `weight` is within the cap and below the site's, sets it, wakes it and returns true. */
bool pb_flood_lower(pb_flood *flood, pb_site site, pb_weight weight);

/* Records other seeds and changes no weight. If the present units can't express them, it starts
 * afresh from them instead, and sets *restarted. Fails as pb_flood_start. */
pb_status pb_flood_replace_seeds(pb_flood *flood, const pb_seed *seeds, size_t seed_count,
                                 bool *restarted, pb_error *error);

/* Moves the flood to an edited map of the same layout, while the old map still exists. Weights stay
 * as they were, on new walls too, for the caller to repair. If the units can't serve the new map,
 * it starts afresh from the seeds that are still open instead, and sets *restarted. Returns
 * PB_ERR_ARGUMENT for another layout, PB_ERR_LIMIT or PB_ERR_MEMORY, and then changes nothing. */
pb_status pb_flood_move_to(pb_flood *flood, const pb_map *map, bool *restarted, pb_error *error);

#endif
