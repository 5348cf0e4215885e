/* Writing a file so that its name holds either the old content or the whole of the new.
 *
 * The new content goes to a draft in the same folder, which is renamed over the target. Where the
 * file system allows, the draft has no name until it is whole, so even a kill leaves nothing. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE and sync_file_range */
#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"

enum { BUFFER_BYTES = 1 << 16, MAX_LINKS = 40, MAX_NAME_TRIES = 100, APPEND = -1 };

struct pb_output {
    int file;
    int folder;              /* holds the target and the draft */
    bool direct;             /* `file` is the target itself */
    bool stream;             /* it can't be written at offsets */
    atomic_int write_errno;  /* of a write that failed */
    char name[NAME_MAX + 1]; /* the target's, in `folder` */
    char draft_name[64];     /* empty while the draft has none */
    size_t buffered;
    char buffer[BUFFER_BYTES];
    char path[]; /* as the caller gave it, for messages */
};

/* The static functions that return an int return 0 or an errno. */

/* Moves `folder` and `name` to `path`, which is relative to the present folder and is cut up. */
static int move_to(pb_output *output, char *path) {
    char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    size_t length = strlen(name);
    if (length == 0)
        return slash ? EISDIR : ENOENT;
    if (length >= sizeof output->name)
        return ENAMETOOLONG;
    memcpy(output->name, name, length + 1);
    if (slash)
        slash[1] = '\0';
    int from = output->folder >= 0 ? output->folder : AT_FDCWD;
    int folder = openat(from, slash ? path : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno;
    if (output->folder >= 0)
        close(output->folder);
    output->folder = folder;
    return 0;
}

static bool in_own_descriptors(const pb_output *output) {
    struct stat folder, own;
    return fstat(output->folder, &folder) == 0 && stat("/proc/self/fd", &own) == 0 &&
           folder.st_dev == own.st_dev && folder.st_ino == own.st_ino;
}

/* Follows symbolic links to the name to replace, which need not exist, or to a descriptor. */
static int find_target(pb_output *output) {
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s", output->path) >= sizeof path)
        return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        int failure = move_to(output, path);
        if (failure)
            return failure;
        ssize_t length = readlinkat(output->folder, output->name, path, sizeof path - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : errno;
        if (in_own_descriptors(output))
            return 0;
        path[length] = '\0';
    }
    return ELOOP;
}

/* Shares the descriptor's position, so that `>> log` and later prints keep their order. */
static int share_descriptor(pb_output *output) {
    output->direct = output->stream = true;
    output->file = fcntl((int)strtol(output->name, NULL, 10), F_DUPFD_CLOEXEC, 0);
    if (output->file < 0)
        return errno;
    return (fcntl(output->file, F_GETFL) & O_ACCMODE) == O_RDONLY ? EACCES : 0;
}

static int open_device(pb_output *output) {
    output->direct = true;
    output->file = openat(output->folder, output->name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (output->file < 0)
        return errno;
    output->stream = lseek(output->file, 0, SEEK_CUR) < 0;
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

static int link_draft(const pb_output *output, const char *name) {
    descriptor_path path = path_of(output->file);
    return linkat(AT_FDCWD, path.text, output->folder, name, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

static int create_draft(pb_output *output, const char *name, mode_t mode) {
    output->file = openat(output->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return output->file >= 0 ? 0 : errno;
}

/* Gives the draft a name that nothing else has, creating it with `mode` if it is not yet open. */
static int name_draft(pb_output *output, mode_t mode) {
    int failure = EEXIST;
    for (int tries = 0; failure == EEXIST && tries < MAX_NAME_TRIES; tries++) {
        snprintf(output->draft_name, sizeof output->draft_name, ".pathbake-%ld-%llx-%d.tmp",
                 (long)getpid(), (unsigned long long)(pb_now() * 1e9), tries);
        failure = output->file >= 0 ? link_draft(output, output->draft_name)
                                    : create_draft(output, output->draft_name, mode);
    }
    if (failure)
        output->draft_name[0] = '\0';
    return failure;
}

static int open_draft(pb_output *output, mode_t mode) {
    output->file = openat(output->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (output->file >= 0) {
        descriptor_path path = path_of(output->file);
        if (access(path.text, F_OK) == 0)
            return 0;
        close(output->file); /* without /proc it could never get a name */
        output->file = -1;
    }
    return name_draft(output, mode);
}

static int open_replacement(pb_output *output, const struct stat *old) {
    if (faccessat(output->folder, output->name, W_OK, AT_EACCESS) != 0)
        return errno;
    mode_t mode = old->st_mode & 0777;
    int failure = open_draft(output, mode);
    if (failure)
        return failure;
    /* Only root can keep the owner, and some file systems have no modes: neither is a failure. */
    if (fchown(output->file, old->st_uid, old->st_gid) != 0)
        (void)!fchown(output->file, (uid_t)-1, old->st_gid);
    fchmod(output->file, mode);
    return 0;
}

static int open_target(pb_output *output) {
    int failure = find_target(output);
    if (failure)
        return failure;
    struct stat old;
    if (fstatat(output->folder, output->name, &old, 0) != 0)
        return errno == ENOENT ? open_draft(output, 0666) : errno;
    if (S_ISDIR(old.st_mode))
        return EISDIR;
    if (in_own_descriptors(output))
        return share_descriptor(output);
    return S_ISREG(old.st_mode) ? open_replacement(output, &old) : open_device(output);
}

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
    opened->file = opened->folder = -1;
    memcpy(opened->path, path, path_bytes);
    pb_status status = status_of(opened, open_target(opened), error);
    if (status == PB_OK)
        *output = opened;
    else
        pb_output_discard(opened);
    return status;
}

/* `offset` may be APPEND. */
static int write_all(pb_output *output, off_t offset, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = offset == APPEND ? write(output->file, bytes + done, size - done)
                                           : pwrite(output->file, bytes + done, size - done,
                                                    offset + (off_t)done);
        int failure = written < 0 ? errno : ENOSPC;
        if (written > 0) {
            done += (size_t)written;
        } else if (failure == EAGAIN) {
            poll(&(struct pollfd){.fd = output->file, .events = POLLOUT}, 1, -1);
        } else if (failure != EINTR) {
            atomic_store(&output->write_errno, failure);
            return failure;
        }
    }
    return 0;
}

static int flush(pb_output *output) {
    size_t size = output->buffered;
    output->buffered = 0;
    int failure = atomic_load(&output->write_errno);
    return failure ? failure : write_all(output, APPEND, output->buffer, size);
}

pb_status pb_output_write(pb_output *output, const void *bytes, size_t size, pb_error *error) {
    if (size > BUFFER_BYTES - output->buffered) {
        int failure = flush(output);
        if (failure)
            return status_of(output, failure, error);
        if (size >= BUFFER_BYTES)
            return status_of(output, write_all(output, APPEND, bytes, size), error);
    }
    if (size)
        memcpy(output->buffer + output->buffered, bytes, size);
    output->buffered += size;
    return PB_OK;
}

bool pb_output_can_seek(const pb_output *output) {
    return !output->stream;
}

pb_status pb_output_write_at(pb_output *output, uint64_t offset, const void *bytes, size_t size,
                             pb_error *error) {
    if (output->stream) {
        atomic_store(&output->write_errno, ESPIPE);
        pb_set_error(error, PB_ERR_PATH, "cannot write: this output needs a file, not a stream");
        pb_prefix_error(error, "%s", output->path);
        return PB_ERR_PATH;
    }
    if (offset > INT64_MAX || size > INT64_MAX - offset) {
        atomic_store(&output->write_errno, EFBIG);
        return status_of(output, EFBIG, error);
    }
    int failure = write_all(output, (off_t)offset, bytes, size);
    if (!failure && size && !output->direct)
        sync_file_range(output->file, (off_t)offset, (off_t)size, SYNC_FILE_RANGE_WRITE);
    return status_of(output, failure, error);
}

/* Makes the new name last through a power cut. The file is in place by now, whatever happens. */
static void sync_folder(const pb_output *output) {
    int folder = openat(output->folder, ".", O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

static int rename_draft(pb_output *output) {
    if (!output->draft_name[0]) {
        /* A link can't replace a file, but for a new one it needs no temporary name. */
        if (link_draft(output, output->name) == 0)
            return 0;
        int failure = name_draft(output, 0);
        if (failure)
            return failure;
    }
    if (renameat(output->folder, output->draft_name, output->folder, output->name) != 0)
        return errno;
    output->draft_name[0] = '\0';
    return 0;
}

static int put_in_place(pb_output *output) {
    while (fsync(output->file) != 0 && errno != EINVAL) /* EINVAL: it has no means to sync */
        if (errno != EINTR)
            return errno;
    int failure = rename_draft(output);
    if (!failure)
        sync_folder(output);
    return failure;
}

pb_status pb_output_commit(pb_output *output, pb_error *error) {
    int failure = flush(output);
    if (!failure && !output->direct)
        failure = put_in_place(output);
    pb_status status = status_of(output, failure, error);
    pb_output_discard(output);
    return status;
}

void pb_output_discard(pb_output *output) {
    if (!output)
        return;
    if (output->file >= 0)
        close(output->file);
    if (output->draft_name[0])
        unlinkat(output->folder, output->draft_name, 0);
    if (output->folder >= 0)
        close(output->folder);
    free(output);
}
