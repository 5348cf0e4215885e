/* Bakes of every kind, and the uses of a table. */
#include <math.h>

#include "bake/moves/cluster.h"
#include "bake/moves/memory_plan.h"
#include "faults/scenario.h"

/* One winding corridor, which is quick to bake, but has enough cells for two pieces. */
static pb_map *two_piece_map(void) {
    enum { WIDTH = 130, HEIGHT = 15 };
    double costs[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            costs[y][x] = y % 2 == 0 || x == (y % 4 == 1 ? WIDTH - 1 : 0);
    pb_map *map;
    pause_faults();
    TRY(pb_map_from_costs(WIDTH, HEIGHT, costs[0], NULL, &map, &error));
    resume_faults();
    return map;
}

static pb_bake_options checkpoints_every(double seconds) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.checkpoint_seconds = seconds;
    return options;
}

static pb_engine *limited_engine(size_t max_memory) {
    pb_engine_options options = {.size = sizeof options, .threads = 1, .max_memory = max_memory};
    pb_engine *limited;
    pause_faults();
    TRY(pb_engine_create(&options, &limited, &error));
    resume_faults();
    return limited;
}

/* The least that a bake accepts, with which every finished piece goes to disk. */
static size_t least_memory(const pb_map *map) {
    size_t too_little = 0;
    for (size_t step = 1 << 22; step; step /= 2) {
        pb_memory_plan plan;
        pb_engine *limited = limited_engine(too_little + step);
        too_little += pb_plan_memory(limited, map, &plan, NULL) == PB_OK ? 0 : step;
        pb_engine_destroy(limited);
    }
    return too_little + 1;
}

static void bake_in_memory(const pb_map *map, pb_optimize goal) {
    pb_bake_options options = checkpoints_every(INFINITY);
    options.optimize = goal;
    void *bytes;
    size_t size;
    TRY(pb_bake_memory(engine, map, &options, &bytes, &size, NULL, &error));
    note(bytes, size);
    pb_bake_free(bytes);
}

void play_bake_in_memory(unsigned variant) {
    bake_in_memory(small_map((map_kind)variant), variant ? PB_OPTIMIZE_SIZE : PB_OPTIMIZE_SPEED);
}

void play_bake_on_threads(unsigned variant) {
    bake_in_memory(small_map(LINKED_TERRAIN), (pb_optimize)variant);
}

void play_checkpoints(unsigned variant) {
    pb_map *map = two_piece_map();
    pb_bake_options options = checkpoints_every(variant);
    pb_bake_report report = {.size = sizeof report};
    TRY(pb_bake_file(engine, map, &options, output("a.pbt"), &report, &error));
    require(report.pieces > 1, "the map is too small");
    pb_map_destroy(map);
}

/* To the checkpoint, and without one. */
void play_spilling(unsigned variant) {
    static size_t limit;
    if (!limit)
        limit = least_memory(small_map(PLAIN_GRID));
    pb_engine *tight = limited_engine(limit);
    pb_bake_options options = checkpoints_every(variant ? INFINITY : 30);
    pb_bake_report report = {.size = sizeof report};
    TRY(pb_bake_file(tight, small_map(PLAIN_GRID), &options, output("a.pbt"), &report, &error));
    require(report.spilled_bytes || report.resumed_pieces, "nothing was spilled");
    pb_engine_destroy(tight);
}

void play_estimate(unsigned variant) {
    pb_bake_estimate estimate = {.size = sizeof estimate};
    TRY(pb_estimate_bake(engine, small_map((map_kind)variant), NULL, &estimate, &error));
    note_number((double)estimate.table_bytes);
}

void play_shards(unsigned variant) {
    const pb_map *map = small_map(variant ? GRAPH : LINKED_TERRAIN);
    static size_t limit;
    if (variant && !limit)
        limit = least_memory(map);
    pb_engine *tight = variant ? limited_engine(limit) : NULL;
    pb_bake_options options = checkpoints_every(0);
    const char *shards[] = {"0.pbs", "1.pbs"};
    for (uint32_t i = 0; i < 2; i++)
        TRY(pb_bake_shard(engine, map, &options, i, 2, output(shards[i]), NULL, &error));
    TRY(pb_merge_shards(tight ? tight : engine, shards, 2, output("a.pbt"), NULL, &error));
    pb_engine_destroy(tight);
}

static pb_status ask(unsigned threads, pb_piece_range *range, void *leader, pb_error *failure) {
    (void)failure;
    *range = pb_leader_assign(leader, 0, threads);
    return PB_OK;
}

static pb_status deliver(const void *bytes, size_t size, void *leader, pb_error *failure) {
    return pb_leader_accept(leader, bytes, size, failure);
}

static pb_status lead(const pb_map *map, bool with_member, const char *path) {
    pb_bake_options options = checkpoints_every(0);
    pb_bake_leader *leader;
    pb_status status = pb_leader_open(engine, map, &options, path, 2, &leader, &error);
    pb_leader_link link = {sizeof link, ask, deliver, leader};
    if (status == PB_OK)
        status = with_member ? pb_bake_for_leader(engine, map, &options, &link, &error)
                             : pb_leader_work(leader, 1, &error);
    if (status == PB_OK)
        return pb_leader_finish(leader, NULL, &error);
    pb_leader_abandon(leader);
    return status;
}

void play_shared_bake(unsigned variant) {
    TRY(lead(small_map((map_kind)variant), true, output("a.pbt")));
    TRY(lead(small_map((map_kind)variant), false, output("b.pbt")));
}

void play_tables(unsigned variant) {
    pause_faults();
    TRY(pb_bake_file(engine, small_map((map_kind)variant), NULL, output("a.pbt"), NULL, &error));
    resume_faults();
    pb_table table;
    pb_map *map;
    pb_verify_report report = {.size = sizeof report};
    TRY(pb_table_open(&table, "a.pbt", 0, &error));
    TRY(pb_table_verify(engine, &table, &(pb_verify_options){sizeof(pb_verify_options), 2, 1},
                        &report, &error));
    require(report.pairs && !report.wrong, "the table is wrong");
    TRY(pb_map_from_table(&table, &map, &error));
    note_map(map);
    pb_map_destroy(map);

    pb_solver_options options;
    pb_solver_options_default(&options, sizeof options);
    options.paths = options.nearest = true;
    pb_solver *solver;
    pb_answer answers[2];
    TRY(pb_solver_from_table(engine, &table, &options, &solver, &error));
    TRY(pb_solve(solver, (pb_query[]){{0, LAST}, {0, 4}}, 2, answers, &error));
    note(answers, sizeof answers);
    pb_solver_destroy(solver);
    pb_table_close(&table);
}

/* The second has a one-way link, so that there are labels each way. */
void play_corner_labels(unsigned variant) {
    enum { WIDTH = 7 };
    double costs[WIDTH * WIDTH];
    for (int i = 0; i < WIDTH * WIDTH; i++)
        costs[i] = i % 11 != 9;
    pb_map_options map_options;
    pb_map_options_default(&map_options, sizeof map_options);
    map_options.links = &(pb_arc){0, WIDTH * WIDTH - 1, 1};
    map_options.link_count = variant;
    pb_map *map;
    pause_faults();
    TRY(pb_map_from_costs(WIDTH, WIDTH, costs, &map_options, &map, &error));
    resume_faults();
    pb_bake_options options = checkpoints_every(INFINITY);
    options.method = PB_TABLE_CORNERS;
    TRY(pb_bake_file(engine, map, &options, output("a.pbt"), NULL, &error));
    pb_map_destroy(map);
}
