/* Gathers shapes and exits into a world's plan. */
#include "world/builder.h"

#include <string.h>

#include "base/error.h"

static void add(pb_world_builder *builder, pb_list *list, const void *item, size_t size) {
    void *added = pb_list_extend(list, 1, size);
    if (added)
        memcpy(added, item, size);
    else
        builder->failed = true;
}

void pb_world_add_corner(pb_world_builder *builder, pb_world_part kind, pb_xy corner) {
    pb_point point = pb_xy_point(corner);
    add(builder, &builder->corners[kind], &point, sizeof point);
}

void pb_world_add_shape(pb_world_builder *builder, pb_world_part kind, const char *name) {
    pb_world_shape shape = {NULL, builder->corners[kind].count - builder->shaped[kind], name};
    builder->shaped[kind] = builder->corners[kind].count;
    add(builder, &builder->shapes[kind], &shape, sizeof shape);
}

void pb_world_add_box(pb_world_builder *builder, pb_world_part kind, pb_xy_box box) {
    pb_world_add_corner(builder, kind, box.low);
    pb_world_add_corner(builder, kind, (pb_xy){box.high.x, box.low.y});
    pb_world_add_corner(builder, kind, box.high);
    pb_world_add_corner(builder, kind, (pb_xy){box.low.x, box.high.y});
    pb_world_add_shape(builder, kind, NULL);
}

void pb_world_add_exit(pb_world_builder *builder, pb_xy from, pb_xy to, const char *name) {
    pb_world_exit exit = {pb_xy_point(from), pb_xy_point(to), name};
    add(builder, &builder->exits, &exit, sizeof exit);
}

static const pb_world_shape *attach_corners(pb_world_builder *builder, pb_world_part kind) {
    pb_world_shape *shapes = builder->shapes[kind].items;
    const pb_point *next = builder->corners[kind].items;
    for (size_t i = 0; next && i < builder->shapes[kind].count; next += shapes[i++].corner_count)
        shapes[i].corners = next;
    return shapes;
}

pb_status pb_world_builder_finish(pb_world_builder *builder, pb_status status, pb_world **world,
                                  pb_error *error) {
    if (status == PB_OK && builder->failed)
        status = pb_fail_memory(error);
    if (status == PB_OK) {
        pb_world_plan plan = {.size = sizeof plan,
                              .low = pb_xy_point(builder->bounds.low),
                              .high = pb_xy_point(builder->bounds.high),
                              .outside_walkable = !builder->outside_solid,
                              .areas = attach_corners(builder, PB_PART_AREA),
                              .area_count = builder->shapes[PB_PART_AREA].count,
                              .exits = builder->exits.items,
                              .exit_count = builder->exits.count,
                              .obstacles = attach_corners(builder, PB_PART_OBSTACLE),
                              .obstacle_count = builder->shapes[PB_PART_OBSTACLE].count};
        status = pb_world_create(&plan, world, error);
    }
    for (size_t kind = 0; kind < 2; kind++) {
        free(builder->corners[kind].items);
        free(builder->shapes[kind].items);
    }
    free(builder->exits.items);
    return status;
}
