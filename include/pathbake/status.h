/* How calls report failure, and the conventions that every pathbake header follows.
 *
 * - A call that can fail returns a pb_status and takes a pb_error last. The error may be NULL, and
 *   is written only on failure. The library never prints or exits.
 * - A struct that starts with `size` may grow at its end in later releases. Fill options with their
 *   `_default` function first. For a struct that the library fills, set `size` to its sizeof.
 * - Paths and messages are UTF-8. */
#ifndef PATHBAKE_STATUS_H
#define PATHBAKE_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PB_VERSION "0.1.0"

/* Define it first to say how the calls are linked, as with __declspec(dllexport) for a plug-in. */
#ifndef PB_API
#if defined(__GNUC__) && !defined(_WIN32)
#define PB_API __attribute__((visibility("default")))
#else
#define PB_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pb_status {
    PB_OK = 0,
    PB_ERR_ARGUMENT = 1,  /* a value passed in is invalid */
    PB_ERR_PATH = 2,      /* a file or its folder is missing, forbidden, or of the wrong kind */
    PB_ERR_FORMAT = 3,    /* a file's content is not what its format requires */
    PB_ERR_DAMAGED = 4,   /* a table is truncated, fails a checksum or contradicts itself */
    PB_ERR_VERSION = 5,   /* a table needs a newer release */
    PB_ERR_LIMIT = 6,     /* the input is valid, but past a stated limit */
    PB_ERR_MEMORY = 7,    /* out of memory, or past the engine's max_memory */
    PB_ERR_SYSTEM = 8,    /* a full disk, a failed read, or another failure of the system */
    PB_ERR_CANCELLED = 9, /* stopped by pb_engine_cancel or by a progress callback */
} pb_status;

typedef struct pb_error {
    pb_status status;
    char message[1020]; /* for people: the file, the place and the cause, without a newline */
} pb_error;

/* A short fixed description, such as "out of memory". Never NULL. */
PB_API const char *pb_status_name(pb_status status);

/* The release of the linked library; PB_VERSION is that of the headers. */
PB_API const char *pb_version(void);

#ifdef __cplusplus
}
#endif
#endif
