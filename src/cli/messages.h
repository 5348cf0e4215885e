/* Text for people: errors, notes on stderr, and amounts in readable units. */
#ifndef PB_CLI_MESSAGES_H
#define PB_CLI_MESSAGES_H

#include <pathbake/status.h>

#if defined(__MINGW32__) && !defined(__clang__) /* there `printf` means that of C89 */
#define PB_CLI_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PB_CLI_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

void pb_cli_set_error(pb_error *error, pb_status status, const char *format, ...)
    PB_CLI_PRINTF(3, 4);

/* These fill the error and give its status. They are macros so that analysers see the value. */
#define pb_cli_fail(error, status, ...) (pb_cli_set_error(error, status, __VA_ARGS__), status)
#define pb_cli_refuse(error, ...) pb_cli_fail(error, PB_ERR_ARGUMENT, __VA_ARGS__)
#define pb_cli_out_of_memory(error) pb_cli_fail(error, PB_ERR_MEMORY, "out of memory")

/* Prints "pathbake: ", the text and a newline on stderr, in place of any progress bar. */
void pb_cli_note(const char *format, ...) PB_CLI_PRINTF(1, 2);

/* From now on there are no notes, since another process speaks for this one. */
void pb_cli_keep_quiet(void);
bool pb_cli_is_quiet(void); /* safe in a signal handler */

/* Appends to a list that commas separate, cutting it short if it is full. */
void pb_cli_list_add(char *list, size_t size, const char *item);

/* Returned by value, so that `pb_cli_bytes(n).text` can be an argument of printf. */
typedef struct pb_phrase {
    char text[100];
} pb_phrase;

pb_phrase pb_cli_bytes(uint64_t bytes);                    /* "1.8 MB" */
pb_phrase pb_cli_duration(double seconds);                 /* "12 ms" */
pb_phrase pb_cli_count(uint64_t count);                    /* "14,784" */
pb_phrase pb_cli_amount(uint64_t count, const char *noun); /* "1 query", "14,784 nodes" */

#endif
