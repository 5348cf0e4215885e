/* The frame around every command: common options, checks, the engine and the exit status. */
#include "cli/command.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "cli/flag_names.h"
#include "cli/help.h"
#include "cli/input.h"
#include "cli/memory_limit.h"
#include "engine/budget.h"

enum { EXIT_DONE, EXIT_CHECK_FAILED, EXIT_BAD_INPUT, EXIT_SYSTEM };
enum { MAX_PATH_BYTES = 4096 };

static const char *isa_choice(unsigned index) {
    return pb_isa_name((pb_isa)index);
}

static const pb_option threads_option = {
    .name = "--threads",
    .value_name = "N",
    .help = "threads to use (default: the cores this process may use)",
    .kind = PB_OPTION_COUNT,
    .least = 1,
    .most = PB_MAX_THREADS,
};
static const pb_option isa_option = {
    .name = "--isa",
    .value_name = "NAME",
    .help = "vector instructions",
    .kind = PB_OPTION_CHOICE,
    .choice = isa_choice,
};
static const pb_option memory_option = {
    .name = "--max-memory",
    .value_name = "SIZE",
    .help = "the most memory to use, such as 512M or 8G; fewer workers run at once if need be",
    .kind = PB_OPTION_SIZE,
};
static const pb_option json_option = {.name = "--json", .help = "print one JSON object on stdout"};
static const pb_option help_option = {
    .name = "--help", .short_name = "-h", .help = "show this help"};

static const pb_option *const common_options[] = {&threads_option, &isa_option,  &memory_option,
                                                  &json_option,    &help_option, NULL};

/* Adds to `list` and to `all` the options whose names are still free. */
static void add_options(const pb_option **all, const pb_option **list,
                        const pb_option *const *options) {
    while (*list)
        list++;
    for (size_t i = 0; i < PB_MAX_OWN_OPTIONS && options[i]; i++) {
        size_t at = 0;
        while (all[at] && strcmp(all[at]->name, options[i]->name) != 0)
            at++;
        if (!all[at] && at < PB_MAX_OPTIONS) {
            all[at] = options[i];
            *list++ = options[i];
        }
    }
}

pb_option_lists pb_command_options(const pb_command *command) {
    pb_option_lists lists = {0};
    add_options(lists.all, lists.own, command->options);
    if (command->reads_map) {
        add_options(lists.all, lists.movement, pb_movement_options);
        add_options(lists.all, lists.movement, pb_mesh_options);
    }
    add_options(lists.all, lists.common, common_options);
    return lists;
}

static bool asks_for_help(char **words, size_t word_count) {
    for (size_t i = 0; i < word_count && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], help_option.name) == 0 ||
            strcmp(words[i], help_option.short_name) == 0)
            return true;
    return false;
}

static const char *program_of(const pb_command *command) {
    return command->program ? command->program : "pathbake";
}

static void print_help(const pb_command *command, const pb_option_lists *lists) {
    printf("Usage: %s %s %s [OPTIONS]\n\n%s.\n", program_of(command), command->name, command->usage,
           command->summary);
    if (command->details)
        pb_help_paragraph(command->details);
    pb_help_options("Options", lists->own);
    pb_help_names("Map options, which `pathbake help maps` explains", lists->movement);
    pb_help_options("Common options", lists->common);
    printf("\nExample:\n  %s %s\n", program_of(command), command->example);
}

static pb_status check_usage(pb_cli *cli, const pb_command *command) {
    const pb_arguments *arguments = &cli->arguments;
    if (arguments->operand_count > command->most_operands)
        return pb_cli_refuse(&cli->error, "unexpected argument '%s'; usage: %s %s %s",
                             arguments->operands[command->most_operands], program_of(command),
                             command->name, command->usage);
    const char *missing = arguments->operand_count < command->least_operands ? "an argument" : NULL;
    for (size_t i = 0; !missing && i < PB_MAX_OWN_OPTIONS && command->options[i]; i++) {
        const pb_option *option = command->options[i];
        if (option->required && !pb_option_given(arguments, option))
            missing = option->short_name ? option->short_name : option->name;
    }
    if (missing)
        return pb_cli_refuse(&cli->error, "%s is missing; usage: %s %s %s", missing,
                             program_of(command), command->name, command->usage);
    return PB_OK;
}

static bool is_one_file(const pb_file_identity *a, const pb_file_identity *b) {
    return a->device == b->device && a->number == b->number;
}

pb_status pb_cli_protect_input(pb_cli *cli, const char *path) {
    pb_file_identity input, output;
    if (!cli->writes_files || !pb_system_identify(path, &input) || !input.regular)
        return PB_OK;
    for (size_t i = 0; i < cli->arguments.value_count; i++) {
        const pb_value *value = &cli->arguments.values[i];
        if (value->option->kind == PB_OPTION_OUTPUT && pb_system_identify(value->text, &output) &&
            is_one_file(&output, &input))
            return pb_cli_refuse(&cli->error, "%s: the output would overwrite the input %s",
                                 value->text, path);
    }
    return PB_OK;
}

/* Looks up the folder that a path's last name is in, and returns that name; NULL if it can't. */
static const char *find_folder(const char *path, pb_file_identity *folder) {
    const char *name = pb_system_last_name(path);
    char text[MAX_PATH_BYTES];
    int length = snprintf(text, sizeof text, "%.*s.", (int)(name - path), path);
    return (size_t)length < sizeof text && pb_system_identify(text, folder) ? name : NULL;
}

/* The outputs need not exist yet. A device such as /dev/null can take any number. */
static bool outputs_collide(const char *first, const char *second) {
    pb_file_identity one, other;
    if (pb_system_identify(first, &one) && pb_system_identify(second, &other))
        return one.regular && is_one_file(&one, &other);
    const char *name = find_folder(first, &one), *other_name = find_folder(second, &other);
    return name && other_name && is_one_file(&one, &other) && pb_system_same_name(name, other_name);
}

static pb_status keep_outputs_apart(pb_cli *cli) {
    const pb_value *values = cli->arguments.values;
    for (size_t i = 0; i < cli->arguments.value_count; i++)
        for (size_t j = 0; j < i && values[i].option->kind == PB_OPTION_OUTPUT; j++)
            if (values[j].option->kind == PB_OPTION_OUTPUT &&
                outputs_collide(values[j].text, values[i].text))
                return pb_cli_refuse(&cli->error, "%s: two outputs would go to this one file",
                                     values[i].text);
    return PB_OK;
}

static pb_status protect_inputs(pb_cli *cli) {
    const pb_arguments *arguments = &cli->arguments;
    for (size_t i = 0; i < arguments->value_count; i++)
        cli->writes_files |= arguments->values[i].option->kind == PB_OPTION_OUTPUT;
    pb_status status = keep_outputs_apart(cli);
    for (size_t i = 0; status == PB_OK && i < arguments->operand_count; i++)
        status = pb_cli_protect_input(cli, arguments->operands[i]);
    for (size_t i = 0; status == PB_OK && i < arguments->value_count; i++)
        if (arguments->values[i].option->kind == PB_OPTION_INPUT)
            status = pb_cli_protect_input(cli, arguments->values[i].text);
    return status;
}

void pb_cli_guard_outputs(pb_cli *cli) {
    pb_engine_set_budget(cli->engine, pb_memory_limit_budget(cli->processes));
    if (cli->writes_files)
        pb_signals_cancel_engine(cli->engine);
}

pb_status pb_cli_set_threads(pb_cli *cli, unsigned threads) {
    cli->engine_options.threads = threads;
    pb_engine *engine;
    pb_status status = pb_engine_create(&cli->engine_options, &engine, &cli->error);
    if (status != PB_OK)
        return status;
    pb_engine *old = cli->engine;
    cli->engine = engine;
    pb_cli_guard_outputs(cli);
    pb_engine_destroy(old);
    return PB_OK;
}

static pb_status start_engine(pb_cli *cli) {
    pb_engine_options *options = &cli->engine_options;
    pb_engine_options_default(options, sizeof *options);
    options->isa = (pb_isa)pb_option_count(&cli->arguments, &isa_option, PB_ISA_AUTO);
    options->max_memory = (size_t)pb_option_count(&cli->arguments, &memory_option, 0);
    options->progress = pb_bar_start();
    options->threads = (unsigned)pb_option_count(&cli->arguments, &threads_option, 0);
    pb_memory_limit_start(options->max_memory);
    pb_status status = pb_engine_create(options, &cli->engine, &cli->error);
    if (status == PB_OK)
        pb_engine_set_budget(cli->engine, pb_memory_limit_budget(cli->processes));
    return status;
}

int pb_cli_finish(pb_status status, const pb_error *error) {
    pb_bar_clear();
    if (status == PB_ERR_CANCELLED || (status != PB_OK && pb_cli_interrupted()))
        pb_cli_exit_interrupted();
    if (status != PB_OK) {
        pb_cli_note("%s", error->message[0] ? error->message : pb_status_name(status));
        return status == PB_ERR_MEMORY || status == PB_ERR_SYSTEM ? EXIT_SYSTEM : EXIT_BAD_INPUT;
    }
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_DONE;
    if (errno != EPIPE) /* `| head` needs no message */
        pb_cli_note("cannot write to stdout: %s", strerror(errno ? errno : EIO));
    return EXIT_SYSTEM;
}

int pb_command_run(const pb_command *command, char **words, size_t word_count) {
    pb_option_lists lists = pb_command_options(command);
    if (asks_for_help(words, word_count)) {
        print_help(command, &lists);
        return pb_cli_finish(PB_OK, NULL);
    }

    pb_cli cli = {.processes = 1};
    pb_status status = pb_arguments_parse(words, word_count, lists.all, &cli.arguments, &cli.error);
    pb_cli_set_flag_names(lists.all, &cli.arguments);
    cli.json = pb_option_given(&cli.arguments, &json_option);
    if (status == PB_OK)
        status = check_usage(&cli, command);
    if (status == PB_OK)
        status = pb_arguments_check(&cli.arguments, lists.all, &cli.error);
    if (status == PB_OK)
        status = protect_inputs(&cli);
    if (status == PB_OK)
        status = start_engine(&cli);
    if (status == PB_OK && !command->reads_map)
        pb_cli_guard_outputs(&cli);
    if (status == PB_OK)
        status = command->run(&cli);
    if (status == PB_ERR_MEMORY)
        pb_memory_limit_explain(&cli.error);
    if (command->conclude)
        status = command->conclude(status, &cli.error);
    int exit_status = pb_cli_finish(status, &cli.error);

    pb_signals_cancel_engine(NULL);
    pb_engine_destroy(cli.engine);
    pb_cli_set_flag_names(NULL, NULL);
    pb_arguments_free(&cli.arguments);
    return exit_status == EXIT_DONE && cli.check_failed ? EXIT_CHECK_FAILED : exit_status;
}

pb_status pb_cli_blame(pb_cli *cli, pb_status status, const char *culprit) {
    return status == PB_OK
               ? PB_OK
               : pb_cli_fail(&cli->error, status, "%s: %s", culprit, cli->error.message);
}

bool pb_cli_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

void pb_cli_json_work(const pb_cli *cli, pb_json *json, double seconds, double prepare_seconds) {
    pb_json_number(json, "seconds", seconds);
    pb_json_number(json, "prepare_seconds", prepare_seconds);
    pb_json_count(json, "threads", pb_engine_threads(cli->engine));
    pb_json_text(json, "isa", pb_isa_name(pb_engine_isa(cli->engine)));
    if (cli->add_json)
        cli->add_json(json);
}

pb_phrase pb_cli_engine_phrase(const pb_cli *cli) {
    pb_phrase phrase = pb_cli_amount(pb_engine_threads(cli->engine), "thread");
    pb_cli_list_add(phrase.text, sizeof phrase.text, pb_isa_name(pb_engine_isa(cli->engine)));
    return phrase;
}
