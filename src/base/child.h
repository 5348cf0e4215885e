/* A child process for code that may crash or hang, and what such code needs around it. The child is
 * a copy of this process, with no file open but its pipe and standard error. */
#ifndef PB_BASE_CHILD_H
#define PB_BASE_CHILD_H

#include <pathbake/status.h>

typedef struct pb_child pb_child;

/* Runs in the child, which ends when it returns. */
typedef void pb_child_fn(pb_child *self, void *context);

/* Returns PB_ERR_SYSTEM or PB_ERR_MEMORY, or PB_ERR_ARGUMENT on a system without `fork`. The child
 * does not outlive the calling thread. */
pb_status pb_child_start(pb_child_fn *run, void *context, pb_child **child, pb_error *error);

/* Either process may call these four. Sending fails if the other one has gone. */
bool pb_child_send(pb_child *child, const void *bytes, size_t size);

/* Waits up to `seconds` for any of the bytes, and returns how many came; -1 if none ever will. */
ptrdiff_t pb_child_receive(pb_child *child, void *bytes, size_t size, double seconds);

/* A word that both see, which tells what the child was doing when it died. It starts as 0. */
volatile uint64_t *pb_child_mark(pb_child *child);

/* The bytes that the child has come to use since it began, without mapped files. */
size_t pb_child_memory(const pb_child *child);

typedef struct pb_child_fate {
    char text[96]; /* such as "crashed (Segmentation fault)" or "exited with status 1" */
} pb_child_fate;

/* Kills the child, if it is alive, and all that it started; and frees it. Takes NULL too. */
pb_child_fate pb_child_stop(pb_child *child);

/* Loads a shared library for good. Returns NULL, with the reason in `error`. */
void *pb_load_library(const char *path, pb_error *error);

typedef void pb_any_fn(void);
pb_any_fn *pb_library_function(void *library, const char *symbol); /* or NULL */

enum { PB_TEMPORARY_PATH_SIZE = 1024 };

/* Makes an empty folder among the temporary files. Leaves `path` empty on failure. */
pb_status pb_make_temporary_folder(char path[PB_TEMPORARY_PATH_SIZE], pb_error *error);

/* Removes it with all that it holds, and returns the bytes of those files. */
uint64_t pb_remove_temporary_folder(const char *path);

#endif
