/* pathbake path, on a ground. */
#include <math.h>

#include "cli/ground.h"

/* How near a query came to having a path, as a solver ranks several goals. */
static int progress(pb_outcome outcome) {
    return outcome == PB_OUT_OF_BOUNDS ? 0 : outcome == PB_NO_PATH ? 2 : 1;
}

static pb_status route_to(pb_cli *cli, const pb_ground *ground, pb_route_query query,
                          const pb_value *goal, pb_route_trace *trace, pb_route *route) {
    pb_status status = pb_ground_place(cli, ground, goal, &query.to);
    if (status != PB_OK)
        return status;
    status = trace ? pb_route_traced(ground->router, &query, route, trace, &cli->error)
                   : pb_route_one(ground->router, &query, route, &cli->error);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", ground->path, cli->error.message);
    return PB_OK;
}

pb_status pb_ground_route(pb_cli *cli, const pb_ground *ground, const pb_option *from,
                          const pb_option *to, pb_route_trace *trace, pb_ground_answer *answer) {
    const pb_arguments *given = &cli->arguments;
    const pb_value *best = NULL;
    pb_route_query query = {0};
    *answer = (pb_ground_answer){0};
    pb_status status = pb_ground_place(cli, ground, pb_option_next(given, from, NULL), &query.from);
    uint32_t count = 0;
    for (const pb_value *goal = NULL; status == PB_OK && (goal = pb_option_next(given, to, goal));
         count++) {
        pb_route route = {0};
        status = route_to(cli, ground, query, goal, trace, &route);
        answer->seconds += pb_ground_router_info(ground).seconds;
        if (!best || route.length < answer->route.length ||
            (isinf(answer->route.length) &&
             progress(route.outcome) > progress(answer->route.outcome))) {
            best = goal;
            answer->route = route;
            answer->goal = count;
        }
    }
    if (status == PB_OK && answer->goal + 1 < count)
        status = route_to(cli, ground, query, best, trace, &answer->route);
    return status;
}

static void print_json(const pb_cli *cli, const pb_ground *ground, const pb_ground_answer *answer) {
    const pb_route *route = &answer->route;
    pb_router_info info = pb_ground_router_info(ground);
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "status", pb_outcome_name(route->outcome));
    pb_json_number(&json, "cost", route->length);
    pb_json_begin_array(&json, "path");
    for (uint32_t i = 0; i < route->points; i++)
        pb_cli_json_point(&json, NULL, ground->up, pb_router_path(ground->router, 0)[i]);
    pb_json_end_array(&json);
    pb_json_number(&json, "goal", route->points ? (double)answer->goal : NAN);
    pb_json_text(&json, "algo", info.method);
    pb_json_bool(&json, "exact", info.exact);
    pb_json_count(&json, "expansions", route->nodes);
    pb_cli_json_work(cli, &json, answer->seconds, info.prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_ground *ground, const pb_ground_answer *answer, bool stats) {
    const pb_route *route = &answer->route;
    fputs(pb_outcome_name(route->outcome), stdout);
    if (route->points) {
        char cost[PB_COST_TEXT_SIZE];
        pb_format_cost(route->length, cost);
        printf(": cost %s, %s\n", cost, pb_cli_amount(route->points - 1, "segment").text);
    }
    for (uint32_t i = 0; i < route->points; i++)
        printf("%s%s", i ? " " : "",
               pb_cli_point_phrase(ground->up, pb_router_path(ground->router, 0)[i]).text);
    putchar('\n');
    pb_router_info info = pb_ground_router_info(ground);
    if (stats)
        printf("%s: %s in %s, after %s of preparation\n", info.method,
               pb_cli_amount(route->nodes, "node").text, pb_cli_duration(answer->seconds).text,
               pb_cli_duration(info.prepare_seconds).text);
}

pb_status pb_ground_path(pb_cli *cli, const pb_option *from, const pb_option *to, bool stats) {
    pb_ground ground;
    pb_ground_answer answer;
    pb_status status = pb_ground_open(cli, &ground);
    if (status == PB_OK)
        status = pb_ground_start_router(cli, &ground, true);
    if (status == PB_OK)
        status = pb_ground_route(cli, &ground, from, to, NULL, &answer);
    pb_bar_clear();
    if (status == PB_OK && cli->json)
        print_json(cli, &ground, &answer);
    else if (status == PB_OK)
        print_text(&ground, &answer, stats);
    pb_ground_close(&ground);
    return status;
}
