/* A temporary folder for one test's files. Any failure fails the test. */
#ifndef TESTS_SUPPORT_SCRATCH_DIR_H
#define TESTS_SUPPORT_SCRATCH_DIR_H

#include <stddef.h>

typedef struct scratch_dir scratch_dir;

scratch_dir *scratch_dir_create(void);

/* Removes the folder and all in it, and frees every pointer that the calls below returned. */
void scratch_dir_remove(scratch_dir *dir);

/* The path of `name` in the folder. */
const char *scratch_dir_path(scratch_dir *dir, const char *name);

/* Both return the file's path. */
const char *scratch_dir_write(scratch_dir *dir, const char *name, const void *bytes, size_t size);
const char *scratch_dir_write_text(scratch_dir *dir, const char *name, const char *text);

/* The whole file, followed by a NUL that `size` does not count. `size` may be NULL. */
char *scratch_dir_read(scratch_dir *dir, const char *name, size_t *size);

/* How many entries the folder has, hidden ones included. */
size_t scratch_dir_count(const scratch_dir *dir);

#endif
