/* Paths that never turn away from their goal. Over open cells they are the shortest, and walking
 * one costs less than looking it up. */
#include <string.h>

#include "search/bhpa/state.h"

enum { TRIES_PER_STEP = 2 }; /* before a direct path is given up */

/* The steps of two kinds that make up a direct path, in whatever order. */
typedef struct course {
    unsigned directions[2];
    uint32_t lengths[2];
} course;

static course course_of(const pb_map *map, pb_bhpa_leg leg) {
    const pb_layout *layout = &map->layout;
    int32_t dx = (int32_t)pb_site_x(layout, leg.to) - (int32_t)pb_site_x(layout, leg.from);
    int32_t dy = (int32_t)pb_site_y(layout, leg.to) - (int32_t)pb_site_y(layout, leg.from);
    course way = {{dx < 0 ? PB_WEST : PB_EAST, dy < 0 ? PB_NORTH : PB_SOUTH},
                  {(uint32_t)abs(dx), (uint32_t)abs(dy)}};
    if (map->rules.moves == PB_MOVES_8) {
        static const uint8_t diagonals[2][2] = {{PB_SOUTH_EAST, PB_SOUTH_WEST},
                                                {PB_NORTH_EAST, PB_NORTH_WEST}};
        unsigned shorter = way.lengths[1] < way.lengths[0];
        way.directions[shorter] = diagonals[dy < 0][dx < 0];
        way.lengths[!shorter] -= way.lengths[shorter];
    }
    return way;
}

/* All steps of one kind, and then all of the other. */
static bool try_dogleg(pb_bhpa_state *state, pb_bhpa_leg leg, const course *way, unsigned first) {
    const pb_map map = *state->bhpa->input.map; /* a copy, which no store can alias */
    size_t length = (size_t)way->lengths[0] + way->lengths[1];
    pb_site *sites = pb_bhpa_extend(state, &state->path, length);
    if (!sites)
        return true;
    pb_site site = leg.from;
    pb_weight weight = 0;
    for (unsigned run = 0; run < 2; run++) {
        unsigned direction = way->directions[run ^ first];
        for (uint32_t left = way->lengths[run ^ first]; left > 0 && weight <= leg.weight; left--) {
            weight += map.directions[site] >> direction & 1
                          ? pb_grid_step_weight(&map, site, direction)
                          : PB_WEIGHT_FAR;
            site += pb_direction_offset(direction, map.layout.width);
            *sites++ = site;
        }
    }
    if (weight == leg.weight && site == leg.to)
        return true;
    state->path.count -= length;
    return false;
}

static pb_weight lightest_step(const pb_heuristic *heuristic, unsigned direction) {
    return pb_is_diagonal(direction) ? heuristic->diagonal : heuristic->straight;
}

static pb_weight lightest_weight(const pb_heuristic *heuristic, const course *way) {
    return way->lengths[0] * lightest_step(heuristic, way->directions[0]) +
           way->lengths[1] * lightest_step(heuristic, way->directions[1]);
}

/* A depth-first search over the lightest steps, which takes the first kind where it can. It can't
 * cross its own dead ends, so one number for each count of first steps remembers them. */
static bool try_direct_path(pb_bhpa_state *state, pb_site from, course way, bool is_counted) {
    const pb_map map = *state->bhpa->input.map;
    const uint32_t length = way.lengths[0] + way.lengths[1];
    state->furthest.count = 0;
    uint32_t *unseen = pb_bhpa_extend(state, &state->furthest, way.lengths[0] + 2);
    pb_site *sites = unseen ? pb_bhpa_extend(state, &state->path, length) : NULL;
    if (!sites)
        return true;
    memset(unseen, 0, way.lengths[0] * sizeof *unseen + sizeof *unseen);
    unseen[way.lengths[0] + 1] = UINT32_MAX;
    sites--; /* to the start, which the path already ends with */
    const unsigned first = way.directions[0], second = way.directions[1];
    const uint32_t first_offset = pb_direction_offset(first, map.layout.width),
                   second_offset = pb_direction_offset(second, map.layout.width);
    const pb_weight first_weight = lightest_step(&state->bhpa->heuristic, first),
                    second_weight = lightest_step(&state->bhpa->heuristic, second);
    uint32_t firsts = 0, seconds = 0;
    pb_site site = from;
    for (uint64_t tries = (uint64_t)TRIES_PER_STEP * length; firsts + seconds < length && tries > 0;
         tries--) {
        if (is_counted && !pb_bhpa_expand(state, &site))
            break;
        unsigned directions = map.directions[site];
        if (seconds >= unseen[firsts + 1] && directions >> first & 1 &&
            pb_grid_step_weight(&map, site, first) == first_weight) {
            site += first_offset;
            firsts++;
        } else if (seconds < way.lengths[1] && seconds + 1 >= unseen[firsts] &&
                   directions >> second & 1 &&
                   pb_grid_step_weight(&map, site, second) == second_weight) {
            site += second_offset;
            seconds++;
        } else if (firsts + seconds > 0) {
            bool was_first = firsts > 0 && site - sites[firsts + seconds - 1] == first_offset;
            firsts -= was_first;
            seconds -= !was_first;
            site = sites[firsts + seconds];
            continue;
        } else {
            break;
        }
        unseen[firsts] = seconds + 1;
        sites[firsts + seconds] = site;
    }
    if (firsts + seconds == length)
        return true;
    state->path.count -= length;
    return false;
}

bool pb_bhpa_refine_simply(pb_bhpa_state *state, pb_bhpa_leg leg) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    course way = course_of(heuristic->map, leg);
    if (state->is_out_of_memory)
        return true;
    if (heuristic->metric == PB_METRIC_OCTILE && leg.weight == lightest_weight(heuristic, &way))
        return try_direct_path(state, leg.from, way, false);
    return try_dogleg(state, leg, &way, 0) ||
           (way.lengths[0] && way.lengths[1] && try_dogleg(state, leg, &way, 1));
}

bool pb_bhpa_try_direct_path(pb_bhpa_state *state) {
    const pb_heuristic *heuristic = &state->bhpa->heuristic;
    pb_bhpa_leg leg = {state->start.site, state->goal.site,
                       pb_bhpa_estimate(state, &state->start, state->start.site, 0)};
    course way = course_of(heuristic->map, leg);
    if (heuristic->metric != PB_METRIC_OCTILE || leg.weight != lightest_weight(heuristic, &way) ||
        !try_direct_path(state, leg.from, way, true))
        return false;
    state->best = leg.weight;
    return true;
}
