/* Finds the nodes that a place sees, and writes the path through a row of nodes. */
#include "runtime/mesh/sight.h"

#include "runtime/mesh/ray.h"

void pb_sightings_start(pb_sightings *list, const pb_mesh_view *view, const pb_mesh_sight *sight,
                        pb_mesh_place place) {
    const uint8_t *first = sight->first_wedge + (size_t)place.triangle * 4;
    uint32_t end = pb_get32(first + 4);
    list->view = view;
    list->sight = sight;
    list->place = place;
    list->next = pb_get32(first);
    list->end = end <= sight->wedge_count && sight->node_count ? end : 0;
}

bool pb_sightings_next(pb_sightings *list) {
    const pb_mesh_view view = *list->view;
    const pb_mesh_sight sight = *list->sight;
    pb_point point = list->place.point;
    double slack = 2 * pb_mesh_tolerance(&view);
    uint32_t count = 0, next = list->next;
    /* Without a branch on what is seen, which no predictor could guess. */
    for (; next < list->end && count < PB_SIGHTINGS; next++) {
        const uint8_t *wedge = sight.wedges + (size_t)next * PB_WEDGE_BYTES;
        uint32_t seen = pb_get32(wedge) / 4 < sight.node_count ? pb_get32(wedge) : 0;
        list->seen[count] = seen;
        count += pb_wedge_holds(&view, pb_node_plan(&sight, seen / 4), pb_get32(wedge + 4),
                                pb_get32(wedge + 8), point, slack);
    }
    list->next = next;
    list->count = count;
    return count > 0;
}

/* The cost of a unit of length from a to b, in a triangle. Along an edge, the cheaper side's. */
static double step_rate(const pb_mesh_view *view, const pb_mesh_sight *sight, uint32_t triangle,
                        pb_point a, pb_point b) {
    double rate = pb_area_cost(sight, triangle);
    for (pb_side side = 4 * triangle; sight->area_costs && side < 4 * triangle + 3; side++) {
        pb_side across = pb_side_across(view, side);
        if (!pb_is_side(view, across) || !(pb_area_cost(sight, across / 4) < rate))
            continue;
        pb_point from = pb_side_plan(view, side), to = pb_side_plan(view, pb_next_side(side));
        double slack = 8 * pb_mesh_tolerance(view);
        if (!pb_plan_veers(from, to, a, 1, slack) && !pb_plan_veers(from, to, b, 1, slack))
            rate = pb_area_cost(sight, across / 4);
    }
    return rate;
}

/* Runs a ray, and returns its cost: on the surface if there is a line to write to, and otherwise as
 * seen from above. */
static double follow_ray(pb_ray *ray, const pb_mesh_sight *sight, pb_polyline *line) {
    double cost = 0, near = 4 * pb_mesh_tolerance(ray->view);
    pb_point last = ray->from;
    for (bool more = true; more;) {
        more = pb_ray_step(ray);
        pb_point point = pb_ray_point(ray);
        double plan = pb_plan_distance_squared(last, point);
        if (more &&
            (plan <= near * near || pb_plan_distance_squared(point, ray->to.point) <= near * near))
            continue;
        cost += step_rate(ray->view, sight, ray->triangle, last, point) *
                pb_root(line ? pb_space_distance_squared(last, point) : plan);
        if (line)
            pb_polyline_add(line, point);
        last = point;
    }
    return cost;
}

/* A new ray that takes the fork on which `done` ended. */
static pb_ray ray_again(const pb_ray *done, pb_mesh_place from) {
    pb_ray ray = pb_ray_start(done->view, from, done->to);
    ray.other_fork = done->other_fork;
    return ray;
}

double pb_straight_cost(const pb_mesh_view *view, const pb_mesh_sight *sight, pb_mesh_place from,
                        pb_mesh_place to) {
    pb_ray ray = pb_ray_start(view, from, to);
    if (!pb_ray_arrives(&ray))
        return INFINITY;
    if (!sight->area_costs)
        return pb_root(ray.end);
    ray = ray_again(&ray, from);
    return follow_ray(&ray, sight, NULL);
}

pb_node_path pb_node_path_start(const pb_mesh_view *view, const pb_mesh_sight *sight,
                                pb_mesh_place from, pb_point *points, size_t capacity) {
    return (pb_node_path){view, sight,      pb_polyline_start(view, from.point, points, capacity),
                          from, UINT32_MAX, 0};
}

static void walk_straight(pb_node_path *path, pb_mesh_place to) {
    const pb_mesh_view *view = path->view;
    if (view->low.z == view->high.z && !path->sight->area_costs) {
        pb_polyline_add(&path->line, to.point);
        path->cost += pb_root(pb_space_distance_squared(path->at.point, to.point));
        return;
    }
    pb_ray ray = pb_ray_start(view, path->at, to);
    pb_polyline before = path->line;
    double cost = follow_ray(&ray, path->sight, &path->line);
    if (ray.event == PB_RAY_BLOCKED && ray.forked) {
        pb_polyline_rewind(&path->line, &before);
        ray.other_fork = true;
        ray = ray_again(&ray, path->at);
        cost = follow_ray(&ray, path->sight, &path->line);
    }
    path->cost += cost;
}

void pb_node_path_add(pb_node_path *path, uint32_t node) {
    const pb_mesh_sight *sight = path->sight;
    pb_mesh_place to = pb_node_place(path->view, sight, node);
    uint32_t link = node / 2;
    if (link < sight->link_count && node % 2 && path->node == node - 1 &&
        pb_link_cost(sight, link) < INFINITY) {
        path->line.pinned = true;
        pb_polyline_add(&path->line, to.point);
        path->line.pinned = true;
        path->cost += pb_link_cost(sight, link);
    } else {
        walk_straight(path, to);
    }
    path->at = to;
    path->node = node;
}

pb_answer pb_node_path_end(pb_node_path *path, pb_mesh_place to) {
    walk_straight(path, to);
    return (pb_answer){path->cost, path->line.answer.length, PB_FOUND};
}

uint32_t pb_sight_link_between(const pb_mesh_view *view, const pb_mesh_sight *sight, pb_point from,
                               pb_point to) {
    uint32_t cheapest = PB_NO_LINK;
    double least = INFINITY;
    from = pb_to_plan(view->up, from);
    to = pb_to_plan(view->up, to);
    for (uint32_t link = 0; link < sight->link_count; link++)
        if (pb_space_distance_squared(pb_node_place(view, sight, 2 * link).point, from) == 0 &&
            pb_space_distance_squared(pb_node_place(view, sight, 2 * link + 1).point, to) == 0 &&
            pb_link_cost(sight, link) < least)
            least = pb_link_cost(sight, cheapest = link);
    return cheapest;
}
