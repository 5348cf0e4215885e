/* Steps and walks downhill, one site at a time, and across free arcs. */
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/headings.h"
#include "flood/flow/flow.h"

pb_flow_step pb_flow_step_from(const pb_flood *flood, pb_site site) {
    const pb_flood_view *view = pb_flood_view_of(flood);
    pb_weight weight = pb_flood_weight(flood, site);
    if (weight >= PB_WEIGHT_FAR)
        return (pb_flow_step){PB_NO_SITE, PB_FLOW_NONE};
    pb_flow_step step = {site, PB_FLOW_END};
    for (pb_flood_cursor move = pb_flood_downhill(view, site); pb_flood_next(view, &move);) {
        if (pb_flood_weight(flood, move.site) + move.weight > weight)
            continue;
        if (move.weight)
            return (pb_flow_step){move.site, move.direction};
        step = (pb_flow_step){PB_LEVEL_SITE, PB_FLOW_LEVEL};
    }
    return step;
}

bool pb_flow_seed_holds(const pb_flood *flood, const pb_seed *seed, pb_site state) {
    pb_weight start = pb_flood_seed_weight(pb_flood_view_of(flood), seed);
    return start < PB_WEIGHT_FAR && start == pb_flood_weight(flood, state);
}

static bool is_level(const pb_flow_field *field, pb_site site) {
    return field->next ? field->next[site] == PB_LEVEL_SITE
                       : field->directions[site] == PB_FLOW_LEVEL;
}

static bool is_free_fall(const pb_flood *flood, pb_site from, pb_site to, pb_weight weight) {
    return weight == 0 && pb_flood_weight(flood, to) <= pb_flood_weight(flood, from);
}

/* Lists the level sites that are one free arc from a site that is not, and returns how many. */
static size_t list_exits(const pb_flow_field *field, pb_query *queue) {
    const pb_flood_view *view = pb_flood_view_of(field->flood);
    size_t count = 0;
    for (pb_site site = 0; site < view->map->layout.sites; site++) {
        if (!is_level(field, site))
            continue;
        for (pb_flood_cursor move = pb_flood_downhill(view, site); pb_flood_next(view, &move);) {
            if (!is_level(field, move.site) &&
                is_free_fall(field->flood, site, move.site, move.weight)) {
                queue[count++] = (pb_query){site, move.site};
                break;
            }
        }
    }
    return count;
}

/* A breadth-first search inwards from the exits, so that each step is to an earlier site. */
void pb_flow_cross_levels(const pb_flow_field *field, pb_query *queue) {
    const pb_flood *flood = field->flood;
    const pb_flood_view *view = pb_flood_view_of(flood);
    for (const pb_seed *seed = view->seeds; seed < view->seeds + view->seed_count; seed++)
        for (pb_site state = pb_first_state(&view->map->layout, seed->site); state != PB_NO_SITE;
             state = pb_next_state(&view->map->layout, seed->site, state))
            if (is_level(field, state) && pb_flow_seed_holds(flood, seed, state))
                pb_flow_put(field, state, (pb_flow_step){state, PB_FLOW_END});
    size_t count = list_exits(field, queue);
    for (size_t i = 0; i < count; i++)
        pb_flow_put(field, queue[i].from, (pb_flow_step){queue[i].to, PB_FLOW_ARC});
    for (size_t i = 0; i < count; i++) {
        pb_site site = queue[i].from;
        for (pb_flood_cursor move = pb_flood_uphill(view, site); pb_flood_next(view, &move);) {
            if (is_level(field, move.site) && is_free_fall(flood, move.site, site, move.weight)) {
                pb_flow_put(field, move.site, (pb_flow_step){site, PB_FLOW_ARC});
                queue[count++] = (pb_query){move.site, site};
            }
        }
    }
    /* Sites of one cost, joined by free arcs, lack an exit only if their goal has moved. */
    for (pb_site site = 0; site < view->map->layout.sites; site++)
        if (is_level(field, site))
            pb_flow_put(field, site, (pb_flow_step){site, PB_FLOW_END});
}

size_t pb_flow_free_arcs(const pb_map *map) {
    size_t count = 0;
    for (uint32_t arc = 0; arc < map->arc_count; arc++)
        count += map->arc_weight[arc] == 0;
    return count;
}

void pb_flow_fill_alone(const pb_flood *flood, pb_site *next, pb_query *queue) {
    for (pb_site site = 0; site < pb_flood_view_of(flood)->map->layout.sites; site++)
        next[site] = pb_flow_step_from(flood, site).to;
    pb_flow_cross_levels(&(pb_flow_field){.flood = flood, .next = next}, queue);
}

static pb_site remembered_step(const pb_flood *flood, _Atomic pb_site *next, pb_site site) {
    pb_site to = atomic_load_explicit(&next[site], memory_order_relaxed);
    if (to == PB_NO_SITE) {
        to = pb_flow_step_from(flood, site).to;
        atomic_store_explicit(&next[site], to, memory_order_relaxed);
    }
    return to;
}

size_t pb_flow_walk(const pb_flood *flood, pb_site *next, pb_site site, pb_site *sites,
                    size_t capacity) {
    for (size_t length = 0;; length++) {
        pb_site to = next ? remembered_step(flood, (_Atomic pb_site *)next, site)
                          : pb_flow_step_from(flood, site).to;
        if (to >= PB_LEVEL_SITE)
            return to == PB_NO_SITE ? 0 : SIZE_MAX;
        if (length < capacity)
            sites[length] = site;
        if (to == site)
            return length + 1;
        site = to;
    }
}

pb_status pb_flow_path(const pb_flood *flood, pb_site site, pb_site *sites, size_t capacity,
                       size_t *length, pb_error *error) {
    if (!flood || !length || (capacity && !sites))
        return pb_fail(error, PB_ERR_ARGUMENT, "the flood, sites and length must not be NULL");
    const pb_map *map = pb_flood_view_of(flood)->map;
    site = pb_flood_best_state(flood, site);
    *length = site < map->layout.sites ? pb_flow_walk(flood, NULL, site, sites, capacity) : 0;
    if (*length != SIZE_MAX)
        return PB_OK;
    pb_site *next = calloc(map->layout.sites, sizeof *next);
    pb_query *queue = calloc(pb_flow_free_arcs(map) + 1, sizeof *queue);
    *length = 0;
    if (next && queue) {
        pb_flow_fill_alone(flood, next, queue);
        *length = pb_flow_walk(flood, next, site, sites, capacity);
    }
    free(next);
    free(queue);
    return *length ? PB_OK : pb_fail_memory(error);
}
