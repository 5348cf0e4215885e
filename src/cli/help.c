/* Lays out help on stdout. */
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/messages.h"

enum { PAGE_COLUMNS = 80, HELP_COLUMN = 24 };

/* The cursor is at column `indent` already. */
static void print_wrapped(const char *text, int indent) {
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_COLUMNS)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

void pb_help_paragraph(const char *text) {
    putchar('\n');
    print_wrapped(text, 0);
}

static void print_option(const pb_option *option) {
    int column = printf("  ");
    if (option->short_name)
        column += printf("%s, ", option->short_name);
    column += printf("%s", option->name);
    if (option->value_name)
        column += printf(" %s", option->value_name);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");

    char choices[512] = "", text[1024];
    if (option->choice)
        pb_option_list_choices(option, choices, sizeof choices);
    snprintf(text, sizeof text, "%s%s%s", option->help, option->choice ? ": " : "", choices);
    print_wrapped(text, HELP_COLUMN);
}

void pb_help_names(const char *title, const pb_option *const *options) {
    char names[2048] = "";
    for (; *options; options++)
        pb_cli_list_add(names, sizeof names, (*options)->name);
    if (!*names)
        return;
    printf("\n%s:\n  ", title);
    print_wrapped(names, 2);
}

void pb_help_options(const char *title, const pb_option *const *options) {
    if (*options)
        printf("\n%s:\n", title);
    for (; *options; options++)
        print_option(*options);
}
