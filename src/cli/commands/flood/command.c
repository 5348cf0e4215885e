/* pathbake flood: the cost between every place and the nearest goal or source. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <pathbake/seed_file.h>

#include "base/array.h"
#include "cli/commands/flood/changes.h"
#include "cli/commands/flood/files.h"
#include "formats/query/lists.h"

static const pb_option to_option = {
    .name = "--to",
    .value_name = "PLACE[=START]",
    .help = "a goal: x,y or a node's number, and what it costs to be there (0); may be repeated",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
};
static const pb_option goals_option = {
    .name = "--goals",
    .value_name = "FILE",
    .help = "goals from a CSV with x,y (node for a graph), and perhaps start",
    .kind = PB_OPTION_INPUT,
    .repeatable = true,
};
static const pb_option from_option = {
    .name = "--from",
    .value_name = "PLACE[=START]",
    .help = "a source, for the costs from it instead; may be repeated",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
};
static const pb_option sources_option = {
    .name = "--sources",
    .value_name = "FILE",
    .help = "sources from such a CSV",
    .kind = PB_OPTION_INPUT,
    .repeatable = true,
};
static const pb_option max_cost_option = {
    .name = "--max-cost",
    .value_name = "COST",
    .help = "leave out places that cost more than this",
    .kind = PB_OPTION_NUMBER,
    .least = -DBL_MAX,
};
static const pb_option path_option = {
    .name = "--path-from",
    .value_name = "PLACE",
    .help = "print and draw the walk downhill from here; may be repeated",
    .kind = PB_OPTION_TEXT,
    .repeatable = true,
};
static const pb_option flee_option = {
    .name = "--flee",
    .value_name = "[FACTOR]",
    .help = "lead away instead: multiply the costs by a negative factor (-1.2), and flood again",
    .kind = PB_OPTION_NUMBER,
    .least = -DBL_MAX,
    .implied = "-1.2",
    .excludes = "--labels, --budget",
};
static const pb_option budget_option = {
    .name = "--budget",
    .value_name = "N",
    .help = "stop after about N places' worth of work, and write what is known",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .excludes = "--edit",
};
static const pb_option each_option = {
    .name = "--each",
    .help = "a flood for each goal or source, side by side, stacked in one .npy",
    .excludes = "--labels, --path-from, --edit, --blockers-from",
};

enum { BUDGET_AT_ONCE = 1 << 20, FLOODS_PER_THREAD = 2, MOST_MARKS = 1000 };
enum { FLEE_START_BYTES = 25 }; /* for each site, during pb_flood_start_fleeing */

typedef struct walk {
    pb_place from;
    pb_outcome outcome;
    double cost;
    pb_site *sites;
    size_t length;
} walk;

typedef struct flood_job {
    pb_input input;
    pb_flood_direction direction;
    pb_seed *seeds;
    size_t seed_count;
    size_t flood_count; /* in all: 1, or with --each one for each seed */
    size_t floods_held; /* at once */
    pb_flood **floods;  /* that many, and with --flee as many again that lead away from those */
    pb_flood **results; /* the ones to write, among them */
    pb_flood_files files;
    pb_flood_changes changes;
    walk *walks;
    size_t walk_count;
    uint64_t reached;
    double frontier; /* infinite if every flood is done */
    double seconds, prepare_seconds;
} flood_job;

static bool given(const pb_cli *cli, const pb_option *option) {
    return pb_option_given(&cli->arguments, option);
}

static pb_status check_usage(pb_cli *cli, flood_job *job) {
    bool goals = given(cli, &to_option) || given(cli, &goals_option);
    bool sources = given(cli, &from_option) || given(cli, &sources_option);
    if (goals == sources)
        return pb_cli_refuse(&cli->error, "give either goals (--to, --goals) or sources (--from, "
                                          "--sources)");
    job->direction = goals ? PB_FLOOD_TO_GOALS : PB_FLOOD_FROM_SOURCES;
    if (pb_option_number(&cli->arguments, &flee_option, PB_FLEE_FACTOR) >= 0)
        return pb_cli_refuse(&cli->error, "--flee: the factor must be negative, such as -1.2");
    return PB_OK;
}

static pb_status add_seeds(pb_cli *cli, flood_job *job, const pb_seed *seeds, size_t count) {
    if (!PB_RESIZE(job->seeds, job->seed_count + count))
        return pb_cli_out_of_memory(&cli->error);
    memcpy(job->seeds + job->seed_count, seeds, count * sizeof *seeds);
    job->seed_count += count;
    return PB_OK;
}

static pb_status add_seed_text(pb_cli *cli, flood_job *job, const pb_value *value) {
    pb_seed seed;
    pb_status status = pb_parse_seed(value->text, job->input.map, &seed, &cli->error);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", value->option->name, cli->error.message);
    return add_seeds(cli, job, &seed, 1);
}

static pb_status add_seed_file(pb_cli *cli, flood_job *job, const char *path) {
    pb_seed *seeds;
    size_t count;
    pb_status status = pb_seeds_read(path, job->input.map, &seeds, &count, &cli->error);
    if (status != PB_OK)
        return status;
    if (!count)
        return pb_cli_refuse(&cli->error, "%s: it lists no place", path);
    status = add_seeds(cli, job, seeds, count);
    free(seeds);
    return status;
}

static pb_status add_walk(pb_cli *cli, flood_job *job, const pb_value *value) {
    pb_site site;
    return pb_cli_read_place(cli, &job->input.layout, value, &site,
                             &job->walks[job->walk_count++].from);
}

static pb_status read_places(pb_cli *cli, flood_job *job) {
    job->walks = calloc(cli->arguments.value_count, sizeof *job->walks);
    pb_status status = job->walks ? PB_OK : pb_cli_out_of_memory(&cli->error);
    for (size_t i = 0; status == PB_OK && i < cli->arguments.value_count; i++) {
        const pb_value *value = &cli->arguments.values[i];
        if (value->option == &to_option || value->option == &from_option)
            status = add_seed_text(cli, job, value);
        else if (value->option == &goals_option || value->option == &sources_option)
            status = add_seed_file(cli, job, value->text);
        else if (value->option == &path_option)
            status = add_walk(cli, job, value);
    }
    job->flood_count = given(cli, &each_option) ? job->seed_count : 1;
    return status;
}

/* Sets how many floods are held at once, if each takes `bytes`. */
static pb_status plan_memory(pb_cli *cli, flood_job *job, size_t bytes) {
    size_t wanted = (size_t)FLOODS_PER_THREAD * pb_engine_threads(cli->engine);
    job->floods_held = job->flood_count < wanted ? job->flood_count : wanted;
    size_t limit = pb_engine_max_memory(cli->engine);
    if (!limit)
        return PB_OK;
    size_t sites = job->input.layout.sites;
    size_t fixed = cli->writes_files ? sites * sizeof(double) : 0;
    if (given(cli, &flee_option)) { /* every site may become a seed */
        fixed += sites * FLEE_START_BYTES;
        bytes += sites * sizeof(pb_seed);
    }
    if (fixed + bytes > limit)
        return pb_cli_fail(&cli->error, PB_ERR_MEMORY,
                           "the flood may need %s, but the memory limit is %s",
                           pb_cli_bytes(fixed + bytes).text, pb_cli_bytes(limit).text);
    if ((limit - fixed) / bytes < job->floods_held)
        job->floods_held = (limit - fixed) / bytes;
    return PB_OK;
}

static pb_status create_floods(pb_cli *cli, flood_job *job) {
    const pb_map *map = pb_flood_changes_map(&job->changes, 0);
    pb_flood_options options;
    pb_flood_options_default(&options, sizeof options);
    options.direction = job->direction;
    options.seed_capacity = job->seed_count / job->flood_count;
    size_t passes = given(cli, &flee_option) ? 2 : 1;
    pb_status status = plan_memory(cli, job, passes * pb_flood_memory(map, &options));
    if (status != PB_OK)
        return status;
    job->floods = calloc(2 * job->floods_held, sizeof(pb_flood *));
    if (!job->floods)
        return pb_cli_out_of_memory(&cli->error);
    double start = pb_cli_now();
    for (size_t pass = 0; pass < passes; pass++) {
        job->results = job->floods + pass * job->floods_held;
        for (size_t i = 0; status == PB_OK && i < job->floods_held; i++) {
            options.share = job->results[0];
            status = pb_flood_create(map, &options, &job->results[i], &cli->error);
        }
        options.direction = PB_FLOOD_TO_GOALS;
        map = job->input.map;
    }
    job->prepare_seconds = pb_cli_now() - start;
    return status;
}

static pb_status spend_budget(pb_cli *cli, pb_flood *flood) {
    for (uint64_t left = pb_option_count(&cli->arguments, &budget_option, 0); left;) {
        uint64_t part = left < BUDGET_AT_ONCE ? left : BUDGET_AT_ONCE;
        left = pb_flood_advance(cli->engine, flood, part) ? 0 : left - part;
        if (pb_cli_interrupted())
            return PB_ERR_CANCELLED;
    }
    return PB_OK;
}

static pb_status run_floods(pb_cli *cli, pb_flood *const *floods, size_t count) {
    if (!given(cli, &budget_option))
        return count == 1 ? pb_flood_run(cli->engine, floods[0], &cli->error)
                          : pb_flood_run_many(cli->engine, floods, count, &cli->error);
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < count; i++)
        status = spend_budget(cli, floods[i]);
    return status;
}

/* Leaves the floods numbered from `first` in job->results. */
static pb_status flood_batch(pb_cli *cli, flood_job *job, size_t first, size_t count) {
    double max_cost = pb_option_number(&cli->arguments, &max_cost_option, INFINITY);
    size_t seeds_each = job->seed_count / job->flood_count;
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < count; i++)
        status = pb_flood_start(job->floods[i], job->seeds + first + i, seeds_each, max_cost,
                                &cli->error);
    if (status == PB_OK)
        status = run_floods(cli, job->floods, count);
    double start = pb_cli_now();
    if (status == PB_OK)
        status = pb_flood_changes_apply(cli, &job->changes, job->floods[0]);
    job->seconds -= pb_cli_now() - start; /* the changes report their own */
    if (!given(cli, &flee_option))
        return status;
    double factor = pb_option_number(&cli->arguments, &flee_option, PB_FLEE_FACTOR);
    for (size_t i = 0; status == PB_OK && i < count; i++)
        status = pb_flood_start_fleeing(cli->engine, job->results[i], job->floods[i], factor,
                                        &cli->error);
    return status == PB_OK ? run_floods(cli, job->results, count) : status;
}

static pb_status flood_all(pb_cli *cli, flood_job *job) {
    pb_status status = PB_OK;
    job->frontier = INFINITY;
    for (size_t first = 0; status == PB_OK && first < job->flood_count; first += job->floods_held) {
        size_t left = job->flood_count - first;
        size_t count = left < job->floods_held ? left : job->floods_held;
        double start = pb_cli_now();
        status = flood_batch(cli, job, first, count);
        job->seconds += pb_cli_now() - start;
        for (size_t i = 0; status == PB_OK && i < count; i++) {
            job->reached += pb_flood_reached(job->results[i]);
            job->frontier = fmin(job->frontier, pb_flood_frontier(job->results[i]));
            status = pb_flood_files_add(cli, &job->files, job->results[i]);
        }
    }
    job->seconds += job->files.seconds;
    return status;
}

static pb_status take_walk(pb_cli *cli, const flood_job *job, walk *path) {
    const pb_layout *layout = &job->input.layout;
    const pb_flood *flood = job->results[0];
    pb_site site = pb_place_site(layout, path->from);
    path->cost = pb_flood_cost(flood, site);
    path->outcome = site == PB_NO_SITE ? pb_place_outcome(layout, path->from, path->from)
                    : !pb_map_is_open(job->input.map, site) ? PB_START_BLOCKED
                    : isfinite(path->cost)                  ? PB_FOUND
                    : pb_flood_is_done(flood)               ? PB_NO_PATH
                                                            : PB_OVER_BUDGET;
    pb_status status = pb_flow_path(flood, site, NULL, 0, &path->length, &cli->error);
    if (status != PB_OK || !path->length)
        return status;
    path->sites = calloc(path->length, sizeof *path->sites);
    if (!path->sites)
        return pb_cli_out_of_memory(&cli->error);
    return pb_flow_path(flood, site, path->sites, path->length, &path->length, &cli->error);
}

/* So many seeds that their marks would hide the flood get none. */
static pb_status annotate(pb_cli *cli, const flood_job *job, pb_picture *picture) {
    bool to_goals = job->direction == PB_FLOOD_TO_GOALS || given(cli, &flee_option);
    pb_status status = PB_OK;
    for (const walk *path = job->walks; path < job->walks + job->walk_count; path++) {
        if (status == PB_OK && path->length)
            status = pb_picture_add_path(picture, path->sites, path->length, &cli->error);
        if (status == PB_OK && path->length)
            status = pb_picture_add_mark(picture, path->sites[0],
                                         to_goals ? PB_MARK_START : PB_MARK_GOAL, &cli->error);
    }
    for (size_t i = 0; status == PB_OK && i < job->seed_count && job->seed_count <= MOST_MARKS; i++)
        status = pb_picture_add_mark(picture, job->seeds[i].site,
                                     to_goals ? PB_MARK_GOAL : PB_MARK_START, &cli->error);
    return status;
}

static pb_status flood_and_write(pb_cli *cli, flood_job *job) {
    pb_status status = read_places(cli, job);
    if (status == PB_OK)
        status = pb_flood_changes_open(cli, &job->input, &job->changes);
    if (status == PB_OK)
        status = pb_flood_files_open(cli, &job->input,
                                     given(cli, &each_option) ? job->flood_count : 0, &job->files);
    if (status == PB_OK)
        status = create_floods(cli, job);
    if (status == PB_OK)
        status = flood_all(cli, job);
    for (size_t i = 0; status == PB_OK && i < job->walk_count; i++)
        status = take_walk(cli, job, &job->walks[i]);
    if (status == PB_OK && job->files.picture)
        status = annotate(cli, job, job->files.picture);
    if (status == PB_OK)
        status = pb_flood_changes_write(cli, &job->changes);
    return status == PB_OK ? pb_flood_files_commit(cli, &job->files) : status;
}

static void print_json(const pb_cli *cli, const flood_job *job) {
    const pb_layout *layout = &job->input.layout;
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "reached", job->reached);
    pb_json_count(&json, "floods", job->flood_count);
    pb_json_bool(&json, "done", isinf(job->frontier));
    pb_json_number(&json, "frontier", job->frontier);
    pb_json_begin_array(&json, "paths");
    for (const walk *path = job->walks; path < job->walks + job->walk_count; path++) {
        pb_json_begin_object(&json, NULL);
        pb_cli_json_place(&json, "from", layout, path->from);
        pb_json_text(&json, "status", pb_outcome_name(path->outcome));
        pb_json_number(&json, "cost", path->cost);
        pb_cli_json_path(&json, "path", layout, path->sites, path->length);
        pb_json_end_object(&json);
    }
    pb_json_end_array(&json);
    pb_flood_changes_json(&json, &job->changes);
    pb_cli_json_work(cli, &json, job->seconds, job->prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const flood_job *job) {
    const pb_layout *layout = &job->input.layout;
    char cost[PB_COST_TEXT_SIZE];
    printf("%s reached %s in %s (%s)\n", pb_cli_amount(job->flood_count, "flood").text,
           pb_cli_amount(job->reached, layout->compass               ? "state"
                                       : layout->kind == PB_MAP_GRID ? "cell"
                                                                     : "node")
               .text,
           pb_cli_duration(job->seconds).text, pb_cli_engine_phrase(cli).text);
    pb_format_cost(job->frontier, cost);
    if (isfinite(job->frontier))
        printf("stopped by the budget: costs below %s are final, and others may fall\n", cost);
    for (const walk *path = job->walks; path < job->walks + job->walk_count; path++) {
        printf("from %s: %s", pb_cli_place_phrase(layout, path->from).text,
               pb_outcome_name(path->outcome));
        if (path->length)
            pb_cli_print_path(layout, path->cost, path->sites, path->length, "step");
        putchar('\n');
    }
    pb_flood_changes_print(cli, &job->changes);
    for (size_t i = 0; i < job->files.count; i++)
        printf("wrote %s\n", job->files.files[i].value->text);
}

static void free_job(flood_job *job) {
    for (size_t i = job->floods ? 2 * job->floods_held : 0; i-- > 0;) /* borrowers go first */
        pb_flood_destroy(job->floods[i]);
    for (size_t i = 0; i < job->walk_count; i++)
        free(job->walks[i].sites);
    pb_flood_files_close(&job->files);
    pb_flood_changes_close(&job->changes);
    free(job->floods);
    free(job->walks);
    free(job->seeds);
    pb_input_close(&job->input);
}

static pb_status run_flood(pb_cli *cli) {
    flood_job job = {0};
    pb_status status = check_usage(cli, &job);
    if (status != PB_OK)
        return status;
    status = pb_input_open_map(cli, cli->arguments.operands[0], &job.input);
    if (status == PB_OK)
        status = flood_and_write(cli, &job);
    pb_bar_clear();
    if (status == PB_OK)
        (cli->json ? print_json : print_text)(cli, &job);
    free_job(&job);
    return status;
}

const pb_command pb_flood_command = {
    .name = "flood",
    .usage = "MAP|TABLE --to PLACE...|--from PLACE... [-o FILE]",
    .summary = "Find every place's cost to the nearest goal, or from the nearest source",
    .details = "Blocked, unreachable and capped places cost inf. Any number of units can then walk "
               "downhill to the goals.",
    .example = "flood maps/town.map --to 191,127 --path-from 0,0 -o costs.npy -o flood.png",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&to_option, &goals_option, &from_option, &sources_option, &max_cost_option,
                PB_FLOOD_FILE_OPTIONS, &path_option, &flee_option, &budget_option, &each_option,
                PB_FLOOD_CHANGE_OPTIONS},
    .reads_map = true,
    .run = run_flood,
};
