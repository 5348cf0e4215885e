/* Particles obey the map, listeners hear exactly what arrives, and nothing depends on the engine.
 */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include <pathbake/particles.h>

#include "agents/particles/state.h"
#include "base/crc32c.h"
#include "base/random.h"
#include "kernels/particle_step.h"
#include "support/baked.h"
#include "support/oracle.h"
#include "support/seeds.h"
#include "support/solving.h"
#include "support/true_costs.h"

#define OK(call) cr_assert_eq(call, PB_OK)

static pb_engine *engine;
static pb_error error;

static void start_engine(void) {
    engine = make_engine(1, PB_ISA_AUTO);
}

static void stop_engine(void) {
    pb_engine_destroy(engine);
}

TestSuite(particles, .init = start_engine, .fini = stop_engine);

static pb_particle_options budget(uint32_t count, double rate) {
    pb_particle_options options;
    pb_particle_options_default(&options, sizeof options);
    options.count = count;
    options.rate = rate;
    return options;
}

static pb_particles *make(const pb_map *map, pb_particle_options options, pb_site emitter) {
    pb_particles *particles;
    OK(pb_particles_create(engine, map, &options, &particles, NULL));
    OK(pb_emitter_join(particles, emitter, 0, NULL, NULL));
    return particles;
}

static void refused(pb_status status, const char *words) {
    cr_assert_eq(status, PB_ERR_ARGUMENT, "%s", words);
    cr_assert(strstr(error.message, words), "%s", error.message);
}

static bool may_step(const oracle *truth, pb_site from, pb_site to) {
    for (size_t i = truth->first_move[from]; i < truth->first_move[from + 1]; i++)
        if (truth->moves[i].to == to)
            return true;
    return false;
}

static bool is_dead_end(const oracle *truth, pb_site site) {
    for (size_t i = 0; i < truth->move_count; i++)
        if (truth->moves[i].to == site && truth->moves[i].from != site)
            return false;
    return true;
}

typedef struct ear {
    pb_site site;
    uint32_t id;
    uint64_t sum; /* of a hash of each particle, so that their order does not count */
} ear;

static void add_up(uint32_t listener, const pb_particle *heard, size_t count, void *context) {
    ear *own = context;
    for (size_t i = 0; i < count; i++)
        own->sum += pb_crc32c(listener == own->id, &heard[i], sizeof *heard);
}

enum { COUNT = 150, RATE = 7, EARS = 8 };

static const char *fault_in_tick(pb_particles *particles, const oracle *truth, ear *ears,
                                 const pb_site *emitters) {
    pb_particle before[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        before[i] = pb_particles_get(particles, i);
    uint32_t made = (uint32_t)pb_particles_ticks(particles) * RATE + RATE;
    OK(pb_particles_tick(particles, 1, NULL));
    if (pb_particles_live(particles) != (made < COUNT ? made : COUNT))
        return "the wrong number are alive";
    for (uint32_t i = 0; i < pb_particles_live(particles); i++) {
        uint32_t source = (made - 1 - i) % 2;
        pb_particle now = pb_particles_get(particles, i);
        pb_particle was = i < RATE ? (pb_particle){.site = emitters[source]} : before[i - RATE];
        if (now.previous != was.site || now.age != was.age + 1 || now.source != source ||
            now.type != source + 5)
            return "a particle lost its history";
        if (now.site == now.previous ? !is_dead_end(truth, now.site)
                                     : !may_step(truth, now.site, now.previous))
            return "a move cannot be followed back";
        for (ear *own = ears; own < ears + EARS; own++)
            if (own->site == now.site && now.site != now.previous)
                own->sum -= pb_crc32c(1, &now, sizeof now);
    }
    for (ear *own = ears; own < ears + EARS; own++)
        if (own->sum)
            return "a listener did not hear just what arrived";
    return NULL;
}

Test(particles, move_legally_and_are_heard_on_every_kind_of_map) {
    for (uint64_t seed = 0; seed < TRIED(120); seed++) {
        sample_map *sample = sample_map_random(seed, 7);
        const pb_map *map = sample->map;
        uint64_t random = seed;
        pb_site emitters[2] = {random_open_site(map, &random), random_open_site(map, &random)};
        if (emitters[0] == PB_NO_SITE) {
            sample_map_destroy(sample);
            continue;
        }
        oracle truth = oracle_make(sample);
        pb_particle_options options = budget(COUNT, RATE);
        options.momentum = (double)(seed % 5) / 4;
        pb_particles *particles;
        OK(pb_particles_create(engine, map, &options, &particles, NULL));
        for (uint32_t i = 0; i < 2; i++)
            OK(pb_emitter_join(particles, emitters[i], i + 5, NULL, NULL));
        ear ears[EARS] = {0};
        for (ear *own = ears; own < ears + EARS; own++)
            OK(pb_listener_join(particles, own->site = emitters[0], add_up, own, &own->id, NULL));
        for (unsigned tick = 0; tick < 40; tick++) {
            const char *fault = fault_in_tick(particles, &truth, ears, emitters);
            if (fault)
                cr_assert_fail("%s, tick %u: %s", sample->description, tick, fault);
            ear *own = &ears[pb_random_below(&random, EARS)];
            own->site = random_open_site(map, &random);
            emitters[1] = random_open_site(map, &random);
            OK(pb_emitter_move(particles, 1, emitters[1], NULL));
            OK(tick % 3 ? pb_listener_move(particles, own->id, own->site, NULL)
                        : pb_listener_leave(particles, own->id, NULL) ||
                              pb_listener_join(particles, own->site, add_up, own, &own->id, NULL));
        }
        pb_particles_destroy(particles);
        oracle_free(&truth);
        sample_map_destroy(sample);
    }
}

Test(particles, kernels_match_the_reference) {
    enum { MOST = 700, SITES = 1024 };
    static struct {
        pb_site sites[MOST];
        uint8_t headings[MOST], ways[MOST];
    } want, got;
    uint8_t cells[SITES];
    uint64_t random = 1;
    for (size_t i = 0; i < SITES; i++)
        cells[i] = (uint8_t)pb_random_next(&random);
    for (pb_isa isa = PB_ISA_AVX2; pb_isa_name(isa); isa++) {
        for (uint32_t end = 8; pb_isa_available(isa) && end < MOST; end += 3) {
            for (size_t i = 0; i < MOST; i++) {
                want.sites[i] = 32 + pb_random_below(&random, SITES - 64);
                want.headings[i] = (uint8_t)pb_random_below(&random, PB_NO_HEADING + 1);
                want.ways[i] = (uint8_t)pb_random_next(&random);
            }
            got = want;
            uint32_t straight = end % 5 * 64;
            pb_particle_step step = {want.sites,
                                     want.headings,
                                     want.ways,
                                     cells,
                                     .straight_below = straight,
                                     .onward_below = straight ? (straight + 256) / 2 : 0,
                                     .key = pb_random_next(&random)};
            for (unsigned direction = 0; direction < PB_DIRECTIONS; direction++)
                step.offsets[direction] = pb_direction_offset(direction, 30);
            pb_step_particles_scalar(&step, 8, end);
            step.sites = got.sites, step.headings = got.headings, step.ways = got.ways;
            pb_step_particles_for(isa)(&step, 8, end);
            cr_assert_arr_eq(&got, &want, sizeof want, "%s, to %u", pb_isa_name(isa), end);
        }
    }
}

/* Every pair of two moves is as likely as another, so ticks are independent as well as fair. */
Test(particles, choose_fairly_among_neighbours) {
    enum { MANY = 60000 };
    const char *rows = ".....\n.....\n.....\n.....\n.....\n";
    for (pb_moves moves = PB_MOVES_8; moves <= PB_MOVES_HEX_ODD_R; moves++) {
        for (size_t links = 0; links < 2; links++) {
            pb_map_options options;
            pb_map_options_default(&options, sizeof options);
            options.rules.moves = moves;
            options.links = (pb_arc[]){{0, 12, 1}, {12, 0, 1}};
            options.link_count = 2 * links;
            pb_map *map = drawn_map(rows, &options);
            pb_particles *particles = make(map, budget(MANY, MANY), 12);
            OK(pb_particles_tick(particles, 1, NULL) || pb_particles_set_rate(particles, 0, NULL) ||
               pb_particles_tick(particles, 1, NULL));
            double seen[25][25] = {{0}};
            for (uint32_t i = 0; i < MANY; i++) {
                pb_particle particle = pb_particles_get(particles, i);
                seen[particle.previous][particle.site]++;
            }
            pb_arc first[9], second[9];
            size_t firsts = pb_map_moves(map, 12, first, 9);
            for (size_t i = 0; i < firsts; i++) {
                size_t seconds = pb_map_moves(map, first[i].to, second, 9);
                double mean = MANY / (double)(firsts * seconds);
                for (size_t j = 0; j < seconds; j++)
                    cr_assert_leq(fabs(seen[first[i].to][second[j].to] - mean), 4.5 * sqrt(mean));
            }
            pb_particles_destroy(particles);
            pb_map_destroy(map);
        }
    }
}

static void hash_in_order(uint32_t listener, const pb_particle *heard, size_t count, void *hash) {
    *(uint32_t *)hash = pb_crc32c(*(uint32_t *)hash + listener, heard, count * sizeof *heard);
}

static uint32_t hash_of_run(const pb_map *map, unsigned threads, pb_isa isa, uint64_t seed) {
    pb_engine *own = make_engine(threads, isa);
    pb_particle_options options = budget(30001, 7000.5);
    options.seed = seed;
    options.momentum = 0.7;
    options.scent_types = 2;
    pb_particles *particles;
    OK(pb_particles_create(own, map, &options, &particles, NULL));
    uint32_t hash = 0;
    uint64_t random = 1;
    for (uint32_t i = 0; i < 30; i++)
        OK(pb_emitter_join(particles, random_open_site(map, &random), i % 3, NULL, NULL) ||
           pb_listener_join(particles, random_open_site(map, &random), hash_in_order, &hash, NULL,
                            NULL));
    OK(pb_particles_tick(particles, 12, NULL));
    for (pb_site site = 0; site < pb_map_layout(map)->sites; site++)
        hash = pb_crc32c(hash, &(double){pb_particles_scent(particles, site, 1)}, sizeof(double));
    pb_particles_destroy(particles);
    pb_engine_destroy(own);
    return hash;
}

Test(particles, are_heard_in_one_order_on_every_engine) {
    pb_map *map = scattered_map(1, 24, 1);
    uint32_t hash = hash_of_run(map, 1, PB_ISA_SCALAR, 1);
    cr_assert_neq(hash_of_run(map, 1, PB_ISA_AUTO, 2), hash);
    for (pb_isa isa = PB_ISA_SCALAR; pb_isa_name(isa); isa++)
        for (unsigned threads = 2; pb_isa_available(isa) && threads < 6; threads += 3)
            cr_assert_eq(hash_of_run(map, threads, isa, 1), hash);
    pb_map_destroy(map);
}

Test(particles, change_their_budget_and_rates) {
    pb_map *map = scattered_map(1, 12, 1);
    pb_particles *particles = make(map, budget(100, 2.5), random_open_site(map, &(uint64_t){1}));
    OK(pb_particles_tick(particles, 3, NULL));
    cr_assert_eq(pb_particles_live(particles), 7);
    OK(pb_particles_tick(particles, 45, NULL));
    pb_particle before[60];
    for (uint32_t i = 0; i < 60; i++)
        before[i] = pb_particles_get(particles, i);
    OK(pb_particles_set_count(particles, 60, NULL) || pb_particles_set_count(particles, 900, NULL));
    cr_assert_eq(pb_particles_live(particles), 60);
    for (uint32_t i = 0; i < 60; i++) {
        pb_particle kept = pb_particles_get(particles, i);
        cr_assert_arr_eq(&kept, &before[i], sizeof kept);
    }
    OK(pb_particles_set_rate(particles, 1e9, NULL) ||
       pb_particles_set_tick_rate(particles, 1, NULL));
    for (int i = 0; i < 10; i++)
        OK(pb_particles_advance(particles, 0.1, NULL));
    cr_assert_eq(pb_particles_ticks(particles), 49);
    cr_assert_eq(pb_particles_get(particles, 899).age, 1);

    OK(pb_particles_set_count(particles, 0, NULL) || pb_particles_tick(particles, 1, NULL));
    cr_assert_eq(pb_particles_get(particles, 0).site, PB_NO_SITE);
    OK(pb_particles_set_count(particles, 5, NULL) || pb_emitter_leave(particles, 0, NULL) ||
       pb_particles_tick(particles, 1, NULL));
    cr_assert_eq(pb_particles_live(particles), 0);
    pb_particles_destroy(particles);
    pb_map_destroy(map);
}

Test(particles, leave_scent_that_fades_from_its_far_end) {
    pb_map *map = drawn_map("......\n", NULL);
    pb_particle_options options = budget(1, 1);
    options.momentum = 1;
    options.scent_types = 1;
    options.scent_fade = 0.5;
    options.scent_limit = 5;
    pb_particles *particles = make(map, options, 0);
    OK(pb_particles_tick(particles, 1, NULL) || pb_emitter_leave(particles, 0, NULL) ||
       pb_particles_tick(particles, 3, NULL));
    for (pb_site site = 0; site < 6; site++)
        cr_assert_eq(pb_particles_scent(particles, site, 0), site < 5 ? 2 + site / 2.0 : INFINITY);
    OK(pb_particles_set_count(particles, 0, NULL) || pb_particles_tick(particles, 4, NULL));
    for (pb_site site = 0; site < 6; site++)
        cr_assert_eq(pb_particles_scent(particles, site, 0), site < 3 ? 4 + site / 2.0 : INFINITY);
    cr_assert(isinf(pb_particles_scent(particles, 0, 1)));
    pb_particles_destroy(particles);
    pb_map_destroy(map);
}

typedef struct meddling {
    pb_particles *particles;
    unsigned calls;
} meddling;

/* Sends the other listener away, and lets enough new ones join to move them all in memory. */
static void meddle(uint32_t listener, const pb_particle *heard, size_t count, void *context) {
    meddling *state = context;
    state->calls++;
    refused(pb_particles_tick(state->particles, 1, &error), "cannot tick");
    refused(pb_particles_set_count(state->particles, 1, &error), "cannot set the count");
    OK(pb_listener_leave(state->particles, !listener, NULL));
    for (int i = 0; i < 100; i++)
        OK(pb_listener_join(state->particles, heard[count - 1].site, meddle, state, NULL, NULL));
}

Test(particles, listeners_may_come_and_go_while_hearing) {
    pb_map *map = drawn_map("..\n", NULL);
    meddling state = {make(map, budget(4, 4), 0), 0};
    for (int i = 0; i < 2; i++)
        OK(pb_listener_join(state.particles, 1, meddle, &state, NULL, NULL));
    OK(pb_particles_tick(state.particles, 1, NULL));
    cr_assert_eq(state.calls, 1);
    pb_particles_destroy(state.particles);
    pb_map_destroy(map);
}

/* Whether a follower from each site that can reach the emitter gets there, by legal steps. */
static const char *fault_in_following(const sample_map *sample, pb_site goal, bool scent) {
    oracle truth = oracle_make(sample);
    double *costs = true_costs(sample->map, &(pb_seed){goal, 0}, 1, PB_FLOOD_TO_GOALS);
    pb_particle_options options = budget(512, 4);
    options.momentum = 0.9;
    options.scent_types = 2 * scent;
    pb_particles *particles = make(sample->map, options, goal);
    OK(pb_emitter_join(particles, random_open_site(sample->map, &(uint64_t){1}), 1, NULL, NULL));
    const char *fault = NULL;
    for (pb_site start = 0; start < sample->sites && !fault; start += 3) {
        if (isinf(costs[start]))
            continue;
        pb_follower *follower;
        OK(pb_follower_create(particles, start, 0, &follower, NULL));
        pb_site site = start;
        for (int steps = 0; site != goal && !fault; steps++) {
            pb_particles_tick(particles, 1, NULL);
            pb_site next = pb_follower_step(follower);
            if (next != site && !may_step(&truth, site, next))
                fault = "an illegal step";
            else if (isinf(costs[next]) || steps > 1500)
                fault = "a follower got lost";
            site = next;
        }
        pb_follower_destroy(follower);
    }
    pb_particles_destroy(particles);
    oracle_free(&truth);
    free(costs);
    return fault;
}

Test(particles, followers_arrive_on_every_kind_of_map) {
    for (uint64_t seed = 0; seed < TRIED(150); seed++) {
        sample_map *sample = sample_map_random(seed, 8);
        pb_site goal = random_open_site(sample->map, &(uint64_t){seed});
        for (int scent = 0; scent < 2 && goal != PB_NO_SITE; scent++) {
            const char *fault = fault_in_following(sample, goal, scent);
            cr_assert_null(fault, "%s, scent %d: %s", sample->description, scent, fault);
        }
        sample_map_destroy(sample);
    }
}

static uint32_t ring_degree(pb_site site, pb_way way, void *context) {
    (void)site, (void)way, (void)context;
    return 1;
}

/* Agents may only go up. The context holds the ring's length. */
static pb_site ring_neighbour(pb_site site, pb_way way, uint32_t index, void *context) {
    uint32_t length = *(const uint32_t *)context;
    return (site + index + (way == PB_WAY_OUT ? 1 : length - 1)) % length;
}

Test(particles, followers_go_round_a_one_way_network) {
    for (uint32_t scent = 0; scent < 2; scent++) {
        uint32_t length = 20;
        pb_network ring = {sizeof ring, length, ring_degree, ring_neighbour, &length};
        pb_particle_options options = budget(25, 1);
        options.scent_types = scent;
        pb_particles *particles;
        pb_follower *follower;
        OK(pb_particles_create_on_network(engine, &ring, &options, &particles, NULL));
        OK(pb_emitter_join(particles, 19, 0, NULL, NULL));
        OK(pb_follower_create(particles, 7, 0, &follower, NULL) ||
           pb_follower_move(follower, 0, NULL));
        cr_assert_eq(pb_follower_step(follower), 0, "it must not wander down a one-way move");
        OK(pb_particles_tick(particles, 19, NULL));
        for (pb_site site = 1; site < length; site++) {
            cr_assert_eq(pb_follower_step(follower), site);
            OK(pb_particles_tick(particles, 1, NULL));
        }
        length = 30;
        refused(pb_particles_tick(particles, 1, &error), "site 0 the neighbour 29");
        pb_follower_destroy(follower);
        pb_particles_destroy(particles);
    }
}

Test(particles, refuse_bad_values_by_name) {
    pb_map *map = drawn_map("..\n.#\n", NULL);
    pb_particles *particles = make(map, budget(8, 1), 0), *none;
    pb_follower *follower;
    refused(pb_emitter_join(particles, 3, 0, NULL, &error), "emitter cannot stand on cell 1,1");
    refused(pb_emitter_move(particles, 0, 4, &error), "site 4");
    refused(pb_emitter_leave(particles, 7, &error), "no emitter 7");
    refused(pb_listener_join(particles, 3, add_up, NULL, NULL, &error), "cell 1,1");
    refused(pb_listener_move(particles, 0, 0, &error), "no listener 0");
    refused(pb_follower_create(particles, 3, 0, &follower, &error), "follower cannot stand");
    refused(pb_particles_set_rate(particles, -2.5, &error), "not -2.5");
    refused(pb_particles_set_tick_rate(particles, NAN, &error), "not nan");
    refused(pb_particles_set_count(particles, UINT32_MAX, &error), "not 4294967295");
    refused(pb_particles_advance(particles, INFINITY, &error), "not inf");
    pb_particle_options options = budget(1000000, 1);
    options.scent_fade = 1;
    refused(pb_particles_create(engine, map, &options, &none, &error), "fade");
    refused(pb_particles_create_on_network(engine, &(pb_network){0}, NULL, &none, &error),
            "functions");

    pb_engine *small = make_limited_engine(1, PB_ISA_AUTO, 1 << 20);
    options.scent_fade = 0.5;
    cr_assert_eq(pb_particles_create(small, map, &options, &none, NULL), PB_ERR_MEMORY);
    cr_assert_null(none);
    pb_engine_destroy(small);
    pb_engine_cancel(engine);
    cr_assert_eq(pb_particles_tick(particles, UINT64_MAX, NULL), PB_ERR_CANCELLED);
    pb_particles_destroy(particles);
    pb_map_destroy(map);
}
