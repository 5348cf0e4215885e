/* The C API round map files: readings, metres, writing, and exact numbers. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/map_file.h>
#include <pathbake/map_write.h>
#include <pathbake/placement.h>
#include <pathbake/query_file.h>

#include "base/number.h"
#include "formats/query/places.h"
#include "support/random.h"
#include "support/scratch_dir.h"

static scratch_dir *dir;

static void make_dir(void) {
    dir = scratch_dir_create();
}

static void remove_dir(void) {
    scratch_dir_remove(dir);
}

TestSuite(reading, .init = make_dir, .fini = remove_dir);

static pb_map *read_robot_map(pb_reading **reading) {
    scratch_dir_write_text(dir, "a.pgm", "P2 3 2 1  1 0 1  1 1 1");
    const char *path = scratch_dir_write_text(dir, "a.yaml",
                                              "image: a.pgm\nresolution: 0.05\n"
                                              "origin: [500000.25, 5400000.5, -2]\n"
                                              "occupied_thresh: 0.65\nfree_thresh: 0.2\n");
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    options.in_metres = true;
    pb_map *map;
    pb_error error;
    cr_assert_eq(pb_map_read_noted(path, &options, &map, reading, &error), PB_OK, "%s",
                 error.message);
    return map;
}

Test(reading, gives_facts_and_files) {
    pb_reading *reading;
    pb_map_destroy(read_robot_map(&reading));
    cr_expect_str_eq(pb_reading_fact(reading, 0)->text, "ROS occupancy map");
    cr_expect(isnan(pb_reading_fact(reading, 0)->number));
    size_t at = 0;
    while (strcmp(pb_reading_fact(reading, at)->key, "resolution") != 0)
        at++;
    cr_expect_eq(pb_reading_fact(reading, at)->number, 0.05);
    cr_expect_str_eq(pb_reading_file(reading, 1), scratch_dir_path(dir, "a.pgm"));
    cr_expect_null(pb_reading_file(reading, 2));
    cr_expect_null(pb_reading_warning(reading, 0));
    pb_reading_destroy(reading);
}

Test(reading, every_cell_comes_back_from_its_place_in_metres) {
    pb_map *map = read_robot_map(NULL);
    const pb_layout *layout = pb_map_layout(map);
    cr_expect_float_eq(layout->placement.sin_yaw, sin(-2), 1e-15);
    for (pb_site site = 0, back; site < layout->sites; site++) {
        char text[PB_PLACE_TEXT_SIZE];
        pb_format_place(layout, pb_site_place(layout, site), text);
        cr_assert_eq(pb_parse_place(text, layout, &back, NULL, NULL), PB_OK);
        cr_expect_eq(back, site, "%s", text);
    }
    cr_expect_eq(pb_metres_site(layout, (pb_point){500000.25, 5400000.5, 0}), 3);
    cr_expect_eq(pb_metres_site(layout, (pb_point){NAN, 1e300, 0}), PB_NO_SITE);
    pb_map_destroy(map);
}

Test(reading, a_cancelled_write_leaves_nothing) {
    pb_map *map = read_robot_map(NULL);
    pb_engine *engine;
    cr_assert_eq(pb_engine_create(NULL, &engine, NULL), PB_OK);
    const char *path = scratch_dir_path(dir, "b.map");
    pb_engine_cancel(engine);
    cr_expect_eq(pb_map_write(engine, map, path, NULL, NULL, NULL), PB_ERR_CANCELLED);
    cr_expect_eq(scratch_dir_count(dir), 2);
    pb_engine_resume(engine);
    pb_write_report report = {.size = sizeof report};
    cr_expect_eq(pb_map_write(engine, map, path, NULL, &report, NULL), PB_OK);
    cr_expect_eq(report.lost, PB_LOST_COSTS | PB_LOST_PLACEMENT);
    pb_engine_destroy(engine);
    pb_map_destroy(map);
}

Test(reading, exact_numbers_read_back) {
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        double value = ldexp(random_below(&random, 2000000) / 997.0 - 1000, i % 200 - 100);
        char text[PB_EXACT_TEXT_SIZE];
        pb_span span = {text, (size_t)(pb_put_exact(text, value) - text)};
        pb_number number;
        cr_assert(pb_parse_number(span, &number) && number.value == value, "%a", value);
    }
}
