/* libFuzzer's entry points. PATHBAKE_FUZZ_TARGET names the target, and PATHBAKE_FUZZ_SECONDS may
 * limit the run. Time is CPU time throughout, so that a busy machine changes no verdict. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "fuzz.h"

enum { SECONDS_FOR_AN_INPUT = 5 };

static const struct {
    const char *name;
    fuzz_target *run;
} targets[] = {
    {"grids", fuzz_grids},     {"graphs", fuzz_graphs},   {"pictures", fuzz_pictures},
    {"rasters", fuzz_rasters}, {"editors", fuzz_editors}, {"lists", fuzz_lists},
    {"replays", fuzz_replays}, {"meshes", fuzz_meshes},   {"worlds", fuzz_worlds},
    {"tables", fuzz_tables},   {"shards", fuzz_shards},   {"mesh-tables", fuzz_mesh_tables},
};

static fuzz_target *target;
static pb_engine *engine;
static pb_error error;
static double seconds;

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: failed: %s\nthe last error: %s\n", file, line, condition,
            error.message);
    abort();
}

bool fuzz_succeeded(const fuzz_input *input, pb_status status) {
    if (status == PB_OK)
        return true;
    REQUIRE(input->error->status == status && input->error->message[0]);
    for (const char *c = input->error->message; *c; c++)
        REQUIRE((unsigned char)*c >= ' ');
    *input->error = (pb_error){0};
    return false;
}

bool fuzz_had_memory(const fuzz_input *input, pb_status status) {
    REQUIRE(status == PB_OK || status == PB_ERR_MEMORY);
    return fuzz_succeeded(input, status);
}

static void on_hang(int number) {
    (void)number;
    abort();
}

int LLVMFuzzerInitialize(int *count, char ***words) {
    (void)count, (void)words;
    const char *name = getenv("PATHBAKE_FUZZ_TARGET"), *limit = getenv("PATHBAKE_FUZZ_SECONDS");
    for (size_t i = 0; name && i < COUNT(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            target = targets[i].run;
    if (!target) {
        fputs("set PATHBAKE_FUZZ_TARGET to one of:", stderr);
        for (size_t i = 0; i < COUNT(targets); i++)
            fprintf(stderr, " %s", targets[i].name);
        fputc('\n', stderr);
        exit(2);
    }
    seconds = limit ? strtod(limit, NULL) : 0;
    pb_engine_options options;
    pb_engine_options_default(&options, sizeof options);
    options.threads = 1;
    REQUIRE(pb_engine_create(&options, &engine, &error) == PB_OK);
    sandbox_open();
    signal(SIGPROF, on_hang);
    return 0;
}

static fuzz_bytes copy_of(const uint8_t *start, const uint8_t *end) {
    size_t size = (size_t)(end - start);
    uint8_t *bytes = malloc(size);
    REQUIRE(bytes);
    return (fuzz_bytes){memcpy(bytes, start, size), size};
}

static void set_alarm(time_t delay) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = delay}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2)
        return 0;
    const uint8_t *end = bytes + size;
    const uint8_t *divider = memmem(bytes + 2, size - 2, FUZZ_DIVIDER, strlen(FUZZ_DIVIDER));
    fuzz_input input = {.format = bytes[0], .options = bytes[1], .engine = engine, .error = &error};
    input.file = copy_of(bytes + 2, divider ? divider : end);
    if (divider)
        input.second = copy_of(divider + strlen(FUZZ_DIVIDER), end);

    set_alarm(SECONDS_FOR_AN_INPUT);
    sandbox_limit_memory(true);
    target(&input);
    sandbox_limit_memory(false);
    set_alarm(0);

    free(input.file.bytes);
    free(input.second.bytes);
    if (seconds > 0 && (double)clock() > seconds * CLOCKS_PER_SEC)
        raise(SIGUSR1); /* libFuzzer then prints its totals and ends */
    return 0;
}
