/* The messages and the exit status of --check. */
#include "cli/commands/query/mismatches.h"

#include <inttypes.h>

#include "base/number.h"
#include "cli/places.h"

const pb_option pb_check_option = {
    .name = "--check",
    .help = "compare the costs with the file's lengths, walk any paths in it, and exit with 1 "
            "if one is wrong",
};

enum { MISMATCHES_NAMED = 10 };

static void name_mismatch(const pb_query_row *row, const pb_answer *answer, void *context) {
    pb_mismatches *mismatches = context;
    if (mismatches->named == MISMATCHES_NAMED)
        return;
    mismatches->named++;
    char expected[PB_COST_TEXT_SIZE] = "no path", cost[PB_COST_TEXT_SIZE];
    if (row->expectation == PB_EXPECT_COST)
        pb_format_cost(row->expected, expected);
    pb_format_cost(answer->cost, cost);
    char fault[64 + 2 * PB_COST_TEXT_SIZE];
    if (row->path_fault == PB_PATH_FAULT_ENDS)
        snprintf(fault, sizeof fault, "the file's path does not join the start to the goal");
    else if (row->path_fault == PB_PATH_FAULT_COST)
        snprintf(fault, sizeof fault, "the file's path does not cost %s", expected);
    else if (row->path_fault)
        snprintf(fault, sizeof fault, "step %" PRIu32 " of the file's path is illegal",
                 row->path_fault);
    else
        snprintf(fault, sizeof fault, "expected %s, got %s", expected,
                 answer->outcome == PB_FOUND ? cost : pb_outcome_name(answer->outcome));
    pb_cli_note("%s:%" PRIu64 ": from %s to %s: %s", mismatches->path, row->line,
                pb_cli_place_phrase(mismatches->layout, row->from).text,
                pb_cli_place_phrase(mismatches->layout, row->to).text, fault);
}

pb_solve_file_options pb_checking_options(const pb_cli *cli, pb_mismatches *mismatches) {
    pb_solve_file_options options;
    pb_solve_file_options_default(&options, sizeof options);
    options.check = pb_option_given(&cli->arguments, &pb_check_option);
    options.on_mismatch = name_mismatch;
    options.mismatch_context = mismatches;
    return options;
}

void pb_conclude_check(pb_cli *cli, const pb_mismatches *mismatches, uint64_t count) {
    if (count > mismatches->named)
        pb_cli_note("%s: and %s more", mismatches->path,
                    pb_cli_count(count - mismatches->named).text);
    cli->check_failed = count > 0;
}
