/* What a solver knows of its map before any search: which goals can be reached, and what lies
 * nearest to those that can't. */
#ifndef PB_SOLVE_SURVEY_H
#define PB_SOLVE_SURVEY_H

#include <pathbake/solver.h>

#include "search/nearest.h"

typedef struct pb_survey {
    const pb_map *map;
    pb_components components;
    pb_reach reach;
    bool knows_reach;    /* false on one-way maps where that would take too much memory */
    pb_nearest *nearest; /* if asked for; reach is then always known */
} pb_survey;

/* Returns PB_ERR_MEMORY, leaving nothing to free. */
pb_status pb_survey_make(const pb_map *map, bool nearest, pb_survey *survey, pb_error *error);
void pb_survey_free(pb_survey *survey); /* takes one that is all zero too */
size_t pb_survey_bytes(const pb_survey *survey);

/* Why there is no path, or PB_FOUND if there is one; without `knows_reach`, if there may be. */
pb_outcome pb_survey_reach(const pb_survey *survey, pb_site from, pb_site to);

/* Of two reasons why a goal can't be reached, the one that came closer to a path. */
static inline pb_outcome pb_closer_outcome(pb_outcome a, pb_outcome b) {
    return a > b ? a : b;
}

/* Where a query is sent. */
typedef struct pb_target {
    pb_outcome outcome; /* only PB_FOUND and PB_NEAREST have the rest */
    uint32_t goal;
    pb_site site;
} pb_target;

/* Gives the cost of the shortest path between two sites, or anything above `bound` if it is. */
typedef struct pb_path_pricer {
    double (*cost)(void *context, pb_site from, pb_site to, double bound);
    void *context;
} pb_path_pricer;

/* The target of a query that reaches none of its goals, for this reason. Of equally near sites it
 * takes the cheapest to reach, then that of the first goal, and then the lowest. */
pb_target pb_survey_fall_back(const pb_survey *survey, const pb_goals_query *query,
                              pb_outcome reason, pb_path_pricer pricer);

#endif
