/* How a batch of queries is reported, whatever kind of map they were on. */
#ifndef PB_CLI_COMMANDS_QUERY_OUTCOMES_H
#define PB_CLI_COMMANDS_QUERY_OUTCOMES_H

#include <pathbake/solver.h>

#include "cli/command.h"

typedef struct pb_mismatch_notes {
    const char *queries_path;
    unsigned named;
} pb_mismatch_notes;

/* Names the first few on stderr. `expected` is infinite where the file has no path. */
void pb_cli_note_mismatch(pb_mismatch_notes *notes, uint64_t line, pb_phrase from, pb_phrase to,
                          double expected, pb_outcome outcome, double cost);

/* Says how many more there were, and fails the check if there were any. */
void pb_cli_end_mismatches(pb_cli *cli, const pb_mismatch_notes *notes, uint64_t mismatches);

void pb_cli_json_outcomes(pb_json *json, const uint64_t outcomes[PB_OUTCOME_SLOTS]);

/* The lines with the time and the outcomes. */
void pb_cli_print_solved(const pb_cli *cli, uint64_t queries, double seconds, const char *method,
                         const uint64_t outcomes[PB_OUTCOME_SLOTS]);

#endif
