/* Flow fields on a live map. A repair drops the sites whose way an edit has broken, and then runs
 * Dijkstra's algorithm from around them and from whatever got cheaper (Ramalingam and Reps, 1996).
 */
#include <inttypes.h>

#include "base/bucket_queue.h"
#include "live/edit.h"

struct pb_live_flow {
    pb_live *live;
    pb_live_flow *next_flow;
    pb_weight *weights; /* by site, like the next two */
    pb_site *next;
    uint8_t *is_goal;
};

/* What the fields of one map share. Its size is fixed, so that a repair can't fail. */
struct pb_flow_work {
    pb_bucket_queue queue;
    pb_queue_node *nodes;
    pb_site *disturbed, *dropped;
    uint8_t *is_disturbed;
    uint32_t disturbed_count;
};

void pb_live_disturb(pb_live *live, pb_site site) {
    pb_flow_work *work = live->flow_work;
    live->disturbed[live->disturbances++ % PB_KEPT_DISTURBANCES] = site;
    if (!work)
        return;
    if (!work->is_disturbed[site])
        work->disturbed[work->disturbed_count++] = site;
    work->is_disturbed[site] = 1;
}

static void empty_flow_queue(const pb_live *live) {
    pb_flow_work *work = live->flow_work;
    /* Sites less than a step apart may come out in any order, since a site can go in again. */
    pb_weight step =
        live->costs.cheapest ? pb_lowest_price(&live->map.terrains[live->costs.cheapest]) : 0;
    pb_queue_init(&work->queue, work->nodes, live->map.layout.sites, pb_highest_bit(step | 1));
}

static void offer_way(const pb_live_flow *flow, pb_site site, pb_site next, pb_weight weight) {
    if (weight >= flow->weights[site])
        return;
    flow->weights[site] = weight;
    flow->next[site] = next;
    pb_queue_offer(&flow->live->flow_work->queue, site, weight);
}

static void spread_flow(const pb_live_flow *flow) {
    const pb_live *live = flow->live;
    for (pb_site site; pb_queue_pop(&live->flow_work->queue, PB_WEIGHT_FAR, &site);) {
        pb_weight weight = flow->weights[site];
        for (pb_live_move move = pb_live_moves(live, site, true); pb_live_next_move(live, &move);)
            if (flow->weights[move.other] > weight)
                offer_way(flow, move.other, site, weight + pb_live_weight_of(live, &move));
    }
}

static void flood_afresh(const pb_live_flow *flow) {
    const pb_live *live = flow->live;
    empty_flow_queue(live);
    for (pb_site site = 0; site < live->map.layout.sites; site++) {
        flow->weights[site] = PB_WEIGHT_FAR;
        flow->next[site] = PB_NO_SITE;
        if (flow->is_goal[site] && pb_site_is_open(&live->map, site))
            offer_way(flow, site, site, 0);
    }
    spread_flow(flow);
}

static bool way_holds(const pb_live_flow *flow, pb_site site) {
    pb_site next = flow->next[site];
    return pb_site_is_open(&flow->live->map, site) &&
           (next == site || flow->weights[next] + pb_live_move_weight(flow->live, site, next) <=
                                flow->weights[site]);
}

static uint32_t drop_site(const pb_live_flow *flow, pb_site site, uint32_t count) {
    flow->weights[site] = PB_WEIGHT_FAR;
    flow->next[site] = PB_NO_SITE;
    flow->live->flow_work->dropped[count] = site;
    return count + 1;
}

/* Returns how many sites it dropped: those with a broken step, and all that lead to them. */
static uint32_t drop_broken_ways(const pb_live_flow *flow) {
    const pb_live *live = flow->live;
    const pb_flow_work *work = live->flow_work;
    uint32_t count = 0;
    for (uint32_t i = 0; i < work->disturbed_count; i++)
        if (flow->next[work->disturbed[i]] != PB_NO_SITE && !way_holds(flow, work->disturbed[i]))
            count = drop_site(flow, work->disturbed[i], count);
    for (uint32_t i = 0; i < count; i++) {
        pb_site site = work->dropped[i];
        for (pb_live_move move = pb_live_moves(live, site, true); pb_live_next_move(live, &move);)
            if (flow->next[move.other] == site)
                count = drop_site(flow, move.other, count);
    }
    return count;
}

static void seek_ways(const pb_live_flow *flow, const pb_site *sites, uint32_t count) {
    const pb_live *live = flow->live;
    const pb_queue_node *queued = live->flow_work->nodes;
    for (const pb_site *site = sites; site < sites + count; site++) {
        if (!pb_site_is_open(&live->map, *site))
            continue;
        if (flow->is_goal[*site])
            offer_way(flow, *site, *site, 0);
        /* A site in the queue will make its own offers, and better ones. */
        for (pb_live_move move = pb_live_moves(live, *site, false); pb_live_next_move(live, &move);)
            if (flow->weights[move.other] < flow->weights[*site] && !queued[move.other].urgency)
                offer_way(flow, *site, move.other,
                          flow->weights[move.other] + pb_live_weight_of(live, &move));
    }
}

void pb_live_repair_flows(pb_live *live) {
    pb_flow_work *work = live->flow_work;
    for (const pb_live_flow *flow = live->flows; flow; flow = flow->next_flow) {
        if (live->was_rescaled) {
            flood_afresh(flow);
            continue;
        }
        empty_flow_queue(live);
        seek_ways(flow, work->dropped, drop_broken_ways(flow));
        seek_ways(flow, work->disturbed, work->disturbed_count);
        spread_flow(flow);
    }
    while (work->disturbed_count)
        work->is_disturbed[work->disturbed[--work->disturbed_count]] = 0;
}

pb_status pb_live_flow_aim(pb_live_flow *flow, const pb_site *goals, size_t count,
                           pb_error *error) {
    uint32_t sites = flow->live->map.layout.sites;
    if (count && !goals)
        return pb_fail(error, PB_ERR_ARGUMENT, "the goals are NULL");
    for (size_t i = 0; i < count; i++)
        if (goals[i] >= sites)
            return pb_fail(error, PB_ERR_ARGUMENT, "goal %" PRIu64 " lies outside the map",
                           (uint64_t)i);
    memset(flow->is_goal, 0, sites);
    for (size_t i = 0; i < count; i++)
        flow->is_goal[goals[i]] = 1;
    flood_afresh(flow);
    return PB_OK;
}

static bool make_flow_work(pb_live *live) {
    const pb_allocator *from = &live->allocator;
    size_t sites = live->map.layout.sites;
    pb_flow_work *work = live->flow_work = PB_ALLOCATE(from, pb_flow_work, 1);
    if (!work)
        return false;
    work->nodes = PB_ALLOCATE(from, pb_queue_node, sites + PB_QUEUE_BUCKETS);
    work->disturbed = PB_ALLOCATE(from, pb_site, sites);
    work->dropped = PB_ALLOCATE(from, pb_site, sites);
    work->is_disturbed = PB_ALLOCATE(from, uint8_t, sites);
    return work->nodes && work->disturbed && work->dropped && work->is_disturbed;
}

pb_status pb_live_flow_create(pb_live *live, const pb_site *goals, size_t count,
                              pb_live_flow **result, pb_error *error) {
    const pb_allocator *from = &live->allocator;
    size_t sites = live->map.layout.sites;
    pb_live_flow *flow = *result = PB_ALLOCATE(from, pb_live_flow, 1);
    if (!flow)
        return pb_fail_memory(error);
    flow->live = live;
    flow->next_flow = live->flows;
    live->flows = flow;
    flow->weights = PB_ALLOCATE(from, pb_weight, sites);
    flow->next = PB_ALLOCATE(from, pb_site, sites);
    flow->is_goal = PB_ALLOCATE(from, uint8_t, sites);
    pb_status status;
    if (flow->weights && flow->next && flow->is_goal && (live->flow_work || make_flow_work(live)))
        status = pb_live_flow_aim(flow, goals, count, error);
    else
        status = pb_fail_memory(error);
    if (status != PB_OK) {
        pb_live_flow_destroy(flow);
        *result = NULL;
    }
    return status;
}

void pb_live_flow_destroy(pb_live_flow *flow) {
    if (!flow)
        return;
    pb_live *live = flow->live;
    const pb_allocator *from = &live->allocator;
    pb_live_flow **place = &live->flows;
    while (*place != flow)
        place = &(*place)->next_flow;
    *place = flow->next_flow;
    pb_deallocate(from, flow->weights);
    pb_deallocate(from, flow->next);
    pb_deallocate(from, flow->is_goal);
    pb_deallocate(from, flow);
    pb_flow_work *work = live->flow_work;
    if (live->flows || !work)
        return;
    pb_deallocate(from, work->nodes);
    pb_deallocate(from, work->disturbed);
    pb_deallocate(from, work->dropped);
    pb_deallocate(from, work->is_disturbed);
    pb_deallocate(from, work);
    live->flow_work = NULL;
}

pb_site pb_live_flow_next(const pb_live_flow *flow, pb_site site) {
    return site < flow->live->map.layout.sites ? flow->next[site] : PB_NO_SITE;
}

double pb_live_flow_cost(const pb_live_flow *flow, pb_site site) {
    return site < flow->live->map.layout.sites ? pb_live_cost_of(flow->live, flow->weights[site])
                                               : INFINITY;
}

void pb_live_flow_read(const pb_live_flow *flow, pb_site *next, double *costs) {
    uint32_t sites = flow->live->map.layout.sites;
    if (next)
        memcpy(next, flow->next, sites * sizeof *next);
    for (pb_site site = 0; costs && site < sites; site++)
        costs[site] = pb_live_cost_of(flow->live, flow->weights[site]);
}
