/* Prints completion scripts for bash, zsh and fish. */
#include <string.h>

#include "cli/manual.h"

static bool takes_file(const pb_option *option) {
    return option->kind == PB_OPTION_INPUT || option->kind == PB_OPTION_OUTPUT;
}

static void print_choices(const pb_option *option) {
    for (unsigned i = 0; option->choice(i); i++)
        printf("%s%s", i ? " " : "", option->choice(i));
}

/* For use inside single quotes. Each of the `special` characters gets a backslash. */
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void print_bash_command(const pb_command *command) {
    pb_option_lists lists = pb_command_options(command);
    printf("    %s)\n        options='", command->name);
    for (const pb_option *const *option = lists.all; *option; option++)
        printf(" %s", (*option)->name);
    puts("'\n        case $previous in");
    for (size_t i = 0; lists.all[i]; i++) {
        const pb_option *option = lists.all[i];
        if (option->kind == PB_OPTION_FLAG || takes_file(option) || option->implied)
            continue;
        printf("        %s) files= words='", option->name);
        if (option->choice)
            print_choices(option);
        puts("' ;;");
    }
    puts("        esac ;;");
}

static void print_bash(const pb_command *const *commands) {
    puts("_pathbake() {\n"
         "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
         "    local options= words= files=yes\n"
         "    # bash splits --name=value into three words.\n"
         "    [[ $current == = ]] && current=\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; commands[i]; i++)
        print_bash_command(commands[i]);
    printf("    --completion) files= words='bash zsh fish' ;;\n"
           "    esac\n"
           "    if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then\n"
           "        options='--help --version --manual --completion' files= words='");
    for (size_t i = 0; commands[i]; i++)
        printf(" %s", commands[i]->name);
    puts("'\n"
         "    fi\n"
         "    [[ $current == -* ]] && files= words=$options\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n"
         "    [[ -z $files ]] || compopt -o default 2>/dev/null\n"
         "    return 0\n"
         "}\n"
         "complete -F _pathbake pathbake");
}

static void print_zsh_option(const pb_option *option, const char *name) {
    static const char special[] = "\\[]:";
    bool has_value = option->kind != PB_OPTION_FLAG;
    printf("        '%s%s%s[", option->repeatable ? "*" : "", name,
           has_value && name[1] == '-' ? "=" : "");
    print_escaped(option->help, special);
    putchar(']');
    if (has_value) {
        fputs(option->implied ? "::" : ":", stdout);
        print_escaped(option->value_name ? option->value_name : "value", special);
        fputs(option->choice ? ":(" : takes_file(option) ? ":_files" : ": ", stdout);
    }
    if (option->choice) {
        print_choices(option);
        putchar(')');
    }
    puts("' \\");
}

static void print_zsh(const pb_command *const *commands) {
    puts("#compdef pathbake\nif ((CURRENT == 2)); then\n    local -a subcommands=(");
    for (size_t i = 0; commands[i]; i++) {
        printf("        '%s:", commands[i]->name);
        print_escaped(commands[i]->summary, "");
        puts("'");
    }
    puts("    )\n    _describe command subcommands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (; *commands; commands++) {
        pb_option_lists lists = pb_command_options(*commands);
        printf("%s)\n    _arguments \\\n", (*commands)->name);
        for (const pb_option *const *option = lists.all; *option; option++) {
            print_zsh_option(*option, (*option)->name);
            if ((*option)->short_name)
                print_zsh_option(*option, (*option)->short_name);
        }
        puts("        '*:file:_files' ;;");
    }
    puts("esac");
}

static void print_fish_option(const char *command, const pb_option *option) {
    printf("complete -c pathbake -n '__fish_seen_subcommand_from %s' -l %s", command,
           option->name + 2);
    if (option->short_name)
        printf(" -s %s", option->short_name + 1);
    if (option->kind != PB_OPTION_FLAG && !option->implied)
        fputs(takes_file(option) ? " -r" : " -x", stdout);
    if (option->choice) {
        fputs(" -a '", stdout);
        print_choices(option);
        putchar('\'');
    }
    fputs(" -d '", stdout);
    print_escaped(option->help, "\\");
    puts("'");
}

static void print_fish(const pb_command *const *commands) {
    for (; *commands; commands++) {
        printf("complete -c pathbake -n __fish_use_subcommand -f -a %s -d '", (*commands)->name);
        print_escaped((*commands)->summary, "\\");
        puts("'");
        pb_option_lists lists = pb_command_options(*commands);
        for (const pb_option *const *option = lists.all; *option; option++)
            print_fish_option((*commands)->name, *option);
    }
}

pb_status pb_print_completion(const pb_command *const *commands, const char *shell,
                              pb_error *error) {
    if (strcmp(shell, "bash") == 0)
        print_bash(commands);
    else if (strcmp(shell, "zsh") == 0)
        print_zsh(commands);
    else if (strcmp(shell, "fish") == 0)
        print_fish(commands);
    else
        return pb_cli_refuse(
            error, "--completion: unknown shell '%.60s'; the valid ones are bash, zsh, fish",
            shell);
    return PB_OK;
}
