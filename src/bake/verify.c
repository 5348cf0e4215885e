/* Checks a table against the verifier: one flood towards each sampled goal gives every site's true
 * cost, and a next move is right if it keeps to that cost and leads on to the goal. */
#include <math.h>
#include <pathbake/verify.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/random.h"
#include "base/sized.h"
#include "base/threads.h"
#include "search/verifier.h"

enum {
    DEFAULT_SAMPLES = 64,
    LABEL_STARTS = 4096, /* for each sampled goal, since a move costs labels a whole query */
    STARTS_PER_PATH = 16,
};

typedef struct audit {
    const pb_table *table;
    bool has_labels;
    uint32_t stride; /* between the open sites that are checked */
    pb_map *map;
    pb_verifier *verifier;
    pb_site *goals;
    pb_mutex reporting;
    pb_verify_report report;
} audit;

/* The check of one goal. */
typedef struct goal_check {
    pb_site goal;
    pb_weight *weights;
    pb_site *next;    /* by site, where the move is right; else PB_NO_SITE */
    pb_site *visitor; /* by site: the source whose moves first came here */
    pb_site *path;
    uint64_t pairs, wrong;
    pb_site first_wrong;
} goal_check;

void pb_verify_options_default(pb_verify_options *options, size_t size) {
    static const pb_verify_options defaults = {.size = sizeof defaults, .samples = DEFAULT_SAMPLES};
    pb_fill_defaults(options, size, &defaults);
}

/* A step and a link can join the same two cells, and only the cost shows which the table takes. */
static bool takes_cheaper_move(const audit *job, const goal_check *check, pb_site from,
                               pb_site next) {
    const pb_map *map = job->map;
    if (!map->directions || !map->first_arc)
        return true;
    for (uint32_t arc = map->first_arc[from]; arc < map->first_arc[from + 1]; arc++)
        if (map->arc_head[arc] == next)
            return pb_table_cost(job->table, from, check->goal) ==
                   (double)check->weights[from] / map->scale;
    return true;
}

static bool move_is_right(const audit *job, goal_check *check, pb_site from) {
    pb_site next;
    pb_outcome outcome = pb_table_next(job->table, from, check->goal, &next);
    pb_weight weight = check->weights[from];
    if (weight == PB_WEIGHT_FAR)
        return outcome == PB_NO_PATH;
    if (outcome != PB_FOUND)
        return false;
    if (from == check->goal)
        return next == from;
    pb_weight step = pb_verifier_step(job->verifier, from, next);
    if (step == PB_WEIGHT_FAR || step + check->weights[next] != weight ||
        !takes_cheaper_move(job, check, from, next))
        return false;
    check->next[from] = next;
    return true;
}

/* A table of labels finds costs and whole paths apart from its next moves. */
static bool labels_are_right(const audit *job, const goal_check *check, pb_site from, bool walks) {
    pb_weight weight = check->weights[from];
    double cost = weight == PB_WEIGHT_FAR ? INFINITY : (double)weight / job->map->scale;
    if (pb_table_cost(job->table, from, check->goal) != cost)
        return false;
    if (!walks || weight == PB_WEIGHT_FAR)
        return true;
    pb_answer answer = pb_table_path(job->table, from, check->goal, check->path, job->map->nodes);
    return answer.cost == cost &&
           pb_verifier_check_path(job->verifier, from, check->goal, check->path, answer.length,
                                  weight) == PB_PATH_RIGHT;
}

static void note_wrong(goal_check *check, pb_site from) {
    check->wrong++;
    if (from < check->first_wrong)
        check->first_wrong = from;
}

/* Moves that cost nothing can each keep to the true cost, and yet go round for ever. */
static void find_loops(goal_check *check, uint32_t sites) {
    for (pb_site source = 0; source < sites; source++) {
        pb_site at = source;
        for (; at != PB_NO_SITE && check->visitor[at] == PB_NO_SITE; at = check->next[at])
            check->visitor[at] = source;
        if (at == PB_NO_SITE || check->visitor[at] != source)
            continue;
        pb_site round = at;
        do {
            note_wrong(check, round);
            round = check->next[round];
        } while (round != at);
    }
}

static void add_to_report(audit *job, const goal_check *check) {
    pb_mutex_lock(&job->reporting);
    job->report.pairs += check->pairs;
    job->report.wrong += check->wrong;
    if (check->wrong && check->goal < job->report.first_wrong.to)
        job->report.first_wrong = (pb_query){check->first_wrong, check->goal};
    pb_mutex_unlock(&job->reporting);
}

/* The grain is 1, so a range is one goal. */
static pb_status check_goal(pb_worker *worker, size_t begin, size_t end, void *context) {
    audit *job = context;
    uint32_t sites = job->map->layout.sites;
    goal_check check = {.goal = job->goals[begin], .first_wrong = PB_NO_SITE};
    check.weights = pb_scratch(worker, sites, sizeof *check.weights);
    check.next = pb_scratch(worker, sites, sizeof *check.next);
    check.visitor = pb_scratch(worker, sites, sizeof *check.visitor);
    void *scratch = pb_scratch(worker, pb_verifier_scratch_bytes(job->verifier), 1);
    check.path = pb_scratch(worker, job->map->nodes, sizeof *check.path);
    if (!check.weights || !check.next || !check.visitor || !check.path || !scratch)
        return PB_ERR_MEMORY;
    memset(check.next, 0xff, sites * sizeof *check.next);
    memset(check.visitor, 0xff, sites * sizeof *check.visitor);
    pb_verifier_flood(job->verifier, check.goal, true, check.weights, scratch);
    for (pb_site from = 0, skip = (uint32_t)(begin * 7919 % job->stride); from < sites; from++) {
        if (!pb_site_is_open(job->map, from) || skip--)
            continue;
        skip = job->stride - 1;
        bool walks = (check.pairs++ + begin) % STARTS_PER_PATH == 0;
        if (!move_is_right(job, &check, from) ||
            (job->has_labels && !labels_are_right(job, &check, from, walks)))
            note_wrong(&check, from);
    }
    find_loops(&check, sites);
    add_to_report(job, &check);
    return pb_advance(worker, end - begin);
}

static pb_status check_all(pb_worker *worker, void *context) {
    audit *job = context;
    pb_begin_stage(worker, "verifying", job->report.goals);
    return pb_for(worker, (size_t)job->report.goals, 1, check_goal, job);
}

/* Takes each open site with the chance that leaves the right number in the end (Knuth's selection
 * sampling). */
static bool pick_goals(audit *job, const pb_verify_options *options) {
    const pb_map *map = job->map;
    uint32_t wanted = options->samples < map->nodes ? (uint32_t)options->samples : map->nodes;
    job->goals = calloc((size_t)wanted + 1, sizeof *job->goals);
    if (!job->goals)
        return false;
    uint64_t random = options->seed;
    uint32_t picked = 0, left = map->nodes;
    for (pb_site site = 0; site < map->layout.sites && picked < wanted; site++)
        if (pb_site_is_open(map, site) && pb_random_below(&random, left--) < wanted - picked)
            job->goals[picked++] = site;
    job->report.goals = picked;
    job->stride = job->has_labels && picked < map->nodes ? (map->nodes - 1) / LABEL_STARTS + 1 : 1;
    return true;
}

static pb_status run_audit(pb_engine *engine, audit *job, pb_error *error) {
    size_t each = pb_verifier_scratch_bytes(job->verifier) +
                  job->map->layout.sites * (sizeof(pb_weight) + 3 * sizeof(pb_site));
    size_t limit = pb_engine_max_memory(engine);
    if (limit && each > limit)
        return pb_fail(error, PB_ERR_MEMORY,
                       "verifying needs %zu bytes, but the memory limit is %zu", each, limit);
    size_t workers = limit / each; /* without a limit 0, which is all */
    pb_mutex_init(&job->reporting);
    pb_status status = pb_engine_run(engine, workers < PB_MAX_THREADS ? (unsigned)workers : 0,
                                     check_all, job, error);
    pb_mutex_destroy(&job->reporting);
    return status;
}

pb_status pb_table_verify(pb_engine *engine, const pb_table *table,
                          const pb_verify_options *options, pb_verify_report *report,
                          pb_error *error) {
    pb_verify_options chosen;
    pb_verify_options_default(&chosen, sizeof chosen);
    pb_copy_sized(&chosen, options);
    if (!engine || !table || !report)
        return pb_fail(error, PB_ERR_ARGUMENT, "the engine, table and report must not be NULL");
    if (!chosen.samples)
        return pb_fail(error, PB_ERR_ARGUMENT, "at least one goal must be sampled");

    pb_table_info info = {.size = sizeof info};
    pb_table_describe(table, &info, NULL);
    audit job = {.table = table,
                 .has_labels = info.method != PB_TABLE_MOVES,
                 .report = {.size = sizeof job.report, .first_wrong = {PB_NO_SITE, PB_NO_SITE}}};
    double start = pb_now();
    pb_status status = pb_map_from_table(table, &job.map, error);
    if (status == PB_OK)
        status = pb_verifier_create(job.map, &job.verifier, error);
    if (status == PB_OK && !pick_goals(&job, &chosen))
        status = pb_fail_memory(error);
    double prepared = pb_now();
    if (status == PB_OK)
        status = run_audit(engine, &job, error);
    job.report.prepare_seconds = prepared - start;
    job.report.seconds = pb_now() - prepared;
    if (status == PB_OK)
        pb_copy_sized(report, &job.report);
    free(job.goals);
    pb_verifier_destroy(job.verifier);
    pb_map_destroy(job.map);
    return status;
}
