/* pathbake follow: keeps a flood on a goal that moves, with a budget of work for each frame. */
#include <math.h>
#include <stdlib.h>

#include <pathbake/array_file.h>
#include <pathbake/chase.h>
#include <pathbake/seed_file.h>

#include "cli/input.h"
#include "cli/site_arrays.h"
#include "formats/query/lists.h"
#include "map/layers/layers.h"

static const pb_option track_option = {
    .name = "--track",
    .value_name = "FILE",
    .help = "the goal's place in each frame: a CSV with x,y (node for a graph)",
    .kind = PB_OPTION_INPUT,
    .required = true,
};
static const pb_option budget_option = {
    .name = "--budget",
    .value_name = "N",
    .help = "how many places to relax in each frame",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .required = true,
};
static const pb_option frames_option = {
    .name = "--frames",
    .value_name = "N",
    .help = "stop after this many frames, whether or not the costs are exact",
    .kind = PB_OPTION_COUNT,
    .least = 1,
};
static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "the costs after the last frame, as .csv, .npy, .tif or .asc",
    .kind = PB_OPTION_OUTPUT,
};

typedef struct follow_job {
    pb_input input;
    pb_seed *track;
    size_t track_length;
    pb_chase *chase;
    pb_array_writer *writer;
    uint64_t frames, searched, restarts, reached;
    bool converged;
    double seconds, prepare_seconds, slowest_frame;
} follow_job;

static pb_status prepare(pb_cli *cli, follow_job *job) {
    const pb_layout *layout = &job->input.layout;
    const char *track = pb_option_text(&cli->arguments, &track_option);
    const char *output = pb_option_text(&cli->arguments, &output_option);
    pb_status status = pb_refuse_layers(layout, "follow", &cli->error);
    if (status == PB_OK)
        status = pb_seeds_read(track, job->input.map, &job->track, &job->track_length, &cli->error);
    if (status != PB_OK)
        return status;
    if (!job->track_length)
        return pb_cli_refuse(&cli->error, "%s: it lists no place", track);
    for (size_t i = 0; i < job->track_length; i++)
        if (job->track[i].start != 0)
            return pb_cli_refuse(&cli->error, "%s: a moving goal has no start value", track);
    if (output)
        status =
            pb_site_array_open(output, PB_DTYPE_F64, job->input.map, 0, &job->writer, &cli->error);
    if (output && status == PB_OK)
        status = pb_array_writer_label(
            job->writer, (pb_array_nodes){.layout = layout, .heading = "cost"}, &cli->error);
    double start = pb_cli_now();
    if (status == PB_OK)
        status = pb_chase_create(job->input.map, &job->chase, &cli->error);
    job->prepare_seconds = pb_cli_now() - start;
    return status;
}

static pb_status play_frame(pb_cli *cli, follow_job *job, uint64_t budget) {
    double start = pb_cli_now();
    if (job->frames < job->track_length) {
        pb_chase_move move = {.size = sizeof move};
        pb_status status =
            pb_chase_move_goal(job->chase, job->track[job->frames].site, &move, &cli->error);
        if (status != PB_OK)
            return status;
        job->searched += move.searched;
        job->restarts += move.restarted && job->frames > 0;
    }
    job->frames++;
    job->converged = pb_chase_relax(job->chase, budget) && job->frames >= job->track_length;
    double seconds = pb_cli_now() - start;
    job->seconds += seconds;
    job->slowest_frame = fmax(job->slowest_frame, seconds);
    return pb_cli_interrupted() ? PB_ERR_CANCELLED : PB_OK;
}

static pb_status follow(pb_cli *cli, follow_job *job) {
    uint64_t budget = pb_option_count(&cli->arguments, &budget_option, 1);
    uint64_t most_frames = pb_option_count(&cli->arguments, &frames_option, UINT64_MAX);
    pb_status status = prepare(cli, job);
    while (status == PB_OK && !job->converged && job->frames < most_frames)
        status = play_frame(cli, job, budget);
    for (pb_site site = 0; status == PB_OK && site < job->input.layout.sites; site++) {
        double cost = pb_chase_cost(job->chase, site);
        job->reached += isfinite(cost) != 0;
        if (job->writer)
            status = pb_array_writer_append(job->writer, &cost, 1, &cli->error);
    }
    if (status == PB_OK && job->writer)
        return pb_array_writer_commit(job->writer, &cli->error);
    pb_array_writer_discard(job->writer);
    return status;
}

static void print_json(const pb_cli *cli, const follow_job *job) {
    pb_json json = pb_json_begin(stdout);
    pb_json_count(&json, "frames", job->frames);
    pb_json_bool(&json, "converged", job->converged);
    if (job->converged)
        pb_json_count(&json, "frames_to_converge", job->frames - job->track_length);
    else
        pb_json_null(&json, "frames_to_converge");
    pb_json_count(&json, "reached", job->reached);
    pb_json_count(&json, "searched", job->searched);
    pb_json_count(&json, "restarts", job->restarts);
    pb_json_number(&json, "slowest_frame_seconds", job->slowest_frame);
    pb_cli_json_work(cli, &json, job->seconds, job->prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const follow_job *job) {
    printf("%s in %s; the slowest took %s\n", pb_cli_amount(job->frames, "frame").text,
           pb_cli_duration(job->seconds).text, pb_cli_duration(job->slowest_frame).text);
    if (job->converged)
        printf("the costs were exact %s after the track's end\n",
               pb_cli_amount(job->frames - job->track_length, "frame").text);
    else
        printf("stopped early: the costs are those of real paths, and may still fall\n");
    if (cli->writes_files)
        printf("wrote %s\n", pb_option_text(&cli->arguments, &output_option));
}

static pb_status run_follow(pb_cli *cli) {
    follow_job job = {0};
    pb_status status = pb_input_open_map(cli, cli->arguments.operands[0], &job.input);
    if (status == PB_OK)
        status = follow(cli, &job);
    if (status == PB_OK)
        (cli->json ? print_json : print_text)(cli, &job);
    pb_chase_destroy(job.chase);
    free(job.track);
    pb_input_close(&job.input);
    return status;
}

const pb_command pb_follow_command = {
    .name = "follow",
    .usage = "MAP|TABLE --track FILE --budget N [-o FILE]",
    .summary = "Keep a flood on a moving goal, with a budget of work for each frame",
    .details = "Each row of the track is a frame. Then the goal stands still until the costs are "
               "exact, and the command says how many frames that took.",
    .example = "follow maps/town.map --track maps/town-track.csv --budget 2000",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&track_option, &budget_option, &frames_option, &output_option},
    .reads_map = true,
    .run = run_follow,
};
