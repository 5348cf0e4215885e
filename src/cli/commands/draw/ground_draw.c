/* pathbake draw, on a ground. */
#include "cli/ground.h"
#include "cli/pictures.h"

typedef struct ground_draw {
    const pb_ground_picture *request;
    pb_ground ground;
    pb_drawing *drawing;
    pb_route_trace trace;
    pb_drawn drawn;
} ground_draw;

/* Adds the router's last answer, which began at `from`. */
static pb_status add_route(pb_cli *cli, ground_draw *job, const pb_point *from,
                           const pb_route *route) {
    job->drawn.queries++;
    job->drawn.paths += route->points > 0;
    job->drawn.last_outcome = route->outcome;
    const struct {
        pb_shape_kind kind;
        const pb_point *points;
        size_t count;
    } shapes[] = {{PB_SHAPE_CLOSED, job->trace.closed, job->trace.closed_count},
                  {PB_SHAPE_OPEN, job->trace.open, job->trace.open_count},
                  {PB_SHAPE_PATH, pb_router_path(job->ground.router, 0), route->points},
                  {PB_SHAPE_START, from, 1}};
    pb_status status = pb_cli_interrupted() ? PB_ERR_CANCELLED : PB_OK;
    for (size_t i = 0; status == PB_OK && i < sizeof shapes / sizeof *shapes; i++)
        status = pb_drawing_add(job->drawing, shapes[i].kind, shapes[i].points, shapes[i].count,
                                &cli->error);
    return status;
}

static pb_status draw_query(pb_cli *cli, ground_draw *job) {
    const pb_ground_picture *request = job->request;
    const pb_arguments *given = &cli->arguments;
    pb_ground_answer answer;
    pb_point place;
    pb_status status = pb_ground_route(cli, &job->ground, request->from, request->to,
                                       request->visited ? &job->trace : NULL, &answer);
    job->drawn.seconds += answer.seconds;
    if (status == PB_OK)
        status =
            pb_ground_place(cli, &job->ground, pb_option_next(given, request->from, NULL), &place);
    if (status == PB_OK)
        status = add_route(cli, job, &place, &answer.route);
    for (const pb_value *to = NULL;
         status == PB_OK && (to = pb_option_next(given, request->to, to));) {
        status = pb_ground_place(cli, &job->ground, to, &place);
        if (status == PB_OK)
            status = pb_drawing_add(job->drawing, PB_SHAPE_GOAL, &place, 1, &cli->error);
    }
    return status;
}

static pb_status draw_row(pb_cli *cli, ground_draw *job, const pb_route_query *query) {
    pb_router *router = job->ground.router;
    pb_route route;
    pb_status status = job->request->visited
                           ? pb_route_traced(router, query, &route, &job->trace, &cli->error)
                           : pb_route_one(router, query, &route, &cli->error);
    job->drawn.seconds += pb_ground_router_info(&job->ground).seconds;
    if (status == PB_OK)
        status = add_route(cli, job, &query->from, &route);
    return status == PB_OK ? pb_drawing_add(job->drawing, PB_SHAPE_GOAL, &query->to, 1, &cli->error)
                           : status;
}

static pb_status draw_file(pb_cli *cli, ground_draw *job) {
    pb_route_reader *reader;
    pb_status status =
        pb_route_reader_open(job->request->queries_path, job->ground.up, &reader, &cli->error);
    for (size_t count = 1; status == PB_OK && count > 0;) {
        pb_route_row row;
        status = pb_route_reader_read(reader, &row, 1, &count, &cli->error);
        if (status == PB_OK && count > 0)
            status = draw_row(cli, job, &row.query);
    }
    pb_route_reader_close(reader);
    return status;
}

static pb_status start_drawing(pb_cli *cli, ground_draw *job) {
    const pb_ground *ground = &job->ground;
    pb_picture_options options;
    pb_picture_options_default(&options, sizeof options);
    options.scale = pb_option_number(&cli->arguments, &pb_picture_scale_option, 0);
    pb_status status = pb_drawing_create(ground->low, ground->high, ground->up, &options,
                                         &job->drawing, &cli->error);
    if (status != PB_OK)
        return pb_cli_fail(&cli->error, status, "%s: %s", ground->path, cli->error.message);
    return ground->kind->draw(ground, job->drawing, &cli->error);
}

pb_status pb_ground_draw(pb_cli *cli, const pb_ground_picture *request) {
    ground_draw job = {.request = request, .trace = {.size = sizeof job.trace}};
    bool single = pb_option_given(&cli->arguments, request->from);
    if (!single && !request->queries_path && pb_option_given(&cli->arguments, &pb_radius_option))
        return pb_cli_refuse(&cli->error, "--radius needs --from and --to, or --queries");
    pb_status status = pb_ground_open(cli, &job.ground);
    if (status == PB_OK)
        status = start_drawing(cli, &job);
    if (status == PB_OK && (single || request->queries_path))
        status = pb_ground_start_router(cli, &job.ground, true);
    if (status == PB_OK && request->queries_path)
        status = draw_file(cli, &job);
    if (status == PB_OK && single)
        status = draw_query(cli, &job);
    for (const pb_value *output = NULL;
         status == PB_OK && (output = pb_option_next(&cli->arguments, request->output, output));)
        status = pb_cli_interrupted() ? PB_ERR_CANCELLED
                                      : pb_drawing_save(job.drawing, output->text, &cli->error);
    pb_router_info info = pb_ground_router_info(&job.ground);
    job.drawn.prepare_seconds = info.prepare_seconds;
    if (status == PB_OK)
        pb_cli_report_drawn(cli, &job.drawn, info.method, request->output);
    pb_drawing_destroy(job.drawing);
    pb_ground_close(&job.ground);
    return status;
}
