/* Saves a world, or its raster with a scenario whose lengths a solver finds. */
#include <pathbake/map_write.h>
#include <pathbake/solver.h>
#include <pathbake/world_file.h>

#include "base/random.h"
#include "base/sized.h"
#include "formats/world/json.h"
#include "text/printer.h"

enum { MOST_QUERIES = 1000000, MOST_ROUNDS = 1000, BUCKET_LENGTH = 4 };

typedef struct row {
    pb_query query;
    double length;
} row;

typedef struct scenario {
    const pb_map *map;
    size_t wanted, count;
    row *rows;
    pb_query *queries;
    pb_answer *answers;
} scenario;

void pb_world_write_options_default(pb_world_write_options *options, size_t size) {
    pb_world_write_options defaults = {.size = sizeof defaults, .queries = 100, .seed = 1};
    pb_fill_defaults(options, size, &defaults);
}

/* The map must have one. */
static pb_site roll_open_site(const pb_map *map, uint64_t *dice) {
    for (;;) {
        pb_site site = pb_random_below(dice, pb_map_layout(map)->sites);
        if (pb_map_is_open(map, site))
            return site;
    }
}

static pb_status find_rows(pb_engine *engine, scenario *s, uint64_t dice, pb_error *error) {
    pb_site open = 0, sites = pb_map_layout(s->map)->sites;
    while (open < sites && !pb_map_is_open(s->map, open))
        open++;
    if (open == sites)
        return pb_fail(error, PB_ERR_ARGUMENT, "the raster has no open cell for a scenario");
    pb_solver *solver;
    pb_status status = pb_solver_from_map(engine, s->map, NULL, &solver, error);
    for (int round = 0; status == PB_OK && s->count < s->wanted && round < MOST_ROUNDS; round++) {
        size_t count = s->wanted - s->count;
        for (size_t i = 0; i < count; i++) {
            s->queries[i].from = roll_open_site(s->map, &dice);
            s->queries[i].to = roll_open_site(s->map, &dice);
        }
        status = pb_solve(solver, s->queries, count, s->answers, error);
        for (size_t i = 0; status == PB_OK && i < count; i++)
            if (s->answers[i].outcome == PB_FOUND)
                s->rows[s->count++] = (row){s->queries[i], s->answers[i].cost};
    }
    pb_solver_destroy(solver);
    return status;
}

static int compare_rows(const void *first, const void *second) {
    const row *a = first, *b = second;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    if (a->query.from != b->query.from)
        return a->query.from < b->query.from ? -1 : 1;
    return (a->query.to > b->query.to) - (a->query.to < b->query.to);
}

static void print_rows(pb_printer *printer, const scenario *s, const char *map_path) {
    const char *name = map_path + strlen(map_path);
    while (name > map_path && name[-1] != '/' && name[-1] != '\\' && (uint8_t)name[-1] >= ' ')
        name--;
    unsigned width = pb_map_layout(s->map)->width, height = pb_map_layout(s->map)->height;
    pb_print(printer, "version 1\n");
    for (const row *r = s->rows; r < s->rows + s->count; r++) {
        unsigned from = r->query.from, to = r->query.to;
        pb_printf(printer, "%u\t", (unsigned)(r->length / BUCKET_LENGTH));
        pb_print(printer, name);
        pb_printf(printer, "\t%u\t%u\t%u\t%u\t%u\t%u", width, height, from % width, from / width,
                  to % width, to / width);
        pb_print_real(printer, "\t", r->length);
        pb_print(printer, "\n");
    }
}

static pb_status print_scenario(pb_engine *engine, const pb_map *map, const char *map_path,
                                const pb_world_write_options *options, pb_printer *printer) {
    scenario s = {.map = map, .wanted = options->queries};
    s.rows = calloc(s.wanted, sizeof *s.rows);
    s.queries = calloc(s.wanted, sizeof *s.queries);
    s.answers = calloc(s.wanted, sizeof *s.answers);
    if (s.rows && s.queries && s.answers)
        printer->status = find_rows(engine, &s, options->seed, printer->error);
    else
        printer->status = pb_fail_memory(printer->error);
    if (printer->status == PB_OK) {
        qsort(s.rows, s.count, sizeof *s.rows, compare_rows);
        print_rows(printer, &s, map_path);
    }
    free(s.rows);
    free(s.queries);
    free(s.answers);
    return printer->status;
}

static pb_status write_raster(pb_engine *engine, const pb_world *world, const char *path,
                              const pb_world_write_options *options, pb_error *error) {
    pb_printer printer = {.error = error};
    pb_map *map;
    pb_status status = pb_map_from_world(world, NULL, &map, error);
    if (status == PB_OK && options->scenario_path)
        status = pb_output_open(options->scenario_path, &printer.output, error);
    if (status == PB_OK && printer.output)
        status = print_scenario(engine, map, path, options, &printer);
    if (status == PB_OK)
        status = pb_map_write(engine, map, path, NULL, NULL, error);
    pb_map_destroy(map);
    if (status == PB_OK && printer.output)
        return pb_output_commit(printer.output, error);
    pb_output_discard(printer.output);
    return status;
}

pb_status pb_world_write(pb_engine *engine, const pb_world *world, const char *path,
                         const pb_world_write_options *options, pb_error *error) {
    if (!engine || !world || !path)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, world and path must not be NULL");
    pb_world_write_options chosen;
    pb_world_write_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    if (chosen.queries < 1 || chosen.queries > MOST_QUERIES)
        return pb_fail(error, PB_ERR_ARGUMENT, "a scenario takes 1 to %d queries, not %u",
                       MOST_QUERIES, (unsigned)chosen.queries);
    if (pb_has_extension(path, ".map"))
        return write_raster(engine, world, path, &chosen, error);
    if (!pb_has_extension(path, ".json"))
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "unknown extension; a world is saved as .json, or its raster as .map");
    if (chosen.scenario_path)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "a scenario's lengths are those of the raster, so it goes with a .map");
    return pb_world_write_json(world, path, error);
}
