/* Runs seeded random trees of forks and loops on the engine, for ThreadSanitizer to watch.
 *
 * Tasks pass their results through plain memory, so any missing ordering shows as a race. Two host
 * threads share each engine, and some runs fail or are cancelled half way.
 *
 * Usage: engine-stress [ROUNDS] */
#include <pathbake/engine.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/stats.h"
#include "support/random.h"

enum { DEFAULT_ROUNDS = 150, HEIGHT = 7, MAX_CHILDREN = 6, HOSTS = 2 };

typedef struct tree {
    uint64_t seed;
    unsigned height;
    bool fails; /* at its last leaf */
    uint64_t hash;
} tree;

static void check(bool holds, const char *claim) {
    if (holds)
        return;
    fprintf(stderr, "engine-stress: failed: %s\n", claim);
    abort();
}

static size_t list_children(const tree *parent, tree *children) {
    uint64_t state = parent->seed;
    size_t count = parent->height ? 1 + random_below(&state, MAX_CHILDREN) : 0;
    for (size_t i = 0; i < count; i++)
        children[i] =
            (tree){random_next(&state), parent->height - 1, parent->fails && i == count - 1, 0};
    return count;
}

static uint64_t hash_serially(const tree *root) {
    tree children[MAX_CHILDREN];
    size_t count = list_children(root, children);
    uint64_t hash = root->seed;
    for (size_t i = 0; i < count; i++)
        hash = hash * 31 + hash_serially(&children[i]);
    return hash;
}

static pb_status hash_tree(pb_worker *worker, void *context);

static pb_status hash_trees(pb_worker *worker, size_t begin, size_t end, void *context) {
    pb_status status = PB_OK;
    for (size_t i = begin; i < end && status == PB_OK; i++)
        status = hash_tree(worker, (tree *)context + i);
    return status;
}

static pb_status hash_tree(pb_worker *worker, void *context) {
    tree *root = context;
    if (root->fails && root->height == 0)
        return pb_worker_fail(worker, PB_ERR_LIMIT, "planned");
    /* Now and then a large block, so that arenas grow while others read from them. */
    size_t room = root->seed % 512 ? MAX_CHILDREN : 1 + MAX_CHILDREN + root->seed % 100000;
    tree *children = pb_scratch(worker, room, sizeof *children);
    if (!children)
        return PB_ERR_MEMORY;
    size_t count = list_children(root, children);
    pb_status status = count == 2
                           ? pb_fork(worker, hash_tree, &children[0], hash_tree, &children[1])
                           : pb_for(worker, count, 1 + root->seed % 2, hash_trees, children);
    if (status != PB_OK)
        return status;
    root->hash = root->seed;
    for (size_t i = 0; i < count; i++)
        root->hash = root->hash * 31 + children[i].hash;
    return pb_advance(worker, 1);
}

static pb_status hash_root(pb_worker *worker, void *context) {
    pb_begin_stage(worker, "hashing", UINT64_MAX);
    return hash_tree(worker, context);
}

static bool count_report(const pb_progress *progress, void *reports) {
    (void)progress;
    ++*(uint64_t *)reports;
    return true;
}

typedef struct host {
    pb_engine *engine;
    uint64_t seed;
    unsigned long rounds;
} host;

static void *run_host(void *context) {
    host *self = context;
    for (unsigned long round = 0; round < self->rounds; round++) {
        tree root = {.seed = random_next(&self->seed)};
        root.height = random_below(&self->seed, HEIGHT + 1);
        root.fails = random_chance(&self->seed, 15);
        unsigned workers = random_below(&self->seed, pb_engine_threads(self->engine) + 1);
        pb_error error;
        pb_status status = pb_engine_run(self->engine, workers, hash_root, &root, &error);
        if (status != PB_ERR_CANCELLED)
            check(status == (root.fails ? PB_ERR_LIMIT : PB_OK), "a run ends as planned");
        if (status == PB_OK)
            check(root.hash == hash_serially(&root), "the hash is that of one thread");
        else
            check(error.status == status, "the message is that of the failure");
        if (random_chance(&self->seed, 5)) {
            pb_engine_cancel(self->engine);
            pb_engine_trim(self->engine); /* waits for the other host's run to end */
            pb_engine_resume(self->engine);
        }
    }
    return NULL;
}

static uint64_t stress(unsigned threads, unsigned long rounds) {
    uint64_t reports = 0;
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = threads;
    options.progress = count_report;
    options.progress_context = &reports;
    pb_engine *engine;
    check(pb_engine_create(&options, &engine, NULL) == PB_OK, "the engine is created");

    host hosts[HOSTS];
    pthread_t ids[HOSTS];
    for (unsigned i = 0; i < HOSTS; i++) {
        hosts[i] = (host){engine, threads * HOSTS + i, rounds};
        check(pthread_create(&ids[i], NULL, run_host, &hosts[i]) == 0, "a host starts");
    }
    for (unsigned i = 0; i < HOSTS; i++)
        pthread_join(ids[i], NULL);

    pb_engine_stats stats = {.size = sizeof stats};
    pb_engine_read_stats(engine, &stats);
    pb_engine_destroy(engine);
    check(reports > 0, "progress is reported");
    printf("%2u threads: %lu runs, %llu steals\n", threads, HOSTS * rounds,
           (unsigned long long)stats.steals);
    return stats.steals;
}

int main(int argc, char **argv) {
    static const unsigned thread_counts[] = {1, 2, 3, 8, 33};
    unsigned long rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : DEFAULT_ROUNDS;
    uint64_t steals = 0;
    for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; i++)
        steals += stress(thread_counts[i], rounds);
    check(steals > 0, "work is stolen");
    return 0;
}
