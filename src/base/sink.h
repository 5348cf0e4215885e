/* The system's side of an output file: where the bytes go until the file is whole.
 * The functions that return an int return 0 or an errno. */
#ifndef PB_BASE_SINK_H
#define PB_BASE_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pb_sink pb_sink;

enum { PB_SINK_APPEND = -1 };

/* Opens a temporary file for `path`, or `path` itself if it is a device or a pipe. Close the sink
 * also on failure. */
int pb_sink_open(const char *path, pb_sink **opened);

/* Whether it can't be written at offsets. */
bool pb_sink_is_stream(const pb_sink *sink);

/* Writes all of the bytes. Several threads may call it at once, unless they append. */
int pb_sink_write(pb_sink *sink, int64_t offset, const char *bytes, size_t size);

/* Syncs the temporary file, if it is one, and gives it the target's name. */
int pb_sink_publish(pb_sink *sink);

/* Removes a temporary file that was not published. Takes NULL too. */
void pb_sink_close(pb_sink *sink);

#endif
