/* Runs every exact solver, flood, matrix and table against the verifier, on seeded random maps.
 *
 *     differential-test [QUERIES] [SEED]
 *
 * Each map has the next seed, and all that is done with it follows from that seed alone. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "differential/trial.h"
#include "support/sample_map.h"
#include "support/true_costs.h"

enum { DEFAULT_QUERIES = 100 * QUERIES, ISAS = PB_ISA_NEON + 1, TEAMS = 4 };

static pb_engine *engines[ISAS][TEAMS]; /* made when first drawn */

void fail(const trial *t, const char *format, ...) {
    fprintf(stderr, "%s\n%s", t->description, t->subject);
    if (t->engine)
        fprintf(stderr, " (%s, %u threads)", pb_isa_name(pb_engine_isa(t->engine)),
                pb_engine_threads(t->engine));
    fputs(": ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTo repeat it: ./dev differential 1 %" PRIu64 "\n", t->seed);
    _Exit(1);
}

void expect_ok(const trial *t, pb_status status) {
    if (status != PB_OK)
        fail(t, "%s", t->error.message);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

void begin_subject(trial *t, const char *subject) {
    static const unsigned threads[TEAMS] = {1, 2, 3, 7};
    pb_isa isa = (pb_isa)random_below(&t->random, ISAS);
    uint32_t team = random_chance(&t->random, 70) ? 0 : 1 + random_below(&t->random, TEAMS - 1);
    pb_engine_options options = {.size = sizeof options,
                                 .threads = threads[team],
                                 .isa = pb_isa_available(isa) ? isa : PB_ISA_SCALAR};
    t->subject = subject;
    if (!engines[isa][team])
        expect_ok(t, pb_engine_create(&options, &engines[isa][team], &t->error));
    t->engine = engines[isa][team];
}

double true_cost(const trial *t, pb_site from, size_t goal) {
    pb_weight weight = t->weights[goal][from];
    return weight == PB_WEIGHT_FAR ? INFINITY : (double)weight / t->map->scale;
}

pb_outcome true_outcome(const trial *t, pb_site from, size_t goal) {
    if (!pb_map_is_open(t->map, from))
        return PB_START_BLOCKED;
    if (!pb_map_is_open(t->map, t->goals[goal]))
        return PB_GOAL_BLOCKED;
    return t->weights[goal][from] == PB_WEIGHT_FAR ? PB_NO_PATH : PB_FOUND;
}

/* Any 468 numbers in a row give every combination: of 3 step costs, the agents, and 26 ways to
 * move, of which 21 have diagonals. Corner rules matter most to the smallest agent. */
static pb_rules numbered_rules(uint64_t number) {
    static const double diagonals[] = {M_SQRT2, 1, 1.5, 2, 2.5, 0.7, M_PI / 2};
    static const uint32_t agents[] = {1, 2, 1, 3, 1, 4};
    uint32_t index = (uint32_t)(number % 468 * 115 % 468), moves = index / 18;
    return (pb_rules){.step_cost = (pb_step_cost)(index % 3),
                      .agent_size = agents[index / 3 % 6],
                      .moves = moves < 21 ? PB_MOVES_8 : (pb_moves)(moves - 20),
                      .corners = (pb_corners)(moves % 3),
                      .diagonal = diagonals[moves / 3 % 7]};
}

static pb_site random_end(trial *t) {
    pb_site site = t->map->nodes && random_chance(&t->random, 95)
                       ? random_open_site(t->map, &t->random)
                       : random_below(&t->random, t->map->layout.sites);
    return perhaps_any_heading(t, site);
}

static void draw_queries(trial *t) {
    expect_ok(t, pb_verifier_create(t->map, &t->verifier, &t->error));
    const pb_layout *layout = &t->map->layout;
    const size_t ends = layout->sites + (layout->compass ? pb_layer_stride(layout) : 0);
    void *scratch = allocate(pb_verifier_scratch_bytes(t->verifier), 1);
    for (size_t i = 0; i < STARTS; i++)
        t->starts[i] = random_end(t);
    for (size_t i = 0; i < GOALS; i++) {
        t->goals[i] = random_end(t);
        t->weights[i] = allocate(ends, sizeof(pb_weight));
        pb_verifier_flood(t->verifier, t->goals[i], true, t->weights[i], scratch);
        for (pb_site any = layout->sites; any < ends; any++)
            t->weights[i][any] = pb_verifier_weight_at(t->verifier, t->weights[i], any);
    }
    for (size_t i = 0; i < QUERIES; i++)
        t->queries[i] = (pb_query){t->starts[i / GOALS], t->goals[i % GOALS]};
    free(scratch);
}

/* Returns how many of the queries have a path. */
static uint64_t run_trial(uint64_t seed) {
    trial t = {.seed = seed, .random = ~seed, .subject = "the verifier"};
    /* The large ones span several of the solvers' blocks, and more than a word of cells. */
    uint32_t side = random_chance(&t.random, 4) ? 80 : random_chance(&t.random, 40) ? 36 : 18;
    pb_rules rules = numbered_rules(seed / 2);
    sample_map *sample = sample_map_with_rules(seed, side, seed % 2 ? NULL : &rules);
    if (seed % 5 < 2)
        sample_map_add_water(sample, seed);
    if (seed % 7 < 2)
        sample_map_reshape_cells(sample, seed);
    if (seed % 5 == 2 || (seed % 5 == 1 && rules.step_cost != PB_STEP_MEAN4 && seed % 2 == 0))
        sample_map_measure(sample, seed);
    t.description = sample->description;
    pb_map *headed = seed % 11 < 2 ? with_headings(&t, sample) : NULL;
    t.map = headed ? headed : sample->map;
    draw_queries(&t);
    if (t.map->measures)
        check_measures(&t, sample);
    if (headed)
        check_headings(&t, sample);
    check_searches(&t);
    check_floods(&t);
    check_matrices(&t);
    check_tables(&t);
    uint64_t found = 0;
    for (size_t i = 0; i < QUERIES; i++)
        found += true_outcome(&t, t.queries[i].from, i % GOALS) == PB_FOUND;
    for (size_t i = 0; i < GOALS; i++)
        free(t.weights[i]);
    pb_verifier_destroy(t.verifier);
    pb_map_destroy(headed);
    sample_map_destroy(sample);
    return found;
}

static bool parse_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

int main(int count, char **words) {
    uint64_t queries = DEFAULT_QUERIES, first = 1, maps = 0, found = 0;
    if (count > 3 || (count > 1 && !parse_number(words[1], &queries)) || !queries ||
        (count > 2 && !parse_number(words[2], &first))) {
        fputs("Usage: ./dev differential [QUERIES] [SEED]\n", stderr);
        return 2;
    }
    for (; maps * QUERIES < queries; maps++) {
        if (maps % 100 == 0) /* narrows down a crash, which names no seed */
            fprintf(stderr, "from seed %" PRIu64 "\n", first + maps);
        found += run_trial(first + maps);
    }
    printf("%" PRIu64 " queries on %" PRIu64 " maps, %" PRIu64 " with a path: all agree\n",
           maps * QUERIES, maps, found);
    for (size_t i = 0; i < ISAS * TEAMS; i++)
        pb_engine_destroy(engines[i / TEAMS][i % TEAMS]);
    return 0;
}
