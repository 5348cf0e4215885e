/* The size of an open file. */
#ifndef PB_BASE_FILE_SIZE_H
#define PB_BASE_FILE_SIZE_H

#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

/* In bytes; 0 for a pipe or a device. */
static inline uint64_t pb_file_size(FILE *file) {
    struct stat facts;
    return fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
}

#endif
