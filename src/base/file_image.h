/* A file's bytes in memory: a copy, or a mapping. */
#ifndef PB_BASE_FILE_IMAGE_H
#define PB_BASE_FILE_IMAGE_H

#include <pathbake/status.h>

typedef struct pb_file_image {
    void *bytes; /* NULL if the file is empty */
    size_t size;
    void *block; /* from malloc, which holds the bytes; NULL if they are mapped */
} pb_file_image;

#define PB_MAP_FILE ((size_t)0)
#define PB_READ_WHOLE SIZE_MAX

/* Copies the file's first `most` bytes, or with PB_MAP_FILE maps it where the system can. Refuses
 * all but regular files, without reading from them or waiting on them. */
pb_status pb_file_image_open(const char *path, size_t most, pb_file_image *file, pb_error *error);

void pb_file_image_close(pb_file_image *file);

#endif
