#include "support/baked.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "search/verifier.h"

pb_engine *make_limited_engine(unsigned threads, pb_isa isa, size_t max_memory) {
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = threads;
    options.isa = isa;
    options.max_memory = max_memory;
    pb_engine *engine;
    pb_error error;
    cr_assert_eq(pb_engine_create(&options, &engine, &error), PB_OK, "%s", error.message);
    return engine;
}

pb_engine *make_engine(unsigned threads, pb_isa isa) {
    return make_limited_engine(threads, isa, 0);
}

baked bake_as(pb_engine *engine, const pb_map *map, const pb_bake_options *options) {
    baked result = {.report.size = sizeof result.report};
    pb_error error;
    pb_status status =
        pb_bake_memory(engine, map, options, &result.bytes, &result.size, &result.report, &error);
    if (status == PB_OK)
        status = pb_table_open_memory(&result.table, result.bytes, result.size, 0, &error);
    cr_assert_eq(status, PB_OK, "%s", error.message);
    return result;
}

baked bake_by(pb_engine *engine, const pb_map *map, pb_table_method method) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = method;
    return bake_as(engine, map, &options);
}

baked bake_with(pb_engine *engine, const pb_map *map, pb_optimize goal, bool wide_lanes) {
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_MOVES;
    options.optimize = goal;
    options.wide_lanes = wide_lanes;
    return bake_as(engine, map, &options);
}

baked bake_on(pb_engine *engine, const pb_map *map, bool wide_lanes) {
    return bake_with(engine, map, PB_OPTIMIZE_SIZE, wide_lanes);
}

baked bake_for(const pb_map *map, pb_optimize goal) {
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    baked result = bake_with(engine, map, goal, false);
    pb_engine_destroy(engine);
    return result;
}

baked bake_plainly(const pb_map *map) {
    return bake_for(map, PB_OPTIMIZE_SIZE);
}

void baked_free(baked *table) {
    pb_table_close(&table->table);
    pb_bake_free(table->bytes);
}

static pb_outcome expected_outcome(const pb_map *map, pb_site from, pb_site to, pb_weight weight) {
    if (!pb_map_is_open(map, from))
        return PB_START_BLOCKED;
    if (!pb_map_is_open(map, to))
        return PB_GOAL_BLOCKED;
    return weight == PB_WEIGHT_FAR ? PB_NO_PATH : PB_FOUND;
}

/* Criterion's assertions are slow, so these run unasserted and only a failure is reported. */
static bool move_is_right(const pb_table *table, const pb_map *map, const pb_verifier *verifier,
                          pb_query query, const pb_weight *weights) {
    pb_site next;
    pb_outcome expected = expected_outcome(map, query.from, query.to, weights[query.from]);
    if (pb_table_reach(table, query.from, query.to) != expected ||
        pb_table_next(table, query.from, query.to, &next) != expected)
        return false;
    if (expected != PB_FOUND || query.from == query.to)
        return next == (expected == PB_FOUND ? query.to : PB_NO_SITE);
    return weights[query.from] == pb_verifier_step(verifier, query.from, next) + weights[next];
}

/* In halves of a hex, or in cells. */
static void centre_of(const pb_map *map, pb_site site, int64_t at[2]) {
    int64_t x = pb_site_x(&map->layout, site), y = pb_site_y(&map->layout, site);
    pb_moves moves = map->rules.moves;
    at[0] = 2 * x + (moves == PB_MOVES_HEX_ODD_R    ? y % 2
                     : moves == PB_MOVES_HEX_EVEN_R ? 1 - y % 2
                                                    : 0);
    at[1] = 2 * y + (moves == PB_MOVES_HEX_ODD_Q    ? x % 2
                     : moves == PB_MOVES_HEX_EVEN_Q ? 1 - x % 2
                                                    : 0);
}

static bool goes_straight(const pb_map *map, const pb_site three[3]) {
    if (map->layout.kind != PB_MAP_GRID)
        return false;
    int64_t at[3][2];
    for (size_t i = 0; i < 3; i++)
        centre_of(map, three[i], at[i]);
    bool straight = true;
    for (size_t axis = 0; axis < 2; axis++)
        straight &= at[1][axis] - at[0][axis] == at[2][axis] - at[1][axis] &&
                    llabs(at[1][axis] - at[0][axis]) <= 2;
    return straight;
}

static bool turns_are_right(const pb_table *table, const pb_map *map, pb_query query,
                            const pb_site *path, pb_answer whole) {
    pb_site *turns = calloc(whole.length, sizeof *turns);
    pb_answer answer = pb_table_turns(table, query.from, query.to, turns, whole.length);
    bool right = answer.cost == whole.cost;
    uint32_t count = 0;
    for (uint32_t at = 0; at < whole.length && right; at++) {
        bool needed = at == 0 || at == whole.length - 1 || !goes_straight(map, path + at - 1);
        bool listed = count < answer.length && turns[count] == path[at];
        right = listed == needed || (listed && map->arc_count); /* a link may lie in line */
        count += listed;
    }
    free(turns);
    return right && count == answer.length;
}

static bool cursor_is_right(const pb_table *table, const pb_map *map, const pb_verifier *verifier,
                            pb_query query, pb_weight weight, pb_site *path) {
    pb_cursor cursor;
    if (pb_cursor_start(&cursor, table, query.from, query.to) != PB_FOUND)
        return false;
    uint32_t length = 1;
    path[0] = query.from;
    while ((path[length] = pb_cursor_next(&cursor, table)) != PB_NO_SITE && length < map->nodes)
        length++;
    return pb_cursor_next(&cursor, table) == PB_NO_SITE &&
           pb_verifier_check_path(verifier, query.from, query.to, path, length, weight) ==
               PB_PATH_RIGHT;
}

/* From every site and one past them, by both kinds of batch. */
static bool costs_are_right(const pb_table *table, const pb_map *map, pb_site to,
                            const pb_weight *weights) {
    size_t stride = 1 + map->layout.sites / 100, count = map->layout.sites / stride + 2;
    pb_site *from = calloc(count, sizeof *from);
    pb_query *queries = calloc(count, sizeof *queries);
    double *costs = calloc(2 * count, sizeof *costs);
    for (size_t i = 0; i < count; i++) {
        from[i] = (pb_site)(i * stride + to % stride);
        queries[i] = (pb_query){from[i], to};
    }
    pb_table_costs(table, queries, count, costs);
    pb_table_costs_to(table, from, count, to, costs + count);
    bool right = true;
    for (size_t i = 0; i < count; i++) {
        bool found = pb_map_is_open(map, from[i]) && pb_map_is_open(map, to) &&
                     weights[from[i]] != PB_WEIGHT_FAR;
        double cost = found ? (double)weights[from[i]] / map->scale : INFINITY;
        right &= costs[i] == cost && costs[count + i] == cost;
    }
    free(costs);
    free(queries);
    free(from);
    return right;
}

static bool path_is_right(const pb_table *table, const pb_map *map, const pb_verifier *verifier,
                          pb_query query, pb_weight weight, pb_site *path) {
    pb_answer answer = pb_table_path(table, query.from, query.to, path, map->nodes);
    if (weight == PB_WEIGHT_FAR)
        return answer.outcome != PB_FOUND && isinf(answer.cost) && answer.length == 0;
    return answer.outcome == PB_FOUND && answer.cost == (double)weight / map->scale &&
           pb_verifier_check_path(verifier, query.from, query.to, path, answer.length, weight) ==
               PB_PATH_RIGHT &&
           pb_table_cost(table, query.from, query.to) == answer.cost &&
           turns_are_right(table, map, query, path, answer) &&
           cursor_is_right(table, map, verifier, query, weight, path);
}

void assert_table_is_exact(const pb_table *table, const pb_map *map, uint32_t goals,
                           const char *what) {
    uint32_t sites = map->layout.sites;
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    pb_weight *weights = calloc(sites + 1, sizeof *weights);
    pb_site *path = calloc(sites + 1, sizeof *path);
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    cr_assert(weights && path && scratch);
    for (pb_site to = 0; to < sites; to += (sites / goals) | 1) {
        pb_verifier_flood(verifier, to, true, weights, scratch);
        if (to % 4 == 0 && !costs_are_right(table, map, to, weights))
            cr_assert_fail("%s: wrong costs to site %u", what, to);
        for (pb_query query = {0, to}; query.from < sites; query.from++) {
            bool walk = (query.from + to) % 61 == 0;
            if (!move_is_right(table, map, verifier, query, weights) ||
                (walk && !path_is_right(table, map, verifier, query, weights[query.from], path)))
                cr_assert_fail("%s: wrong from site %u to site %u", what, query.from, to);
        }
    }
    free(scratch);
    free(path);
    free(weights);
    pb_verifier_destroy(verifier);
}
