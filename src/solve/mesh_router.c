/* Routers for meshes: by a table, by searching corridors, or, where there are links or area costs,
 * by searching the visibility graph. */
#include "base/error.h"
#include "mesh/build/clearance.h"
#include "mesh/search/search.h"
#include "mesh/sight/search.h"
#include "runtime/mesh/ray.h"
#include "runtime/mesh/table.h"
#include "solve/router.h"

enum { USUAL_POINTS = 256 };

typedef struct mesh_routing {
    pb_router_options options;
    const pb_mesh_view *view;
    const pb_mesh_floor *floor;
    const pb_mesh_sight *sight;
    const pb_baked_mesh *table; /* or NULL, and then the layout is searched */
    pb_mesh_layout layout;
    pb_sight_graph graph; /* searched instead, if it has a view */
    size_t max_memory;
} mesh_routing;

/* A table needs neither search. */
typedef struct mesh_workspace {
    const mesh_routing *routing;
    pb_mesh_search *corridors;
    pb_sight_search *nodes;
} mesh_workspace;

static void *open_workspace(const void *shared) {
    const mesh_routing *routing = shared;
    mesh_workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return NULL;
    workspace->routing = routing;
    if (routing->graph.view)
        workspace->nodes = pb_sight_search_create(&routing->graph);
    else if (!routing->table)
        workspace->corridors = pb_mesh_search_create(&routing->layout, routing->max_memory);
    if (routing->table || workspace->nodes || workspace->corridors)
        return workspace;
    free(workspace);
    return NULL;
}

static void close_workspace(void *state) {
    mesh_workspace *workspace = state;
    if (workspace->corridors)
        pb_mesh_search_destroy(workspace->corridors);
    pb_sight_search_destroy(workspace->nodes);
    free(workspace);
}

static void release(void *shared) {
    mesh_routing *routing = shared;
    pb_sight_graph_free(&routing->graph);
    pb_mesh_layout_free(&routing->layout);
    free(routing);
}

static pb_answer write_path(const mesh_workspace *workspace, const pb_mesh_place ends[2],
                            const pb_side *sides, pb_point_list *path) {
    const mesh_routing *routing = workspace->routing;
    bool taut = routing->options.smooth;
    if (routing->table)
        return pb_baked_mesh_path(routing->table, ends, taut, path->points, path->capacity);
    if (workspace->nodes)
        return pb_sight_search_path(workspace->nodes, path->points, path->capacity);
    pb_corridor corridor = {routing->view, ends[0], ends[1], NULL, sides};
    return pb_corridor_path(&corridor, taut, path->points, path->capacity);
}

static pb_status find(void *state, pb_route_job *job) {
    const mesh_workspace *workspace = state;
    const mesh_routing *routing = workspace->routing;
    pb_outcome *outcome = &job->route.outcome;
    pb_mesh_place ends[2];
    *outcome = pb_mesh_view_ends(routing->view, routing->floor, job->query.from, job->query.to,
                                 routing->options.snap, ends);
    if (*outcome == PB_NO_PATH && routing->sight->link_count)
        *outcome = PB_FOUND;
    const pb_side *sides = NULL;
    pb_status status = PB_OK;
    if (*outcome == PB_FOUND && workspace->nodes) {
        status = pb_sight_search_run(workspace->nodes, ends, job);
    } else if (*outcome == PB_FOUND && workspace->corridors) {
        status = pb_mesh_search_run(workspace->corridors, ends, job, &sides);
        *outcome = sides ? PB_FOUND : PB_NO_PATH;
    }
    if (status != PB_OK || *outcome != PB_FOUND)
        return status;
    pb_answer answer = {.length = USUAL_POINTS};
    do {
        if (!pb_point_list_reserve(job->path, answer.length))
            return PB_ERR_MEMORY;
        answer = write_path(workspace, ends, sides, job->path);
    } while (answer.length > job->path->capacity);
    job->path->count = answer.length;
    job->route.length = answer.cost;
    *outcome = answer.outcome;
    return answer.outcome == PB_BAD_TABLE ? PB_ERR_DAMAGED : PB_OK;
}

static const pb_route_method by_search = {"mesh", open_workspace, close_workspace, find, release};
static const pb_route_method by_table = {"table", open_workspace, close_workspace, find, release};

static uint32_t link_between(const void *shared, pb_point from, pb_point to) {
    const mesh_routing *routing = shared;
    return pb_sight_link_between(routing->view, routing->sight, from, to);
}

/* Looks both ways from the middle, since an end is often a corner that several faces share. */
static bool is_clear(const void *shared, pb_point from, pb_point to) {
    const mesh_routing *routing = shared;
    const pb_point points[] = {
        from, to, {(from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2}};
    double rounding = 1e-7 * (1 + fabs(from.x) + fabs(from.y));
    pb_mesh_place places[3];
    for (size_t i = 0; i < 3; i++)
        if (pb_mesh_view_locate(routing->view, routing->floor, points[i],
                                routing->view->up == PB_UP_FLAT ? rounding : -1,
                                &places[i]) != PB_FOUND)
            return false;
    bool arrives = true;
    for (size_t i = 0; arrives && i < 2; i++) {
        pb_mesh_place end = places[i];
        end.triangle = PB_NO_FACE;
        pb_ray outward = pb_ray_start(routing->view, places[2], end);
        arrives = pb_ray_arrives(&outward);
    }
    /* The middle may have been found on the other side of a wall without thickness. */
    pb_ray whole = pb_ray_start(routing->view, places[0], places[1]);
    return arrives || pb_ray_arrives(&whole);
}

static pb_status check_smoothing(const pb_mesh_info *mesh, const pb_router_options *options,
                                 pb_error *error) {
    if (options->smooth || !(mesh->links || mesh->has_costs))
        return PB_OK;
    return pb_fail(error, PB_ERR_ARGUMENT, "paths on a mesh with %s are always smooth",
                   mesh->links ? "links" : "area costs");
}

static bool is_exact(const pb_mesh_info *mesh, const pb_router_options *options, double radius) {
    return mesh->up == PB_UP_FLAT && !mesh->has_costs && options->smooth && radius == 0;
}

static pb_status lay_out(pb_engine *engine, const pb_mesh *mesh, const pb_mesh *whole,
                         mesh_routing *routing, pb_error *error) {
    routing->view = &routing->layout.view;
    routing->floor = &routing->layout.floor;
    routing->sight = &routing->graph.sight;
    routing->max_memory = pb_engine_max_memory(engine);
    if (!pb_mesh_layout_make(mesh, whole, &routing->layout))
        return pb_fail_memory(error);
    if (!mesh->info.links && !mesh->info.has_costs)
        return PB_OK;
    routing->graph.view = routing->view;
    if (!pb_sight_graph_from_mesh(&routing->graph, mesh))
        return pb_fail_memory(error);
    return pb_engine_run(engine, 0, pb_sight_graph_build, &routing->graph, error);
}

pb_status pb_router_from_mesh(pb_engine *engine, const pb_mesh *mesh,
                              const pb_router_options *options, pb_router **router,
                              pb_error *error) {
    pb_router_plan plan;
    pb_mesh *shrunk = NULL;
    pb_status status = pb_router_begin(options, &plan, router, error);
    if (status == PB_OK)
        status = check_smoothing(&mesh->info, &plan.options, error);
    if (status != PB_OK)
        return status;
    mesh_routing *routing = calloc(1, sizeof *routing);
    if (!routing)
        return pb_fail_memory(error);
    routing->options = plan.options;
    status = pb_mesh_for_radius(engine, mesh, plan.options.radius, &shrunk, error);
    if (status == PB_OK)
        status = lay_out(engine, shrunk ? shrunk : mesh, mesh, routing, error);
    pb_mesh_destroy(shrunk);
    if (status != PB_OK) {
        release(routing);
        return status;
    }
    plan.method = &by_search;
    plan.shared = routing;
    plan.up = mesh->info.up;
    plan.is_clear = is_clear;
    plan.has_area_costs = mesh->info.has_costs;
    plan.link_between = mesh->info.links ? link_between : NULL;
    plan.exact = is_exact(&mesh->info, &plan.options, plan.options.radius);
    plan.state_bytes = routing->graph.view ? pb_sight_search_bytes(&routing->graph)
                                           : pb_mesh_search_bytes(&routing->layout);
    return pb_router_finish(engine, &plan, router, error);
}

pb_status pb_router_from_mesh_table(pb_engine *engine, const pb_mesh_table *table,
                                    const pb_router_options *options, pb_router **router,
                                    pb_error *error) {
    const pb_baked_mesh *baked = pb_baked_mesh_of(table);
    pb_router_plan plan;
    pb_status status = pb_router_begin(options, &plan, router, error);
    if (status == PB_OK)
        status = check_smoothing(&baked->mesh, &plan.options, error);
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
                              .sight = &baked->sight,
                              .table = baked};
    plan.method = &by_table;
    plan.shared = routing;
    plan.up = baked->view.up;
    plan.is_clear = is_clear;
    plan.has_area_costs = baked->mesh.has_costs;
    plan.link_between = baked->mesh.links ? link_between : NULL;
    plan.exact = baked->info.method == PB_TABLE_CORNERS &&
                 is_exact(&baked->mesh, &plan.options, baked->info.radius);
    return pb_router_finish(engine, &plan, router, error);
}
