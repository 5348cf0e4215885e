/* Dense matrices by every method, against the verifier. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/matrix.h>

#include "matrix/names.h"
#include "search/verifier.h"
#include "support/baked.h"
#include "support/sample_map.h"
#include "support/scratch_dir.h"

static uint32_t below(uint64_t *seed, uint32_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % limit;
}

/* Blocked and repeated sites too. Free `sources` afterwards. */
static pb_matrix_options random_places(const pb_map *map, size_t rows, size_t columns,
                                       uint64_t seed) {
    pb_site *sites = calloc(rows + columns, sizeof *sites);
    cr_assert(sites);
    for (size_t i = 0; i < rows + columns; i++)
        sites[i] = below(&seed, map->layout.sites);
    return (pb_matrix_options){sizeof(pb_matrix_options),
                               sites,
                               rows,
                               sites + rows,
                               columns,
                               PB_DTYPE_F64,
                               1,
                               PB_MATRIX_AUTO};
}

static double *true_costs(const pb_map *map, const pb_matrix_options *options) {
    size_t rows = options->source_count, columns = options->target_count;
    bool by_column = columns < rows;
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    pb_weight *weights = calloc(map->layout.sites, sizeof *weights);
    double *costs = calloc(rows * columns, sizeof *costs);
    cr_assert(scratch && weights && costs);
    for (size_t line = 0; line < (by_column ? columns : rows); line++) {
        pb_verifier_flood(verifier, (by_column ? options->targets : options->sources)[line],
                          by_column, weights, scratch);
        for (size_t i = 0; i < (by_column ? rows : columns); i++) {
            pb_weight weight = weights[(by_column ? options->sources : options->targets)[i]];
            costs[by_column ? i * columns + line : line * columns + i] =
                weight == PB_WEIGHT_FAR ? INFINITY : (double)weight / map->scale;
        }
    }
    free(weights);
    free(scratch);
    pb_verifier_destroy(verifier);
    return costs;
}

static pb_matrix_report expect_values(pb_engine *engine, const pb_map *map,
                                      const pb_matrix_options *options, const void *expected,
                                      const char *what) {
    size_t bytes = options->source_count * options->target_count * pb_dtype_size(options->type);
    void *values = malloc(bytes);
    pb_matrix_report report = {.size = sizeof report};
    pb_error error = {0};
    cr_assert(values);
    memset(values, 0x5a, bytes);
    if (pb_matrix_fill(engine, map, options, values, bytes, &report, &error) != PB_OK ||
        memcmp(values, expected, bytes) != 0)
        cr_assert_fail("%s: %s, %s: %s", what, pb_matrix_method_name(options->method),
                       pb_isa_name(pb_engine_isa(engine)), error.message);
    free(values);
    return report;
}

/* By `method` alone, or by each if that is PB_MATRIX_AUTO. Reports on `method`. */
static pb_matrix_report check_random(pb_engine *engine, const pb_map *map, size_t rows,
                                     size_t columns, pb_matrix_method method, const char *what) {
    pb_matrix_options options = random_places(map, rows, columns, rows);
    double *expected = true_costs(map, &options);
    options.method = method;
    pb_matrix_report report = expect_values(engine, map, &options, expected, what);
    while (method == PB_MATRIX_AUTO && pb_matrix_method_name(++options.method))
        expect_values(engine, map, &options, expected, what);
    free(expected);
    free((void *)options.sources);
    return report;
}

static pb_map *noisy_grid(uint32_t side, uint32_t terrains, const pb_map_options *options) {
    double *costs = calloc((size_t)side * side, sizeof *costs);
    uint64_t seed = side;
    pb_map *map;
    cr_assert(costs);
    for (uint32_t i = 0; i < side * side; i++)
        costs[i] = i < side || i >= side * (side - 1) || below(&seed, 8)
                       ? 1 + below(&seed, terrains) * 0.7371
                       : 0;
    cr_assert_eq(pb_map_from_costs(side, side, costs, options, &map, NULL), PB_OK);
    free(costs);
    return map;
}

/* With a degree of 0, a ring whose steps all cost `cost`, and whose numbers are scattered. */
static pb_map *graph_of(uint32_t nodes, uint32_t degree, double cost) {
    uint32_t count = degree ? nodes * degree : nodes;
    pb_arc *arcs = calloc(count, sizeof *arcs);
    uint64_t seed = nodes;
    pb_map *map;
    cr_assert(arcs);
    for (uint32_t i = 0; i < count; i++)
        arcs[i] = degree ? (pb_arc){i % nodes, below(&seed, nodes), below(&seed, (uint32_t)cost)}
                         : (pb_arc){i, (i + nodes / 2) % nodes, cost};
    cr_assert_eq(pb_map_from_arcs(nodes, arcs, count, NULL, &map, NULL), PB_OK);
    free(arcs);
    return map;
}

Test(matrix, every_method_is_exact_on_every_kind_of_map) {
    static const size_t shapes[][2] = {{40, 33}, {3, 290}, {300, 5}, {1, 1}, {70, 150}};
    unsigned wide = 0;
    for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++) {
        if (!pb_isa_available(isa))
            continue;
        pb_engine *engine = make_limited_engine(1, isa, 0);
        for (uint64_t seed = 0; seed < 140; seed++) {
            sample_map *sample = sample_map_random(seed + 1000 * (uint64_t)isa, 22);
            const size_t *shape = shapes[seed % 5];
            wide += check_random(engine, sample->map, shape[0], shape[1], PB_MATRIX_AUTO,
                                 sample->description)
                        .lane_bits == 64;
            sample_map_destroy(sample);
        }
        pb_engine_destroy(engine);
    }
    cr_expect_gt(wide, 0);
}

Test(matrix, a_dissection_is_shared_out_among_threads) {
    const pb_arc portal = {3, 130 * 130 - 5, 0};
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    pb_engine *engine = make_limited_engine(3, PB_ISA_AUTO, 0);
    for (uint32_t variant = 0; variant < 2; variant++) {
        options.links = &portal;
        options.link_count = variant;
        pb_map *map = noisy_grid(130, 1 + 8 * variant, &options);
        check_random(engine, map, 20000, 19, PB_MATRIX_DISSECTION, "tall");
        check_random(engine, map, 19, 20000, PB_MATRIX_DISSECTION, "broad");
        pb_map_destroy(map);
    }
    pb_map *tangle = graph_of(700, 4, 50);
    check_random(engine, tangle, 90, 90, PB_MATRIX_AUTO, "large fronts");
    pb_map_destroy(tangle);
    pb_engine_destroy(engine);
}

/* Every cell to a few targets, at the size from which values are written around the cache. */
Test(matrix, a_large_matrix_is_right_in_every_type) {
    enum { SIDE = 120, ROWS = SIDE * SIDE, COLUMNS = 601, DISTINCT = 7 };
    pb_engine *engine = make_limited_engine(2, PB_ISA_AUTO, 0);
    pb_map *map = noisy_grid(SIDE, 1, NULL);
    pb_matrix_options options = random_places(map, ROWS, COLUMNS, 3);
    pb_site *sites = (pb_site *)options.sources;
    for (pb_site i = 0; i < ROWS + COLUMNS; i++)
        sites[i] = i < ROWS ? i : sites[ROWS + (i - ROWS) % DISTINCT];
    options.target_count = DISTINCT;
    double *costs = true_costs(map, &options);
    void *expected = malloc(sizeof(double[ROWS][COLUMNS]));
    cr_assert(expected);
    options.target_count = COLUMNS;
    for (; options.type <= PB_DTYPE_U16; options.type++) {
        options.scale = options.type >= PB_DTYPE_U32 ? 100 : 1;
        for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
            double cost = costs[i / COLUMNS * DISTINCT + i % COLUMNS % DISTINCT];
            if (options.type == PB_DTYPE_F64)
                ((double *)expected)[i] = cost;
            else if (options.type == PB_DTYPE_F32)
                ((float *)expected)[i] = (float)cost;
            else if (options.type == PB_DTYPE_U32)
                ((uint32_t *)expected)[i] = isinf(cost) ? UINT32_MAX : (uint32_t)rint(cost * 100);
            else
                ((uint16_t *)expected)[i] = isinf(cost) ? UINT16_MAX : (uint16_t)rint(cost * 100);
        }
        expect_values(engine, map, &options, expected, pb_dtype_name(options.type));
    }
    free(expected);
    free(costs);
    free(sites);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}

Test(matrix, lanes_widen_just_where_a_path_needs_it) {
    pb_engine *engine = make_limited_engine(2, PB_ISA_AUTO, 0);
    pb_map *narrow = graph_of(401, 0, 1000001), *wide = graph_of(401, 0, 6000001);
    cr_expect_eq(check_random(engine, narrow, 50, 60, PB_MATRIX_AUTO, "ring").lane_bits, 32);
    cr_expect_eq(check_random(engine, wide, 50, 60, PB_MATRIX_AUTO, "dear ring").lane_bits, 64);
    pb_map_destroy(narrow);
    pb_map_destroy(wide);
    pb_engine_destroy(engine);
}

static pb_matrix_method chosen_for(pb_map *map, size_t rows, size_t columns) {
    pb_engine *engine = make_limited_engine(1, PB_ISA_AUTO, 0);
    pb_matrix_options options = random_places(map, rows, columns, 1);
    double *expected = true_costs(map, &options);
    pb_matrix_method method = expect_values(engine, map, &options, expected, "auto").method;
    free(expected);
    free((void *)options.sources);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return method;
}

/* A street that is few moves deep, by way of dear arcs that no shortest path takes. */
static pb_map *street_with_ferries(void) {
    enum { NODES = 3001, STRIDE = 1237 };
    static pb_arc arcs[3 * NODES];
    for (pb_site i = 0; i < NODES; i++) {
        pb_site here = i * STRIDE % NODES, next = (here + STRIDE) % NODES;
        arcs[3 * (size_t)i] = (pb_arc){here, next, 1};
        arcs[3 * (size_t)i + 1] = (pb_arc){next, here, 1};
        arcs[3 * (size_t)i + 2] = (pb_arc){here, i % 8 ? here : i * i % NODES, 9000};
    }
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(NODES, arcs, 3 * (size_t)NODES, NULL, &map, NULL), PB_OK);
    return map;
}

Test(matrix, auto_suits_the_map) {
    cr_expect_neq(chosen_for(street_with_ferries(), 64, 64), PB_MATRIX_LANES);
    cr_expect_eq(chosen_for(noisy_grid(64, 1, NULL), 1, 100), PB_MATRIX_FLOODS);
    cr_expect_eq(chosen_for(noisy_grid(64, 1, NULL), 200, 200), PB_MATRIX_DISSECTION);
    cr_expect_eq(chosen_for(graph_of(150, 100, 99), 150, 150), PB_MATRIX_FLOYD_WARSHALL);
    cr_expect_eq(chosen_for(graph_of(3000, 4, 99), 64, 64), PB_MATRIX_LANES);
    cr_expect_eq(chosen_for(graph_of(3001, 0, 99), 200, 200), PB_MATRIX_DISSECTION, "a deep graph");
}

static pb_status one_cost(double cost, pb_dtype type, double scale, void *values) {
    pb_engine *engine = make_limited_engine(1, PB_ISA_AUTO, 0);
    pb_map *map;
    cr_assert_eq(pb_map_from_arcs(2, &(pb_arc){0, 1, cost}, 1, NULL, &map, NULL), PB_OK);
    pb_matrix_options options = {.size = sizeof options, .type = type, .scale = scale};
    pb_status status =
        pb_matrix_fill(engine, map, &options, values, 4 * pb_dtype_size(type), NULL, NULL);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return status;
}

Test(matrix, a_type_holds_the_result_or_is_refused) {
    uint16_t small[4];
    uint32_t large[4];
    float real[4];
    cr_assert_eq(one_cost(6553.44, PB_DTYPE_U16, 10, small), PB_OK);
    cr_expect_arr_eq(small, ((uint16_t[]){0, 65534, 65535, 0}), sizeof small);
    cr_expect_eq(one_cost(6553.46, PB_DTYPE_U16, 10, small), PB_ERR_LIMIT);
    cr_expect(one_cost(2.5, PB_DTYPE_U16, 1, small) == PB_OK && small[1] == 2);
    cr_expect(one_cost(2.6, PB_DTYPE_U16, 1, small) == PB_OK && small[1] == 3);
    cr_assert_eq(one_cost(4294967294, PB_DTYPE_U32, 1, large), PB_OK);
    cr_expect_arr_eq(large, ((uint32_t[]){0, UINT32_MAX - 1, UINT32_MAX, 0}), sizeof large);
    cr_expect_eq(one_cost(4294967295, PB_DTYPE_U32, 1, large), PB_ERR_LIMIT);
    cr_assert_eq(one_cost(0.1, PB_DTYPE_F32, 1, real), PB_OK);
    cr_expect_arr_eq(real, ((float[]){0, 0.1F, INFINITY, 0}), sizeof real);
    cr_expect_eq(one_cost(1e39, PB_DTYPE_F32, 1, real), PB_ERR_LIMIT);
    cr_expect_eq(one_cost(1e-42, PB_DTYPE_F32, 1, real), PB_ERR_LIMIT);
    cr_expect_eq(one_cost(1, PB_DTYPE_F32, 2, real), PB_ERR_ARGUMENT);
    cr_expect_eq(one_cost(1, PB_DTYPE_U32, 0, large), PB_ERR_ARGUMENT);
    cr_expect_eq(one_cost(1, PB_DTYPE_I32, 1, large), PB_ERR_ARGUMENT);
}

Test(matrix, a_file_is_made_in_blocks_within_the_memory_limit) {
    scratch_dir *dir = scratch_dir_create();
    pb_map *map = noisy_grid(24, 1, NULL);
    pb_matrix_options options = random_places(map, 700, 600, 5);
    double *expected = true_costs(map, &options);
    pb_engine *engine = make_limited_engine(4, PB_ISA_AUTO, 2 << 20),
              *cramped = make_limited_engine(1, PB_ISA_AUTO, 1000);
    const char *path = scratch_dir_path(dir, "m.npy");
    cr_expect_eq(pb_matrix_write(cramped, map, &options, path, NULL, NULL), PB_ERR_MEMORY);
    cr_expect_eq(scratch_dir_count(dir), 0);
    for (; pb_matrix_method_name(options.method); options.method++) {
        pb_matrix_report report = {.size = sizeof report};
        size_t size;
        cr_assert_eq(pb_matrix_write(engine, map, &options, path, &report, NULL), PB_OK);
        const char *file = scratch_dir_read(dir, "m.npy", &size);
        cr_assert(report.bytes == sizeof(double[700][600]) && size > report.bytes);
        cr_expect_eq(memcmp(file + size - report.bytes, (const char *)expected, report.bytes), 0);
    }
    pb_engine_cancel(cramped); /* the survey stops, before any plan finds the room too small */
    cr_expect_eq(pb_matrix_write(cramped, map, NULL, path, NULL, NULL), PB_ERR_CANCELLED);
    pb_engine_cancel(engine);
    cr_expect_eq(pb_matrix_write(engine, map, NULL, scratch_dir_path(dir, "n.npy"), NULL, NULL),
                 PB_ERR_CANCELLED);
    cr_expect_eq(scratch_dir_count(dir), 1);
    free(expected);
    free((void *)options.sources);
    pb_engine_destroy(engine);
    pb_engine_destroy(cramped);
    pb_map_destroy(map);
    scratch_dir_remove(dir);
}

Test(matrix, bad_places_and_buffers_are_refused) {
    pb_engine *engine = make_limited_engine(1, PB_ISA_AUTO, 0);
    pb_map *map = graph_of(3, 0, 1);
    pb_matrix_options options = {.size = sizeof options, .scale = 1, .targets = (pb_site[]){2, 3}};
    pb_matrix_report report = {.size = sizeof report};
    double values[9];
    cr_expect(pb_matrix_measure(map, NULL, &report, NULL) == PB_OK &&
              report.bytes == sizeof values);
    cr_expect_eq(pb_matrix_fill(engine, map, NULL, values, sizeof values - 1, NULL, NULL),
                 PB_ERR_ARGUMENT);
    cr_expect(pb_matrix_fill(engine, map, &options, NULL, 0, &report, NULL) == PB_OK &&
              report.columns == 0);
    options.target_count = 2;
    cr_expect_eq(pb_matrix_fill(engine, map, &options, values, sizeof values, NULL, NULL),
                 PB_ERR_ARGUMENT);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
}
