/* Times a table's queries between random open sites, and prints the seconds for each as JSON. */
#include <pathbake/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PAIRS = 1 << 21, BATCH = 1 << 10, MOST_SITES = 1 << 16 };
#define SECONDS 0.15 /* for each kind of query, unless the pairs run out */

static pb_table table;
static pb_query pairs[PAIRS];
static pb_site starts[PAIRS], path[MOST_SITES];
static double costs[BATCH];

static void single_costs(size_t first) {
    for (size_t i = 0; i < BATCH; i++)
        costs[i] = pb_table_cost(&table, pairs[first + i].from, pairs[first + i].to);
}

static void pairwise_costs(size_t first) {
    pb_table_costs(&table, pairs + first, BATCH, costs);
}

static void costs_to_one(size_t first) {
    pb_table_costs_to(&table, starts + first, BATCH, pairs[first].to, costs);
}

static void next_steps(size_t first) {
    for (size_t i = first; i < first + BATCH; i++)
        pb_table_next(&table, pairs[i].from, pairs[i].to, path);
}

static void whole_paths(size_t first) {
    for (size_t i = first; i < first + BATCH; i++)
        pb_table_path(&table, pairs[i].from, pairs[i].to, path, MOST_SITES);
}

static double seconds_each(void (*answer)(size_t first)) {
    size_t done = 0;
    double seconds = 0;
    for (clock_t start = clock(); done < PAIRS && seconds < SECONDS; done += BATCH) {
        answer(done);
        if (done < 64 * (size_t)BATCH || (done / BATCH + 1) % 64 == 0) /* the clock is slow */
            seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
    return seconds / (double)done;
}

static pb_site random_open_site(void) {
    for (;;) {
        pb_site site = (pb_site)random() % pb_table_layout(&table)->sites;
        if (pb_table_reach(&table, site, site) == PB_FOUND)
            return site;
    }
}

int main(int argc, char **argv) {
    pb_error error;
    if (argc != 2) {
        fputs("usage: cuts-bench TABLE\n", stderr);
        return 2;
    }
    if (pb_table_open(&table, argv[1], 0, &error) != PB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (size_t i = 0; i < PAIRS; i++) {
        pairs[i].from = starts[i] = random_open_site();
        pairs[i].to = random_open_site();
    }
    printf("{\"cost\": %.3g", seconds_each(single_costs));
    printf(", \"pairwise\": %.3g", seconds_each(pairwise_costs));
    printf(", \"to_one\": %.3g", seconds_each(costs_to_one));
    printf(", \"next\": %.3g", seconds_each(next_steps));
    printf(", \"path\": %.3g}\n", seconds_each(whole_paths));
    pb_table_close(&table);
    return 0;
}
