/* Checks what a map is made from, and takes it through the stages of its making. */
#include "map/make.h"

#include <inttypes.h>
#include <string.h>

#include "base/sized.h"
#include "map/builder.h"
#include "map/layers/headings.h"
#include "map/node_ids.h"
#include "map/origin.h"
#include "map/surface/surface.h"

void pb_map_options_default(pb_map_options *options, size_t size) {
    pb_map_options defaults = {.size = sizeof defaults, .rules = pb_default_rules()};
    pb_fill_defaults(options, size, &defaults);
}

/* The name of the first rule that is not the default, or NULL. */
static const char *changed_rule(const pb_map_options *options, const pb_rules *rules) {
    pb_rules defaults = pb_default_rules();
    if (options->elevation || options->cell_size != 0 || options->max_slope != 0 ||
        options->slope_cost)
        return "elevation";
    if (options->row_lengths)
        return "rows' length";
    if (options->rules.moves != defaults.moves)
        return "set of moves";
    if (rules->corners != defaults.corners)
        return "corner rule";
    if (rules->step_cost != defaults.step_cost)
        return "step cost";
    if (rules->agent_size != defaults.agent_size)
        return "agent size";
    if (!pb_cells_are_square(rules))
        return "cells' aspect";
    return rules->diagonal != defaults.diagonal ? "diagonal's length" : NULL;
}

/* Takes the options and starts an empty map. */
static pb_status begin(pb_map_builder *builder, const pb_map_options *given, pb_map **result) {
    pb_map_options *options = &builder->options;
    if (!result)
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "the pointer for the new map is NULL");
    if (given && given->size < sizeof given->size)
        return pb_fail(builder->error, PB_ERR_ARGUMENT,
                       "the options have no size; fill them with pb_map_options_default first");
    pb_map_options_default(options, sizeof *options);
    pb_copy_sized(options, given);
    if (options->link_count && !options->links)
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "the links are NULL");
    if (options->forbidden_count && !options->forbidden)
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "the forbidden moves are NULL");
    pb_rules rules = options->rules;
    rules.moves = rules.moves == PB_MOVES_16 ? PB_MOVES_8 : rules.moves;
    pb_status status = pb_settle_rules(&rules, builder->error);
    if (status != PB_OK)
        return status;

    pb_map *map = calloc(1, sizeof *map);
    if (!map)
        return pb_fail_memory(builder->error);
    map->rules = rules;
    builder->map = map;
    return PB_OK;
}

bool pb_builder_is_plainly_symmetric(const pb_map_builder *builder) {
    const pb_map *map = builder->map;
    return map->layout.kind == PB_MAP_GRID && !map->arc_count &&
           !builder->options.forbidden_count &&
           !(map->measures && map->measures->heights &&
             map->measures->slope_cost == PB_SLOPE_TOBLER) &&
           (map->terrain_count <= 1 || map->rules.step_cost != PB_STEP_ENTER);
}

pb_map *pb_builder_release(pb_map_builder *builder, pb_status status) {
    if (status == PB_OK) {
        builder->map->origin->arc_costs = builder->arc_costs;
        return builder->map;
    }
    pb_map_destroy(builder->map);
    free(builder->arc_costs);
    return NULL;
}

/* Weighs the map and hands it over, or releases it if `status` is a failure. */
static pb_status finish(pb_map_builder *builder, pb_status status, pb_map **result,
                        pb_map_fault *fault) {
    if (status == PB_OK)
        status = pb_builder_scale(builder);
    if (status == PB_OK)
        builder->map->symmetric =
            pb_builder_is_plainly_symmetric(builder) || pb_map_is_symmetric(builder->map);
    pb_map *map = pb_builder_release(builder, status);
    if (status == PB_OK)
        status = pb_add_headings(&map, builder->options.headings, builder->options.turn_cost,
                                 builder->error);
    if (result)
        *result = map;
    if (fault)
        *fault = builder->fault;
    return status;
}

pb_status pb_builder_cells(pb_map_builder *builder, const pb_cells *cells) {
    pb_map *map = builder->map;
    pb_status status = pb_builder_measures(builder);
    if (status == PB_OK)
        status = pb_builder_terrain(builder, cells);
    if (status == PB_OK)
        status = pb_builder_directions(builder);
    if (status != PB_OK || !map->surface)
        return status;
    map->surface->is_two_way = !builder->options.forbidden_count;
    return !map->measures || pb_measure_moves(map) ? PB_OK : pb_fail_memory(builder->error);
}

static pb_status fill_grid(pb_map_builder *builder, const pb_layout *shape, const pb_cells *cells) {
    pb_status status = pb_grid_layout(shape->width, shape->height, &builder->map->rules,
                                      &builder->map->layout, builder->error);
    if (status != PB_OK)
        return status;
    builder->map->layout.layers = shape->layers;
    builder->map->layout.layer_gap = shape->layer_gap;
    if (builder->options.ids || builder->options.names)
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "`ids` and `names` are for graphs");
    if (!cells->costs && !(cells->symbols && cells->legend))
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "the cells or their legend are NULL");
    status = pb_builder_cells(builder, cells);
    if (status == PB_OK)
        status = pb_builder_origin(builder, cells);
    return status == PB_OK ? pb_builder_links(builder, cells) : status;
}

static pb_status copy_coordinates(pb_map_builder *builder) {
    pb_map *map = builder->map;
    const double *given = builder->options.coordinates;
    size_t count = 2 * (size_t)map->nodes;
    if (!given)
        return PB_OK;
    map->coordinates = pb_map_array(count, sizeof *given);
    if (!map->coordinates)
        return pb_fail_memory(builder->error);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(given[i]))
            return pb_fail(builder->error, PB_ERR_ARGUMENT,
                           "node %s has a coordinate that is not finite",
                           pb_label_node(&map->layout, (pb_site)(i / 2)).text);
        map->coordinates[i] = given[i];
    }
    return PB_OK;
}

static pb_status take_ids(pb_map_builder *builder) {
    const pb_map_options *options = &builder->options;
    pb_map *map = builder->map;
    if (!!options->ids + !!options->names + !!options->first_node > 1)
        return pb_fail(builder->error, PB_ERR_ARGUMENT,
                       "give only one of `ids`, `names` and `first_node`");
    pb_status status = PB_OK;
    if (options->ids || options->names)
        status =
            pb_make_node_ids(map->nodes, options->ids, options->names, &map->ids, builder->error);
    map->layout.ids = map->ids ? map->ids->bytes : NULL;
    return status;
}

static pb_status fill_graph(pb_map_builder *builder, uint32_t nodes, const pb_arc *arcs,
                            size_t count) {
    pb_map *map = builder->map;
    const char *rule = changed_rule(&builder->options, &map->rules);
    if (rule)
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "the %s applies to grids, not graphs",
                       rule);
    if (nodes > PB_MAX_SITES)
        return pb_fail(builder->error, PB_ERR_LIMIT,
                       "a graph of %" PRIu32 " nodes is past the limit of %" PRIu32, nodes,
                       PB_MAX_SITES);
    if (count && !arcs)
        return pb_fail(builder->error, PB_ERR_ARGUMENT, "the arcs are NULL");
    map->layout = (pb_layout){
        .kind = PB_MAP_GRAPH, .sites = nodes, .first_node = builder->options.first_node};
    map->nodes = nodes;
    pb_status status = take_ids(builder);
    if (status == PB_OK)
        status = copy_coordinates(builder);
    if (status == PB_OK)
        status = pb_builder_origin(builder, NULL);
    return status == PB_OK ? pb_builder_arcs(builder, arcs, count) : status;
}

static pb_status keep_symbols(pb_map_builder *builder, const uint8_t *symbols) {
    pb_map *map = builder->map;
    map->symbols = pb_map_array(map->layout.sites, 1);
    if (!map->symbols)
        return pb_fail_memory(builder->error);
    memcpy(map->symbols, symbols, map->layout.sites);
    return PB_OK;
}

static pb_status make_grid(const pb_layout *shape, pb_cells *cells, const pb_map_options *options,
                           pb_map **map, pb_map_fault *fault, pb_error *error) {
    pb_map_builder builder = {.error = error};
    pb_status status = begin(&builder, options, map);
    cells->heights = builder.options.elevation;
    if (status == PB_OK)
        status = fill_grid(&builder, shape, cells);
    if (status == PB_OK && cells->symbols)
        status = keep_symbols(&builder, cells->symbols);
    return finish(&builder, status, map, fault);
}

pb_status pb_make_from_costs(const pb_layout *shape, const double *costs,
                             const pb_map_options *options, pb_map **map, pb_map_fault *fault,
                             pb_error *error) {
    pb_cells cells = {.costs = costs};
    return make_grid(shape, &cells, options, map, fault, error);
}

pb_status pb_make_from_symbols(const pb_layout *shape, const uint8_t *symbols,
                               const double legend[256], const pb_map_options *options,
                               pb_map **map, pb_map_fault *fault, pb_error *error) {
    pb_cells cells = {.symbols = symbols, .legend = legend};
    return make_grid(shape, &cells, options, map, fault, error);
}

pb_status pb_make_from_arcs(uint32_t nodes, const pb_arc *arcs, size_t arc_count,
                            pb_shared_bytes *ids, const pb_map_options *options, pb_map **map,
                            pb_map_fault *fault, pb_error *error) {
    pb_map_builder builder = {.error = error};
    pb_status status = begin(&builder, options, map);
    if (status == PB_OK) {
        pb_retain(builder.map->ids = ids);
        status = fill_graph(&builder, nodes, arcs, arc_count);
    }
    return finish(&builder, status, map, fault);
}

pb_status pb_name_fault(pb_status status, const pb_map_fault *fault, pb_error *error) {
    if (fault->kind != PB_FAULT_OTHER)
        pb_prefix_error(error, "%s %zu", fault->kind == PB_FAULT_LINK ? "link" : "forbidden move",
                        fault->index);
    return status;
}

pb_status pb_map_from_costs(uint32_t width, uint32_t height, const double *costs,
                            const pb_map_options *options, pb_map **map, pb_error *error) {
    pb_map_fault fault;
    pb_layout shape = {.width = width, .height = height};
    pb_status status = pb_make_from_costs(&shape, costs, options, map, &fault, error);
    return pb_name_fault(status, &fault, error);
}

pb_status pb_map_from_symbols(uint32_t width, uint32_t height, const uint8_t *symbols,
                              const double legend[256], const pb_map_options *options, pb_map **map,
                              pb_error *error) {
    pb_map_fault fault;
    pb_layout shape = {.width = width, .height = height};
    pb_status status = pb_make_from_symbols(&shape, symbols, legend, options, map, &fault, error);
    return pb_name_fault(status, &fault, error);
}

pb_status pb_map_from_arcs(uint32_t nodes, const pb_arc *arcs, size_t arc_count,
                           const pb_map_options *options, pb_map **map, pb_error *error) {
    pb_map_fault fault;
    pb_status status = pb_make_from_arcs(nodes, arcs, arc_count, NULL, options, map, &fault, error);
    return pb_name_fault(status, &fault, error);
}
