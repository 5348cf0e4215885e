/* Adds the faces and links of a mesh, or of its table, to a drawing. */
#include "draw/drawing_mark.h"
#include "runtime/mesh/table.h"

static pb_status add_face(pb_drawing *drawing, uint32_t face, double cost, const pb_point *corners,
                          const uint32_t *neighbours, uint32_t count, pb_error *error) {
    pb_status status =
        pb_drawing_add(drawing, cost > 1 ? PB_SHAPE_ROOM : PB_SHAPE_FLOOR, corners, count, error);
    for (uint32_t k = 0; status == PB_OK && k < count; k++) {
        const pb_point edge[2] = {corners[k], corners[(k + 1) % count]};
        if (neighbours[k] > face)
            status =
                pb_drawing_add(drawing, neighbours[k] == PB_NO_FACE ? PB_SHAPE_WALL : PB_SHAPE_SEAM,
                               edge, 2, error);
    }
    return status;
}

static pb_status add_link(pb_drawing *drawing, pb_mesh_link link, pb_error *error) {
    const pb_point ends[2] = {link.from, link.to};
    return link.cost < INFINITY ? pb_drawing_add(drawing, PB_SHAPE_EXIT, ends, 2, error) : PB_OK;
}

pb_status pb_drawing_add_mesh(pb_drawing *drawing, const pb_mesh *mesh, pb_error *error) {
    pb_drawing_mark mark = pb_mark_drawing(drawing);
    pb_point corners[PB_MAX_FACE_CORNERS];
    pb_status status = PB_OK;
    const double *costs = pb_mesh_face_costs(mesh);
    pb_face face;
    for (uint32_t at = 0; status == PB_OK && (face = pb_mesh_face(mesh, at)).corner_count; at++) {
        for (uint32_t k = 0; k < face.corner_count; k++)
            corners[k] = pb_mesh_vertices(mesh)[face.vertices[k]];
        status = add_face(drawing, at, costs ? costs[at] : 1, corners, face.neighbours,
                          face.corner_count, error);
    }
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    for (uint32_t i = 0; status == PB_OK && i < info.links; i++)
        status = add_link(drawing, pb_mesh_links(mesh)[i], error);
    return pb_drawing_settle(drawing, &mark, status);
}

pb_status pb_drawing_add_mesh_table(pb_drawing *drawing, const pb_mesh_table *table,
                                    pb_error *error) {
    pb_drawing_mark mark = pb_mark_drawing(drawing);
    pb_status status = PB_OK;
    const pb_mesh_view *view = &pb_baked_mesh_of(table)->view;
    const pb_mesh_sight *sight = &pb_baked_mesh_of(table)->sight;
    pb_mesh_triangle triangle;
    for (uint32_t at = 0; status == PB_OK && pb_mesh_table_triangle(table, at, &triangle); at++)
        status = add_face(drawing, at, pb_area_cost(sight, at), triangle.corners,
                          triangle.neighbours, 3, error);
    for (uint32_t i = 0; status == PB_OK && i < sight->link_count; i++) {
        pb_mesh_link link = {pb_from_plan(view->up, pb_node_place(view, sight, 2 * i).point),
                             pb_from_plan(view->up, pb_node_place(view, sight, 2 * i + 1).point),
                             pb_link_cost(sight, i)};
        status = add_link(drawing, link, error);
    }
    return pb_drawing_settle(drawing, &mark, status);
}
