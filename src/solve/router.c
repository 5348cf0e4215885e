/* The router: runs any method's queries, singly, in batches or from a file. */
#include "solve/router.h"

#include <math.h>
#include <pathbake/route_file.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/sized.h"
#include "mesh/erode.h"
#include "solve/stream.h"
#include "solve/tracing.h"

enum { QUERIES_PER_TASK = 16, WORDS_PER_POINT = sizeof(pb_point) / sizeof(uint32_t) };

/* What one worker writes. */
typedef struct workspace {
    void *state;
    pb_point_list path;
    pb_point_list task_paths; /* end to end, so that a task claims their room in the store once */
    char apart[64];           /* from the next one's cache line */
} workspace;

struct pb_router {
    pb_runner runner;
    pb_router_plan plan;
    pb_layout layout;
    double prepare_seconds;
    pb_point_list closed, open;
    unsigned workspace_count;
    workspace workspaces[];
};

void pb_router_options_default(pb_router_options *options, size_t size) {
    pb_router_options defaults = {.size = sizeof defaults, .snap = -1, .smooth = true};
    pb_fill_defaults(options, size, &defaults);
}

pb_status pb_router_begin(const pb_router_options *options, pb_router_plan *plan,
                          pb_router **router, pb_error *error) {
    *router = NULL;
    *plan = (pb_router_plan){.began = pb_now()};
    pb_router_options_default(&plan->options, sizeof plan->options);
    pb_copy_sized(&plan->options, options);
    if (isnan(plan->options.snap))
        return pb_fail(error, PB_ERR_ARGUMENT, "the distance to snap must be a number, not nan");
    return pb_check_agent_radius(plan->options.radius, error);
}

pb_status pb_router_finish(pb_engine *engine, const pb_router_plan *plan, pb_router **router,
                           pb_error *error) {
    unsigned threads = pb_engine_threads(engine);
    pb_router *made = calloc(1, sizeof *made + threads * sizeof(workspace));
    if (!made) {
        plan->method->release(plan->shared);
        return pb_fail_memory(error);
    }
    pb_runner_init(&made->runner, engine);
    made->plan = *plan;
    made->workspace_count = threads;
    made->layout = pb_point_layout(plan->up);
    made->prepare_seconds = pb_now() - plan->began;
    *router = made;
    return PB_OK;
}

void pb_router_destroy(pb_router *router) {
    if (!router)
        return;
    for (workspace *at = router->workspaces; at < router->workspaces + router->workspace_count;
         at++) {
        if (at->state)
            router->plan.method->close(at->state);
        free(at->path.points);
        free(at->task_paths.points);
    }
    router->plan.method->release(router->plan.shared);
    pb_runner_free(&router->runner);
    free(router->closed.points);
    free(router->open.points);
    free(router);
}

void pb_router_describe(const pb_router *router, pb_router_info *info) {
    const pb_router_plan *plan = &router->plan;
    pb_copy_sized(info, &(pb_router_info){sizeof *info, plan->method->name, plan->up, plan->exact,
                                          router->runner.workers, router->prepare_seconds,
                                          router->runner.seconds});
}

static bool in_range(pb_point point) {
    return fabs(point.x) <= PB_MAX_COORDINATE && fabs(point.y) <= PB_MAX_COORDINATE &&
           fabs(point.z) <= PB_MAX_COORDINATE;
}

static pb_status answer(const pb_router *router, workspace *at, pb_route_job *job) {
    const pb_router_plan *plan = &router->plan;
    job->route = (pb_route){.length = INFINITY, .outcome = PB_NO_PATH};
    job->path = &at->path;
    at->path.count = 0;
    if (plan->up == PB_UP_FLAT)
        job->query.from.z = job->query.to.z = 0;
    if (!in_range(job->query.from) || !in_range(job->query.to)) {
        job->route.outcome = PB_OUT_OF_BOUNDS;
        return PB_OK;
    }
    if (!at->state && !(at->state = plan->method->open(plan->shared)))
        return PB_ERR_MEMORY;
    pb_status status = plan->method->find(at->state, job);
    if (job->route.outcome == PB_FOUND)
        job->route.points = (uint32_t)at->path.count;
    return status;
}

/* The path stays where the search left it. */
static pb_status route_here(pb_router *router, pb_route_job *job, pb_route *route,
                            pb_error *error) {
    double began = pb_now();
    pb_runner *runner = &router->runner;
    pb_status status = pb_runner_begin(runner, 1, error);
    if (status == PB_OK)
        status = answer(router, router->workspaces, job);
    if (status != PB_OK)
        return pb_fail(error, status, "%s", pb_status_name(status));
    *route = job->route;
    runner->records->path = route->points ? job->path->points : NULL;
    runner->record_count = runner->workers = 1;
    runner->seconds = pb_now() - began;
    return PB_OK;
}

pb_status pb_route_one(pb_router *router, const pb_route_query *query, pb_route *route,
                       pb_error *error) {
    return route_here(router, &(pb_route_job){.query = *query}, route, error);
}

pb_status pb_route_traced(pb_router *router, const pb_route_query *query, pb_route *route,
                          pb_route_trace *trace, pb_error *error) {
    router->closed.count = router->open.count = 0;
    pb_route_job job = {.query = *query, .closed = &router->closed, .open = &router->open};
    pb_status status = route_here(router, &job, route, error);
    if (status == PB_OK)
        pb_copy_sized(trace,
                      &(pb_route_trace){sizeof *trace, router->closed.points, router->open.points,
                                        router->closed.count, router->open.count});
    return status;
}

typedef struct batch {
    pb_router *router;
    const pb_route_query *queries;
    size_t count;
    pb_route *routes;   /* NULL for a part of a file... */
    pb_answer *answers; /* ...which wants these, and a record of each query */
} batch;

static uint32_t points_of(const batch *work, size_t index) {
    return work->routes ? work->routes[index].points : work->answers[index].length;
}

static pb_status store_paths(const batch *work, const pb_point_list *paths, size_t begin,
                             size_t end) {
    pb_runner *runner = &work->router->runner;
    pb_point *room = NULL;
    if (paths->count) {
        room = (void *)pb_path_store_claim(&runner->store, paths->count * WORDS_PER_POINT);
        if (!room)
            return PB_ERR_MEMORY;
        memcpy(room, paths->points, paths->count * sizeof *room);
    }
    for (size_t i = begin, used = 0; i < end; used += points_of(work, i++))
        runner->records[i].path = points_of(work, i) ? room + used : NULL;
    return PB_OK;
}

static pb_status route_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    const batch *work = context;
    pb_router *router = work->router;
    workspace *at = &router->workspaces[pb_worker_index(worker)];
    pb_point_list *paths = &at->task_paths;
    paths->count = 0;
    for (size_t i = begin; i < end; i++) {
        pb_route_job job = {.query = work->queries[i], .worker = worker};
        pb_status status = answer(router, at, &job);
        if (status != PB_OK)
            return status;
        const pb_route *route = &job.route;
        if (work->routes) {
            work->routes[i] = *route;
        } else {
            work->answers[i] = (pb_answer){route->length, route->points, route->outcome};
            router->runner.records[i] =
                (pb_query_record){.unsmoothed_cost = route->length, .expansions = route->nodes};
        }
        if (!router->plan.options.paths || !route->points)
            continue;
        if (!pb_point_list_reserve(paths, route->points))
            return PB_ERR_MEMORY;
        memcpy(paths->points + paths->count, at->path.points, route->points * sizeof(pb_point));
        paths->count += route->points;
    }
    pb_status status = router->plan.options.paths ? store_paths(work, paths, begin, end) : PB_OK;
    return status == PB_OK ? pb_advance(worker, end - begin) : status;
}

static pb_status route_all(pb_worker *worker, void *context) {
    batch *work = context;
    return pb_for(worker, work->count, QUERIES_PER_TASK, route_range, work);
}

static pb_status run_batch(batch *work, pb_batch_part part, pb_error *error) {
    pb_runner *runner = &work->router->runner;
    const pb_router_plan *plan = &work->router->plan;
    bool records = plan->options.paths || !work->routes;
    pb_status status = pb_runner_begin(runner, records ? work->count : 0, error);
    size_t shared = pb_runner_record_bytes(runner);
    if (status == PB_OK && work->count)
        status = pb_runner_plan_workers(runner, work->count, shared, plan->state_bytes, error);
    if (status != PB_OK || !work->count)
        return status;
    if (plan->options.paths && !pb_path_store_open(&runner->store))
        return pb_fail_memory(error);
    status = pb_runner_run(runner, work->count, part, shared + runner->workers * plan->state_bytes,
                           route_all, work, error);
    if (!records)
        runner->record_count = 0;
    return status;
}

pb_status pb_route_batch(pb_router *router, const pb_route_query *queries, size_t count,
                         pb_route *routes, pb_error *error) {
    return run_batch(&(batch){router, queries, count, routes, NULL}, (pb_batch_part){0}, error);
}

const pb_point *pb_router_path(const pb_router *router, size_t index) {
    return pb_runner_path(&router->runner, index);
}

static pb_status answer_part(void *owner, const void *queries, size_t count, pb_batch_part part,
                             pb_answer *answers, pb_solve_report *report, pb_error *error) {
    (void)report;
    return run_batch(&(batch){owner, queries, count, NULL, answers}, part, error);
}

uint32_t pb_router_link_between(const pb_router *router, pb_point from, pb_point to) {
    const pb_router_plan *plan = &router->plan;
    return plan->link_between ? plan->link_between(plan->shared, from, to) : PB_NO_LINK;
}

pb_status pb_route_file(pb_router *router, const char *queries_path,
                        const pb_solve_file_options *options, pb_solve_report *report,
                        pb_error *error) {
    pb_solve_file_options chosen;
    pb_solve_file_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    if (isnan(chosen.max_excess))
        return pb_fail(error, PB_ERR_ARGUMENT, "`max_excess` must be a number, not nan");
    const pb_router_plan *plan = &router->plan;
    pb_answerer answerer = {
        .owner = router,
        .runner = &router->runner,
        .layout = &router->layout,
        .fields = {.expansions = plan->options.effort,
                   .paths = plan->options.paths,
                   .link_between = plan->link_between,
                   .links = plan->shared},
        .path_check = {&router->layout, .router = plan},
        .builds_paths = plan->options.paths,
        .bound = chosen.max_excess >= 0 ? 1 + chosen.max_excess
                 : plan->exact          ? 1
                                        : INFINITY,
        .answer = answer_part,
    };
    pb_solve_report whole = {.size = sizeof whole, .prepare_seconds = router->prepare_seconds};
    pb_status status = pb_stream_file(&answerer, queries_path, &chosen, &whole, error);
    pb_copy_sized(report, &whole);
    return status;
}
