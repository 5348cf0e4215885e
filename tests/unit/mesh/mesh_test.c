/* Making meshes: welding, winding, joining, and the faces that are refused. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "support/sample_mesh.h"

static const pb_point PLACES[] = {{0, 0, 0},    {2, 0, 0}, {2, 2, 0}, {0, 2, 0},
                                  {2, -0.0, 0}, {4, 0, 0}, {1, 1, 0}, {1.5, 0.5, 0},
                                  {1, -3, 0},   {2, 0, 5}, {1, 3, 0}, {NAN, 0, 0}};

static pb_mesh_source source_of(const uint32_t *corners, const uint32_t *sizes, uint32_t faces) {
    return (pb_mesh_source){.size = sizeof(pb_mesh_source),
                            .vertex_count = sizeof PLACES / sizeof *PLACES,
                            .face_count = faces,
                            .vertices = PLACES,
                            .corners = corners,
                            .face_sizes = sizes,
                            .first_number = 1};
}

static void expect_refused(pb_mesh_source source, const char *phrase) {
    pb_mesh *mesh;
    pb_error error;
    cr_assert_eq(pb_mesh_create(&source, &mesh, &error), PB_ERR_ARGUMENT, "%s", phrase);
    cr_expect_null(mesh);
    cr_expect(strstr(error.message, phrase), "'%s' lacks '%s'", error.message, phrase);
}

Test(mesh, welds_vertices_and_winds_faces_one_way) {
    pb_mesh_source source = source_of((uint32_t[]){0, 1, 2, 3, 4, 2, 5}, (uint32_t[]){4, 3}, 2);
    pb_mesh *mesh;
    cr_assert_eq(pb_mesh_create(&source, &mesh, NULL), PB_OK);
    pb_mesh_info info = mesh_info_of(mesh);
    cr_expect(info.vertices == 5 && info.triangles == 3 && info.components == 1 && info.area == 6);
    cr_expect(info.high.x == 4 && info.high.y == 2);
    pb_face face = pb_mesh_face(mesh, 1);
    cr_expect_arr_eq(face.vertices, ((uint32_t[]){1, 4, 2}), 3 * sizeof(uint32_t));
    cr_expect_arr_eq(face.neighbours, ((uint32_t[]){PB_NO_FACE, PB_NO_FACE, 0}),
                     3 * sizeof(uint32_t));
    cr_expect_eq(pb_mesh_face(mesh, 2).corner_count, 0);
    pb_mesh_destroy(mesh);
}

Test(mesh, has_a_wall_where_either_side_says_so) {
    const uint32_t wall = PB_NO_FACE;
    pb_mesh_source source = source_of((uint32_t[]){0, 1, 2, 4, 2, 5}, NULL, 2);
    for (uint32_t side = 0; side < 3; side++) {
        source.neighbours =
            (uint32_t[]){wall, side == 0 ? wall : 1, wall, side == 1 ? wall : 0, wall, wall};
        pb_mesh *mesh;
        cr_assert_eq(pb_mesh_create(&source, &mesh, NULL), PB_OK);
        cr_expect_eq(mesh_info_of(mesh).components, side == 2 ? 1 : 2);
        cr_expect_eq(pb_mesh_face(mesh, 0).neighbours[1], side == 2 ? 1 : wall);
        cr_expect_eq(pb_mesh_face(mesh, 1).neighbours[2], side == 2 ? 0 : wall);
        pb_mesh_destroy(mesh);
    }
    source.neighbours = (uint32_t[]){1, wall, wall, wall, wall, wall};
    expect_refused(source, "face 1 names a neighbour");
}

Test(mesh, names_a_bad_face) {
    expect_refused(source_of((uint32_t[]){0, 1, 2, 1, 4, 2}, NULL, 2), "face 2 is degenerate");
    expect_refused(source_of((uint32_t[]){0, 6, 2}, NULL, 1), "face 1 is degenerate");
    expect_refused(source_of((uint32_t[]){0, 1}, (uint32_t[]){2}, 1), "face 1 is degenerate");
    expect_refused(source_of((uint32_t[]){0, 1, 2, 7}, (uint32_t[]){4}, 1), "face 1 is not convex");
    expect_refused(source_of((uint32_t[]){0, 2, 3, 1, 10}, (uint32_t[]){5}, 1), "not convex");
    expect_refused(source_of((uint32_t[]){0, 1, 2, 0, 1, 3}, NULL, 2), "face 2 is non-manifold");
    expect_refused(source_of((uint32_t[]){0, 1, 2, 0, 1, 8, 0, 4, 3}, NULL, 3),
                   "face 3 is non-manifold: faces 1 and 2");
    expect_refused(source_of((uint32_t[]){0, 1, 12}, NULL, 1), "face 1 has the vertex index 12");
    expect_refused(source_of((uint32_t[]){0, 1, 11}, NULL, 1), "face 1 has a vertex at");
    pb_mesh_source upright = source_of((uint32_t[]){0, 1, 9}, NULL, 1);
    upright.up = PB_UP_Z;
    upright.face_numbers = (uint32_t[]){70};
    expect_refused(upright, "face 70 is degenerate: it has no area as seen from above");
}
