/* Times ticks of a million particles against a plain loop over an array of structs, and prints one
 * JSON object. Times are wall seconds for a tick, and the best of many short turns.
 *
 *     particle-bench MAP.map MOMENTUM_PERCENT [TURNS]
 *
 * The plain loop does the same job: it makes, moves and ages particles by the same rule, and calls
 * the listeners. It has the map's moves in tables, and a fast generator that is not counter-based.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <pathbake/map_file.h>
#include <pathbake/particles.h>

enum { COUNT = 1000000, RATE = 2000, EMITTERS = 64, LISTENERS = 256, TICKS_A_TURN = 16 };

static pb_error error;

static void check(bool done) {
    if (!done) {
        fprintf(stderr, "particle-bench: %s\n", error.status ? error.message : "out of memory");
        exit(3);
    }
}

typedef struct tally {
    double heard, ages;
} tally;

static void hear(uint32_t listener, const pb_particle *heard, size_t count, void *context) {
    (void)listener;
    tally *sums = context;
    for (size_t i = 0; i < count; i++)
        sums->ages += heard[i].age;
    sums->heard += (double)count;
}

typedef struct plain_particle {
    pb_particle seen;
    uint32_t heading; /* 8 for none */
} plain_particle;

typedef struct plain {
    plain_particle *particles;
    uint32_t live, next, turn, momentum;
    uint64_t random;
    uint8_t *ways, *listened; /* by site */
    uint32_t offsets[9];
    uint8_t resolve[256]; /* by draw: 0 for any way, 1 for not back, 2 for straight ahead */
    uint8_t narrowed[3][9][256], way_count[256], nth_way[256][8];
    pb_site emitters[EMITTERS], listeners[LISTENERS];
    tally sums;
} plain;

static void plain_tick(plain *world) {
    for (int made = 0; made < RATE; made++) {
        uint32_t source = world->turn++ % EMITTERS;
        world->particles[world->next] =
            (plain_particle){{world->emitters[source], 0, 0, source, 0}, 8};
        world->next = (world->next + 1) % COUNT;
        world->live += world->live < COUNT;
    }
    const uint8_t *all_ways = world->ways, *listened = world->listened;
    uint64_t random = world->random;
    for (plain_particle *p = world->particles, *end = p + world->live; p < end; p++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        unsigned ways = all_ways[p->seen.site];
        ways = world->narrowed[world->resolve[random >> 32 & 255]][p->heading][ways];
        p->heading = world->nth_way[ways][(random >> 40) * world->way_count[ways] >> 24];
        p->seen.previous = p->seen.site;
        p->seen.site += world->offsets[p->heading];
        p->seen.age++;
        if (listened[p->seen.site] && ways)
            hear(0, &p->seen, 1, &world->sums);
    }
    world->random = random;
}

static pb_site random_site(const pb_map *map, unsigned short seed[3]) {
    for (;;) {
        pb_site site = (pb_site)(erand48(seed) * pb_map_layout(map)->sites);
        if (pb_map_moves(map, site, NULL, 0))
            return site;
    }
}

static void fill_tables(plain *world, uint32_t width) {
    const uint32_t half[4] = {1, width + 1, width, width - 1};
    for (unsigned way = 0; way < 8; way++)
        world->offsets[way] = way < 4 ? half[way] : -half[way - 4];
    unsigned slack = 256 - world->momentum;
    for (unsigned draw = 0; draw < 256; draw++)
        world->resolve[draw] =
            (uint8_t)((draw < world->momentum) + (draw < 256 - slack * slack / 256));
    for (unsigned ways = 0; ways < 256; ways++) {
        world->nth_way[ways][0] = 8;
        for (uint8_t way = 0; way <= 8; way++) {
            unsigned ahead = ways & 1U << way, not_back = ways & ~(1U << (way ^ 4));
            world->narrowed[0][way][ways] = (uint8_t)ways;
            world->narrowed[1][way][ways] = (uint8_t)(not_back ? not_back : ways);
            world->narrowed[2][way][ways] = ahead && __builtin_popcount(ways) >= 4
                                                ? (uint8_t)ahead
                                                : world->narrowed[1][way][ways];
            if (way < 8 && ahead)
                world->nth_way[ways][world->way_count[ways]++] = way;
        }
    }
}

static void open_plain(plain *world, const pb_map *map) {
    const pb_layout *layout = pb_map_layout(map);
    world->particles = calloc(COUNT, sizeof *world->particles);
    world->ways = calloc(layout->sites, 1);
    world->listened = calloc(layout->sites, 1);
    check(world->particles && world->ways && world->listened);
    fill_tables(world, layout->width);
    for (pb_site site = 0; site < layout->sites; site++) {
        pb_arc moves[8];
        for (size_t i = pb_map_moves(map, site, moves, 8); i-- > 0;)
            for (unsigned way = 0; way < 8; way++)
                world->ways[site] |= (uint8_t)((moves[i].to == site + world->offsets[way]) << way);
    }
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < EMITTERS; i++)
        world->emitters[i] = random_site(map, seed);
    for (int i = 0; i < LISTENERS; i++) {
        do
            world->listeners[i] = random_site(map, seed);
        while (world->listened[world->listeners[i]]);
        world->listened[world->listeners[i]] = 1;
    }
}

typedef struct contestant {
    const char *name;
    pb_isa isa;
    unsigned threads; /* 0 for the plain loop */
    pb_engine *engine;
    pb_particles *particles;
    tally sums;
    double seconds;
} contestant;

static void open_ours(contestant *ours, const plain *world, const pb_map *map) {
    pb_engine_options engine;
    pb_engine_options_default(&engine, sizeof engine);
    engine.isa = ours->isa;
    engine.threads = ours->threads;
    check(!pb_engine_create(&engine, &ours->engine, &error));
    pb_particle_options options;
    pb_particle_options_default(&options, sizeof options);
    options.count = COUNT;
    options.rate = RATE;
    options.momentum = world->momentum / 256.0;
    check(!pb_particles_create(ours->engine, map, &options, &ours->particles, &error));
    for (int i = 0; i < EMITTERS; i++)
        check(!pb_emitter_join(ours->particles, world->emitters[i], 0, NULL, &error));
    for (int i = 0; i < LISTENERS; i++)
        check(!pb_listener_join(ours->particles, world->listeners[i], hear, &ours->sums, NULL,
                                &error));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void run_ticks(contestant *one, plain *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        double start = now();
        if (one->threads)
            check(!pb_particles_tick(one->particles, 1, &error));
        else
            plain_tick(world);
        one->seconds = fmin(one->seconds, now() - start);
    }
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: particle-bench MAP.map MOMENTUM_PERCENT [TURNS]\n", stderr);
        return 2;
    }
    static plain world;
    world.momentum = (uint32_t)lround(strtod(argv[2], NULL) * 2.56);
    long turns = argc > 3 ? strtol(argv[3], NULL, 10) : 20;
    pb_map *map;
    check(!pb_map_read(argv[1], NULL, &map, &error));
    open_plain(&world, map);

    contestant all[] = {{.name = "plain"},
                        {.name = "one_thread", .threads = 1},
                        {.name = "two_threads", .threads = 2},
                        {.name = "avx2", .isa = PB_ISA_AVX2, .threads = 1}};
    contestant *end = all + (pb_isa_available(PB_ISA_AVX2) ? 4 : 3);
    for (contestant *one = all; one < end; one++) {
        if (one->threads)
            open_ours(one, &world, map);
        run_ticks(one, &world, COUNT / RATE); /* until every particle is alive */
        one->seconds = INFINITY;
    }
    for (long turn = 0; turn < turns; turn++)
        for (contestant *one = all; one < end; one++)
            run_ticks(one, &world, TICKS_A_TURN);

    bool agree = true;
    printf("{\"isa\": \"%s\"", pb_isa_name(pb_engine_isa(all[1].engine)));
    for (contestant *one = all; one < end; one++) {
        printf(", \"%s\": %g", one->name, one->seconds);
        /* The random numbers differ from the plain loop's, but the totals must be close. */
        agree &= !one->threads || (fabs(one->sums.heard / world.sums.heard - 1) < 0.05 &&
                                   fabs(one->sums.ages / world.sums.ages - 1) < 0.05);
        pb_particles_destroy(one->particles);
        pb_engine_destroy(one->engine);
    }
    puts("}");
    pb_map_destroy(map);
    if (!agree)
        fputs("particle-bench: the listeners heard otherwise than the plain loop's\n", stderr);
    return !agree;
}
