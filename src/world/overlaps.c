/* Finds shapes that cross themselves, and areas that overlap. */
#include "base/error.h"
#include "world/world.h"

pb_status pb_world_fail_overlap(const pb_world_plan *plan, uint32_t first, uint32_t second,
                                pb_xy near, pb_error *error) {
    uint32_t low = first < second ? first : second, high = first < second ? second : first;
    pb_world_label label = pb_world_label_of("area", high, plan->areas[high].name);
    if (low == high)
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: its sides cross at %.10g,%.10g", label.text,
                       near.x, near.y);
    return pb_fail(error, PB_ERR_ARGUMENT, "%s: it overlaps %s at %.10g,%.10g", label.text,
                   pb_world_label_of("area", low, plan->areas[low].name).text, near.x, near.y);
}

static bool must_not_cross(const pb_world_edge *a, const pb_world_edge *b) {
    if (a->kind == PB_EDGE_OBSTACLE || b->kind == PB_EDGE_OBSTACLE)
        return a->kind == b->kind && a->left == b->left;
    return a->kind != PB_EDGE_BOUND && b->kind != PB_EDGE_BOUND;
}

/* Sides that follow each other share one end. Any other contact is a fault. */
static bool obstacle_sides_touch(const pb_world_edge *a, const pb_world_edge *b) {
    return pb_xy_equal(a->a, b->a) ||
           (!pb_xy_equal(a->a, b->b) && pb_xy_gap2(b->a, b->b, a->a) == 0);
}

static pb_status check_crossings(const pb_world *world, uint32_t index, pb_error *error) {
    const pb_world_edge *edge = &world->edges[index];
    pb_box_walk walk = pb_walk_segment(&world->tree, edge->a, edge->b, PB_WORLD_TOLERANCE);
    for (uint32_t i; pb_walk_next(&walk, &i);) {
        const pb_world_edge *other = &world->edges[i];
        if (i == index || !must_not_cross(edge, other))
            continue;
        pb_xy at = edge->a;
        if (pb_xy_crosses(edge->a, edge->b, other->a, other->b)) {
            double before = pb_xy_side(other->a, other->b, edge->a);
            double after = pb_xy_side(other->a, other->b, edge->b);
            at = pb_xy_mix(edge->a, edge->b, before / (before - after));
        } else if (edge->kind != PB_EDGE_OBSTACLE || !obstacle_sides_touch(edge, other)) {
            continue;
        }
        if (edge->kind != PB_EDGE_OBSTACLE)
            return pb_world_fail_overlap(&world->plan, edge->left, other->left, at, error);
        const char *name = world->plan.obstacles[edge->left].name;
        return pb_fail(error, PB_ERR_ARGUMENT, "%s: its sides meet at %.10g,%.10g",
                       pb_world_label_of("obstacle", edge->left, name).text, at.x, at.y);
    }
    return PB_OK;
}

static pb_status check_nesting(const pb_world *world, const pb_world_edge *edge, pb_error *error) {
    if (edge->kind != PB_EDGE_WALL && edge->kind != PB_EDGE_EXIT)
        return PB_OK;
    pb_xy middle = pb_xy_mix(edge->a, edge->b, 0.5);
    pb_box_walk walk = pb_walk_box(&world->shape_tree, (pb_xy_box){middle, middle});
    for (uint32_t i; pb_walk_next(&walk, &i);)
        if (i < world->plan.area_count && i != edge->left && i != edge->right &&
            pb_shape_holds(&world->plan.areas[i], middle))
            return pb_world_fail_overlap(&world->plan, edge->left, i, middle, error);
    return PB_OK;
}

pb_status pb_world_check_overlaps(const pb_world *world, pb_error *error) {
    pb_status status = PB_OK;
    for (uint32_t i = 0; status == PB_OK && i < world->edge_count; i++) {
        status = check_crossings(world, i, error);
        if (status == PB_OK)
            status = check_nesting(world, &world->edges[i], error);
    }
    return status;
}
