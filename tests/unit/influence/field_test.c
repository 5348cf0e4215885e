/* Influence fields, against their definition summed plainly. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/query/lists.h"
#include "influence/field/field.h"
#include "support/sample_sources.h"
#include "support/scratch_dir.h"

enum { GRAPH = -1, MOST_SOURCES = 200 };
static const int kinds[] = {PB_MOVES_8,         PB_MOVES_HEX_ODD_R,  PB_MOVES_HEX_EVEN_R,
                            PB_MOVES_HEX_ODD_Q, PB_MOVES_HEX_EVEN_Q, GRAPH};
enum { KINDS = sizeof kinds / sizeof *kinds };

static pb_engine *engine;
static pb_map *map;
static int kind;
static uint32_t width, height, sites;
static double *coordinates;
static pb_error error;

static void use_engine(pb_isa isa, unsigned threads, size_t max_memory) {
    pb_engine_destroy(engine);
    pb_engine_options options = {sizeof options, threads, isa, max_memory, NULL, NULL};
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
}

/* A graph has as many nodes as the grid has cells, scattered over it, many in one row or column. */
static void use_map(int new_kind, uint32_t new_width, uint32_t new_height) {
    pb_map_destroy(map);
    free(coordinates);
    kind = new_kind;
    width = new_width;
    height = new_height;
    sites = width * height;
    coordinates = calloc(2 * (size_t)sites, sizeof *coordinates);
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    if (kind != GRAPH) {
        options.rules.moves = (pb_moves)kind;
        const double legend[256] = {1};
        cr_assert_eq(pb_map_from_symbols(width, height, (const uint8_t *)coordinates, legend,
                                         &options, &map, NULL),
                     PB_OK);
        return;
    }
    uint64_t seed = sites;
    for (size_t i = 0; i < 2 * (size_t)sites; i++)
        coordinates[i] = i % 5 ? random_between(&seed, 0, i % 2 ? height : width) : 3;
    options.coordinates = coordinates;
    cr_assert_eq(pb_map_from_arcs(sites, NULL, 0, &options, &map, NULL), PB_OK);
}

static void set_up(void) {
    use_engine(PB_ISA_AUTO, 1, 0);
    use_map(PB_MOVES_8, 21, 21);
}

static void tear_down(void) {
    pb_engine_destroy(engine);
    pb_map_destroy(map);
    free(coordinates);
}

TestSuite(field, .init = set_up, .fini = tear_down);

static pb_field *field_of(const pb_source *sources, size_t count, const pb_field_options *options) {
    pb_field *field;
    cr_assert_eq(pb_field_create(engine, map, sources, count, options, &field, &error), PB_OK, "%s",
                 error.message);
    return field;
}

static pb_field_info info_of(const pb_field *field) {
    pb_field_info info = {.size = sizeof info};
    pb_field_describe(field, &info);
    return info;
}

static void expect_as_fresh(const pb_field *field, const pb_source *sources, size_t count) {
    pb_field *fresh = field_of(sources, count, NULL);
    cr_assert_arr_eq(pb_field_values(field), pb_field_values(fresh), sites * sizeof(double),
                     "kind %d, %s", kind, pb_isa_name(pb_engine_isa(engine)));
    cr_assert_eq(info_of(field).sources, count);
    pb_field_destroy(fresh);
}

static void expect_failure(pb_status status, pb_status expected, const char *phrase) {
    cr_assert_eq(status, expected, "%s", phrase);
    cr_assert_not_null(strstr(error.message, phrase), "%s", error.message);
}

typedef struct point {
    double x, y;
} point;

static point in_plane(double x, double y) {
    if (kind == PB_MOVES_8 || kind == GRAPH)
        return (point){x, y};
    bool in_rows = kind == PB_MOVES_HEX_ODD_R || kind == PB_MOVES_HEX_EVEN_R;
    bool odd_shifted = kind == PB_MOVES_HEX_ODD_R || kind == PB_MOVES_HEX_ODD_Q;
    double line = in_rows ? y : x;
    double shift = fabs(remainder(line + !odd_shifted, 2)) / 2, across = line * sqrt(0.75);
    return in_rows ? (point){x + shift, across} : (point){across, y + shift};
}

static point site_point(pb_site site) {
    if (kind == GRAPH)
        return (point){coordinates[2 * (size_t)site], coordinates[2 * (size_t)site + 1]};
    uint32_t row = site / width;
    return in_plane(site % width, row);
}

/* Each term may be off by `tolerance` of its amplitude. */
static void expect_as_defined(const pb_source *sources, size_t count, double threshold,
                              double tolerance) {
    pb_field *field =
        field_of(sources, count, &(pb_field_options){sizeof(pb_field_options), threshold, 0});
    point centres[MOST_SOURCES];
    double radii[MOST_SOURCES];
    for (size_t i = 0; i < count; i++) {
        centres[i] = in_plane(sources[i].x, sources[i].y);
        radii[i] = sources[i].sigma * sqrt(2 * log(fabs(sources[i].amplitude) / threshold));
    }
    for (pb_site site = 0; site < sites; site++) {
        point at = site_point(site);
        double want = 0, slack = 0;
        for (size_t i = 0; i < count; i++) {
            double dx = at.x - centres[i].x, dy = at.y - centres[i].y, d = sqrt(dx * dx + dy * dy);
            double a = sources[i].amplitude, sigmas = d / sources[i].sigma;
            if (!(d <= radii[i]))
                continue;
            slack += tolerance * fabs(a);
            if (sources[i].falloff == PB_FALLOFF_GAUSSIAN)
                want += a * exp(-sigmas * sigmas / 2);
            else if (sources[i].falloff == PB_FALLOFF_LINEAR)
                want += a + (copysign(threshold, a) - a) * d / radii[i];
            else
                want += a;
        }
        double got = pb_field_values(field)[site];
        if (!(fabs(got - want) <= slack))
            cr_assert_fail("kind %d, %u x %u, site %u: %.12g, not %.12g", kind, width, height, site,
                           got, want);
    }
    pb_field_destroy(field);
}

/* The last few are wide enough to cover every tile. */
static void scatter(uint64_t seed, pb_source *sources, size_t count) {
    for (size_t i = 0; i < count; i++)
        sources[i] = sample_source(&seed, width, height, i + 4 < count ? 12 : 900);
}

Test(field, the_usual_source_covers_145_cells) {
    pb_source source = {.x = 10, .y = 10, .amplitude = -1, .sigma = sqrt(10)};
    pb_field *field = field_of(&source, 1, NULL);
    pb_field_info info = info_of(field);
    cr_assert_eq(info.attracting, 145);
    cr_assert_eq(info.repelling, 0);
    cr_assert_eq(info.minimum, -1);
    cr_assert_eq(info.maximum, 0);
    cr_assert_eq(info.resolution, 0x1p-26);
    cr_assert_float_eq(pb_field_values(field)[10 * 21 + 16], -exp(-1.8), 4e-8);
    pb_field_destroy(field);
}

Test(field, an_amplitude_at_the_threshold_covers_its_centre_alone) {
    for (pb_falloff falloff = 0; pb_falloff_name(falloff); falloff++) {
        pb_source sources[] = {{3, 4, 0.1, 5, falloff, 0}, {9, 9, 0.0999, 5, falloff, 0}};
        pb_field *field = field_of(sources, 2, NULL);
        cr_assert_eq(info_of(field).repelling, 1);
        cr_assert_float_eq(pb_field_values(field)[4 * 21 + 3], 0.1, 2e-8);
        cr_assert_eq(pb_field_values(field)[9 * 21 + 9], 0);
        pb_field_destroy(field);
    }
}

Test(field, sums_follow_the_definition_on_every_kind_of_map) {
    static const uint32_t sizes[][2] = {{1, 1}, {1, 300}, {300, 1}, {7, 5}, {270, 70}, {9, 1100}};
    for (size_t k = 0; k < KINDS; k++) {
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            pb_source sources[40];
            use_map(kinds[k], sizes[i][0], sizes[i][1]);
            scatter(k * 10 + i, sources, 40);
            expect_as_defined(sources, 40, i % 2 ? 0.1 : 1e-4, 3e-7);
        }
    }
}

Test(field, a_hex_source_gives_the_same_to_the_six_cells_that_the_map_calls_neighbours) {
    for (int moves = PB_MOVES_HEX_ODD_R; moves <= PB_MOVES_HEX_EVEN_Q; moves++) {
        use_map(moves, 9, 9);
        for (pb_site line = 3; line <= 4; line++) {
            pb_field *field = field_of(&(pb_source){line, line, 1, 0.6, 0, 0}, 1, NULL);
            pb_arc arcs[6];
            cr_assert_eq(pb_map_moves(map, line * 10, arcs, 6), 6);
            for (size_t i = 0; i < 6; i++)
                cr_assert_float_eq(pb_field_values(field)[arcs[i].to], exp(-1 / 0.72), 1e-7);
            cr_assert_eq(info_of(field).repelling, 7);
            pb_field_destroy(field);
        }
    }
}

Test(field, extreme_numbers_stay_accurate) {
    for (size_t k = 0; k < KINDS; k++) {
        use_map(kinds[k], 12, 9);
        for (pb_falloff falloff = 0; pb_falloff_name(falloff); falloff++) {
            pb_source far[] = {{1e100, -1e100, 1, 1e100, falloff, 0},
                               {-1e18, 3, -2, 1, falloff, 0},
                               {3, 5e9, 2, 4e9, falloff, 0},
                               {0, 0, 5, 1e-100, falloff, 0}};
            expect_as_defined(far, 4, 0.1, 1e-6);
            pb_source huge[] = {{4, 4, 1e100, 0.3, falloff, 0}, {5, 4, -1e95, 9, falloff, 0}};
            expect_as_defined(huge, 2, 1e-100, 1e-6);
            pb_source tiny[] = {{4, 4, 3e-100, 2, falloff, 0}};
            expect_as_defined(tiny, 1, 1e-100, 1e-6);
            pb_source apart[] = {{1, 1, 1e9, 0.5, falloff, 0}, {9, 7, 1.1, 2, falloff, 0}};
            expect_as_defined(apart, 2, 0.1, 1e-6);
        }
    }
}

Test(field, bytes_ignore_threads_instruction_set_and_order) {
    for (size_t k = 0; k < KINDS; k++) {
        pb_source sources[MOST_SOURCES], reversed[MOST_SOURCES];
        use_map(kinds[k], 261, 70);
        scatter(k, sources, MOST_SOURCES);
        for (size_t i = 0; i < MOST_SOURCES; i++)
            reversed[i] = sources[MOST_SOURCES - 1 - i];
        pb_field *field = field_of(sources, MOST_SOURCES, NULL);
        float *floats = malloc(sites * sizeof *floats);
        for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++) {
            if (!pb_isa_available(isa))
                continue;
            use_engine(isa, 1 + 2 * (unsigned)(k % 3), 0);
            expect_as_fresh(field, reversed, MOST_SOURCES);
            memset(floats, 0xff, sites * sizeof *floats);
            cr_assert_eq(pb_field_compute(engine, map, sources, MOST_SOURCES, NULL, floats, NULL),
                         PB_OK);
            for (pb_site site = 0; site < sites; site++)
                if (floats[site] != (float)pb_field_values(field)[site])
                    cr_assert_fail("kind %d, %s, site %u", kind, pb_isa_name(isa), site);
        }
        free(floats);
        pb_field_destroy(field);
    }
}

Test(field, no_sources_clear_the_floats) {
    float floats[21 * 21], zeroes[21 * 21] = {0};
    memset(floats, 0xff, sizeof floats);
    cr_assert_eq(pb_field_compute(engine, map, NULL, 0, NULL, floats, NULL), PB_OK);
    cr_assert_arr_eq(floats, zeroes, sizeof floats);
}

/* Starts empty, makes random updates, and ends by removing everything. */
static void expect_no_drift(size_t updates, double most_sigma) {
    pb_source sources[MOST_SOURCES];
    size_t ids[MOST_SOURCES], count = 0;
    pb_field *field = field_of(NULL, 0, NULL);
    uint64_t seed = updates;
    for (size_t update = 0; update < updates; update++) {
        pb_source next = sample_source(&seed, width, height, most_sigma);
        size_t i = random_below(&seed, MOST_SOURCES);
        pb_status status;
        if (i >= count) {
            sources[count] = next;
            status = pb_field_add(field, &next, &ids[count++], &error);
        } else if (random_chance(&seed, 50)) {
            sources[i].x = next.x;
            sources[i].y = next.y;
            status = pb_field_move(field, ids[i], next.x, next.y, &error);
        } else {
            status = pb_field_remove(field, ids[i], &error);
            sources[i] = sources[--count];
            ids[i] = ids[count];
        }
        if (status != PB_OK)
            cr_assert_fail("%s", error.message);
    }
    cr_assert_gt(info_of(field).repelling, 0);
    expect_as_fresh(field, sources, count);
    for (size_t i = 0; i < count; i++)
        if (ids[i] >= MOST_SOURCES || pb_field_remove(field, ids[i], NULL) != PB_OK)
            cr_assert_fail("id %zu", ids[i]);
    expect_as_fresh(field, NULL, 0);
    pb_field_destroy(field);
}

Test(field, a_million_updates_leave_no_drift) {
    use_map(PB_MOVES_8, 61, 70);
    expect_no_drift(1000000, 2);
}

Test(field, updates_leave_no_drift_on_any_map) {
    for (size_t k = 0; k < KINDS; k++) {
        use_map(kinds[k], 3, 600);
        expect_no_drift(500, 200);
        use_map(kinds[k], 270, 40);
        expect_no_drift(2000, 9);
    }
}

Test(field, sums_are_exact_up_to_the_capacity_and_refused_past_it) {
    pb_field *field = field_of(&(pb_source){5, 5, 0.7, 3, 0, 0}, 1, NULL);
    pb_source big = {5.5, 5, 3.3e7, 2, 0, 0};
    cr_assert_eq(pb_field_add(field, &big, NULL, NULL), PB_OK);
    cr_assert_eq(pb_field_add(field, &big, NULL, NULL), PB_OK);
    expect_failure(pb_field_add(field, &big, NULL, &error), PB_ERR_LIMIT, "capacity of 67108864");
    cr_assert_eq(pb_field_remove(field, 1, NULL), PB_OK);
    cr_assert_eq(pb_field_add(field, &big, NULL, NULL), PB_OK);
    cr_assert_eq(pb_field_remove(field, 1, NULL), PB_OK);
    cr_assert_eq(pb_field_remove(field, 2, NULL), PB_OK);
    expect_as_fresh(field, &(pb_source){5, 5, 0.7, 3, 0, 0}, 1);
    pb_field_destroy(field);

    field = field_of(NULL, 0, &(pb_field_options){sizeof(pb_field_options), 0.1, 1e12});
    cr_assert_eq(pb_field_add(field, &(pb_source){5, 5, 9e11, 2, 0, 0}, NULL, NULL), PB_OK);
    cr_assert_eq(info_of(field).maximum, 9e11);
    expect_failure(pb_field_add(field, &(pb_source){5, 5, 1, 2, 0, 0}, NULL, &error), PB_ERR_LIMIT,
                   "amplitude 1 is too small");
    pb_field_destroy(field);

    float floats[21 * 21];
    big.amplitude = 1e39;
    expect_failure(pb_field_compute(engine, map, &big, 1, NULL, floats, &error), PB_ERR_LIMIT,
                   "float");
}

Test(field, bad_values_are_named_and_change_nothing) {
    static const struct {
        pb_source source;
        const char *phrase;
    } cases[] = {
        {{1, 1, 1, 0, 0, 0}, "sigma is 0;"},        {{1, 1, 1, -2.5, 0, 0}, "sigma is -2.5;"},
        {{1, 1, NAN, 1, 0, 0}, "amplitude is nan"}, {{INFINITY, 1, 1, 1, 0, 0}, "x is inf"},
        {{1, -2e100, 1, 1, 0, 0}, "y is -2"},       {{1, 1, 1, 1, 3, 0}, "no falloff 3"},
        {{1, 1, 1, 1, 0, 1}, "reserved"},
    };
    pb_source sources[2] = {{5, 5, 1, 3, 0, 0}, {9, 9, 1, 3, 0, 0}};
    pb_field *field = field_of(sources, 2, NULL), *none;
    cr_assert_eq(pb_field_remove(field, 1, NULL), PB_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sources[1] = cases[i].source;
        expect_failure(pb_field_add(field, &sources[1], NULL, &error), PB_ERR_ARGUMENT,
                       cases[i].phrase);
        expect_failure(pb_field_create(engine, map, sources, 2, NULL, &none, &error),
                       PB_ERR_ARGUMENT, "source 1: ");
        cr_assert_null(none);
    }
    expect_failure(pb_field_move(field, 0, 1, NAN, &error), PB_ERR_ARGUMENT, "y is nan");
    expect_failure(pb_field_move(field, 1, 1, 1, &error), PB_ERR_ARGUMENT, "has been removed");
    expect_failure(pb_field_remove(field, 2, &error), PB_ERR_ARGUMENT, "no source 2");
    expect_as_fresh(field, sources, 1);
    pb_field_destroy(field);

    pb_field_options options = {sizeof options, 0, 0};
    expect_failure(pb_field_create(engine, map, NULL, 0, &options, &none, &error), PB_ERR_ARGUMENT,
                   "threshold is 0");
    options = (pb_field_options){sizeof options, 1, INFINITY};
    expect_failure(pb_field_create(engine, map, NULL, 0, &options, &none, &error), PB_ERR_ARGUMENT,
                   "capacity is inf");
}

Test(field, the_memory_limit_and_cancelling_are_obeyed) {
    pb_source source = {5, 5, 1, 90, 0, 0};
    use_map(PB_MOVES_8, 128, 256);
    pb_field *field = field_of(&source, 1, NULL), *none;
    for (size_t limit = 200000; limit <= 300000; limit += 100000) {
        use_engine(PB_ISA_AUTO, 4, limit);
        expect_failure(pb_field_create(engine, map, &source, 1, NULL, &none, &error), PB_ERR_MEMORY,
                       "memory limit");
    }
    use_engine(PB_ISA_AUTO, 4, 450000);
    expect_as_fresh(field, &source, 1);
    pb_engine_cancel(engine);
    cr_assert_eq(pb_field_create(engine, map, &source, 1, NULL, &none, NULL), PB_ERR_CANCELLED);
    cr_assert_null(none);
    pb_field_destroy(field);
}

Test(field, sources_are_read_by_column_name) {
    scratch_dir *dir = scratch_dir_create();
    const char *path = scratch_dir_write_text(dir, "s.csv",
                                              "Guards\r\nname;Sigma;Falloff;X;Y;Amplitude\r\n"
                                              "a;2,5;Linear;-3;4,25;-1\r\n\r\nb;1;;0;1e3;2\r\n");
    const pb_source want[] = {{-3, 4.25, -1, 2.5, PB_FALLOFF_LINEAR, 0}, {0, 1000, 2, 1, 0, 0}};
    pb_source *sources;
    size_t count;
    cr_assert_eq(pb_sources_read(path, &sources, &count, &error), PB_OK, "%s", error.message);
    cr_assert_eq(count, 2);
    cr_assert_arr_eq(sources, want, sizeof want);
    free(sources);

    path = scratch_dir_write_text(dir, "bad.csv", "x,y,amplitude,sigma\n1,1,1,1\n1,1,1,-0.5\n");
    expect_failure(pb_sources_read(path, &sources, &count, &error), PB_ERR_FORMAT, "bad.csv:3: ");
    cr_assert(!sources && count == 0);
    scratch_dir_remove(dir);
}
