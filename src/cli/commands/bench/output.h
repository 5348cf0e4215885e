/* What pathbake bench prints: each record as it comes, and then the summary and the totals. */
#ifndef PB_CLI_COMMANDS_BENCH_OUTPUT_H
#define PB_CLI_COMMANDS_BENCH_OUTPUT_H

#include <pathbake/sweep.h>

#include "cli/command.h"

typedef struct pb_bench_tally {
    bool prints_rows;
    const char *map, *scenario; /* of the last record */
    bool blamed_scenario;
    uint64_t verdicts[PB_VERDICT_FAILED + 1], answers, wrong, longer;
    double seconds, prepare_seconds;
    pb_status worst_failure;
} pb_bench_tally;

/* A pb_sweep_fn whose context is a tally. */
void pb_bench_note_record(const pb_sweep_record *record, void *context);

/* Also sets the exit status. */
pb_status pb_bench_conclude(pb_cli *cli, const pb_bench_tally *tally, const pb_sweep *sweep,
                            const pb_sweep_options *options);

#endif
