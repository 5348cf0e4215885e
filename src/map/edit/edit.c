/* Checks a list of edits, and takes a copy of the map through the stages of applying them. */
#include "map/edit/edit.h"

#include <string.h>

#include "base/shared.h"
#include "map/directions.h"
#include "map/layers/layers.h"
#include "map/stances.h"
#include "map/surface/surface.h"

static pb_status check_edit(const pb_layout *layout, const pb_edit *edit, pb_error *error) {
    bool grid = layout->kind == PB_MAP_GRID;
    if (edit->site >= layout->sites || pb_site_is_in_gap(layout, edit->site) ||
        (!grid && edit->to >= layout->sites))
        return pb_fail(error, PB_ERR_ARGUMENT, "it lies outside the map");
    if (grid ? edit->cost < 0 && edit->cost != PB_WATER : !(edit->cost >= 0))
        return pb_fail(error, PB_ERR_ARGUMENT, "its cost must be 0 or more, not %g", edit->cost);
    return PB_OK;
}

/* A table without an origin knows neither the cells where a large agent does not fit, nor the links
 * and forbidden moves that walls hide. It can still take an edit that opens nothing. */
static pb_status check_known(const pb_map *map, const pb_edit *edit, pb_error *error) {
    if (map->origin && !map->origin->inferred)
        return PB_OK;
    bool known = map->rules.agent_size == 1;
    if (map->layout.kind == PB_MAP_GRID)
        known &= pb_site_is_open(map, edit->site) || !pb_cost_is_open(edit->cost);
    else
        known = isinf(edit->cost) ||
                bsearch(&edit->to, map->arc_head + map->first_arc[edit->site],
                        pb_move_count(map, edit->site), sizeof(pb_site), pb_compare_sites);
    return known ? PB_OK
                 : pb_fail(error, PB_ERR_ARGUMENT,
                           "the table was baked by a release that kept too little of its map for "
                           "this edit; bake it again");
}

typedef struct numbered_edit {
    pb_edit edit;
    size_t number;
} numbered_edit;

static int compare_latest_first(const void *a, const void *b) {
    size_t left = ((const numbered_edit *)a)->number, right = ((const numbered_edit *)b)->number;
    int order = pb_compare_site_pairs(a, b);
    return order ? order : (left < right) - (left > right);
}

static bool keep_latest(pb_editing *editing, const pb_edit *edits, size_t count) {
    numbered_edit *sorted = pb_map_array(count, sizeof *sorted);
    editing->edits = pb_map_array(count, sizeof *edits);
    if (!sorted || !editing->edits) {
        free(sorted);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        pb_edit edit = edits[i];
        if (editing->old->layout.kind == PB_MAP_GRID)
            edit = (pb_edit){edit.site, 0, pb_cost_is_open(edit.cost) ? edit.cost : 0};
        sorted[i] = (numbered_edit){edit, i};
    }
    qsort(sorted, count, sizeof *sorted, compare_latest_first);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || pb_compare_site_pairs(&sorted[i - 1], &sorted[i]) != 0)
            editing->edits[editing->edit_count++] = sorted[i].edit;
    free(sorted);
    return true;
}

/* Whether any stance over a link's end does. */
static bool opens_or_closes(const pb_editing *editing, pb_site cell) {
    pb_stances stances = pb_stances_over(&editing->old->layout, editing->origin->agent_size, cell);
    for (uint32_t i = 0; i < stances.count; i++) {
        pb_site site = pb_stance(&stances, i);
        if (pb_site_is_open(editing->old, site) != pb_site_is_open(editing->builder.map, site))
            return true;
    }
    return false;
}

static bool redirect(const pb_editing *editing) {
    pb_map *map = editing->builder.map;
    map->directions = pb_map_copy_array(editing->old->directions, map->layout.sites, 1);
    for (size_t i = 0; map->directions && i < editing->change_count; i++) {
        pb_site site = editing->changes[i].site;
        if (pb_medium_at(editing->old, site) == pb_medium_at(map, site))
            continue;
        pb_site block[PB_BLOCK_CELLS];
        for (size_t left = pb_block_around(&map->layout, site, block); left--;)
            map->directions[block[left]] = pb_origin_allowed_steps(
                map->origin, &map->layout, block[left], pb_cell_steps(map, block[left]));
    }
    return map->directions != NULL;
}

static bool links_stay(const pb_editing *editing) {
    for (size_t i = 0; i < editing->origin->link_count; i++) {
        const pb_arc *link = &editing->origin->links[i];
        if (opens_or_closes(editing, link->from) || opens_or_closes(editing, link->to))
            return false;
    }
    return true;
}

/* A surface is made about as quickly as it could be copied. */
static pb_status remake_cells(pb_editing *editing) {
    pb_map_builder *builder = &editing->builder;
    const pb_map *old = editing->old;
    double *costs = pb_map_array(old->layout.sites, sizeof *costs);
    if (!costs)
        return pb_fail_memory(builder->error);
    for (pb_site site = 0; site < old->layout.sites; site++)
        costs[site] = pb_site_is_water(old, site) ? PB_WATER
                                                  : pb_origin_cell_cost(editing->origin, old, site);
    for (size_t i = 0; i < editing->edit_count; i++)
        costs[editing->edits[i].site] = editing->edits[i].cost;
    if (old->measures)
        pb_options_from_measures(old->measures, &builder->options);
    pb_cells cells = {.costs = costs, .heights = builder->options.elevation};
    pb_status status = pb_builder_cells(builder, &cells);
    if (status == PB_OK && old->rules.agent_size > 1 &&
        !pb_origin_list_cramped(builder->map, &cells))
        status = pb_fail_memory(builder->error);
    free(costs);
    return status;
}

static pb_status edit_grid(pb_editing *editing) {
    pb_map_builder *builder = &editing->builder;
    const pb_map *old = editing->old;
    bool remakes = old->surface || old->measures;
    pb_status status = remakes ? remake_cells(editing) : PB_OK;
    if (status != PB_OK)
        return status;
    if (!remakes &&
        (!pb_edit_footprints(editing) || !pb_edit_terrain(editing) || !redirect(editing)))
        return pb_fail_memory(builder->error);
    if (old->symbols) {
        builder->map->symbols = pb_map_copy_array(old->symbols, old->layout.sites, 1);
        if (!builder->map->symbols)
            return pb_fail_memory(builder->error);
    }
    if (remakes || !links_stay(editing))
        return pb_builder_links(builder, NULL);
    if (!old->first_arc)
        return PB_OK;
    if (!pb_builder_reserve_arcs(builder, old->arc_count))
        return pb_fail_memory(builder->error);
    pb_map *map = builder->map;
    map->arc_count = old->arc_count;
    memcpy(map->first_arc, old->first_arc, ((size_t)old->layout.sites + 1) * sizeof(uint32_t));
    memcpy(map->arc_head, old->arc_head, old->arc_count * sizeof(pb_site));
    memcpy(builder->arc_costs, editing->origin->arc_costs, old->arc_count * sizeof(double));
    return PB_OK;
}

static pb_status edit_graph(pb_editing *editing) {
    const pb_map *old = editing->old;
    pb_map_builder *builder = &editing->builder;
    pb_status status = pb_check_arc_counts(old->arc_count, editing->edit_count, builder->error);
    if (status != PB_OK)
        return status;
    if (old->coordinates)
        builder->map->coordinates =
            pb_map_copy_array(old->coordinates, old->nodes, 2 * sizeof(double));
    if ((old->coordinates && !builder->map->coordinates) || !pb_edit_arcs(editing))
        return pb_fail_memory(builder->error);
    return PB_OK;
}

/* Whether a map that was symmetric still is, if its other moves have kept their weights. */
static bool is_symmetric_near_edits(const pb_editing *editing) {
    const pb_map *map = editing->builder.map;
    for (size_t i = 0; i < editing->change_count; i++) {
        pb_site block[PB_BLOCK_CELLS];
        for (size_t left = pb_block_around(&map->layout, editing->changes[i].site, block); left--;)
            if (!pb_site_is_symmetric(map, block[left]))
                return false;
    }
    for (size_t i = 0; map->layout.kind == PB_MAP_GRAPH && i < editing->edit_count; i++)
        if (!pb_site_is_symmetric(map, editing->edits[i].site) ||
            !pb_site_is_symmetric(map, editing->edits[i].to))
            return false;
    return true;
}

static bool is_symmetric(const pb_editing *editing) {
    const pb_map *map = editing->builder.map;
    if (pb_builder_is_plainly_symmetric(&editing->builder))
        return true;
    if (editing->old->symmetric && !editing->old->surface && !map->surface &&
        map->scale == editing->old->scale &&
        (map->layout.kind == PB_MAP_GRAPH || links_stay(editing)))
        return is_symmetric_near_edits(editing);
    return pb_map_is_symmetric(map);
}

static pb_status apply(pb_editing *editing, const pb_edit *edits, size_t count) {
    const pb_map *old = editing->old;
    const pb_map_origin *origin = editing->origin;
    pb_map_builder *builder = &editing->builder;
    pb_map *map = builder->map = origin ? malloc(sizeof *map) : NULL;
    if (!map)
        return pb_fail_memory(builder->error);
    builder->options = (pb_map_options){.links = origin->links,
                                        .link_count = origin->link_count,
                                        .forbidden = origin->forbidden,
                                        .forbidden_count = origin->forbidden_count,
                                        .doors = origin->doors.items,
                                        .door_count = origin->doors.count};
    *map = (pb_map){.layout = old->layout,
                    .rules = old->rules,
                    .nodes = old->nodes,
                    .origin = pb_origin_create(&builder->options, origin->agent_size)};
    pb_retain(map->layout.mesh);
    pb_retain(map->ids = old->ids);
    pb_retain(map->crs = old->crs);
    if (!map->origin || !keep_latest(editing, edits, count))
        return pb_fail_memory(builder->error);
    map->origin->inferred = origin->inferred;
    pb_status status = old->layout.kind == PB_MAP_GRID ? edit_grid(editing) : edit_graph(editing);
    if (status == PB_OK)
        status = pb_builder_scale(builder);
    if (status == PB_OK)
        map->symmetric = is_symmetric(editing);
    return status;
}

pb_status pb_map_edit(const pb_map *map, const pb_edit *edits, size_t count, pb_map **edited,
                      pb_error *error) {
    if (edited)
        *edited = NULL;
    if (!map || !edited || (count && !edits))
        return pb_fail(error, PB_ERR_ARGUMENT, "the map, edits and edited map must not be NULL");
    if (map->layout.compass)
        return pb_refuse_layers(&map->layout, "an edit", error);
    for (size_t i = 0; i < count; i++) {
        pb_status status = check_edit(&map->layout, &edits[i], error);
        if (status == PB_OK)
            status = check_known(map, &edits[i], error);
        if (status != PB_OK) {
            pb_prefix_error(error, "edit %zu", i);
            return status;
        }
    }
    pb_map_origin *inferred = map->origin ? NULL : pb_origin_infer(map);
    pb_editing editing = {
        .builder = {.error = error}, .old = map, .origin = map->origin ? map->origin : inferred};
    pb_status status = apply(&editing, edits, count);
    *edited = pb_builder_release(&editing.builder, status);
    free(editing.edits);
    free(editing.changes);
    pb_origin_destroy(inferred);
    return status;
}
