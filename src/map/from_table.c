/* Rebuilds a map from the table that was baked from it.
 *
 * Code that uses a map trusts it, and a table may hold anything, so every move is checked here. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/shared_bytes.h"
#include "map/directions.h"
#include "map/origin.h"
#include "map/surface/surface.h"
#include "map/table_items.h"

static pb_status copy_cells(const pb_view *view, pb_map *map) {
    uint32_t sites = map->layout.sites, open = 0;
    map->directions = calloc(sites, 1);
    map->terrains = calloc((size_t)map->terrain_count + 1, sizeof *map->terrains);
    if (map->terrain_count <= UINT8_MAX)
        map->terrain8 = calloc(sites, sizeof *map->terrain8);
    else
        map->terrain32 = calloc(sites, sizeof *map->terrain32);
    if (!map->directions || !map->terrains || (!map->terrain8 && !map->terrain32))
        return PB_ERR_MEMORY;

    for (uint32_t at = 0; at < map->terrain_count; at++)
        if (!pb_read_terrain(view, at, &map->terrains[at + 1]) && !view->measured)
            return PB_ERR_DAMAGED;
    for (pb_site site = 0; site < sites; site++) {
        uint32_t node = pb_cell_node(view, site);
        if (node == PB_NO_NODE)
            continue;
        uint64_t terrain = pb_node_terrain(view, node) + 1;
        if (node != open++ || terrain > map->terrain_count)
            return PB_ERR_DAMAGED;
        map->directions[site] = (uint8_t)pb_item(view, PB_SECTION_DIRECTIONS, node);
        if (map->terrain8)
            map->terrain8[site] = (uint8_t)terrain;
        else
            map->terrain32[site] = (uint32_t)terrain;
    }
    return open == map->nodes ? PB_OK : PB_ERR_DAMAGED;
}

static pb_status copy_water(const pb_view *view, pb_map *map) {
    pb_section bits = pb_find_section(view->bytes, pb_tag_at(PB_ORIGIN_TAGS, PB_ORIGIN_WATER));
    if (!bits.count)
        return PB_OK;
    if (bits.count != (map->layout.sites + 7) / 8)
        return PB_ERR_DAMAGED;
    map->water = malloc(map->layout.sites);
    for (pb_site site = 0; map->water && site < map->layout.sites; site++)
        map->water[site] = bits.bytes[site / 8] >> site % 8 & pb_site_is_open(map, site);
    return map->water ? PB_OK : PB_ERR_MEMORY;
}

/* A cell may lack steps that the rules give it, which were forbidden, but may have no others. */
static pb_status check_steps(const pb_map *map) {
    uint8_t *allowed = pb_grid_every_step(map), extra = 0;
    if (!allowed)
        return PB_ERR_MEMORY;
    for (pb_site site = 0; site < map->layout.sites; site++)
        extra |= map->directions[site] & (uint8_t)~allowed[site];
    free(allowed);
    return extra ? PB_ERR_DAMAGED : PB_OK;
}

static pb_status copy_arcs(const pb_view *view, pb_map *map) {
    map->first_arc = calloc((size_t)map->layout.sites + 1, sizeof *map->first_arc);
    map->arc_head = calloc((size_t)map->arc_count + 1, sizeof *map->arc_head);
    map->arc_weight = calloc((size_t)map->arc_count + 1, sizeof *map->arc_weight);
    if (!map->first_arc || !map->arc_head || !map->arc_weight)
        return PB_ERR_MEMORY;
    uint64_t arc = 0;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        uint32_t node = pb_site_node(view, site);
        uint64_t begin = arc, end = arc;
        if ((node != PB_NO_NODE &&
             !pb_item_range(view, PB_SECTION_ARC_FIRST, node, PB_SECTION_ARC_HEAD, &begin, &end)) ||
            begin != arc)
            return PB_ERR_DAMAGED;
        for (; arc < end; arc++) {
            pb_site head = map->arc_head[arc] = (pb_site)pb_item(view, PB_SECTION_ARC_HEAD, arc);
            map->arc_weight[arc] = pb_item(view, PB_SECTION_ARC_WEIGHT, arc);
            if (head >= map->layout.sites || !pb_site_is_open(map, head) || head == site ||
                (arc > begin && head <= map->arc_head[arc - 1]) ||
                map->arc_weight[arc] >= PB_WEIGHT_FAR)
                return PB_ERR_DAMAGED;
        }
        map->first_arc[site + 1] = (uint32_t)arc;
    }
    return arc == map->arc_count ? PB_OK : PB_ERR_DAMAGED;
}

static bool paths_fit(const pb_map *map) {
    pb_weight total = 0;
    for (pb_site site = 0; site < map->layout.sites && total < PB_WEIGHT_FAR; site++) {
        pb_weight dearest = 0;
        for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
            dearest = move.weight > dearest ? move.weight : dearest;
        total += dearest;
    }
    return total < PB_WEIGHT_FAR;
}

static pb_status copy_coordinates(const pb_view *view, pb_map *map) {
    size_t count = (size_t)view->sections[PB_SECTION_COORDINATES].count;
    map->coordinates = calloc(count, sizeof *map->coordinates);
    if (!map->coordinates)
        return PB_ERR_MEMORY;
    for (size_t at = 0; at < count; at++) {
        map->coordinates[at] = pb_double_item(view, PB_SECTION_COORDINATES, at);
        if (!isfinite(map->coordinates[at]))
            return PB_ERR_DAMAGED;
    }
    return PB_OK;
}

/* False when out of memory. */
static bool copy_places(const pb_view *view, unsigned id, pb_shared_bytes **copy) {
    pb_section section = pb_find_section(view->bytes, pb_tag_at(PB_PLACES_TAGS, id));
    return !section.bytes || (*copy = pb_share_bytes(section.bytes, (size_t)section.count));
}

static pb_status copy_map(const pb_view *view, pb_map *map) {
    bool grid = map->layout.kind == PB_MAP_GRID;
    if (map->layout.sites > PB_MAX_SITES || (grid && map->layout.sites == 0))
        return PB_ERR_DAMAGED;
    if (!copy_places(view, PB_PLACES_IDS, &map->ids) ||
        !copy_places(view, PB_PLACES_CRS, &map->crs))
        return PB_ERR_MEMORY;
    map->layout.ids = map->ids ? map->ids->bytes : NULL;
    pb_status status = grid ? copy_cells(view, map) : PB_OK;
    if (status == PB_OK && grid)
        status = copy_water(view, map);
    if (status == PB_OK && grid)
        status = check_steps(map);
    if (status == PB_OK && (!grid || map->arc_count))
        status = copy_arcs(view, map);
    if (status == PB_OK && view->sections[PB_SECTION_COORDINATES].count)
        status = copy_coordinates(view, map);
    return status == PB_OK && !paths_fit(map) ? PB_ERR_DAMAGED : status;
}

/* A measured grid's table lists its moves as arcs. An edit that changes nothing makes the grid anew
 * from its cells and measures, and checks those. */
static pb_status remeasure(const pb_table *table, pb_map **map) {
    pb_map *listed = *map, *made = NULL;
    pb_status status = listed->origin ? pb_measures_from_table(table, listed) : PB_ERR_DAMAGED;
    if (status == PB_OK)
        status = pb_map_edit(listed, NULL, 0, &made, NULL);
    if (status != PB_OK)
        return status == PB_ERR_MEMORY ? status : PB_ERR_DAMAGED;
    bool agrees = made->nodes == listed->nodes &&
                  (made->scale == listed->scale || pb_view_of(table)->cost_factor != 1);
    pb_map_destroy(listed);
    *map = made;
    return agrees ? PB_OK : PB_ERR_DAMAGED;
}

pb_status pb_map_from_table(const pb_table *table, pb_map **map, pb_error *error) {
    const pb_view *view = pb_view_of(table);
    *map = malloc(sizeof **map);
    if (!*map)
        return pb_fail_memory(error);
    **map = (pb_map){.layout = view->map.layout,
                     .rules = view->map.rules,
                     .scale = view->map.scale,
                     .move_error = view->map.move_error,
                     .turn_cost = view->map.turn_cost,
                     .nodes = view->map.nodes,
                     .terrain_count = view->map.terrains,
                     .arc_count = view->map.arcs};
    pb_status status = copy_map(view, *map);
    if (status == PB_OK)
        status = pb_origin_from_table(table, *map);
    if (status == PB_OK && view->measured)
        status = remeasure(table, map);
    else if (status == PB_OK)
        (*map)->symmetric = pb_map_is_symmetric(*map);
    if (status == PB_OK)
        return PB_OK;
    pb_map_destroy(*map);
    *map = NULL;
    if (status == PB_ERR_MEMORY)
        return pb_fail_memory(error);
    return pb_fail(error, status,
                   "the table is damaged: its map contradicts itself; bake it again");
}
