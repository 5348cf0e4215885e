/* A file that one job alone reads and writes at offsets: a checkpoint, or room for what does not
 * fit in memory. The functions that return an int return 0 or an errno. */
#ifndef PB_BASE_WORK_FILE_H
#define PB_BASE_WORK_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pb_work_file pb_work_file;

/* Whether an output at `path` would be an ordinary file, so that others may be made beside it. */
bool pb_is_file_target(const char *path);

/* Opens the file and locks it until it is closed, or the process ends. EBUSY if another job has it,
 * or it is not an ordinary file. */
int pb_work_file_claim(const char *path, bool create, pb_work_file **file);

/* Makes a file that vanishes when it is closed: in the folder of `beside`, or if that is NULL, in
 * the one for temporary files. */
int pb_work_file_nameless(const char *beside, pb_work_file **file);

int pb_work_file_size(pb_work_file *file, uint64_t *size);
int pb_work_file_shorten(pb_work_file *file, uint64_t size);
int pb_work_file_sync(pb_work_file *file);

/* Both move all of the bytes, and several threads may call them at once. */
int pb_work_file_read(pb_work_file *file, uint64_t offset, void *bytes, size_t size);
int pb_work_file_write(pb_work_file *file, uint64_t offset, const void *bytes, size_t size);

/* Takes NULL too. */
void pb_work_file_close(pb_work_file *file, bool remove);

#endif
