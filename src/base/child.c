/* Child processes, shared libraries and temporary folders, on Linux. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for closefrom and on_exit */
#include "base/child.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

typedef struct shared_page {
    volatile uint64_t mark;
    volatile size_t first_memory; /* SIZE_MAX until the child has measured it */
} shared_page;

struct pb_child {
    pid_t id; /* 0 in the child itself */
    int socket;
    shared_page *shared;
};

static size_t resident_bytes(pid_t id) {
    char text[128];
    snprintf(text, sizeof text, "/proc/%ld/statm", (long)(id ? id : getpid()));
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    char *at = text;
    size_t pages[3]; /* mapped, resident, and resident from files */
    for (size_t i = 0; i < 3; i++)
        pages[i] = strtoul(at, &at, 10);
    return (pages[1] - pages[2]) * (size_t)sysconf(_SC_PAGESIZE);
}

/* The parent's own handlers must not run when the child's code calls exit. */
static void leave(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    _exit(status);
}

static void become_child(pb_child *self, pid_t parent) {
    enum { OWN_SOCKET = 3 };
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    signal(SIGTTOU, SIG_IGN); /* it may write to the terminal, though it is in the background */
    self->socket = dup2(self->socket, OWN_SOCKET);
    closefrom(OWN_SOCKET + 1);
    /* What the parent has buffered goes nowhere. */
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
    fflush(NULL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    on_exit(leave, NULL);
    malloc_trim(0); /* or memory that the parent has freed could be used without showing */
    self->shared->first_memory = resident_bytes(0);
}

pb_status pb_child_start(pb_child_fn *run, void *context, pb_child **child, pb_error *error) {
    pb_child *made = *child = calloc(1, sizeof *made);
    if (!made)
        return pb_fail_memory(error);
    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    made->id = -1;
    made->shared =
        mmap(NULL, sizeof *made->shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (made->shared != MAP_FAILED &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        made->shared->first_memory = SIZE_MAX;
        made->id = fork();
    }
    int cause = errno;
    made->socket = ends[made->id == 0];
    if (made->id == 0) {
        become_child(made, parent);
        run(made, context);
        exit(0); /* NOLINT(concurrency-mt-unsafe): the library's static objects may hold output */
    }
    if (ends[1] >= 0)
        close(ends[1]);
    if (made->id > 0) {
        setpgid(made->id, made->id);
        return PB_OK;
    }
    pb_child_stop(made);
    *child = NULL;
    return pb_fail(error, PB_ERR_SYSTEM, "cannot start a process: %s", strerror(cause));
}

bool pb_child_send(pb_child *child, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(child->socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool has_ended(const pb_child *child) {
    siginfo_t facts = {0};
    return child->id &&
           (waitid(P_PID, (id_t)child->id, &facts, WEXITED | WNOHANG | WNOWAIT) || facts.si_pid);
}

ptrdiff_t pb_child_receive(pb_child *child, void *bytes, size_t size, double seconds) {
    struct pollfd watch = {child->socket, POLLIN, 0};
    /* A process that the child started may keep the socket open after the child's end. */
    if (poll(&watch, 1, (int)(seconds * 1000)) <= 0)
        return has_ended(child) && poll(&watch, 1, 0) == 0 ? -1 : 0;
    ssize_t got = recv(child->socket, bytes, size, 0);
    return got > 0 ? got : got < 0 && errno == EINTR ? 0 : -1;
}

volatile uint64_t *pb_child_mark(pb_child *child) {
    return &child->shared->mark;
}

size_t pb_child_memory(const pb_child *child) {
    size_t first = child->shared->first_memory, now = resident_bytes(child->id);
    return now > first ? now - first : 0;
}

pb_child_fate pb_child_stop(pb_child *child) {
    pb_child_fate fate = {"ended"};
    if (!child)
        return fate;
    if (child->id > 0) {
        kill(-child->id, SIGKILL);
        kill(child->id, SIGKILL); /* it may have left its group */
        int status;
        pid_t found;
        do
            found = waitpid(child->id, &status, 0);
        while (found < 0 && errno == EINTR);
        if (found > 0 && WIFSIGNALED(status))
            snprintf(fate.text, sizeof fate.text, "crashed (%s)", strsignal(WTERMSIG(status)));
        else if (found > 0)
            snprintf(fate.text, sizeof fate.text, "exited with status %d", WEXITSTATUS(status));
    }
    if (child->socket >= 0)
        close(child->socket);
    if (child->shared != MAP_FAILED)
        munmap(child->shared, sizeof *child->shared);
    free(child);
    return fate;
}

void *pb_load_library(const char *path, pb_error *error) {
    char named[PATH_MAX + 2]; /* a name without a slash would be sought among the system's */
    snprintf(named, sizeof named, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(named, RTLD_NOW | RTLD_LOCAL);
    if (library)
        return library;
    const char *reason = dlerror();
    size_t size = strlen(named);
    bool repeats_name = strncmp(reason, named, size) == 0 && reason[size] == ':';
    pb_set_error(error, PB_ERR_ARGUMENT, "%s", repeats_name ? reason + size + 2 : reason);
    return NULL;
}

pb_any_fn *pb_library_function(void *library, const char *symbol) {
    return (pb_any_fn *)dlsym(library, symbol);
}

pb_status pb_make_temporary_folder(char path[PB_TEMPORARY_PATH_SIZE], pb_error *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    snprintf(path, PB_TEMPORARY_PATH_SIZE, "%s/pathbake-XXXXXX", parent);
    if (mkdtemp(path))
        return PB_OK;
    *path = '\0';
    return pb_fail_errno(error, errno, parent, "make a folder");
}

/* Follows no link. */
static uint64_t remove_tree(int parent, const char *name) {
    struct stat facts;
    if (fstatat(parent, name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
        return 0;
    if (!S_ISDIR(facts.st_mode)) {
        unlinkat(parent, name, 0);
        return (uint64_t)facts.st_size;
    }
    uint64_t bytes = 0;
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            bytes += remove_tree(folder, entry->d_name);
    if (listing)
        closedir(listing);
    else if (folder >= 0)
        close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
    return bytes;
}

uint64_t pb_remove_temporary_folder(const char *path) {
    return *path ? remove_tree(AT_FDCWD, path) : 0;
}
