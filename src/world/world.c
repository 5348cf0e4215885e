/* Checks and copies a world's plan, and answers questions about points in it. */
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "base/span.h"

pb_world_label pb_world_label_of(const char *kind, size_t index, const char *name) {
    pb_world_label label;
    if (name)
        snprintf(label.text, sizeof label.text, "%s %zu (%s)", kind, index,
                 pb_quoted((pb_span){name, strlen(name)}).text);
    else
        snprintf(label.text, sizeof label.text, "%s %zu", kind, index);
    return label;
}

double pb_shape_turning(const pb_world_shape *shape) {
    const pb_point *corners = shape->corners;
    double sum = 0;
    for (size_t i = 2; i < shape->corner_count; i++)
        sum += pb_xy_side(pb_xy_of(corners[0]), pb_xy_of(corners[i - 1]), pb_xy_of(corners[i]));
    return sum;
}

pb_xy_box pb_shape_box(const pb_world_shape *shape) {
    pb_xy_box box = {pb_xy_of(shape->corners[0]), pb_xy_of(shape->corners[0])};
    for (size_t i = 1; i < shape->corner_count; i++) {
        pb_xy corner = pb_xy_of(shape->corners[i]);
        box = pb_xy_box_join(box, (pb_xy_box){corner, corner});
    }
    return box;
}

bool pb_shape_holds(const pb_world_shape *shape, pb_xy point) {
    int winding = 0;
    for (size_t i = 0, last = shape->corner_count - 1; i < shape->corner_count; last = i++)
        winding +=
            pb_xy_winding(pb_xy_of(shape->corners[last]), pb_xy_of(shape->corners[i]), point);
    return winding != 0;
}

void pb_world_plan_default(pb_world_plan *plan, size_t size) {
    pb_world_plan defaults = {.size = sizeof defaults, .outside_walkable = true};
    pb_fill_defaults(plan, size, &defaults);
}

static pb_status check_point(pb_point point, const pb_xy_box *bounds, pb_error *error) {
    if (!(fabs(point.x) <= PB_WORLD_MAX_COORDINATE && fabs(point.y) <= PB_WORLD_MAX_COORDINATE))
        return pb_fail(error, PB_ERR_ARGUMENT, "%.10g,%.10g is not within %.0f of 0,0", point.x,
                       point.y, PB_WORLD_MAX_COORDINATE);
    if (bounds && !pb_xy_box_holds(bounds, pb_xy_of(point)))
        return pb_fail(error, PB_ERR_ARGUMENT, "%.10g,%.10g is beyond the world's bounds", point.x,
                       point.y);
    return PB_OK;
}

static pb_status check_shapes(const char *kind, const pb_world_shape *shapes, size_t count,
                              const pb_xy_box *bounds, pb_error *error) {
    for (size_t i = 0; i < count; i++) {
        const pb_world_shape *shape = &shapes[i];
        pb_status status = PB_OK;
        if (shape->corner_count < 3 || !shape->corners)
            status = pb_fail(error, PB_ERR_ARGUMENT, "it has %zu corners, and needs 3 or more",
                             shape->corners ? shape->corner_count : 0);
        for (size_t c = 0; status == PB_OK && c < shape->corner_count; c++)
            status = check_point(shape->corners[c], bounds, error);
        if (status == PB_OK && pb_shape_turning(shape) == 0)
            status = pb_fail(error, PB_ERR_ARGUMENT, "its corners are in line, or its sides cross");
        if (status != PB_OK) {
            pb_prefix_error(error, "%s", pb_world_label_of(kind, i, shape->name).text);
            return status;
        }
    }
    return PB_OK;
}

static pb_status check_plan(const pb_world_plan *plan, const pb_xy_box *bounds, pb_error *error) {
    if (check_point(plan->low, NULL, error) != PB_OK ||
        check_point(plan->high, NULL, error) != PB_OK) {
        pb_prefix_error(error, "the bounds");
        return PB_ERR_ARGUMENT;
    }
    if (plan->low.x >= plan->high.x || plan->low.y >= plan->high.y)
        return pb_fail(error, PB_ERR_ARGUMENT, "the bounds, %.10g,%.10g to %.10g,%.10g, are empty",
                       plan->low.x, plan->low.y, plan->high.x, plan->high.y);
    for (size_t i = 0; i < plan->exit_count; i++) {
        const pb_world_exit *exit = &plan->exits[i];
        if (check_point(exit->from, NULL, error) != PB_OK ||
            check_point(exit->to, NULL, error) != PB_OK) {
            pb_prefix_error(error, "%s", pb_world_label_of("exit", i, exit->name).text);
            return PB_ERR_ARGUMENT;
        }
    }
    pb_status status = check_shapes("area", plan->areas, plan->area_count, bounds, error);
    if (status != PB_OK)
        return status;
    return check_shapes("obstacle", plan->obstacles, plan->obstacle_count, NULL, error);
}

/* The room that a plan's copy needs. */
typedef struct plan_size {
    uint64_t corners;
    size_t name_bytes;
} plan_size;

static void measure(const pb_world_shape *shapes, size_t count, plan_size *size) {
    for (size_t i = 0; i < count; i++) {
        size_t corners = shapes[i].corner_count;
        size->corners += corners > PB_WORLD_MAX_CORNERS ? PB_WORLD_MAX_CORNERS + 1 : corners;
        size->name_bytes += shapes[i].name ? strlen(shapes[i].name) + 1 : 0;
    }
}

static void *append(char **end, const void *bytes, size_t size) {
    char *copy = *end;
    *end += size;
    return size ? memcpy(copy, bytes, size) : copy;
}

static const char *append_name(char **end, const char *name) {
    return name ? append(end, name, strlen(name) + 1) : NULL;
}

static void append_contents(pb_world_shape *shapes, size_t count, char **corners, char **names) {
    for (pb_world_shape *shape = shapes; shape < shapes + count; shape++) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it misses their copy
        shape->corners = append(corners, shape->corners, shape->corner_count * sizeof(pb_point));
        shape->name = append_name(names, shape->name);
    }
}

static pb_status copy_plan(pb_world *world, plan_size size, pb_error *error) {
    pb_world_plan *plan = &world->plan;
    size_t area_bytes = plan->area_count * sizeof *plan->areas;
    size_t obstacle_bytes = plan->obstacle_count * sizeof *plan->obstacles;
    size_t exit_bytes = plan->exit_count * sizeof *plan->exits;
    size_t fixed =
        area_bytes + obstacle_bytes + exit_bytes + (size_t)size.corners * sizeof(pb_point);
    char *end = world->storage = malloc(fixed + size.name_bytes + 1);
    if (!end)
        return pb_fail_memory(error);
    char *names = end + fixed;
    pb_world_shape *areas = append(&end, plan->areas, area_bytes);
    pb_world_shape *obstacles = append(&end, plan->obstacles, obstacle_bytes);
    pb_world_exit *exits = append(&end, plan->exits, exit_bytes);
    append_contents(areas, plan->area_count, &end, &names);
    append_contents(obstacles, plan->obstacle_count, &end, &names);
    for (size_t i = 0; i < plan->exit_count; i++)
        exits[i].name = append_name(&names, exits[i].name);
    plan->areas = areas;
    plan->obstacles = obstacles;
    plan->exits = exits;
    return PB_OK;
}

static pb_xy_box welded_box(const void *items, size_t i) {
    const pb_world_plan *plan = items;
    pb_xy_box box = pb_shape_box(i < plan->area_count ? &plan->areas[i]
                                                      : &plan->obstacles[i - plan->area_count]);
    return pb_xy_box_around(box.low, box.high, PB_WORLD_MOST_SHIFT);
}

static pb_status fill_world(pb_world *world, pb_error *error) {
    const pb_world_plan *plan = &world->plan;
    if ((plan->area_count && !plan->areas) || (plan->exit_count && !plan->exits) ||
        (plan->obstacle_count && !plan->obstacles))
        return pb_fail(error, PB_ERR_ARGUMENT, "the plan counts items in a list that is NULL");
    plan_size size = {0};
    measure(plan->areas, plan->area_count, &size);
    measure(plan->obstacles, plan->obstacle_count, &size);
    if (size.corners + 2 * (uint64_t)plan->exit_count > PB_WORLD_MAX_CORNERS)
        return pb_fail(error, PB_ERR_LIMIT, "the world is past the limit of %u corners",
                       (unsigned)PB_WORLD_MAX_CORNERS);
    for (size_t i = 0; i < plan->exit_count; i++)
        size.name_bytes += plan->exits[i].name ? strlen(plan->exits[i].name) + 1 : 0;
    world->bounds = (pb_xy_box){pb_xy_of(plan->low), pb_xy_of(plan->high)};
    pb_status status = check_plan(plan, &world->bounds, error);
    if (status == PB_OK)
        status = copy_plan(world, size, error);
    if (status == PB_OK)
        status = pb_world_join_edges(world, error);
    size_t shapes = plan->area_count + plan->obstacle_count;
    if (status == PB_OK && !pb_box_tree_build(&world->shape_tree, plan, shapes, welded_box))
        status = pb_fail_memory(error);
    if (status == PB_OK)
        status = pb_world_check_overlaps(world, error);
    return status;
}

pb_status pb_world_create(const pb_world_plan *plan, pb_world **world, pb_error *error) {
    if (world)
        *world = NULL;
    if (!plan || !world)
        return pb_fail(error, PB_ERR_ARGUMENT, "the plan and world must not be NULL");
    pb_world *made = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    pb_world_plan_default(&made->plan, sizeof made->plan);
    pb_copy_sized(&made->plan, plan);
    pb_status status = fill_world(made, error);
    if (status == PB_OK)
        *world = made;
    else
        pb_world_destroy(made);
    return status;
}

void pb_world_destroy(pb_world *world) {
    if (!world)
        return;
    free(world->storage);
    free(world->edges);
    free(world->tree.nodes);
    free(world->shape_tree.nodes);
    free(world);
}

const pb_world_plan *pb_world_get_plan(const pb_world *world) {
    return &world->plan;
}

size_t pb_world_wall_count(const pb_world *world) {
    return world->wall_count;
}

pb_world_wall pb_world_wall_at(const pb_world *world, size_t index) {
    return (pb_world_wall){pb_xy_point(world->edges[index].a), pb_xy_point(world->edges[index].b)};
}

/* Asks the edges, which welding may have moved off the plan's corners. The ray starts at `from_x`.
 */
static bool encloses(const pb_world *world, bool obstacle, uint32_t shape, double from_x,
                     pb_xy point) {
    int winding = 0;
    pb_box_walk walk = pb_walk_box(&world->tree, (pb_xy_box){{from_x, point.y}, point});
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *edge = &world->edges[i];
        if ((edge->kind == PB_EDGE_OBSTACLE) == obstacle)
            winding += ((edge->left == shape) - (edge->right == shape)) *
                       pb_xy_winding(edge->a, edge->b, point);
    }
    return winding != 0;
}

bool pb_world_locate(const pb_world *world, pb_xy point, uint32_t *area) {
    uint32_t areas = (uint32_t)world->plan.area_count;
    bool solid = !pb_xy_box_holds(&world->bounds, point);
    *area = PB_WORLD_OUTSIDE;
    pb_box_walk walk = pb_walk_box(&world->shape_tree, (pb_xy_box){point, point});
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        double from_x = pb_walk_found(&walk)->low.x;
        if (i >= areas)
            solid = solid || encloses(world, true, i - areas, from_x, point);
        else if (*area == PB_WORLD_OUTSIDE && encloses(world, false, i, from_x, point))
            *area = i;
    }
    return !solid && (*area != PB_WORLD_OUTSIDE || world->plan.outside_walkable);
}

bool pb_world_find_wall(const pb_world *world, pb_xy a, pb_xy b, double reach, uint32_t *wall) {
    const pb_world_edge *edges = world->edges;
    pb_box_walk walk = pb_walk_segment(&world->tree, a, b, reach);
    if (*wall < world->wall_count) {
        pb_xy_box box = pb_xy_box_around(edges[*wall].a, edges[*wall].b, 0);
        if (pb_walk_meets(&walk, &box) && pb_xy_within(a, b, edges[*wall].a, edges[*wall].b, reach))
            return true;
    }
    for (uint32_t i; pb_walk_next(&walk, &i);)
        if (i < world->wall_count && pb_xy_within(a, b, edges[i].a, edges[i].b, reach)) {
            *wall = i;
            return true;
        }
    return false;
}

bool pb_world_is_clear(const pb_world *world, pb_xy a, pb_xy b, double reach) {
    return !pb_world_find_wall(world, a, b, reach, &(uint32_t){UINT32_MAX});
}

uint32_t pb_world_area_at(const pb_world *world, pb_point point) {
    uint32_t area;
    pb_world_locate(world, pb_xy_of(point), &area);
    return area;
}

bool pb_world_is_walkable(const pb_world *world, pb_point point, double radius) {
    uint32_t area;
    pb_xy at = pb_xy_of(point);
    return pb_world_locate(world, at, &area) &&
           (radius <= 0 || pb_world_is_clear(world, at, at, radius));
}
