/* A scenario is a plain use of the library, with TRY round each call that can fail.
 *
 * The driver plays it once undisturbed, and then once for each allocation and each write, which it
 * fails. TRY checks how the call failed, and makes it again on the same objects. So every play runs
 * to its end, where it must have noted the same results and must hold nothing. To add a scenario,
 * list it in scenarios.def. */
#ifndef TESTS_FAULTS_SCENARIO_H
#define TESTS_FAULTS_SCENARIO_H

#include <pathbake/pathbake.h>

#include "faults/injector.h"

#define SCENARIO(name, variants, threads, faults) void play_##name(unsigned variant);
#include "faults/scenarios.def"
#undef SCENARIO

extern pb_engine *engine;
extern pb_error error; /* for every call in a TRY */

/* Whether a call has to be made again. Ends the test if it failed in a wrong way. */
bool must_retry(pb_status status, const char *call);

#define TRY(call)                                                                                  \
    do {                                                                                           \
    } while (must_retry(call, #call))

/* As TRY, for a call that promises not to allocate. */
#define WARM(call)                                                                                 \
    do {                                                                                           \
        long before = allocations;                                                                 \
        TRY(call);                                                                                 \
        require(allocations == before, "this allocated: " #call);                                  \
    } while (0)

void require(bool condition, const char *what);

/* Adds to the results. The bytes must have no padding. */
void note(const void *bytes, size_t size);
void note_number(double number);

/* Faults are held off between these two, such as while making what another scenario covers. */
void pause_faults(void);
void resume_faults(void);

/* Files, in a folder that is emptied after each play. These return the name. */

const char *input(const char *name, const char *text);

/* Puts an old file in the way of the next TRY, which must leave it intact if it fails. The new
 * content is noted, unless it holds times. */
const char *output(const char *name);
const char *timed_output(const char *name);

/* Small maps, which last as long as the program. Sites 0 and LAST are open and joined. */
enum { SIDE = 8, SITES = SIDE * SIDE, LAST = SITES - 1 };
typedef enum map_kind { PLAIN_GRID, LINKED_TERRAIN, GRAPH, FOUR_WAY_GRID, MAP_KINDS } map_kind;

const pb_map *small_map(map_kind kind);
void make_map(map_kind kind, pb_map **map); /* the same, under faults, for the caller to destroy */
void note_map(const pb_map *map);

/* A flood that is done, for the caller to destroy. */
pb_flood *flood_to(const pb_map *map, pb_site goal);

#endif
