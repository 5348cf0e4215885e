/* Makes a map with headings from a plain grid. */
#include "map/layers/headings.h"

#include <string.h>

#include "base/shared.h"
#include "map/builder.h"
#include "map/layers/layers.h"
#include "map/origin.h"

/* The direction of the step that goes towards this eighth of the compass. On hexes it depends on
 * whether the cell's row or column is a shifted one. */
static unsigned direction_of(pb_moves moves, unsigned eighth, uint32_t x, uint32_t y) {
    unsigned direction = eighth / 2 + eighth % 2 * PB_SOUTH_EAST;
    if (moves == PB_MOVES_8 || !pb_is_diagonal(direction))
        return direction;
    bool by_rows = moves <= PB_MOVES_HEX_EVEN_R;
    bool shifted =
        ((by_rows ? y : x) & 1) == (moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q);
    bool east = pb_direction_x(direction) > 0, south = pb_direction_y(direction) > 0;
    if (by_rows)
        return east == shifted ? direction : south ? PB_SOUTH : PB_NORTH;
    return south == shifted ? direction : east ? PB_EAST : PB_WEST;
}

static void keep_forward_steps(pb_map *map) {
    const pb_layout *layout = &map->layout;
    uint8_t *steps = map->directions;
    for (unsigned left = layout->compass; left; left &= left - 1) {
        for (uint32_t y = 0; y < layout->height / layout->layers; y++) {
            uint8_t forward[2];
            for (uint32_t x = 0; x < 2; x++)
                forward[x] =
                    (uint8_t)(1u << direction_of(map->rules.moves, pb_lowest_bit(left), x, y));
            for (uint32_t x = 0; x < layout->width; x++)
                *steps++ &= forward[x % 2];
        }
    }
}

/* A copy of the plane's array in each layer. NULL for none, or if there is no memory. */
static void *repeat(const pb_map *plane, const pb_layout *layout, const void *items,
                    size_t item_size, bool *whole) {
    char *tall = items ? pb_map_array(layout->sites, item_size) : NULL;
    for (size_t layer = 0; tall && layer < layout->layers; layer++)
        memcpy(tall + layer * pb_layer_stride(layout) * item_size, items,
               plane->layout.sites * item_size);
    *whole &= tall || !items;
    return tall;
}

static bool repeat_cells(const pb_map *plane, pb_map *map) {
    const pb_layout *layout = &map->layout;
    map->terrains =
        pb_map_copy_array(plane->terrains, plane->terrain_count + (size_t)1, sizeof(pb_terrain));
    bool whole = map->terrains != NULL;
    map->directions = repeat(plane, layout, plane->directions, 1, &whole);
    map->terrain8 = repeat(plane, layout, plane->terrain8, 1, &whole);
    map->terrain32 = repeat(plane, layout, plane->terrain32, sizeof(uint32_t), &whole);
    map->symbols = repeat(plane, layout, plane->symbols, 1, &whole);
    map->water = repeat(plane, layout, plane->water, 1, &whole);
    return whole;
}

static void add_arc(pb_map_builder *builder, pb_site head, double cost) {
    builder->map->arc_head[builder->map->arc_count] = head;
    builder->arc_costs[builder->map->arc_count++] = cost;
}

/* By rising head: the turns into earlier layers, the links, which keep the heading, and the rest.
 */
static void add_arcs_from(pb_map_builder *builder, const pb_map *plane, uint32_t stride,
                          uint32_t layer, pb_site cell) {
    const uint32_t last = builder->map->layout.layers - 1u;
    const uint32_t turns[2] = {layer == 0      ? 1
                               : layer == last ? 0
                                               : layer - 1,
                               layer == 0      ? last
                               : layer == last ? last - 1
                                               : layer + 1};
    unsigned turn = 0;
    for (; turn < 2 && turns[turn] < layer; turn++)
        add_arc(builder, turns[turn] * stride + cell, builder->map->turn_cost);
    if (plane->first_arc)
        for (uint32_t arc = plane->first_arc[cell]; arc < plane->first_arc[cell + 1]; arc++)
            add_arc(builder, layer * stride + plane->arc_head[arc], plane->origin->arc_costs[arc]);
    for (; turn < 2; turn++)
        add_arc(builder, turns[turn] * stride + cell, builder->map->turn_cost);
}

static pb_status add_arcs(pb_map_builder *builder, const pb_map *plane) {
    pb_map *map = builder->map;
    size_t turns = 2 * (size_t)map->nodes, links = (size_t)plane->arc_count * map->layout.layers;
    pb_status status = pb_check_arc_counts(turns, links, builder->error);
    if (status != PB_OK || !turns)
        return status;
    if (!pb_builder_reserve_arcs(builder, turns + links))
        return pb_fail_memory(builder->error);
    const uint32_t stride = pb_layer_stride(&map->layout);
    for (uint32_t layer = 0, site = 0; layer < map->layout.layers; layer++) {
        for (pb_site cell = 0; cell < stride; cell++, site++) {
            if (pb_site_is_open(map, site))
                add_arcs_from(builder, plane, stride, layer, cell);
            map->first_arc[site + 1] = map->arc_count;
        }
    }
    return PB_OK;
}

static pb_status stack_headings(pb_map_builder *builder, const pb_map *plane) {
    pb_map *map = builder->map;
    uint8_t compass = pb_compass_of(plane->rules.moves);
    /* Each layer starts on an even row, so that its hexes are shifted as the plane's are. */
    pb_status status = pb_stack_layers(&map->layout, pb_count_bits(compass),
                                       plane->layout.height % 2 ? 1 : 2, builder->error);
    if (status != PB_OK)
        return status;
    map->layout.compass = compass;
    map->nodes = plane->nodes * map->layout.layers;
    /* It can't be edited, so its origin serves only to count the unused links. */
    map->origin = pb_origin_create(
        &(pb_map_options){.links = plane->origin->links, .link_count = plane->origin->link_count},
        plane->rules.agent_size);
    if (!map->origin || !repeat_cells(plane, map) || !map->directions)
        return pb_fail_memory(builder->error);
    map->origin->inferred = true;
    keep_forward_steps(map);
    status = add_arcs(builder, plane);
    if (status == PB_OK)
        status = pb_builder_scale(builder);
    map->symmetric = status == PB_OK && pb_map_is_symmetric(map);
    return status;
}

static pb_status check_plane(const pb_map *plane, double turn_cost, pb_error *error) {
    if (!isfinite(turn_cost) || turn_cost < 0)
        return pb_fail(error, PB_ERR_ARGUMENT, "`turn_cost` must be finite and 0 or more, not %g",
                       turn_cost);
    if (plane->layout.kind != PB_MAP_GRID)
        return pb_fail(error, PB_ERR_ARGUMENT, "`turn_cost` applies to grids, not graphs");
    if (plane->measures)
        return pb_fail(error, PB_ERR_ARGUMENT, "`turn_cost` can't be used: %s",
                       pb_measures_refusal(plane));
    return pb_refuse_layers(&plane->layout, "`turn_cost`", error);
}

/* The layers share one list of terrains, where a cost surface has none. */
static bool list_terrains(pb_map *plane) {
    if (!plane->surface)
        return true;
    free(plane->terrains);
    plane->terrains = NULL;
    return pb_number_terrains(plane, plane->surface->costs);
}

pb_status pb_add_headings(pb_map **map, bool headings, double turn_cost, pb_error *error) {
    if (!headings && turn_cost == 0)
        return PB_OK;
    pb_map *plane = *map;
    pb_map_builder builder = {.map = calloc(1, sizeof(pb_map)), .error = error};
    pb_status status = check_plane(plane, turn_cost, error);
    if (status == PB_OK && (!builder.map || !list_terrains(plane))) {
        status = pb_fail_memory(error);
    } else if (status == PB_OK) {
        *builder.map = (pb_map){.layout = plane->layout,
                                .rules = plane->rules,
                                .turn_cost = turn_cost + 0.0,
                                .terrain_count = plane->terrain_count};
        pb_retain(builder.map->crs = plane->crs);
        status = stack_headings(&builder, plane);
    }
    *map = pb_builder_release(&builder, status);
    pb_map_destroy(plane);
    return status;
}

pb_weight pb_turn_weight(const pb_map *map) {
    const uint32_t stride = pb_layer_stride(&map->layout);
    for (pb_site site = 0; map->first_arc && site < stride; site++)
        for (uint32_t arc = map->first_arc[site]; arc < map->first_arc[site + 1]; arc++)
            if (map->arc_head[arc] % stride == site)
                return map->arc_weight[arc];
    return 0;
}
