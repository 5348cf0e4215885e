/* Interleaves random edits and queries, and holds every answer to the verifier's on a map that is
 * made afresh from the same cells and links. */
#include <criterion/criterion.h>
#include <math.h>
#include <pathbake/layers.h>
#include <pathbake/map_edit.h>
#include <stdio.h>

#include "live/searcher.h"
#include "map/layers/layers.h"
#include "search/nearest.h"
#include "search/smooth.h"
#include "search/verifier.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_edit.h"
#include "support/sample_map.h"
#include "support/solving.h"

enum { SIDE = 22, ROOM = 2 * SIDE * SIDE, ROUNDS = 12, QUERIES = 6, MAX_LINKS = 2000, GOALS = 2 };

typedef struct game {
    pb_engine *engine;
    sample_map *sample;
    char what[320];
    uint64_t dice;
    bool only_rises;
    pb_layout layout; /* all zero unless it has floors */
    pb_live *live;
    pb_live_searcher *searcher;
    pb_live_flow *flow;
    pb_site goals[GOALS];

    /* The truth. */
    double costs[ROOM];
    pb_arc links[MAX_LINKS];
    size_t link_count;
    pb_map *map;
    pb_verifier *verifier;
} game;

static bool is_open_cost(double cost) {
    return cost == PB_WATER || (cost > 0 && cost < INFINITY);
}

static pb_map *grid_of(const game *play, const double *costs) {
    static pb_arc usable[MAX_LINKS];
    pb_map_options options = play->sample->options;
    options.links = usable;
    options.link_count = 0;
    for (const pb_arc *link = play->links; link < play->links + play->link_count; link++)
        if (is_open_cost(costs[link->from]) && is_open_cost(costs[link->to]) &&
            link->cost < INFINITY)
            usable[options.link_count++] = *link;
    pb_map *map;
    pb_error error;
    cr_assert_eq(
        pb_map_from_costs(play->sample->width, play->sample->height, costs, &options, &map, &error),
        PB_OK, "%s: %s", play->what, error.message);
    map->layout.layers = play->layout.layers;
    map->layout.layer_gap = play->layout.layer_gap;
    return map;
}

static void adopt(game *play, pb_map *map) {
    pb_verifier_destroy(play->verifier);
    pb_map_destroy(play->map);
    play->map = map;
    pb_verifier_create(map, &play->verifier, NULL);
}

static void true_costs_of(const pb_map *map, const pb_verifier *verifier, pb_site site,
                          bool towards, double *costs) {
    pb_weight weights[ROOM];
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    pb_verifier_flood(verifier, site, towards, weights, scratch);
    free(scratch);
    for (pb_site at = 0; at < map->layout.sites; at++)
        costs[at] = weights[at] < PB_WEIGHT_FAR ? (double)weights[at] / map->scale : INFINITY;
}

/* Criterion's assertions are too slow to run for each site. */
#define CHECK(play, condition)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: %s", (play)->what, #condition);                                    \
    } while (0)

static bool agree(double a, double b) {
    return a == b || (isfinite(a + b) && fabs(a - b) <= 2e-6 * fmax(a, b));
}

static double true_step(const game *play, pb_site from, pb_site to) {
    pb_weight weight = pb_verifier_step(play->verifier, from, to);
    return weight < PB_WEIGHT_FAR ? (double)weight / play->map->scale : INFINITY;
}

static uint32_t roll(game *play, uint32_t bound) {
    return random_below(&play->dice, bound);
}

static pb_site any_site(game *play) {
    pb_site site = roll(play, play->sample->sites);
    return pb_site_is_in_gap(&play->layout, site) ? site - play->layout.width : site;
}

/* From a row to the end of its floor. */
static uint32_t rows_from(const game *play, uint32_t y) {
    if (!play->layout.layers)
        return play->sample->height - y;
    return pb_layer_height(&play->layout) - y % (play->layout.height / play->layout.layers);
}

static pb_site some_site(game *play) {
    pb_site site = any_site(play);
    for (int tries = 0; tries < 3 && !pb_map_is_open(play->map, site); tries++)
        site = any_site(play);
    return site;
}

static double some_cost(game *play, pb_site site) {
    static const double costs[] = {1, 1, 2, 0.25, M_PI, 1e-3, 5e4};
    const pb_rules *rules = &play->sample->options.rules;
    double old = play->costs[site], original = play->sample->costs[site];
    uint32_t dice = roll(play, 100);
    if (dice < 55)
        return dice % 3 ? 0 : NAN;
    if (dice < 75 || play->sample->map->terrain_count + play->dice % 8 <= 4)
        return play->only_rises || !play->map->terrain_count ? original
                                                             : play->map->terrains[1].cost;
    if (play->only_rises)
        return old > 0 && old < 1e3 ? old * (dice % 2 ? 3 : 1.37) : 0;
    if (dice < 80 && (rules->step_cost != PB_STEP_MEAN4 || rules->corners == PB_CORNERS_NEVER))
        return PB_WATER;
    return costs[dice % 7];
}

static pb_status edit_cells(game *play, double *costs, pb_error *error) {
    uint32_t across = play->sample->width, x = roll(play, across);
    uint32_t y = any_site(play) / across, kind = roll(play, 8);
    uint32_t width = 1 + roll(play, across - x) % (kind == 7 ? SIDE : 4);
    uint32_t height = 1 + roll(play, rows_from(play, y)) % (kind >= 6 ? SIDE : 4);
    double patch[ROOM], cost = some_cost(play, y * across + x);
    pb_edit edits[ROOM];
    size_t count = 0;
    for (; count < (size_t)width * height; count++) {
        pb_site site = (y + count / width) * across + x + count % width;
        if (kind == 0)
            site = any_site(play);
        patch[count] = kind == 7  ? play->sample->costs[site]
                       : kind < 2 ? some_cost(play, site)
                                  : cost;
        edits[count] = (pb_edit){site, 0, patch[count]};
        costs[site] = patch[count];
    }
    return kind == 0   ? pb_live_edit(play->live, edits, count, error)
           : kind == 1 ? pb_live_patch(play->live, x, y, width, height, patch, error)
           : kind == 7 ? pb_live_restore(play->live, x, y, width, height, error)
                       : pb_live_fill(play->live, x, y, width, height, cost, error);
}

static void switch_link(game *play) {
    pb_arc link = {some_site(play), some_site(play), roll(play, 40) / 3.0};
    if (play->link_count && (play->only_rises || roll(play, 2))) {
        link = play->links[roll(play, play->link_count)];
        link.cost = roll(play, 2) ? INFINITY : play->only_rises ? 2 * link.cost : roll(play, 9);
    } else if (play->only_rises || link.from == link.to) {
        return;
    }
    CHECK(play, pb_live_set_link(play->live, link.from, link.to, link.cost, NULL) == PB_OK);
    CHECK(play,
          link.from == link.to || pb_live_link_cost(play->live, link.from, link.to) == link.cost);
    for (size_t i = 0; i < play->link_count; i++)
        if (play->links[i].from == link.from && play->links[i].to == link.to)
            play->links[i].cost = link.cost;
    play->links[play->link_count++] = link;
}

static void edit_grid(game *play) {
    for (uint32_t left = 1 + roll(play, 3); left--;) {
        double costs[ROOM];
        pb_error error;
        memcpy(costs, play->costs, sizeof costs);
        pb_status status = edit_cells(play, costs, &error);
        if (status == PB_OK)
            memcpy(play->costs, costs, sizeof costs);
        else
            cr_assert(strstr(error.message, "mean4") || status == PB_ERR_LIMIT, "%s: %s",
                      play->what, error.message);
    }
    if (roll(play, play->link_count ? 3 : 40) == 0)
        switch_link(play);
    adopt(play, grid_of(play, play->costs));
    for (pb_site site = 0; site < play->sample->sites; site++) {
        double cost = play->costs[site], seen = pb_live_cell_cost(play->live, site);
        CHECK(play, is_open_cost(cost) ? seen == cost : seen == INFINITY);
        CHECK(play, pb_live_is_open(play->live, site) == pb_map_is_open(play->map, site));
    }
}

static void edit_graph(game *play) {
    pb_edit edits[MAX_SAMPLE_EDITS];
    size_t count = sample_edits(play->map, &play->dice, edits);
    for (size_t i = 0; play->only_rises && i < count; i++)
        edits[i].cost = i % 2 ? INFINITY : ceil(2 * true_step(play, edits[i].site, edits[i].to));
    pb_map *edited;
    if (pb_map_edit(play->map, edits, count, &edited, NULL) != PB_OK)
        return;
    pb_status status = pb_live_edit(play->live, edits, count, NULL);
    CHECK(play, status == PB_OK || status == PB_ERR_LIMIT);
    if (status == PB_OK)
        adopt(play, edited);
    else
        pb_map_destroy(edited);
}

static pb_answer ask(game *play, pb_query query, unsigned flags, pb_site *path) {
    uint32_t budget = roll(play, 3) ? 0 : 1 + roll(play, 20);
    pb_answer answer;
    do {
        uint64_t before = pb_live_expansions(play->searcher);
        CHECK(play, pb_live_path(play->searcher, query.from, query.to, flags, budget, path, ROOM,
                                 &answer, NULL) == PB_OK);
        CHECK(play, !budget || pb_live_expansions(play->searcher) - before <= budget);
    } while (budget && answer.outcome == PB_OVER_BUDGET);
    double cost;
    CHECK(play, pb_live_check_path(play->live, path, answer.length, flags, &cost) == answer.length);
    CHECK(play, !answer.length || agree(cost, answer.cost));
    return answer;
}

static double walked_cost(const game *play, const pb_site *path, uint32_t length) {
    double cost = 0;
    for (uint32_t i = 1; i < length; i++)
        cost += true_step(play, path[i - 1], path[i]);
    return cost;
}

/* Where a solver ends, which finds it in another way. Costs that are rounded otherwise may break a
 * tie otherwise. */
static void check_nearest(const game *play, pb_query query, const double *costs, pb_site nearest) {
    pb_solver_options options = path_options(PB_ALGORITHM_DIJKSTRA);
    options.nearest = true;
    pb_solver *solver;
    pb_answer answer;
    pb_answer_detail detail = {.size = sizeof detail};
    CHECK(play, pb_solver_from_map(play->engine, play->map, &options, &solver, NULL) == PB_OK);
    pb_solve(solver, &query, 1, &answer, NULL);
    pb_solver_detail(solver, 0, &detail);
    CHECK(play, nearest == detail.end ||
                    (nearest < play->sample->sites && agree(costs[nearest], answer.cost)));
    pb_solver_destroy(solver);
}

static void check_query(game *play, pb_query query) {
    double costs[ROOM];
    pb_site path[ROOM], turns[ROOM], nearest;
    true_costs_of(play->map, play->verifier, query.from, false, costs);
    pb_answer answer = ask(play, query, 0, path);
    pb_outcome outcome = !pb_map_is_open(play->map, query.from) ? PB_START_BLOCKED
                         : !pb_map_is_open(play->map, query.to) ? PB_GOAL_BLOCKED
                         : costs[query.to] < INFINITY           ? PB_FOUND
                                                                : PB_NO_PATH;
    CHECK(play, answer.outcome == outcome);
    CHECK(play, agree(answer.cost, costs[query.to]));
    if (outcome == PB_FOUND) {
        CHECK(play, path[0] == query.from && path[answer.length - 1] == query.to);
        CHECK(play, agree(walked_cost(play, path, answer.length), answer.cost));
        CHECK(play, agree(ask(play, query, PB_LIVE_TURNS, turns).cost, answer.cost));
    }
    if (outcome == PB_FOUND && !pb_smooth_refusal(play->map)) {
        double smoothed = fmin(answer.cost, pb_smooth(play->map, path, &answer.length));
        CHECK(play, agree(ask(play, query, PB_LIVE_SMOOTH, turns).cost, smoothed));
        CHECK(play, agree(pb_live_line_cost(play->live, query.from, query.to),
                          pb_line_cost(play->map, query.from, query.to)));
    }
    if (outcome == PB_START_BLOCKED || pb_nearest_refusal(play->map))
        return;
    answer = ask(play, query, PB_LIVE_NEAREST, path);
    CHECK(play, answer.outcome == (outcome == PB_FOUND ? PB_FOUND : PB_NEAREST));
    CHECK(play, pb_live_nearest(play->searcher, query.from, query.to, &nearest, NULL) == PB_OK);
    CHECK(play, path[answer.length - 1] == nearest);
    CHECK(play, agree(answer.cost, costs[nearest]));
    if (outcome != PB_FOUND)
        check_nearest(play, query, costs, nearest);
}

static void check_flow(game *play) {
    double costs[GOALS][ROOM];
    for (size_t i = 0; i < GOALS; i++)
        true_costs_of(play->map, play->verifier, play->goals[i], true, costs[i]);
    for (pb_site site = 0; site < play->sample->sites; site++) {
        double cost = pb_live_flow_cost(play->flow, site);
        pb_site next = pb_live_flow_next(play->flow, site);
        CHECK(play, agree(cost, fmin(costs[0][site], costs[1][site])));
        if (next == site)
            CHECK(play, cost == 0 && (site == play->goals[0] || site == play->goals[1]));
        else if (cost == INFINITY)
            CHECK(play, next == PB_NO_SITE);
        else
            CHECK(play,
                  agree(cost, true_step(play, site, next) + pb_live_flow_cost(play->flow, next)));
    }
}

static void check_wall(game *play) {
    enum { TRIPS = 8 };
    uint32_t across = play->sample->width, x = roll(play, across);
    uint32_t y = any_site(play) / across, width = 1 + roll(play, across - x) % 3;
    uint32_t height = 1 + roll(play, rows_from(play, y));
    double costs[ROOM], before[ROOM], after[ROOM];
    memcpy(costs, play->costs, sizeof costs);
    for (uint32_t i = 0; i < width * height; i++)
        costs[(y + i / width) * across + x + i % width] = 0;
    pb_map *walled = grid_of(play, costs);
    pb_verifier *verifier;
    pb_verifier_create(walled, &verifier, NULL);
    pb_query trips[TRIPS];
    for (size_t i = 0; i < TRIPS; i++)
        trips[i] = (pb_query){some_site(play), i % 4 ? trips[i - 1].to : some_site(play)};
    uint8_t is_cut[TRIPS];
    size_t cut;
    CHECK(play, pb_live_would_cut(play->searcher, x, y, width, height, trips, TRIPS, is_cut, &cut,
                                  NULL) == PB_OK);
    for (size_t i = 0; i < TRIPS; cut -= is_cut[i++]) {
        if (i % 4 == 0) {
            true_costs_of(play->map, play->verifier, trips[i].to, true, before);
            true_costs_of(walled, verifier, trips[i].to, true, after);
        }
        CHECK(play, is_cut[i] == (before[trips[i].from] < INFINITY && isinf(after[trips[i].from])));
    }
    CHECK(play, cut == 0);
    pb_verifier_destroy(verifier);
    pb_map_destroy(walled);
}

static void check_plain_table(game *play, const pb_table *table) {
    for (int i = 0; i < QUERIES; i++) {
        pb_query query = {some_site(play), any_site(play)};
        double costs[ROOM];
        pb_site path[ROOM], same[ROOM];
        true_costs_of(play->map, play->verifier, query.from, false, costs);
        pb_site nearest = pb_table_nearest(table, query.from, query.to);
        if (pb_nearest_refusal(play->map))
            CHECK(play, nearest == PB_NO_SITE);
        else
            check_nearest(play, query, costs, nearest);
        uint32_t length = pb_table_path(table, query.from, query.to, path, ROOM).length;
        uint32_t same_length = length;
        memcpy(same, path, sizeof same);
        double cost = pb_table_smooth(table, path, &length);
        if (!length || pb_smooth_refusal(play->map)) {
            CHECK(play, cost == INFINITY && length == same_length);
            continue;
        }
        CHECK(play, cost == pb_smooth(play->map, same, &same_length) && length == same_length);
        CHECK(play, !memcmp(path, same, length * sizeof *path));
        CHECK(play, pb_table_line_cost(table, query.from, query.to) ==
                        pb_line_cost(play->map, query.from, query.to));
    }
}

static void play_rounds(game *play) {
    pb_site path[ROOM];
    pb_answer old = {0};
    for (size_t i = 0; i < GOALS; i++)
        play->goals[i] = some_site(play);
    CHECK(play, pb_live_searcher_create(play->live, &play->searcher, NULL) == PB_OK);
    play->searcher->jumps_first = roll(play, 3) == 0;
    CHECK(play, pb_live_flow_create(play->live, play->goals, GOALS, &play->flow, NULL) == PB_OK);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < QUERIES; i++)
            check_query(play, (pb_query){some_site(play), some_site(play)});
        check_flow(play);
        if (play->sample->costs)
            check_wall(play);
        old = ask(play, (pb_query){some_site(play), some_site(play)}, 0, path);
        /* An edit comes in the midst of a search. */
        pb_query pending = {some_site(play), some_site(play)};
        pb_answer unused;
        pb_live_path(play->searcher, pending.from, pending.to, 0, 1 + roll(play, 30), NULL, 0,
                     &unused, NULL);
        if (play->sample->costs)
            edit_grid(play);
        else
            edit_graph(play);
        check_query(play, pending);
        size_t good = old.length && pb_map_is_open(play->map, path[0]);
        while (good && good < old.length && true_step(play, path[good - 1], path[good]) < INFINITY)
            good++;
        CHECK(play, pb_live_check_path(play->live, path, old.length, 0, NULL) == good);
    }
    pb_live_flow_destroy(play->flow);
    pb_live_searcher_destroy(play->searcher);
}

/* Parts a grid into floors, with stairs between random cells. */
static void make_floors(game *play, uint32_t floors) {
    sample_map *sample = play->sample;
    uint32_t stride = sample->height / floors / 2 * 2;
    if (!sample->costs || stride < 4)
        return;
    pb_floors_layout(sample->width, stride - 1, floors, &play->layout, NULL);
    sample->height = play->layout.height;
    sample->sites = play->layout.sites;
    for (pb_site site = 0; site < ROOM; site++)
        if (site >= sample->sites || pb_site_is_in_gap(&play->layout, site))
            play->costs[site] = 0;
    memcpy(sample->costs, play->costs, sample->sites * sizeof(double));
    size_t kept = 0;
    for (size_t i = 0; i < sample->options.forbidden_count; i++)
        if (sample->forbidden[i].from < sample->sites && sample->forbidden[i].to < sample->sites)
            sample->forbidden[kept++] = sample->forbidden[i];
    sample->options.forbidden_count = kept;
    play->link_count = 0;
    for (uint32_t left = roll(play, 12); left--;) {
        pb_arc stair = {any_site(play), any_site(play), roll(play, 9)};
        if (is_open_cost(play->costs[stair.from]) && is_open_cost(play->costs[stair.to]))
            play->links[play->link_count++] = stair;
    }
    pb_map_destroy(sample->map);
    sample->map = grid_of(play, play->costs);
}

/* With PB_TABLE_AUTO, from the map alone. Returns whether the method takes the map. */
static bool play_game(pb_engine *engine, uint64_t seed, pb_table_method method) {
    static game play;
    play = (game){.engine = engine,
                  .sample = sample_map_random(seed, SIDE),
                  .dice = seed,
                  .only_rises = seed % 4 < 2};
    sample_map *sample = play.sample;
    if (seed % 5 == 0)
        sample_map_add_water(sample, seed);
    if (seed % 11 == 0)
        sample_map_reshape_cells(sample, seed);
    snprintf(play.what, sizeof play.what, "%s, by %s", sample->description,
             pb_table_method_name(method));
    if (sample->costs)
        memcpy(play.costs, sample->costs, sample->sites * sizeof(double));
    for (size_t i = 0; sample->costs && i < sample->options.link_count; i++)
        play.links[play.link_count++] = sample->links[i];
    if (seed % 7 % 3 == 1)
        make_floors(&play, 2 + seed % 2);
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = method;
    options.purpose = seed % 7 < 3 ? PB_FOR_COSTS : PB_FOR_PATHS;
    baked table = {0};
    bool is_taken = !method || pb_bake_memory(engine, sample->map, &options, &table.bytes,
                                              &table.size, NULL, NULL) == PB_OK;
    if (is_taken) {
        pb_map *copy;
        pb_error error;
        pb_map_edit(sample->map, NULL, 0, &copy, NULL);
        adopt(&play, copy);
        if (method) {
            pb_table_open_memory(&table.table, table.bytes, table.size, 0, NULL);
            check_plain_table(&play, &table.table);
        }
        cr_assert_eq(method ? pb_live_from_table(&table.table, NULL, &play.live, &error)
                            : pb_live_from_map(sample->map, NULL, &play.live, &error),
                     PB_OK, "%s: %s", play.what, error.message);
        play_rounds(&play);
    }
    pb_live_destroy(play.live);
    pb_verifier_destroy(play.verifier);
    pb_map_destroy(play.map);
    baked_free(&table);
    sample_map_destroy(sample);
    return is_taken;
}

/* PATHBAKE_LIVE_GAMES plays more of them. */
static void play_games(pb_table_method method) {
    const char *asked = getenv("PATHBAKE_LIVE_GAMES");
    uint64_t games = asked ? strtoull(asked, NULL, 10) : 120, played = 0;
    pb_engine *engine = make_engine(1, PB_ISA_AUTO);
    for (uint64_t seed = 1; seed <= games; seed++)
        played += play_game(engine, seed, method);
    cr_assert_geq(played, games / 4);
    pb_engine_destroy(engine);
}

Test(live_play, without_a_table) {
    play_games(PB_TABLE_AUTO);
}

Test(live_play, on_first_moves) {
    play_games(PB_TABLE_MOVES);
}

Test(live_play, on_corners) {
    play_games(PB_TABLE_CORNERS);
}

Test(live_play, on_cuts) {
    play_games(PB_TABLE_CUTS);
}
