/* Plays the scenarios, failing each allocation and each write in turn. See scenario.h.
 *
 *     faults-test [SCENARIO...] */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "faults/scenario.h"

enum { MAX_FILES = 16, NAME_BYTES = 32 };

typedef struct scenario {
    const char *name;
    void (*play)(unsigned variant);
    unsigned variants, threads;
    bool faults;
} scenario;

static const scenario scenarios[] = {
#define SCENARIO(name, variants, threads, faults) {#name, play_##name, variants, threads, faults},
#include "faults/scenarios.def"
};

typedef struct known_file {
    char name[NAME_BYTES];
    bool awaited, timed;
    uint64_t after_failure; /* its hash, if a failed call changed it; else 0 */
} known_file;

static const char old_content[] = "old";

pb_engine *engine;
pb_error error;

static struct play {
    const scenario *scenario;
    unsigned variant;
    fault_plan fault;
    unsigned pauses;
    bool reported; /* a call has failed */
    uint64_t results;
    known_file files[MAX_FILES];
    size_t file_count;
} now;

void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "%s %u, failing %s %ld%s: %s\n", now.scenario ? now.scenario->name : "set-up",
            now.variant, now.fault.kind == FAULT_DISK ? "write" : "allocation", now.fault.first,
            now.fault.lasting ? " and all after it" : "", what);
    abort();
}

void note(const void *bytes, size_t size) {
    now.results = XXH3_64bits_withSeed(bytes, size, now.results);
}

void note_number(double number) {
    note(&number, sizeof number);
}

void pause_faults(void) {
    now.pauses++;
    planned.kind = NO_FAULT;
}

void resume_faults(void) {
    if (--now.pauses == 0)
        planned.kind = now.fault.kind;
}

static known_file *find_file(const char *name) {
    for (size_t i = 0; i < now.file_count; i++)
        if (strcmp(now.files[i].name, name) == 0)
            return &now.files[i];
    return NULL;
}

const char *input(const char *name, const char *text) {
    pause_faults();
    remove(name); /* some file systems flush a file that is rewritten in place */
    FILE *file = fopen(name, "wb");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write a file");
    resume_faults();
    if (!find_file(name)) {
        require(now.file_count < MAX_FILES, "too many files");
        snprintf(now.files[now.file_count++].name, NAME_BYTES, "%s", name);
    }
    return name;
}

/* A call in a TRY names its outputs again when it is repeated. */
const char *output(const char *name) {
    if (!find_file(name) || !find_file(name)->awaited)
        find_file(input(name, old_content))->awaited = true;
    return name;
}

const char *timed_output(const char *name) {
    find_file(output(name))->timed = true;
    return name;
}

/* 0 for the old content. */
static uint64_t hash_file(const char *name) {
    char bytes[4096];
    uint64_t hash = 0;
    FILE *file = fopen(name, "rb");
    require(file, "an output has gone");
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file));)
        hash = XXH3_64bits_withSeed(bytes, size, hash);
    fclose(file);
    return hash ^ XXH3_64bits(old_content, strlen(old_content));
}

static void require_no_strays(bool but_checkpoints) {
    DIR *folder = opendir(".");
    require(folder, "cannot list the folder");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        char what[300];
        snprintf(what, sizeof what, "%s was left behind", name);
        require(!strcmp(name, ".") || !strcmp(name, "..") || find_file(name) ||
                    (but_checkpoints && strstr(name, ".checkpoint")),
                what);
    }
    if (folder)
        closedir(folder);
}

/* Files are renamed one by one, so a call with several may fail with some in place, and whole. */
static void check_old_files(void) {
    size_t awaited = 0, changed = 0;
    for (known_file *file = now.files; file < now.files + now.file_count; file++) {
        file->after_failure = file->awaited ? hash_file(file->name) : 0;
        awaited += file->awaited;
        changed += file->after_failure != 0;
    }
    require(!changed || changed < awaited, "a failed call replaced its output");
    require_no_strays(true);
}

static void check_new_files(void) {
    for (known_file *file = now.files; file < now.files + now.file_count; file++) {
        if (!file->awaited)
            continue;
        uint64_t hash = hash_file(file->name);
        require(hash != 0, "an output was not written");
        if (!file->timed) {
            require(!file->after_failure || file->after_failure == hash, "half an output was left");
            note(&hash, sizeof hash);
        }
        file->awaited = file->timed = false;
    }
}

bool must_retry(pb_status status, const char *call) {
    pause_faults();
    if (status == PB_OK) {
        check_new_files();
    } else {
        char what[2 * sizeof error.message];
        snprintf(what, sizeof what, "%s gave \"%s\": %s", call, pb_status_name(status),
                 error.message);
        require(planned.first && fallible_calls >= planned.first, what);
        require(status == (now.fault.kind == FAULT_DISK ? PB_ERR_SYSTEM : PB_ERR_MEMORY), what);
        require(error.status == status && error.message[0], what);
        check_old_files();
        planned.first = 0;
        now.reported = true;
    }
    error = (pb_error){0};
    resume_faults();
    return status != PB_OK;
}

static void play(const scenario *chosen, unsigned variant, fault_plan fault) {
    now = (struct play){.scenario = chosen, .variant = variant, .fault = fault};
    holdings before = held_now();
    fallible_calls = 0;
    planned = fault;
    chosen->play(variant);
    planned = (fault_plan){0};
    pb_engine_trim(engine);
    holdings after = held_now();
    require(after.blocks == before.blocks, "a block of memory leaked");
    require(after.pages == before.pages, "a mapping leaked");
    require(after.descriptors == before.descriptors, "a descriptor leaked");
    require_no_strays(false);
    for (size_t i = 0; i < now.file_count; i++)
        remove(now.files[i].name);
}

/* Returns how many calls there were to fail. */
static long fail_each(const scenario *chosen, unsigned variant, fault_kind kind) {
    play(chosen, variant, (fault_plan){.kind = kind});
    uint64_t results = now.results;
    long calls = chosen->faults ? fallible_calls : 0, reported = 0;
    for (long call = 1; call <= calls; call++) {
        /* The library works round some single writes, so only a full disk reaches what follows. */
        for (int lasting = 0; lasting <= (kind == FAULT_DISK); lasting++) {
            play(chosen, variant, (fault_plan){kind, call, lasting});
            require(now.results == results, "the results differ");
            reported += now.reported;
        }
    }
    require(reported || !calls, "no call ever failed");
    return calls;
}

static void run(const scenario *chosen) {
    pb_engine_options options = {.size = sizeof options, .threads = chosen->threads};
    require(pb_engine_create(&options, &engine, NULL) == PB_OK, "no engine");
    if (chosen->threads > 1) { /* an engine keeps what its first team learns of the machine */
        chosen->play(0);
        pb_engine_trim(engine);
    }
    long memory = 0, disk = 0;
    clock_t start = clock();
    for (unsigned variant = 0; variant < chosen->variants; variant++) {
        memory += fail_each(chosen, variant, FAULT_MEMORY);
        disk += chosen->faults ? fail_each(chosen, variant, FAULT_DISK) : 0;
    }
    require(memory || !chosen->faults, "the allocator is not being watched");
    printf("%-18s %5ld allocations and %3ld writes failed, in %.2f s\n", chosen->name, memory, disk,
           (double)(clock() - start) / CLOCKS_PER_SEC);
    fflush(stdout);
    pb_engine_destroy(engine);
}

static const scenario *find_scenario(const char *name) {
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (strcmp(scenarios[i].name, name) == 0)
            return &scenarios[i];
    fprintf(stderr, "there is no scenario %s in tests/faults/scenarios.def\n", name);
    exit(2);
}

int main(int count, char **words) {
    for (int i = 1; i < count; i++)
        find_scenario(words[i]);
    const char *parent = getenv("TMPDIR");
    char folder[] = "pathbake-faults-XXXXXX";
    require(chdir(parent && *parent ? parent : "/tmp") == 0 && mkdtemp(folder) && !chdir(folder),
            "no folder");
    for (map_kind kind = 0; kind < MAP_KINDS; kind++)
        small_map(kind);
    for (int i = 1; i < count; i++)
        run(find_scenario(words[i]));
    for (size_t i = 0; count == 1 && i < sizeof scenarios / sizeof *scenarios; i++)
        run(&scenarios[i]);
    return chdir("..") || rmdir(folder);
}
