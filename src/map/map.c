/* What can be asked of a finished map. */
#include "map/map.h"

#include <stdlib.h>

#include "base/headings.h"
#include "base/shared.h"
#include "base/sized.h"
#include "map/components.h"
#include "map/origin.h"
#include "map/surface/surface.h"

void pb_map_destroy(pb_map *map) {
    if (!map)
        return;
    pb_free_surface(map);
    free(map->directions);
    free(map->terrains);
    free(map->terrain8);
    free(map->terrain32);
    free(map->symbols);
    free(map->water);
    free(map->first_arc);
    free(map->arc_head);
    free(map->arc_weight);
    free(map->coordinates);
    pb_release(map->layout.mesh);
    pb_release(map->ids);
    pb_release(map->crs);
    pb_origin_destroy(map->origin);
    free(map);
}

const pb_layout *pb_map_layout(const pb_map *map) {
    return &map->layout;
}

uint32_t pb_count_unused_links(const pb_map *map) {
    uint32_t count = 0;
    for (size_t i = 0; map->origin && i < map->origin->link_count; i++) {
        const pb_arc *link = &map->origin->links[i];
        count += !pb_count_open_stances(map, link->from) || !pb_count_open_stances(map, link->to);
    }
    return count;
}

pb_status pb_map_describe(const pb_map *map, pb_map_info *info, pb_error *error) {
    pb_components components;
    pb_status status = pb_components_find(map, &components, error);
    if (status != PB_OK)
        return status;
    pb_map_info whole = {
        .size = sizeof whole,
        .layout = map->layout,
        .rules = map->rules,
        .nodes = map->nodes,
        .components = components.weak_count,
        .strong_components = components.strong_count,
        .terrains = map->terrain_count,
        .arcs = map->arc_count,
        .scale = map->scale,
        .move_error = map->move_error,
        .turn_cost = map->turn_cost,
        .unused_links = pb_count_unused_links(map),
    };
    pb_components_free(&components);
    if (map->surface && !pb_count_costs(map, &whole.terrains))
        return pb_fail_memory(error);
    if (map->measures) {
        whole.rules.moves = map->leaps ? PB_MOVES_16 : map->rules.moves;
        whole.cell_size = map->measures->cell_size;
        whole.max_slope = map->measures->max_slope;
        whole.slope_cost = map->measures->slope_cost;
    }
    pb_copy_sized(info, &whole);
    return PB_OK;
}

bool pb_map_is_open(const pb_map *map, pb_site site) {
    site = pb_first_state(&map->layout, site);
    return site < map->layout.sites && pb_site_is_open(map, site);
}

const pb_door *pb_map_door(const pb_map *map, size_t index) {
    return map->origin && index < map->origin->doors.count ? &map->origin->doors.items[index]
                                                           : NULL;
}

size_t pb_map_moves(const pb_map *map, pb_site site, pb_arc *moves, size_t capacity) {
    if (site >= map->layout.sites)
        return 0;
    size_t count = 0;
    for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move); count++)
        if (count < capacity)
            moves[count] = (pb_arc){site, move.to, (double)move.weight / map->scale};
    return count;
}

static bool has_arc(const pb_map *map, pb_site from, pb_site to, pb_weight weight) {
    if (!map->first_arc)
        return false;
    uint32_t low = map->first_arc[from], high = map->first_arc[from + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (map->arc_head[middle] == to)
            return map->arc_weight[middle] == weight;
        if (map->arc_head[middle] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool has_step(const pb_map *map, pb_site from, unsigned direction, pb_weight weight) {
    return (pb_grid_moves(map, from) >> direction & 1) &&
           pb_grid_step_weight(map, from, direction) == weight;
}

static bool has_reverse(const pb_map *map, const pb_move_cursor *move) {
    if (map->directions && move->number < pb_grid_move_count(map)) {
        if (has_step(map, move->to, pb_opposite(move->number), move->weight))
            return true;
    } else if (map->directions) {
        for (unsigned direction = 0; direction < pb_grid_move_count(map); direction++)
            if (move->to + pb_direction_offset(direction, map->layout.width) == move->from &&
                has_step(map, move->to, direction, move->weight))
                return true;
    }
    return has_arc(map, move->to, move->from, move->weight);
}

bool pb_site_is_symmetric(const pb_map *map, pb_site site) {
    for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
        if (!has_reverse(map, &move))
            return false;
    return true;
}

bool pb_map_is_symmetric(const pb_map *map) {
    for (pb_site site = 0; site < map->layout.sites; site++)
        if (!pb_site_is_symmetric(map, site))
            return false;
    return true;
}
