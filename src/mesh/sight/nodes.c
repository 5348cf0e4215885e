/* Chooses the nodes of a visibility graph. */
#include "mesh/sight/graph.h"

/* A path bends wherever it crosses into another area cost, so borders get evenly spaced nodes. */
enum { SPACINGS_ACROSS = 64, MOST_NODES_PER_EDGE = 64 };

static bool add_node(pb_sight_graph *graph, pb_mesh_place place, pb_side fan) {
    if (graph->nodes.count >= PB_MAX_MESH_CORNERS)
        return false;
    uint8_t *node = pb_list_extend(&graph->nodes, 1, PB_NODE_BYTES);
    pb_side *its_fan = pb_list_extend(&graph->fans, 1, sizeof *its_fan);
    graph->sight.nodes = graph->nodes.items;
    if (!node || !its_fan)
        return false;
    pb_put_double(node, place.point.x);
    pb_put_double(node + 8, place.point.y);
    pb_put_double(node + 16, place.point.z);
    pb_put64(node + 24, place.triangle);
    *its_fan = fan;
    graph->sight.node_count++;
    return true;
}

static bool make_room(pb_sight_graph *graph, uint32_t links, bool area_costs) {
    graph->sight.link_costs = graph->link_costs = calloc((size_t)links + 1, 8);
    if (area_costs)
        graph->sight.area_costs = graph->area_costs =
            calloc((size_t)graph->view->triangle_count + 1, 8);
    return graph->link_costs && (!area_costs || graph->area_costs);
}

/* A link that costs no less than walking straight is never taken, so that a path's two points tell
 * whether it took one. */
static bool add_link(pb_sight_graph *graph, const pb_mesh_place ends[2], double cost) {
    if (cost < INFINITY && (pb_space_distance_squared(ends[0].point, ends[1].point) == 0 ||
                            pb_straight_cost(graph->view, &graph->sight, ends[0], ends[1]) <= cost))
        cost = INFINITY;
    pb_put_double(graph->link_costs + (size_t)graph->sight.link_count++ * 8, cost);
    return add_node(graph, ends[0], PB_WALL) && add_node(graph, ends[1], PB_WALL);
}

bool pb_sight_graph_from_mesh(pb_sight_graph *graph, const pb_mesh *mesh) {
    const pb_mesh_view *view = graph->view;
    bool made = make_room(graph, mesh->info.links, mesh->costs != NULL);
    for (uint32_t at = 0; made && mesh->costs && at < view->triangle_count; at++)
        pb_put_double(graph->area_costs + (size_t)at * 8,
                      mesh->costs[pb_triangle_item(view, at, PB_TRIANGLE_FACE)]);
    for (uint32_t i = 0; made && i < mesh->info.links; i++) {
        const pb_mesh_link *link = &mesh->links[i];
        pb_mesh_place ends[2];
        pb_outcome outcome = pb_mesh_view_ends(view, &(pb_mesh_floor){0}, link->from, link->to,
                                               pb_mesh_seam_width(mesh), ends);
        made = add_link(graph, ends,
                        outcome == PB_FOUND || outcome == PB_NO_PATH ? link->cost : INFINITY);
    }
    return made;
}

bool pb_sight_graph_from_table(pb_sight_graph *graph, const pb_mesh_sight *sight) {
    const pb_mesh_view *view = graph->view;
    bool made = make_room(graph, sight->link_count, sight->area_costs != NULL);
    if (made && sight->area_costs)
        memcpy(graph->area_costs, sight->area_costs, (size_t)view->triangle_count * 8);
    for (uint32_t i = 0; made && i < sight->link_count; i++) {
        const pb_mesh_place ends[2] = {pb_node_place(view, sight, 2 * i),
                                       pb_node_place(view, sight, 2 * i + 1)};
        made = add_link(graph, ends, pb_link_cost(sight, i));
    }
    return made;
}

/* Whether the fan that starts at a wall turns through more than a straight angle. */
static bool juts_out(const pb_mesh_view *view, pb_side first) {
    pb_point apex = pb_side_plan(view, first), wall = pb_side_plan(view, pb_next_side(first));
    for (pb_fan fan = pb_fan_start(view, first); pb_fan_next(&fan);)
        if (pb_plan_turn(apex, wall, pb_side_plan(view, pb_previous_side(fan.corner))) < 0)
            return true;
    return false;
}

static bool add_vertex(pb_sight_graph *graph, pb_side corner) {
    const pb_mesh_view *view = graph->view;
    pb_side first = PB_WALL;
    bool on_border = false;
    for (pb_fan fan = pb_fan_start(view, corner); pb_fan_next(&fan);) {
        on_border |=
            pb_area_cost(&graph->sight, fan.corner / 4) != pb_area_cost(&graph->sight, corner / 4);
        first = pb_side_across(view, fan.corner) == PB_WALL ? fan.corner : first;
    }
    if (!on_border && (first == PB_WALL || !juts_out(view, first)))
        return true;
    return add_node(graph, (pb_mesh_place){pb_side_point(view, corner), corner / 4},
                    on_border ? PB_WALL : first);
}

/* About the side of a triangle, but finer on a mesh of few. */
static double border_spacing(const pb_mesh_view *view) {
    double area = 0;
    for (pb_side side = 0; side < 4 * view->triangle_count; side += 4)
        area += pb_plan_turn(pb_side_plan(view, side), pb_side_plan(view, side + 1),
                             pb_side_plan(view, side + 2));
    return sqrt(area / 2 / fmax(view->triangle_count, SPACINGS_ACROSS * SPACINGS_ACROSS));
}

static bool add_border(pb_sight_graph *graph, pb_side side, double spacing) {
    const pb_mesh_view *view = graph->view;
    pb_side across = pb_side_across(view, side);
    if (across == PB_WALL || across < side ||
        pb_area_cost(&graph->sight, side / 4) == pb_area_cost(&graph->sight, across / 4))
        return true;
    pb_point from = pb_side_point(view, side), to = pb_side_point(view, pb_next_side(side));
    double parts =
        fmin(ceil(sqrt(pb_plan_distance_squared(from, to)) / spacing), MOST_NODES_PER_EDGE);
    for (unsigned part = 1; part < parts; part++)
        if (!add_node(graph, (pb_mesh_place){pb_point_between(from, to, part / parts), side / 4},
                      PB_WALL))
            return false;
    return true;
}

bool pb_sight_add_nodes(pb_sight_graph *graph) {
    const pb_mesh_view *view = graph->view;
    double spacing = border_spacing(view);
    bool *done = calloc((size_t)view->vertex_count + 1, sizeof *done), made = done;
    for (uint32_t triangle = 0; made && triangle < view->triangle_count; triangle++)
        for (pb_side side = 4 * triangle; made && side < 4 * triangle + 3; side++) {
            uint32_t vertex = pb_side_vertex(view, side);
            made = (done[vertex] || add_vertex(graph, side)) && add_border(graph, side, spacing);
            done[vertex] = true;
        }
    free(done);
    return made;
}
