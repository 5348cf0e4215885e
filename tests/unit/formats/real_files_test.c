/* The readers on published maps and scenarios, where ../shared/data has them. */
#include <criterion/criterion.h>
#include <glob.h>
#include <pathbake/map_file.h>
#include <pathbake/query_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "search/verifier.h"

#define DATA PB_SOURCE_DIR "/../shared/data/"

static void need_data(void) {
    if (access(DATA, R_OK) != 0)
        cr_skip_test("there is no ../shared/data");
}

static pb_map *read_map(const char *path) {
    pb_map *map;
    pb_error error;
    cr_assert_eq(pb_map_read(path, NULL, &map, &error), PB_OK, "%s", error.message);
    return map;
}

static pb_map_info describe(const char *path) {
    pb_map *map = read_map(path);
    pb_map_info info = {.size = sizeof info};
    cr_assert_eq(pb_map_describe(map, &info, NULL), PB_OK);
    pb_map_destroy(map);
    return info;
}

Test(real_files, every_map_reads) {
    need_data();
    glob_t found;
    cr_assert_eq(glob(DATA "*/*.map", 0, NULL, &found), 0);
    cr_assert_eq(glob(DATA "*/*.asc", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        pb_map *map = read_map(found.gl_pathv[i]);
        cr_expect_gt(map->nodes, 0, "%s", found.gl_pathv[i]);
        pb_map_destroy(map);
    }
    globfree(&found);
}

Test(real_files, known_facts) {
    need_data();
    cr_expect_eq(describe(DATA "movingai/arena.map").nodes, 2054);
    cr_expect_eq(describe(DATA "movingai/lak303d.map").nodes, 14784);
    pb_map_info info = describe(DATA "warcraft3/corner/gardenofwar.map");
    cr_expect(info.layout.height == 160 && info.nodes == 12267);
    info = describe(DATA "esri/resistance_TestArea1.asc");
    cr_expect(info.layout.width == 481 && info.layout.height == 355);
    cr_expect(info.nodes == 481 * 355 - 2977 && info.terrains == 11);
    info = describe(DATA "dimacs/rome99.gr");
    cr_expect(info.nodes == 3353 && info.arcs == 8870 - 11 && info.strong_components == 1);
}

static void check_length(const pb_map *map, const pb_query_row *row, const char *path) {
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    pb_weight *weights = calloc(map->layout.sites, sizeof *weights);
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    cr_assert(weights && scratch);
    pb_verifier_flood(verifier, row->query.from, false, weights, scratch);
    pb_answer answer = {(double)weights[row->query.to] / map->scale, 2, PB_FOUND};
    cr_expect(pb_answer_matches(row, &answer), "%s: %.9g for %.9g", path, answer.cost,
              row->expected);
    answer.cost += 0.02;
    cr_expect(!pb_answer_matches(row, &answer), "%s", path);
    free(scratch);
    free(weights);
    pb_verifier_destroy(verifier);
}

/* Checks the last row's length, and returns how many rows start on a wall. */
static size_t check_scenario(const char *path, const char *map_path) {
    pb_map *map = read_map(map_path);
    pb_query_reader *reader;
    pb_error error;
    cr_assert_eq(pb_query_reader_open(path, &map->layout, &reader, &error), PB_OK, "%s",
                 error.message);
    pb_query_row row, last = {0};
    size_t count, blocked = 0;
    pb_status status;
    while ((status = pb_query_reader_read(reader, &row, 1, &count, &error)) == PB_OK && count) {
        blocked += !pb_map_is_open(map, row.query.from);
        last = row;
    }
    cr_assert_eq(status, PB_OK, "%s", error.message);
    check_length(map, &last, path);
    pb_query_reader_close(reader);
    pb_map_destroy(map);
    return blocked;
}

Test(real_files, every_scenario_fits_its_map) {
    need_data();
    glob_t found;
    cr_assert_eq(glob(DATA "*/*.map.scen", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        char map_path[4096];
        snprintf(map_path, sizeof map_path, "%.*s", (int)(strlen(path) - strlen(".scen")), path);
        cr_expect_eq(check_scenario(path, map_path), strstr(path, "gardenofwar") ? 6 : 0, "%s",
                     path);
    }
    globfree(&found);
    cr_expect_eq(
        check_scenario(DATA "mapf/random-32-32-10-random-1.scen", DATA "mapf/random-32-32-10.map"),
        0);
    cr_expect_eq(check_scenario(DATA "mapf/warehouse-10-20-10-2-1-even-1.scen",
                                DATA "mapf/warehouse-10-20-10-2-1.map"),
                 0);
}
