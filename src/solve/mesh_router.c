/* Routers for meshes. A search or a table gives the corridor, and the funnel the path. */
#include "base/error.h"
#include "mesh/build/clearance.h"
#include "mesh/search/search.h"
#include "runtime/mesh/table.h"
#include "solve/router.h"

enum { USUAL_POINTS = 256 };

typedef struct mesh_routing {
    pb_router_options options;
    const pb_mesh_view *view;
    const pb_mesh_floor *floor;
    const pb_mesh_moves *moves; /* NULL without a table... */
    pb_mesh_layout layout;      /* ...and then this is searched */
    size_t max_memory;
} mesh_routing;

typedef struct mesh_workspace {
    const mesh_routing *routing;
    pb_mesh_search *search;
} mesh_workspace;

static void *open_workspace(const void *shared) {
    mesh_workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return NULL;
    workspace->routing = shared;
    if (workspace->routing->moves ||
        (workspace->search =
             pb_mesh_search_create(&workspace->routing->layout, workspace->routing->max_memory)))
        return workspace;
    free(workspace);
    return NULL;
}

static void close_workspace(void *state) {
    mesh_workspace *workspace = state;
    if (workspace->search)
        pb_mesh_search_destroy(workspace->search);
    free(workspace);
}

static void release(void *shared) {
    mesh_routing *routing = shared;
    pb_mesh_layout_free(&routing->layout);
    free(routing);
}

static pb_status find(void *state, pb_route_job *job) {
    const mesh_workspace *workspace = state;
    const mesh_routing *routing = workspace->routing;
    pb_mesh_place ends[2];
    job->route.outcome = pb_mesh_view_ends(routing->view, routing->floor, job->query.from,
                                           job->query.to, routing->options.snap, ends);
    if (job->route.outcome != PB_FOUND)
        return PB_OK;
    pb_corridor corridor = {routing->view, ends[0], ends[1], routing->moves, NULL};
    pb_status status = workspace->search
                           ? pb_mesh_search_run(workspace->search, ends, job, &corridor.sides)
                           : PB_OK;
    if (status != PB_OK)
        return status;
    if (workspace->search && !corridor.sides) {
        job->route.outcome = PB_NO_PATH;
        return PB_OK;
    }
    pb_point_list *path = job->path;
    pb_answer answer = {.length = USUAL_POINTS};
    do {
        if (!pb_point_list_reserve(path, answer.length))
            return PB_ERR_MEMORY;
        answer = pb_corridor_path(&corridor, routing->options.smooth, path->points, path->capacity);
    } while (answer.length > path->capacity);
    path->count = answer.length;
    job->route.length = answer.cost;
    return answer.outcome == PB_FOUND ? PB_OK : PB_ERR_DAMAGED;
}

static const pb_route_method by_search = {"mesh", open_workspace, close_workspace, find, release};
static const pb_route_method by_table = {"table", open_workspace, close_workspace, find, release};

pb_status pb_router_from_mesh(pb_engine *engine, const pb_mesh *mesh,
                              const pb_router_options *options, pb_router **router,
                              pb_error *error) {
    pb_router_plan plan;
    pb_mesh *shrunk = NULL;
    pb_status status = pb_router_begin(options, &plan, router, error);
    if (status == PB_OK)
        status = pb_mesh_for_radius(engine, mesh, plan.options.radius, &shrunk, error);
    if (status != PB_OK)
        return status;
    mesh_routing *routing = calloc(1, sizeof *routing);
    bool made = routing && pb_mesh_layout_make(shrunk ? shrunk : mesh, mesh, &routing->layout);
    pb_mesh_destroy(shrunk);
    if (!made) {
        if (routing)
            release(routing);
        return pb_fail_memory(error);
    }
    routing->options = plan.options;
    routing->max_memory = pb_engine_max_memory(engine);
    routing->view = &routing->layout.view;
    routing->floor = &routing->layout.floor;
    plan.method = &by_search;
    plan.shared = routing;
    plan.up = mesh->info.up;
    plan.exact = plan.up == PB_UP_FLAT && plan.options.smooth && plan.options.radius == 0;
    plan.state_bytes = pb_mesh_search_bytes(&routing->layout);
    return pb_router_finish(engine, &plan, router, error);
}

pb_status pb_router_from_mesh_table(pb_engine *engine, const pb_mesh_table *table,
                                    const pb_router_options *options, pb_router **router,
                                    pb_error *error) {
    const pb_baked_mesh *baked = pb_baked_mesh_of(table);
    pb_router_plan plan;
    pb_status status = pb_router_begin(options, &plan, router, error);
    if (status != PB_OK)
        return status;
    if (plan.options.radius != 0 && plan.options.radius != baked->info.radius)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "the table was baked for a radius of %g; bake it again for one of %g",
                       baked->info.radius, plan.options.radius);
    mesh_routing *routing = malloc(sizeof *routing);
    if (!routing)
        return pb_fail_memory(error);
    *routing = (mesh_routing){.options = plan.options,
                              .view = &baked->view,
                              .floor = &baked->floor,
                              .moves = &baked->moves};
    plan.method = &by_table;
    plan.shared = routing;
    plan.up = baked->view.up;
    return pb_router_finish(engine, &plan, router, error);
}
