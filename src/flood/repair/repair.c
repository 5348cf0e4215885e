/* Repairs a flood after an edit: raises the sites that have lost their way to a seed, lowest first,
 * and then floods back in, after Ramalingam and Reps (1996). */
#include <pathbake/flood_repair.h>

#include <stdlib.h>

#include "base/error.h"
#include "base/heap.h"
#include "base/sized.h"
#include "flood/state.h"
#include "map/compare.h"
#include "map/surface/surface.h"

enum {
    /* A repair works a site at a time, so past one site in this many a fresh flood is quicker. */
    GRID_SHARE = 32,
    GRAPH_SHARE = 4,
    LEAST_LIMIT = 4096,
};

enum {
    HOLDS_START = 1, /* a seed whose weight is its own start value */
    DOUBTED = 2,     /* it waits in the heap to have its support checked */
    LISTED = 4,      /* it is among the orphans */
    TOUCHED = 8,
};

/* Every step returns false to give up, for want of memory or past the limit. */
typedef struct repair {
    pb_flood *flood;
    const pb_flood_view *view;
    uint8_t *marks; /* by site */
    pb_heap heap;
    pb_site *orphans; /* sites that must look downhill again; there is room for `limit` */
    size_t orphan_count, touched, limit;
} repair;

static bool loosen(repair *r, pb_site site) {
    if (r->marks[site] & LISTED)
        return true;
    if (r->orphan_count == r->limit)
        return false;
    r->marks[site] |= LISTED;
    r->orphans[r->orphan_count++] = site;
    return true;
}

static bool doubt(repair *r, pb_site site) {
    pb_weight weight = pb_flood_weight(r->flood, site);
    if (weight == PB_WEIGHT_FAR || r->marks[site] & (HOLDS_START | DOUBTED))
        return true;
    r->marks[site] |= DOUBTED;
    return pb_heap_push_growing(&r->heap, (pb_heap_entry){weight, site, site});
}

static bool note_difference(void *context, pb_site site) {
    return loosen(context, site) && doubt(context, site);
}

static bool touch(repair *r, pb_site site, pb_weight weight) {
    r->touched += !(r->marks[site] & TOUCHED);
    r->marks[site] |= TOUCHED;
    pb_flood_set_weight(r->flood, site, weight);
    return r->touched <= r->limit;
}

/* Only a strictly lower site counts. Its fate is known by now, whereas the sites of a zero-cost
 * loop would hold each other up. */
static bool is_supported(const repair *r, pb_site site, pb_weight weight) {
    for (pb_flood_cursor move = pb_flood_downhill(r->view, site); pb_flood_next(r->view, &move);)
        if (move.weight && pb_flood_weight(r->flood, move.site) + move.weight <= weight)
            return true;
    return false;
}

static bool raise_unsupported(repair *r) {
    while (r->heap.count) {
        pb_heap_entry next = pb_heap_pop(&r->heap);
        if (is_supported(r, next.item, next.key))
            continue;
        if (!touch(r, next.item, PB_WEIGHT_FAR) || !loosen(r, next.item))
            return false;
        for (pb_flood_cursor move = pb_flood_uphill(r->view, next.item);
             pb_flood_next(r->view, &move);)
            if (next.key + move.weight <= pb_flood_weight(r->flood, move.site) &&
                !doubt(r, move.site))
                return false;
    }
    return true;
}

static bool lower(repair *r, pb_site site, pb_weight weight) {
    if (weight > r->view->units.cap || weight >= pb_flood_weight(r->flood, site))
        return true;
    return touch(r, site, weight) &&
           pb_heap_push_growing(&r->heap, (pb_heap_entry){weight, site, site});
}

static pb_weight best_offer(const repair *r, pb_site site) {
    pb_weight best = PB_WEIGHT_FAR;
    for (pb_flood_cursor move = pb_flood_downhill(r->view, site); pb_flood_next(r->view, &move);) {
        pb_weight offer = pb_flood_weight(r->flood, move.site) + move.weight;
        best = offer < best ? offer : best;
    }
    return best;
}

static bool flood_back(repair *r) {
    const pb_flood_view *view = r->view;
    for (size_t i = 0; i < view->seed_count; i++)
        if (!lower(r, view->seeds[i].site, pb_flood_seed_weight(view, &view->seeds[i])))
            return false;
    for (size_t i = 0; i < r->orphan_count; i++)
        if (!lower(r, r->orphans[i], best_offer(r, r->orphans[i])))
            return false;
    while (r->heap.count) {
        pb_heap_entry next = pb_heap_pop(&r->heap);
        if (next.key != pb_flood_weight(r->flood, next.item))
            continue;
        for (pb_flood_cursor move = pb_flood_uphill(view, next.item); pb_flood_next(view, &move);)
            if (!lower(r, move.site, next.key + move.weight))
                return false;
    }
    return true;
}

static bool repair_in_place(pb_flood *flood, const pb_map *old, uint64_t *touched) {
    const pb_flood_view *view = pb_flood_view_of(flood);
    repair r = {.flood = flood, .view = view};
    r.limit =
        LEAST_LIMIT + old->nodes / (old->layout.kind == PB_MAP_GRID ? GRID_SHARE : GRAPH_SHARE);
    r.marks = calloc((size_t)old->layout.sites + 1, 1);
    r.orphans = malloc(r.limit * sizeof *r.orphans);
    for (size_t i = 0; r.marks && i < view->seed_count; i++)
        if (pb_flood_seed_weight(view, &view->seeds[i]) ==
            pb_flood_weight(flood, view->seeds[i].site))
            r.marks[view->seeds[i].site] = HOLDS_START;
    bool done = r.marks && r.orphans &&
                pb_map_visit_differences(old, view->map, note_difference, &r) &&
                raise_unsupported(&r) && flood_back(&r);
    free(r.marks);
    free(r.orphans);
    free(r.heap.entries);
    *touched = r.touched;
    return done;
}

static void restart(pb_flood *flood) {
    const pb_flood_view *view = pb_flood_view_of(flood);
    pb_flood_clear(flood);
    for (size_t i = 0; i < view->seed_count; i++)
        pb_flood_lower(flood, view->seeds[i].site, pb_flood_seed_weight(view, &view->seeds[i]));
}

/* Under other rules, the same cells have other weights. */
static bool price_alike(const pb_map *a, const pb_map *b) {
    return a->rules.step_cost == b->rules.step_cost && a->rules.moves == b->rules.moves &&
           a->layout.sites == b->layout.sites && a->layout.width == b->layout.width &&
           pb_have_same_measures(a, b) &&
           (!(a->surface || b->surface) ||
            (a->rules.diagonal == b->rules.diagonal && a->rules.aspect == b->rules.aspect));
}

pb_status pb_flood_repair(pb_engine *engine, pb_flood *flood, const pb_map *edited,
                          pb_repair_report *report, pb_error *error) {
    if (!engine || !flood || !edited)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, flood and map must not be NULL");
    const pb_map *old = pb_flood_view_of(flood)->map;
    bool can_repair = pb_flood_is_done(flood) && price_alike(old, edited);
    pb_repair_report whole = {.size = sizeof whole};
    pb_status status = pb_flood_move_to(flood, edited, &whole.restarted, error);
    if (status != PB_OK)
        return status;
    if (!whole.restarted && !(can_repair && repair_in_place(flood, old, &whole.touched))) {
        restart(flood);
        whole.restarted = true;
    }
    if (whole.restarted) {
        status = pb_flood_run(engine, flood, error);
        if (status != PB_OK && status != PB_ERR_CANCELLED) {
            pb_flood_advance(engine, flood, UINT64_MAX); /* which can't fail */
            status = PB_OK;
        }
        whole.touched = report ? pb_flood_reached(flood) : 0;
    }
    pb_copy_sized(report, &whole);
    return status;
}
