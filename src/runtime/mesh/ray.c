/* Follows a straight line through a mesh. */
#include "runtime/mesh/ray.h"

pb_ray pb_ray_start(const pb_mesh_view *view, pb_mesh_place from, pb_mesh_place to) {
    double end = pb_plan_distance_squared(from.point, to.point);
    double slack = 4 * pb_mesh_tolerance(view) * pb_root(end);
    return (pb_ray){.view = view,
                    .from = from.point,
                    .to = to,
                    .triangle = from.triangle,
                    .side = PB_WALL,
                    .event = PB_RAY_CROSSED,
                    .slack = slack,
                    .progress = -slack,
                    .end = end};
}

static double ray_progress(const pb_ray *ray, pb_point point) {
    return (point.x - ray->from.x) * (ray->to.point.x - ray->from.x) +
           (point.y - ray->from.y) * (ray->to.point.y - ray->from.y);
}

/* How the line leaves a triangle: through a vertex that lies ahead on it, or else across a side. */
static pb_ray_event find_exit(const pb_ray *ray, uint32_t triangle, pb_side *exit) {
    double left[3];
    for (unsigned k = 0; k < 3; k++)
        left[k] = pb_plan_turn(ray->from, ray->to.point, pb_side_plan(ray->view, 4 * triangle + k));
    pb_ray_event event = PB_RAY_BLOCKED;
    double nearest = INFINITY;
    for (unsigned k = 0; k < 3; k++) {
        if (fabs(left[k]) <= ray->slack) {
            double progress = ray_progress(ray, pb_side_plan(ray->view, 4 * triangle + k));
            if (progress > ray->progress && progress < nearest) {
                nearest = progress;
                event = PB_RAY_PASSED;
                *exit = 4 * triangle + k;
            }
        } else if (event == PB_RAY_BLOCKED && left[k] < 0 && left[(k + 1) % 3] > ray->slack) {
            event = PB_RAY_CROSSED;
            *exit = 4 * triangle + k;
        }
    }
    return event;
}

/* Finds the triangle around the latest vertex in which the line goes on. */
static pb_ray_event leave_vertex(pb_ray *ray, pb_side *exit) {
    pb_ray_event event = PB_RAY_BLOCKED;
    for (pb_fan fan = pb_fan_start(ray->view, ray->side); pb_fan_next(&fan);) {
        pb_side side;
        pb_ray_event found = find_exit(ray, fan.corner / 4, &side);
        if (found == PB_RAY_BLOCKED ||
            (found == PB_RAY_CROSSED && side != pb_next_side(fan.corner)))
            continue;
        ray->forked |= event != PB_RAY_BLOCKED;
        if (event == PB_RAY_BLOCKED || ray->other_fork) {
            event = found;
            *exit = side;
        }
    }
    return event;
}

/* The goal lies in the ray's triangle as seen from above, but may be on another floor, or behind a
 * wall without thickness. */
static pb_ray_event meet_goal(const pb_ray *ray) {
    const pb_mesh_view *view = ray->view;
    uint32_t goal = ray->to.triangle;
    if (goal == PB_NO_FACE)
        return PB_RAY_ARRIVED;
    double near = 8 * pb_mesh_tolerance(view);
    for (pb_side side = 4 * ray->triangle; side < 4 * ray->triangle + 3; side++) {
        if (pb_side_across(view, side) / 4 == goal)
            return PB_RAY_ARRIVED;
        if (pb_plan_distance_squared(pb_side_plan(view, side), ray->to.point) > near * near)
            continue;
        for (unsigned k = 0; k < 3; k++)
            if (pb_side_vertex(view, 4 * goal + k) == pb_side_vertex(view, side))
                return PB_RAY_ARRIVED;
    }
    return PB_RAY_BLOCKED;
}

static pb_ray_event next_event(pb_ray *ray) {
    const pb_mesh_view *view = ray->view;
    pb_side exit = PB_WALL;
    pb_ray_event event;
    if (ray->event == PB_RAY_PASSED) {
        if ((event = leave_vertex(ray, &exit)) != PB_RAY_BLOCKED)
            ray->triangle = exit / 4;
    } else {
        if (ray->side != PB_WALL)
            ray->triangle = pb_side_across(view, ray->side) / 4;
        event = find_exit(ray, ray->triangle, &exit);
    }
    ray->side = exit;
    if (ray->triangle == ray->to.triangle && event != PB_RAY_PASSED)
        return PB_RAY_ARRIVED;
    if (event == PB_RAY_BLOCKED)
        return ray->end <= ray->slack ? meet_goal(ray) : event;
    pb_point right = pb_side_plan(view, exit);
    if (event == PB_RAY_PASSED) {
        ray->progress = ray_progress(ray, right);
        if (ray->progress < ray->end - ray->slack)
            return event;
        return ray->triangle == ray->to.triangle ? PB_RAY_ARRIVED : meet_goal(ray);
    }
    if (!pb_plan_veers(right, pb_side_plan(view, pb_next_side(exit)), ray->to.point, -1,
                       2 * pb_mesh_tolerance(view)))
        return meet_goal(ray);
    return pb_is_side(view, pb_side_across(view, exit)) ? event : PB_RAY_BLOCKED;
}

bool pb_ray_step(pb_ray *ray) {
    /* Only damage makes a line longer than the mesh. */
    ray->event = ray->steps++ / 3 > ray->view->triangle_count ? PB_RAY_BLOCKED : next_event(ray);
    return ray->event < PB_RAY_ARRIVED;
}

pb_point pb_ray_point(const pb_ray *ray) {
    if (ray->event >= PB_RAY_ARRIVED)
        return ray->to.point;
    pb_point right = pb_side_point(ray->view, ray->side);
    if (ray->event == PB_RAY_PASSED)
        return right;
    return pb_plan_crossing(ray->from, ray->to.point, right,
                            pb_side_point(ray->view, pb_next_side(ray->side)));
}

bool pb_ray_arrives(pb_ray *ray) {
    pb_ray start = *ray;
    while (pb_ray_step(ray))
        continue;
    if (ray->event == PB_RAY_BLOCKED && ray->forked) {
        *ray = start;
        ray->other_fork = true;
        while (pb_ray_step(ray))
            continue;
    }
    return ray->event == PB_RAY_ARRIVED;
}
