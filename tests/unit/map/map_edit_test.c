/* An edited map is the one that the makers give from the edited input. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/matrix.h>

#include "formats/query/lists.h"
#include "map/builder.h"
#include "support/baked.h"
#include "support/sample_edit.h"
#include "support/sample_map.h"
#include "support/scratch_dir.h"
#include "support/seeds.h"

static bool same_bytes(const void *a, const void *b, size_t size) {
    return a && b ? !memcmp(a, b, size) : a == b;
}

static const char *difference(const pb_map *a, const pb_map *b) {
    size_t sites = a->layout.sites;
    if (a->scale != b->scale || a->nodes != b->nodes || a->symmetric != b->symmetric)
        return "scale, nodes or symmetry";
    if (a->terrain_count != b->terrain_count ||
        !same_bytes(a->terrains, b->terrains, (a->terrain_count + 1) * sizeof(pb_terrain)) ||
        !same_bytes(a->terrain8, b->terrain8, sites) ||
        !same_bytes(a->terrain32, b->terrain32, sites * sizeof(uint32_t)))
        return "terrains";
    if (!same_bytes(a->directions, b->directions, sites))
        return "directions";
    for (pb_site site = 0; site < sites; site++)
        if (pb_site_is_water(a, site) != pb_site_is_water(b, site))
            return "water";
    if (a->arc_count != b->arc_count ||
        !same_bytes(a->first_arc, b->first_arc, (sites + 1) * sizeof(uint32_t)) ||
        !same_bytes(a->arc_head, b->arc_head, a->arc_count * sizeof(pb_site)) ||
        !same_bytes(a->arc_weight, b->arc_weight, a->arc_count * sizeof(pb_weight)))
        return "arcs";
    return same_bytes(a->coordinates, b->coordinates, 2 * sites * sizeof(double)) ? NULL
                                                                                  : "coordinates";
}

static pb_map *remake_grid(sample_map *sample, const pb_edit *edits, size_t count) {
    for (size_t i = 0; i < count; i++)
        sample->costs[edits[i].site] = edits[i].cost;
    pb_map_options options = sample->options;
    pb_arc *links = pb_map_array(options.link_count, sizeof *links);
    options.links = links;
    options.link_count = 0;
    for (size_t i = 0; i < sample->options.link_count; i++)
        if (pb_cost_is_open(sample->costs[sample->links[i].from]) &&
            pb_cost_is_open(sample->costs[sample->links[i].to]))
            links[options.link_count++] = sample->links[i];
    pb_map *map;
    pb_map_from_costs(sample->width, sample->height, sample->costs, &options, &map, NULL);
    free(links);
    return map;
}

static bool is_forbidden(const sample_map *sample, const pb_edit *edit) {
    for (size_t i = 0; i < sample->options.forbidden_count; i++)
        if (sample->forbidden[i].from == edit->site && sample->forbidden[i].to == edit->to)
            return true;
    return false;
}

static pb_map *remake_graph(sample_map *sample, const pb_edit *edits, size_t count) {
    pb_arc *arcs = realloc(sample->arcs, (sample->arc_count + count + 1) * sizeof *arcs);
    cr_assert_not_null(arcs);
    sample->arcs = arcs;
    for (const pb_edit *edit = edits; edit < edits + count; edit++) {
        if (is_forbidden(sample, edit))
            continue;
        for (size_t i = sample->arc_count; i-- > 0;)
            if (arcs[i].from == edit->site && arcs[i].to == edit->to)
                arcs[i] = arcs[--sample->arc_count];
        if (isfinite(edit->cost))
            arcs[sample->arc_count++] = (pb_arc){edit->site, edit->to, edit->cost};
    }
    pb_map *map;
    pb_map_from_arcs(sample->sites, arcs, sample->arc_count, &sample->options, &map, NULL);
    return map;
}

Test(map_edit, matches_the_makers) {
    pb_edit edits[MAX_SAMPLE_EDITS];
    for (uint64_t seed = 0; seed < TRIED(900); seed++) {
        sample_map *sample = sample_map_random(seed, seed % 2 ? 6 : 24);
        uint64_t random = seed;
        if (seed % 5 == 0)
            sample_map_add_water(sample, seed);
        if (seed % 7 == 0)
            sample_map_reshape_cells(sample, seed);
        bool wet = sample->map->water != NULL;
        for (int round = 0; round < 6; round++) {
            size_t count = sample_edits(sample->map, &random, edits);
            for (size_t i = 0; wet && i < count; i += 3)
                edits[i].cost = PB_WATER;
            pb_map *remade = (sample->costs ? remake_grid : remake_graph)(sample, edits, count);
            pb_map *edited;
            pb_map_edit(sample->map, edits, count, &edited, NULL);
            const char *wrong = remade && edited ? difference(remade, edited) : "a failure";
            if (wrong)
                cr_assert_fail("%s, round %d: %s", sample->description, round, wrong);
            pb_map_destroy(remade);
            pb_map_destroy(sample->map);
            sample->map = edited;
        }
        sample_map_destroy(sample);
    }
}

static pb_map *edited_by(const pb_map *map, pb_edit edit) {
    pb_map *edited;
    pb_error error;
    cr_assert_eq(pb_map_edit(map, &edit, 1, &edited, &error), PB_OK, "%s", error.message);
    return edited;
}

Test(map_edit, a_map_from_a_table_takes_edits_as_the_baked_map_does) {
    pb_edit edits[MAX_SAMPLE_EDITS];
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (uint64_t seed = 0; seed < TRIED(400); seed++) {
        sample_map *sample = sample_map_random(seed, 9);
        if (seed % 5 == 0)
            sample_map_add_water(sample, seed);
        pb_map *loaded = NULL, *expected, *edited;
        if (sample->map->nodes) {
            baked table = bake_on(engine, sample->map, false);
            cr_assert_eq(pb_map_from_table(&table.table, &loaded, NULL), PB_OK);
            baked_free(&table);
        }
        for (uint64_t round = 0, random = seed; loaded && round < 4; round++) {
            size_t count = sample_edits(sample->map, &random, edits);
            pb_map_edit(sample->map, edits, count, &expected, NULL);
            pb_map_edit(loaded, edits, count, &edited, NULL);
            const char *wrong = expected && edited ? difference(expected, edited) : "a failure";
            if (wrong)
                cr_assert_fail("%s: %s", sample->description, wrong);
            pb_map_destroy(expected);
            pb_map_destroy(edited);
        }
        pb_map_destroy(loaded);
        sample_map_destroy(sample);
    }
    pb_engine_destroy(engine);
}

Test(map_edit, a_table_that_lacks_its_origin_refuses_only_what_it_cannot_know) {
    pb_table table;
    pb_map *map, *edited;
    pb_error error;
    cr_assert_eq(pb_table_open(&table, PB_SOURCE_DIR "/tests/tables/v1-plain.pbt", 0, NULL), PB_OK);
    cr_assert_eq(pb_map_from_table(&table, &map, NULL), PB_OK);
    pb_map *blocked = edited_by(map, (pb_edit){.site = 0});
    cr_expect_eq(blocked->nodes, map->nodes - 1);
    cr_expect_eq(pb_map_edit(blocked, &(pb_edit){.cost = 1}, 1, &edited, &error), PB_ERR_ARGUMENT);
    cr_expect_not_null(strstr(error.message, "bake it again"));
    map->rules.agent_size = 2;
    cr_expect_eq(pb_map_edit(map, &(pb_edit){.site = 0}, 1, &edited, NULL), PB_ERR_ARGUMENT);
    pb_map_destroy(blocked);
    pb_map_destroy(map);
    pb_table_close(&table);
}

Test(map_edit, names_a_bad_edit) {
    pb_map *map, *edited;
    pb_error error;
    cr_assert_eq(pb_map_from_costs(2, 1, (double[]){1, 1}, NULL, &map, NULL), PB_OK);
    pb_edit edits[] = {{.site = 0, .cost = 2}, {.site = 2, .cost = 1}};
    cr_expect_eq(pb_map_edit(map, edits, 2, &edited, &error), PB_ERR_ARGUMENT);
    cr_expect_str_eq(error.message, "edit 1: it lies outside the map");
    edits[0].cost = -1;
    cr_expect_eq(pb_map_edit(map, edits, 1, &edited, &error), PB_ERR_ARGUMENT);
    cr_expect_str_eq(error.message, "edit 0: its cost must be 0 or more, not -1");
    edits[0].cost = 1e200;
    cr_expect_eq(pb_map_edit(map, edits, 1, &edited, &error), PB_ERR_LIMIT);
    cr_expect_null(edited);
    pb_map_destroy(map);
}

Test(map_edit, reads_files) {
    static const pb_layout grid = {.kind = PB_MAP_GRID, .sites = 12, .width = 4, .height = 3};
    static const pb_layout graph = {.kind = PB_MAP_GRAPH, .sites = 3, .first_node = 1};
    static const struct {
        const pb_layout *layout;
        const char *text, *message;
        pb_edit last;
    } files[] = {
        {&grid, "x,y,cost\n0,0,1\n3,1,Blocked\n", NULL, {7, PB_NO_SITE, INFINITY}},
        {&grid, "Cost;Y;X\r\n0;0;0\r\n2,5;2;1\r\n", NULL, {9, PB_NO_SITE, 2.5}},
        {&graph, "from,to,cost\n1,2,inf\n3,1,0\n", NULL, {2, 0, 0}},
        {&grid, "x,y,cost\n4,0,1\n", ":2: cell 4,0 is outside", {0}},
        {&grid, "x,y,cost\n1,0,-2\n", ":2: the cost is", {0}},
        {&grid, "x,y,cost\n1,0,\n", ":2: the cost is", {0}},
        {&graph, "from,to,cost\n1,2,nan\n", ":2: the cost is", {0}},
        {&graph, "from,to,cost\n0,2,1\n", ":2: there is no node 0", {0}},
    };
    scratch_dir *dir = scratch_dir_create();
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        pb_edit *edits;
        size_t count;
        pb_error error = {0};
        const char *path = scratch_dir_write_text(dir, "edits.csv", files[i].text);
        pb_status status = pb_edits_read(path, files[i].layout, &edits, &count, &error);
        if (files[i].message) {
            cr_expect(status == PB_ERR_FORMAT && !edits, "file %zu", i);
            cr_expect_not_null(strstr(error.message, files[i].message), "%s", error.message);
        } else {
            cr_assert_eq(count, 2, "file %zu: %s", i, error.message);
            cr_expect_arr_eq(&edits[1], &files[i].last, sizeof *edits, "file %zu", i);
        }
        free(edits);
    }
    scratch_dir_remove(dir);
}

Test(map_edit, cells_keep_their_symbols) {
    static const double legend[256] = {['.'] = 1, ['E'] = 1, ['S'] = 2};
    static const pb_edit edits[] = {{.site = 1, .cost = INFINITY}, {.site = 2, .cost = 2}};
    pb_map *map, *edited;
    cr_assert_eq(pb_map_from_symbols(3, 2, (const uint8_t *)".E@S.E", legend, NULL, &map, NULL),
                 PB_OK);
    cr_assert_eq(pb_map_edit(map, edits, 2, &edited, NULL), PB_OK);
    pb_map_destroy(map);
    pb_site *sites;
    size_t count;
    cr_assert_eq(pb_sites_with_symbols(edited, "ES", &sites, &count, NULL), PB_OK);
    cr_expect(count == 3 && sites[0] == 1 && sites[1] == 3 && sites[2] == 5);
    pb_sites_free(sites);
    pb_map_destroy(edited);
}
