/* Reads and answers one query with any number of goals, on sites or on points. */
#include "cli/commands/query/trip.h"

#include <math.h>
#include <stdlib.h>

#include "solve/survey.h"

pb_status pb_trip_read(pb_cli *cli, const pb_layout *layout, const pb_option *from,
                       const pb_option *to, pb_trip *trip) {
    const pb_arguments *given = &cli->arguments;
    trip->goals = calloc(pb_option_uses(given, to), sizeof *trip->goals);
    trip->query.goals = trip->goal_sites = calloc(pb_option_uses(given, to), sizeof(pb_site));
    if (!trip->goals || !trip->goal_sites)
        return pb_cli_out_of_memory(&cli->error);
    pb_status status = pb_cli_read_place(cli, layout, pb_option_next(given, from, NULL),
                                         &trip->query.from, &trip->from);
    for (const pb_value *goal = NULL;
         status == PB_OK && (goal = pb_option_next(given, to, goal));) {
        uint32_t index = trip->query.goal_count++;
        status =
            pb_cli_read_place(cli, layout, goal, &trip->goal_sites[index], &trip->goals[index]);
    }
    return status;
}

void pb_trip_free(pb_trip *trip) {
    free(trip->goals);
    free(trip->goal_sites);
}

static pb_status route_to(pb_cli *cli, const pb_finder *finder, const pb_trip *trip, uint32_t goal,
                          pb_route_trace *trace, pb_route *route) {
    pb_route_query query = {pb_place_point(trip->from), pb_place_point(trip->goals[goal])};
    pb_status status = trace ? pb_route_traced(finder->router, &query, route, trace, &cli->error)
                             : pb_route_one(finder->router, &query, route, &cli->error);
    return pb_cli_blame(cli, status, finder->input.path);
}

/* A router takes one goal at a time and keeps only its last path, so the winner may run twice. */
static pb_status find_route(pb_cli *cli, const pb_finder *finder, pb_trip *trip,
                            pb_route_trace *trace) {
    pb_route best = {0};
    pb_status status = PB_OK;
    for (uint32_t goal = 0; status == PB_OK && goal < trip->query.goal_count; goal++) {
        pb_route route = {0};
        status = route_to(cli, finder, trip, goal, trace, &route);
        trip->seconds += pb_finder_describe(finder).seconds;
        if (!goal || route.length < best.length ||
            (isinf(best.length) &&
             pb_closer_outcome(best.outcome, route.outcome) != best.outcome)) {
            best = route;
            trip->detail.goal = goal;
        }
    }
    if (status == PB_OK && trip->detail.goal + 1 < trip->query.goal_count)
        status = route_to(cli, finder, trip, trip->detail.goal, trace, &best);
    trip->answer = (pb_answer){best.length, best.points, best.outcome};
    trip->detail.expansions = best.nodes;
    trip->path = pb_router_path(finder->router, 0);
    return status;
}

pb_status pb_trip_find(pb_cli *cli, const pb_finder *finder, pb_trip *trip, uint8_t *visited,
                       pb_route_trace *trace) {
    trip->detail.size = sizeof trip->detail;
    if (finder->router)
        return find_route(cli, finder, trip, trace);
    pb_solver *solver = finder->solver;
    pb_status status =
        visited ? pb_solve_traced(solver, &trip->query, &trip->answer, visited, &cli->error)
                : pb_solve_goals(solver, &trip->query, 1, &trip->answer, &cli->error);
    pb_solver_detail(solver, 0, &trip->detail);
    trip->path = pb_solver_path(solver, 0);
    trip->seconds = pb_finder_describe(finder).seconds;
    return status;
}

pb_outcome pb_trip_outcome(const pb_trip *trip, const pb_layout *layout) {
    pb_outcome outcome = trip->answer.outcome;
    for (uint32_t i = 0; layout->mesh && outcome == PB_OUT_OF_BOUNDS && i < trip->query.goal_count;
         i++)
        outcome = pb_place_outcome(layout, trip->from, trip->goals[i]);
    return outcome;
}
