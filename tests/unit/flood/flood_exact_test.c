/* Floods against the verifier, on every instruction set and at several thread counts. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "flood/state.h"
#include "search/verifier.h"
#include "support/baked.h"
#include "support/random.h"
#include "support/sample_map.h"
#include "support/seeds.h"

enum { MAX_SEEDS = 4 };

/* A flood's question, and the verifier's answer. */
typedef struct trial {
    const pb_map *map;
    const char *name;
    pb_flood_direction direction;
    pb_seed seeds[MAX_SEEDS];
    size_t seed_count;
    double *expected, *costs;
} trial;

static void answer(trial *t) {
    const pb_map *map = t->map;
    pb_verifier *verifier;
    cr_assert_eq(pb_verifier_create(map, &verifier, NULL), PB_OK);
    void *scratch = malloc(pb_verifier_scratch_bytes(verifier));
    pb_weight *weights = malloc(map->layout.sites * sizeof *weights);
    for (pb_site site = 0; site < map->layout.sites; site++)
        t->expected[site] = INFINITY;
    for (const pb_seed *seed = t->seeds; seed < t->seeds + t->seed_count; seed++) {
        pb_verifier_flood(verifier, seed->site, t->direction == PB_FLOOD_TO_GOALS, weights,
                          scratch);
        for (pb_site site = 0; site < map->layout.sites; site++)
            if (weights[site] != PB_WEIGHT_FAR)
                t->expected[site] =
                    fmin(t->expected[site], seed->start + (double)weights[site] / map->scale);
    }
    free(weights);
    free(scratch);
    pb_verifier_destroy(verifier);
}

/* The map must have an open site. A lone seed starts at 0. */
static trial trial_on(const pb_map *map, const char *name, size_t seed_count, uint64_t *random) {
    static const double starts[] = {0, 0, 3, -7, 2.5, 0.1, -1.2, M_PI};
    trial t = {.map = map, .name = name, .direction = random_below(random, 2)};
    /* Fine start values need 24 more bits, which the heaviest maps can't spare. */
    pb_weight_range range = pb_weight_range_of(map);
    double unit = fmin(fmin(map->scale, (double)range.lightest), 0x1p24);
    bool varies = seed_count > 1 && (double)range.heaviest * map->nodes < 0x1p36 * unit;
    while (t.seed_count < seed_count) {
        pb_site site = random_below(random, map->layout.sites);
        if (pb_map_is_open(map, site))
            t.seeds[t.seed_count++] = (pb_seed){site, varies ? starts[random_below(random, 8)] : 0};
    }
    t.expected = malloc(2 * sizeof(double) * map->layout.sites);
    t.costs = t.expected + map->layout.sites;
    answer(&t);
    return t;
}

static pb_flood *flood_for(const trial *t) {
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = t->direction;
    pb_flood *flood;
    cr_assert_eq(pb_flood_create(t->map, &options, &flood, NULL), PB_OK);
    return flood;
}

static void start(const trial *t, pb_flood *flood, double cap) {
    pb_error error;
    if (pb_flood_start(flood, t->seeds, t->seed_count, cap, &error) != PB_OK)
        cr_assert_fail("%s: %s", t->name, error.message);
}

static double slack(const trial *t, double cost) {
    return t->seed_count > 1 && isfinite(cost) ? 1e-7 + 1e-12 * fabs(cost) : 0;
}

/* Costs a hair past the cap may go either way. */
static void check(const trial *t, const pb_flood *flood, double cap) {
    pb_flood_costs(flood, t->costs);
    size_t reached = 0;
    for (pb_site site = 0; site < t->map->layout.sites; site++) {
        double want = t->expected[site], got = t->costs[site];
        bool equal = got == want || fabs(got - want) <= slack(t, want);
        bool right =
            got == INFINITY ? equal || want > cap : equal && want <= cap + 1e-6 * (fabs(cap) + 10);
        if (!right || got != pb_flood_cost(flood, site))
            cr_assert_fail("%s, cap %g: site %u costs %.12g, not %.12g", t->name, cap, site, got,
                           want);
        reached += got != INFINITY;
    }
    if (reached != pb_flood_reached(flood) || !pb_flood_is_done(flood))
        cr_assert_fail("%s: it is not done, or has not reached %zu", t->name, reached);
}

static void for_samples(uint64_t count, uint32_t max_side, void (*test)(trial *, uint64_t *)) {
    for (uint64_t seed = 0; seed < count; seed++) {
        sample_map *sample = sample_map_random(seed, max_side);
        uint64_t random = seed;
        if (sample->map->nodes) {
            trial t = trial_on(sample->map, sample->description, seed % 2 ? MAX_SEEDS : 1, &random);
            test(&t, &random);
            free(t.expected);
        }
        sample_map_destroy(sample);
    }
}

static void flood_with_and_without_a_cap(trial *t, uint64_t *random) {
    pb_flood *flood = flood_for(t);
    for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++) {
        double caps[] = {INFINITY, t->expected[random_below(random, t->map->layout.sites)]};
        for (size_t i = 0; i < 2 && pb_isa_available(isa); i++) {
            start(t, flood, caps[i]);
            pb_flood_advance_with(isa, flood, UINT64_MAX);
            check(t, flood, caps[i]);
        }
    }
    pb_flood_destroy(flood);
}

Test(flood_exact, costs_match_the_verifier) {
    for_samples(500, 44, flood_with_and_without_a_cap);
}

static void flood_in_stages(trial *t, uint64_t *random) {
    pb_flood *plain = flood_for(t), *fast = flood_for(t);
    start(t, plain, INFINITY);
    start(t, fast, INFINITY);
    for (bool done = false; !done;) {
        uint64_t budget = 1 + random_below(random, 400);
        done = pb_flood_advance_with(PB_ISA_SCALAR, plain, budget);
        pb_flood_advance(NULL, fast, budget);
        pb_flood_costs(fast, t->costs);
        double frontier = pb_flood_frontier(fast);
        for (pb_site site = 0; site < t->map->layout.sites; site++) {
            double got = t->costs[site], want = t->expected[site], near = slack(t, want);
            if (got != pb_flood_cost(plain, site) || got < want - near ||
                (want + near < frontier && got > want + near))
                cr_assert_fail("%s: site %u costs %g on the way to %g", t->name, site, got, want);
        }
    }
    check(t, fast, INFINITY);
    pb_flood_destroy(plain);
    pb_flood_destroy(fast);
}

Test(flood_exact, stages_are_upper_bounds_and_the_same_on_every_cpu) {
    for_samples(120, 40, flood_in_stages);
}

static void raise_and_mend(trial *t, uint64_t *random) {
    pb_flood *flood = flood_for(t);
    const pb_flood_view *view = pb_flood_view_of(flood);
    start(t, flood, INFINITY);
    pb_flood_advance(NULL, flood, UINT64_MAX);
    pb_site first = random_below(random, t->map->layout.sites), end = t->map->layout.sites;
    pb_weight *weights = malloc(end * sizeof *weights);
    pb_flood_weights(flood, first, end - first, weights);
    for (pb_site site = first; site < end; site++) {
        if (weights[site - first] != pb_flood_weight(flood, site))
            cr_assert_fail("%s: site %u is exported wrongly", t->name, site);
        pb_flood_set_weight(flood, site, PB_WEIGHT_FAR);
    }
    for (pb_site site = first; site < end; site++)
        for (pb_flood_cursor move = pb_flood_downhill(view, site); pb_flood_next(view, &move);)
            pb_flood_wake(flood, move.site);
    for (const pb_seed *seed = t->seeds; seed < t->seeds + t->seed_count; seed++)
        pb_flood_lower(flood, seed->site, pb_flood_seed_weight(view, seed));
    pb_flood_advance(NULL, flood, UINT64_MAX);
    check(t, flood, INFINITY);
    free(weights);
    pb_flood_destroy(flood);
}

Test(flood_exact, raised_weights_fall_back) {
    for_samples(150, 40, raise_and_mend);
}

typedef struct large_case {
    const char *name;
    pb_moves moves;
    pb_step_cost step_cost;
    uint32_t terrains;
    double dearest; /* the cost of every 50th cell */
    size_t links;
    bool widens;
} large_case;

/* Long and thin, to have many regions in few cells. */
static pb_map *large_map(const large_case *c, uint64_t *random) {
    enum { MAX_LINKS = 200 };
    uint32_t width = c->links ? 260 : 1900, height = c->links ? 1900 : 260;
    size_t sites = (size_t)width * height;
    double *costs = malloc(sites * sizeof *costs);
    for (size_t i = 0; i < sites; i++) {
        bool near_a_seam = i % width >= 216 && i / width >= 216;
        costs[i] = !near_a_seam || random_chance(random, 12) ? 0
                   : random_chance(random, 2)                ? c->dearest
                                              : 1 + random_below(random, c->terrains);
    }
    pb_arc links[MAX_LINKS];
    for (size_t count = 0; count < c->links;) {
        pb_arc link = {random_below(random, (uint32_t)sites), random_below(random, (uint32_t)sites),
                       random_below(random, 900)};
        if (costs[link.from] != 0 && costs[link.to] != 0)
            links[count++] = link;
    }
    pb_map_options options;
    pb_map_options_default(&options, sizeof options);
    options.rules.moves = c->moves;
    options.rules.step_cost = c->step_cost;
    options.links = links;
    options.link_count = c->links;
    pb_map *map;
    cr_assert_eq(pb_map_from_costs(width, height, costs, &options, &map, NULL), PB_OK);
    free(costs);
    return map;
}

Test(flood_exact, wavefronts_match_at_every_thread_count) {
    static const large_case cases[] = {
        {"uniform", PB_MOVES_8, PB_STEP_MEAN, 1, 1, 0, false},
        {"linked hexes", PB_MOVES_HEX_ODD_Q, PB_STEP_ENTER, 9, 30, 200, false},
        {"long sums", PB_MOVES_8, PB_STEP_MEAN4, 200, 300, 0, true},
    };
    uint64_t random = 1;
    for (const large_case *c = cases; c < cases + sizeof cases / sizeof *cases; c++) {
        pb_map *map = large_map(c, &random);
        trial t = trial_on(map, c->name, c->links ? 3 : 1, &random);
        pb_flood *flood = flood_for(&t);
        cr_assert_gt(flood->wavefront.count, 0);
        for (unsigned threads = 1; threads <= 5; threads += 2) {
            pb_engine *engine = make_engine(threads, PB_ISA_AUTO);
            double cap = threads == 5 ? 700 * c->dearest : INFINITY;
            start(&t, flood, cap);
            pb_flood_advance(engine, flood, 1000);
            cr_assert(!c->widens || !flood->tiles.wide, "%s starts wide", c->name);
            cr_assert_eq(pb_flood_run(engine, flood, NULL), PB_OK);
            cr_assert(!c->widens || threads == 5 || flood->tiles.wide, "%s stays narrow", c->name);
            check(&t, flood, cap);
            pb_engine_destroy(engine);
        }
        pb_flood_destroy(flood);
        free(t.expected);
        pb_map_destroy(map);
    }
}

static pb_status run_cancelled(pb_worker *worker, void *context) {
    void **engine_and_flood = context;
    pb_engine_cancel(engine_and_flood[0]);
    return pb_flood_finish_forking(worker, engine_and_flood[1]);
}

Test(flood_exact, a_cancelled_wavefront_runs_on) {
    uint64_t random = 2;
    pb_map *map = large_map(&(large_case){.terrains = 1, .dearest = 1}, &random);
    trial t = trial_on(map, "cancelled", 1, &random);
    pb_flood *flood = flood_for(&t);
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    start(&t, flood, INFINITY);
    cr_assert_eq(pb_engine_run(engine, 0, run_cancelled, (void *[]){engine, flood}, NULL),
                 PB_ERR_CANCELLED);
    cr_assert(!pb_flood_is_done(flood));
    pb_engine_resume(engine);
    cr_assert_eq(pb_flood_run(engine, flood, NULL), PB_OK);
    check(&t, flood, INFINITY);
    pb_engine_destroy(engine);
    pb_flood_destroy(flood);
    free(t.expected);
    pb_map_destroy(map);
}

typedef struct stall {
    pb_flood *flood;
    uint32_t region;
    pb_site beyond;
} stall;

/* The one worker calls it between turns, so it may read the flood. */
static bool return_once_passed(const pb_progress *progress, void *context) {
    (void)progress;
    const stall *s = context;
    if (pb_flood_weight(s->flood, s->beyond) != PB_WEIGHT_FAR)
        s->flood->wavefront.regions[s->region].holder = 0;
    return true;
}

static pb_status flood_in_a_stage(pb_worker *worker, void *context) {
    pb_begin_stage(worker, "flooding", 1);
    return pb_flood_finish_forking(worker, ((stall *)context)->flood);
}

Test(flood_exact, a_wavefront_goes_round_a_stalled_worker, .timeout = 60) {
    uint64_t random = 3;
    pb_map *map = large_map(&(large_case){.terrains = 1, .dearest = 1}, &random);
    trial t = trial_on(map, "stalled", 1, &random);
    stall s = {.flood = flood_for(&t), .beyond = map->layout.sites - 1};
    start(&t, s.flood, INFINITY);
    pb_flood_advance(NULL, s.flood, UINT64_MAX);
    while (pb_flood_weight(s.flood, s.beyond) == PB_WEIGHT_FAR)
        s.beyond--;
    start(&t, s.flood, INFINITY);
    s.region = 2 * s.flood->wavefront.across + 2;
    s.flood->wavefront.regions[s.region].holder = PB_MAX_HANDS;
    pb_engine *engine;
    pb_engine_options options = {sizeof options, 1, .progress = return_once_passed,
                                 .progress_context = &s};
    cr_assert_eq(pb_engine_create(&options, &engine, NULL), PB_OK);
    cr_assert_eq(pb_engine_run(engine, 0, flood_in_a_stage, &s, NULL), PB_OK);
    check(&t, s.flood, INFINITY);
    pb_engine_destroy(engine);
    pb_flood_destroy(s.flood);
    free(t.expected);
    pb_map_destroy(map);
}

static void flood_side_by_side(trial *t, uint64_t *random) {
    enum { FLOODS = 3 };
    pb_flood *floods[FLOODS] = {flood_for(t)};
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = t->direction;
    options.share = floods[0];
    options.seed_capacity = 2;
    cr_assert_eq(pb_flood_create(t->map, &options, &floods[1], NULL), PB_OK);
    options.memory_size = pb_flood_memory(t->map, &options);
    size_t skew = random_below(random, 64);
    char *memory = malloc(options.memory_size + skew);
    options.memory = memset(memory + skew, 0xa5, options.memory_size);
    cr_assert_eq(pb_flood_create(t->map, &options, &floods[2], NULL), PB_OK);

    for (size_t i = 0; i < FLOODS; i++)
        start(t, floods[i], INFINITY);
    pb_engine *engine = make_engine(2, PB_ISA_AUTO);
    cr_assert_eq(pb_flood_run_many(engine, floods, FLOODS, NULL), PB_OK);
    pb_engine_destroy(engine);
    for (size_t i = FLOODS; i-- > 0;) {
        check(t, floods[i], INFINITY);
        pb_flood_destroy(floods[i]);
    }
    free(memory);
}

Test(flood_exact, floods_share_a_map_and_live_in_the_callers_memory) {
    for_samples(24, 40, flood_side_by_side);
}

/* The sample's grid with a few more walls, and without its links. */
static pb_map *edited(const sample_map *sample, uint64_t *random) {
    for (unsigned i = 0; i < 3; i++)
        sample->costs[random_below(random, sample->sites)] = 0;
    pb_map_options options = sample->options;
    options.link_count = 0;
    pb_map *map;
    cr_assert_eq(
        pb_map_from_costs(sample->width, sample->height, sample->costs, &options, &map, NULL),
        PB_OK);
    return map;
}

Test(flood_exact, a_flood_moves_between_edited_maps) {
    for (uint64_t seed = 0; seed < TRIED(150); seed++) {
        sample_map *sample = sample_map_random(seed, 40);
        uint64_t random = seed;
        pb_map *maps[2] = {sample->map, sample->costs ? edited(sample, &random) : NULL};
        if (maps[1] && maps[1]->nodes) {
            trial t = trial_on(maps[seed % 2], sample->description, 1, &random);
            trial before = {.map = maps[1 - seed % 2], .direction = t.direction};
            pb_flood *owner = flood_for(&before), *borrower;
            pb_flood_options options = {sizeof options, t.direction, .share = owner};
            cr_assert_eq(pb_flood_create(before.map, &options, &borrower, NULL), PB_OK);
            pb_flood *floods[] = {borrower, owner};
            for (size_t i = 0; i < 2; i++) {
                bool restarted;
                cr_assert_eq(pb_flood_move_to(floods[i], t.map, &restarted, NULL), PB_OK);
                start(&t, floods[i], INFINITY);
                pb_flood_advance(NULL, floods[i], UINT64_MAX);
                check(&t, floods[i], INFINITY);
                pb_flood_destroy(floods[i]);
            }
            free(t.expected);
        }
        pb_map_destroy(maps[1]);
        sample_map_destroy(sample);
    }
}
