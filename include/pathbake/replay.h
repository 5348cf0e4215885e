/* Dynamic scenarios of the Grid-based Path Planning Competition, played on a live map. */
#ifndef PATHBAKE_REPLAY_H
#define PATHBAKE_REPLAY_H

#include <pathbake/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pb_replay_report {
    size_t size;
    uint64_t queries, edits;
    uint64_t checked, mismatches; /* as in pb_solve_report */
    uint64_t expansions;
    double seconds;         /* of the edits and the whole paths, without reading or checking */
    double edit_seconds;    /* the edits' share of that */
    double prepare_seconds; /* to make the open grid */
} pb_replay_report;

/* Reads a scenario and the file of patches that it names, and plays its edits and queries in their
 * order, on one of the engine's threads. Of the options it takes `check` and `on_mismatch`. They
 * and `report` may be NULL. Returns PB_ERR_PATH, PB_ERR_SYSTEM, PB_ERR_FORMAT naming the file and
 * line, PB_ERR_LIMIT, PB_ERR_MEMORY or PB_ERR_CANCELLED. */
PB_API pb_status pb_replay(pb_engine *engine, const char *path,
                           const pb_solve_file_options *options, pb_replay_report *report,
                           pb_error *error);

#ifdef __cplusplus
}
#endif
#endif
