/* The pathbake command: finds the subcommand and runs it. */
#include <string.h>

#include "cli/help.h"
#include "cli/manual.h"

static const pb_command *const commands[] = {
#define COMMAND(name) &pb_##name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL};

static void print_overview(FILE *file) {
    fputs("Usage: pathbake COMMAND [ARGUMENTS] [OPTIONS]\n\n"
          "Exact shortest paths in bulk, on grids, hexes and graphs.\n\nCommands:\n",
          file);
    for (size_t i = 0; commands[i]; i++)
        fprintf(file, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`pathbake COMMAND --help` gives a command's options and an example.\n"
          "`pathbake help maps` explains the options for reading a map and moving on it.\n"
          "`pathbake --version` gives the release, `--manual` a man page, and\n"
          "`--completion bash|zsh|fish` a script for that shell.\n\n"
          "Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 out of memory or\n"
          "disk or another system failure, 130 interrupted.\n",
          file);
}

static int run_command(const char *name, char **words, size_t word_count) {
    char names[512] = "";
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return pb_command_run(commands[i], words, word_count);
        pb_cli_list_add(names, sizeof names, commands[i]->name);
    }
    pb_error error;
    if (name[0] == '-')
        pb_cli_set_error(&error, PB_ERR_ARGUMENT,
                         "unknown option '%.60s'; the valid ones are --help, --version, "
                         "--manual and --completion, and all others follow a command: %s",
                         name, names);
    else
        pb_cli_set_error(&error, PB_ERR_ARGUMENT, "unknown command '%.60s'; the valid ones are %s",
                         name, names);
    return pb_cli_finish(error.status, &error);
}

int main(int argc, char **argv) {
    pb_system_start();
    pb_signals_install();

    if (argc < 2) {
        print_overview(stderr);
        return pb_cli_finish(PB_ERR_ARGUMENT, &(pb_error){.message = "a command is missing"});
    }
    const char *first = argv[1];
    if (strcmp(first, "--version") == 0) {
        printf("pathbake %s\n", pb_version());
        return pb_cli_finish(PB_OK, NULL);
    }
    if (strcmp(first, "--manual") == 0) {
        pb_print_manual(commands);
        return pb_cli_finish(PB_OK, NULL);
    }
    if (strcmp(first, "--completion") == 0) {
        pb_error error;
        return pb_cli_finish(pb_print_completion(commands, argc > 2 ? argv[2] : "", &error),
                             &error);
    }
    if (strcmp(first, "--help") != 0 && strcmp(first, "-h") != 0 && strcmp(first, "help") != 0)
        return run_command(first, argv + 2, (size_t)argc - 2);
    if (argc > 2 && strcmp(argv[2], "maps") == 0) {
        puts("These say how a map is read, and how an agent moves on it. A table holds its own\n"
             "rules. An option that does not apply to the input or the command is refused.");
        pb_option_lists lists = pb_command_options(&(pb_command){.reads_map = true});
        pb_help_options("Map options", lists.movement);
        return pb_cli_finish(PB_OK, NULL);
    }
    if (argc > 2 && argv[2][0] != '-')
        return run_command(argv[2], (char *[]){"--help"}, 1);
    print_overview(stdout);
    return pb_cli_finish(PB_OK, NULL);
}
