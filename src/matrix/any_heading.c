/* Gives each place of any heading a node of its own, so that every method of matrix takes it. */
#include "matrix/any_heading.h"

#include "base/headings.h"
#include "flood/headings/axes.h"
#include "map/builder.h"

#define DISSECTED_STATE 3000.0 /* nanoseconds, as in plan.c */

typedef struct graph_maker {
    const pb_map *map;
    pb_map *graph;
    pb_site *node_of; /* by site: a state's node; past the sites, a cell's node as a target */
} graph_maker;

static bool lists_any_heading(const pb_layout *layout, pb_site_list list) {
    for (size_t i = 0; i < list.count; i++)
        if (list.sites[i] >= layout->sites)
            return true;
    return false;
}

bool pb_matrix_needs_graph(const pb_map *map, const pb_matrix_job *job, pb_matrix_method *method) {
    if (!map->layout.compass)
        return false;
    double floods = (double)pb_matrix_least(job->sources.count, job->targets.count);
    if (*method == PB_MATRIX_AUTO && floods * pb_heading_flood_rate(map) < DISSECTED_STATE)
        *method = PB_MATRIX_FLOODS;
    return *method != PB_MATRIX_FLOODS && (lists_any_heading(&map->layout, job->sources) ||
                                           lists_any_heading(&map->layout, job->targets));
}

static void add_arc(pb_map *graph, pb_site head, pb_weight weight) {
    graph->arc_head[graph->arc_count] = head;
    graph->arc_weight[graph->arc_count++] = weight;
}

/* Nodes are finished in their order. Unlike a map's, their arcs are in none. */
static void finish_node(const graph_maker *maker, pb_site node, pb_site site) {
    pb_map *graph = maker->graph;
    const pb_layout *layout = &maker->map->layout;
    graph->first_arc[node + 1] = graph->arc_count;
    graph->coordinates[2 * (size_t)node] = pb_site_x(layout, site);
    graph->coordinates[2 * (size_t)node + 1] =
        pb_site_y(layout, site) % (layout->height / layout->layers);
}

static void add_state(const graph_maker *maker, pb_site site) {
    const pb_map *map = maker->map;
    pb_map *graph = maker->graph;
    for (pb_move_cursor move = pb_moves_from(map, site); pb_next_move(map, &move);)
        add_arc(graph, maker->node_of[move.to], move.weight);
    pb_site target = maker->node_of[map->layout.sites + pb_site_cell(&map->layout, site)];
    if (target)
        add_arc(graph, target, 0);
    finish_node(maker, maker->node_of[site], site);
}

/* Numbers the nodes of a list's places, from the graph's count on. */
static void number_places(const graph_maker *maker, pb_site_list list, bool are_targets,
                          pb_site *nodes) {
    const pb_map *map = maker->map;
    for (size_t i = 0; i < list.count; i++) {
        pb_site site = list.sites[i];
        bool open = pb_map_is_open(map, site), is_state = open && site < map->layout.sites;
        if (open && are_targets && !is_state && !maker->node_of[site])
            maker->node_of[site] = maker->graph->nodes++;
        nodes[i] = is_state || (open && are_targets) ? maker->node_of[site] : maker->graph->nodes++;
    }
}

static void add_places(const graph_maker *maker, pb_site_list list, const pb_site *nodes,
                       bool are_sources, pb_site *next) {
    const pb_layout *layout = &maker->map->layout;
    for (size_t i = 0; i < list.count; i++) {
        const pb_site site = list.sites[i];
        if (nodes[i] != *next)
            continue;
        if (are_sources && pb_map_is_open(maker->map, site))
            for (pb_site state = pb_first_state(layout, site); state != PB_NO_SITE;
                 state = pb_next_state(layout, site, state))
                add_arc(maker->graph, maker->node_of[state], 0);
        finish_node(maker, (*next)++, site);
    }
}

pb_status pb_graph_of_headings(const pb_map *map, pb_site_list *sources, pb_site_list *targets,
                               pb_map **graph, pb_site **nodes, pb_error *error) {
    const size_t places = sources->count + targets->count, most = map->nodes + places;
    const uint64_t arcs =
        map->arc_count + 2 * (uint64_t)map->nodes + sources->count * (uint64_t)map->layout.layers;
    if (most > PB_MAX_SITES || arcs >= UINT32_MAX / 2)
        return pb_fail(error, PB_ERR_LIMIT, "the map and its places have too many headings");
    pb_map *made = *graph = calloc(1, sizeof *made);
    *nodes =
        pb_map_array(places + map->layout.sites + pb_layer_stride(&map->layout), sizeof **nodes);
    if (!made || !*nodes)
        return pb_fail_memory(error);
    *made = (pb_map){.rules = pb_default_rules(),
                     .scale = map->scale,
                     .first_arc = pb_map_array(most + 1, sizeof(uint32_t)),
                     .arc_head = pb_map_array((size_t)arcs, sizeof(pb_site)),
                     .arc_weight = pb_map_array((size_t)arcs, sizeof(pb_weight)),
                     .coordinates = pb_map_array(2 * most, sizeof(double))};
    if (!made->first_arc || !made->arc_head || !made->arc_weight || !made->coordinates)
        return pb_fail_memory(error);
    pb_site *source_nodes = *nodes, *target_nodes = source_nodes + sources->count;
    const graph_maker maker = {map, made, *nodes + places};
    for (pb_site site = 0; site < map->layout.sites; site++)
        if (pb_site_is_open(map, site))
            maker.node_of[site] = made->nodes++;
    pb_site next = made->nodes;
    number_places(&maker, *sources, false, source_nodes);
    number_places(&maker, *targets, true, target_nodes);
    made->layout = (pb_layout){.kind = PB_MAP_GRAPH, .sites = made->nodes};
    for (pb_site site = 0; site < map->layout.sites; site++)
        if (pb_site_is_open(map, site))
            add_state(&maker, site);
    add_places(&maker, *sources, source_nodes, true, &next);
    add_places(&maker, *targets, target_nodes, false, &next);
    sources->sites = source_nodes;
    targets->sites = target_nodes;
    return PB_OK;
}
