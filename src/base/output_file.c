/* Buffers an output file, remembers a failed write, and puts failures into words. */
#include "base/output_file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sink.h"

enum { BUFFER_BYTES = 1 << 16 };

struct pb_output {
    pb_sink *sink;
    atomic_int write_errno; /* of a write that failed */
    size_t buffered;
    char buffer[BUFFER_BYTES];
    char path[]; /* as the caller gave it, for messages */
};

static pb_status status_of(const pb_output *output, int failure, pb_error *error) {
    return failure ? pb_fail_errno(error, failure, output->path, "write") : PB_OK;
}

pb_status pb_output_open(const char *path, pb_output **output, pb_error *error) {
    *output = NULL;
    if (!path || !*path)
        return pb_fail(error, PB_ERR_PATH, "the output's path is empty");
    size_t path_bytes = strlen(path) + 1;
    pb_output *opened = calloc(1, sizeof *opened + path_bytes);
    if (!opened)
        return pb_fail_memory(error);
    memcpy(opened->path, path, path_bytes);
    pb_status status = status_of(opened, pb_sink_open(path, &opened->sink), error);
    if (status == PB_OK)
        *output = opened;
    else
        pb_output_discard(opened);
    return status;
}

/* Returns 0 or an errno, as `flush` does. */
static int write_all(pb_output *output, int64_t offset, const char *bytes, size_t size) {
    int failure = pb_sink_write(output->sink, offset, bytes, size);
    if (failure)
        atomic_store(&output->write_errno, failure);
    return failure;
}

static int flush(pb_output *output) {
    size_t size = output->buffered;
    output->buffered = 0;
    int failure = atomic_load(&output->write_errno);
    return failure ? failure : write_all(output, PB_SINK_APPEND, output->buffer, size);
}

pb_status pb_output_write(pb_output *output, const void *bytes, size_t size, pb_error *error) {
    if (size > BUFFER_BYTES - output->buffered) {
        int failure = flush(output);
        if (failure)
            return status_of(output, failure, error);
        if (size >= BUFFER_BYTES)
            return status_of(output, write_all(output, PB_SINK_APPEND, bytes, size), error);
    }
    if (size)
        memcpy(output->buffer + output->buffered, bytes, size);
    output->buffered += size;
    return PB_OK;
}

bool pb_output_can_seek(const pb_output *output) {
    return !pb_sink_is_stream(output->sink);
}

pb_status pb_output_write_at(pb_output *output, uint64_t offset, const void *bytes, size_t size,
                             pb_error *error) {
    if (pb_sink_is_stream(output->sink)) {
        atomic_store(&output->write_errno, ESPIPE);
        pb_set_error(error, PB_ERR_PATH, "cannot write: this output needs a file, not a stream");
        pb_prefix_error(error, "%s", output->path);
        return PB_ERR_PATH;
    }
    if (offset > INT64_MAX || size > INT64_MAX - offset) {
        atomic_store(&output->write_errno, EFBIG);
        return status_of(output, EFBIG, error);
    }
    return status_of(output, write_all(output, (int64_t)offset, bytes, size), error);
}

pb_status pb_output_commit(pb_output *output, pb_error *error) {
    int failure = flush(output);
    if (!failure)
        failure = pb_sink_publish(output->sink);
    pb_status status = status_of(output, failure, error);
    pb_output_discard(output);
    return status;
}

void pb_output_discard(pb_output *output) {
    if (!output)
        return;
    pb_sink_close(output->sink);
    free(output);
}
