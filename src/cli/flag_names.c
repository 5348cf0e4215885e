/* Puts the command's flags in place of the fields that the library's messages name. */
#include "cli/flag_names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FLAG = 48 };

/* The fields whose flag is not their name with dashes. */
static const struct {
    const char *field, *flag;
    const char *elsewhere; /* what to say in a command that lacks the flag, or NULL */
} renamed[] = {
    {"`in_metres`", "--world", NULL},
    {"`directions`", "--direction-values", NULL},
    {"`purpose`", "--for", NULL},
    {"`checkpoint_seconds`", "--checkpoint-every", NULL},
    {"`links_path`", "--links", NULL},
    {"`forbid_path`", "--forbid", NULL},
    {"`keepout_path`", "--keepout", NULL},
    {"`speed_path`", "--speed", NULL},
    {"`named_nodes`", "--names", "`convert --names FILE`"},
    {"`pb_mesh_read_geometry`", "", "`pathbake mesh LEVEL.obj --geometry -o MESH.obj`"},
};

static const pb_option *const *known_options;
static const pb_arguments *given;

void pb_cli_set_flag_names(const pb_option *const *options, const pb_arguments *arguments) {
    known_options = options;
    given = arguments;
}

static const char *known_flag(const char *name, const char *absent) {
    for (const pb_option *const *option = known_options; option && *option; option++)
        if (strcmp((*option)->name, name) == 0)
            return (*option)->name;
    return absent;
}

/* The flag for the `field` that starts the text and has this length with its backticks, or NULL. */
static const char *flag_of(const char *text, size_t length) {
    for (size_t i = 0; i < sizeof renamed / sizeof *renamed; i++)
        if (strncmp(renamed[i].field, text, length) == 0)
            return known_flag(renamed[i].flag, renamed[i].elsewhere);
    char name[MAX_FLAG];
    snprintf(name, sizeof name, "--%.*s", (int)length - 2, text + 1);
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    return known_flag(name, NULL);
}

static size_t field_length(const char *text) {
    size_t letters = *text == '`' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz0123456789_") : 0;
    return letters && text[letters + 1] == '`' ? letters + 2 : 0;
}

/* A quote opens and closes outside words, unlike the apostrophe in "map's". */
static size_t quote_length(const char *message, const char *at) {
    if (*at != '\'' || (at > message && !strchr(" (", at[-1])))
        return 0;
    for (const char *end = at; (end = strchr(end + 1, '\''));)
        if (!isalnum((unsigned char)end[1]))
            return (size_t)(end + 1 - at);
    return 0;
}

/* Files' names are not quoted. Only one with a backtick could be taken for a field. */
static size_t argument_length(const char *at) {
    for (size_t i = 0; given && i < given->operand_count + given->value_count; i++) {
        const char *word = i < given->operand_count ? given->operands[i]
                                                    : given->values[i - given->operand_count].text;
        if (word && strchr(word, '`') && field_length(word) != strlen(word) &&
            strncmp(at, word, strlen(word)) == 0)
            return strlen(word);
    }
    return 0;
}

void pb_cli_name_flags(const char *message, char *out, size_t size) {
    size_t used = 0;
    *out = '\0';
    for (const char *at = message; *at && used < size;) {
        size_t length = argument_length(at);
        length = length ? length : quote_length(message, at);
        const char *flag = !length && (length = field_length(at)) ? flag_of(at, length) : NULL;
        length = length ? length : 1;
        used += (size_t)(flag ? snprintf(out + used, size - used, "%s", flag)
                              : snprintf(out + used, size - used, "%.*s", (int)length, at));
        at += length;
    }
}
