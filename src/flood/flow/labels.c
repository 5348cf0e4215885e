/* Labels each site with the seed where its walk ends, in the array that first holds the steps.
 *
 * An entry is the next site until it becomes a label, which has its top bit set. Every site on a
 * walk gets the same label whoever walks it, so tasks may cross each other's sites freely. */
#include <stdatomic.h>

#include "base/error.h"
#include "base/headings.h"
#include "flood/flow/flow.h"

#define IS_LABEL (UINT32_C(1) << 31)

enum { GRAIN = 1 << 15 };

_Static_assert(PB_NO_SITE == PB_NO_LABEL && sizeof(_Atomic uint32_t) == sizeof(uint32_t),
               "steps become labels in place");

static inline uint32_t get(_Atomic uint32_t *entries, size_t site) {
    return atomic_load_explicit(&entries[site], memory_order_relaxed);
}

static inline void set(_Atomic uint32_t *entries, size_t site, uint32_t entry) {
    atomic_store_explicit(&entries[site], entry, memory_order_relaxed);
}

static uint32_t label_at_end(_Atomic uint32_t *entries, uint32_t site) {
    for (;;) {
        uint32_t entry = get(entries, site);
        if (entry & IS_LABEL)
            return entry;
        if (entry == site)
            return PB_NO_LABEL;
        site = entry;
    }
}

static pb_status spread_labels(pb_worker *worker, size_t begin, size_t end, void *context) {
    _Atomic uint32_t *entries = context;
    for (size_t first = begin; first < end; first++) {
        uint32_t next = get(entries, first);
        if (next & IS_LABEL)
            continue;
        uint32_t label = label_at_end(entries, next);
        for (uint32_t site = (uint32_t)first; !(next & IS_LABEL); next = get(entries, site)) {
            set(entries, site, label);
            site = next;
        }
    }
    return pb_advance(worker, end - begin);
}

static pb_status clear_marks(pb_worker *worker, size_t begin, size_t end, void *context) {
    uint32_t *labels = context;
    for (size_t site = begin; site < end; site++)
        labels[site] = labels[site] == PB_NO_LABEL ? PB_NO_LABEL : labels[site] & ~IS_LABEL;
    return pb_advance(worker, 0);
}

static pb_status label_task(pb_worker *worker, void *context) {
    const pb_flow_field *field = context;
    const pb_flood_view *view = pb_flood_view_of(field->flood);
    pb_status status = pb_flow_fill(worker, field);
    if (status != PB_OK)
        return status;
    for (uint32_t i = 0; i < view->seed_count; i++) {
        const pb_seed *seed = &view->seeds[i];
        for (pb_site state = pb_first_state(&view->map->layout, seed->site); state != PB_NO_SITE;
             state = pb_next_state(&view->map->layout, seed->site, state))
            if (field->next[state] == state && pb_flow_seed_holds(field->flood, seed, state))
                field->next[state] = i | IS_LABEL;
    }
    size_t sites = view->map->layout.sites;
    pb_begin_stage(worker, "labelling", sites);
    status = pb_for(worker, sites, GRAIN, spread_labels, field->next);
    return status == PB_OK ? pb_for(worker, sites, GRAIN, clear_marks, field->next) : status;
}

pb_status pb_flow_labels(pb_engine *engine, const pb_flood *flood, uint32_t *labels,
                         pb_error *error) {
    if (!engine || !flood || !labels)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, flood and labels must not be NULL");
    if (pb_flood_view_of(flood)->seed_count >= INT32_MAX)
        return pb_fail(error, PB_ERR_LIMIT, "the flood has too many seeds to label");
    pb_flow_field field = {.flood = flood, .next = labels};
    return pb_engine_run(engine, 0, label_task, &field, error);
}
