/* pathbake path: answers one query. */
#include "cli/commands/query/reshaping.h"
#include "formats/query/places.h"
#include "formats/query/result_writer.h"

static const pb_option from_option = {
    .name = "--from",
    .value_name = "PLACE",
    .help = "the start: x,y, or x,y,z on a 3D mesh, or a node's id",
    .kind = PB_OPTION_TEXT,
    .required = true,
};
static const pb_option to_option = {
    .name = "--to",
    .value_name = "PLACE",
    .help = "the goal; repeat it to go to the cheapest of several",
    .kind = PB_OPTION_TEXT,
    .required = true,
    .repeatable = true,
};
static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "also write the path as .geojson, or as solve's .csv or .jsonl",
    .kind = PB_OPTION_OUTPUT,
    .excludes = "--curve",
};
static const pb_option stats_option = {
    .name = "--stats",
    .help = "also print the algorithm, its expansions and its time",
};

typedef struct path_job {
    pb_finder finder;
    pb_trip trip;
    pb_reshaping reshaping;
    pb_result_writer *writer;
} path_job;

/* Says which segments of a router's path are links: in JSON, or as lines if that is NULL. */
static void print_links(const path_job *job, pb_json *json) {
    const pb_input *input = &job->finder.input;
    if (!job->finder.router || input->world || !pb_input_mesh_info(input).links)
        return;
    if (json)
        pb_json_begin_array(json, "links");
    const pb_point *path = job->trip.path;
    for (uint32_t step = 0; step + 1 < job->trip.answer.length; step++) {
        uint32_t link = pb_router_link_between(job->finder.router, path[step], path[step + 1]);
        if (link != PB_NO_LINK && json) {
            pb_json_begin_array(json, NULL);
            pb_json_count(json, NULL, step);
            pb_json_count(json, NULL, link);
            pb_json_end_array(json);
        } else if (link != PB_NO_LINK) {
            const pb_layout *layout = &input->layout;
            printf("takes link %u from %s to %s\n", link,
                   pb_cli_place_phrase(layout, pb_path_place(layout, path, step)).text,
                   pb_cli_place_phrase(layout, pb_path_place(layout, path, step + 1)).text);
        }
    }
    if (json)
        pb_json_end_array(json);
}

static void print_json(const pb_cli *cli, const path_job *job) {
    const pb_finder *finder = &job->finder;
    const pb_trip *trip = &job->trip;
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "status", pb_outcome_name(pb_trip_outcome(trip, &finder->input.layout)));
    pb_json_number(&json, "cost", trip->answer.cost);
    pb_cli_json_path(&json, "path", &finder->input.layout, trip->path, trip->answer.length);
    print_links(job, &json);
    if (trip->answer.length > 0)
        pb_json_count(&json, "goal", trip->detail.goal);
    else
        pb_json_null(&json, "goal");
    if (finder->solver && finder->options.smooth)
        pb_json_number(&json, "unsmoothed_cost", trip->detail.unsmoothed_cost);
    pb_reshaping_json(cli, &job->reshaping, &json);
    pb_finder_json_method(&json, finder);
    pb_json_count(&json, "expansions", trip->detail.expansions);
    pb_finder_json_guided(&json, finder, trip->detail.held, trip->detail.trail_seconds);
    pb_cli_json_work(cli, &json, trip->seconds, pb_finder_describe(finder).prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const path_job *job) {
    const pb_finder *finder = &job->finder;
    const pb_trip *trip = &job->trip;
    fputs(pb_outcome_name(pb_trip_outcome(trip, &finder->input.layout)), stdout);
    if (trip->answer.length > 0)
        pb_cli_print_path(&finder->input.layout, trip->answer.cost, trip->path, trip->answer.length,
                          finder->router || finder->options.smooth ? "segment" : "step");
    putchar('\n');
    print_links(job, NULL);
    pb_reshaping_print(&job->reshaping);
    pb_finder_print_bound(finder);
    if (!pb_option_given(&cli->arguments, &stats_option))
        return;
    pb_finder_info info = pb_finder_describe(finder);
    printf("%s: %s in %s, after %s of preparation\n", info.method,
           pb_cli_amount(trip->detail.expansions, finder->router ? "node" : "expansion").text,
           pb_cli_duration(trip->seconds).text, pb_cli_duration(info.prepare_seconds).text);
    pb_finder_print_guided(finder, trip->detail.held, trip->detail.trail_seconds);
}

static pb_result result_of(const void *context, size_t index) {
    (void)index;
    const path_job *job = context;
    const pb_trip *trip = &job->trip;
    pb_answer answer = trip->answer;
    answer.outcome = pb_trip_outcome(trip, &job->finder.input.layout);
    return (pb_result){.from = trip->from,
                       .to = trip->goals[answer.length ? trip->detail.goal : 0],
                       .answer = answer,
                       .path = trip->path};
}

static pb_status write_row(pb_worker *worker, void *context) {
    path_job *job = context;
    return pb_result_writer_write(worker, 1, job->writer, (pb_results){1, 0, result_of, job});
}

static pb_status write_result(pb_cli *cli, path_job *job) {
    pb_status status = pb_engine_run(cli->engine, 1, write_row, job, &cli->error);
    if (status != PB_OK)
        return status;
    status = pb_result_writer_commit(job->writer, &cli->error);
    job->writer = NULL;
    return status;
}

static pb_status run_path(pb_cli *cli) {
    path_job job = {0};
    pb_status status = pb_finder_open(cli, &job.finder);
    job.finder.options.expected_queries = 1;
    job.finder.options.paths = true;
    if (status == PB_OK)
        status = pb_trip_read(cli, &job.finder.input.layout, &from_option, &to_option, &job.trip);
    const char *output = pb_option_text(&cli->arguments, &output_option);
    if (status == PB_OK && output)
        status =
            pb_result_writer_open(output, &job.finder.input.layout,
                                  &(pb_result_options){.paths = true}, &job.writer, &cli->error);
    if (status == PB_OK && cli->json)
        status = pb_reshaping_find_original(cli, &job.finder, &job.trip, &job.reshaping);
    if (status == PB_OK)
        status = pb_reshaping_open(cli, &job.finder, true, &job.reshaping);
    if (status == PB_OK)
        status = pb_finder_start(cli, &job.finder);
    if (status == PB_OK)
        status = pb_trip_find(cli, &job.finder, &job.trip, NULL, NULL);
    if (status == PB_OK)
        status = pb_reshape(cli, &job.reshaping, &job.trip, NULL);
    if (status == PB_OK && output)
        status = write_result(cli, &job);
    pb_result_writer_discard(job.writer);
    pb_bar_clear();
    if (status == PB_OK)
        (cli->json ? print_json : print_text)(cli, &job);
    pb_reshaping_close(&job.reshaping);
    pb_trip_free(&job.trip);
    pb_finder_close(&job.finder);
    return status;
}

const pb_command pb_path_command = {
    .name = "path",
    .usage = "MAP|TABLE --from PLACE --to PLACE",
    .summary = "Find one shortest path",
    .details = "It prints the status, the cost and every step. A goal that can't be reached is a "
               "result, and the exit status is still 0.",
    .example = "path maps/town.map --from 0,0 --to 191,127",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&from_option, &to_option, &output_option, PB_FINDER_OPTIONS, &stats_option,
                PB_RESHAPING_OPTIONS, PB_GUIDANCE_OPTIONS},
    .reads_map = true,
    .run = run_path,
};
