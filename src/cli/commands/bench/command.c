/* pathbake bench: sweeps maps and scenarios across algorithms and thread counts. */
#include "cli/commands/bench/command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/solver.h>

#include "base/number.h"
#include "cli/commands/bench/output.h"
#include "cli/commands/query/guidance.h"
#include "cli/input.h"
#include "solve/algorithms.h"

static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "a report (.html, .csv, .json), or its summary (.md, .tex) or plots (.svg); repeat it "
            "for several",
    .kind = PB_OPTION_OUTPUT,
    .repeatable = true,
};
static const pb_option algo_option = {
    .name = "--algo",
    .value_name = "NAME,...",
    .help = "any that path takes; textbook, a plain A*; table, moves, corners or cuts, to bake and "
            "then query; "
            "flood, matrix or textbook-flood (default: auto)",
    .kind = PB_OPTION_TEXT,
};
static const pb_option threads_option = {
    .name = "--threads",
    .value_name = "N,...",
    .help = "thread counts (default: the cores this process may use, or 1 with --entry)",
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

static const pb_option weight_option = {
    .name = "--weight",
    .value_name = "W,...",
    .help = "run astar with each of these heuristic weights",
    .kind = PB_OPTION_TEXT,
};
static const pb_option one_weight = {.name = "--weight", .kind = PB_OPTION_NUMBER, .least = 1};
static const pb_option baseline_option = {
    .name = "--baseline",
    .value_name = "NAME",
    .help = "the algorithm or entry that speed-ups are over (default: textbook if it is swept, or "
            "the first)",
    .kind = PB_OPTION_TEXT,
};
static const pb_option repeats_option = {
    .name = "--repeats",
    .value_name = "N",
    .help = "time the queries N times, and give the median and the spread (default: 1)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = 1000,
};
static const pb_option warm_ups_option = {
    .name = "--warm-ups",
    .value_name = "N",
    .help = "untimed passes before those (default: 1)",
    .kind = PB_OPTION_COUNT,
    .most = 1000,
};
static const pb_option entry_option = {
    .name = "--entry",
    .value_name = "LIBRARY",
    .help = "an outside solver with either interface of the Grid-based Path Planning Competition; "
            "repeat it for several",
    .kind = PB_OPTION_INPUT,
    .repeatable = true,
};
static const pb_option time_limit_option = {
    .name = "--time-limit",
    .value_name = "SECONDS",
    .help = "for all that an entry does on one map (default: 300)",
    .kind = PB_OPTION_NUMBER,
    .needs = "--entry",
};
static const pb_option max_excess_option = {
    .name = "--max-excess",
    .value_name = "PERCENT",
    .help = "how much longer than the shortest an entry's path may be without being wrong "
            "(default: any)",
    .kind = PB_OPTION_NUMBER,
    .needs = "--entry",
};

/* An option's value, cut at its commas. */
typedef struct word_list {
    char *text;
    const char **words;
    size_t count;
} word_list;

typedef struct bench_job {
    word_list algorithms, thread_words, weights, weighted;
    unsigned *threads;
    const char **reports, **entries;
    char *checkpoint;
    pb_read_options read;
    pb_guidance guidance;
    pb_sweep_options options;
    pb_sweep *sweep;

    pb_bench_tally tally;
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

/* Puts astar with each weight in the place of astar, or else of auto, as --weight does for one
 * path. */
static pb_status apply_weights(pb_cli *cli, bench_job *job) {
    enum { NAME_SIZE = 8 + PB_COST_TEXT_SIZE };
    pb_status status = split_list(cli, &weight_option, &job->weights);
    if (status != PB_OK || !job->weights.count)
        return status;
    const size_t given = job->algorithms.count;
    word_list *all = &job->weighted;
    all->text = calloc(job->weights.count, NAME_SIZE);
    all->words = calloc(given + job->weights.count, sizeof *all->words);
    if (!all->text || !all->words)
        return pb_cli_out_of_memory(&cli->error);
    const char *replaced = given ? "auto" : "astar";
    for (size_t i = 0; i < given; i++)
        replaced = strcmp(job->algorithms.words[i], "astar") == 0 ? "astar" : replaced;
    bool is_used = false;
    for (size_t i = 0; i < (given ? given : 1); i++) {
        const char *name = given ? job->algorithms.words[i] : "astar";
        if (is_used || strcmp(name, replaced) != 0) {
            all->words[all->count++] = name;
            continue;
        }
        is_used = true;
        for (size_t w = 0; w < job->weights.count; w++) {
            pb_value value = {0};
            if (pb_option_convert(&one_weight, job->weights.words[w], &value, &cli->error) != PB_OK)
                return PB_ERR_ARGUMENT;
            char weight[PB_COST_TEXT_SIZE];
            pb_format_cost(value.number, weight);
            snprintf(all->text + w * NAME_SIZE, NAME_SIZE, "astar:%s", weight);
            all->words[all->count++] = value.number == 1 ? "astar" : all->text + w * NAME_SIZE;
        }
    }
    return is_used
               ? PB_OK
               : pb_cli_refuse(&cli->error, "--weight is for astar, which --algo does not name");
}

static pb_status list_uses(pb_cli *cli, const pb_option *option, const char ***texts,
                           size_t *count) {
    *texts = calloc(pb_option_uses(&cli->arguments, option) + 1, sizeof **texts);
    if (!*texts)
        return pb_cli_out_of_memory(&cli->error);
    for (const pb_value *use = NULL; (use = pb_option_next(&cli->arguments, option, use));)
        (*texts)[(*count)++] = use->text;
    return PB_OK;
}

static pb_status read_lists(pb_cli *cli, bench_job *job) {
    pb_status status = split_list(cli, &algo_option, &job->algorithms);
    if (status == PB_OK)
        status = split_list(cli, &threads_option, &job->thread_words);
    if (status == PB_OK)
        status = apply_weights(cli, job);
    if (status == PB_OK)
        status = list_uses(cli, &output_option, &job->reports, &job->options.report_count);
    if (status == PB_OK)
        status = list_uses(cli, &entry_option, &job->entries, &job->options.entry_count);
    if (status != PB_OK)
        return status;
    job->threads = calloc(job->thread_words.count + 1, sizeof *job->threads);
    if (!job->threads)
        return pb_cli_out_of_memory(&cli->error);
    for (size_t i = 0; status == PB_OK && i < job->thread_words.count; i++) {
        pb_value value = {0};
        status =
            pb_option_convert(&one_thread_count, job->thread_words.words[i], &value, &cli->error);
        job->threads[i] = (unsigned)value.count;
    }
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

static pb_status sweep(pb_cli *cli, bench_job *job, pb_sweeper *sweeper) {
    const pb_arguments *given = &cli->arguments;
    pb_sweep_options *options = &job->options;
    job->read = pb_cli_read_options(cli);
    options->read = &job->read;
    const word_list *algorithms = job->weights.count ? &job->weighted : &job->algorithms;
    options->algorithms = algorithms->words;
    options->algorithm_count = algorithms->count;
    options->entries = job->entries;
    options->baseline = pb_option_text(given, &baseline_option);
    options->repeats = (unsigned)pb_option_count(given, &repeats_option, options->repeats);
    options->warm_ups = (unsigned)pb_option_count(given, &warm_ups_option, options->warm_ups);
    options->time_limit = pb_option_number(given, &time_limit_option, options->time_limit);
    options->max_excess = pb_option_number(given, &max_excess_option, INFINITY) / 100;
    options->threads = job->threads;
    options->thread_count = job->thread_words.count;
    options->random_queries = pb_option_count(given, &random_option, options->random_queries);
    options->seed = pb_option_count(given, &seed_option, options->seed);
    options->limit = pb_option_count(given, &limit_option, 0);
    options->verify_all = pb_option_given(given, &verify_option);
    options->reports = job->reports;
    options->on_record = pb_bench_note_record;
    options->record_context = &job->tally;
    cli->writes_files |= options->entry_count > 0; /* an entry has temporary ones */
    pb_cli_guard_outputs(cli);
    return sweeper(cli, options, &job->sweep);
}

pb_status pb_cli_bench(pb_cli *cli, pb_sweeper *sweeper) {
    bench_job job = {.tally.prints_rows = !cli->json};
    pb_sweep_options_default(&job.options, sizeof job.options);
    pb_status status = read_lists(cli, &job);
    if (status == PB_OK)
        status = read_guidance(cli, &job);
    if (status == PB_OK)
        status = name_checkpoint(cli, &job);
    if (status == PB_OK)
        status = sweep(cli, &job, sweeper);
    if (status == PB_OK && job.sweep)
        status = pb_bench_conclude(cli, &job.tally, job.sweep, &job.options);
    const word_list lists[] = {job.algorithms, job.thread_words, job.weights, job.weighted};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        free(lists[i].text);
        free(lists[i].words);
    }
    free(job.entries);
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
    .example = "bench maps --algo textbook,jps+,table --repeats 3 --limit 50 -o report.html",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = {&output_option, &algo_option, &weight_option, &entry_option, &time_limit_option,
                &max_excess_option, &baseline_option, &repeats_option, &warm_ups_option,
                &threads_option, &random_option, &seed_option, &limit_option, &verify_option,
                PB_GUIDANCE_OPTIONS},
    .reads_map = true,
    .run = run_bench,
};
