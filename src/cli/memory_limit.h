/* Holds every command to --max-memory. All that the command and the library allocate is counted,
 * and a request that would pass the limit fails as if the machine were full. So a command needs no
 * check of its own: it plans on pb_engine_max_memory only to choose its workers and sizes. */
#ifndef PB_CLI_MEMORY_LIMIT_H
#define PB_CLI_MEMORY_LIMIT_H

#include <pathbake/status.h>

/* Counts from now on. Call it once, before there are other threads. 0 for no limit. */
void pb_memory_limit_start(size_t bytes);

/* What work may plan on: the limit, less what is held. Without a limit, most of what a container
 * or a batch job allows, divided among `processes`; else 0. */
size_t pb_memory_limit_budget(unsigned processes);

/* Adds the limit's part, if it had one, to the message of a failure for want of memory. */
void pb_memory_limit_explain(pb_error *error);

#endif
