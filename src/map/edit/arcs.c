/* Splices edited arcs into a copy of a graph's. */
#include <string.h>

#include "map/edit/edit.h"

typedef struct splice {
    const pb_editing *editing;
    uint32_t arc; /* the old map's next */
    pb_site site; /* the next whose first arc is not set */
} splice;

/* Copies the old arcs below `arc_end`, and the starts of the sites below `site_end`. */
static void copy_until(splice *s, uint32_t arc_end, pb_site site_end) {
    const pb_map *old = s->editing->old;
    pb_map *map = s->editing->builder.map;
    uint32_t shift = map->arc_count - s->arc;
    size_t count = arc_end - s->arc;
    for (pb_site site = s->site; site < site_end; site++)
        map->first_arc[site] = old->first_arc[site] + shift;
    memcpy(map->arc_head + map->arc_count, old->arc_head + s->arc, count * sizeof(pb_site));
    memcpy(s->editing->builder.arc_costs + map->arc_count, s->editing->origin->arc_costs + s->arc,
           count * sizeof(double));
    map->arc_count += (uint32_t)count;
    s->arc = arc_end;
    s->site = site_end;
}

static void splice_in(splice *s, const pb_edit *edit) {
    const pb_map *old = s->editing->old;
    const pb_map_origin *origin = s->editing->origin;
    pb_map *map = s->editing->builder.map;
    uint32_t arc = old->first_arc[edit->site], end = old->first_arc[edit->site + 1];
    arc = arc > s->arc ? arc : s->arc;
    while (arc < end && old->arc_head[arc] < edit->to)
        arc++;
    copy_until(s, arc, edit->site + 1);
    s->arc += arc < end && old->arc_head[arc] == edit->to;

    double cost = pb_origin_link_cost(origin, edit->site, edit->to);
    if (!pb_origin_forbids(origin, edit->site, edit->to))
        cost = fmin(cost, edit->cost);
    if (edit->site == edit->to || isinf(cost))
        return;
    map->arc_head[map->arc_count] = edit->to;
    s->editing->builder.arc_costs[map->arc_count++] = cost;
}

bool pb_edit_arcs(pb_editing *editing) {
    const pb_map *old = editing->old;
    if (!pb_builder_reserve_arcs(&editing->builder, old->arc_count + editing->edit_count))
        return false;
    splice s = {.editing = editing};
    for (size_t i = 0; i < editing->edit_count; i++)
        splice_in(&s, &editing->edits[i]);
    copy_until(&s, old->arc_count, old->layout.sites + 1);
    return true;
}
