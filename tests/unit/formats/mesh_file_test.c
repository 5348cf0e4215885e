/* Reading and writing mesh files. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/mesh_file.h>
#include <stdio.h>
#include <string.h>

#include "support/scratch_dir.h"

static scratch_dir *dir;

static void start(void) {
    dir = scratch_dir_create();
}

static void stop(void) {
    scratch_dir_remove(dir);
}

TestSuite(mesh_file, .init = start, .fini = stop);

static pb_mesh *read_path(const char *path, pb_up up) {
    pb_mesh_read_options options;
    pb_mesh_read_options_default(&options, sizeof options);
    options.up = up;
    pb_mesh *mesh;
    pb_error error;
    cr_assert_eq(pb_mesh_read(path, &options, &mesh, &error), PB_OK, "%s", error.message);
    return mesh;
}

/* Frees the mesh. */
static void expect_mesh(pb_mesh *mesh, uint32_t faces, uint32_t components, double area) {
    pb_mesh_info info = {.size = sizeof info};
    pb_mesh_describe(mesh, &info);
    cr_expect_eq(info.faces, faces);
    cr_expect_eq(info.components, components);
    cr_expect(area < 0 || fabs(info.area - area) < 1e-9, "the area is %.12g", info.area);
    pb_mesh_destroy(mesh);
}

static pb_mesh *read_text(const char *name, const char *text) {
    return read_path(scratch_dir_write_text(dir, name, text), PB_UP_Y);
}

#define SQUARE_2 "mesh\n2\n4 2\n0 0 3 -1 0 1\n2 0 2 -1 0\n2 2 3 -1 1 0\n0 2 2 -1 1\n"
#define SQUARE_3 "mesh\n3\n5 3\n0 0\n2 0\n2 2\n0 2\n4 1\n"
#define SQUARE_OBJ "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\n"

Test(mesh_file, polyanya) {
    expect_mesh(read_text("a.mesh", SQUARE_2 "3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n"), 2, 1, 4);
    expect_mesh(read_text("wall.mesh", SQUARE_2 "3 0 1 2 -1 -1 -1\n3 0 2 3 -1 -1 -1\n"), 2, 2, 4);
    expect_mesh(read_text("b.MESH", SQUARE_3 "0 3 2 5 3 -2 0 0\n1 3 1 2 3 3 0 -1\n1 3 1 3 4 0 2 0"),
                2, 1, 4);
    expect_mesh(read_text("c.mesh", SQUARE_3 "1 3 2 5 3 2 0 0\n1 3 1 2 3 -3 0 1\n1 3 1 3 4 0 2 0"),
                3, 2, 6);
}

Test(mesh_file, wavefront) {
    expect_mesh(read_text("a.obj", "# x\no Floor\n" SQUARE_OBJ
                                   "vn 0 1 0\ns off\nf 1/1/1 2//1 3/2 # y\nf -4 -2 \\\n -1\n"),
                2, 1, 4);
    expect_mesh(read_text("quad.obj", "f 1 2 3 4\n" SQUARE_OBJ), 1, 1, 4);
    expect_mesh(read_text("weld.obj", SQUARE_OBJ SQUARE_OBJ "f 1 2 3\nf 5 7 8\nl 1 3\n"), 2, 1, 4);
    expect_mesh(read_text("wall.obj",
                          SQUARE_OBJ SQUARE_OBJ "f 1 2 3\nf 5 7 8\ng pathbake_walls\nl 2 3 5\n"),
                2, 2, 4);
    expect_mesh(
        read_path(scratch_dir_write_text(dir, "z.obj", "v 0 0 1\nv 3 0 1\nv 0 2 5\nf 1 2 3"),
                  PB_UP_Z),
        1, 1, 3);
}

Test(mesh_file, errors_name_the_line_and_the_face) {
    static const char *const cases[][3] = {
        {"a.mesh", "", "expected 'mesh'"},
        {"a.mesh", "mesh\n1\n", "a.mesh:2: the version is 1"},
        {"a.mesh", "mesh\n3\n200000000 1\n0 0\n", "ends before its last vertex"},
        {"a.mesh", "mesh\n3\n3 1\n0 nan\n", "a.mesh:4: a vertex's y is 'nan'"},
        {"a.mesh", SQUARE_2 "3 0 1 2 1 -1 -1\n3 0 2 4 -1 0 -1\n",
         ":9: a face's vertex is 4; expected 0 to 3 (in face 1)"},
        {"a.mesh", SQUARE_2 "3 0 1 2 1 -1 -1\n3 0 2 2 -1 0 -1\n", ":9: face 1 is degenerate"},
        {"a.mesh", SQUARE_2 "3 0 1 2 -1 1 -1\n3 0 2 3 -1 0 -1\n", ":8: face 0 names a neighbour"},
        {"a.mesh", SQUARE_2 "3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n3",
         ":10: found '3' after the 2 faces"},
        {"a.mesh", SQUARE_3 "0 3 2 5 3 0 0 0\n1 3 1 2 3 0 0 0\n1 3 1 2 4 0 0 0",
         ":11: face 3 is non-manifold"},
        {"a.obj", SQUARE_OBJ, "a.obj: found no faces"},
        {"a.obj", "v 1 2\n", "a.obj:1: a vertex's z is missing"},
        {"a.obj", SQUARE_OBJ "f 1 2\n", ":5: face 1 is degenerate"},
        {"a.obj", SQUARE_OBJ "f 1 2 3\n\nf 1 3 5\n", ":7: face 2 has the vertex 5"},
        {"a.obj", SQUARE_OBJ "f 0 1 2\n", ":5: face 1 has the vertex '0'"},
        {"a.obj", SQUARE_OBJ "f 1 2 -5\n", ":5: face 1 has the vertex '-5'"},
        {"a.obj", SQUARE_OBJ "v 1 0 0\nf 1 3 4\nf 1 5 2\n", ":7: face 2 is degenerate"},
        {"a.obj", SQUARE_OBJ "1 2 3\n", ":5: expected a statement"},
        {"a.stl", "", "unknown extension"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pb_mesh *mesh;
        pb_error error = {0};
        const char *path = scratch_dir_write_text(dir, cases[i][0], cases[i][1]);
        cr_expect_eq(pb_mesh_read(path, NULL, &mesh, &error), PB_ERR_FORMAT, "case %zu", i);
        cr_expect(!mesh && strstr(error.message, cases[i][2]), "case %zu: %s", i, error.message);
    }
}

Test(mesh_file, coordinates_and_thin_walls_survive) {
    const pb_point points[] = {
        {0.1, 1e-9, 0}, {M_PI, -1.0 / 3, 0}, {2.5, 1e14 / 7, 0}, {-2, 2, 0}, {9, 1, 0}};
    const uint32_t none = PB_NO_FACE,
                   neighbours[] = {none, 2, none, none, none, none, none, none, 0};
    pb_mesh_source source = {.size = sizeof source,
                             .vertex_count = 5,
                             .face_count = 3,
                             .vertices = points,
                             .corners = (const uint32_t[]){0, 1, 2, 0, 2, 3, 1, 4, 2},
                             .neighbours = neighbours};
    pb_mesh *mesh;
    cr_assert_eq(pb_mesh_create(&source, &mesh, NULL), PB_OK);
    static const char *const names[] = {"first.mesh", "second.obj", "third.obj", "last.mesh"};
    for (size_t i = 0; i < 4; i++) {
        cr_assert_eq(pb_mesh_write(mesh, scratch_dir_path(dir, names[i]), NULL), PB_OK);
        expect_mesh(mesh, 3, 2, -1);
        mesh = read_path(scratch_dir_path(dir, names[i]), PB_UP_Y);
    }
    cr_expect_arr_eq(pb_mesh_vertices(mesh), points, sizeof points);
    cr_expect_str_eq(scratch_dir_read(dir, names[0], NULL), scratch_dir_read(dir, names[3], NULL));
    pb_mesh_destroy(mesh);
}

Test(mesh_file, vertices_list_their_faces_in_order) {
    const char *text = SQUARE_2 "3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n";
    pb_mesh *mesh = read_text("in.mesh", text);
    cr_assert_eq(pb_mesh_write(mesh, scratch_dir_path(dir, "out.mesh"), NULL), PB_OK);
    cr_expect_str_eq(scratch_dir_read(dir, "out.mesh", NULL), text);
    pb_mesh_destroy(mesh);
}

Test(mesh_file, a_slope_is_not_written_as_flat) {
    pb_mesh *mesh = read_text("in.obj", "v 0 0 0\nv 1 0 0\nv 0 2 1\nf 1 2 3\n");
    pb_error error;
    cr_expect_eq(pb_mesh_write(mesh, scratch_dir_path(dir, "out.mesh"), &error), PB_ERR_ARGUMENT);
    cr_expect(strstr(error.message, "heights run from 0 to 2"), "%s", error.message);
    cr_expect_eq(scratch_dir_count(dir), 1);
    pb_mesh_destroy(mesh);
}

#define PUBLISHED PB_SOURCE_DIR "/../shared/data/navmesh/"

Test(mesh_file, published) {
    FILE *present = fopen(PUBLISHED "arena.mesh", "r");
    if (!present)
        cr_skip_test("the published meshes are absent");
    fclose(present);
    expect_mesh(read_path(PUBLISHED "arena.mesh", PB_UP_Y), 120, 1, 2054);
    expect_mesh(read_path(PUBLISHED "arena-merged.mesh", PB_UP_Y), 55, 1, 2054);
    expect_mesh(read_path(PUBLISHED "level.nav.obj", PB_UP_Y), 552, 24, -1);
    pb_mesh *scene = read_path(PUBLISHED "scene_mp_2p_01.mesh", PB_UP_Y);
    cr_expect(pb_mesh_face(scene, 3859).corner_count && !pb_mesh_face(scene, 3860).corner_count);
    pb_mesh_destroy(scene);
}
