/* Bakes corner labels on one thread and answers a scenario from them. Prints seconds as JSON.
 *
 * Like the baseline, it times one pass of each kind in CPU time, whole paths straight after the
 * bake. */
#include <pathbake/bake.h>
#include <pathbake/map_file.h>
#include <pathbake/query_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_QUERIES = 1 << 14, MOST_SITES = 1 << 14, BATCH = 16 };

static pb_table table;
static pb_query queries[MOST_QUERIES];
static pb_site paths[BATCH * MOST_SITES];
static double costs[MOST_QUERIES];
static size_t count;

static void single_paths(void) {
    for (size_t i = 0; i < count; i++)
        pb_table_path(&table, queries[i].from, queries[i].to, paths, MOST_SITES);
}

static void batched_paths(void) {
    pb_answer answers[BATCH];
    for (size_t i = 0; i < count; i += BATCH)
        pb_table_paths(&table, queries + i, count - i < BATCH ? count - i : BATCH, answers, paths,
                       MOST_SITES);
}

static void turning_points(void) {
    for (size_t i = 0; i < count; i++)
        pb_table_turns(&table, queries[i].from, queries[i].to, paths, MOST_SITES);
}

static void next_steps(void) {
    for (size_t i = 0; i < count; i++)
        pb_table_next(&table, queries[i].from, queries[i].to, paths);
}

static void all_costs(void) {
    pb_table_costs(&table, queries, count, costs);
}

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void check(pb_status status, const pb_error *error) {
    if (status != PB_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

static void read_queries(const char *path, const pb_map *map) {
    static pb_query_row rows[MOST_QUERIES];
    pb_error error;
    pb_query_reader *reader;
    check(pb_query_reader_open(path, pb_map_layout(map), &reader, &error), &error);
    check(pb_query_reader_read(reader, rows, MOST_QUERIES, &count, &error), &error);
    pb_query_reader_close(reader);
    for (size_t i = 0; i < count; i++)
        queries[i] = rows[i].query;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*answer)(void);
    } kinds[] = {{"path", single_paths},
                 {"batch", batched_paths},
                 {"turns", turning_points},
                 {"next", next_steps},
                 {"cost", all_costs}};
    if (argc != 3) {
        fputs("usage: corners-bench MAP SCENARIO\n", stderr);
        return 2;
    }
    pb_engine_options engine_options;
    pb_engine_options_default(&engine_options, sizeof engine_options);
    engine_options.threads = 1;
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    options.method = PB_TABLE_CORNERS;
    pb_error error;
    pb_engine *engine;
    pb_map *map;
    check(pb_engine_create(&engine_options, &engine, &error), &error);
    check(pb_map_read(argv[1], NULL, &map, &error), &error);
    read_queries(argv[2], map);
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        paths[i] = PB_NO_SITE; /* so that no query waits for a page */

    void *bytes;
    size_t size;
    double start = cpu_seconds();
    check(pb_bake_memory(engine, map, &options, &bytes, &size, NULL, &error), &error);
    printf("{\"bytes\": %zu, \"bake\": %.4g", size, cpu_seconds() - start);
    check(pb_table_open_memory(&table, bytes, size, 0, &error), &error);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        start = cpu_seconds();
        kinds[i].answer();
        printf(", \"%s\": %.3g", kinds[i].name, (cpu_seconds() - start) / (double)count);
    }
    puts("}");
    pb_bake_free(bytes);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return 0;
}
