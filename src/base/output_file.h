/* Writing a file so that its name holds either the old content or the whole of the new. */
#ifndef PB_BASE_OUTPUT_FILE_H
#define PB_BASE_OUTPUT_FILE_H

#include <pathbake/status.h>

typedef struct pb_output pb_output;

/* Fails now, not after the work, if `path` can't be written. Errors name `path`. A file that is
 * replaced keeps its mode, and a symbolic link is followed. A device, a pipe or an open descriptor
 * (/dev/stdout) is never replaced: it gets the bytes as they come. */
pb_status pb_output_open(const char *path, pb_output **output, pb_error *error);

/* Appends, through a buffer. */
pb_status pb_output_write(pb_output *output, const void *bytes, size_t size, pb_error *error);

/* False for a stream, such as a pipe. */
bool pb_output_can_seek(const pb_output *output);

/* Writes at an offset, and starts those bytes on their way to the disk. Several threads may call
 * it at once. Use either this or pb_output_write on one file. Returns PB_ERR_PATH for a stream,
 * such as a pipe. */
pb_status pb_output_write_at(pb_output *output, uint64_t offset, const void *bytes, size_t size,
                             pb_error *error);

/* Syncs the file and puts it in place. Frees `output`, also on failure. Fails if any write did. */
pb_status pb_output_commit(pb_output *output, pb_error *error);

/* Frees `output` and leaves nothing behind. Takes NULL too. */
void pb_output_discard(pb_output *output);

#endif
