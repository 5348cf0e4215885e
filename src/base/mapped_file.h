/* A whole file, mapped for reading. */
#ifndef PB_BASE_MAPPED_FILE_H
#define PB_BASE_MAPPED_FILE_H

#include <pathbake/status.h>

typedef struct pb_mapped_file {
    void *bytes; /* NULL if the file is empty */
    size_t size;
} pb_mapped_file;

/* Refuses all but regular files, without reading from them or waiting on them. */
pb_status pb_mapped_file_open(const char *path, pb_mapped_file *file, pb_error *error);

void pb_mapped_file_close(pb_mapped_file *file);

#endif
