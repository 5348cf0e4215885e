/* Finds the doors between regions. Where two regions touch, the sites on the side of the higher
 * numbered one are door sites, and each unbroken run of them is a door. */
#include <string.h>

#include "influence/trek/regions.h"
#include "influence/trek/trek.h"

typedef struct finder {
    const pb_edges *edges;
    pb_floor_plan *plan;
    /* By site: the lowest region among it and its neighbours, which a door site faces. */
    uint32_t *facing;
    uint32_t *crossed_for; /* by site: 1 more than the last door that was followed across it */
} finder;

static uint32_t lowest_around(const finder *job, pb_site site) {
    const uint32_t *region_of = job->plan->region_of;
    uint32_t lowest = region_of[site];
    for (pb_edge_cursor edge = pb_edges_at(job->edges, site); pb_next_edge(job->edges, &edge);)
        lowest = region_of[edge.move.to] < lowest ? region_of[edge.move.to] : lowest;
    return lowest;
}

/* Adds a site to the door being made, if it belongs there. The list has room for all door sites. */
static void offer(const finder *job, pb_doorway *door, pb_site site) {
    pb_floor_plan *plan = job->plan;
    if (plan->door_of[site] != PB_NO_DOOR || job->facing[site] != door->regions[0] ||
        plan->region_of[site] != door->regions[1])
        return;
    plan->door_of[site] = (uint32_t)plan->doors.count - 1;
    ((pb_site *)plan->door_sites.items)[plan->door_sites.count++] = site;
    door->site_count++;
}

/* Sites of one door may only share a neighbour, as those of a slanting door do with 4 moves. */
static void follow(const finder *job, pb_doorway *door) {
    const pb_edges *edges = job->edges;
    uint32_t mark = (uint32_t)job->plan->doors.count;
    for (uint32_t i = 0; i < door->site_count; i++) {
        for (pb_edge_cursor edge = pb_edges_at(edges, door->sites[i]);
             pb_next_edge(edges, &edge);) {
            pb_site beside = edge.move.to;
            if (job->crossed_for[beside] == mark)
                continue;
            job->crossed_for[beside] = mark;
            offer(job, door, beside);
            for (pb_edge_cursor next = pb_edges_at(edges, beside); pb_next_edge(edges, &next);)
                offer(job, door, next.move.to);
        }
    }
}

static pb_status find(pb_worker *worker, const finder *job) {
    pb_floor_plan *plan = job->plan;
    uint32_t sites = job->edges->map.layout.sites, door_sites = 0;
    for (pb_site site = 0; site < sites; site++) {
        plan->door_of[site] = PB_NO_DOOR;
        job->facing[site] = lowest_around(job, site);
        door_sites += job->facing[site] != plan->region_of[site];
    }
    plan->door_sites = (pb_list){calloc(door_sites + 1, sizeof(pb_site)), 0, door_sites + 1};
    pb_status status = plan->door_sites.items ? PB_OK : PB_ERR_MEMORY;
    for (pb_site site = 0; status == PB_OK && site < sites; site++) {
        if (job->facing[site] == plan->region_of[site] || plan->door_of[site] != PB_NO_DOOR)
            continue;
        pb_doorway *door = pb_list_extend(&plan->doors, 1, sizeof *door);
        if (!door)
            return PB_ERR_MEMORY;
        *door = (pb_doorway){.regions = {job->facing[site], plan->region_of[site]},
                             .sites = (pb_site *)plan->door_sites.items + plan->door_sites.count};
        offer(job, door, site);
        follow(job, door);
        status = pb_check_in(worker, plan->doors.count);
    }
    return status;
}

pb_status pb_doors_find(pb_worker *worker, const pb_edges *edges, pb_floor_plan *plan) {
    size_t sites = edges->map.layout.sites;
    plan->door_of = calloc(sites, sizeof *plan->door_of);
    finder job = {edges, plan, calloc(sites, sizeof(uint32_t)), calloc(sites, sizeof(uint32_t))};
    pb_status status =
        plan->door_of && job.facing && job.crossed_for ? find(worker, &job) : PB_ERR_MEMORY;
    free(job.facing);
    free(job.crossed_for);
    return status;
}

void pb_floor_plan_free(pb_floor_plan *plan) {
    free(plan->region_of);
    free(plan->door_of);
    free(plan->doors.items);
    free(plan->door_sites.items);
}
