/* Times live maps beside what they are measured against, on one thread, and prints one JSON object.
 * Times are the least of several rounds, in seconds for one edit or one query.
 *
 *     live-bench edit MAP
 *     live-bench replay SCENARIO
 *     live-bench walls|unedited TABLE QUERIES */
#include <math.h>
#include <pathbake/pathbake.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/random.h"
#include "formats/query/dynamic_scenario.h"

enum { ROUNDS = 3, MOST_QUERIES = 400, WALLS = 20, WALL_SIDE = 3, CELL_EDITS = 20000 };

static pb_error error;
static pb_engine *engine;

static void check(pb_status status) {
    if (status == PB_OK)
        return;
    fprintf(stderr, "live-bench: %s\n", error.message);
    exit(2);
}

static void *allocated(size_t count, size_t item_size) {
    void *items = calloc(count, item_size);
    if (!items)
        abort();
    return items;
}

static pb_solver *solver_of(const pb_map *map, pb_algorithm algorithm) {
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = algorithm;
    options.paths = options.effort = true;
    pb_solver *solver;
    check(pb_solver_from_map(engine, map, &options, &solver, &error));
    return solver;
}

static pb_solver_info info_of(const pb_solver *solver) {
    pb_solver_info info = {.size = sizeof info};
    pb_solver_describe(solver, &info);
    return info;
}

static pb_site random_open_cell(const pb_map *map, uint64_t *dice) {
    pb_site site;
    do
        site = pb_random_below(dice, pb_map_layout(map)->sites);
    while (!pb_map_is_open(map, site));
    return site;
}

/* Each blocks a cell somewhere else, so the caches are cold. */
static void time_edit(const char *path) {
    pb_map *map, *edited;
    pb_live *live;
    check(pb_map_read(path, NULL, &map, &error));
    check(pb_live_from_map(map, NULL, &live, &error));
    pb_solver *solver = solver_of(map, PB_ALGORITHM_JPS);
    pb_edit *edits = allocated(CELL_EDITS, sizeof *edits);
    double copying = INFINITY, in_place = INFINITY;
    uint64_t dice = 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < CELL_EDITS; i++)
            edits[i].site = random_open_cell(map, &dice);
        double start = pb_now();
        check(pb_map_edit(map, edits, 1, &edited, &error));
        check(pb_solver_update(solver, edited, &error));
        copying = fmin(copying, pb_now() - start);
        pb_map_destroy(map);
        map = edited;
        const pb_layout *layout = pb_map_layout(map);
        start = pb_now();
        for (size_t i = 0; i < CELL_EDITS; i++)
            check(pb_live_fill(live, pb_site_x(layout, edits[i].site),
                               pb_site_y(layout, edits[i].site), 1, 1, 0, &error));
        in_place = fmin(in_place, (pb_now() - start) / CELL_EDITS);
        check(pb_live_restore(live, 0, 0, layout->width, layout->height, &error));
    }
    printf("{\"copying\": %g, \"live\": %g}\n", copying, in_place);
    free(edits);
}

/* Solves each run of queries on a fresh map. Neither making nor preparing that is counted. */
static double replay_with_jps(const pb_dynamic_scenario *scenario) {
    const pb_layout *layout = &scenario->layout;
    const pb_dynamic_command *commands = scenario->commands.items;
    size_t count = scenario->commands.count, waiting = 0;
    double *costs = allocated(layout->sites, sizeof *costs), seconds = 0;
    pb_query *queries = allocated(count, sizeof *queries);
    pb_answer *answers = allocated(count, sizeof *answers);
    for (pb_site site = 0; site < layout->sites; site++)
        costs[site] = 1;
    for (size_t i = 0; i < count; i++) {
        if (commands[i].patch != PB_NO_PATCH) {
            const pb_scenario_patch *patch =
                (const pb_scenario_patch *)scenario->patches.items + commands[i].patch;
            for (size_t y = 0; y < patch->height; y++)
                memcpy(costs + (commands[i].y + y) * layout->width + commands[i].x,
                       (const double *)scenario->costs.items + patch->first_cost + y * patch->width,
                       patch->width * sizeof *costs);
            continue;
        }
        queries[waiting++] = commands[i].row.query;
        if (i + 1 < count && commands[i + 1].patch == PB_NO_PATCH)
            continue;
        pb_map *map;
        check(pb_map_from_costs(layout->width, layout->height, costs, NULL, &map, &error));
        pb_solver *solver = solver_of(map, PB_ALGORITHM_JPS);
        /* The first run takes the faults of new pages, and so does not count. */
        for (int run = 0; run < 2; run++) {
            for (size_t k = 0; k < waiting; k++)
                queries[k] = (pb_query){queries[k].to, queries[k].from};
            check(pb_solve(solver, queries, waiting, answers, &error));
        }
        seconds += info_of(solver).seconds;
        pb_solver_destroy(solver);
        pb_map_destroy(map);
        waiting = 0;
    }
    free(costs);
    free(queries);
    free(answers);
    return seconds;
}

static void time_replay(const char *path) {
    pb_dynamic_scenario scenario;
    check(pb_read_dynamic_scenario(path, &scenario, &error));
    pb_solve_file_options options;
    pb_solve_file_options_default(&options, sizeof options);
    options.check = true;
    pb_replay_report report = {.size = sizeof report};
    double jps = INFINITY, live = INFINITY, edits = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        jps = fmin(jps, replay_with_jps(&scenario));
        check(pb_replay(engine, path, &options, &report, &error));
        live = fmin(live, report.seconds);
        edits = fmin(edits, report.edit_seconds);
    }
    double queries = (double)report.queries;
    printf("{\"jps\": %g, \"live\": %g, \"edits\": %g, \"mismatches\": %g}\n", jps / queries,
           live / queries, edits / queries, (double)report.mismatches);
}

typedef struct trial {
    pb_table table;
    pb_live *live;
    pb_live_searcher *searcher;
    pb_query queries[MOST_QUERIES];
    size_t count;
    pb_site *path;
} trial;

/* Takes rows from all through the file. */
static void open_trial(trial *run, const char *table, const char *queries) {
    check(pb_table_open(&run->table, table, 0, &error));
    check(pb_live_from_table(&run->table, NULL, &run->live, &error));
    check(pb_live_searcher_create(run->live, &run->searcher, &error));
    run->path = allocated(pb_live_layout(run->live)->sites, sizeof *run->path);
    pb_query_reader *reader;
    check(pb_query_reader_open(queries, pb_live_layout(run->live), &reader, &error));
    uint64_t dice = 1;
    for (uint32_t rows = 1;; rows++) {
        pb_query_row row;
        size_t read;
        check(pb_query_reader_read(reader, &row, 1, &read, &error));
        if (!read)
            break;
        size_t place = run->count < MOST_QUERIES ? run->count++ : pb_random_below(&dice, rows);
        if (place < MOST_QUERIES)
            run->queries[place] = row.query;
    }
    pb_query_reader_close(reader);
}

static pb_answer live_path(trial *run, pb_query query) {
    pb_answer answer;
    check(pb_live_path(run->searcher, query.from, query.to, 0, 0, run->path,
                       pb_live_layout(run->live)->sites, &answer, &error));
    return answer;
}

static void time_unedited(trial *run) {
    double table = INFINITY, live = INFINITY;
    for (int round = 0; round < 3 * ROUNDS; round++) {
        double start = pb_now();
        for (size_t i = 0; i < run->count; i++)
            pb_table_path(&run->table, run->queries[i].from, run->queries[i].to, run->path,
                          pb_live_layout(run->live)->sites);
        double middle = pb_now();
        for (size_t i = 0; i < run->count; i++)
            live_path(run, run->queries[i]);
        live = fmin(live, (pb_now() - middle) / (double)run->count);
        table = fmin(table, (middle - start) / (double)run->count);
    }
    printf("{\"table\": %g, \"live\": %g}\n", table, live);
}

static pb_map *build_walls(trial *run) {
    pb_map *map, *walled;
    check(pb_map_from_table(&run->table, &map, &error));
    const pb_layout *layout = pb_map_layout(map);
    pb_edit edits[WALLS * WALL_SIDE * WALL_SIDE];
    size_t count = 0;
    uint64_t dice = 1;
    for (int wall = 0; wall < WALLS; wall++) {
        pb_site corner = random_open_cell(map, &dice);
        for (int64_t i = 0; i < (int64_t)WALL_SIDE * WALL_SIDE; i++) {
            edits[count] = (pb_edit){pb_cell_site(layout, pb_site_x(layout, corner) + i % WALL_SIDE,
                                                  pb_site_y(layout, corner) + i / WALL_SIDE),
                                     0, 0};
            count += edits[count].site != PB_NO_SITE;
        }
    }
    check(pb_map_edit(map, edits, count, &walled, &error));
    check(pb_live_edit(run->live, edits, count, &error));
    pb_map_destroy(map);
    return walled;
}

static void time_walls(trial *run) {
    pb_solver *solver = solver_of(build_walls(run), PB_ALGORITHM_ASTAR);
    static double astar[MOST_QUERIES], live[MOST_QUERIES];
    static pb_answer answers[MOST_QUERIES];
    double searched = 0;
    for (int round = 0; round < ROUNDS; round++) {
        check(pb_solve(solver, run->queries, run->count, answers, &error));
        for (size_t i = 0; i < run->count; i++) {
            pb_answer_detail detail = {.size = sizeof detail};
            pb_solver_detail(solver, i, &detail);
            uint64_t before = pb_live_expansions(run->searcher);
            double start = pb_now();
            pb_answer answer = live_path(run, run->queries[i]);
            live[i] = fmin(pb_now() - start, round ? live[i] : INFINITY);
            astar[i] = fmin(detail.seconds, round ? astar[i] : INFINITY);
            searched += !round && pb_live_expansions(run->searcher) > before;
            if (answer.outcome != answers[i].outcome ||
                fabs(answer.cost - answers[i].cost) > 1e-6 * answer.cost)
                abort();
        }
    }
    double astar_sum = 0, live_sum = 0, worst = 0, slow = 0, count = (double)run->count;
    for (size_t i = 0; i < run->count; i++) {
        astar_sum += astar[i];
        live_sum += live[i];
        worst = fmax(worst, live[i] / astar[i]);
        slow += live[i] > 2 * astar[i];
    }
    printf("{\"astar\": %g, \"live\": %g, \"searched\": %g, \"worst\": %g, \"slow\": %g}\n",
           astar_sum / count, live_sum / count, searched / count, worst, slow / count);
}

int main(int count, char **words) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 1;
    check(pb_engine_create(&options, &engine, &error));
    static trial run;
    if (count == 3 && !strcmp(words[1], "edit")) {
        time_edit(words[2]);
    } else if (count == 3 && !strcmp(words[1], "replay")) {
        time_replay(words[2]);
    } else if (count == 4) {
        open_trial(&run, words[2], words[3]);
        (strcmp(words[1], "walls") ? time_unedited : time_walls)(&run);
    } else {
        fputs("usage: live-bench edit MAP | replay SCENARIO | walls|unedited TABLE QUERIES\n",
              stderr);
        return 2;
    }
    return 0;
}
