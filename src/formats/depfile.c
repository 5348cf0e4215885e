/* Writes a Make rule, escaped as compilers escape theirs. */
#include <pathbake/reading.h>

#include "formats/reading.h"
#include "text/printer.h"
#include "text/text.h"

static pb_status check_name(const char *path, const char *name, pb_error *error) {
    if (!name || !*name)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "a file of the rule has no name");
    if (strpbrk(name, "\n\r\t") || name[strlen(name) - 1] == '\\')
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "a Make rule can't spell the name %s; rename that file",
                          pb_quoted(pb_span_of(name)).text);
    return PB_OK;
}

static void print_name(pb_printer *printer, const char *name) {
    size_t backslashes = 0;
    for (const char *at = name; *at; at++) {
        bool drive = at == name + 1 && pb_is_letter(*name) && (at[1] == '/' || at[1] == '\\');
        /* Backslashes stand for themselves, except before a character that one escapes. */
        if (*at == ' ' || *at == '#' || (*at == ':' && !drive))
            for (size_t i = 0; i <= backslashes; i++)
                pb_print(printer, "\\");
        if (*at == '$')
            pb_print(printer, "$");
        pb_print_bytes(printer, at, 1);
        backslashes = *at == '\\' ? backslashes + 1 : 0;
    }
}

pb_status pb_write_depfile(const char *path, const char *target, const char *const *files,
                           size_t file_count, pb_error *error) {
    if (!path || (file_count && !files))
        return pb_fail(error, PB_ERR_ARGUMENT, "the path and files must not be NULL");
    pb_status status = check_name(path, target, error);
    for (size_t i = 0; status == PB_OK && i < file_count; i++)
        status = check_name(path, files[i], error);
    if (status != PB_OK)
        return status;
    pb_printer printer = pb_printer_open(path, error);
    print_name(&printer, target);
    pb_print(&printer, ":");
    for (size_t i = 0; i < file_count; i++) {
        pb_print(&printer, i ? " \\\n  " : " ");
        print_name(&printer, files[i]);
    }
    pb_print(&printer, "\n");
    return pb_printer_close(&printer);
}
