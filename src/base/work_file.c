/* Work files, on POSIX systems. */
#include "base/work_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/transfer.h"

struct pb_work_file {
    int descriptor;
    char path[]; /* empty if it has none */
};

bool pb_is_file_target(const char *path) {
    struct stat target;
    return strncmp(path, "/dev/fd/", 8) != 0 &&
           (stat(path, &target) != 0 || S_ISREG(target.st_mode));
}

static int adopt(int descriptor, const char *path, pb_work_file **file) {
    size_t path_bytes = strlen(path) + 1;
    *file = malloc(sizeof **file + path_bytes);
    if (!*file) {
        close(descriptor);
        return ENOMEM;
    }
    (*file)->descriptor = descriptor;
    memcpy((*file)->path, path, path_bytes);
    return 0;
}

/* The last holder may have removed it between our opening and our locking. */
static bool is_file_named(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && S_ISREG(held.st_mode) && lstat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

int pb_work_file_claim(const char *path, bool create, pb_work_file **file) {
    *file = NULL;
    int descriptor =
        open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | (create ? O_CREAT : 0), 0666);
    if (descriptor < 0)
        return errno == EISDIR || errno == ELOOP ? EBUSY : errno;
    /* Without locks, as on some network file systems, a second job could not be kept out. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && is_file_named(descriptor, path))
        return adopt(descriptor, path, file);
    close(descriptor);
    return EBUSY;
}

int pb_work_file_nameless(const char *beside, pb_work_file **file) {
    *file = NULL;
    const char *folder = beside ? beside : getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/var/tmp"; /* since /tmp is often in memory */
    const char *slash = strrchr(folder, '/');
    size_t length = !beside ? strlen(folder) : slash ? (size_t)(slash - folder) + 1 : 0;
    char path[PATH_MAX];
    if (length >= sizeof path ||
        (size_t)snprintf(path, sizeof path, "%.*s%s.pathbake-XXXXXX", (int)length, folder,
                         beside ? "" : "/") >= sizeof path)
        return ENAMETOOLONG;
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        return errno;
    unlink(path);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return adopt(descriptor, "", file);
}

int pb_work_file_size(pb_work_file *file, uint64_t *size) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return errno;
    *size = (uint64_t)status.st_size;
    return 0;
}

int pb_work_file_shorten(pb_work_file *file, uint64_t size) {
    return ftruncate(file->descriptor, (off_t)size) == 0 ? 0 : errno;
}

int pb_work_file_sync(pb_work_file *file) {
    while (fdatasync(file->descriptor) != 0 && errno != EINVAL)
        if (errno != EINTR)
            return errno;
    return 0;
}

int pb_work_file_read(pb_work_file *file, uint64_t offset, void *bytes, size_t size) {
    return pb_transfer(file->descriptor, (int64_t)offset, bytes, NULL, size);
}

int pb_work_file_write(pb_work_file *file, uint64_t offset, const void *bytes, size_t size) {
    return pb_transfer(file->descriptor, (int64_t)offset, NULL, bytes, size);
}

void pb_work_file_close(pb_work_file *file, bool remove) {
    if (!file)
        return;
    if (remove && is_file_named(file->descriptor, file->path))
        unlink(file->path);
    close(file->descriptor);
    free(file);
}
