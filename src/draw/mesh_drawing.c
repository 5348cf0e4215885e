/* Adds the faces of a mesh, or of its table, to a drawing. */
#include "draw/drawing_mark.h"

static pb_status add_face(pb_drawing *drawing, uint32_t face, const pb_point *corners,
                          const uint32_t *neighbours, uint32_t count, pb_error *error) {
    pb_status status = pb_drawing_add(drawing, PB_SHAPE_FLOOR, corners, count, error);
    for (uint32_t k = 0; status == PB_OK && k < count; k++) {
        const pb_point edge[2] = {corners[k], corners[(k + 1) % count]};
        if (neighbours[k] > face)
            status =
                pb_drawing_add(drawing, neighbours[k] == PB_NO_FACE ? PB_SHAPE_WALL : PB_SHAPE_SEAM,
                               edge, 2, error);
    }
    return status;
}

pb_status pb_drawing_add_mesh(pb_drawing *drawing, const pb_mesh *mesh, pb_error *error) {
    pb_drawing_mark mark = pb_mark_drawing(drawing);
    pb_point corners[PB_MAX_FACE_CORNERS];
    pb_status status = PB_OK;
    pb_face face;
    for (uint32_t at = 0; status == PB_OK && (face = pb_mesh_face(mesh, at)).corner_count; at++) {
        for (uint32_t k = 0; k < face.corner_count; k++)
            corners[k] = pb_mesh_vertices(mesh)[face.vertices[k]];
        status = add_face(drawing, at, corners, face.neighbours, face.corner_count, error);
    }
    return pb_drawing_settle(drawing, &mark, status);
}

pb_status pb_drawing_add_mesh_table(pb_drawing *drawing, const pb_mesh_table *table,
                                    pb_error *error) {
    pb_drawing_mark mark = pb_mark_drawing(drawing);
    pb_status status = PB_OK;
    pb_mesh_triangle triangle;
    for (uint32_t at = 0; status == PB_OK && pb_mesh_table_triangle(table, at, &triangle); at++)
        status = add_face(drawing, at, triangle.corners, triangle.neighbours, 3, error);
    return pb_drawing_settle(drawing, &mark, status);
}
