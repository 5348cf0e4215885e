/* Keeps the facts, warnings and files of a reading, and finds the files that a map names. */
#include "formats/reading.h"

#include <math.h>
#include <pathbake/query_file.h>
#include <stdarg.h>

#include "base/folder.h"
#include "base/path.h"

enum { NOTE_SIZE = 1024, MOST_FILES = 1 << 14 };

/* Names come from users' files and go to terminals, on one line. */
static void format_line(char *line, size_t size, const char *format, va_list values) {
    vsnprintf(line, size, format, values);
    for (; *line; line++)
        if ((unsigned char)*line < ' ' || *line == '\x7F')
            *line = '?';
}

static char *copy_text(pb_reading *reading, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    reading->incomplete |= !copy;
    return copy ? memcpy(copy, text, size) : NULL;
}

static void add_text(pb_reading *reading, pb_list *list, const char *text) {
    char **item = pb_list_extend(list, 1, sizeof *item);
    reading->incomplete |= !item;
    if (item)
        *item = copy_text(reading, text);
}

static void set_fact(pb_reading *reading, const char *key, const char *text, double number) {
    pb_fact *facts = reading->facts.items, *fact = NULL;
    for (size_t i = 0; i < reading->facts.count; i++)
        if (strcmp(facts[i].key, key) == 0)
            fact = &facts[i];
    if (fact)
        free((char *)fact->text);
    else
        fact = pb_list_extend(&reading->facts, 1, sizeof *fact);
    reading->incomplete |= !fact;
    if (fact)
        *fact = (pb_fact){key, copy_text(reading, text), number};
}

void pb_note(pb_reading *reading, const char *key, const char *format, ...) {
    char line[NOTE_SIZE];
    va_list values;
    va_start(values, format);
    format_line(line, sizeof line, format, values);
    va_end(values);
    set_fact(reading, key, line, NAN);
}

void pb_note_number(pb_reading *reading, const char *key, double number) {
    char text[PB_COST_TEXT_SIZE];
    pb_format_cost(number, text);
    set_fact(reading, key, text, number);
}

void pb_note_warning(pb_reading *reading, const char *format, ...) {
    char line[NOTE_SIZE];
    va_list values;
    va_start(values, format);
    format_line(line, sizeof line, format, values);
    va_end(values);
    add_text(reading, &reading->warnings, line);
}

void pb_note_file(pb_reading *reading, const char *path) {
    if (!path || reading->incomplete)
        return;
    for (size_t i = 0; i < reading->files.count; i++)
        if (strcmp(pb_reading_file(reading, i), path) == 0)
            return;
    add_text(reading, &reading->files, path);
}

/* The caller frees the path. Maps saved on Windows may part folders with backslashes. */
static char *locate(const char *owner, const char *name) {
    bool absolute = name[0] == '/' || name[0] == '\\' || (pb_is_letter(name[0]) && name[1] == ':');
    size_t folder = absolute ? 0 : (size_t)(pb_last_name(owner) - owner), size = strlen(name) + 1;
    char *path = malloc(folder + size);
    if (!path)
        return NULL;
    memcpy(path, owner, folder);
    for (size_t i = 0; i < size; i++)
        path[folder + i] = (char)(name[i] == '\\' ? '/' : name[i]);
    return path;
}

void pb_note_named_file(pb_reading *reading, const char *owner, const char *name) {
    if (!name || reading->files.count >= MOST_FILES)
        return;
    char *path = locate(owner, name);
    reading->incomplete |= !path;
    if (path && pb_identify_file(path).kind == PB_FILE_REGULAR)
        pb_note_file(reading, path);
    free(path);
}

pb_status pb_open_named_file(pb_reading *reading, const char *owner, const char *name,
                             const char *what, pb_text *text, pb_error *error) {
    *text = (pb_text){0};
    char *path = locate(owner, name);
    if (!path)
        return pb_fail_memory(error);
    /* A pipe or a device might never end. */
    pb_file_kind kind = pb_identify_file(path).kind;
    pb_status status;
    if (kind == PB_FILE_REGULAR || kind == PB_FILE_MISSING)
        status = pb_text_open(text, path, NULL, error);
    else
        status = pb_fail_at(error, PB_ERR_PATH, path, 0, "this is not a plain file");
    if (status == PB_OK)
        pb_note_file(reading, path);
    else
        pb_prefix_error(error, "%s: its %s", owner, what);
    free(path);
    return status;
}

void pb_names_add(pb_names *names, const char *format, ...) {
    char item[256];
    va_list values;
    va_start(values, format);
    format_line(item, sizeof item, format, values);
    va_end(values);
    size_t used = strlen(names->text), room = sizeof names->text - used;
    bool fits = strlen(item) + 2 * sizeof ", ..." < room;
    if (!names->full)
        snprintf(names->text + used, room, "%s%s", used ? ", " : "", fits ? item : "...");
    names->full |= !fits;
    names->count++;
}

const pb_fact *pb_reading_fact(const pb_reading *reading, size_t index) {
    bool exists = reading && index < reading->facts.count;
    return exists ? (const pb_fact *)reading->facts.items + index : NULL;
}

static const char *text_at(const pb_list *list, size_t index) {
    return index < list->count ? ((char *const *)list->items)[index] : NULL;
}

const char *pb_reading_warning(const pb_reading *reading, size_t index) {
    return reading ? text_at(&reading->warnings, index) : NULL;
}

const char *pb_reading_file(const pb_reading *reading, size_t index) {
    return reading ? text_at(&reading->files, index) : NULL;
}

static void free_texts(pb_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(((char **)list->items)[i]);
    free(list->items);
}

void pb_reading_destroy(pb_reading *reading) {
    if (!reading)
        return;
    for (size_t i = 0; i < reading->facts.count; i++)
        free((char *)pb_reading_fact(reading, i)->text);
    free(reading->facts.items);
    free_texts(&reading->warnings);
    free_texts(&reading->files);
    pb_node_names_free(&reading->node_names);
    free(reading);
}
