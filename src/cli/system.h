/* What the command itself asks of the operating system. */
#ifndef PB_CLI_SYSTEM_H
#define PB_CLI_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

/* Readies the standard streams and the environment. Call it first. */
void pb_system_start(void);

double pb_cli_now(void); /* seconds from a fixed moment */

bool pb_stderr_is_terminal(void);
int pb_terminal_columns(void); /* 0 if that is unknown */

/* Calls `handler` whenever the process is asked to stop: as a signal handler, or on a thread. */
void pb_system_on_interrupt(void (*handler)(int));

/* Interrupts again after a while. Only for the handler, as the last thing that it does. */
void pb_system_interrupt_after(unsigned seconds);

typedef struct pb_file_identity {
    bool regular;
    uint64_t device, number; /* the same for every path to one file */
} pb_file_identity;

/* False if there is no such file or folder. */
bool pb_system_identify(const char *path, pb_file_identity *identity);

/* The last name in a path. */
const char *pb_system_last_name(const char *path);

/* Whether two names in one folder would be one file. */
bool pb_system_same_name(const char *one, const char *other);

#endif
