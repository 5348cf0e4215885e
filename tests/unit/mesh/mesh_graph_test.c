/* A mesh's graph, through the C API. The command's tests cover its files and its solvers. */
#include <criterion/criterion.h>
#include <pathbake/map_edit.h>
#include <pathbake/mesh_graph.h>
#include <pathbake/query_file.h>

#include "formats/query/places.h"

Test(mesh_graph, places_outlive_the_mesh_and_the_first_map) {
    const pb_point points[] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {6, 0, 0}, {6, 2, 0}};
    pb_mesh_source source = {.size = sizeof source,
                             .vertex_count = 6,
                             .face_count = 2,
                             .vertices = points,
                             .corners = (const uint32_t[]){0, 1, 2, 3, 1, 4, 5, 2},
                             .face_sizes = (const uint32_t[]){4, 4}};
    pb_mesh *mesh;
    pb_map *map, *edited;
    cr_assert_eq(pb_mesh_create(&source, &mesh, NULL), PB_OK);
    cr_assert_eq(pb_mesh_graph(mesh, 0.5, NULL, &map, NULL), PB_OK);
    pb_mesh_destroy(mesh);
    pb_arc move;
    cr_assert_eq(pb_map_moves(map, 0, &move, 1), 1);
    cr_expect(move.to == 1 && move.cost == 3);
    cr_assert_eq(pb_map_edit(map, &(pb_edit){.site = 0, .to = 1, .cost = 5}, 1, &edited, NULL),
                 PB_OK);
    pb_map_destroy(map);

    const pb_layout *layout = pb_map_layout(edited);
    cr_expect_eq(pb_point_site(layout, (pb_point){1.9, 1, 0}), 0);
    cr_expect_eq(pb_point_site(layout, (pb_point){6.4, 1, 0}), 1);
    cr_expect_eq(pb_point_site(layout, (pb_point){6.6, 1, 0}), PB_NO_SITE);
    pb_site site;
    char text[PB_PLACE_TEXT_SIZE];
    cr_assert_eq(pb_parse_place("2.5, 0.25", layout, &site, NULL, NULL), PB_OK);
    pb_format_place(layout, pb_site_place(layout, site), text);
    cr_expect_str_eq(text, "4,1");
    cr_expect_eq(pb_parse_place("1", layout, &site, NULL, NULL), PB_ERR_ARGUMENT);
    pb_map_destroy(edited);
}
