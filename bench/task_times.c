/* Bakes a map on one thread, planned as for THREADS, and prints its tasks as JSON.
 *
 * A task is a list: the CPU seconds up to its first fork, the list of the tasks forked there, the
 * seconds up to the next, and so on. */
#include <pathbake/bake.h>
#include <pathbake/map_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double resumed_at;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void resume(const char *text) {
    fputs(text, stdout);
    resumed_at = cpu_seconds();
}

static void pause_with(const char *text) {
    printf("%.7f%s", cpu_seconds() - resumed_at, text);
}

static pb_status time_range(pb_worker *worker, size_t begin, size_t end, pb_range_fn body,
                            void *context) {
    size_t mark = pb_scratch_mark(worker);
    resume(begin ? ",[" : "[");
    pb_status status = body(worker, begin, end, context);
    pause_with("]");
    pb_scratch_rewind(worker, mark);
    return status;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
pb_status __wrap_pb_for(pb_worker *worker, size_t count, size_t grain, pb_range_fn body,
                        void *context) {
    pb_status status = PB_OK;
    pause_with(",[");
    for (size_t begin = 0; begin < count && status == PB_OK; begin += grain)
        status =
            time_range(worker, begin, count - begin > grain ? begin + grain : count, body, context);
    resume("],");
    return status;
}

typedef struct pair {
    pb_task_fn tasks[2];
    void *contexts[2];
} pair;

static pb_status run_half(pb_worker *worker, size_t half, size_t end, void *context) {
    (void)end;
    const pair *both = context;
    return both->tasks[half](worker, both->contexts[half]);
}

pb_status __wrap_pb_fork(pb_worker *worker, pb_task_fn first, void *first_context,
                         pb_task_fn second, void *second_context) {
    return __wrap_pb_for(worker, 2, 1, run_half,
                         &(pair){{first, second}, {first_context, second_context}});
}
/* NOLINTEND(bugprone-reserved-identifier) */

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: task-times MAP THREADS\n", stderr);
        return 2;
    }
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = (unsigned)strtoul(argv[2], NULL, 10);
    pb_engine *engine = NULL;
    pb_map *map = NULL;
    pb_error error;
    pb_status status = pb_engine_create(&options, &engine, &error);
    if (status == PB_OK)
        status = pb_map_read(argv[1], NULL, &map, &error);
    resume("[");
    if (status == PB_OK)
        status = pb_bake_file(engine, map, NULL, "/dev/null", NULL, &error);
    pause_with("]\n");
    if (status != PB_OK)
        fprintf(stderr, "%s\n", error.message);
    pb_map_destroy(map);
    pb_engine_destroy(engine);
    return status != PB_OK;
}
