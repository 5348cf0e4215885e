/* Output files that appear whole or not at all, on Linux.
 *
 * The new content goes to a temporary file in the same folder, which is renamed over the target.
 * Where the file system allows, the temporary file has no name until it is whole, so even a kill
 * leaves nothing. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE and sync_file_range */
#include "base/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/transfer.h"

enum { MAX_LINKS = 40, MAX_NAME_TRIES = 100, WRITE_BACK_BYTES = 1 << 22 };

struct pb_sink {
    int file;
    int folder;              /* holds the target and the temporary file */
    bool direct;             /* `file` is the target itself */
    bool stream;             /* it can't be written at offsets */
    size_t unsynced;         /* appended, and not yet on their way to the disk */
    char name[NAME_MAX + 1]; /* the target's, in `folder` */
    char temporary_name[64]; /* empty while the temporary file has none */
};

/* The static functions that return an int return 0 or an errno. */

/* Moves `folder` and `name` to `path`, which is relative to the present folder and is cut up. */
static int move_to(pb_sink *sink, char *path) {
    char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    size_t length = strlen(name);
    if (length == 0)
        return slash ? EISDIR : ENOENT;
    if (length >= sizeof sink->name)
        return ENAMETOOLONG;
    memcpy(sink->name, name, length + 1);
    if (slash)
        slash[1] = '\0';
    int from = sink->folder >= 0 ? sink->folder : AT_FDCWD;
    int folder = openat(from, slash ? path : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno;
    if (sink->folder >= 0)
        close(sink->folder);
    sink->folder = folder;
    return 0;
}

static bool in_own_descriptors(const pb_sink *sink) {
    struct stat folder, own;
    return fstat(sink->folder, &folder) == 0 && stat("/proc/self/fd", &own) == 0 &&
           folder.st_dev == own.st_dev && folder.st_ino == own.st_ino;
}

/* Follows symbolic links to the name to replace, which need not exist, or to a descriptor. */
static int find_target(pb_sink *sink, const char *given) {
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s", given) >= sizeof path)
        return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        int failure = move_to(sink, path);
        if (failure)
            return failure;
        ssize_t length = readlinkat(sink->folder, sink->name, path, sizeof path - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : errno;
        if (in_own_descriptors(sink))
            return 0;
        path[length] = '\0';
    }
    return ELOOP;
}

/* Shares the descriptor's position, so that `>> log` and later prints keep their order. */
static int share_descriptor(pb_sink *sink) {
    sink->direct = sink->stream = true;
    sink->file = fcntl((int)strtol(sink->name, NULL, 10), F_DUPFD_CLOEXEC, 0);
    if (sink->file < 0)
        return errno;
    return (fcntl(sink->file, F_GETFL) & O_ACCMODE) == O_RDONLY ? EACCES : 0;
}

static int open_device(pb_sink *sink) {
    sink->direct = true;
    sink->file = openat(sink->folder, sink->name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (sink->file < 0)
        return errno;
    sink->stream = lseek(sink->file, 0, SEEK_CUR) < 0;
    return 0;
}

typedef struct descriptor_path {
    char text[32];
} descriptor_path;

static descriptor_path path_of(int file) {
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", file);
    return path;
}

static int link_temporary(const pb_sink *sink, const char *name) {
    descriptor_path path = path_of(sink->file);
    return linkat(AT_FDCWD, path.text, sink->folder, name, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

static int create_temporary(pb_sink *sink, const char *name, mode_t mode) {
    sink->file = openat(sink->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return sink->file >= 0 ? 0 : errno;
}

/* Gives the temporary file a name that nothing else has, creating it with `mode` if it is not yet
 * open. */
static int name_temporary(pb_sink *sink, mode_t mode) {
    int failure = EEXIST;
    for (int tries = 0; failure == EEXIST && tries < MAX_NAME_TRIES; tries++) {
        snprintf(sink->temporary_name, sizeof sink->temporary_name, ".pathbake-%ld-%llx-%d.tmp",
                 (long)getpid(), (unsigned long long)(pb_now() * 1e9), tries);
        failure = sink->file >= 0 ? link_temporary(sink, sink->temporary_name)
                                  : create_temporary(sink, sink->temporary_name, mode);
    }
    if (failure)
        sink->temporary_name[0] = '\0';
    return failure;
}

static int open_temporary(pb_sink *sink, mode_t mode) {
    sink->file = openat(sink->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (sink->file >= 0) {
        descriptor_path path = path_of(sink->file);
        if (access(path.text, F_OK) == 0)
            return 0;
        close(sink->file); /* without /proc it could never get a name */
        sink->file = -1;
    }
    return name_temporary(sink, mode);
}

static int open_replacement(pb_sink *sink, const struct stat *old) {
    if (faccessat(sink->folder, sink->name, W_OK, AT_EACCESS) != 0)
        return errno;
    mode_t mode = old->st_mode & 0777;
    int failure = open_temporary(sink, mode);
    if (failure)
        return failure;
    /* Only root can keep the owner, and some file systems have no modes: neither is a failure. */
    if (fchown(sink->file, old->st_uid, old->st_gid) != 0)
        (void)!fchown(sink->file, (uid_t)-1, old->st_gid);
    fchmod(sink->file, mode);
    return 0;
}

int pb_sink_open(const char *path, pb_sink **opened) {
    pb_sink *sink = *opened = calloc(1, sizeof *sink);
    if (!sink)
        return ENOMEM;
    sink->file = sink->folder = -1;
    int failure = find_target(sink, path);
    if (failure)
        return failure;
    struct stat old;
    if (fstatat(sink->folder, sink->name, &old, 0) != 0)
        return errno == ENOENT ? open_temporary(sink, 0666) : errno;
    if (S_ISDIR(old.st_mode))
        return EISDIR;
    if (in_own_descriptors(sink))
        return share_descriptor(sink);
    return S_ISREG(old.st_mode) ? open_replacement(sink, &old) : open_device(sink);
}

bool pb_sink_is_stream(const pb_sink *sink) {
    return sink->stream;
}

int pb_sink_write(pb_sink *sink, int64_t offset, const char *bytes, size_t size) {
    int failure = pb_transfer(sink->file, offset, NULL, bytes, size);
    if (failure || !size || sink->direct)
        return failure;
    /* The disk works meanwhile, so that the last sync has little to wait for. */
    if (offset != PB_SINK_APPEND) {
        sync_file_range(sink->file, offset, (off_t)size, SYNC_FILE_RANGE_WRITE);
    } else if ((sink->unsynced += size) >= WRITE_BACK_BYTES) {
        sync_file_range(sink->file, 0, 0, SYNC_FILE_RANGE_WRITE);
        sink->unsynced = 0;
    }
    return 0;
}

/* Makes the new name last through a power cut. The file is in place by now, whatever happens. */
static void sync_folder(const pb_sink *sink) {
    int folder = openat(sink->folder, ".", O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

static int rename_temporary(pb_sink *sink) {
    if (!sink->temporary_name[0]) {
        /* A link can't replace a file, but for a new one it needs no temporary name. */
        if (link_temporary(sink, sink->name) == 0)
            return 0;
        int failure = name_temporary(sink, 0);
        if (failure)
            return failure;
    }
    if (renameat(sink->folder, sink->temporary_name, sink->folder, sink->name) != 0)
        return errno;
    sink->temporary_name[0] = '\0';
    return 0;
}

int pb_sink_publish(pb_sink *sink) {
    if (sink->direct)
        return 0;
    while (fsync(sink->file) != 0 && errno != EINVAL) /* EINVAL: it has no means to sync */
        if (errno != EINTR)
            return errno;
    int failure = rename_temporary(sink);
    if (!failure)
        sync_folder(sink);
    return failure;
}

void pb_sink_close(pb_sink *sink) {
    if (!sink)
        return;
    if (sink->file >= 0)
        close(sink->file);
    if (sink->temporary_name[0])
        unlinkat(sink->folder, sink->temporary_name, 0);
    if (sink->folder >= 0)
        close(sink->folder);
    free(sink);
}
