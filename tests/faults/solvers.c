/* Batches of queries, from memory and from files; searches of states; and sweeps. */
#include <string.h>

#include "faults/scenario.h"
#include "solve/tracing.h"
#include "support/random.h"
#include "sweep/cluster.h"

enum { BIG_SIDE = 72, QUERIES = 48, REPEATS = 8 };

static pb_solver_options options_for(pb_algorithm algorithm) {
    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.algorithm = algorithm;
    options.paths = options.nearest = true;
    return options;
}

static void solve(pb_solver *solver, const pb_query *queries, size_t count) {
    pb_answer answers[QUERIES];
    TRY(pb_solve(solver, queries, count, answers, &error));
    note(answers, count * sizeof *answers);
    for (size_t i = 0; i < count; i++)
        note(pb_solver_path(solver, i), answers[i].length * sizeof(pb_site));
}

void play_solvers(unsigned variant) {
    static const pb_query queries[] = {{0, LAST}, {LAST, 4}, {9, 1}};
    pb_solver_options options = options_for((pb_algorithm)(variant / 2));
    const pb_map *map = small_map(variant % 2 ? LINKED_TERRAIN : PLAIN_GRID);
    options.smooth = variant % 2 == 0;
    if (pb_algorithm_refusal(options.algorithm, map))
        map = small_map(options.algorithm == PB_ALGORITHM_BFS ? FOUR_WAY_GRID : PLAIN_GRID);
    options.smooth &= map == small_map(PLAIN_GRID);
    pb_map *edited;
    pause_faults();
    TRY(pb_map_edit(map, &(pb_edit){4, 0, 1}, 1, &edited, &error));
    resume_faults();

    pb_solver *solver;
    pb_answer answer;
    uint8_t visited[SITES];
    pb_goals_query either = {0, 2, (pb_site[]){LAST, 7}};
    TRY(pb_solver_from_map(engine, map, &options, &solver, &error));
    solve(solver, queries, 3);
    TRY(pb_solve_traced(solver, &either, &answer, visited, &error));
    note(visited, sizeof visited);
    TRY(pb_solver_update(solver, edited, &error));
    TRY(pb_solve_goals(solver, &either, 1, &answer, &error));
    note(&answer, sizeof answer);
    pb_solver_destroy(solver);
    pb_map_destroy(edited);
}

/* A noisy grid; or terrain, where searching is slow, with only three goals. */
static pb_map *big_map(pb_moves moves, bool common_goals, pb_query queries[QUERIES]) {
    static double costs[BIG_SIDE * BIG_SIDE];
    uint64_t random = 1;
    for (size_t i = 0; i < BIG_SIDE * BIG_SIDE; i++)
        costs[i] = common_goals ? (double)(1 + i * i % 7) : !random_chance(&random, 20);
    for (size_t i = 0; i < QUERIES; i++) {
        queries[i].from = random_below(&random, BIG_SIDE * BIG_SIDE);
        queries[i].to =
            common_goals && i >= 3 ? queries[i % 3].to : random_below(&random, BIG_SIDE * BIG_SIDE);
        costs[queries[i].from] = 1;
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = moves;
    pb_map *map;
    pause_faults();
    TRY(pb_map_from_costs(BIG_SIDE, BIG_SIDE, costs, &options, &map, &error));
    resume_faults();
    return map;
}

static void solve_big_batch(pb_algorithm algorithm, bool common_goals) {
    pb_query queries[QUERIES];
    pb_map *map = big_map(PB_MOVES_8, common_goals, queries);
    pb_solver_options options = options_for(algorithm);
    options.nearest = false;
    pb_solver *solver;
    pb_solver_info info = {.size = sizeof info};
    TRY(pb_solver_from_map(engine, map, &options, &solver, &error));
    solve(solver, queries, QUERIES);
    pb_solver_describe(solver, &info);
    require(!common_goals || info.floods == 3, "the goals were not flooded");
    pb_solver_destroy(solver);
    pb_map_destroy(map);
}

void play_solver_on_threads(unsigned variant) {
    solve_big_batch(PB_ALGORITHM_JPS_PLUS, variant);
}

void play_common_goals(unsigned variant) {
    solve_big_batch((pb_algorithm)variant, true);
}

/* Each algorithm, then a table, then floods. Each repeat turns the queries round, so that other
 * workers get them however the system schedules. */
void play_warm_batches(unsigned variant) {
    bool tabled = variant == PB_ALGORITHM_ASTAR_CAN + 1,
         flooded = variant > PB_ALGORITHM_ASTAR_CAN + 1;
    pb_solver_options options = options_for(tabled || flooded ? 0 : (pb_algorithm)variant);
    options.smooth = options.nearest = !flooded && variant != PB_ALGORITHM_BFS;
    pb_query queries[2 * QUERIES];
    pb_map *map = big_map(variant == PB_ALGORITHM_BFS ? PB_MOVES_4 : PB_MOVES_8, flooded, queries);
    memcpy(queries + QUERIES, queries, sizeof queries / 2);
    void *bytes = NULL;
    size_t size;
    pb_table table;
    pb_solver *solver;
    if (tabled) {
        TRY(pb_bake_memory(engine, map, NULL, &bytes, &size, NULL, &error));
        TRY(pb_table_open_memory(&table, bytes, size, 0, &error));
        TRY(pb_solver_from_table(engine, &table, &options, &solver, &error));
    } else {
        TRY(pb_solver_from_map(engine, map, &options, &solver, &error));
    }
    solve(solver, queries, QUERIES);
    pb_answer answers[QUERIES];
    for (size_t repeat = 1; repeat <= REPEATS; repeat++)
        WARM(pb_solve(solver, queries + repeat * 7 % QUERIES, QUERIES, answers, &error));
    pb_solver_destroy(solver);
    pb_bake_free(bytes);
    pb_map_destroy(map);
}

#define MAP_TEXT "type octile\nheight 1\nwidth 3\nmap\n...\n"
#define SCENARIO_TEXT "version 1\n0\ta.map\t3\t1\t0\t0\t2\t0\t2\n"

/* pb_solve_file drives the query reader and the result writer. */
void play_query_files(unsigned variant) {
    const char *queries = variant ? input("a.scen", SCENARIO_TEXT)
                                  : input("a.csv", "from_x,from_y,to_x,to_y,cost\n0,0,2,0,2\n");
    pb_solver_options options = options_for(PB_ALGORITHM_AUTO);
    pb_solve_file_options job = {.size = sizeof job, .check = true};
    pb_solve_report report = {.size = sizeof report};
    pb_map *map;
    pb_solver *solver;
    TRY(pb_map_from_costs(3, 1, (double[]){1, 1, 1}, NULL, &map, &error));
    TRY(pb_solver_from_map(engine, map, &options, &solver, &error));
    job.results_path = output(variant ? "b.jsonl" : "b.csv");
    TRY(pb_solve_file(solver, queries, &job, &report, &error));
    require(report.checked == 1 && !report.mismatches, "a wrong answer");
    pb_solver_destroy(solver);
    pb_map_destroy(map);
}

static pb_status count_on(const void *state, pb_successors *successors, void *context) {
    (void)context;
    for (uint32_t step = 1; step <= 3; step++)
        pb_add_successor(successors, &(uint32_t){*(const uint32_t *)state + step}, step, step);
    return PB_OK;
}

static bool has_counted(const void *state, void *goal) {
    return *(const uint32_t *)state == *(uint32_t *)goal;
}

void play_states(unsigned variant) {
    pb_state_options options = {
        sizeof options, sizeof(uint32_t), count_on, has_counted, NULL, 1, 0};
    uint32_t start = variant, goals[] = {5, 5000};
    pb_state_query queries[] = {{&start, &goals[0]}, {&start, &goals[1]}};
    pb_state_solver *solver;
    pb_answer answers[2];
    TRY(pb_state_solver_create(engine, &options, &solver, &error));
    TRY(pb_solve_states(solver, queries, 2, answers, &error));
    note(answers, sizeof answers);
    pb_state_solver_destroy(solver);
}

static pb_sweep_options sweep_options(const char *const *algorithm) {
    input("a.map", MAP_TEXT);
    input("b.map", MAP_TEXT); /* a sweep of one map keeps no checkpoint */
    pb_sweep_options options;
    pb_sweep_options_default(&options, sizeof options);
    options.algorithms = algorithm;
    options.algorithm_count = 1;
    options.random_queries = 2;
    options.checkpoint = "a.checkpoint";
    return options;
}

/* A map that fails is a record, not a failure, so its status is checked here. */
static void judge(pb_sweep *sweep, uint64_t queries) {
    bool failed = false;
    const pb_sweep_record *record;
    for (size_t i = 0; (record = pb_sweep_record_at(sweep, i)); i++) {
        error.status = record->status;
        strncpy(error.message, record->message, sizeof error.message - 1);
        if (!must_retry(record->status, "a sweep's record"))
            require(record->verdict == PB_VERDICT_OK && record->found, "a wrong record");
        failed |= record->status != PB_OK;
        queries -= record->queries;
    }
    require(failed || !queries, "a map or a scenario was passed over in silence");
    pb_sweep_destroy(sweep);
}

void play_sweep(unsigned variant) {
    static const char *const algorithms[] = {"table", "astar", "textbook"}, *const folder = ".";
    pb_sweep_options options = sweep_options(&algorithms[variant]);
    pb_sweep *sweep;
    if (variant)
        input("a.map.scen", SCENARIO_TEXT);
    options.reports =
        (const char *[]){timed_output("r.html"), timed_output("r.json"), timed_output("r.csv")};
    options.report_count = 3;
    TRY(pb_sweep_run(engine, variant ? &folder : (const char *[]){"a.map"}, 1, &options, &sweep,
                     &error));
    judge(sweep, variant ? 3 : 2);
}

static pb_status ask(unsigned threads, pb_piece_range *range, void *leader, pb_error *failure) {
    (void)threads, (void)failure;
    *range = pb_sweep_leader_assign(leader);
    return PB_OK;
}

static pb_status deliver(const void *bytes, size_t size, void *leader, pb_error *failure) {
    return pb_sweep_leader_accept(leader, bytes, size, failure);
}

static pb_status lead(const pb_sweep_options *options, bool with_member, pb_sweep **sweep) {
    const char *const paths[] = {"a.map", "b.map"};
    pb_sweep_leader *leader;
    pb_status status = pb_sweep_leader_open(engine, paths, 2, options, &leader, &error);
    pb_leader_link link = {sizeof link, ask, deliver, leader};
    if (status == PB_OK)
        status = with_member ? pb_sweep_for_leader(engine, paths, 2, options, &link, &error)
                             : pb_sweep_leader_work(leader, &error);
    if (status != PB_OK) {
        pb_sweep_leader_abandon(leader);
        return status;
    }
    return pb_sweep_leader_finish(leader, sweep, &error);
}

void play_shared_sweep(unsigned variant) {
    const char *algorithm = "auto";
    pb_sweep_options options = sweep_options(&algorithm);
    options.reports = (const char *[]){timed_output("r.csv")};
    options.report_count = 1;
    pb_sweep *sweep = NULL;
    TRY(lead(&options, variant, &sweep));
    judge(sweep, 4);
}
