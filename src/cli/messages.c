/* Text for people: errors, notes on stderr, and amounts in readable units. */
#include "cli/messages.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "cli/flag_names.h"
#include "cli/progress.h"

void pb_cli_set_error(pb_error *error, pb_status status, const char *format, ...) {
    char message[sizeof error->message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->status = status;
    snprintf(error->message, sizeof error->message, "%s", message);
}

static atomic_bool quiet;

void pb_cli_keep_quiet(void) {
    atomic_store(&quiet, true);
}

bool pb_cli_is_quiet(void) {
    return atomic_load(&quiet);
}

void pb_cli_note(const char *format, ...) {
    if (pb_cli_is_quiet())
        return;
    char with_fields[2048], message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(with_fields, sizeof with_fields, format, arguments);
    va_end(arguments);
    pb_cli_name_flags(with_fields, message, sizeof message);
    /* A quoted file's content must not steer the terminal. */
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    pb_bar_clear();
    fprintf(stderr, "pathbake: %s\n", message);
}

void pb_cli_list_add(char *list, size_t size, const char *item) {
    size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", item);
}

pb_phrase pb_cli_bytes(uint64_t bytes) {
    if (bytes < 1000)
        return pb_cli_amount(bytes, "byte");
    const char *prefix = "kMGTPE";
    double amount = (double)bytes / 1000;
    for (; amount >= 999.95; prefix++)
        amount /= 1000;
    pb_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.1f %cB", amount, *prefix);
    return phrase;
}

pb_phrase pb_cli_duration(double seconds) {
    pb_phrase phrase;
    if (seconds < 0.9995e-3)
        snprintf(phrase.text, sizeof phrase.text, "%.3g us", seconds * 1e6);
    else if (seconds < 0.9995)
        snprintf(phrase.text, sizeof phrase.text, "%.3g ms", seconds * 1e3);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.*f s", seconds < 100 ? 2 : 0, seconds);
    return phrase;
}

pb_phrase pb_cli_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    pb_phrase phrase;
    size_t used = 0;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            phrase.text[used++] = ',';
        phrase.text[used++] = digits[i];
    }
    phrase.text[used] = '\0';
    return phrase;
}

pb_phrase pb_cli_amount(uint64_t count, const char *noun) {
    pb_phrase phrase = pb_cli_count(count);
    size_t used = strlen(phrase.text);
    int stem = (int)strlen(noun);
    const char *ending = count == 1 ? "" : "s";
    if (count != 1 && noun[stem - 1] == 'y') {
        stem--;
        ending = "ies";
    } else if (count != 1 && stem >= 2 && strcmp(noun + stem - 2, "ch") == 0) {
        ending = "es";
    }
    snprintf(phrase.text + used, sizeof phrase.text - used, " %.*s%s", stem, noun, ending);
    return phrase;
}
