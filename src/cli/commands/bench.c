/* pathbake bench: sweeps maps and scenarios across algorithms and thread counts. */
#include "cli/commands/bench.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/solver.h>

#include "cli/commands/query/guidance.h"
#include "cli/flag_names.h"
#include "cli/input.h"
#include "solve/algorithms.h"
#include "sweep/sweep.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "a report: .csv, .json or .html; repeat it for several",
    .kind = PB_OPTION_OUTPUT,
    .repeatable = true,
};
static const pb_option algo_option = {
    .name = "--algo",
    .value_name = "NAME,...",
    .help = "any that path takes, or table to bake and then query (default: auto)",
    .kind = PB_OPTION_TEXT,
};
static const pb_option threads_option = {
    .name = "--threads",
    .value_name = "N,...",
    .help = "thread counts (default: the cores this process may use)",
    .kind = PB_OPTION_TEXT,
};
static const pb_option one_thread_count = {
    .name = "--threads", .kind = PB_OPTION_COUNT, .least = 1, .most = PB_MAX_THREADS};
static const pb_option random_option = {
    .name = "--random",
    .value_name = "N",
    .help = "random queries for a map that has no scenario (default: 100)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
};
static const pb_option seed_option = {
    .name = "--seed",
    .value_name = "S",
    .help = "their seed (default: 1)",
    .kind = PB_OPTION_COUNT,
};
static const pb_option limit_option = {
    .name = "--limit",
    .value_name = "N",
    .help = "keep N evenly spaced rows of each scenario",
    .kind = PB_OPTION_COUNT,
    .least = 1,
};
static const pb_option verify_option = {
    .name = "--verify-all",
    .help = "check with Dijkstra even the answers that agree with their scenario",
};

/* An option's value, cut at its commas. */
typedef struct word_list {
    char *text;
    const char **words;
    size_t count;
} word_list;

typedef struct bench_job {
    word_list algorithms, thread_words;
    unsigned *threads;
    const char **reports;
    char *checkpoint;
    pb_read_options read;
    pb_guidance guidance;
    pb_sweep_options options;
    pb_sweep *sweep;

    bool prints_rows;
    const char *map, *scenario; /* of the last record */
    bool blamed_scenario;
    uint64_t verdicts[PB_VERDICT_FAILED + 1], answers, wrong;
    double seconds, prepare_seconds;
    pb_status worst_failure;
} bench_job;

static pb_status split_list(pb_cli *cli, const pb_option *option, word_list *list) {
    const char *text = pb_option_text(&cli->arguments, option);
    if (!text)
        return PB_OK;
    list->text = strdup(text);
    list->words = calloc(strlen(text) + 1, sizeof *list->words);
    if (!list->text || !list->words)
        return pb_cli_out_of_memory(&cli->error);
    list->words[list->count++] = list->text;
    for (char *comma = list->text; (comma = strchr(comma, ','));) {
        *comma++ = '\0';
        list->words[list->count++] = comma;
    }
    return PB_OK;
}

static pb_status read_lists(pb_cli *cli, bench_job *job) {
    pb_status status = split_list(cli, &algo_option, &job->algorithms);
    if (status == PB_OK)
        status = split_list(cli, &threads_option, &job->thread_words);
    if (status != PB_OK)
        return status;
    job->threads = calloc(job->thread_words.count + 1, sizeof *job->threads);
    job->reports =
        calloc(pb_option_uses(&cli->arguments, &output_option) + 1, sizeof *job->reports);
    if (!job->threads || !job->reports)
        return pb_cli_out_of_memory(&cli->error);
    for (size_t i = 0; status == PB_OK && i < job->thread_words.count; i++) {
        pb_value value = {0};
        status =
            pb_option_convert(&one_thread_count, job->thread_words.words[i], &value, &cli->error);
        job->threads[i] = (unsigned)value.count;
    }
    for (const pb_value *output = NULL;
         (output = pb_option_next(&cli->arguments, &output_option, output));)
        job->reports[job->options.report_count++] = output->text;
    return status;
}

static pb_status name_checkpoint(pb_cli *cli, bench_job *job) {
    if (job->options.report_count == 0)
        return PB_OK;
    size_t size = strlen(job->reports[0]) + sizeof ".checkpoint";
    job->options.checkpoint = job->checkpoint = malloc(size);
    if (!job->checkpoint)
        return pb_cli_out_of_memory(&cli->error);
    snprintf(job->checkpoint, size, "%s.checkpoint", job->reports[0]);
    return PB_OK;
}

static pb_status read_guidance(pb_cli *cli, bench_job *job) {
    bool is_used = false;
    for (size_t i = 0; i < job->algorithms.count; i++) {
        pb_algorithm algorithm;
        is_used |= pb_algorithm_parse(job->algorithms.words[i], &algorithm, NULL) == PB_OK &&
                   pb_algorithm_is_guided(algorithm);
    }
    job->options.trek = &job->guidance.options;
    return pb_cli_read_guidance(cli, is_used, &job->guidance);
}

static void print_heading(const pb_sweep_record *record) {
    printf("%s: %s, %s %s%s\n", record->map, pb_cli_amount(record->nodes, "node").text,
           pb_cli_amount(record->queries, "query").text, *record->scenario ? "from " : "at random",
           record->scenario);
    printf("  %-15s%8s%11s%11s%11s%11s%11s%11s%11s\n", "algorithm", "threads", "prepare", "batch",
           "mean", "median", "99th", "expanded", "memory");
}

static void print_row(const pb_sweep_record *record) {
    pb_phrase name;
    if (*record->chosen && strcmp(record->chosen, record->algorithm) != 0)
        snprintf(name.text, sizeof name.text, "%s (%s)", record->algorithm, record->chosen);
    else
        snprintf(name.text, sizeof name.text, "%s", record->algorithm);
    printf("  %-15s%8u", name.text, record->threads);
    if (record->verdict == PB_VERDICT_SKIPPED || record->verdict == PB_VERDICT_FAILED) {
        char message[sizeof(pb_error)];
        pb_cli_name_flags(record->message, message, sizeof message);
        printf("  %s: %s\n", pb_verdict_name(record->verdict), message);
        return;
    }
    const double times[] = {record->prepare_seconds, record->seconds, record->mean_seconds,
                            record->median_seconds, record->p99_seconds};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        printf("%11s", pb_cli_duration(times[i]).text);
    printf("%11s", pb_cli_count((record->expansions + record->queries / 2) / record->queries).text);
    printf("%11s", pb_cli_bytes(record->memory_bytes).text);
    if (record->held)
        printf("  held %s, at %.3f times the optimal cost",
               pb_cli_count((record->held + record->queries / 2) / record->queries).text,
               record->optimal_cost > 0 ? record->cost / record->optimal_cost : 1);
    puts(record->wrong ? "  WRONG" : "");
}

static void note_trouble(bench_job *job, const pb_sweep_record *record) {
    if (record->verdict == PB_VERDICT_WRONG)
        pb_cli_note("%s: %s gave %s; %s", record->map, record->algorithm,
                    pb_cli_amount(record->wrong, "wrong answer").text, record->message);
    else if (record->verdict == PB_VERDICT_FAILED && *record->algorithm)
        pb_cli_note("%s: %s failed: %s", record->map, record->algorithm, record->message);
    else if (record->verdict == PB_VERDICT_FAILED)
        pb_cli_note("%s", record->message);
    if (record->bad_rows && !job->blamed_scenario)
        pb_cli_note("%s:%" PRIu64 ": the scenario's own length is wrong in %s, from this one on",
                    record->scenario, record->first_bad_line,
                    pb_cli_amount(record->bad_rows, "row").text);
    job->blamed_scenario |= record->bad_rows > 0;
}

static void on_record(const pb_sweep_record *record, void *context) {
    bench_job *job = context;
    job->verdicts[record->verdict]++;
    if (record->verdict == PB_VERDICT_OK || record->verdict == PB_VERDICT_WRONG)
        job->answers += record->queries;
    job->wrong += record->wrong;
    job->seconds += record->seconds;
    job->prepare_seconds += record->prepare_seconds;
    if (record->status == PB_ERR_MEMORY || record->status == PB_ERR_SYSTEM || !job->worst_failure)
        job->worst_failure = record->status;

    bool is_new = record->map != job->map || record->scenario != job->scenario;
    job->map = record->map;
    job->scenario = record->scenario;
    job->blamed_scenario &= !is_new;
    pb_bar_clear();
    if (job->prints_rows && *record->algorithm) {
        if (is_new)
            print_heading(record);
        print_row(record);
        fflush(stdout);
    }
    note_trouble(job, record);
}

static void print_json(const pb_cli *cli, const bench_job *job) {
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "runs", job->verdicts[PB_VERDICT_OK] + job->verdicts[PB_VERDICT_WRONG]);
    pb_json_count(&json, "answers", job->answers);
    pb_json_count(&json, "wrong", job->wrong);
    pb_json_count(&json, "skipped", job->verdicts[PB_VERDICT_SKIPPED]);
    pb_json_count(&json, "failed", job->verdicts[PB_VERDICT_FAILED]);
    pb_json_count(&json, "pieces", pb_sweep_pieces(job->sweep));
    pb_json_count(&json, "resumed_pieces", pb_sweep_resumed_pieces(job->sweep));
    pb_cli_json_work(cli, &json, job->seconds, job->prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const bench_job *job) {
    if (pb_sweep_resumed_pieces(job->sweep))
        printf("resumed %s of %s from the checkpoint\n",
               pb_cli_count(pb_sweep_resumed_pieces(job->sweep)).text,
               pb_cli_amount(pb_sweep_pieces(job->sweep), "piece").text);
    printf(
        "checked %s in %s: %s wrong; %s skipped, %s failed\n",
        pb_cli_amount(job->answers, "answer").text,
        pb_cli_amount(job->verdicts[PB_VERDICT_OK] + job->verdicts[PB_VERDICT_WRONG], "run").text,
        pb_cli_count(job->wrong).text, pb_cli_count(job->verdicts[PB_VERDICT_SKIPPED]).text,
        pb_cli_count(job->verdicts[PB_VERDICT_FAILED]).text);
    for (size_t i = 0; i < job->options.report_count; i++)
        printf("wrote %s\n", job->reports[i]);
}

static pb_status sweep(pb_cli *cli, bench_job *job, pb_sweeper *sweeper) {
    const pb_arguments *given = &cli->arguments;
    pb_sweep_options *options = &job->options;
    job->read = pb_cli_read_options(cli);
    options->read = &job->read;
    options->algorithms = job->algorithms.words;
    options->algorithm_count = job->algorithms.count;
    options->threads = job->threads;
    options->thread_count = job->thread_words.count;
    options->random_queries = pb_option_count(given, &random_option, options->random_queries);
    options->seed = pb_option_count(given, &seed_option, options->seed);
    options->limit = pb_option_count(given, &limit_option, 0);
    options->verify_all = pb_option_given(given, &verify_option);
    options->reports = job->reports;
    options->on_record = on_record;
    options->record_context = job;
    pb_cli_guard_outputs(cli);
    return sweeper(cli, options, &job->sweep);
}

static pb_status conclude(pb_cli *cli, const bench_job *job) {
    if (cli->json)
        print_json(cli, job);
    else
        print_text(job);
    cli->check_failed = job->wrong > 0;
    if (cli->check_failed || job->worst_failure == PB_OK)
        return PB_OK;
    return pb_cli_fail(&cli->error, job->worst_failure, "the sweep had %s",
                       pb_cli_amount(job->verdicts[PB_VERDICT_FAILED], "failure").text);
}

pb_status pb_cli_bench(pb_cli *cli, pb_sweeper *sweeper) {
    bench_job job = {.prints_rows = !cli->json};
    pb_sweep_options_default(&job.options, sizeof job.options);
    pb_status status = read_lists(cli, &job);
    if (status == PB_OK)
        status = read_guidance(cli, &job);
    if (status == PB_OK)
        status = name_checkpoint(cli, &job);
    if (status == PB_OK)
        status = sweep(cli, &job, sweeper);
    if (status == PB_OK && job.sweep)
        status = conclude(cli, &job);
    free(job.algorithms.text);
    free(job.algorithms.words);
    free(job.thread_words.text);
    free(job.thread_words.words);
    free(job.threads);
    free(job.reports);
    free(job.checkpoint);
    pb_sweep_destroy(job.sweep);
    free(job.guidance.sources);
    return status;
}

static pb_status sweep_here(pb_cli *cli, const pb_sweep_options *options, pb_sweep **done) {
    return pb_sweep_run(cli->engine, cli->arguments.operands, cli->arguments.operand_count, options,
                        done, &cli->error);
}

static pb_status run_bench(pb_cli *cli) {
    return pb_cli_bench(cli, sweep_here);
}

const pb_command pb_bench_command = {
    .name = "bench",
    .usage = "MAP|SCENARIO|FOLDER...",
    .summary = "Time and check algorithms on many maps, and write reports",
    .details = "Folders are searched, with their subfolders, for .map, .asc, .gr, .tmx, .tmj, "
               ".ldtk, .yaml and .scen files. "
               "Every answer is checked, outside the timing. The exit status is 1 after a wrong "
               "answer, and otherwise 2 or 3 if a map failed.",
    .example = "bench maps --algo astar,jps --threads 1,2 --limit 50 -o report.html",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = {&output_option, &algo_option, &threads_option, &random_option, &seed_option,
                &limit_option, &verify_option, PB_GUIDANCE_OPTIONS},
    .reads_map = true,
    .run = run_bench,
};
