/* What a command is, and what the frame gives it.
 *
 * To add one, define `const pb_command pb_NAME_command` in NAME_command.c and add a line to
 * commands.def. The frame parses and checks the options, prints the help, makes the engine, shows
 * progress, handles signals, and turns the status that `run` returns into a message and an exit. */
#ifndef PB_CLI_COMMAND_H
#define PB_CLI_COMMAND_H

#include <pathbake/engine.h>

#include "cli/messages.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "text/writer.h"

typedef struct pb_cli {
    pb_arguments arguments;
    pb_engine_options engine_options;
    pb_engine *engine;
    unsigned processes; /* that share this machine, and the memory that their job allows */
    bool json;          /* print one JSON object on stdout, and nothing else */
    bool writes_files;  /* an output option was given */
    bool check_failed;  /* set it and return PB_OK to exit with 1 */
    pb_error error;     /* filled by whatever makes `run` fail */
    void (*add_json)(pb_json *json); /* or NULL: more fields, after those of pb_cli_json_work */
} pb_cli;

enum { PB_MAX_OWN_OPTIONS = 64, PB_MAX_OPTIONS = 2 * PB_MAX_OWN_OPTIONS };

typedef struct pb_command {
    const char *name;
    const char *usage;   /* what follows the name: "MAP -o TABLE.pbt" */
    const char *summary; /* one line, for the list of commands */
    const char *details; /* a paragraph for its own help, or NULL */
    const char *example; /* what follows "pathbake " */
    size_t least_operands, most_operands;
    /* One with the name of a common option, such as --threads, takes its place. */
    const pb_option *options[PB_MAX_OWN_OPTIONS];
    bool reads_map; /* it takes the movement options of input.h too */
    pb_status (*run)(pb_cli *cli);
    const char *program; /* NULL for pathbake */
    /* Or NULL: sees the outcome, even if `run` was not reached, and returns the one to report. */
    pb_status (*conclude)(pb_status status, const pb_error *error);
} pb_command;

#define COMMAND(name) extern const pb_command pb_##name##_command;
#include "cli/commands.def"
#undef COMMAND

/* A command's options, each list ending with NULL. */
typedef struct pb_option_lists {
    const pb_option *all[PB_MAX_OPTIONS + 1];
    const pb_option *own[PB_MAX_OWN_OPTIONS + 1];
    const pb_option *movement[PB_MAX_OWN_OPTIONS + 1];
    const pb_option *common[PB_MAX_OWN_OPTIONS + 1];
} pb_option_lists;

pb_option_lists pb_command_options(const pb_command *command);

/* Runs a command on the words that follow its name, and returns the exit status. */
int pb_command_run(const pb_command *command, char **words, size_t word_count);

/* Prints the failure, if any, flushes stdout and returns the exit status. */
int pb_cli_finish(pb_status status, const pb_error *error);

/* Until this call an interrupt exits at once; after it, it cancels the engine so that the command
 * can discard its output. The frame makes the call once the first map is read, or at the start.
 * It also takes what the input holds out of the engine's memory budget. */
void pb_cli_guard_outputs(pb_cli *cli);

/* Replaces cli->engine with one of this many threads; 0 is the default. */
pb_status pb_cli_set_threads(pb_cli *cli, unsigned threads);

/* Refuses an output that is the same file as an input. The frame does this for operands and
 * options; call it for files found in other ways. */
pb_status pb_cli_protect_input(pb_cli *cli, const char *path);

/* Returns the status. If that is a failure, its message now starts with "CULPRIT: ". */
pb_status pb_cli_blame(pb_cli *cli, pb_status status, const char *culprit);

/* `extension` includes its dot. Letter case does not matter. */
bool pb_cli_has_extension(const char *path, const char *extension);

/* Adds `seconds`, `prepare_seconds`, `threads` and `isa`, as every command that computes does. */
void pb_cli_json_work(const pb_cli *cli, pb_json *json, double seconds, double prepare_seconds);

/* "2 threads, avx2" */
pb_phrase pb_cli_engine_phrase(const pb_cli *cli);

#endif
