/* pathbake simulate: runs agents towards a goal, and records their trajectories. */
#include <string.h>

#include "cli/commands/simulate/kinds.h"
#include "draw/recording.h"

enum { DEFAULT_TICKS = 500 };

static const pb_option to_option = {
    .name = "--to",
    .value_name = "PLACE",
    .help = "the goal: x,y, or a node's number",
    .kind = PB_OPTION_TEXT,
    .required = true,
};
static const pb_option agents_option = {
    .name = "--agents",
    .value_name = "N",
    .help = "how many agents (100)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = PB_MAX_AGENTS,
};
static const pb_option ticks_option = {
    .name = "--ticks",
    .value_name = "N",
    .help = "how many ticks to run after tick 0, which is the start (500)",
    .kind = PB_OPTION_COUNT,
};
static const pb_option seed_option = {
    .name = "--seed",
    .value_name = "N",
    .help = "chooses the starts, and all else that is random (1)",
    .kind = PB_OPTION_COUNT,
};
static const pb_option every_option = {
    .name = "--every",
    .value_name = "N",
    .help = "record only every Nth tick, and the last (1)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .needs = "--output",
};
static const pb_option output_option = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "FILE",
    .help = "trajectories as .csv, or an animation as .html; give it twice for both",
    .kind = PB_OPTION_OUTPUT,
    .repeatable = true,
};

static const struct {
    const char *name;
    pb_cli_simulate_fn *start;
} kinds[] = {
#define KIND(name) {#name, pb_cli_simulate_##name},
#define OPTION(name, kinds)
#include "cli/commands/simulate/kinds.def"
#undef KIND
#undef OPTION
};

static const struct {
    const pb_option *option;
    const char *kinds;
} kind_options[] = {
#define KIND(name)
#define OPTION(name, kinds) {&pb_simulate_##name##_option, kinds},
#include "cli/commands/simulate/kinds.def"
#undef KIND
#undef OPTION
};

enum { MOST_OUTPUTS = 2 };

typedef struct simulate_job {
    pb_cli_simulate_fn *start;
    pb_input input;
    pb_simulation *simulation;
    pb_recording *recordings[MOST_OUTPUTS];
    size_t recording_count;
    pb_simulation_state state;
    double seconds, prepare_seconds;
} simulate_job;

static pb_status choose_kind(pb_cli *cli, simulate_job *job) {
    const char *name = cli->arguments.operands[0];
    char valid[128] = "";
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        pb_cli_list_add(valid, sizeof valid, kinds[i].name);
        if (strcmp(name, kinds[i].name) == 0)
            job->start = kinds[i].start;
    }
    if (!job->start)
        return pb_cli_refuse(&cli->error, "unknown kind '%s'; the valid ones are %s", name, valid);
    for (size_t i = 0; i < sizeof kind_options / sizeof *kind_options; i++)
        if (pb_option_given(&cli->arguments, kind_options[i].option) &&
            !strstr(kind_options[i].kinds, name))
            return pb_cli_refuse(&cli->error, "%s is for %s, not %s", kind_options[i].option->name,
                                 kind_options[i].kinds, name);
    if (pb_option_uses(&cli->arguments, &output_option) > MOST_OUTPUTS)
        return pb_cli_refuse(&cli->error, "-o may be given twice at most");
    return PB_OK;
}

static pb_status start(pb_cli *cli, simulate_job *job) {
    const pb_arguments *arguments = &cli->arguments;
    const pb_value *to = pb_option_next(arguments, &to_option, NULL);
    pb_simulation_options options;
    pb_simulation_options_default(&options, sizeof options);
    options.agents = (uint32_t)pb_option_count(arguments, &agents_option, options.agents);
    options.seed = pb_option_count(arguments, &seed_option, options.seed);
    pb_status status = pb_cli_read_place(cli, &job->input.layout, to, &options.goal, NULL);
    if (status != PB_OK)
        return status;
    if (!pb_map_is_open(job->input.map, options.goal))
        return pb_cli_refuse(&cli->error, "--to: the goal %s is %s", to->text,
                             options.goal == PB_NO_SITE ? "outside the map" : "blocked");
    double began = pb_cli_now();
    status = job->start(cli, &job->input, &options, &job->simulation);
    job->prepare_seconds = pb_cli_now() - began;

    const char *title = pb_system_last_name(job->input.path);
    for (const pb_value *output = NULL;
         status == PB_OK && (output = pb_option_next(arguments, &output_option, output));)
        status = pb_recording_open(output->text, job->simulation, title,
                                   &job->recordings[job->recording_count++], &cli->error);
    return status;
}

static pb_status record(pb_cli *cli, const simulate_job *job) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < job->recording_count; i++)
        status = pb_recording_add(job->recordings[i], &cli->error);
    return status;
}

static pb_status play(pb_cli *cli, simulate_job *job) {
    uint64_t ticks = pb_option_count(&cli->arguments, &ticks_option, DEFAULT_TICKS);
    uint64_t every = pb_option_count(&cli->arguments, &every_option, 1);
    pb_status status = record(cli, job);
    for (uint64_t done = 0; status == PB_OK && done < ticks; done++) {
        pb_bar_span("simulating", (double)done / (double)ticks, (double)(done + 1) / (double)ticks);
        double began = pb_cli_now();
        status = pb_cli_interrupted()
                     ? PB_ERR_CANCELLED
                     : pb_simulation_tick(cli->engine, job->simulation, &cli->error);
        job->seconds += pb_cli_now() - began;
        if (status == PB_OK && ((done + 1) % every == 0 || done + 1 == ticks))
            status = record(cli, job);
    }
    pb_simulation_read_state(job->simulation, &job->state);
    return status;
}

static void print_json(const pb_cli *cli, const simulate_job *job) {
    const pb_layout *layout = &job->input.layout;
    pb_json json = pb_json_begin(stdout);
    pb_json_text(&json, "kind", cli->arguments.operands[0]);
    pb_json_count(&json, "agents", job->state.agents);
    pb_json_count(&json, "ticks", job->state.ticks);
    pb_json_count(&json, "arrived", job->state.arrived);
    pb_cli_json_place(&json, "goal", layout, pb_site_place(layout, job->state.goal));
    pb_cli_json_work(cli, &json, job->seconds, job->prepare_seconds);
    pb_json_end(&json);
}

static void print_text(const pb_cli *cli, const simulate_job *job) {
    printf("%s of %s arrived in %s (%s; %s)\n", pb_cli_count(job->state.arrived).text,
           pb_cli_amount(job->state.agents, "agent").text,
           pb_cli_amount(job->state.ticks, "tick").text, pb_cli_duration(job->seconds).text,
           pb_cli_engine_phrase(cli).text);
    for (const pb_value *output = NULL;
         (output = pb_option_next(&cli->arguments, &output_option, output));)
        printf("wrote %s\n", output->text);
}

static pb_status run_simulate(pb_cli *cli) {
    simulate_job job = {.state = {.size = sizeof job.state}};
    pb_status status = choose_kind(cli, &job);
    if (status == PB_OK)
        status = pb_input_open_map(cli, cli->arguments.operands[1], &job.input);
    if (status == PB_OK)
        status = start(cli, &job);
    if (status == PB_OK)
        status = play(cli, &job);
    for (size_t i = 0; i < job.recording_count; i++) {
        if (status == PB_OK)
            status = pb_recording_commit(job.recordings[i], &cli->error);
        else
            pb_recording_discard(job.recordings[i]);
    }
    if (status == PB_OK) {
        pb_bar_clear();
        (cli->json ? print_json : print_text)(cli, &job);
    }
    pb_simulation_destroy(job.simulation);
    pb_input_close(&job.input);
    return status;
}

const pb_command pb_simulate_command = {
    .name = "simulate",
    .usage = "KIND MAP|TABLE --to PLACE [--agents N] [--ticks N] [--seed N] [-o FILE]",
    .summary = "Run agents towards a goal, and write their trajectories or an animation",
    .details = "Agents start at random places that can reach the goal. KIND is one of:"
#define KIND(name) " " #name
#define OPTION(name, kinds)
#include "cli/commands/simulate/kinds.def"
#undef KIND
#undef OPTION
    ,
    .example = "simulate chase maps/town.map --to 0,0 --agents 200 --ticks 400 -o chase.html",
    .least_operands = 2,
    .most_operands = 2,
    .options =
        {
            &to_option,
            &agents_option,
            &ticks_option,
            &seed_option,
            &every_option,
            &output_option,
#define KIND(name)
#define OPTION(name, kinds) &pb_simulate_##name##_option,
#include "cli/commands/simulate/kinds.def"
        },
    .reads_map = true,
    .run = run_simulate,
};
