/* Keeps the library's reading inside one temporary folder, and its allocations small. The linker
 * sends the library's calls here. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/input_file.h"
#include "fuzz.h"

/* A few bytes may rightly ask for a huge map. Refusing the memory keeps each input quick. */
#define LARGEST_BLOCK ((size_t)1 << 20)

static char folder[4000];
static const char *first_name = "";
static bool has_second;
static _Thread_local bool memory_is_limited;

const char *sandbox_path(const char *name) {
    static char path[sizeof folder + 256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static pb_status remove_file(const char *name, void *context) {
    (void)context;
    remove(sandbox_path(name));
    return PB_OK;
}

static void remove_folder(void) {
    pb_list_folder(folder, remove_file, NULL, NULL);
    rmdir(folder);
}

void sandbox_open(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/pathbake-fuzz-XXXXXX", parent && *parent ? parent : "/tmp");
    REQUIRE(mkdtemp(folder));
    atexit(remove_folder);
}

void sandbox_write(const char *name, fuzz_bytes content) {
    FILE *file = fopen(sandbox_path(name), "wb");
    REQUIRE(file && fwrite(content.bytes, 1, content.size, file) == content.size);
    REQUIRE(fclose(file) == 0);
}

void sandbox_save(const fuzz_input *input, const char *name) {
    first_name = name;
    has_second = input->second.bytes != NULL;
    sandbox_write("first", input->file);
    if (has_second)
        sandbox_write("second", input->second);
}

static const char *stand_in(const char *path) {
    return sandbox_path(strcmp(path, first_name) == 0 ? "first" : has_second ? "second" : "none");
}

void sandbox_limit_memory(bool limited) {
    memory_is_limited = limited;
}

static bool refuses(size_t count, size_t size) {
    if (!memory_is_limited || !size || count <= LARGEST_BLOCK / size)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
FILE *__real_pb_open_input(const char *path);
pb_file_id __real_pb_identify_file(const char *path);
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

FILE *__wrap_pb_open_input(const char *path) {
    return __real_pb_open_input(stand_in(path));
}

pb_file_id __wrap_pb_identify_file(const char *path) {
    return __real_pb_identify_file(stand_in(path));
}

void *__wrap_malloc(size_t size) {
    return refuses(1, size) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return refuses(count, size) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return refuses(1, size) ? NULL : __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
