/* Adds a world's floors, walls and exits to a drawing. */
#include "draw/drawing_mark.h"

static pb_status add_shapes(pb_drawing *drawing, pb_shape_kind kind, const pb_world_shape *shapes,
                            size_t count, pb_error *error) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < count; i++)
        status = pb_drawing_add(drawing, kind, shapes[i].corners, shapes[i].corner_count, error);
    return status;
}

pb_status pb_drawing_add_world(pb_drawing *drawing, const pb_world *world, pb_error *error) {
    pb_drawing_mark mark = pb_mark_drawing(drawing);
    const pb_world_plan *plan = pb_world_get_plan(world);
    const pb_point outside[] = {
        plan->low, {plan->high.x, plan->low.y, 0}, plan->high, {plan->low.x, plan->high.y, 0}};
    pb_status status =
        pb_drawing_add(drawing, PB_SHAPE_FLOOR, outside, plan->outside_walkable ? 4 : 0, error);
    if (status == PB_OK)
        status = add_shapes(drawing, plan->outside_walkable ? PB_SHAPE_ROOM : PB_SHAPE_FLOOR,
                            plan->areas, plan->area_count, error);
    if (status == PB_OK)
        status = add_shapes(drawing, PB_SHAPE_SOLID, plan->obstacles, plan->obstacle_count, error);
    for (size_t i = 0; status == PB_OK && i < pb_world_wall_count(world); i++) {
        pb_world_wall wall = pb_world_wall_at(world, i);
        status = pb_drawing_add(drawing, PB_SHAPE_WALL, (pb_point[]){wall.from, wall.to}, 2, error);
    }
    for (size_t i = 0; status == PB_OK && i < plan->exit_count; i++) {
        const pb_point ends[] = {plan->exits[i].from, plan->exits[i].to};
        status = pb_drawing_add(drawing, PB_SHAPE_EXIT, ends, 2, error);
    }
    return pb_drawing_settle(drawing, &mark, status);
}
