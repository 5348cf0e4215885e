/* Bakes maps on one thread, planned as for THREADS, and prints their tasks as JSON: a list with one
 * task for each map, in the order in which a folder's bake begins them. A lone map is read
 * beforehand, and written to nowhere.
 *
 * A task is a list: the CPU seconds up to its first fork, the list of the tasks forked there, the
 * seconds up to the next, and so on. */
#include <pathbake/bake.h>
#include <pathbake/map_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "assets/list.h"
#include "formats/mesh/file.h"

static double resumed_at, clock_seconds;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* To read this clock is a call of the system, and as long as a short task. */
static double time_the_clock(void) {
    double least = 1;
    for (int i = 0; i < 1000; i++) {
        double start = cpu_seconds(), seconds = cpu_seconds() - start;
        least = seconds < least ? seconds : least;
    }
    return least;
}

static void resume(const char *text) {
    fputs(text, stdout);
    resumed_at = cpu_seconds();
}

static void pause_with(const char *text) {
    double seconds = cpu_seconds() - resumed_at - clock_seconds;
    printf("%.7f%s", seconds > 0 ? seconds : 0, text);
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

static pb_status time_map(pb_engine *engine, const pb_bake_options *options, const char *path,
                          pb_error *error) {
    pb_map *map = NULL;
    pb_status status = pb_map_read(path, NULL, &map, error);
    resume("[[");
    if (status == PB_OK)
        status = pb_bake_file(engine, map, options, "/dev/null", NULL, error);
    pause_with("]]\n");
    pb_map_destroy(map);
    return status;
}

static pb_status time_mesh(pb_engine *engine, pb_table_method method, const char *path,
                           pb_error *error) {
    pb_mesh_bake_options options;
    pb_mesh_bake_options_default(&options, sizeof options);
    options.method = method;
    pb_mesh *mesh = NULL;
    pb_status status = pb_mesh_read(path, NULL, &mesh, error);
    resume("[[");
    if (status == PB_OK)
        status = pb_mesh_bake_file(engine, mesh, &options, "/dev/null", NULL, error);
    pause_with("]]\n");
    pb_mesh_destroy(mesh);
    return status;
}

static pb_status time_folder(pb_engine *engine, const pb_bake_options *options, const char *folder,
                             const char *const *maps, size_t count, pb_error *error) {
    pb_asset *assets;
    pb_status status = pb_list_assets(maps, count, folder, &assets, error);
    for (size_t i = 0; i < count && status == PB_OK; i++) {
        pb_baked_map result;
        resume(i ? ",[" : "[[");
        pb_bake_asset(engine, &assets[i], &(pb_bake_folder_options){.bake = options}, &result);
        pause_with("]");
        *error = result.error;
        status = error->status;
    }
    puts("]");
    pb_assets_free(assets, count);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: task-times THREADS METHOD MAP, or task-times THREADS METHOD FOLDER MAP...\n",
              stderr);
        return 2;
    }
    pb_engine_options threads;
    pb_engine_options_default(&threads, sizeof threads);
    threads.threads = (unsigned)strtoul(argv[1], NULL, 10);
    pb_bake_options options;
    pb_bake_options_default(&options, sizeof options);
    while (pb_table_method_name(options.method) &&
           strcmp(pb_table_method_name(options.method), argv[2]) != 0)
        options.method++;
    clock_seconds = time_the_clock();
    pb_engine *engine = NULL;
    pb_error error;
    pb_status status = pb_engine_create(&threads, &engine, &error);
    if (status == PB_OK)
        status = argc > 4 ? time_folder(engine, &options, argv[3], (const char *const *)argv + 4,
                                        (size_t)argc - 4, &error)
                 : pb_is_mesh_path(argv[3]) ? time_mesh(engine, options.method, argv[3], &error)
                                            : time_map(engine, &options, argv[3], &error);
    if (status != PB_OK)
        fprintf(stderr, "%s\n", error.message);
    pb_engine_destroy(engine);
    return status != PB_OK;
}
