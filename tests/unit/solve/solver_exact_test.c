/* Checks every algorithm, and tables, against the verifier on sample maps: with one goal and with
 * several, with and without `nearest`. */
#include <criterion/criterion.h>
#include <math.h>

#include "search/nearest.h"
#include "search/verifier.h"
#include "solve/algorithms.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/seeds.h"
#include "support/solving.h"

enum { QUERIES = 24, MOST_GOALS = 4, SIDE = 20, SITES = SIDE * SIDE };

typedef struct trial {
    sample_map *sample;
    pb_verifier *verifier;
    pb_goals_query queries[QUERIES];
    pb_site goals[QUERIES][MOST_GOALS];
    pb_weight weights[QUERIES][SITES]; /* from each query's start */
} trial;

/* Twice the offset of a hex's centre along its shifted row or column. */
static int64_t doubled(int64_t along, int64_t line, bool odd_is_shifted) {
    return 2 * along + (line % 2 == odd_is_shifted);
}

/* Rises with the distance. Hexes are measured in doubled coordinates, unlike in the library. */
static double cell_gap(const pb_map *map, size_t a, size_t b) {
    if (map->coordinates) {
        double x = map->coordinates[2 * a] - map->coordinates[2 * b];
        double y = map->coordinates[2 * a + 1] - map->coordinates[2 * b + 1];
        return x * x + y * y;
    }
    size_t width = map->layout.width;
    int64_t ax = (int64_t)(a % width), ay = (int64_t)(a / width);
    int64_t bx = (int64_t)(b % width), by = (int64_t)(b / width);
    pb_moves moves = map->rules.moves;
    if (moves == PB_MOVES_8 || moves == PB_MOVES_4)
        return (double)((ax - bx) * (ax - bx) + (ay - by) * (ay - by));
    bool rows = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_EVEN_R;
    bool odd = moves == PB_MOVES_HEX_ODD_R || moves == PB_MOVES_HEX_ODD_Q;
    int64_t lines = llabs(rows ? ay - by : ax - bx);
    int64_t halves = llabs(rows ? doubled(ax, ay, odd) - doubled(bx, by, odd)
                                : doubled(ay, ax, odd) - doubled(by, bx, odd));
    int64_t steps = lines + (halves > lines ? (halves - lines) / 2 : 0);
    return (double)steps;
}

static double gap(const pb_map *map, size_t agent, size_t goal) {
    double least = INFINITY;
    for (size_t y = 0; y < map->rules.agent_size; y++)
        for (size_t x = 0; x < map->rules.agent_size; x++)
            least = fmin(least, cell_gap(map, agent + y * map->layout.width + x, goal));
    return least;
}

static pb_site nearest_to(const pb_map *map, const pb_weight *weights, pb_site goal) {
    pb_site best = PB_NO_SITE;
    for (pb_site site = 0; site < map->layout.sites; site++) {
        if (weights[site] == PB_WEIGHT_FAR)
            continue;
        if (best == PB_NO_SITE || gap(map, site, goal) < gap(map, best, goal) ||
            (gap(map, site, goal) == gap(map, best, goal) && weights[site] < weights[best]))
            best = site;
    }
    return best;
}

typedef struct truth {
    pb_outcome outcome;
    pb_weight weight;
    pb_site end; /* with PB_NEAREST, as is the goal */
    uint32_t goal;
} truth;

static truth truth_of(const trial *t, size_t index, bool nearest) {
    const pb_map *map = t->sample->map;
    const pb_goals_query *query = &t->queries[index];
    const pb_weight *weights = t->weights[index];
    bool inside = false, open = false;
    truth want = {PB_FOUND, PB_WEIGHT_FAR, PB_NO_SITE, 0};
    for (uint32_t i = 0; i < query->goal_count; i++) {
        pb_site goal = query->goals[i];
        inside |= goal < map->layout.sites;
        open |= pb_map_is_open(map, goal);
        if (goal < map->layout.sites && weights[goal] < want.weight)
            want.weight = weights[goal];
    }
    if (want.weight != PB_WEIGHT_FAR)
        return want;
    if (!inside || query->from >= map->layout.sites)
        return (truth){.outcome = PB_OUT_OF_BOUNDS};
    if (!pb_map_is_open(map, query->from))
        return (truth){.outcome = PB_START_BLOCKED};
    if (!nearest)
        return (truth){.outcome = open ? PB_NO_PATH : PB_GOAL_BLOCKED};
    for (uint32_t i = 0; i < query->goal_count; i++) {
        if (query->goals[i] >= map->layout.sites)
            continue;
        pb_site site = nearest_to(map, weights, query->goals[i]);
        double own = gap(map, site, query->goals[i]);
        double least =
            want.end == PB_NO_SITE ? INFINITY : gap(map, want.end, query->goals[want.goal]);
        if (own < least || (own == least && weights[site] < want.weight))
            want = (truth){PB_NEAREST, weights[site], site, i};
    }
    return want;
}

/* What is wrong with an answer, or NULL. */
static const char *fault_of(const trial *t, const pb_solver *solver, size_t index, pb_answer answer,
                            const pb_solver_options *options) {
    truth want = truth_of(t, index, options->nearest);
    const pb_goals_query *query = &t->queries[index];
    const pb_site *path = pb_solver_path(solver, index);
    pb_answer_detail detail = detail_of(solver, index);
    if (answer.outcome != want.outcome)
        return "the outcome";
    if (want.outcome != PB_FOUND && want.outcome != PB_NEAREST)
        return isinf(answer.cost) && !answer.length && !path && !detail.expansions &&
                       detail.end == PB_NO_SITE
                   ? NULL
                   : "what goes with no path";
    if (answer.cost != (double)want.weight / t->sample->map->scale)
        return "the cost";
    if (want.outcome == PB_FOUND ? detail.end != query->goals[detail.goal]
                                 : detail.end != want.end || detail.goal != want.goal)
        return "the goal or end";
    if (!options->paths)
        return path || answer.length ? "a path that was not asked for" : NULL;
    return pb_verifier_check_path(t->verifier, query->from, detail.end, path, answer.length,
                                  want.weight) == PB_PATH_RIGHT
               ? NULL
               : "the path";
}

static void check_solver(const trial *t, pb_engine *engine, const pb_table *table,
                         const pb_solver_options *options, size_t *outcomes) {
    pb_solver *solver = make_solver(engine, t->sample->map, table, options);
    pb_answer answers[QUERIES];
    if (pb_solve_goals(solver, t->queries, QUERIES, answers, NULL) != PB_OK)
        cr_assert_fail("%s", t->sample->description);
    for (size_t i = 0; i < QUERIES; i++) {
        const char *fault = fault_of(t, solver, i, answers[i], options);
        if (fault)
            cr_assert_fail("%s is wrong: query %zu, %s, table %d, nearest %d, %s", fault, i,
                           pb_algorithm_name(options->algorithm), table != NULL, options->nearest,
                           t->sample->description);
        outcomes[answers[i].outcome]++;
    }
    pb_solver_destroy(solver);
}

static pb_site any_site(uint64_t *random, uint32_t sites) {
    if (random_chance(random, 4))
        return random_chance(random, 50) ? sites : PB_NO_SITE;
    return random_below(random, sites);
}

static void begin_trial(trial *t, uint64_t seed) {
    t->sample = sample_map_random(seed, SIDE);
    if (pb_verifier_create(t->sample->map, &t->verifier, NULL) != PB_OK)
        cr_assert_fail("no verifier");
    void *scratch = malloc(pb_verifier_scratch_bytes(t->verifier));
    for (size_t i = 0; i < QUERIES; i++) {
        pb_site from = any_site(&seed, t->sample->sites);
        t->queries[i] = (pb_goals_query){from, i % 2 ? 1 : 1 + i / 2 % MOST_GOALS, t->goals[i]};
        for (size_t goal = 0; goal < MOST_GOALS; goal++)
            t->goals[i][goal] = random_chance(&seed, 3) ? from : any_site(&seed, t->sample->sites);
        pb_verifier_flood(t->verifier, from, false, t->weights[i], scratch);
    }
    free(scratch);
}

Test(solver_exact, every_algorithm_and_the_table_agree_with_the_verifier) {
    static trial t;
    size_t outcomes[PB_OUTCOME_SLOTS] = {0};
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (uint64_t seed = 1; seed <= TRIED(150); seed++) {
        begin_trial(&t, seed);
        baked table = bake_on(engine, t.sample->map, false);
        for (int variant = 0; variant < (pb_nearest_refusal(t.sample->map) ? 1 : 2); variant++) {
            pb_solver_options options = path_options(PB_ALGORITHM_AUTO);
            options.nearest = variant;
            options.paths = seed % 5 != 0;
            check_solver(&t, engine, &table.table, &options, outcomes);
            for (; !pb_algorithm_is_guided(options.algorithm); options.algorithm++)
                if (!pb_algorithm_refusal(options.algorithm, t.sample->map))
                    check_solver(&t, engine,
                                 options.algorithm && seed % 4 == 0 ? &table.table : NULL, &options,
                                 outcomes);
        }
        baked_free(&table);
        pb_verifier_destroy(t.verifier);
        sample_map_destroy(t.sample);
    }
    for (pb_outcome outcome = PB_FOUND; outcome <= PB_NEAREST; outcome++)
        cr_expect(outcome == PB_BAD_TABLE || outcomes[outcome] > 100, "%s",
                  pb_outcome_name(outcome));
    pb_engine_destroy(engine);
}

static void mix(uint64_t *hash, uint64_t value) {
    *hash ^= value;
    *hash = random_next(hash);
}

static uint64_t hash_batch(pb_engine *engine, const pb_map *map, const pb_table *table,
                           const pb_solver_options *options) {
    enum { COUNT = 150 };
    pb_query queries[COUNT];
    pb_answer answers[COUNT];
    fill_queries(7, map, queries, COUNT);
    pb_solver *solver = make_solver(engine, map, table, options);
    cr_assert_eq(pb_solve(solver, queries, COUNT, answers, NULL), PB_OK);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT; i++) {
        mix(&hash, answers[i].outcome);
        mix(&hash, isfinite(answers[i].cost) ? (uint64_t)ldexp(answers[i].cost, 42) : 0);
        mix(&hash, detail_of(solver, i).expansions);
        for (uint32_t step = 0; step < answers[i].length; step++)
            mix(&hash, pb_solver_path(solver, i)[step]);
    }
    pb_solver_destroy(solver);
    return hash;
}

/* It changes, and is then to be replaced, when a method breaks ties or counts expansions
 * differently. */
#define BATCH_HASH UINT64_C(0x6d5f2d8ed21de050)

Test(solver_exact, output_is_the_same_at_any_thread_count_and_instruction_set) {
    static const unsigned threads[] = {1, 2, 3, 8, 33};
    pb_map *maps[] = {scattered_map(1, 48, 1), scattered_map(2, 48, 3)};
    baked tables[] = {bake_plainly(maps[0]), bake_plainly(maps[1])};
    uint64_t table_hashes[2] = {0}; /* of the first run: a table's ties are the baker's to choose */
    for (size_t run = 0; run < sizeof threads / sizeof *threads; run++) {
        pb_isa isa = pb_isa_available((pb_isa)run) ? (pb_isa)run : PB_ISA_AUTO;
        pb_engine *engine = make_engine(threads[run], isa);
        uint64_t hash = 0;
        for (size_t m = 0; m < 2; m++) {
            pb_solver_options options = path_options(PB_ALGORITHM_AUTO);
            options.nearest = true;
            uint64_t from_table = hash_batch(engine, maps[m], &tables[m].table, &options);
            table_hashes[m] = run ? table_hashes[m] : from_table;
            cr_expect_eq(from_table, table_hashes[m], "%u threads", threads[run]);
            for (; !pb_algorithm_is_guided(options.algorithm); options.algorithm++) {
                options.smooth = options.algorithm == PB_ALGORITHM_AUTO;
                if (!pb_algorithm_refusal(options.algorithm, maps[m]))
                    mix(&hash, hash_batch(engine, maps[m], NULL, &options));
            }
        }
        cr_expect_eq(hash, BATCH_HASH, "%#llx with %u threads and %s", (unsigned long long)hash,
                     threads[run], pb_isa_name(isa));
        pb_engine_destroy(engine);
    }
    for (size_t m = 0; m < 2; m++) {
        baked_free(&tables[m]);
        pb_map_destroy(maps[m]);
    }
}
