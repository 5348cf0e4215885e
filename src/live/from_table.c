/* Opens a live map on a table. Edits and searches trust the map, so all that is read is checked. */
#include "live/edit.h"
#include "map/table_items.h"

typedef struct table_loader {
    pb_live *live;
    const pb_view *view;
    pb_section origin[PB_ORIGIN_SECTIONS];
} table_loader;

/* Each of these returns PB_ERR_DAMAGED or PB_ERR_MEMORY, without a message. */

static pb_status load_terrains(const table_loader *from) {
    pb_live *live = from->live;
    const pb_view *view = from->view;
    live->costs.baked = PB_ALLOCATE(&live->allocator, pb_terrain, (size_t)view->map.terrains + 1);
    if (!live->costs.baked)
        return PB_ERR_MEMORY;
    live->costs.baked_count = view->map.terrains;
    for (uint32_t index = 1; index <= view->map.terrains; index++) {
        pb_cell_code code;
        if (!pb_read_terrain(view, index - 1, &live->costs.baked[index]))
            return PB_ERR_DAMAGED;
        if (!pb_live_code_for(live, live->costs.baked[index].cost, &code))
            return PB_ERR_MEMORY;
        if (code != 2 * index)
            return PB_ERR_DAMAGED;
    }
    return PB_OK;
}

static pb_status load_cells(const table_loader *from) {
    const pb_view *view = from->view;
    const pb_section *water = &from->origin[PB_ORIGIN_WATER];
    if (water->count && water->count != (view->map.layout.sites + 7) / 8)
        return PB_ERR_DAMAGED;
    for (pb_site site = 0; site < view->map.layout.sites; site++) {
        uint32_t node = pb_cell_node(view, site);
        if (node == PB_NO_NODE)
            continue;
        uint64_t terrain = pb_node_terrain(view, node) + 1;
        if (terrain > view->map.terrains)
            return PB_ERR_DAMAGED;
        from->live->originals[site] =
            2 * (uint32_t)terrain + (water->count ? water->bytes[site / 8] >> site % 8 & 1U : 0);
    }
    return PB_OK;
}

static pb_status load_cramped(const table_loader *from) {
    pb_live *live = from->live;
    const pb_section *gaps = &from->origin[PB_ORIGIN_CRAMPED];
    const pb_section *costs = &from->origin[PB_ORIGIN_CRAMPED_COSTS];
    for (uint64_t i = 0, site = 0; i < gaps->count; i++, site++) {
        site += pb_section_item(gaps, i);
        double cost = pb_origin_cost(from->view, costs, costs->count == 1 ? 0 : i);
        if (site >= live->map.layout.sites || !pb_cost_is_open(cost) || live->originals[site])
            return PB_ERR_DAMAGED;
        if (!pb_live_code_for(live, cost, &live->originals[site]))
            return PB_ERR_MEMORY;
    }
    return PB_OK;
}

static pb_status load_forbidden(const table_loader *from) {
    const pb_section *moves = &from->origin[PB_ORIGIN_FORBIDDEN];
    pb_status status = PB_OK;
    for (uint64_t i = 0; i + 1 < moves->count && status == PB_OK; i += 2) {
        pb_query move = {(pb_site)pb_section_item(moves, i),
                         (pb_site)pb_section_item(moves, i + 1)};
        status = pb_live_forbid(from->live, move, NULL);
    }
    return status == PB_ERR_ARGUMENT ? PB_ERR_DAMAGED : status;
}

static pb_status load_link(pb_live *live, uint64_t from, uint64_t to, double cost, bool is_link) {
    if (from >= live->map.layout.sites || to >= live->map.layout.sites || !(cost >= 0))
        return PB_ERR_DAMAGED;
    pb_arc arc = {(pb_site)from, (pb_site)to, cost};
    return pb_live_enter_link(live, arc, is_link) ? PB_OK : PB_ERR_MEMORY;
}

static pb_status load_links(const table_loader *from) {
    const pb_section *links = &from->origin[PB_ORIGIN_LINKS];
    pb_status status = PB_OK;
    for (uint64_t i = 0; i + 2 < links->count && status == PB_OK; i += 3)
        status = load_link(from->live, pb_section_item(links, i), pb_section_item(links, i + 1),
                           pb_origin_cost(from->view, links, i + 2), true);
    return status;
}

static pb_status load_arc(const table_loader *from, pb_site tail, uint64_t arc) {
    const pb_view *view = from->view;
    const pb_section *costs = &from->origin[PB_ORIGIN_ARC_COSTS];
    uint64_t head = pb_item(view, PB_SECTION_ARC_HEAD, arc);
    pb_weight weight = pb_item(view, PB_SECTION_ARC_WEIGHT, arc);
    double rounded = (double)weight / view->map.scale;
    pb_status status = load_link(from->live, tail, head,
                                 costs->count ? pb_origin_cost(view, costs, arc) : rounded, false);
    if (status != PB_OK)
        return status;
    pb_live_link *link = pb_live_link_for(from->live, tail, (pb_site)head);
    link->baked = weight;
    return weight < PB_WEIGHT_FAR && fabs(link->original * view->map.scale - (double)weight) <=
                                         2e-6 * (double)weight + 1
               ? PB_OK
               : PB_ERR_DAMAGED;
}

static pb_status load_arcs(const table_loader *from) {
    const pb_view *view = from->view;
    pb_status status = PB_OK;
    for (pb_site site = 0; view->map.arcs && site < view->map.layout.sites; site++) {
        uint32_t node = pb_site_node(view, site);
        uint64_t arc = 0, end = 0;
        if (node != PB_NO_NODE &&
            !pb_item_range(view, PB_SECTION_ARC_FIRST, node, PB_SECTION_ARC_HEAD, &arc, &end))
            return PB_ERR_DAMAGED;
        for (; arc < end && status == PB_OK; arc++)
            status = load_arc(from, site, arc);
    }
    return status;
}

static pb_status load_coordinates(const table_loader *from) {
    size_t count = (size_t)from->view->sections[PB_SECTION_COORDINATES].count;
    if (!count)
        return PB_OK;
    double *values = from->live->map.coordinates =
        PB_ALLOCATE(&from->live->allocator, double, count);
    for (size_t i = 0; values && i < count; i++) {
        values[i] = pb_double_item(from->view, PB_SECTION_COORDINATES, i);
        if (!isfinite(values[i]))
            return PB_ERR_DAMAGED;
    }
    return values ? PB_OK : PB_ERR_MEMORY;
}

static pb_status load_doors(const table_loader *from) {
    return pb_doors_from_table(from->view, &from->live->allocator, &from->live->doors);
}

/* The map must have come out as it was baked. A table without an origin may lack some steps, which
 * were forbidden. */
static pb_status compare_steps(const table_loader *from) {
    pb_live *live = from->live;
    for (pb_site site = 0; site < live->map.layout.sites; site++) {
        uint32_t node = pb_cell_node(from->view, site);
        if ((node != PB_NO_NODE) != pb_site_is_open(&live->map, site))
            return PB_ERR_DAMAGED;
        unsigned baked =
            node == PB_NO_NODE ? 0 : (unsigned)pb_item(from->view, PB_SECTION_DIRECTIONS, node);
        unsigned missing = live->map.directions[site] ^ baked;
        if (missing & (live->lacks_origin ? baked : UINT8_MAX))
            return PB_ERR_DAMAGED;
        for (; missing; missing &= missing - 1) {
            pb_query move = {site, site + live->offsets[pb_lowest_bit(missing)]};
            if (pb_live_forbid(live, move, NULL) != PB_OK)
                return PB_ERR_MEMORY;
        }
        live->map.directions[site] = (uint8_t)baked;
    }
    if (live->forbidden)
        live->can_jump = live->can_prune = false;
    return PB_OK;
}

static pb_status load_table(const table_loader *from) {
    static pb_status (*const stages[])(const table_loader *) = {
        load_terrains, load_cells, load_cramped,     load_forbidden,
        load_links,    load_arcs,  load_coordinates, load_doors};
    enum { GRID_STAGES = 3 };
    pb_status status = PB_OK;
    size_t stage = pb_live_is_grid(from->live) ? 0 : GRID_STAGES;
    for (; stage < sizeof stages / sizeof *stages && status == PB_OK; stage++)
        status = stages[stage](from);
    return status;
}

static pb_status explain_load(pb_status status, pb_error *error) {
    if (status == PB_ERR_DAMAGED)
        return pb_fail(error, status,
                       "the table is damaged: its map contradicts itself; bake it again");
    return status == PB_OK ? PB_OK : pb_fail_memory(error);
}

pb_status pb_live_from_table(const pb_table *table, const pb_live_options *given, pb_live **result,
                             pb_error *error) {
    *result = NULL;
    const pb_view *view = pb_view_of(table);
    if (!table || !view->reader)
        return pb_fail(error, PB_ERR_ARGUMENT, "the table is not open");
    if (view->measured)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a live map can't be made from a table with 16 `moves`, an `elevation` or "
                       "rows that differ in size");
    table_loader from;
    from.view = view;
    for (unsigned id = 0; id < PB_ORIGIN_SECTIONS; id++)
        from.origin[id] = pb_find_section(view->bytes, pb_tag_at(PB_ORIGIN_TAGS, id));
    bool lacks_origin = !from.origin[PB_ORIGIN_FORBIDDEN].bytes;
    pb_rules rules = view->map.rules;
    if (lacks_origin)
        rules.agent_size = 1; /* its open cells are those where the agent fits */

    pb_live_options options;
    pb_status status = pb_live_take_options(given, &options, error);
    if (status == PB_OK)
        status = pb_live_begin(&options.allocator, &view->map.layout, &rules, result, error);
    if (status != PB_OK)
        return pb_live_end(result, status, error);
    pb_live *live = from.live = *result;
    live->table = table;
    live->lacks_origin = lacks_origin;
    live->map.scale = live->costs.base_scale = view->map.scale;
    status = pb_live_end(result, explain_load(load_table(&from), error), error);
    if (status != PB_OK)
        return status;
    live->map.rules.agent_size = view->map.rules.agent_size;
    return pb_live_is_grid(live)
               ? pb_live_end(result, explain_load(compare_steps(&from), error), error)
               : PB_OK;
}
