/* Prints the least time of each kind of call, as Calls.cs and calls.mjs do: calls TABLE SITES */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include <pathbake/live.h>

enum { QUERIES = 1000, MOST = 1024, ROUNDS = 40 };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#define TIME(name, calls, call)                                                                    \
    do {                                                                                           \
        double least = INFINITY;                                                                   \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            double start = seconds();                                                              \
            for (const pb_query *q = queries; q < queries + (calls); q++)                          \
                (call);                                                                            \
            least = fmin(least, seconds() - start);                                                \
        }                                                                                          \
        printf("%s %g\n", name, least / QUERIES);                                                  \
    } while (0)

int main(int argc, char **argv) {
    static pb_query queries[QUERIES];
    static pb_site sites[MOST];
    static double costs[QUERIES];
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file)
        return 2;
    size_t count = fread(queries, sizeof *queries, QUERIES, file);
    fclose(file);
    pb_table table;
    pb_live *live;
    pb_live_searcher *searcher;
    pb_live_flow *flow;
    pb_answer answer;
    if (count < QUERIES || pb_table_open(&table, argv[1], 0, NULL) ||
        pb_live_from_table(&table, NULL, &live, NULL) ||
        pb_live_searcher_create(live, &searcher, NULL) ||
        pb_live_fill(live, 114, 100, 1, 3, 0, NULL) ||
        pb_live_flow_create(live, &queries[0].to, 1, &flow, NULL))
        return 2;
    TIME("flow", QUERIES, pb_live_flow_next(flow, q->from));
    TIME("next", QUERIES, pb_table_next(&table, q->from, q->to, sites));
    TIME("cost", QUERIES, pb_table_cost(&table, q->from, q->to));
    TIME("costs", 1, pb_table_costs(&table, q, QUERIES, costs));
    TIME("turns", QUERIES, pb_table_turns(&table, q->from, q->to, sites, MOST));
    TIME("path", QUERIES, pb_table_path(&table, q->from, q->to, sites, MOST));
    TIME("live", QUERIES, pb_live_path(searcher, q->from, q->to, 0, 0, sites, MOST, &answer, NULL));
    return 0;
}
