/* Parses a command line against a table of options. */
#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/messages.h"

static const char digits[] = "0123456789";

void pb_option_list_choices(const pb_option *option, char *text, size_t size) {
    text[0] = '\0';
    for (unsigned i = 0; option->choice(i); i++)
        pb_cli_list_add(text, size, option->choice(i));
}

static pb_status convert_choice(pb_value *value, pb_error *error) {
    const pb_option *option = value->option;
    for (unsigned i = 0; option->choice(i); i++) {
        if (strcmp(option->choice(i), value->text) == 0) {
            value->count = i;
            return PB_OK;
        }
    }
    char names[512];
    pb_option_list_choices(option, names, sizeof names);
    return pb_cli_refuse(error, "%s: unknown value '%s'; the valid ones are %s", option->name,
                         value->text, names);
}

static bool in_range(const pb_option *option, double number) {
    return number >= option->least && (option->most == 0 || number <= option->most);
}

static pb_status refuse_number(const pb_value *value, const char *kind, pb_error *error) {
    const pb_option *option = value->option;
    if (option->least == -DBL_MAX)
        return pb_cli_refuse(error, "%s: '%s' is not a %s", option->name, value->text, kind);
    if (option->most == 0)
        return pb_cli_refuse(error, "%s: '%s' is not a %s of at least %.15g", option->name,
                             value->text, kind, option->least);
    return pb_cli_refuse(error, "%s: '%s' is not a %s from %.15g to %.15g", option->name,
                         value->text, kind, option->least, option->most);
}

static pb_status convert_count(pb_value *value, pb_error *error) {
    size_t length = strspn(value->text, digits);
    errno = 0;
    value->count = strtoull(value->text, NULL, 10);
    if (errno == ERANGE && !value->text[length])
        return pb_cli_refuse(error, "%s: '%s' is too large", value->option->name, value->text);
    if (length == 0 || value->text[length] || !in_range(value->option, (double)value->count))
        return refuse_number(value, "whole number", error);
    return PB_OK;
}

/* Returns the text after a finite decimal, or NULL. strtod alone also takes spaces and hex. */
static const char *read_decimal(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    bool plain = end > text && (size_t)(end - text) <= strspn(text, "0123456789+-.eE");
    return plain && isfinite(*number) ? end : NULL;
}

static bool is_number(const char *text) {
    double number;
    const char *rest = read_decimal(text, &number);
    return rest && !*rest;
}

static pb_status convert_number(pb_value *value, pb_error *error) {
    const char *rest = read_decimal(value->text, &value->number);
    if (!rest || *rest || !in_range(value->option, value->number))
        return refuse_number(value, "number", error);
    return PB_OK;
}

/* The bytes in a unit such as "M", "MB" or "MiB"; 0 for anything else. */
static double unit_bytes(const char *unit) {
    if (!*unit || strcasecmp(unit, "B") == 0)
        return 1;
    static const char prefixes[] = "KMGT";
    const char *prefix = strchr(prefixes, toupper((unsigned char)*unit));
    bool ends = !unit[1] || strcasecmp(unit + 1, "B") == 0 || strcasecmp(unit + 1, "iB") == 0;
    return prefix && ends ? ldexp(1024, 10 * (int)(prefix - prefixes)) : 0;
}

static pb_status convert_size(pb_value *value, pb_error *error) {
    double number;
    const char *unit = read_decimal(value->text, &number);
    double bytes = unit ? number * unit_bytes(unit) : 0;
    if (bytes < 1 || bytes >= (double)SIZE_MAX)
        return pb_cli_refuse(error, "%s: '%s' is not a size, such as 512M or 8G",
                             value->option->name, value->text);
    value->count = (uint64_t)bytes;
    return PB_OK;
}

pb_status pb_option_convert(const pb_option *option, const char *text, pb_value *value,
                            pb_error *error) {
    *value = (pb_value){.option = option, .text = text};
    switch (option->kind) {
    case PB_OPTION_FLAG:
        return text ? pb_cli_refuse(error, "%s takes no value", option->name) : PB_OK;
    case PB_OPTION_COUNT:
        return convert_count(value, error);
    case PB_OPTION_NUMBER:
        return convert_number(value, error);
    case PB_OPTION_SIZE:
        return convert_size(value, error);
    case PB_OPTION_CHOICE:
        return convert_choice(value, error);
    default:
        return *text ? PB_OK : pb_cli_refuse(error, "%s: the value is empty", option->name);
    }
}

static bool is_named(const char *name, const char *word, size_t length) {
    return name && strlen(name) == length && memcmp(name, word, length) == 0;
}

static const pb_option *find_option(const pb_option *const *options, const char *word,
                                    size_t length) {
    for (; *options; options++)
        if (is_named((*options)->name, word, length) ||
            is_named((*options)->short_name, word, length))
            return *options;
    return NULL;
}

static pb_status refuse_unknown(const pb_option *const *options, const char *word, size_t length,
                                pb_error *error) {
    char names[900] = "";
    for (; *options; options++)
        pb_cli_list_add(names, sizeof names, (*options)->name);
    return pb_cli_refuse(error, "unknown option '%.*s'; the valid ones are %s",
                         (int)(length < 60 ? length : 60), word, names);
}

/* Takes the option at words[*at], and its value, leaving *at on the last word used. */
static pb_status take_option(char **words, size_t word_count, size_t *at,
                             const pb_option *const *options, pb_arguments *arguments,
                             pb_error *error) {
    const char *word = words[*at];
    size_t length = strcspn(word, "=");
    const pb_option *option = find_option(options, word, length);
    if (!option)
        return refuse_unknown(options, word, length, error);
    if (!option->repeatable && option->kind != PB_OPTION_FLAG && pb_option_given(arguments, option))
        return pb_cli_refuse(error, "%s is given twice", option->name);

    const char *text = word[length] ? word + length + 1 : NULL;
    if (!text && option->implied && (*at + 1 == word_count || !is_number(words[*at + 1])))
        text = option->implied;
    if (!text && option->kind != PB_OPTION_FLAG) {
        /* One dash may start a value, as in `--from -1,0`, but two mean that it was forgotten. */
        if (*at + 1 == word_count || strncmp(words[*at + 1], "--", 2) == 0)
            return pb_cli_refuse(error, "%s needs a value: %s %s", word, word, option->value_name);
        text = words[++*at];
    }
    return pb_option_convert(option, text, &arguments->values[arguments->value_count++], error);
}

static void group_texts(pb_arguments *arguments, const pb_option *const *options) {
    const char **next = arguments->texts;
    for (; *options; options++) {
        const char **first = next;
        for (size_t i = 0; (*options)->repeatable && i < arguments->value_count; i++) {
            pb_value *value = &arguments->values[i];
            if (value->option != *options || value->texts)
                continue;
            value->texts = first;
            *next++ = value->text;
        }
    }
}

pb_status pb_arguments_parse(char **words, size_t word_count, const pb_option *const *options,
                             pb_arguments *arguments, pb_error *error) {
    *arguments = (pb_arguments){.values = calloc(word_count + 1, sizeof(pb_value)),
                                .operands = calloc(word_count + 1, sizeof(char *)),
                                .texts = calloc(word_count + 1, sizeof(char *))};
    if (!arguments->values || !arguments->operands || !arguments->texts)
        return pb_cli_out_of_memory(error);
    bool options_ended = false;
    for (size_t at = 0; at < word_count; at++) {
        const char *word = words[at];
        if (options_ended || word[0] != '-' || !word[1]) {
            arguments->operands[arguments->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            pb_status status = take_option(words, word_count, &at, options, arguments, error);
            if (status != PB_OK)
                return status;
        }
    }
    group_texts(arguments, options);
    return PB_OK;
}

/* Returns the first of the options named in `list` that was given. Otherwise it returns NULL, and
 * writes those that the command has, joined by "or". */
static const pb_option *find_given(const pb_arguments *arguments, const pb_option *const *options,
                                   const char *list, char *known, size_t size) {
    *known = '\0';
    for (size_t length; list && (length = strcspn(list += strspn(list, ", "), ","));
         list += length) {
        const pb_option *option = find_option(options, list, length);
        if (option && pb_option_given(arguments, option))
            return option;
        size_t used = strlen(known);
        if (option)
            snprintf(known + used, size - used, "%s%s", used ? " or " : "", option->name);
    }
    return NULL;
}

pb_status pb_arguments_check(const pb_arguments *arguments, const pb_option *const *options,
                             pb_error *error) {
    for (size_t i = 0; i < arguments->value_count; i++) {
        const pb_option *option = arguments->values[i].option;
        char known[256];
        const pb_option *rival =
            find_given(arguments, options, option->excludes, known, sizeof known);
        if (rival)
            return pb_cli_refuse(error, "%s can't be used with %s", option->name, rival->name);
        if (!find_given(arguments, options, option->needs, known, sizeof known) && *known)
            return pb_cli_refuse(error, "%s needs %s", option->name, known);
    }
    return PB_OK;
}

static const char *input_noun(unsigned kinds, const pb_option *option) {
    switch (kinds) {
    case PB_ON_GRID:
        return "a grid";
    case PB_ON_GRAPH:
        return "a graph";
    case PB_ON_TABLE:
        return option->inputs & PB_ON_GRID
                   ? "a table, whose movement rules were fixed when it was baked"
                   : "the table of a grid or a graph";
    case PB_ON_RASTER:
        return option->inputs & PB_ON_WORLD ? "a world's raster, which this command uses; give it "
                                              "to `pathbake mesh`, and use the mesh here"
                                            : "a world's raster";
    case PB_ON_MESH_GRAPH:
        return "a mesh's graph";
    case PB_ON_MESH:
        return "a mesh";
    case PB_ON_MESH_TABLE:
        return "a mesh's table";
    case PB_ON_WORLD:
        return "a world";
    default:
        return "a grid or a graph";
    }
}

pb_status pb_arguments_check_input(const pb_arguments *arguments, const char *path, unsigned kinds,
                                   pb_error *error) {
    for (size_t i = 0; i < arguments->value_count; i++) {
        const pb_option *option = arguments->values[i].option;
        if (option->inputs && !(option->inputs & kinds))
            return pb_cli_refuse(error, "%s: %s does not apply to %s", path, option->name,
                                 input_noun(kinds, option));
    }
    return PB_OK;
}

void pb_arguments_free(pb_arguments *arguments) {
    free(arguments->values);
    free(arguments->texts);
    free(arguments->operands);
    *arguments = (pb_arguments){0};
}

const pb_value *pb_option_next(const pb_arguments *arguments, const pb_option *option,
                               const pb_value *after) {
    size_t first = after ? (size_t)(after - arguments->values) + 1 : 0;
    for (size_t i = first; i < arguments->value_count; i++)
        if (arguments->values[i].option == option)
            return &arguments->values[i];
    return NULL;
}

size_t pb_option_uses(const pb_arguments *arguments, const pb_option *option) {
    size_t uses = 0;
    for (size_t i = 0; i < arguments->value_count; i++)
        uses += arguments->values[i].option == option;
    return uses;
}

bool pb_option_given(const pb_arguments *arguments, const pb_option *option) {
    return pb_option_next(arguments, option, NULL) != NULL;
}

const char *pb_option_text(const pb_arguments *arguments, const pb_option *option) {
    const pb_value *value = pb_option_next(arguments, option, NULL);
    return value ? value->text : NULL;
}

uint64_t pb_option_count(const pb_arguments *arguments, const pb_option *option, uint64_t absent) {
    const pb_value *value = pb_option_next(arguments, option, NULL);
    return value ? value->count : absent;
}

double pb_option_number(const pb_arguments *arguments, const pb_option *option, double absent) {
    const pb_value *value = pb_option_next(arguments, option, NULL);
    return value ? value->number : absent;
}
