/* Gathers shapes and exits into a world's plan. */
#include "world/draft.h"

#include <string.h>

#include "base/error.h"

static void add(pb_world_draft *draft, pb_list *list, const void *item, size_t size) {
    void *added = pb_list_extend(list, 1, size);
    if (added)
        memcpy(added, item, size);
    else
        draft->failed = true;
}

void pb_draft_corner(pb_world_draft *draft, pb_draft_kind kind, pb_xy corner) {
    pb_point point = pb_xy_point(corner);
    add(draft, &draft->corners[kind], &point, sizeof point);
}

void pb_draft_shape(pb_world_draft *draft, pb_draft_kind kind, const char *name) {
    pb_world_shape shape = {NULL, draft->corners[kind].count - draft->shaped[kind], name};
    draft->shaped[kind] = draft->corners[kind].count;
    add(draft, &draft->shapes[kind], &shape, sizeof shape);
}

void pb_draft_box(pb_world_draft *draft, pb_draft_kind kind, pb_xy_box box) {
    pb_draft_corner(draft, kind, box.low);
    pb_draft_corner(draft, kind, (pb_xy){box.high.x, box.low.y});
    pb_draft_corner(draft, kind, box.high);
    pb_draft_corner(draft, kind, (pb_xy){box.low.x, box.high.y});
    pb_draft_shape(draft, kind, NULL);
}

void pb_draft_exit(pb_world_draft *draft, pb_xy from, pb_xy to, const char *name) {
    pb_world_exit exit = {pb_xy_point(from), pb_xy_point(to), name};
    add(draft, &draft->exits, &exit, sizeof exit);
}

static const pb_world_shape *attach_corners(pb_world_draft *draft, pb_draft_kind kind) {
    pb_world_shape *shapes = draft->shapes[kind].items;
    const pb_point *next = draft->corners[kind].items;
    for (size_t i = 0; next && i < draft->shapes[kind].count; next += shapes[i++].corner_count)
        shapes[i].corners = next;
    return shapes;
}

pb_status pb_draft_finish(pb_world_draft *draft, pb_status status, pb_world **world,
                          pb_error *error) {
    if (status == PB_OK && draft->failed)
        status = pb_fail_memory(error);
    if (status == PB_OK) {
        pb_world_plan plan = {.size = sizeof plan,
                              .low = pb_xy_point(draft->bounds.low),
                              .high = pb_xy_point(draft->bounds.high),
                              .outside_walkable = !draft->outside_solid,
                              .areas = attach_corners(draft, PB_DRAFT_AREA),
                              .area_count = draft->shapes[PB_DRAFT_AREA].count,
                              .exits = draft->exits.items,
                              .exit_count = draft->exits.count,
                              .obstacles = attach_corners(draft, PB_DRAFT_OBSTACLE),
                              .obstacle_count = draft->shapes[PB_DRAFT_OBSTACLE].count};
        status = pb_world_create(&plan, world, error);
    }
    for (size_t kind = 0; kind < 2; kind++) {
        free(draft->corners[kind].items);
        free(draft->shapes[kind].items);
    }
    free(draft->exits.items);
    return status;
}
