/* Times influence fields against a plain per-source loop with expf, on one thread, and prints one
 * JSON object. Times are CPU seconds, page faults included, and the best of the repeats.
 *
 *     field-bench [SIDE [SOURCES [REPEATS]]]
 *
 * `plain_seconds` and `compute_seconds` fill a float array that is in memory already, as a program
 * would each frame. `plain_cold_seconds` and `create_seconds` allocate their result too. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <pathbake/field.h>

#define THRESHOLD 0.1

static const struct sigma_range {
    double least, most;
} ranges[] = {{3.1622776601683795, 3.1622776601683795}, {2, 8}, {8, 16}};

typedef struct bench {
    int side;
    size_t count, cells;
    pb_source *sources;
    float *plain, *ours;
    pb_engine *engine;
    pb_map *map;
    pb_error error;
} bench;

typedef struct figures {
    double plain, plain_cold, compute, create, move;
    double difference; /* the largest, from the plain loop */
} figures;

static void *allocate(size_t count, size_t size) {
    void *items = calloc(count, size);
    if (!items) {
        fputs("field-bench: out of memory\n", stderr);
        exit(3);
    }
    return items;
}

static void check(const bench *run, pb_status status) {
    if (status != PB_OK) {
        fprintf(stderr, "field-bench: %s\n", run->error.message);
        exit(3);
    }
}

/* Keeps the least time since a `start`. */
static void keep_best(double *best, clock_t start) {
    *best = fmin(*best, (double)(clock() - start) / CLOCKS_PER_SEC);
}

static void scatter_sources(bench *run, struct sigma_range range) {
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < run->count; i++) {
        pb_source *source = &run->sources[i];
        source->x = erand48(seed) * run->side;
        source->y = erand48(seed) * run->side;
        source->amplitude = i % 2 ? 1 : -1;
        source->sigma = range.least + erand48(seed) * (range.most - range.least);
    }
}

/* It calls expf only within the radius. */
static void add_plainly(const bench *run, float *values) {
    for (const pb_source *source = run->sources; source < run->sources + run->count; source++) {
        double spread = 2 * source->sigma * source->sigma;
        double reach = spread * log(fabs(source->amplitude) / THRESHOLD), radius = sqrt(reach);
        int left = (int)fmax(0, ceil(source->x - radius));
        int right = (int)fmin(run->side - 1, source->x + radius);
        int top = (int)fmax(0, ceil(source->y - radius));
        int bottom = (int)fmin(run->side - 1, source->y + radius);
        float amplitude = (float)source->amplitude, rate = (float)(-1 / spread);
        for (int y = top; y <= bottom; y++) {
            for (int x = left; x <= right; x++) {
                double dx = x - source->x, dy = y - source->y, gap = dx * dx + dy * dy;
                if (gap <= reach)
                    values[y * run->side + x] += amplitude * expf((float)gap * rate);
            }
        }
    }
}

static void time_plain(bench *run, figures *best) {
    free(run->plain);
    clock_t start = clock();
    run->plain = allocate(run->cells, sizeof(float));
    add_plainly(run, run->plain);
    keep_best(&best->plain_cold, start);

    start = clock();
    memset(run->plain, 0, run->cells * sizeof(float));
    add_plainly(run, run->plain);
    keep_best(&best->plain, start);
}

static void time_ours(bench *run, figures *best) {
    pb_error *error = &run->error;
    clock_t start = clock();
    check(run, pb_field_compute(run->engine, run->map, run->sources, run->count, NULL, run->ours,
                                error));
    keep_best(&best->compute, start);

    pb_field *field;
    start = clock();
    check(run,
          pb_field_create(run->engine, run->map, run->sources, run->count, NULL, &field, error));
    keep_best(&best->create, start);

    const double *values = pb_field_values(field);
    for (size_t i = 0; i < run->cells; i++) {
        double plain = run->plain[i];
        double difference = fmax(fabs(values[i] - plain), fabs(run->ours[i] - plain));
        best->difference = fmax(best->difference, difference);
    }

    start = clock();
    for (size_t i = 0; i < run->count; i++)
        check(run, pb_field_move(field, i, run->sources[i].x + 1, run->sources[i].y, error));
    keep_best(&best->move, start);
    pb_field_destroy(field);
}

static void open_bench(bench *run) {
    run->cells = (size_t)run->side * (size_t)run->side;
    run->sources = allocate(run->count, sizeof *run->sources);
    run->ours = allocate(run->cells, sizeof(float));
    memset(run->ours, 1, run->cells * sizeof(float));
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 1;
    check(run, pb_engine_create(&options, &run->engine, &run->error));
    static const double legend[256] = {1};
    uint8_t *symbols = allocate(run->cells, 1);
    check(run, pb_map_from_symbols((uint32_t)run->side, (uint32_t)run->side, symbols, legend, NULL,
                                   &run->map, &run->error));
    free(symbols);
}

static int argument(int argc, char **argv, int index, int absent, int most) {
    if (index >= argc)
        return absent;
    char *end;
    long value = strtol(argv[index], &end, 10);
    if (*end || value < 1 || value > most) {
        fputs("usage: field-bench [SIDE [SOURCES [REPEATS]]]\n", stderr);
        exit(2);
    }
    return (int)value;
}

int main(int argc, char **argv) {
    bench run = {.side = argument(argc, argv, 1, 4096, 32768),
                 .count = (size_t)argument(argc, argv, 2, 100000, 100000000)};
    int repeats = argument(argc, argv, 3, 3, 1000);
    open_bench(&run);
    printf("{\"side\": %d, \"sources\": %zu, \"threads\": 1, \"isa\": \"%s\", \"cases\": [",
           run.side, run.count, pb_isa_name(pb_engine_isa(run.engine)));
    bool agree = true;
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        figures best = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, 0};
        scatter_sources(&run, ranges[i]);
        for (int repeat = 0; repeat < repeats; repeat++) {
            time_plain(&run, &best);
            time_ours(&run, &best);
        }
        printf("%s\n  {\"least_sigma\": %g, \"most_sigma\": %g, \"plain_seconds\": %g, "
               "\"compute_seconds\": %g, \"plain_cold_seconds\": %g, \"create_seconds\": %g, "
               "\"seconds_per_move\": %g, \"largest_difference\": %g}",
               i ? "," : "", ranges[i].least, ranges[i].most, best.plain, best.compute,
               best.plain_cold, best.create, best.move / (double)run.count, best.difference);
        agree &= best.difference < THRESHOLD / 100;
    }
    puts("]}");
    pb_map_destroy(run.map);
    pb_engine_destroy(run.engine);
    free(run.sources);
    free(run.plain);
    free(run.ours);
    if (!agree)
        fputs("field-bench: the field differs from the plain loop's\n", stderr);
    return !agree;
}
