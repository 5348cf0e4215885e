/* How a batch of queries is reported. */
#include "cli/commands/query/outcomes.h"

#include <inttypes.h>
#include <math.h>

enum { MISMATCHES_NAMED = 10 };

void pb_cli_note_mismatch(pb_mismatch_notes *notes, uint64_t line, pb_phrase from, pb_phrase to,
                          double expected, pb_outcome outcome, double cost) {
    if (notes->named == MISMATCHES_NAMED)
        return;
    notes->named++;
    char expected_text[PB_COST_TEXT_SIZE] = "no path", cost_text[PB_COST_TEXT_SIZE];
    if (isfinite(expected))
        pb_format_cost(expected, expected_text);
    pb_format_cost(cost, cost_text);
    pb_cli_note("%s:%" PRIu64 ": from %s to %s: expected %s, got %s", notes->queries_path, line,
                from.text, to.text, expected_text,
                outcome == PB_FOUND ? cost_text : pb_outcome_name(outcome));
}

void pb_cli_end_mismatches(pb_cli *cli, const pb_mismatch_notes *notes, uint64_t mismatches) {
    if (mismatches > notes->named)
        pb_cli_note("%s: and %s more", notes->queries_path,
                    pb_cli_count(mismatches - notes->named).text);
    cli->check_failed = mismatches > 0;
}

void pb_cli_json_outcomes(pb_json *json, const uint64_t outcomes[PB_OUTCOME_SLOTS]) {
    pb_json_begin_object(json, "statuses");
    for (unsigned outcome = 0; outcome < PB_OUTCOME_SLOTS; outcome++)
        if (outcomes[outcome] > 0)
            pb_json_count(json, pb_outcome_name((pb_outcome)outcome), outcomes[outcome]);
    pb_json_end_object(json);
}

void pb_cli_print_solved(const pb_cli *cli, uint64_t queries, double seconds, const char *method,
                         const uint64_t outcomes[PB_OUTCOME_SLOTS]) {
    printf("solved %s in %s", pb_cli_amount(queries, "query").text, pb_cli_duration(seconds).text);
    if (queries > 0)
        printf(", %s each", pb_cli_duration(seconds / (double)queries).text);
    printf(" (%s, %s)", method, pb_cli_engine_phrase(cli).text);
    const char *separator = "\n";
    for (unsigned outcome = 0; outcome < PB_OUTCOME_SLOTS; outcome++) {
        if (outcomes[outcome] == 0)
            continue;
        printf("%s%s %s", separator, pb_cli_count(outcomes[outcome]).text,
               pb_outcome_name((pb_outcome)outcome));
        separator = ", ";
    }
    putchar('\n');
}
