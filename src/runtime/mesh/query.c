/* The queries on a mesh's table. */
#include "runtime/mesh/table.h"

pb_outcome pb_mesh_table_locate(const pb_mesh_table *table, pb_point point, double snap,
                                pb_mesh_place *place) {
    const pb_mesh_view *view = &pb_baked_mesh_of(table)->view;
    pb_outcome outcome =
        pb_mesh_view_locate(view, &pb_baked_mesh_of(table)->floor, point, snap, place);
    place->point = pb_from_plan(view->up, place->point);
    return outcome;
}

bool pb_mesh_table_triangle(const pb_mesh_table *table, uint32_t index,
                            pb_mesh_triangle *triangle) {
    const pb_mesh_view *view = &pb_baked_mesh_of(table)->view;
    if (index >= view->triangle_count)
        return false;
    for (unsigned k = 0; k < 3; k++) {
        pb_side across = pb_side_across(view, 4 * index + k);
        triangle->corners[k] = pb_from_plan(view->up, pb_side_point(view, 4 * index + k));
        triangle->neighbours[k] = pb_is_side(view, across) ? across / 4 : PB_NO_FACE;
    }
    triangle->face = pb_triangle_item(view, index, PB_TRIANGLE_FACE);
    triangle->component = pb_triangle_item(view, index, PB_TRIANGLE_COMPONENT);
    return true;
}

static pb_outcome triangle_reach(const pb_mesh_view *view, uint32_t from, uint32_t to) {
    if (from >= view->triangle_count || to >= view->triangle_count)
        return PB_OUT_OF_BOUNDS;
    return pb_triangles_connect(view, from, to) ? PB_FOUND : PB_NO_PATH;
}

pb_outcome pb_mesh_table_move(const pb_mesh_table *table, uint32_t from, uint32_t to,
                              unsigned *edge) {
    const pb_baked_mesh *baked = pb_baked_mesh_of(table);
    pb_outcome outcome = triangle_reach(&baked->view, from, to);
    *edge = PB_ARRIVED;
    if (outcome != PB_FOUND || from == to)
        return outcome;
    *edge = pb_mesh_move(&baked->view, &baked->moves, from, to);
    return *edge == PB_ARRIVED ? PB_BAD_TABLE : PB_FOUND;
}

pb_answer pb_mesh_table_corridor(const pb_mesh_table *table, uint32_t from, uint32_t to,
                                 uint32_t *triangles, size_t capacity) {
    const pb_baked_mesh *baked = pb_baked_mesh_of(table);
    pb_outcome outcome = triangle_reach(&baked->view, from, to);
    if (outcome != PB_FOUND)
        return (pb_answer){INFINITY, 0, outcome};
    pb_corridor corridor = {
        &baked->view, {.triangle = from}, {.triangle = to}, &baked->moves, NULL};
    for (pb_portal portal = pb_first_portal(&corridor); portal.side != PB_BROKEN;
         portal = pb_next_portal(&corridor, portal)) {
        if (portal.index < capacity)
            triangles[portal.index] = pb_is_open(portal) ? portal.side / 4 : to;
        if (portal.side == PB_AT_GOAL)
            return (pb_answer){(double)portal.index, portal.index + 1, PB_FOUND};
    }
    return (pb_answer){INFINITY, 0, PB_BAD_TABLE};
}

pb_answer pb_baked_mesh_path(const pb_baked_mesh *baked, const pb_mesh_place ends[2], bool taut,
                             pb_point *points, size_t capacity) {
    if (!baked->sight.link_count &&
        !pb_triangles_connect(&baked->view, ends[0].triangle, ends[1].triangle))
        return (pb_answer){INFINITY, 0, PB_NO_PATH};
    if (taut && baked->moves.coding == PB_MESH_CODING_LABELS)
        return pb_labels_path(&baked->view, &baked->sight, &baked->moves.labels, ends, points,
                              capacity);
    pb_corridor corridor = {&baked->view, ends[0], ends[1], &baked->moves, NULL};
    return pb_corridor_path(&corridor, taut, points, capacity);
}

pb_answer pb_mesh_table_path(const pb_mesh_table *table, pb_point from, pb_point to, double snap,
                             pb_point *points, size_t capacity) {
    const pb_baked_mesh *baked = pb_baked_mesh_of(table);
    pb_mesh_place ends[2];
    pb_outcome outcome = pb_mesh_view_ends(&baked->view, &baked->floor, from, to, snap, ends);
    if (outcome != PB_FOUND && outcome != PB_NO_PATH)
        return (pb_answer){INFINITY, 0, outcome};
    return pb_baked_mesh_path(baked, ends, true, points, capacity);
}

uint32_t pb_mesh_table_link_between(const pb_mesh_table *table, pb_point from, pb_point to) {
    const pb_baked_mesh *baked = pb_baked_mesh_of(table);
    return pb_sight_link_between(&baked->view, &baked->sight, from, to);
}
