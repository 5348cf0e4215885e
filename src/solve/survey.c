/* Answers unreachable goals from a map's components. */
#include "solve/survey.h"

#include <math.h>

#include "base/error.h"
#include "base/headings.h"

enum { INTERVALS_PER_SITE = 4, SPARE_INTERVALS = 1 << 16 };

pb_status pb_survey_make(const pb_map *map, bool nearest, pb_survey *survey, pb_error *error) {
    *survey = (pb_survey){.map = map};
    pb_status status = pb_components_find(map, &survey->components, error);
    if (status != PB_OK)
        return status;
    uint64_t modest = (uint64_t)map->layout.sites * INTERVALS_PER_SITE + SPARE_INTERVALS;
    status = pb_reach_find_within(map, &survey->components, nearest ? UINT64_MAX : modest,
                                  &survey->reach, NULL);
    survey->knows_reach = status == PB_OK;
    if (nearest && survey->knows_reach)
        survey->nearest = pb_nearest_create(map, &survey->components);
    if (status != PB_ERR_MEMORY && (!nearest || survey->nearest))
        return PB_OK;
    pb_survey_free(survey);
    return pb_fail_memory(error);
}

void pb_survey_free(pb_survey *survey) {
    pb_components_free(&survey->components);
    pb_reach_free(&survey->reach);
    pb_nearest_destroy(survey->nearest);
    *survey = (pb_survey){0};
}

size_t pb_survey_bytes(const pb_survey *survey) {
    if (!survey->map)
        return 0;
    size_t strong = survey->components.strong_count;
    size_t bytes = (survey->map->layout.sites + strong) * sizeof(uint32_t);
    if (survey->reach.intervals)
        bytes +=
            strong * sizeof(uint64_t) + survey->reach.interval_count * sizeof(pb_component_range);
    return bytes + (survey->nearest ? pb_nearest_bytes(survey->nearest) : 0);
}

pb_outcome pb_survey_reach(const pb_survey *survey, pb_site from, pb_site to) {
    from = pb_first_state(&survey->map->layout, from);
    to = pb_first_state(&survey->map->layout, to);
    if (from >= survey->map->layout.sites || to >= survey->map->layout.sites)
        return PB_OUT_OF_BOUNDS;
    uint32_t source = survey->components.strong[from], target = survey->components.strong[to];
    if (source == PB_NO_COMPONENT)
        return PB_START_BLOCKED;
    if (target == PB_NO_COMPONENT)
        return PB_GOAL_BLOCKED;
    const uint32_t *weak = survey->components.weak_of_strong;
    bool possible = survey->knows_reach ? pb_reach_meets(&survey->reach, source,
                                                         (pb_component_range){target, target})
                                        : source >= target && weak[source] == weak[target];
    return possible ? PB_FOUND : PB_NO_PATH;
}

typedef struct tie_break {
    pb_path_pricer pricer;
    pb_site from;
    uint32_t goal;
    pb_target best;
    double cost; /* to `best`; NaN until it has a rival, since most have none */
} tie_break;

static void weigh_tie(void *context, pb_site site) {
    tie_break *ties = context;
    const pb_path_pricer *pricer = &ties->pricer;
    if (ties->best.site != PB_NO_SITE) {
        if (isnan(ties->cost))
            ties->cost = pricer->cost(pricer->context, ties->from, ties->best.site, INFINITY);
        double cost = pricer->cost(pricer->context, ties->from, site, ties->cost);
        if (cost > ties->cost ||
            (cost == ties->cost && (ties->goal > ties->best.goal || site > ties->best.site)))
            return;
        ties->cost = cost;
    }
    ties->best = (pb_target){PB_NEAREST, ties->goal, site};
}

pb_target pb_survey_fall_back(const pb_survey *survey, const pb_goals_query *query,
                              pb_outcome reason, pb_path_pricer pricer) {
    pb_target target = {.outcome = reason, .site = PB_NO_SITE};
    if (!survey->nearest || (reason != PB_GOAL_BLOCKED && reason != PB_NO_PATH))
        return target;
    /* A damaged table can give a reason that its own map does not. */
    if (survey->components.strong[query->from] == PB_NO_COMPONENT)
        return (pb_target){.outcome = PB_BAD_TABLE, .site = PB_NO_SITE};
    pb_nearest_query near = {survey->map, &survey->components, &survey->reach, query->from, 0};
    tie_break ties = {pricer, query->from, 0, target, NAN};
    double least = INFINITY;
    for (uint32_t goal = 0; goal < query->goal_count; goal++) {
        near.goal = query->goals[goal];
        if (near.goal < survey->map->layout.sites)
            least = fmin(least, pb_nearest_gap(survey->nearest, &near));
    }
    for (; ties.goal < query->goal_count; ties.goal++) {
        near.goal = query->goals[ties.goal];
        if (near.goal < survey->map->layout.sites)
            pb_nearest_visit(survey->nearest, &near, least, weigh_tie, &ties);
    }
    return ties.best;
}
