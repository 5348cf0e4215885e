/* Prints a sweep's records, summary and totals, for people or as JSON. */
#include "cli/commands/bench/output.h"

#include <inttypes.h>
#include <string.h>

#include "cli/flag_names.h"
#include "sweep/report/report.h"

enum { NAME_COLUMNS = 18 };

static void print_heading(const pb_sweep_record *record) {
    printf("%s: %s, %s %s%s\n", record->map, pb_cli_amount(record->nodes, "node").text,
           pb_cli_amount(record->queries, "query").text, *record->scenario ? "from " : "at random",
           record->scenario);
    printf("  %-*s%8s%10s%10s%10s%10s%10s%10s%10s\n", NAME_COLUMNS, "algorithm", "threads",
           "prepare", "batch", "mean", "median", "99th", "expanded", "memory");
}

/* One that is too long for its column has a line of its own. */
static void print_name(const char *name, const char *chosen, unsigned threads) {
    int width = printf("  %s", name);
    if (*chosen && strcmp(chosen, name) != 0)
        width += printf(" (%s)", chosen);
    if (width > NAME_COLUMNS + 6) {
        putchar('\n');
        width = 0;
    }
    printf("%*u", NAME_COLUMNS + 10 - width, threads);
}

static void print_row(const pb_sweep_record *record) {
    print_name(record->algorithm, record->chosen, record->threads);
    if (record->verdict == PB_VERDICT_SKIPPED || record->verdict == PB_VERDICT_FAILED) {
        char message[sizeof(pb_error)];
        pb_cli_name_flags(record->message, message, sizeof message);
        printf("  %s: %s\n", pb_verdict_name(record->verdict), message);
        return;
    }
    const double times[] = {record->prepare_seconds, record->seconds, record->mean_seconds,
                            record->median_seconds, record->p99_seconds};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        printf("%10s", pb_cli_duration(times[i]).text);
    printf("%10s", pb_cli_count((record->expansions + record->queries / 2) / record->queries).text);
    printf("%10s", pb_cli_bytes(record->memory_bytes).text);
    if (record->repeats > 1)
        printf("  +/-%.0f %%", 100 * pb_record_spread(record));
    if (record->edit_seconds > 0)
        printf("  edits %s", pb_cli_duration(record->edit_seconds).text);
    if (record->held)
        printf("  held %s,",
               pb_cli_count((record->held + record->queries / 2) / record->queries).text);
    if (record->held || record->longer)
        printf("%sat %.3f times the optimal cost", record->held ? " " : "  ",
               pb_record_stretch(record));
    puts(record->wrong ? "  WRONG" : "");
}

static void note_trouble(pb_bench_tally *tally, const pb_sweep_record *record) {
    if (record->verdict == PB_VERDICT_WRONG)
        pb_cli_note("%s: %s gave %s; %s", record->map, record->algorithm,
                    pb_cli_amount(record->wrong, "wrong answer").text, record->message);
    else if (record->verdict == PB_VERDICT_FAILED && *record->algorithm)
        pb_cli_note("%s: %s failed: %s", record->map, record->algorithm, record->message);
    else if (record->verdict == PB_VERDICT_FAILED)
        pb_cli_note("%s", record->message);
    if (record->bad_rows && !tally->blamed_scenario)
        pb_cli_note("%s:%" PRIu64 ": the scenario's own length is wrong in %s, from this one on",
                    record->scenario, record->first_bad_line,
                    pb_cli_amount(record->bad_rows, "row").text);
    tally->blamed_scenario |= record->bad_rows > 0;
}

void pb_bench_note_record(const pb_sweep_record *record, void *context) {
    pb_bench_tally *tally = context;
    tally->verdicts[record->verdict]++;
    tally->answers += pb_record_checked(record);
    tally->wrong += record->wrong;
    tally->longer += record->longer;
    tally->seconds += record->seconds;
    tally->prepare_seconds += record->prepare_seconds;
    if (record->status == PB_ERR_MEMORY || record->status == PB_ERR_SYSTEM || !tally->worst_failure)
        tally->worst_failure = record->status;

    bool is_new = record->map != tally->map || record->scenario != tally->scenario;
    tally->map = record->map;
    tally->scenario = record->scenario;
    tally->blamed_scenario &= !is_new;
    pb_bar_clear();
    if (tally->prints_rows && *record->algorithm) {
        if (is_new)
            print_heading(record);
        print_row(record);
        fflush(stdout);
    }
    note_trouble(tally, record);
}

static void print_json(const pb_cli *cli, const pb_bench_tally *tally, const pb_sweep *sweep) {
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "runs",
                  tally->verdicts[PB_VERDICT_OK] + tally->verdicts[PB_VERDICT_WRONG]);
    pb_json_count(&json, "answers", tally->answers);
    pb_json_count(&json, "wrong", tally->wrong);
    pb_json_count(&json, "longer", tally->longer);
    pb_json_count(&json, "skipped", tally->verdicts[PB_VERDICT_SKIPPED]);
    pb_json_count(&json, "failed", tally->verdicts[PB_VERDICT_FAILED]);
    pb_json_count(&json, "pieces", pb_sweep_pieces(sweep));
    pb_json_count(&json, "resumed_pieces", pb_sweep_resumed_pieces(sweep));
    pb_cli_json_work(cli, &json, tally->seconds, tally->prepare_seconds);
    pb_json_end(&json);
}

static void print_summary(const pb_sweep *sweep) {
    if (sweep->records.count < 2)
        return;
    printf("geometric means, on %s\n", sweep->cpus);
    printf("  %-*s%8s%10s%10s%10s%10s%10s  %s\n", NAME_COLUMNS, "algorithm", "threads", "maps",
           "prepare", "a query", "memory", "speed-up", "least to most");
    for (size_t i = 0; i < sweep->lineup.run_count; i++) {
        const pb_sweep_summary *row = pb_sweep_summary_at(sweep, i);
        if (!row->maps)
            continue;
        print_name(row->algorithm, "", row->threads);
        printf("%10zu%10s%10s%10s", row->maps, pb_cli_duration(row->prepare_seconds).text,
               pb_cli_duration(row->query_seconds).text,
               pb_cli_bytes((uint64_t)row->memory_bytes).text);
        if (strcmp(row->algorithm, row->baseline) == 0)
            printf("%10s", "baseline");
        else if (row->speed_up > 0)
            printf("%10s  %s to %s", pb_format_amount(row->speed_up, PB_UNIT_PLAIN).text,
                   pb_format_amount(row->least_speed_up, PB_UNIT_PLAIN).text,
                   pb_format_amount(row->most_speed_up, PB_UNIT_PLAIN).text);
        if (row->longer)
            printf("  at %.3f times the optimal cost", row->stretch);
        putchar('\n');
    }
}

static void note_inexact_entries(const pb_sweep *sweep) {
    for (size_t i = 0; i < sweep->lineup.run_count; i++) {
        const pb_sweep_summary *row = pb_sweep_summary_at(sweep, i);
        const pb_contender *contender = sweep->lineup.runs[i].contender;
        if (contender->path && row->longer && isinf(contender->bound))
            pb_cli_note("%s is not exact: it gave %s longer than the shortest; --max-excess 0 "
                        "counts those as wrong",
                        row->algorithm, pb_cli_amount(row->longer, "path").text);
    }
}

static void print_text(const pb_bench_tally *tally, const pb_sweep *sweep,
                       const pb_sweep_options *options) {
    print_summary(sweep);
    if (pb_sweep_resumed_pieces(sweep))
        printf("resumed %s of %s from the checkpoint\n",
               pb_cli_count(pb_sweep_resumed_pieces(sweep)).text,
               pb_cli_amount(pb_sweep_pieces(sweep), "piece").text);
    printf("checked %s in %s: %s wrong; %s skipped, %s failed\n",
           pb_cli_amount(tally->answers, "answer").text,
           pb_cli_amount(tally->verdicts[PB_VERDICT_OK] + tally->verdicts[PB_VERDICT_WRONG], "run")
               .text,
           pb_cli_count(tally->wrong).text, pb_cli_count(tally->verdicts[PB_VERDICT_SKIPPED]).text,
           pb_cli_count(tally->verdicts[PB_VERDICT_FAILED]).text);
    for (size_t i = 0; i < options->report_count; i++)
        printf("wrote %s\n", options->reports[i]);
}

pb_status pb_bench_conclude(pb_cli *cli, const pb_bench_tally *tally, const pb_sweep *sweep,
                            const pb_sweep_options *options) {
    note_inexact_entries(sweep);
    if (cli->json)
        print_json(cli, tally, sweep);
    else
        print_text(tally, sweep, options);
    cli->check_failed = tally->wrong > 0;
    if (cli->check_failed || tally->worst_failure == PB_OK)
        return PB_OK;
    return pb_cli_fail(&cli->error, tally->worst_failure, "the sweep had %s",
                       pb_cli_amount(tally->verdicts[PB_VERDICT_FAILED], "failure").text);
}
