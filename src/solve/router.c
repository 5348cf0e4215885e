/* The router: runs any method's queries, singly or in batches, and keeps their paths. */
#include "solve/router.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/sized.h"
#include "mesh/erode.h"

enum { QUERIES_PER_TASK = 16 };

/* What one worker writes. */
typedef struct desk {
    void *state;
    pb_point_list path, kept;
    char apart[64]; /* from the next desk's cache line */
} desk;

typedef struct kept_path {
    size_t first; /* in the desk's kept points; SIZE_MAX without a path */
    unsigned desk;
} kept_path;

struct pb_router {
    pb_engine *engine;
    pb_router_plan plan;
    pb_router_info info;
    kept_path *paths;
    size_t path_count, path_capacity;
    pb_point_list closed, open;
    unsigned desk_count;
    desk desks[];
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
    unsigned desks = pb_engine_threads(engine);
    pb_router *made = calloc(1, sizeof *made + desks * sizeof(desk));
    if (!made) {
        plan->method->release(plan->shared);
        return pb_fail_memory(error);
    }
    made->engine = engine;
    made->plan = *plan;
    made->desk_count = desks;
    made->info = (pb_router_info){.size = sizeof made->info,
                                  .method = plan->method->name,
                                  .up = plan->up,
                                  .exact = plan->exact,
                                  .prepare_seconds = pb_now() - plan->began};
    *router = made;
    return PB_OK;
}

void pb_router_destroy(pb_router *router) {
    if (!router)
        return;
    for (desk *at = router->desks; at < router->desks + router->desk_count; at++) {
        if (at->state)
            router->plan.method->close(at->state);
        free(at->path.points);
        free(at->kept.points);
    }
    router->plan.method->release(router->plan.shared);
    free(router->paths);
    free(router->closed.points);
    free(router->open.points);
    free(router);
}

const pb_router_plan *pb_router_plan_of(const pb_router *router) {
    return &router->plan;
}

pb_engine *pb_router_engine(const pb_router *router) {
    return router->engine;
}

void pb_router_describe(const pb_router *router, pb_router_info *info) {
    pb_copy_sized(info, &router->info);
}

static bool in_range(pb_point point) {
    return fabs(point.x) <= PB_MAX_COORDINATE && fabs(point.y) <= PB_MAX_COORDINATE &&
           fabs(point.z) <= PB_MAX_COORDINATE;
}

static pb_status answer(const pb_router *router, desk *at, pb_route_job *job) {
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

static bool keep_path(pb_router *router, unsigned worker, size_t index, size_t points) {
    desk *at = &router->desks[worker];
    router->paths[index] = (kept_path){points ? at->kept.count : SIZE_MAX, worker};
    if (!points)
        return true;
    if (!pb_point_list_reserve(&at->kept, points))
        return false;
    memcpy(at->kept.points + at->kept.count, at->path.points, points * sizeof(pb_point));
    at->kept.count += points;
    return true;
}

/* Drops the paths that are kept, and makes room to note `count` others. */
static bool reset_paths(pb_router *router, size_t count) {
    router->path_count = 0;
    for (unsigned i = 0; i < router->desk_count; i++)
        router->desks[i].kept.count = 0;
    if (count <= router->path_capacity)
        return true;
    free(router->paths);
    router->paths = calloc(count, sizeof *router->paths);
    router->path_capacity = router->paths ? count : 0;
    return router->paths != NULL;
}

static pb_status route_here(pb_router *router, pb_route_job *job, pb_route *route,
                            pb_error *error) {
    double began = pb_now();
    pb_status status = reset_paths(router, 1) ? answer(router, router->desks, job) : PB_ERR_MEMORY;
    if (status == PB_OK && !keep_path(router, 0, 0, job->route.points))
        status = PB_ERR_MEMORY;
    if (status != PB_OK)
        return pb_fail(error, status, "%s", pb_status_name(status));
    *route = job->route;
    router->path_count = router->info.workers = 1;
    router->info.seconds = pb_now() - began;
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
    pb_route *routes;
    size_t count;
    size_t spare_points; /* that the paths may come to within max_memory */
    _Atomic size_t kept_points;
} batch;

static pb_status route_range(pb_worker *worker, size_t begin, size_t end, void *context) {
    batch *work = context;
    pb_router *router = work->router;
    unsigned index = pb_worker_index(worker);
    size_t kept = 0;
    for (size_t i = begin; i < end; i++) {
        pb_route_job job = {.query = work->queries[i], .worker = worker};
        pb_status status = answer(router, &router->desks[index], &job);
        if (status != PB_OK)
            return status;
        work->routes[i] = job.route;
        if (!router->plan.options.paths)
            continue;
        if (!keep_path(router, index, i, job.route.points))
            return PB_ERR_MEMORY;
        kept += job.route.points;
    }
    if (kept && atomic_fetch_add(&work->kept_points, kept) + kept > work->spare_points)
        return pb_worker_fail(worker, PB_ERR_MEMORY, "the paths do not fit the memory limit");
    return pb_advance(worker, end - begin);
}

static pb_status route_all(pb_worker *worker, void *context) {
    batch *work = context;
    pb_begin_stage(worker, "solving", work->count);
    return pb_for(worker, work->count, QUERIES_PER_TASK, route_range, work);
}

pb_status pb_route_batch(pb_router *router, const pb_route_query *queries, size_t count,
                         pb_route *routes, pb_error *error) {
    double began = pb_now();
    size_t paths = router->plan.options.paths ? count : 0;
    if (!reset_paths(router, paths))
        return pb_fail_memory(error);
    batch work = {router, queries, routes, count, SIZE_MAX, 0};
    unsigned workers = router->desk_count;
    size_t limit = pb_engine_max_memory(router->engine), each = router->plan.state_bytes;
    if (limit) {
        if (each > limit)
            return pb_fail(error, PB_ERR_MEMORY,
                           "a search needs %zu bytes, and the memory limit is %zu", each, limit);
        size_t for_states = paths ? limit / 2 : limit;
        while (workers > 1 && each > for_states / workers)
            workers--;
        work.spare_points = (limit - workers * each) / sizeof(pb_point);
    }
    pb_status status = pb_engine_run(router->engine, workers, route_all, &work, error);
    if (status != PB_OK)
        return status;
    router->path_count = paths;
    router->info.workers = workers;
    router->info.seconds = pb_now() - began;
    return PB_OK;
}

const pb_point *pb_router_path(const pb_router *router, size_t index) {
    if (index >= router->path_count || router->paths[index].first == SIZE_MAX)
        return NULL;
    return router->desks[router->paths[index].desk].kept.points + router->paths[index].first;
}
