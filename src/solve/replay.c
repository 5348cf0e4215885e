/* Plays a dynamic scenario on a live map. */
#include <pathbake/live.h>
#include <pathbake/replay.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/sized.h"
#include "formats/query/dynamic_scenario.h"

typedef struct replay {
    pb_dynamic_scenario scenario;
    pb_answer *answers; /* by command */
    pb_site *path;
    pb_live *live;
    pb_live_searcher *searcher;
    pb_replay_report report;
} replay;

static pb_status play_command(replay *job, size_t index) {
    const pb_dynamic_scenario *scenario = &job->scenario;
    const pb_dynamic_command *command =
        (const pb_dynamic_command *)scenario->commands.items + index;
    if (command->patch == PB_NO_PATCH) {
        job->report.queries++;
        return pb_live_path(job->searcher, command->row.query.from, command->row.query.to, 0, 0,
                            job->path, scenario->layout.sites, &job->answers[index], NULL);
    }
    const pb_scenario_patch *patch =
        (const pb_scenario_patch *)scenario->patches.items + command->patch;
    double start = pb_now();
    pb_status status =
        pb_live_patch(job->live, command->x, command->y, patch->width, patch->height,
                      (const double *)scenario->costs.items + patch->first_cost, NULL);
    job->report.edit_seconds += pb_now() - start;
    job->report.edits++;
    return status;
}

static pb_status play(pb_worker *worker, void *context) {
    replay *job = context;
    const pb_layout *layout = &job->scenario.layout;
    double start = pb_now();
    pb_status status =
        pb_live_from_costs(layout->width, layout->height, NULL, NULL, &job->live, NULL);
    if (status == PB_OK)
        status = pb_live_searcher_create(job->live, &job->searcher, NULL);
    if (status != PB_OK)
        return status;
    job->report.prepare_seconds = pb_now() - start;
    pb_begin_stage(worker, "replaying", job->scenario.commands.count);
    start = pb_now();
    for (size_t index = 0; status == PB_OK && index < job->scenario.commands.count; index++) {
        status = play_command(job, index);
        if (status == PB_OK)
            status = pb_advance(worker, 1);
    }
    job->report.seconds = pb_now() - start;
    job->report.expansions = pb_live_expansions(job->searcher);
    return status;
}

static void check_answers(replay *job, const pb_solve_file_options *options) {
    const pb_dynamic_command *commands = job->scenario.commands.items;
    for (size_t i = 0; i < job->scenario.commands.count; i++) {
        if (commands[i].row.expectation == PB_EXPECT_NOTHING)
            continue;
        job->report.checked++;
        if (pb_answer_matches(&commands[i].row, &job->answers[i]))
            continue;
        job->report.mismatches++;
        if (options->on_mismatch)
            options->on_mismatch(&commands[i].row, &job->answers[i], options->mismatch_context);
    }
}

pb_status pb_replay(pb_engine *engine, const char *path, const pb_solve_file_options *given,
                    pb_replay_report *report, pb_error *error) {
    pb_solve_file_options options;
    pb_solve_file_options_default(&options, sizeof options);
    pb_copy_sized(&options, given);
    if (!engine || !path || options.results_path)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "a replay needs an engine and a file, and writes no results");
    replay job = {.report.size = sizeof job.report};
    pb_status status = pb_read_dynamic_scenario(path, &job.scenario, error);
    if (status == PB_OK) {
        job.answers = calloc(job.scenario.commands.count + 1, sizeof *job.answers);
        job.path = calloc(job.scenario.layout.sites, sizeof *job.path);
        if (job.answers && job.path)
            status = pb_engine_run(engine, 1, play, &job, error);
        else
            status = pb_fail_memory(error);
    }
    if (status == PB_OK && options.check)
        check_answers(&job, &options);
    pb_copy_sized(report, &job.report);
    pb_live_searcher_destroy(job.searcher);
    pb_live_destroy(job.live);
    pb_dynamic_scenario_free(&job.scenario);
    free(job.answers);
    free(job.path);
    return status;
}
