/* Turns floods and paths into routes. */
#include "agents/flock_route.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "flood/flood.h"

enum { SITES_PER_TASK = 1 << 14, LEGS_AHEAD = 2 };

/* A move counts as a best one if the cost falls by this share of the move's own. */
#define NEARLY_ALL 0.9

static pb_status start_route(const pb_map *map, size_t signposts, pb_route **route,
                             pb_error *error) {
    pb_plane plane;
    pb_status status = pb_plane_of(map, &plane, error);
    if (status != PB_OK)
        return status;
    if (!(*route = malloc(sizeof **route)))
        return pb_fail_memory(error);
    **route = (pb_route){.plane = plane, .signposts = calloc(signposts, sizeof(pb_signpost))};
    return (*route)->signposts ? PB_OK : pb_fail_memory(error);
}

static pb_status finish_route(pb_route **route, pb_status status) {
    if (status != PB_OK) {
        pb_route_destroy(*route);
        *route = NULL;
    }
    return status;
}

void pb_route_destroy(pb_route *route) {
    if (!route)
        return;
    free(route->signposts);
    free(route->next);
    free(route->path);
    free(route);
}

static void set_heading(pb_signpost *signpost, pb_xy way) {
    way = pb_xy_scale(pb_xy_unit(way), PB_HEADING_UNIT);
    signpost->heading_x = (int8_t)way.x;
    signpost->heading_y = (int8_t)way.y;
}

typedef struct flow_job {
    pb_route *route;
    const pb_flood *flood;
    uint8_t *flows;
} flow_job;

static pb_status copy_flows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const flow_job *job = context;
    const pb_map *map = job->route->plane.map;
    /* In cheapest steps, so that a float holds it whatever the map's units. */
    double unit = map->terrain_count ? map->scale / (double)map->terrains[1].price[0] : 1;
    for (pb_site site = (pb_site)begin; site < end; site++)
        job->route->signposts[site] = (pb_signpost){
            .remaining = (float)(pb_flood_cost(job->flood, site) * unit), .flow = job->flows[site]};
    return pb_advance(worker, end - begin);
}

/* Most cells have several best moves. The mean of those that agree with the flow crosses open
 * ground more directly than any one of them, and does not gather agents into lines. */
static pb_status smooth_flows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_route *route = ((const flow_job *)context)->route;
    const pb_map *map = route->plane.map;
    for (pb_site site = (pb_site)begin; site < end; site++) {
        pb_signpost *here = &route->signposts[site];
        if (here->flow >= PB_DIRECTIONS)
            continue;
        const pb_xy *steps = pb_shape_of(&route->plane, pb_cell_of(&route->plane, site))->steps;
        pb_xy way = steps[here->flow];
        for (unsigned rest = map->directions[site] & ~(1U << here->flow); rest; rest &= rest - 1) {
            unsigned direction = pb_lowest_direction(rest);
            pb_site to = site + pb_direction_offset(direction, map->layout.width);
            double fall = here->remaining - route->signposts[to].remaining;
            if (fall > 0 && pb_xy_dot(steps[direction], steps[here->flow]) >= 0 &&
                fall * (double)map->terrains[1].price[0] >=
                    NEARLY_ALL * (double)pb_grid_step_weight(map, site, direction))
                way = pb_xy_add(way, steps[direction], 1);
        }
        set_heading(here, way);
    }
    return pb_advance(worker, end - begin);
}

static pb_status post_flows(pb_worker *worker, void *context) {
    size_t sites = ((const flow_job *)context)->route->plane.map->layout.sites;
    pb_begin_stage(worker, "routing", 2 * (uint64_t)sites);
    pb_status status = pb_for(worker, sites, SITES_PER_TASK, copy_flows, context);
    return status == PB_OK ? pb_for(worker, sites, SITES_PER_TASK, smooth_flows, context) : status;
}

static pb_status read_flood(pb_engine *engine, const pb_flood *flood, pb_route *route,
                            pb_error *error) {
    const pb_map *map = route->plane.map;
    if (map->arc_count) {
        if (!(route->next = calloc(map->layout.sites, sizeof *route->next)))
            return pb_fail_memory(error);
        pb_status status = pb_flow_next(engine, flood, route->next, error);
        if (status != PB_OK)
            return status;
    }
    flow_job job = {route, flood, malloc(map->layout.sites)};
    if (!job.flows)
        return pb_fail_memory(error);
    pb_status status = pb_flow_directions(engine, flood, job.flows, error);
    if (status == PB_OK)
        status = pb_engine_run(engine, 0, post_flows, &job, error);
    free(job.flows);
    return status;
}

pb_status pb_route_from_flood(pb_engine *engine, const pb_flood *flood, pb_route **route,
                              pb_error *error) {
    if (route)
        *route = NULL;
    if (!engine || !flood || !route)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, flood and route must not be NULL");
    const pb_flood_view *view = pb_flood_view_of(flood);
    if (view->direction != PB_FLOOD_TO_GOALS || !pb_flood_is_done(flood))
        return pb_fail(error, PB_ERR_ARGUMENT, "a route needs a flood to goals that is done");
    const pb_map *map = view->map;
    pb_status status = start_route(map, map->layout.sites, route, error);
    if (status == PB_OK)
        status = read_flood(engine, flood, *route, error);
    return finish_route(route, status);
}

/* The move between two sites as a pb_flow, which is a step if there is one. */
static uint8_t move_between(const pb_map *map, pb_site from, pb_site to) {
    for (pb_move_cursor move = pb_moves_from(map, from); pb_next_move(map, &move);)
        if (move.to == to)
            return move.number < PB_DIRECTIONS ? (uint8_t)move.number : PB_FLOW_ARC;
    return PB_FLOW_NONE;
}

static pb_status read_path(pb_route *route, const pb_site *sites, pb_error *error) {
    const pb_plane *plane = &route->plane;
    for (uint32_t leg = 0; leg < route->legs; leg++)
        if (!pb_map_is_open(plane->map, sites[leg]))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "the path's site %" PRIu32 " (at index %" PRIu32
                           ") is blocked or out of bounds",
                           sites[leg], leg);
    if (!(route->path = calloc(route->legs, sizeof *sites)))
        return pb_fail_memory(error);
    memcpy(route->path, sites, route->legs * sizeof *sites);
    route->signposts[route->legs - 1].flow = PB_FLOW_END;
    pb_xy later = {0};
    for (uint32_t leg = route->legs - 1; leg-- > 0;) {
        pb_signpost *here = &route->signposts[leg];
        pb_cell cell = pb_cell_of(plane, sites[leg]), next = pb_cell_of(plane, sites[leg + 1]);
        here->remaining = (float)(route->legs - 1 - leg);
        here->flow = move_between(plane->map, sites[leg], sites[leg + 1]);
        if (here->flow == PB_FLOW_NONE)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "no move leads from %d,%d (at index %" PRIu32 " of the path) to %d,%d",
                           cell.x, cell.y, leg, next.x, next.y);
        pb_xy step =
            here->flow == PB_FLOW_ARC ? (pb_xy){0} : pb_shape_of(plane, cell)->steps[here->flow];
        set_heading(here, pb_xy_add(step, later, 0.5F));
        later = step;
    }
    return PB_OK;
}

pb_status pb_route_from_path(const pb_map *map, const pb_site *sites, size_t count,
                             pb_route **route, pb_error *error) {
    if (route)
        *route = NULL;
    if (!map || !sites || !route)
        return pb_fail(error, PB_ERR_ARGUMENT, "the map, sites and route must not be NULL");
    if (!count || count > PB_MAX_SITES)
        return pb_fail(error, PB_ERR_ARGUMENT, "a path has 1 to %" PRIu32 " sites, not %zu",
                       PB_MAX_SITES, count);
    pb_status status = start_route(map, count, route, error);
    if (status == PB_OK) {
        (*route)->legs = (uint32_t)count;
        status = read_path(*route, sites, error);
    }
    return finish_route(route, status);
}

/* An agent is on its leg's site, or one step from it. */
bool pb_path_admits(const pb_route *route, pb_site site, uint32_t *leg) {
    uint32_t last = route->legs - 1 - *leg > LEGS_AHEAD ? *leg + LEGS_AHEAD : route->legs - 1;
    for (uint32_t ahead = *leg; ahead <= last; ahead++) {
        if (route->path[ahead] == site) {
            *leg = ahead;
            return true;
        }
    }
    for (uint32_t ahead = last + 1; ahead-- > *leg;) {
        if (move_between(route->plane.map, site, route->path[ahead]) < PB_DIRECTIONS) {
            *leg = ahead;
            return true;
        }
    }
    return false;
}

pb_signpost pb_path_signpost(const pb_route *route, pb_site site, uint32_t leg) {
    const pb_plane *plane = &route->plane;
    pb_signpost signpost = route->signposts[leg];
    if (site == route->path[leg])
        return signpost;
    signpost.remaining += 0.5F;
    signpost.flow = move_between(plane->map, site, route->path[leg]);
    pb_xy back = pb_shape_of(plane, pb_cell_of(plane, site))->steps[signpost.flow];
    set_heading(&signpost,
                pb_xy_add((pb_xy){signpost.heading_x, signpost.heading_y}, back, PB_HEADING_UNIT));
    return signpost;
}
