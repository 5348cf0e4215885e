/* Prints the man page. */
#include "cli/manual.h"

#include <string.h>

static void print_roff(const char *text) {
    static const char special[] = "\\-'`^~\"";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq"};
    if (*text == '.')
        fputs("\\&", stdout);
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text == '\n' ? ' ' : *text);
    }
}

/* `before` and `after` are roff. A NULL text prints nothing at all. */
static void print_between(const char *before, const char *text, const char *after) {
    if (!text)
        return;
    fputs(before, stdout);
    print_roff(text);
    fputs(after, stdout);
}

static void print_options(const pb_option *const *options) {
    for (; *options; options++) {
        const pb_option *option = *options;
        puts(".TP");
        print_between("\\fB", option->short_name, "\\fR, ");
        print_between("\\fB", option->name, "\\fR");
        print_between(" \\fI", option->value_name, "\\fR");
        print_between("\n", option->help, "");
        for (unsigned i = 0; option->choice && option->choice(i); i++)
            print_between(i ? ", " : ": ", option->choice(i), "");
        putchar('\n');
    }
}

static void print_command(const pb_command *command) {
    print_between(".SS \"pathbake ", command->name, " ");
    print_between("", command->usage, "\"\n");
    print_between("", command->summary, ".\n");
    print_between("", command->details, "\n");
    if (command->reads_map)
        puts(".PP\nThe movement options below apply.");
    pb_option_lists lists = pb_command_options(command);
    print_options(lists.own);
    print_between(".PP\nExample:\n.B pathbake ", command->example, "\n");
}

void pb_print_manual(const pb_command *const *commands) {
    printf(".\\\" -*- coding: UTF-8 -*-\n"
           ".TH PATHBAKE 1 \"\" \"pathbake %s\" \"User Commands\"\n"
           ".nh\n.ad l\n"
           ".SH NAME\n"
           "pathbake \\- exact shortest paths in bulk, on grids, hexes and graphs\n"
           ".SH SYNOPSIS\n"
           ".B pathbake\n.I COMMAND\n.RI [ ARGUMENTS ]\n.RI [ OPTIONS ]\n.br\n"
           ".B pathbake\n.BR \\-\\-help \" | \" \\-\\-version \" | \" \\-\\-manual \" | \" "
           "\\-\\-completion\n.I SHELL\n"
           ".SH DESCRIPTION\n"
           "pathbake bakes the paths between all places of a map into one table, for a game to\n"
           "read. It also solves batches of queries, and makes floods and distance matrices.\n"
           "Messages go to stderr, and an output file is replaced only once the new one is whole.\n"
           ".SH COMMANDS\n",
           pb_version());
    for (; *commands; commands++)
        print_command(*commands);

    pb_option_lists shared = pb_command_options(&(pb_command){.reads_map = true});
    puts(".SH MOVEMENT OPTIONS\nThese apply to a map. A table holds its own rules.");
    print_options(shared.movement);
    puts(".SH COMMON OPTIONS");
    print_options(shared.common);
    puts(".SH EXIT STATUS\n"
         ".TP\n.B 0\nDone. An unreachable goal is a result, not a failure.\n"
         ".TP\n.B 1\nA check failed.\n"
         ".TP\n.B 2\nBad usage or input.\n"
         ".TP\n.B 3\nOut of memory or disk, or another failure of the system.\n"
         ".TP\n.B 130\nInterrupted.\n"
         ".SH SEE ALSO\n"
         "The full manual is in\n.I share/doc/pathbake\nunder the prefix of the installation.");
}
