/* What the fuzzer's targets share. docs/testing.md describes them. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <pathbake/engine.h>
#include <pathbake/map.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Stops the run, which keeps the input. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* A copy that may be changed, in a block of exactly its size. */
typedef struct fuzz_bytes {
    uint8_t *bytes;
    size_t size;
} fuzz_bytes;

/* An input is a byte for the format, a byte of options, a file, and perhaps FUZZ_DIVIDER and a
 * second file. */
#define FUZZ_DIVIDER "\n==>\n"

typedef struct fuzz_input {
    unsigned format, options;
    fuzz_bytes file, second; /* second.bytes is NULL if there is none */
    pb_engine *engine;       /* of one thread */
    pb_error *error;
} fuzz_input;

/* The option that asks for searches and bakes, which take longer than reading. */
enum { FUZZ_SOLVE = 64 };

typedef void fuzz_target(const fuzz_input *input);
fuzz_target fuzz_grids, fuzz_graphs, fuzz_pictures, fuzz_rasters, fuzz_editors, fuzz_lists,
    fuzz_replays, fuzz_meshes, fuzz_worlds, fuzz_tables, fuzz_mesh_tables, fuzz_shards,
    fuzz_sweep_checkpoint;

/* Whether the call succeeded. A failure must have left one printable line, and its status. */
bool fuzz_succeeded(const fuzz_input *input, pb_status status);

/* Whether a call that must succeed, given the memory, did. */
bool fuzz_had_memory(const fuzz_input *input, pb_status status);

/* Checks that a map agrees with itself, and bakes and verifies it if it is small. Destroys it. */
void fuzz_use_map(const fuzz_input *input, pb_map *map);

/* sandbox.c: the library can read only these two files, and gets no large block of memory. */
void sandbox_open(void);
void sandbox_limit_memory(bool limited);

/* Saves both files. The library finds the first as `name`, and the second by any other name. */
void sandbox_save(const fuzz_input *input, const char *name);

/* The path of a file in the sandbox's folder, which lasts until the next call. */
const char *sandbox_path(const char *name);
void sandbox_write(const char *name, fuzz_bytes content);

#endif
