/* Fails each allocation of a matrix, by each method, and of a field in turn, those from the arenas
 * too. AddressSanitizer finds what then leaks. */
#include <pathbake/pathbake.h>
#include <string.h>

#include "stress/allocator.h"

enum { SIDE = 9, SITES = SIDE * SIDE, FEW = 3 };

/* Fills at most SITES * SITES values. */
typedef pb_status (*job_fn)(pb_engine *engine, const pb_map *map, const void *options,
                            double *values, pb_error *error);

static pb_status fill_matrix(pb_engine *engine, const pb_map *map, const void *options,
                             double *values, pb_error *error) {
    return pb_matrix_fill(engine, map, options, values, sizeof(double[SITES][SITES]), NULL, error);
}

static pb_status fill_field(pb_engine *engine, const pb_map *map, const void *source,
                            double *values, pb_error *error) {
    pb_field *field;
    size_t id;
    pb_status status = pb_field_create(engine, map, source, 1, NULL, &field, error);
    for (int i = 0; status == PB_OK && i < 70; i++)
        status = pb_field_add(field, source, &id, error);
    if (status == PB_OK)
        memcpy(values, pb_field_values(field), SITES * sizeof *values);
    pb_field_destroy(field);
    return status;
}

static void check(pb_engine *engine, const pb_map *map, job_fn job, const void *options) {
    static double right[SITES * SITES], values[SITES * SITES];
    memset(right, 0, sizeof right);
    allocations = 0;
    require(job(engine, map, options, right, NULL) == PB_OK, "the first try failed");
    long count = allocations, failures = 0;
    for (failing_allocation = 1; failing_allocation <= count; failing_allocation++) {
        pb_error error = {0};
        memset(values, 0, sizeof values);
        allocations = 0;
        pb_status status = job(engine, map, options, values, &error);
        for (size_t i = 0; status == PB_OK && i < sizeof right / sizeof *right; i++)
            require(values[i] == right[i], "a value differs");
        require(status == PB_OK || (status == PB_ERR_MEMORY && error.message[0]),
                "a wrong failure");
        failures += status != PB_OK;
    }
    require(failures > 0, "the allocator is not being watched");
    failing_allocation = 0;
}

static void check_matrices(pb_engine *engine, const pb_map *map) {
    static const pb_site few[FEW] = {0, SITES / 2, SITES - 1};
    for (unsigned method = 0; pb_matrix_method_name((pb_matrix_method)method); method++) {
        pb_matrix_options all;
        pb_matrix_options_default(&all, sizeof all);
        all.method = (pb_matrix_method)method;
        pb_matrix_options wide = all, tall = all;
        wide.sources = tall.targets = few;
        wide.source_count = tall.target_count = FEW;
        check(engine, map, fill_matrix, &all);
        check(engine, map, fill_matrix, &wide);
        check(engine, map, fill_matrix, &tall);
    }
}

int main(void) {
    double costs[SITES];
    pb_arc arcs[2 * SITES];
    for (pb_site site = 0; site < SITES; site++) {
        costs[site] = site % 7 == 2 ? 0 : 1 + site % 3;
        arcs[site] = (pb_arc){site, (site + 1) % SITES, 0x1p33};
        arcs[SITES + site] = (pb_arc){site, (site + SIDE) % SITES, site % 4};
    }
    pb_engine *engine;
    pb_map *grid, *graph;
    require(pb_engine_create(NULL, &engine, NULL) == PB_OK, "no engine");
    require(pb_map_from_costs(SIDE, SIDE, costs, NULL, &grid, NULL) == PB_OK, "no grid");
    require(pb_map_from_arcs(SITES, arcs, sizeof arcs / sizeof *arcs, NULL, &graph, NULL) == PB_OK,
            "no graph");
    check_matrices(engine, grid);
    check_matrices(engine, graph);
    check(engine, grid, fill_field, &(pb_source){.x = 3, .y = 4, .amplitude = 2, .sigma = 2});
    pb_map_destroy(grid);
    pb_map_destroy(graph);
    pb_engine_destroy(engine);
    return 0;
}
