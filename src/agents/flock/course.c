/* Turns floods and paths into courses. */
#include "agents/flock/course.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "flood/flood.h"

enum { SITES_PER_TASK = 1 << 14, LEGS_AHEAD = 2 };

/* A move counts as a best one if the cost falls by this share of the move's own. */
#define NEARLY_ALL 0.9

static pb_status start_course(const pb_map *map, size_t signposts, pb_course **course,
                              pb_error *error) {
    pb_lattice lattice;
    pb_status status = pb_lattice_of(map, &lattice, error);
    if (status != PB_OK)
        return status;
    if (!(*course = malloc(sizeof **course)))
        return pb_fail_memory(error);
    **course = (pb_course){.lattice = lattice, .signposts = calloc(signposts, sizeof(pb_signpost))};
    return (*course)->signposts ? PB_OK : pb_fail_memory(error);
}

static pb_status finish_course(pb_course **course, pb_status status) {
    if (status != PB_OK) {
        pb_course_destroy(*course);
        *course = NULL;
    }
    return status;
}

void pb_course_destroy(pb_course *course) {
    if (!course)
        return;
    free(course->signposts);
    free(course->next);
    free(course->path);
    free(course);
}

static void set_heading(pb_signpost *signpost, pb_vector way) {
    way = pb_vector_scale(pb_vector_unit(way), PB_HEADING_UNIT);
    signpost->heading_x = (int8_t)way.x;
    signpost->heading_y = (int8_t)way.y;
}

typedef struct flow_job {
    pb_course *course;
    const pb_flood *flood;
    uint8_t *flows;
} flow_job;

static pb_status copy_flows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const flow_job *job = context;
    const pb_map *map = job->course->lattice.map;
    /* In cheapest steps, so that a float holds it whatever the map's units. */
    double unit = map->terrain_count ? map->scale / (double)map->terrains[1].price[0] : 1;
    for (pb_site site = (pb_site)begin; site < end; site++)
        job->course->signposts[site] = (pb_signpost){
            .remaining = (float)(pb_flood_cost(job->flood, site) * unit), .flow = job->flows[site]};
    return pb_advance(worker, end - begin);
}

/* Most cells have several best moves. The mean of those that agree with the flow crosses open
 * ground more directly than any one of them, and does not gather agents into lines. */
static pb_status smooth_flows(pb_worker *worker, size_t begin, size_t end, void *context) {
    const pb_course *course = ((const flow_job *)context)->course;
    const pb_map *map = course->lattice.map;
    for (pb_site site = (pb_site)begin; site < end; site++) {
        pb_signpost *here = &course->signposts[site];
        if (here->flow >= PB_DIRECTIONS)
            continue;
        const pb_vector *steps =
            pb_shape_of(&course->lattice, pb_cell_of(&course->lattice, site))->steps;
        pb_vector way = steps[here->flow];
        for (unsigned rest = map->directions[site] & ~(1U << here->flow); rest; rest &= rest - 1) {
            unsigned direction = pb_lowest_direction(rest);
            pb_site to = site + pb_direction_offset(direction, map->layout.width);
            double fall = here->remaining - course->signposts[to].remaining;
            if (fall > 0 && pb_vector_dot(steps[direction], steps[here->flow]) >= 0 &&
                fall * (double)map->terrains[1].price[0] >=
                    NEARLY_ALL * (double)pb_grid_step_weight(map, site, direction))
                way = pb_vector_add(way, steps[direction], 1);
        }
        set_heading(here, way);
    }
    return pb_advance(worker, end - begin);
}

static pb_status post_flows(pb_worker *worker, void *context) {
    size_t sites = ((const flow_job *)context)->course->lattice.map->layout.sites;
    pb_begin_stage(worker, "posting", 2 * (uint64_t)sites);
    pb_status status = pb_for(worker, sites, SITES_PER_TASK, copy_flows, context);
    return status == PB_OK ? pb_for(worker, sites, SITES_PER_TASK, smooth_flows, context) : status;
}

static pb_status read_flood(pb_engine *engine, const pb_flood *flood, pb_course *course,
                            pb_error *error) {
    const pb_map *map = course->lattice.map;
    if (map->arc_count) {
        if (!(course->next = calloc(map->layout.sites, sizeof *course->next)))
            return pb_fail_memory(error);
        pb_status status = pb_flow_next(engine, flood, course->next, error);
        if (status != PB_OK)
            return status;
    }
    flow_job job = {course, flood, malloc(map->layout.sites)};
    if (!job.flows)
        return pb_fail_memory(error);
    pb_status status = pb_flow_directions(engine, flood, job.flows, error);
    if (status == PB_OK)
        status = pb_engine_run(engine, 0, post_flows, &job, error);
    free(job.flows);
    return status;
}

pb_status pb_course_from_flood(pb_engine *engine, const pb_flood *flood, pb_course **course,
                               pb_error *error) {
    if (course)
        *course = NULL;
    if (!engine || !flood || !course)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, flood and course must not be NULL");
    const pb_flood_view *view = pb_flood_view_of(flood);
    if (view->direction != PB_FLOOD_TO_GOALS || !pb_flood_is_done(flood))
        return pb_fail(error, PB_ERR_ARGUMENT, "a course needs a flood to goals that is done");
    const pb_map *map = view->map;
    pb_status status = start_course(map, map->layout.sites, course, error);
    if (status == PB_OK)
        status = read_flood(engine, flood, *course, error);
    return finish_course(course, status);
}

/* The move between two sites as a pb_flow, which is a step if there is one. */
static uint8_t move_between(const pb_map *map, pb_site from, pb_site to) {
    for (pb_move_cursor move = pb_moves_from(map, from); pb_next_move(map, &move);)
        if (move.to == to)
            return move.number < PB_DIRECTIONS ? (uint8_t)move.number : PB_FLOW_ARC;
    return PB_FLOW_NONE;
}

static pb_status read_path(pb_course *course, const pb_site *sites, pb_error *error) {
    const pb_lattice *lattice = &course->lattice;
    for (uint32_t leg = 0; leg < course->legs; leg++)
        if (!pb_map_is_open(lattice->map, sites[leg]))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "the path's site %" PRIu32 " (at index %" PRIu32
                           ") is blocked or out of bounds",
                           sites[leg], leg);
    if (!(course->path = calloc(course->legs, sizeof *sites)))
        return pb_fail_memory(error);
    memcpy(course->path, sites, course->legs * sizeof *sites);
    course->signposts[course->legs - 1].flow = PB_FLOW_END;
    pb_vector later = {0};
    for (uint32_t leg = course->legs - 1; leg-- > 0;) {
        pb_signpost *here = &course->signposts[leg];
        pb_grid_cell cell = pb_cell_of(lattice, sites[leg]),
                     next = pb_cell_of(lattice, sites[leg + 1]);
        here->remaining = (float)(course->legs - 1 - leg);
        here->flow = move_between(lattice->map, sites[leg], sites[leg + 1]);
        if (here->flow == PB_FLOW_NONE)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "no move leads from %d,%d (at index %" PRIu32 " of the path) to %d,%d",
                           cell.x, cell.y, leg, next.x, next.y);
        pb_vector step = here->flow == PB_FLOW_ARC ? (pb_vector){0}
                                                   : pb_shape_of(lattice, cell)->steps[here->flow];
        set_heading(here, pb_vector_add(step, later, 0.5F));
        later = step;
    }
    return PB_OK;
}

pb_status pb_course_from_path(const pb_map *map, const pb_site *sites, size_t count,
                              pb_course **course, pb_error *error) {
    if (course)
        *course = NULL;
    if (!map || !sites || !course)
        return pb_fail(error, PB_ERR_ARGUMENT, "the map, sites and course must not be NULL");
    if (!count || count > PB_MAX_SITES)
        return pb_fail(error, PB_ERR_ARGUMENT, "a path has 1 to %" PRIu32 " sites, not %zu",
                       PB_MAX_SITES, count);
    pb_status status = start_course(map, count, course, error);
    if (status == PB_OK) {
        (*course)->legs = (uint32_t)count;
        status = read_path(*course, sites, error);
    }
    return finish_course(course, status);
}

/* An agent is on its leg's site, or one step from it. */
bool pb_path_admits(const pb_course *course, pb_site site, uint32_t *leg) {
    uint32_t last = course->legs - 1 - *leg > LEGS_AHEAD ? *leg + LEGS_AHEAD : course->legs - 1;
    for (uint32_t ahead = *leg; ahead <= last; ahead++) {
        if (course->path[ahead] == site) {
            *leg = ahead;
            return true;
        }
    }
    for (uint32_t ahead = last + 1; ahead-- > *leg;) {
        if (move_between(course->lattice.map, site, course->path[ahead]) < PB_DIRECTIONS) {
            *leg = ahead;
            return true;
        }
    }
    return false;
}

pb_signpost pb_path_signpost(const pb_course *course, pb_site site, uint32_t leg) {
    const pb_lattice *lattice = &course->lattice;
    pb_signpost signpost = course->signposts[leg];
    if (site == course->path[leg])
        return signpost;
    signpost.remaining += 0.5F;
    signpost.flow = move_between(lattice->map, site, course->path[leg]);
    pb_vector back = pb_shape_of(lattice, pb_cell_of(lattice, site))->steps[signpost.flow];
    set_heading(&signpost, pb_vector_add((pb_vector){signpost.heading_x, signpost.heading_y}, back,
                                         PB_HEADING_UNIT));
    return signpost;
}
