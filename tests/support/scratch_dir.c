/* A temporary folder for one test's files. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): for nftw */
#include "support/scratch_dir.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct block {
    struct block *next;
    _Alignas(max_align_t) char bytes[];
} block;

struct scratch_dir {
    char *root;
    block *blocks;
};

static void *zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

static char *owned_bytes(scratch_dir *dir, size_t size) {
    block *added = zeroed(sizeof *added + size);
    added->next = dir->blocks;
    dir->blocks = added;
    return added->bytes;
}

static char *join(scratch_dir *dir, const char *folder, const char *name) {
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = owned_bytes(dir, size);
    snprintf(path, size, "%s/%s", folder, name);
    return path;
}

scratch_dir *scratch_dir_create(void) {
    scratch_dir *dir = zeroed(sizeof *dir);
    const char *parent = getenv("TMPDIR");
    dir->root = join(dir, parent && *parent ? parent : "/tmp", "pathbake-test-XXXXXX");
    cr_assert_not_null(mkdtemp(dir->root), "cannot create %s", dir->root);
    return dir;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info;
    (void)kind;
    (void)walk;
    return remove(path);
}

void scratch_dir_remove(scratch_dir *dir) {
    cr_expect_eq(nftw(dir->root, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
    while (dir->blocks) {
        block *next = dir->blocks->next;
        free(dir->blocks);
        dir->blocks = next;
    }
    free(dir);
}

const char *scratch_dir_path(scratch_dir *dir, const char *name) {
    return join(dir, dir->root, name);
}

const char *scratch_dir_write(scratch_dir *dir, const char *name, const void *bytes, size_t size) {
    const char *path = scratch_dir_path(dir, name);
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot create %s", path);
    cr_assert(size == 0 || fwrite(bytes, 1, size, file) == size);
    cr_assert_eq(fclose(file), 0);
    return path;
}

const char *scratch_dir_write_text(scratch_dir *dir, const char *name, const char *text) {
    return scratch_dir_write(dir, name, text, strlen(text));
}

char *scratch_dir_read(scratch_dir *dir, const char *name, size_t *size) {
    const char *path = scratch_dir_path(dir, name);
    struct stat info;
    cr_assert_eq(stat(path, &info), 0, "cannot find %s", path);
    size_t length = (size_t)info.st_size;
    char *bytes = owned_bytes(dir, length + 1);
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "cannot open %s", path);
    cr_assert_eq(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

size_t scratch_dir_count(const scratch_dir *dir) {
    DIR *listing = opendir(dir->root);
    if (!listing)
        abort();
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(listing);
    return count;
}
